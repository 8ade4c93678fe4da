//! Takes out forbidden patterns by inclusion and exclusion.
//!
//! "No rook at the end of this open line" is true of nearly anything on those cells, and a route would
//! have to tell it all apart. The pattern itself fixes them. So each pattern gets a var that demands it
//! or says nothing, and a position counts against the sum where an odd number are demanded.

use crate::counting::deferring::early_choices;
use crate::counting::survey::RuleSurvey;
use crate::diagram::Simplifier;
use crate::problem::{
    Formula, FormulaNode, INFINITY, Origin, Requirement, Site, SiteKind, SiteProblem, TallyId,
};

/// Each rule must be one condition. The result has one more query, which is 1 where a position
/// counts against the sum.
pub(super) fn signed(mut problem: SiteProblem) -> SiteProblem {
    let (late, wide) = late_tallies(&problem);
    let mut formulas = Simplifier(std::mem::take(&mut problem.formulas));
    let (mut switches, one) = (Vec::new(), problem.tallies.share(&[0, 1]));
    let mut queries = 0;
    for Requirement { formula, origin } in std::mem::take(&mut problem.rules) {
        let is_query = matches!(formulas[formula], FormulaNode::Query(..));
        queries += usize::from(is_query);
        let read = formulas.tallies_in(&[formula]);
        let is_local = read.iter().any(|it| late.binary_search(it).is_ok())
            && !read.iter().any(|it| wide.binary_search(it).is_ok());
        if is_query || !is_local {
            problem.require(formula, origin);
            continue;
        }
        for mut formula in cell_by_cell(&mut problem, &mut formulas, formula) {
            let pattern = formulas.not(formula);
            if let Some(one) = one.filter(|_| fixes_its_cells(&problem, &mut formulas, pattern)) {
                let site = problem.sites.len();
                let (kind, values) = (SiteKind::Var, [0, 1].into());
                problem.sites.push(Site { kind, values, size: 2, scan_keys: [site; 2] });
                switches.push((site, one));
                let switch =
                    formulas.add(FormulaNode::Tally(problem.tallies.add(vec![(site, one)])));
                let is_off = formulas.within(switch, -INFINITY, 0);
                formula = formulas.any(&[is_off, pattern]);
            }
            problem.require(formula, origin);
        }
    }
    let demanded = formulas.add(FormulaNode::Tally(problem.tallies.add(switches)));
    let sign = formulas.remainder(demanded, 2);
    let formula = formulas.add(FormulaNode::Query(queries, sign));
    problem.require(formula, Origin::Engine);
    SiteProblem { formulas: formulas.0, ..problem }
}

/// The narrow tallies that weigh pieces which would rather be pooled, and the wide tallies.
fn late_tallies(problem: &SiteProblem) -> (Vec<TallyId>, Vec<TallyId>) {
    let survey = RuleSurvey::new(problem);
    let Some(early) = early_choices(&survey).into_iter().next() else { return Default::default() };
    let is_late = |&tally: &TallyId| {
        let may_hold = |cell: usize, value| problem.sites[cell].values.contains(&(value as u32));
        survey
            .weighed(tally)
            .any(|(cell, value)| may_hold(cell, value) && !early[cell].contains(value))
    };
    (survey.narrow.iter().copied().filter(is_late).collect(), survey.wide)
}

/// "No knight on these cells" as a condition for each. Any other stays whole.
fn cell_by_cell(
    problem: &mut SiteProblem,
    formulas: &mut Simplifier,
    condition: Formula,
) -> Vec<Formula> {
    let is_ban = |&(tally, low, high): &(TallyId, _, _)| {
        low <= 0
            && high == 0
            && problem.tallies.parts(tally).all(|part| part.1.iter().all(|&it| it >= 0))
    };
    let Some((tally, ..)) = formulas.limit(condition).filter(is_ban) else {
        return vec![condition];
    };
    let bans = problem.tallies.shared_parts(tally).to_vec().into_iter().map(|part| {
        let own = formulas.add(FormulaNode::Tally(problem.tallies.add(vec![part])));
        formulas.within(own, -INFINITY, 0)
    });
    bans.collect()
}

/// Whether each cell that it reads is left at most half of its values. This only chooses between
/// two right ways.
fn fixes_its_cells(problem: &SiteProblem, formulas: &mut Simplifier, pattern: Formula) -> bool {
    let mut parts = Vec::new();
    formulas.conjuncts(pattern, &mut parts);
    parts.into_iter().all(|part| {
        formulas.limit(part).is_some_and(|(tally, low, high)| {
            let is_alone = problem.tallies.parts(tally).len() == 1;
            problem.tallies.parts(tally).all(|(site, weights)| {
                let Site { kind, values, .. } = &problem.sites[site];
                let weights = values.iter().map(|&value| weights[value as usize]);
                let left = weights.filter(|&weight| weight <= high && (weight >= low || !is_alone));
                *kind != SiteKind::Cell || 2 * left.count() <= values.len().max(2)
            })
        })
    })
}

/// A scan of the cells that keeps together those which one condition reads through narrow tallies.
pub(super) fn scan_by_rules(survey: &RuleSurvey) -> Vec<usize> {
    let cells = survey.problem.spots(SiteKind::Cell).end;
    let mut groups = Vec::from_iter(0..cells);
    for &condition in &survey.conditions {
        let linked = Vec::from_iter(survey.linked_by(condition).ones().map(|cell| groups[cell]));
        groups
            .iter_mut()
            .filter(|group| linked.contains(group))
            .for_each(|group| *group = linked[0]);
    }
    (0..cells).map(|cell| groups[cell] * cells + cell).collect()
}
