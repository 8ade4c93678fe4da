//! Interval arithmetic on formulas.

use super::formula::{INFINITY, Int, Node, floor_quotient};

/// The least and greatest value that something can still take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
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

    fn hull(self, other: Self) -> Self {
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
    pub fn of(node: &Node, parts: &[Bounds]) -> Self {
        let each_end = |pick: fn(Int, Int) -> Int| {
            let both =
                |a: Self, b: Self| Self { low: pick(a.low, b.low), high: pick(a.high, b.high) };
            parts.iter().copied().reduce(both).unwrap_or_default()
        };
        match node {
            Node::Constant(value) => Self::exactly(*value),
            Node::Tally(_) => Self { low: -INFINITY, high: INFINITY },
            Node::Query(..) => Self::CONDITION,
            Node::Sum(constant, weighted) => (weighted.iter().zip(parts))
                .fold(Self::exactly(*constant), |sum, (old, part)| sum.plus(part.times(old.0))),
            Node::Product(_) => parts[0].times(parts[1].low).hull(parts[0].times(parts[1].high)),
            Node::Quotient(_, divisor) => Self::spanning(
                [parts[0].low, parts[0].high].map(|end| floor_quotient(end, *divisor)),
            ),
            Node::Remainder(_, divisor) => {
                let [low, high] =
                    [parts[0].low, parts[0].high].map(|end| floor_quotient(end, *divisor));
                if low == high {
                    parts[0].plus(Self::exactly(low.saturating_mul(-divisor)))
                } else {
                    Self::spanning([0, divisor - divisor.signum()])
                }
            }
            Node::Min(_) | Node::All(_) => each_end(Int::min),
            Node::Max(_) | Node::Any(_) => each_end(Int::max),
            Node::If(_) => match parts[0].value() {
                Some(0) => parts[2],
                Some(_) => parts[1],
                None => parts[1].hull(parts[2]),
            },
            Node::Within(_, low, high) => parts[0].within(*low, *high),
            Node::Not(_) => parts[0].within(0, 0),
        }
    }

    /// Whether a part with these bounds settles `node` whatever its other parts are.
    pub fn settles(self, node: &Node) -> bool {
        matches!((node, self.value()), (Node::All(_), Some(0)) | (Node::Any(_), Some(1)))
    }
}
