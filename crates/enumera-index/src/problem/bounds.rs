//! Interval arithmetic on formulas, by which both the planner and the diagram settle rules early.
//!
//! **Frozen**: tighter bounds would let edition 1's planner drop other rules, and so choose other plans.

use super::Values;
use super::formula::{FormulaNode, INFINITY, Int, TallyId, floor_quotient};
use super::tally::Tallies;

/// The least and greatest value that something can still take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub low: Int,
    pub high: Int,
}

impl Bounds {
    pub const CONDITION: Bounds = Bounds { low: 0, high: 1 };

    pub fn exactly(value: Int) -> Self {
        Self { low: value, high: value }
    }

    pub fn spanning(values: impl IntoIterator<Item = Int>) -> Self {
        values.into_iter().map(Self::exactly).reduce(Self::hull).unwrap_or_default()
    }

    pub fn value(self) -> Option<Int> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn plus(self, other: Self) -> Self {
        Self { low: self.low.saturating_add(other.low), high: self.high.saturating_add(other.high) }
    }

    pub fn times(self, factor: Int) -> Self {
        Self::spanning([self.low.saturating_mul(factor), self.high.saturating_mul(factor)])
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The bounds of the condition that this lies in `low..=high`.
    pub fn within(self, low: Int, high: Int) -> Self {
        let certain =
            (low <= -INFINITY || low <= self.low) && (high >= INFINITY || self.high <= high);
        let possible = certain || (self.low <= high && low <= self.high);
        Self { low: certain.into(), high: possible.into() }
    }

    /// The bounds of a node other than a tally, from those of its parts in order.
    pub fn of(node: &FormulaNode, parts: &[Bounds]) -> Self {
        let each_end = |pick: fn(Int, Int) -> Int| {
            let both =
                |a: Self, b: Self| Self { low: pick(a.low, b.low), high: pick(a.high, b.high) };
            parts.iter().copied().reduce(both).unwrap_or_default()
        };
        match node {
            FormulaNode::Constant(value) => Self::exactly(*value),
            FormulaNode::Tally(_) => Self { low: -INFINITY, high: INFINITY },
            FormulaNode::Frontier(state) => Self { low: 0, high: state.most.into() },
            FormulaNode::Query(..) => Self::CONDITION,
            FormulaNode::Sum(constant, weighted) => (weighted.iter().zip(parts))
                .fold(Self::exactly(*constant), |sum, (old, part)| sum.plus(part.times(old.0))),
            FormulaNode::Product(_) => {
                parts[0].times(parts[1].low).hull(parts[0].times(parts[1].high))
            }
            FormulaNode::Quotient(_, divisor) => Self::spanning(
                [parts[0].low, parts[0].high].map(|end| floor_quotient(end, *divisor)),
            ),
            FormulaNode::Remainder(_, divisor) => {
                let [low, high] =
                    [parts[0].low, parts[0].high].map(|end| floor_quotient(end, *divisor));
                if low == high {
                    parts[0].plus(Self::exactly(low.saturating_mul(-divisor)))
                } else {
                    Self::spanning([0, divisor - divisor.signum()])
                }
            }
            FormulaNode::Min(_) | FormulaNode::All(_) => each_end(Int::min),
            FormulaNode::Max(_) | FormulaNode::Any(_) => each_end(Int::max),
            FormulaNode::If(_) => match parts[0].value() {
                Some(0) => parts[2],
                Some(_) => parts[1],
                None => parts[1].hull(parts[2]),
            },
            FormulaNode::Within(_, low, high) => parts[0].within(*low, *high),
            FormulaNode::Not(_) => parts[0].within(0, 0),
        }
    }

    /// The bounds of what the sites for which `open` gives values can add to `tally`.
    pub fn of_tally<'a>(
        tallies: &Tallies,
        tally: TallyId,
        open: impl Fn(usize) -> Option<&'a Values>,
    ) -> Bounds {
        let mut total = Bounds::default();
        // Neighbouring sites are mostly alike.
        let mut last: Option<(&[Int], &Values, Bounds)> = None;
        for (site, weights) in tallies.parts(tally) {
            let Some(values) = open(site) else { continue };
            let bounds = match last {
                Some((w, v, bounds))
                    if std::ptr::eq(w, weights) && (Values::ptr_eq(v, values) || v == values) =>
                {
                    bounds
                }
                _ => Bounds::spanning(values.iter().map(|&value| weights[value as usize])),
            };
            last = Some((weights, values, bounds));
            total = total.plus(bounds);
        }
        total
    }

    /// Whether a part with these bounds settles `node` whatever its other parts are.
    pub fn settles(self, node: &FormulaNode) -> bool {
        matches!(
            (node, self.value()),
            (FormulaNode::All(_), Some(0)) | (FormulaNode::Any(_), Some(1))
        )
    }
}
