//! Folds a problem by the symmetries of its rules, whether or not the model names them.
//!
//! Ways to fill some cells that a symmetry maps to one another have equally many completions. So those
//! cells become one site, with a value for each class that counts as often as the class is large.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::automorphisms::{Points, RuleReading, Shuffle, with_parts};
use super::openings::{Opening, OpeningSearch};
use super::survey::RuleSurvey;
use crate::problem::formula::{Formula, FormulaNode, Int};
use crate::problem::{Site, SiteKind, SiteProblem, Values};

/// The most weights that the new site may have.
const MOST_WEIGHTS: usize = 1 << 22;
const MOST_ORBITS_TRIED: usize = 2;
/// The opening where no orbit of cells will do.
const FIRST_CELLS: usize = 4;

/// The folded problem and an order for its sites, if the group has at least `least_order` members.
/// The rules must imply that the sites hold only `domains`.
pub(super) fn fold(
    survey: &RuleSurvey,
    domains: &[Values],
    least_order: usize,
) -> Option<(SiteProblem, Vec<usize>)> {
    let (problem, cells) = (survey.problem, survey.problem.spots(SiteKind::Cell));
    let is_plain = |cell: usize| {
        problem.sites[cell].size == survey.homes.len() && !problem.ways.contains_key(&cell)
    };
    if cells.is_empty() || !problem.machines.is_empty() || !cells.clone().all(is_plain) {
        return None;
    }
    let [renamings, moves] = [Points::CellValues, Points::Cells]
        .map(|points| RuleReading { survey, domains, points }.automorphisms());
    if renamings.len() * moves.len() < least_order {
        return None;
    }
    let lines = survey.narrow.iter().map(|&tally| survey.weighed(tally).map(|it| it.0).collect());
    let mut lines: Vec<FixedBitSet> = lines.collect();
    lines.sort_unstable();
    lines.dedup();
    let first_cells = closing_order(cells.len(), &lines, &[]).into_iter().take(FIRST_CELLS);
    let mut choices = best_orbits(&moves, &lines).into_iter().chain([first_cells.collect()]);
    let most = MOST_WEIGHTS / (survey.wide.len() + survey.narrow.len() + 1);
    let (opened, openings) = choices.find_map(|cells: Vec<usize>| {
        let openings = OpeningSearch::list((survey, domains), &cells, [&renamings, &moves], most)?;
        Some((cells, openings)).filter(|it| !it.1.is_empty())
    })?;
    let vars = problem.spots(SiteKind::Var);
    let order = [problem.sites.len()].into_iter().chain(vars.clone());
    let order =
        order.chain(closing_order(cells.len(), &lines, &opened)).chain(cells.end..vars.start);
    Some((folded(survey, domains, &opened, &openings), order.collect()))
}

/// The orbits of several cells, with those first that settle the most lines.
fn best_orbits(moves: &[Shuffle], lines: &[FixedBitSet]) -> Vec<Vec<usize>> {
    let orbit = |cell: usize| moves.iter().map(|it| it[cell]).collect::<FixedBitSet>();
    let orbits = (0..moves[0].len()).filter(|&cell| moves.iter().all(|it| it[cell] >= cell));
    let mut orbits = Vec::from_iter(orbits.map(orbit).filter(|it| it.count_ones(..) > 1));
    orbits
        .sort_by_cached_key(|orbit| Reverse(lines.iter().filter(|it| it.is_subset(orbit)).count()));
    orbits.iter().take(MOST_ORBITS_TRIED).map(|orbit| orbit.ones().collect()).collect()
}

/// The cells but for those `decided`, each time one whose lines are nearest their end.
fn closing_order(cells: usize, lines: &[FixedBitSet], decided: &[usize]) -> Vec<usize> {
    let mut open: FixedBitSet = (0..cells).filter(|cell| !decided.contains(cell)).collect();
    let next = || {
        let mut scores = vec![0; cells];
        for line in lines {
            let left = line.intersection_count(&open);
            let score =
                if left < line.count_ones(..) { 1024 / left.max(1).pow(2) as i64 } else { -1 };
            line.ones().for_each(|cell| scores[cell] += score);
        }
        open.ones().min_by_key(|&cell| Reverse(scores[cell])).inspect(|&cell| open.remove(cell))
    };
    std::iter::from_fn(next).collect()
}

/// Value `n` of a new last site is opening number `n`, from 1. No rule reads the opened cells.
fn folded(
    survey: &RuleSurvey,
    domains: &[Values],
    opened: &[usize],
    openings: &[Opening],
) -> SiteProblem {
    let old = survey.problem;
    let (mut problem, site, size) = (old.clone(), old.sites.len(), openings.len() + 1);
    problem.sites.iter_mut().zip(domains).for_each(|(site, values)| site.values = values.clone());
    let values = (1..size as u32).collect();
    problem.sites.push(Site { kind: SiteKind::Var, values, size, scan_turns: [site; 2] });
    let ways = openings.iter().map(|opening| opening.1);
    problem.ways.insert(site, [0].into_iter().chain(ways).map(Into::into).collect());
    let mut new = vec![Formula(0); old.formulas.len()];
    for &formula in &survey.read {
        let mut node = with_parts(&old.formulas[formula], &new);
        if let FormulaNode::Tally(tally) = &mut node {
            let mut sums: Vec<Int> = vec![0; size];
            for (turn, &cell) in opened.iter().enumerate() {
                let Some(weights) = old.tallies.weights(*tally, cell) else { continue };
                sums[1..]
                    .iter_mut()
                    .zip(openings)
                    .for_each(|(sum, it)| *sum += weights[it.0[turn] as usize]);
            }
            let mut parts = old.tallies.parts_on(*tally, |site| !opened.contains(&site));
            parts.extend(problem.tallies.share(&sums).map(|weights| (site, weights)));
            *tally = problem.tallies.add(parts);
        }
        new[formula.index()] = problem.formulas.add(node);
    }
    problem.rules.iter_mut().for_each(|rule| rule.formula = new[rule.formula.index()]);
    problem
}
