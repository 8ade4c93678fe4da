//! Other orders for the end of a route, where dice are decided face by face.
//!
//! The highest dice of a roll hang on how many dice show a face or a higher one. From the lowest face
//! up, a state must remember a sum for each face so far. From the highest down, all those tallies
//! start together, and share one sum. Two rolls that are compared should likewise go side by side, or
//! a state must remember the whole of the first.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::plan::{PlanStep, PoolStep};
use crate::problem::SiteProblem;

/// `None` unless that is likely to pay.
pub(super) fn reversed(problem: &SiteProblem, steps: &[PlanStep]) -> Option<Vec<PlanStep>> {
    // Site steps may come in any order, and so may the steps into one pool.
    let commute = |a: &PlanStep, b: &PlanStep| match (a, b) {
        (PlanStep::Pool(a), PlanStep::Pool(b)) => a.sites == b.sites,
        _ => matches!((a, b), (PlanStep::Site { .. }, PlanStep::Site { .. })),
    };
    let run = steps.chunk_by(commute).next_back()?;
    let before = steps[..steps.len() - run.len()].iter().cloned();
    is_better_reversed(problem, run).then(|| before.chain(turned(run)).collect())
}

/// The last pools in turns, if they are apart, and are fewer than the steps into each.
pub(super) fn side_by_side(problem: &SiteProblem, steps: &[PlanStep]) -> Option<Vec<PlanStep>> {
    let mut pools = IndexMap::<&FixedBitSet, Vec<PlanStep>>::new();
    for step in steps.iter().rev() {
        let PlanStep::Pool(pool) = step else { break };
        if pools.keys().any(|&other| *other != pool.sites && !other.is_disjoint(&pool.sites)) {
            break;
        }
        pools.entry(&pool.sites).or_default().push(step.clone());
    }
    if pools.len() < 2 || pools.values().any(|run| run.len() <= pools.len()) {
        return None;
    }
    let mut turns = Vec::new();
    for mut run in pools.into_values().rev() {
        run.reverse();
        let run = if is_better_reversed(problem, &run) { turned(&run) } else { run };
        turns.extend(run.into_iter().enumerate());
    }
    turns.sort_by_key(|turn| turn.0);
    let before = steps[..steps.len() - turns.len()].iter().cloned();
    Some(before.chain(turns.into_iter().map(|turn| turn.1)).collect())
}

/// Whether many tallies start at different steps and end at the same.
fn is_better_reversed(problem: &SiteProblem, run: &[PlanStep]) -> bool {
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
    starts.len() > 2 * ends.len()
}

/// It is still the last step that fills the pool.
fn turned(run: &[PlanStep]) -> Vec<PlanStep> {
    let step = |(step, old): (&PlanStep, &PlanStep)| match (step, old) {
        (PlanStep::Pool(pool), PlanStep::Pool(old)) => {
            PlanStep::Pool(Arc::new(PoolStep { fills: old.fills, ..PoolStep::clone(pool) }))
        }
        _ => step.clone(),
    };
    run.iter().rev().zip(run).map(step).collect()
}
