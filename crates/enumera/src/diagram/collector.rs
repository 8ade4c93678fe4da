//! What the builder hands its graph to.

use crate::plan::{Decision, StageId};
use crate::problem::formula::Int;

/// Receives the graph from the top down: a node after every node with an edge into it.
pub(super) trait Collector {
    /// What is kept with each state until its turn comes.
    type Mark: Default;

    /// For each query, what a unit of its value is worth in an edge's `shift`. What a query with a
    /// stride other than 0 has added up so far is then no part of the state.
    fn strides(&self, _queries: usize) -> Vec<Int> {
        Vec::new()
    }

    /// What an edge of the current node costs, where that of a plain count costs 1.
    fn work(&self) -> usize {
        1
    }

    fn bytes(&self) -> usize;
    fn root(&mut self) -> Self::Mark;
    fn mark(&mut self) -> Self::Mark;
    fn stage(&mut self, id: StageId, decision: Decision);
    /// Starts a node. `free` is the number of free sites in its pool, at a pool step.
    fn node(&mut self, mark: Self::Mark, free: Option<u32>);
    /// Adds an edge to the node, in rising order of labels.
    fn edge(&mut self, label: u32, shift: Int, to: &mut Self::Mark);
    /// The node ends paths that obey every rule. The queries have these values, plus the shifts.
    fn accept(&mut self, answers: Vec<Int>);
}
