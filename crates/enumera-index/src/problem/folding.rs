//! The constructors of formulas, which fold constants and keep one form for sums and conjunctions.
//!
//! **Frozen**: edition 1 plans from the shape of what these give. Rewrites that only the diagram
//! needs go in its `Simplifier`.

use num_integer::Integer;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::formula::{FALSE, Formula, FormulaNode, Formulas, INFINITY, Int, TRUE, floor_quotient};

/// Weights, and the formulas that they multiply.
type Addends = SmallVec<[(Int, Formula); 14]>;

/// Conditions that are still to be taken apart.
pub type Pending = SmallVec<[Formula; 8]>;

impl Formulas {
    /// `node` with each part replaced by the next of `parts`, folded again.
    pub fn rebuild(&mut self, node: &FormulaNode, parts: &[Formula]) -> Formula {
        match node {
            FormulaNode::Constant(_) | FormulaNode::Tally(_) | FormulaNode::Frontier(_) => {
                self.add(node.clone())
            }
            FormulaNode::Sum(constant, old) => {
                self.sum(*constant, old.iter().zip(parts).map(|(old, &new)| (old.0, new)))
            }
            FormulaNode::Product(_) => self.product(parts[0], parts[1]),
            FormulaNode::Quotient(_, divisor) => self.quotient(parts[0], *divisor),
            FormulaNode::Remainder(_, divisor) => self.remainder(parts[0], *divisor),
            FormulaNode::Min(_) => self.extreme(parts, Int::min, FormulaNode::Min),
            FormulaNode::Max(_) => self.extreme(parts, Int::max, FormulaNode::Max),
            FormulaNode::If(_) => self.choose(parts[0], parts[1], parts[2]),
            FormulaNode::Within(_, low, high) => self.within(parts[0], *low, *high),
            FormulaNode::Not(_) => self.not(parts[0]),
            FormulaNode::All(_) => self.all(parts),
            FormulaNode::Any(_) => self.any(parts),
            FormulaNode::Query(number, _) => self.add(FormulaNode::Query(*number, parts[0])),
        }
    }

    /// A sum as its constant and its distinct parts, none of them a sum or a constant.
    pub fn flatten(
        &self,
        mut constant: Int,
        parts: impl IntoIterator<Item = (Int, Formula)>,
    ) -> (Int, Addends) {
        let mut flat = Addends::new();
        for (weight, part) in parts {
            let (inner_constant, inner): (Int, &[_]) = match &self[part] {
                FormulaNode::Constant(value) => (*value, &[]),
                FormulaNode::Sum(value, inner) => (*value, inner),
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
        flat.retain(|&mut (weight, _)| weight != 0);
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
            _ => self.add(FormulaNode::Sum(constant, parts[..].into())),
        }
    }

    pub fn product(&mut self, a: Formula, b: Formula) -> Formula {
        match (self.value(a), self.value(b)) {
            (Some(factor), _) => self.sum(0, [(factor, b)]),
            (_, Some(factor)) => self.sum(0, [(factor, a)]),
            _ => self.add(FormulaNode::Product([a.min(b), a.max(b)])),
        }
    }

    pub fn quotient(&mut self, dividend: Formula, divisor: Int) -> Formula {
        match self.value(dividend) {
            Some(value) => self.constant(floor_quotient(value, divisor)),
            None => self.add(FormulaNode::Quotient(dividend, divisor)),
        }
    }

    pub fn remainder(&mut self, dividend: Formula, divisor: Int) -> Formula {
        let (constant, parts) = self.flatten(0, [(1, dividend)]);
        let constant = constant.max(-Int::MAX).mod_floor(&divisor);
        let dividend = self.sum(constant, parts);
        if self.value(dividend).is_some() {
            return dividend;
        }
        self.add(FormulaNode::Remainder(dividend, divisor))
    }

    /// The least or greatest of `parts`, of which there is at least one.
    pub fn extreme(
        &mut self,
        parts: &[Formula],
        pick: fn(Int, Int) -> Int,
        node: fn(Box<[Formula]>) -> FormulaNode,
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
            _ => self.add(FormulaNode::If([condition, then, otherwise])),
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
            FormulaNode::Constant(value) => Formula((low..=high).contains(value).into()),
            FormulaNode::Sum(constant, parts) if *constant != 0 || parts.len() == 1 => {
                let (constant, parts) = (*constant, Addends::from_slice(parts));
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
            _ => self.add(FormulaNode::Within(operand, low, high)),
        }
    }

    pub fn not(&mut self, condition: Formula) -> Formula {
        match self[condition] {
            FormulaNode::Constant(value) => Formula((value == 0).into()),
            FormulaNode::Not(inner) => inner,
            FormulaNode::Within(operand, low, high) if high >= INFINITY => {
                self.within(operand, -INFINITY, low - 1)
            }
            FormulaNode::Within(operand, low, high) if low <= -INFINITY => {
                self.within(operand, high + 1, INFINITY)
            }
            _ => self.add(FormulaNode::Not(condition)),
        }
    }

    pub fn all(&mut self, conditions: &[Formula]) -> Formula {
        let mut others = Vec::new();
        let mut ranges = Vec::new();
        for condition in conditions {
            let parts = match &self[*condition] {
                FormulaNode::All(parts) => parts,
                _ => std::slice::from_ref(condition),
            };
            for &part in parts {
                match self[part] {
                    FormulaNode::Within(operand, low, high) => {
                        ranges.push((operand, low, high, part))
                    }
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
        self.connect(others, TRUE, FormulaNode::All)
    }

    pub fn any(&mut self, conditions: &[Formula]) -> Formula {
        let mut parts = Vec::new();
        for &condition in conditions {
            match &self[condition] {
                FormulaNode::Any(inner) => parts.extend_from_slice(inner),
                _ => parts.push(condition),
            }
        }
        self.connect(parts, FALSE, FormulaNode::Any)
    }

    fn connect(
        &mut self,
        mut parts: Vec<Formula>,
        neutral: Formula,
        node: fn(Box<[Formula]>) -> FormulaNode,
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
        self.conjuncts_by(condition, out, Self::split);
    }

    /// The same, where `split` takes one condition apart as [`split`](Self::split) does.
    pub fn conjuncts_by(
        &mut self,
        condition: Formula,
        out: &mut Vec<Formula>,
        split: impl Fn(&mut Self, Formula, &mut Pending) -> bool,
    ) {
        let mut pending: Pending = smallvec![condition];
        let mut seen = FxHashSet::default();
        while let Some(condition) = pending.pop() {
            if condition == TRUE || seen.contains(&condition) {
                continue;
            }
            if split(self, condition, &mut pending) {
                seen.insert(condition);
            } else {
                out.push(condition);
            }
        }
    }

    /// Adds the parts of "all" or of "not any" to `pending`. False for any other condition.
    #[inline]
    pub fn split(&mut self, condition: Formula, pending: &mut Pending) -> bool {
        match &self[condition] {
            FormulaNode::All(parts) => pending.extend_from_slice(parts),
            &FormulaNode::Not(inner) if matches!(self[inner], FormulaNode::Any(_)) => {
                let parts: Vec<_> = self[inner].parts().collect();
                pending.extend(parts.into_iter().map(|part| self.not(part)));
            }
            _ => return false,
        }
        true
    }
}

fn map_finite(end: Int, map: impl Fn(Int) -> Int) -> Int {
    if end.abs() >= INFINITY { end } else { map(end).clamp(-INFINITY, INFINITY) }
}
