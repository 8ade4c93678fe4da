//! Grows the graph towards a proof that one player cannot win, as in Liu and Smolka's local algorithm.
//!
//! Such a proof is a *trap*: a closed set of positions, with every move of that player and just one of
//! the other's. It can be far smaller than all that play reaches. This only chooses what to expand,
//! and the graph's own evaluation is the proof.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{Claim, Graph, State};
use super::scale::WIN;
use super::tree::{Halt, Tree};
use crate::base::budget::Budget;

const BYTES_PER_CLAIM: usize = 200;

#[derive(Default)]
struct Visit {
    is_true: bool,
    /// The claims that count on this one to be false.
    dependents: SmallVec<[Claim; 4]>,
}

#[derive(Default)]
struct Trap {
    visits: FxHashMap<Claim, Visit>,
    /// New claims, and those for which something has changed.
    pending: VecDeque<Claim>,
}

/// Tries to refute a claim, and looks at no more than `most` others.
pub fn grow(
    graph: &mut Graph,
    tree: &Tree,
    root: Claim,
    most: u64,
    budget: &Budget,
) -> Result<(), Halt> {
    let mut trap = Trap::default();
    trap.count_on(root, root);
    while let Some(claim) = trap.pending.pop_front() {
        if trap.is_true(root) || trap.visits.len() as u64 > most {
            break;
        }
        if claim.is_multiple_of(257) {
            budget.check(graph.bytes().saturating_add(trap.visits.len() * BYTES_PER_CLAIM))?;
        }
        if let State::Open = graph.state(claim as usize / 2) {
            graph.expand(tree, claim as usize / 2, budget)?;
        }
        if !trap.is_true(claim) && trap.comes_true(graph, claim) {
            let visit = trap.visits.entry(claim).or_default();
            visit.is_true = true;
            visit.dependents.drain(..).for_each(|dependent| trap.pending.push_front(dependent));
        }
    }
    Ok(())
}

impl Trap {
    fn is_true(&self, claim: Claim) -> bool {
        self.visits.get(&claim).is_some_and(|visit| visit.is_true)
    }

    fn count_on(&mut self, claim: Claim, dependent: Claim) {
        let visit = self.visits.entry(claim).or_insert_with(|| {
            self.pending.push_back(claim);
            Visit::default()
        });
        visit.dependents.push(dependent);
    }

    /// If it is not yet seen to, this notes what it would take.
    fn comes_true(&mut self, graph: &Graph, claim: Claim) -> bool {
        let is_of_win = claim.is_multiple_of(2);
        if let State::Over(worth) = graph.state(claim as usize / 2) {
            return worth == if is_of_win { WIN } else { -WIN };
        }
        if is_of_win {
            let wins = graph.claims_after(claim).any(|after| self.is_true(after));
            graph
                .claims_after(claim)
                .filter(|_| !wins)
                .for_each(|after| self.count_on(after, claim));
            return wins;
        }
        // The defender keeps to positions that are in the trap already, or else to those found early.
        let escapes = graph.claims_after(claim).filter(|&after| !self.is_true(after));
        let escape = escapes.min_by_key(|after| (!self.visits.contains_key(after), *after));
        escape.inspect(|&after| self.count_on(after, claim)).is_none()
    }
}
