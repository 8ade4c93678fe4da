//! Numbers the nodes, and finds the steps that lie ahead of each.
//!
//! A node's *script* is the list of steps along its first edges. An edge *stays* if the child's
//! script is the rest of its parent's, as on every route; forks and blocks have edges that leave.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::SpotSet;
use crate::Result;
use crate::index::nodes::{Address, HEADER_WORDS, NodeTables, Operation, TableNode};
use crate::index::source::{TOO_LARGE, Unsupported, require};
use crate::plan::Question;

const MOST_TABLE_WORDS: usize = 1 << 24;

pub(super) type NodeNumber = usize;
/// 0 is the empty script.
pub(super) type ScriptNumber = usize;

pub(super) struct Scripts<'a> {
    pub tables: &'a NodeTables,
    /// Children come before their parents, so the root is last.
    addresses: Vec<Address>,
    /// For every second address, since no node is shorter.
    numbers: Vec<u32>,
    scripts_of_nodes: Vec<u32>,
    pub all: Vec<StepScript>,
    /// For each node, whether every path from it takes the steps of its script.
    pub is_settled: Vec<bool>,
}

/// A script, as its first step and the script of the rest.
#[derive(Clone, Copy)]
pub(super) struct StepScript {
    pub step: ScriptStep,
    pub rest: ScriptNumber,
    pub length: usize,
    /// The spots whose value it asks for.
    pub asked: u128,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ScriptStep {
    Ask(Question),
    Pool { value: u32, sites: u128 },
    End,
}

impl<'a> Scripts<'a> {
    pub fn new<M: SpotSet>(tables: &'a NodeTables) -> Result<Self, Unsupported> {
        require(tables.spots <= M::BITS as usize, "there are more than 128 cells and cards")?;
        require(tables.words.len() <= MOST_TABLE_WORDS, TOO_LARGE)?;
        let mut scripts = Self {
            tables,
            addresses: Vec::with_capacity(tables.nodes),
            numbers: vec![0; tables.words.len() / HEADER_WORDS + 1],
            scripts_of_nodes: Vec::with_capacity(tables.nodes),
            all: vec![StepScript { step: ScriptStep::End, rest: 0, length: 0, asked: 0 }],
            is_settled: Vec::with_capacity(tables.nodes),
        };
        let mut known = IndexSet::<_, FxBuildHasher>::from_iter([(ScriptStep::End, 0)]);
        let mut address = 0;
        while address < tables.words.len() {
            let node = tables.node(address as Address);
            scripts.numbers[address / HEADER_WORDS] = scripts.addresses.len() as u32;
            scripts.addresses.push(address as Address);
            let step = match node.action {
                Operation::Ask(question) => ScriptStep::Ask(*question),
                Operation::Pool { value, mask, .. } => {
                    let sites =
                        mask.iter().rev().fold(0, |high, &low| high << 64 | u128::from(low));
                    ScriptStep::Pool { value: *value, sites }
                }
                Operation::OneMore(_) | Operation::End => ScriptStep::End,
            };
            let first = node.edges().next().map(|edge| scripts.child(node, edge));
            let rest = first.map_or(0, |child| scripts.script_number(child));
            let (script, is_new) = known.insert_full((step, rest));
            if is_new {
                let StepScript { length, asked, .. } = scripts.all[rest];
                let asked = asked | scripts.asked_by(step);
                scripts.all.push(StepScript { step, rest, length: length + 1, asked });
            }
            let mut children = node.edges().map(|edge| scripts.child(node, edge));
            let is_settled =
                children.all(|it| scripts.is_settled[it] && scripts.script_number(it) == rest);
            scripts.is_settled.push(is_settled);
            scripts.scripts_of_nodes.push(script as u32);
            address += HEADER_WORDS + node.labels + node.labels.div_ceil(2);
        }
        Ok(scripts)
    }

    pub fn len(&self) -> usize {
        self.addresses.len()
    }

    pub fn root(&self) -> NodeNumber {
        self.len() - 1
    }

    pub fn address(&self, number: NodeNumber) -> Address {
        self.addresses[number]
    }

    pub fn node(&self, number: NodeNumber) -> TableNode<'a> {
        self.tables.node(self.addresses[number])
    }

    pub fn child(&self, node: TableNode, edge: usize) -> NodeNumber {
        self.numbers[node.child(edge) as usize / HEADER_WORDS] as usize
    }

    /// Where the answer 0 leads, if anywhere.
    pub fn after_nothing(&self, number: NodeNumber) -> Option<NodeNumber> {
        let node = self.node(number);
        node.edge(0).map(|edge| self.child(node, edge))
    }

    pub fn script_number(&self, node: NodeNumber) -> ScriptNumber {
        self.scripts_of_nodes[node] as usize
    }

    pub fn script(&self, node: NodeNumber) -> StepScript {
        self.all[self.script_number(node)]
    }

    /// The bit of a site, which only a spot has.
    pub fn bit(&self, site: usize) -> u128 {
        if site < self.tables.spots { 1 << site } else { 0 }
    }

    pub fn asked_by(&self, step: ScriptStep) -> u128 {
        if let ScriptStep::Ask(Question::Value(site)) = step { self.bit(site) } else { 0 }
    }

    /// The spot that an answer takes from the pools, empty or not.
    pub fn taken_by(&self, question: Question, answer: u32) -> u128 {
        question.assignment(answer).map_or(0, |(site, _)| self.bit(site))
    }
}
