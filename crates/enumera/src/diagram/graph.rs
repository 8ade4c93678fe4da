//! The whole graph as it was found, dead ends and all.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Collector, build};
use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::plan::{Decision, Planner};
use crate::problem::SiteProblem;
use crate::problem::formula::Int;

#[derive(Default)]
pub(super) struct Graph {
    pub decisions: IndexSet<Decision, FxBuildHasher>,
    /// From the top down. The root is number 0.
    pub nodes: Vec<GraphNode>,
    /// Labels, and the numbers of the nodes that they lead to.
    pub edges: Vec<(u32, u32)>,
    /// The values of the queries at the ends.
    pub answers: IndexSet<Vec<Int>, FxBuildHasher>,
    pub numbers: u32,
    decision: u32,
}

pub(super) struct GraphNode {
    pub number: u32,
    pub decision: u32,
    /// A pool has at most 1,024 sites.
    pub free: Option<u16>,
    pub edges: u32,
    /// The number of its answers, if it ends paths that obey every rule.
    pub answers: Option<u32>,
}

impl Graph {
    pub fn new(
        problem: &SiteProblem,
        planner: &mut dyn Planner,
        definition: &Definition,
        budget: &Budget,
    ) -> Result<Self> {
        build::build(problem, planner, Self::default(), definition, budget)
    }
}

impl Collector for Graph {
    type Mark = u32;

    fn bytes(&self) -> usize {
        // Nodes are numbered in 32 bits: near the end of those, no limit is large enough.
        let is_full = self.numbers > u32::MAX / 2;
        self.nodes.capacity() * size_of::<GraphNode>()
            + self.edges.capacity() * 8
            + self.answers.len() * 100
            + if is_full { usize::MAX / 2 } else { 0 }
    }

    fn root(&mut self) -> u32 {
        self.mark()
    }

    fn mark(&mut self) -> u32 {
        self.numbers += 1;
        self.numbers - 1
    }

    fn stage(&mut self, decision: Decision) {
        self.decision = self.decisions.insert_full(decision).0 as u32;
    }

    fn node(&mut self, number: u32, free: Option<u32>) {
        let free = free.map(|free| free as u16);
        self.nodes.push(GraphNode {
            number,
            decision: self.decision,
            free,
            edges: 0,
            answers: None,
        });
    }

    #[inline]
    fn edge(&mut self, label: u32, to: &mut u32) {
        self.edges.push((label, *to));
        if let Some(node) = self.nodes.last_mut() {
            node.edges += 1;
        }
    }

    fn accept(&mut self, answers: Vec<Int>) {
        if let Some(node) = self.nodes.last_mut() {
            node.answers = Some(self.answers.insert_full(answers).0 as u32);
        }
    }
}
