//! The whole graph as it was found, dead ends and all.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Collector, build};
use crate::Result;
use crate::budget::Budget;
use crate::model::definition::Definition;
use crate::plan::{Decision, Plan};
use crate::problem::formula::Int;

#[derive(Default)]
pub(crate) struct Graph {
    pub decisions: IndexSet<Decision, FxBuildHasher>,
    /// From the top down. The root is number 0.
    pub nodes: Vec<GraphNode>,
    /// Labels, and the numbers of the nodes that they lead to.
    pub edges: Vec<(u32, u32)>,
    pub numbers: u32,
    decision: u32,
}

pub(crate) struct GraphNode {
    pub number: u32,
    pub decision: u32,
    /// A pool has at most 1,024 sites.
    pub free: Option<u16>,
    pub edges: u32,
    pub is_accepted: bool,
}

impl Graph {
    pub fn new(plan: Plan, definition: &Definition, budget: &Budget) -> Result<Self> {
        build::build(plan, Self::default(), definition, budget)
    }
}

impl Collector for Graph {
    type Mark = u32;

    fn bytes(&self) -> usize {
        // Nodes are numbered in 32 bits: near the end of those, no limit is large enough.
        let is_full = self.numbers > u32::MAX / 2;
        self.nodes.capacity() * size_of::<GraphNode>()
            + self.edges.capacity() * 8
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
            is_accepted: false,
        });
    }

    #[inline]
    fn edge(&mut self, label: u32, to: &mut u32) {
        self.edges.push((label, *to));
        if let Some(node) = self.nodes.last_mut() {
            node.edges += 1;
        }
    }

    fn accept(&mut self, _: Vec<Int>) {
        if let Some(node) = self.nodes.last_mut() {
            node.is_accepted = true;
        }
    }
}
