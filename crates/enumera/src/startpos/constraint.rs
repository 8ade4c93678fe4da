//! Conditions on an arrangement, and their direct meaning.

use std::collections::BTreeMap;

use super::{ColorKind, PieceKind, SquareColor};

/// How two numbers are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum CountOp {
    /// `==`
    Eq,
    /// `!=`
    NotEq,
    /// `<=`
    Le,
    /// `<`
    Lt,
    /// `>=`
    Ge,
    /// `>`
    Gt,
}

impl CountOp {
    /// Compares `lhs` with `rhs`.
    pub fn check<T: Ord>(self, lhs: T, rhs: T) -> bool {
        match self {
            Self::Eq => lhs == rhs,
            Self::NotEq => lhs != rhs,
            Self::Le => lhs <= rhs,
            Self::Lt => lhs < rhs,
            Self::Ge => lhs >= rhs,
            Self::Gt => lhs > rhs,
        }
    }
}

/// A condition on an arrangement of pieces `P` on squares with colours `C`.
///
/// Squares are numbered from 0. An *instance* `(piece, i)` is that kind's piece number `i` from the
/// left, also from 0. A constraint that names an instance which the arrangement lacks is false.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Constraint<P, C = SquareColor> {
    /// Compares how many pieces of a kind there are with a number.
    Count {
        /// What is counted.
        piece: P,
        /// The comparison, with the count on its left.
        op: CountOp,
        /// The number on its right.
        value: usize,
    },
    /// Like `Count`, on the squares of one colour only.
    CountOnColor {
        /// What is counted.
        piece: P,
        /// Where it is counted.
        color: C,
        /// The comparison, with the count on its left.
        op: CountOp,
        /// The number on its right.
        value: usize,
    },
    /// A square holds a piece of this kind.
    At {
        /// The kind.
        piece: P,
        /// The square.
        square: usize,
    },
    /// The opposite of `At`.
    NotAt {
        /// The kind.
        piece: P,
        /// The square.
        square: usize,
    },
    /// Each instance stands to the left of the next.
    Order(Vec<(P, usize)>),
    /// Compares how far one instance stands to the right of another with a number.
    Relative {
        /// The instance from whose square the other's is subtracted.
        lhs: (P, usize),
        /// The other instance.
        rhs: (P, usize),
        /// The comparison, with the difference on its left.
        op: CountOp,
        /// The number on its right.
        offset: i32,
    },
    /// All of these hold. With none, it is true.
    And(Vec<Constraint<P, C>>),
    /// One or more of these hold. With none, it is false.
    Or(Vec<Constraint<P, C>>),
    /// This does not hold.
    Not(Box<Constraint<P, C>>),
}

impl<P: PieceKind, C: ColorKind> Constraint<P, C> {
    /// Whether this holds for `arrangement`, on squares with these `colors`.
    pub fn evaluate(&self, arrangement: &[P], colors: &[C]) -> bool {
        let squares = |piece: P| (0..arrangement.len()).filter(move |&i| arrangement[i] == piece);
        let find = |&(piece, instance): &(P, usize)| squares(piece).nth(instance);
        match self {
            &Self::Count { piece, op, value } => op.check(squares(piece).count(), value),
            Self::CountOnColor { piece, color, op, value } => {
                let coloured = squares(*piece).filter(|&square| colors.get(square) == Some(color));
                op.check(coloured.count(), *value)
            }
            Self::At { piece, square } => arrangement.get(*square) == Some(piece),
            Self::NotAt { piece, square } => arrangement.get(*square) != Some(piece),
            Self::Order(chain) => {
                let step = |least, next| Some(find(next).filter(|&square| square >= least)? + 1);
                chain.iter().try_fold(0, step).is_some()
            }
            Self::Relative { lhs, rhs, op, offset } => find(lhs)
                .zip(find(rhs))
                .is_some_and(|(a, b)| op.check(a as i128 - b as i128, i128::from(*offset))),
            Self::And(parts) => parts.iter().all(|part| part.evaluate(arrangement, colors)),
            Self::Or(parts) => parts.iter().any(|part| part.evaluate(arrangement, colors)),
            Self::Not(part) => !part.evaluate(arrangement, colors),
        }
    }

    /// The same condition without double negations, without an `And` or `Or` of one part, and with
    /// the constants `And([])` and `Or([])` folded into what surrounds them.
    pub fn simplify(&self) -> Self {
        match self {
            Self::And(parts) => Self::join(parts, true, Self::And),
            Self::Or(parts) => Self::join(parts, false, Self::Or),
            Self::Not(part) => match part.simplify() {
                Self::Not(inner) => *inner,
                part => match part.truth() {
                    Some(truth) => Self::constant(!truth),
                    None => Self::Not(Box::new(part)),
                },
            },
            leaf => leaf.clone(),
        }
    }

    /// `neutral` is the constant that makes no difference to the `connective`.
    fn join(parts: &[Self], neutral: bool, connective: fn(Vec<Self>) -> Self) -> Self {
        let mut kept = Vec::new();
        for part in parts.iter().map(Self::simplify) {
            match part.truth() {
                Some(truth) if truth == neutral => {}
                Some(_) => return part,
                None => kept.push(part),
            }
        }
        if kept.len() == 1 { kept.remove(0) } else { connective(kept) }
    }

    pub(super) fn constant(truth: bool) -> Self {
        if truth { Self::And(Vec::new()) } else { Self::Or(Vec::new()) }
    }

    fn truth(&self) -> Option<bool> {
        match self {
            Self::And(parts) if parts.is_empty() => Some(true),
            Self::Or(parts) if parts.is_empty() => Some(false),
            _ => None,
        }
    }

    /// The parts that must all hold: this, or what is under its `And`s.
    pub(super) fn conjuncts(&self) -> Vec<&Self> {
        let mut conjuncts = Vec::new();
        let mut pending = vec![self];
        while let Some(constraint) = pending.pop() {
            match constraint {
                Self::And(parts) => pending.extend(parts.iter().rev()),
                other => conjuncts.push(other),
            }
        }
        conjuncts
    }

    /// How many of each kind there must be, where a conjunct says so. The last word counts.
    pub(super) fn fixed_counts(&self) -> BTreeMap<P, usize> {
        let mut counts = BTreeMap::new();
        for conjunct in self.conjuncts() {
            if let &Self::Count { piece, op: CountOp::Eq, value } = conjunct {
                counts.insert(piece, value);
            }
        }
        counts
    }
}
