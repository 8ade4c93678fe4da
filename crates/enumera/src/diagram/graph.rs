//! The whole graph as it was found, dead ends and all.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::build;
use super::collector::Collector;
use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::plan::{Decision, Planner, StageId};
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
    /// The stages in turn, each with its first node and its first edge.
    pub stages: Vec<(StageId, usize, usize)>,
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

    /// The stage with this turn, its nodes and their edges.
    pub fn stage(&self, turn: usize) -> (StageId, Range<usize>, Range<usize>) {
        let (id, node, edge) = self.stages[turn];
        let end = self.stages.get(turn + 1).copied();
        let (_, node_end, edge_end) = end.unwrap_or((id, self.nodes.len(), self.edges.len()));
        (id, node..node_end, edge..edge_end)
    }

    /// Consecutive nodes, each with as many of these edges as are its own.
    pub fn walk(
        &self,
        nodes: Range<usize>,
        edges: Range<usize>,
    ) -> impl Iterator<Item = (&GraphNode, &[(u32, u32)])> {
        let mut rest = &self.edges[edges];
        self.nodes[nodes].iter().map(move |node| {
            let own;
            (own, rest) = rest.split_at(rest.len().min(node.edges as usize));
            (node, own)
        })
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
            + size_of_val(&self.stages[..])
            + if is_full { usize::MAX / 2 } else { 0 }
    }

    fn root(&mut self) -> u32 {
        self.mark()
    }

    fn mark(&mut self) -> u32 {
        self.numbers += 1;
        self.numbers - 1
    }

    fn stage(&mut self, id: StageId, decision: Decision) {
        self.stages.push((id, self.nodes.len(), self.edges.len()));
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
    fn edge(&mut self, label: u32, _: Int, to: &mut u32) {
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
