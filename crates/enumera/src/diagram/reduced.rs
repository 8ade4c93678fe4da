//! The reduced diagram: no dead end, and no two nodes alike. It refers to no plan or problem.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::collector::Collector;
use super::graph::{Graph, GraphNode};
use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::plan::{Decision, Planner};
use crate::problem::SiteProblem;
use crate::problem::formula::Int;

const DEAD: u32 = u32::MAX;

pub(crate) struct Diagram {
    pub decisions: Vec<Decision>,
    /// Children come before their parents, so the root is last. An empty space has none.
    pub nodes: Vec<DiagramNode>,
    /// The values of the problem's queries at each end.
    pub answers: Vec<Vec<Int>>,
    /// Labels and children, node by node.
    edges: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub(crate) struct DiagramNode {
    pub decision: u32,
    /// At a pool step, the free sites of its pool.
    pub free: Option<u16>,
    /// At an end, the number of its answers.
    pub answers: Option<u32>,
    edges: (u32, u32),
}

impl Diagram {
    pub fn new(
        problem: &SiteProblem,
        planner: &mut dyn Planner,
        definition: &Definition,
        budget: &Budget,
    ) -> Result<Self> {
        let graph = Graph::new(problem, planner, definition, budget)?;
        Self::reduce(graph, budget).map_err(|error| {
            error.continued(
                " while reducing the diagram. Raise the limit; counting alone needs less",
            )
        })
    }

    fn reduce(mut graph: Graph, budget: &Budget) -> Result<Self> {
        let (decisions, answers, nodes, edges) = Default::default();
        let mut diagram = Diagram { decisions, answers, nodes, edges };
        let mut known = HashTable::<(u32, u32)>::new();
        let mut numbers = vec![DEAD; graph.numbers as usize];
        let total = graph.nodes.len();
        while let Some(GraphNode { number, decision, free, edges, answers }) = graph.nodes.pop() {
            if graph.nodes.len().is_multiple_of(1024) {
                budget.set_steps(total - graph.nodes.len(), total);
                budget.check(
                    graph.bytes() + diagram.bytes() + 4 * numbers.len() + 11 * known.capacity(),
                )?;
            }
            let start = diagram.edges.len();
            let found = graph.edges.drain(graph.edges.len() - edges as usize..);
            let found = found.map(|(label, child)| (label, numbers[child as usize]));
            diagram.edges.extend(found.filter(|&(_, child)| child != DEAD));
            if diagram.edges.len() == start && answers.is_none() {
                continue;
            }
            let node = DiagramNode {
                decision,
                free,
                answers,
                edges: (start as u32, diagram.edges.len() as u32),
            };
            let key =
                |node: &DiagramNode| (node.decision, node.free, node.answers, diagram.edges(node));
            let hash = FxBuildHasher.hash_one(key(&node)) as u32;
            let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
            let is_same = |old: &(u32, u32)| {
                old.0 == hash && key(&diagram.nodes[old.1 as usize]) == key(&node)
            };
            let entry = known.entry(spread(hash), is_same, |old| spread(old.0));
            let own = entry.or_insert((hash, diagram.nodes.len() as u32)).get().1;
            if own as usize == diagram.nodes.len() {
                diagram.nodes.push(node);
            } else {
                diagram.edges.truncate(start);
            }
            numbers[number as usize] = own;
        }
        diagram.decisions = graph.decisions.into_iter().collect();
        diagram.answers = graph.answers.into_iter().collect();
        Ok(diagram)
    }

    pub fn bytes(&self) -> usize {
        // Edges are numbered in 32 bits: near the end of those, no limit is large enough.
        let is_full = self.edges.len() > DEAD as usize / 2;
        self.nodes.capacity() * size_of::<DiagramNode>()
            + if is_full { usize::MAX / 4 } else { self.edges.capacity() * 8 }
    }

    /// The label and the child of each of a node's edges, in rising order of labels.
    #[inline]
    pub fn edges(&self, node: &DiagramNode) -> &[(u32, u32)] {
        &self.edges[node.edges.0 as usize..node.edges.1 as usize]
    }
}
