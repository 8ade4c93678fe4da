//! Sums over all the paths of a diagram, in any semiring.

use super::count::Count;
use super::reduced::{Diagram, DiagramNode};
use super::ways::{EdgeWays, Factor};
use crate::Result;
use crate::base::budget::Budget;
use crate::problem::SiteProblem;
use crate::problem::formula::Int;

pub trait Semiring {
    type Sum;

    fn zero(&mut self) -> Self::Sum;
    /// What the path of no edges is worth, at an end with these values of the queries.
    fn end(&mut self, answers: &[Int]) -> Self::Sum;
    /// Adds the worth of the node's edge with this label, times that of the paths below it.
    fn add_edge(&mut self, sum: &mut Self::Sum, node: &DiagramNode, label: u32, below: &Self::Sum);
    fn heap_bytes(sum: &Self::Sum) -> usize;
}

impl Diagram {
    /// For each node, the sum over the paths from it to an end.
    pub fn fold<S: Semiring>(&self, semiring: &mut S, budget: &Budget) -> Result<Vec<S::Sum>> {
        let mut bytes = self.bytes() + self.nodes.len() * size_of::<S::Sum>();
        let mut sums = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            if sums.len().is_multiple_of(1024) {
                budget.set_steps(sums.len(), self.nodes.len());
                budget.check(bytes)?;
            }
            let mut sum = match node.answers {
                Some(answers) => semiring.end(&self.answers[answers as usize]),
                None => semiring.zero(),
            };
            for &(label, child) in self.edges(node) {
                semiring.add_edge(&mut sum, node, label, &sums[child as usize]);
            }
            bytes += S::heap_bytes(&sum);
            sums.push(sum);
        }
        Ok(sums)
    }
}

/// Counts positions: an edge is worth its placements at a pool step, and otherwise its weight.
pub struct PathCounts {
    ways: EdgeWays,
    /// For each decision.
    factors: Vec<Factor>,
}

impl PathCounts {
    pub fn new(diagram: &Diagram, problem: &SiteProblem) -> Self {
        let ways = EdgeWays::new(problem);
        let factors = diagram.decisions.iter().map(|decision| ways.factor(decision)).collect();
        Self { ways, factors }
    }
}

impl Semiring for PathCounts {
    type Sum = Count;

    fn zero(&mut self) -> Count {
        Count::default()
    }

    fn end(&mut self, _: &[Int]) -> Count {
        Count::ONE
    }

    #[inline]
    fn add_edge(&mut self, sum: &mut Count, node: &DiagramNode, label: u32, below: &Count) {
        let factor = self.factors[node.decision as usize].at(node.free);
        self.ways.add(sum, below, factor, label);
    }

    fn heap_bytes(sum: &Count) -> usize {
        sum.heap_bytes()
    }
}
