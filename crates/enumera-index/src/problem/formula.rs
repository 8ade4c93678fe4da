//! The rules as formulas: Boolean and integer arithmetic over tallies, with equal formulas shared.
//!
//! **Frozen**: formulas are numbered as they are made, and parts are sorted by those numbers. The
//! planner meets the rules in that order, so it decides ties between plans.

use std::ops::Index;

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::frontier::FrontierState;

/// On a position of the space every value fits `i64`. The spare bits let bounds, and values on
/// paths that are about to die, saturate without ever being mistaken for a real one.
pub type Int = i128;

/// Stands for "no bound" in [`FormulaNode::Within`].
pub const INFINITY: Int = 1 << 120;

/// The number of a node among the [`Formulas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(pub u32);

pub const FALSE: Formula = Formula(0);
pub const TRUE: Formula = Formula(1);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FormulaNode {
    Constant(Int),
    Tally(TallyId),
    Frontier(FrontierState),
    Sum(Int, Box<[(Int, Formula)]>),
    Product([Formula; 2]),
    Quotient(Formula, Int),
    Remainder(Formula, Int),
    Min(Box<[Formula]>),
    Max(Box<[Formula]>),
    /// The condition, then the two branches.
    If([Formula; 3]),
    /// Both ends included.
    Within(Formula, Int, Int),
    Not(Formula),
    All(Box<[Formula]>),
    Any(Box<[Formula]>),
    /// Demands nothing, but carries the value of a numbered query to the end of the diagram.
    Query(usize, Formula),
}

impl Formula {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl FormulaNode {
    pub fn is_condition(&self) -> bool {
        matches!(
            self,
            FormulaNode::Within(..)
                | FormulaNode::Not(_)
                | FormulaNode::All(_)
                | FormulaNode::Any(_)
                | FormulaNode::Frontier(FrontierState { most: 1, .. })
        )
    }

    /// A copy with each part replaced by its entry in `new`, and sorted where their order means nothing.
    pub fn with_parts(&self, new: &[Formula]) -> Self {
        let mut node = self.clone();
        let replace = |part: &mut Formula| *part = new[part.index()];
        let replace_all = |parts: &mut [Formula]| {
            parts.iter_mut().for_each(replace);
            parts.sort_unstable();
        };
        match &mut node {
            FormulaNode::Constant(_) | FormulaNode::Tally(_) | FormulaNode::Frontier(_) => {}
            FormulaNode::Sum(_, parts) => {
                parts.iter_mut().for_each(|part| replace(&mut part.1));
                parts.sort_unstable_by_key(|part| (part.1, part.0));
            }
            FormulaNode::If(parts) => parts.iter_mut().for_each(replace),
            FormulaNode::Product(parts) => replace_all(parts),
            FormulaNode::Min(parts)
            | FormulaNode::Max(parts)
            | FormulaNode::All(parts)
            | FormulaNode::Any(parts) => replace_all(parts),
            FormulaNode::Quotient(part, _)
            | FormulaNode::Remainder(part, _)
            | FormulaNode::Within(part, ..)
            | FormulaNode::Not(part)
            | FormulaNode::Query(_, part) => replace(part),
        }
        node
    }

    pub fn parts(&self) -> impl Iterator<Item = Formula> {
        let (plain, weighted): (&[Formula], &[(Int, Formula)]) = match self {
            FormulaNode::Constant(_) | FormulaNode::Tally(_) | FormulaNode::Frontier(_) => {
                (&[], &[])
            }
            FormulaNode::Sum(_, parts) => (&[], parts),
            FormulaNode::Product(parts) => (parts, &[]),
            FormulaNode::If(parts) => (parts, &[]),
            FormulaNode::Min(parts)
            | FormulaNode::Max(parts)
            | FormulaNode::All(parts)
            | FormulaNode::Any(parts) => (parts, &[]),
            FormulaNode::Quotient(part, _)
            | FormulaNode::Remainder(part, _)
            | FormulaNode::Within(part, ..)
            | FormulaNode::Not(part)
            | FormulaNode::Query(_, part) => (std::slice::from_ref(part), &[]),
        };
        plain.iter().copied().chain(weighted.iter().map(|&(_, part)| part))
    }
}

/// Each node once, and after its parts.
#[derive(Clone, Debug)]
pub struct Formulas {
    nodes: IndexSet<FormulaNode, FxBuildHasher>,
    parts: usize,
}

impl PartialEq for Formulas {
    fn eq(&self, other: &Self) -> bool {
        self.nodes.as_slice() == other.nodes.as_slice()
    }
}

impl Default for Formulas {
    fn default() -> Self {
        Self {
            nodes: [FormulaNode::Constant(0), FormulaNode::Constant(1)].into_iter().collect(),
            parts: 0,
        }
    }
}

impl Index<Formula> for Formulas {
    type Output = FormulaNode;

    fn index(&self, formula: Formula) -> &FormulaNode {
        &self.nodes[formula.index()]
    }
}

impl Formulas {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * (size_of::<FormulaNode>() + 32) + self.parts * 16
    }

    pub fn add(&mut self, node: FormulaNode) -> Formula {
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.parts += match &self.nodes[index] {
                FormulaNode::Frontier(state) => 2 + state.memory.len() / 8,
                node => node.parts().count(),
            };
        }
        Formula(index as u32)
    }

    pub fn find(&self, node: &FormulaNode) -> Option<Formula> {
        Some(Formula(self.nodes.get_index_of(node)? as u32))
    }

    /// `roots` and all their parts, each once and after its own parts.
    pub fn within_reach(&self, roots: &[Formula]) -> Vec<Formula> {
        self.reach(roots, |_| true)
    }

    /// The same, but only through the formulas that it `enters`.
    pub fn reach(&self, roots: &[Formula], enters: impl Fn(Formula) -> bool) -> Vec<Formula> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::from_iter(roots.iter().copied().filter(|&root| seen.insert(root)));
        let mut done = 0;
        while let Some(&formula) = found.get(done) {
            if enters(formula) {
                found.extend(self[formula].parts().filter(|&part| seen.insert(part)));
            }
            done += 1;
        }
        found.sort_unstable();
        found
    }

    /// The tallies that `roots` read, in rising order.
    pub fn tallies_in(&self, roots: &[Formula]) -> Vec<TallyId> {
        let tallies = self.within_reach(roots).into_iter().filter_map(|it| match self[it] {
            FormulaNode::Tally(tally) => Some(tally),
            _ => None,
        });
        let mut tallies = Vec::from_iter(tallies);
        tallies.sort_unstable();
        tallies
    }

    /// The tally and the range, if `condition` only keeps one within the other.
    pub fn limit(&self, condition: Formula) -> Option<(TallyId, Int, Int)> {
        let FormulaNode::Within(operand, low, high) = self[condition] else { return None };
        let FormulaNode::Tally(tally) = self[operand] else { return None };
        Some((tally, low, high))
    }

    pub fn constant(&mut self, value: Int) -> Formula {
        match value {
            0 => FALSE,
            1 => TRUE,
            _ => self.add(FormulaNode::Constant(value)),
        }
    }

    pub fn value(&self, formula: Formula) -> Option<Int> {
        match self[formula] {
            FormulaNode::Constant(value) => Some(value),
            _ => None,
        }
    }
}

pub fn floor_quotient(dividend: Int, divisor: Int) -> Int {
    Integer::div_floor(&dividend.max(-Int::MAX), &divisor)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TallyId(pub u32);

impl TallyId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
