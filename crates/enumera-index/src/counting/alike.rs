//! Finds the pieces that the rules treat alike, such as the digits of a sudoku, so that the builder
//! may merge states that differ only in their names.

use rustc_hash::FxHashMap;

use crate::diagram::{shape_of, stir};
use crate::plan::PlanStep;
use crate::problem::{Formula, FormulaNode, Site, SiteKind, SiteProblem};

/// The most formulas and parts of tallies to read in all.
const MOST_WORK: usize = 1 << 22;

/// Sets of cell values of which each of these site steps allows all or none. That alone makes
/// renaming right. It also pays, since swapping two of a set leaves the rules looking the same.
pub(super) fn alike_values(problem: &SiteProblem, steps: &[PlanStep]) -> Vec<Vec<u32>> {
    let mut domains = Vec::new();
    for step in steps {
        match step {
            PlanStep::Site { site, values } if problem.sites[*site].kind == SiteKind::Cell => {
                if problem.ways.contains_key(site) {
                    return Vec::new();
                }
                domains.push(values);
            }
            PlanStep::Site { .. } => {}
            PlanStep::Pool(_) => return Vec::new(),
        }
    }
    domains.dedup();
    let mut values: Vec<u32> = domains.iter().flat_map(|it| it.iter().copied()).collect();
    values.sort_unstable();
    values.dedup();
    let parts = problem.tallies.ids().map(|tally| problem.tallies.parts(tally).len());
    let mut tries = MOST_WORK / (problem.formulas.len() + parts.sum::<usize>());
    let plain = shape_of_rules(problem, (0, 0));
    let mut classes = Vec::<Vec<u32>>::new();
    for value in values.into_iter().filter(|&value| value != 0) {
        let is_alike = |class: &&mut Vec<u32>| {
            tries = tries.saturating_sub(1);
            domains.iter().all(|it| it.contains(&class[0]) == it.contains(&value))
                && tries > 0
                && shape_of_rules(problem, (class[0] as usize, value as usize)) == plain
        };
        match classes.iter_mut().find(is_alike) {
            Some(class) => class.push(value),
            None => classes.push(vec![value]),
        }
    }
    classes.retain(|class| class.len() > 1);
    let is_small = |cell: &Site| classes.iter().flatten().any(|&it| it as usize >= cell.size);
    if problem.sites[problem.spots(SiteKind::Cell)].iter().any(is_small) {
        classes.clear();
    }
    classes
}

/// A hash of the rules with two cell values swapped.
fn shape_of_rules(problem: &SiteProblem, (a, b): (usize, usize)) -> u64 {
    let cells = problem.spots(SiteKind::Cell);
    let (mut shapes, mut of_weights) = (Vec::<u64>::new(), FxHashMap::default());
    for formula in (0..problem.formulas.len() as u32).map(Formula) {
        let node = &problem.formulas[formula];
        let FormulaNode::Tally(tally) = *node else {
            shapes.push(shape_of(node, node.parts().map(|part| shapes[part.index()])));
            continue;
        };
        let parts = problem.tallies.shared_parts(tally).iter().map(|&(site, shared)| {
            let is_cell = cells.contains(&site);
            let shape = of_weights.entry((shared, is_cell)).or_insert_with(|| {
                let mut weights = problem.tallies.shared_weights(shared).to_vec();
                if is_cell && a.max(b) < weights.len() {
                    weights.swap(a, b);
                }
                stir(weights)
            });
            stir((site, *shape))
        });
        shapes.push(parts.fold(0, u64::wrapping_add));
    }
    let rules = problem.rules.iter().map(|rule| shapes[rule.formula.index()]);
    rules.fold(0, u64::wrapping_add)
}
