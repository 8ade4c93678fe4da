//! Boolean and integer arithmetic over tallies, with equal formulas shared.
//!
//! The constructors fold only what needs no context. The planner reads their output, so what they
//! fold is part of layout 1; reasoning that may still improve belongs in the diagram's residuals.

use std::ops::Index;

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

use super::tally::TallyId;

/// On a position of the space every value fits `i64`. The spare bits let bounds, and values on
/// paths that are about to die, saturate without ever being mistaken for a real one.
pub(crate) type Int = i128;

/// Stands for "no bound" in [`Node::Within`].
pub(crate) const INFINITY: Int = 1 << 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Formula(pub u32);

pub(crate) const FALSE: Formula = Formula(0);
pub(crate) const TRUE: Formula = Formula(1);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Constant(Int),
    Tally(TallyId),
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

impl Node {
    pub fn is_condition(&self) -> bool {
        matches!(self, Node::Within(..) | Node::Not(_) | Node::All(_) | Node::Any(_))
    }

    pub fn parts(&self) -> impl Iterator<Item = Formula> {
        let (plain, weighted): (&[Formula], &[(Int, Formula)]) = match self {
            Node::Constant(_) | Node::Tally(_) => (&[], &[]),
            Node::Sum(_, parts) => (&[], parts),
            Node::Product(parts) => (parts, &[]),
            Node::If(parts) => (parts, &[]),
            Node::Min(parts) | Node::Max(parts) | Node::All(parts) | Node::Any(parts) => {
                (parts, &[])
            }
            Node::Quotient(part, _)
            | Node::Remainder(part, _)
            | Node::Within(part, ..)
            | Node::Not(part)
            | Node::Query(_, part) => (std::slice::from_ref(part), &[]),
        };
        plain.iter().copied().chain(weighted.iter().map(|&(_, part)| part))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Formulas {
    nodes: IndexSet<Node, FxBuildHasher>,
    parts: usize,
}

impl Default for Formulas {
    fn default() -> Self {
        Self { nodes: [Node::Constant(0), Node::Constant(1)].into_iter().collect(), parts: 0 }
    }
}

impl Index<Formula> for Formulas {
    type Output = Node;

    fn index(&self, formula: Formula) -> &Node {
        &self.nodes[formula.index()]
    }
}

impl Formulas {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * (size_of::<Node>() + 32) + self.parts * 16
    }

    pub fn add(&mut self, node: Node) -> Formula {
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.parts += self.nodes[index].parts().count();
        }
        Formula(index as u32)
    }

    pub fn constant(&mut self, value: Int) -> Formula {
        match value {
            0 => FALSE,
            1 => TRUE,
            _ => self.add(Node::Constant(value)),
        }
    }

    pub fn value(&self, formula: Formula) -> Option<Int> {
        match self[formula] {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// `node` with each part replaced by the next of `parts`, folded again.
    pub fn rebuild(&mut self, node: &Node, parts: &[Formula]) -> Formula {
        match node {
            Node::Constant(_) | Node::Tally(_) => self.add(node.clone()),
            Node::Sum(constant, old) => {
                self.sum(*constant, old.iter().zip(parts).map(|(old, &new)| (old.0, new)))
            }
            Node::Product(_) => self.product(parts[0], parts[1]),
            Node::Quotient(_, divisor) => self.quotient(parts[0], *divisor),
            Node::Remainder(_, divisor) => self.remainder(parts[0], *divisor),
            Node::Min(_) => self.extreme(parts, Int::min, Node::Min),
            Node::Max(_) => self.extreme(parts, Int::max, Node::Max),
            Node::If(_) => self.choose(parts[0], parts[1], parts[2]),
            Node::Within(_, low, high) => self.within(parts[0], *low, *high),
            Node::Not(_) => self.not(parts[0]),
            Node::All(_) => self.all(parts),
            Node::Any(_) => self.any(parts),
            Node::Query(number, _) => self.add(Node::Query(*number, parts[0])),
        }
    }

    /// A sum as its constant and its distinct parts, none of them a sum or a constant.
    pub fn flatten(
        &self,
        mut constant: Int,
        parts: impl IntoIterator<Item = (Int, Formula)>,
    ) -> (Int, Vec<(Int, Formula)>) {
        let mut flat = Vec::new();
        for (weight, part) in parts {
            let (inner_constant, inner): (Int, &[_]) = match &self[part] {
                Node::Constant(value) => (*value, &[]),
                Node::Sum(value, inner) => (*value, inner),
                _ => (0, &[(1, part)]),
            };
            constant = constant.saturating_add(weight.saturating_mul(inner_constant));
            flat.extend(inner.iter().map(|&(w, part)| (weight.saturating_mul(w), part)));
        }
        flat.sort_unstable_by_key(|&(_, part)| part);
        flat.dedup_by(|next, kept| {
            let same = next.1 == kept.1;
            if same {
                kept.0 = kept.0.saturating_add(next.0);
            }
            same
        });
        flat.retain(|&(weight, _)| weight != 0);
        (constant, flat)
    }

    pub fn sum(
        &mut self,
        constant: Int,
        parts: impl IntoIterator<Item = (Int, Formula)>,
    ) -> Formula {
        let (constant, parts) = self.flatten(constant, parts);
        match parts[..] {
            [] => self.constant(constant),
            [(1, only)] if constant == 0 => only,
            _ => self.add(Node::Sum(constant, parts.into())),
        }
    }

    pub fn product(&mut self, a: Formula, b: Formula) -> Formula {
        match (self.value(a), self.value(b)) {
            (Some(factor), _) => self.sum(0, [(factor, b)]),
            (_, Some(factor)) => self.sum(0, [(factor, a)]),
            _ => self.add(Node::Product([a.min(b), a.max(b)])),
        }
    }

    pub fn quotient(&mut self, dividend: Formula, divisor: Int) -> Formula {
        match self.value(dividend) {
            Some(value) => self.constant(floor_quotient(value, divisor)),
            None => self.add(Node::Quotient(dividend, divisor)),
        }
    }

    pub fn remainder(&mut self, dividend: Formula, divisor: Int) -> Formula {
        let (constant, parts) = self.flatten(0, [(1, dividend)]);
        let constant = constant.max(-Int::MAX).mod_floor(&divisor);
        let dividend = self.sum(constant, parts);
        if self.value(dividend).is_some() {
            return dividend;
        }
        self.add(Node::Remainder(dividend, divisor))
    }

    /// The least or greatest of `parts`, of which there is at least one.
    pub fn extreme(
        &mut self,
        parts: &[Formula],
        pick: fn(Int, Int) -> Int,
        node: fn(Box<[Formula]>) -> Node,
    ) -> Formula {
        let constant = parts.iter().filter_map(|&part| self.value(part)).reduce(pick);
        let mut parts: Vec<_> =
            parts.iter().copied().filter(|&part| self.value(part).is_none()).collect();
        parts.extend(constant.map(|value| self.constant(value)));
        parts.sort_unstable();
        parts.dedup();
        if let [only] = parts[..] { only } else { self.add(node(parts.into())) }
    }

    pub fn choose(&mut self, condition: Formula, then: Formula, otherwise: Formula) -> Formula {
        match condition {
            TRUE => then,
            FALSE => otherwise,
            _ if then == otherwise => then,
            _ => self.add(Node::If([condition, then, otherwise])),
        }
    }

    pub fn within(&mut self, operand: Formula, low: Int, high: Int) -> Formula {
        if low > high {
            return FALSE;
        }
        if low <= -INFINITY && high >= INFINITY {
            return TRUE;
        }
        match &self[operand] {
            Node::Constant(value) => Formula((low..=high).contains(value).into()),
            Node::Sum(constant, parts) if *constant != 0 || parts.len() == 1 => {
                let (constant, parts) = (*constant, parts.to_vec());
                let shift = |end: Int| end.saturating_sub(constant);
                let (low, high) = (map_finite(low, shift), map_finite(high, shift));
                if let [(weight, part)] = parts[..] {
                    let (low, high) = if weight < 0 { (-high, -low) } else { (low, high) };
                    let weight = weight.saturating_abs();
                    let low = map_finite(low, |end| Integer::div_ceil(&end, &weight));
                    return self.within(part, low, map_finite(high, |end| end.div_euclid(weight)));
                }
                let operand = self.sum(0, parts);
                self.within(operand, low, high)
            }
            node if node.is_condition() => {
                match ((low..=high).contains(&0), (low..=high).contains(&1)) {
                    (true, true) => TRUE,
                    (false, false) => FALSE,
                    (false, true) => operand,
                    (true, false) => self.not(operand),
                }
            }
            _ => self.add(Node::Within(operand, low, high)),
        }
    }

    pub fn not(&mut self, condition: Formula) -> Formula {
        match self[condition] {
            Node::Constant(value) => Formula((value == 0).into()),
            Node::Not(inner) => inner,
            Node::Within(operand, low, high) if high >= INFINITY => {
                self.within(operand, -INFINITY, low - 1)
            }
            Node::Within(operand, low, high) if low <= -INFINITY => {
                self.within(operand, high + 1, INFINITY)
            }
            _ => self.add(Node::Not(condition)),
        }
    }

    pub fn all(&mut self, conditions: &[Formula]) -> Formula {
        let mut others = Vec::new();
        let mut ranges = Vec::new();
        for condition in conditions {
            let parts = match &self[*condition] {
                Node::All(parts) => parts,
                _ => std::slice::from_ref(condition),
            };
            for &part in parts {
                match self[part] {
                    Node::Within(operand, low, high) => ranges.push((operand, low, high, part)),
                    _ => others.push(part),
                }
            }
        }
        ranges.sort_unstable();
        for same in ranges.chunk_by(|a, b| a.0 == b.0) {
            let (operand, low, high, last) = same[same.len() - 1];
            let high = same.iter().map(|range| range.2).fold(high, Int::min);
            others.push(if same.len() == 1 { last } else { self.within(operand, low, high) });
        }
        self.connect(others, TRUE, Node::All)
    }

    pub fn any(&mut self, conditions: &[Formula]) -> Formula {
        let mut parts = Vec::new();
        for &condition in conditions {
            match &self[condition] {
                Node::Any(inner) => parts.extend_from_slice(inner),
                _ => parts.push(condition),
            }
        }
        self.connect(parts, FALSE, Node::Any)
    }

    fn connect(
        &mut self,
        mut parts: Vec<Formula>,
        neutral: Formula,
        node: fn(Box<[Formula]>) -> Node,
    ) -> Formula {
        parts.retain(|&part| part != neutral);
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => neutral,
            [only] | [only @ (TRUE | FALSE), ..] => only,
            _ => self.add(node(parts.into())),
        }
    }

    /// Appends conditions that all hold just when `condition` does.
    pub fn conjuncts(&mut self, condition: Formula, out: &mut Vec<Formula>) {
        let mut pending: smallvec::SmallVec<[Formula; 8]> = smallvec::smallvec![condition];
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(condition) = pending.pop() {
            match &self[condition] {
                Node::All(parts) if seen.insert(condition) => pending.extend_from_slice(parts),
                Node::All(_) => {}
                &Node::Not(inner) if matches!(self[inner], Node::Any(_)) => {
                    if seen.insert(condition) {
                        let parts: Vec<_> = self[inner].parts().collect();
                        pending.extend(parts.into_iter().map(|part| self.not(part)));
                    }
                }
                _ if condition == TRUE => {}
                _ => out.push(condition),
            }
        }
    }
}

fn map_finite(end: Int, map: impl Fn(Int) -> Int) -> Int {
    if end.abs() >= INFINITY { end } else { map(end).clamp(-INFINITY, INFINITY) }
}

pub(crate) fn floor_quotient(dividend: Int, divisor: Int) -> Int {
    Integer::div_floor(&dividend.max(-Int::MAX), &divisor)
}
