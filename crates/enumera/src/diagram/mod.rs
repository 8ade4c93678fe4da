//! Follows a plan and merges equal states, which gives a graph whose paths are
//! the positions. A state is what is left of the rules, plus how many sites of each pool are free.

mod blame;
mod build;
pub(crate) mod count;
mod fold;
mod graph;
mod intervals;
mod level;
mod reduced;
mod residual;
mod simplifier;
mod transition;
mod undecided;

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::plan::{Decision, Planner};
use crate::problem::SiteProblem;
use crate::problem::formula::Int;
use count::{Binomials, Count};
pub(crate) use fold::{PathCounts, Semiring};
pub(crate) use reduced::{Diagram, DiagramNode};

/// Receives the graph from the top down: a node after every node with an edge into it.
pub(crate) trait Collector {
    /// What is kept with each state until its turn comes.
    type Mark: Default;

    fn bytes(&self) -> usize;
    fn root(&mut self) -> Self::Mark;
    fn mark(&mut self) -> Self::Mark;
    fn stage(&mut self, decision: Decision);
    /// Starts a node. `free` is the number of free sites in its pool, at a pool step.
    fn node(&mut self, mark: Self::Mark, free: Option<u32>);
    /// Adds an edge to the node, in rising order of labels.
    fn edge(&mut self, label: u32, to: &mut Self::Mark);
    /// The node ends paths that obey every rule, with these values of the queries.
    fn accept(&mut self, answers: Vec<Int>);
}

/// The number of positions for each combination of values of the problem's queries.
pub(crate) fn count_by(
    problem: &SiteProblem,
    planner: &mut dyn Planner,
    definition: &Definition,
    budget: &Budget,
) -> Result<BTreeMap<Vec<Int>, BigUint>> {
    Ok(build::build(problem, planner, Counter::default(), definition, budget)?.totals)
}

/// Pushes numbers of paths forward, and so holds no more than the front of the graph.
#[derive(Default)]
struct Counter {
    binomials: Binomials,
    paths: Count,
    free: Option<u32>,
    heap_bytes: usize,
    totals: BTreeMap<Vec<Int>, BigUint>,
}

impl Collector for Counter {
    type Mark = Count;

    fn bytes(&self) -> usize {
        self.heap_bytes + self.totals.len() * 200
    }

    fn root(&mut self) -> Count {
        Count::ONE
    }

    fn mark(&mut self) -> Count {
        Count::default()
    }

    fn stage(&mut self, _: Decision) {}

    fn node(&mut self, paths: Count, free: Option<u32>) {
        self.heap_bytes -= paths.heap_bytes();
        (self.paths, self.free) = (paths, free);
    }

    #[inline]
    fn edge(&mut self, label: u32, to: &mut Count) {
        self.heap_bytes -= to.heap_bytes();
        let ways = match self.free {
            Some(free) => self.binomials.get(free, label),
            None => &Count::ONE,
        };
        to.add_product(&self.paths, ways);
        self.heap_bytes += to.heap_bytes();
    }

    fn accept(&mut self, answers: Vec<Int>) {
        *self.totals.entry(answers).or_default() += BigUint::from(self.paths.clone());
    }
}
