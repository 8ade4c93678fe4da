//! Turns the end of a route round, where many tallies start at different steps and end at the same.
//!
//! The highest dice of a roll are such a case: they hang on how many dice show a face or a higher
//! one. From the lowest face up, a state must remember a sum for each face so far. From the highest
//! down, all those tallies start together, and share one sum.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::plan::PlanStep;
use crate::problem::SiteProblem;

/// `None` unless that is likely to pay.
pub(super) fn reversed(problem: &SiteProblem, steps: &[PlanStep]) -> Option<Vec<PlanStep>> {
    // Site steps may come in any order, and so may the steps into one pool.
    let commute = |a: &PlanStep, b: &PlanStep| match (a, b) {
        (PlanStep::Pool(a), PlanStep::Pool(b)) => a.sites == b.sites,
        _ => matches!((a, b), (PlanStep::Site { .. }, PlanStep::Site { .. })),
    };
    let run = steps.chunk_by(commute).next_back()?;
    let (tallies, mut spans) = (problem.formulas.tallies_in(&problem.roots()), BTreeMap::new());
    let mut depths = vec![None; problem.sites.len()];
    let mut note = |tally, depth: usize| {
        let (first, last) = spans.entry(tally).or_insert((depth, depth));
        (*first, *last) = (depth.min(*first), depth.max(*last));
    };
    for (depth, step) in run.iter().enumerate() {
        match step {
            PlanStep::Site { site, .. } => depths[*site] = Some(depth),
            PlanStep::Pool(pool) => pool.weights.iter().for_each(|&(tally, _)| note(tally, depth)),
        }
    }
    for tally in tallies {
        let own = problem.tallies.parts(tally).filter_map(|(site, _)| depths[site]);
        own.for_each(|depth| note(tally, depth));
    }
    let (starts, ends): (FxHashSet<_>, FxHashSet<_>) =
        spans.into_values().filter(|(first, last)| first < last).unzip();
    if starts.len() <= 2 * ends.len() {
        return None;
    }
    let mut steps = steps.to_vec();
    let first = steps.len() - run.len();
    steps[first..].reverse();
    // It is still the last step that fills the pool.
    for (step, old) in steps[first..].iter_mut().zip(run) {
        if let (PlanStep::Pool(pool), PlanStep::Pool(old)) = (step, old) {
            Arc::make_mut(pool).fills = old.fills;
        }
    }
    Some(steps)
}
