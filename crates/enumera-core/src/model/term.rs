//! Expressions once names, lambdas and loops are gone: what is left depends on the position.

use std::ops::Index;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

/// No term is nested deeper than this, so later stages may recurse.
pub const MAX_TERM_DEPTH: usize = 300;

/// A term in a [`Terms`]. Ids depend on what else was read, so nothing may be ordered by them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermId(u32);

/// A step of a move, in a game's `Steps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepId(pub(super) u32);

/// Bit `p` is piece `p`, and the bit after the last piece is `empty`.
pub type PieceSet = FixedBitSet;
/// The cells, then the piles.
pub type PlaceSet = FixedBitSet;

/// A number, or a condition that is 0 or 1.
///
/// A number is *missing* if it is a `Pos` that finds nothing, arithmetic on a missing number, or
/// an `If` whose branch taken is missing. A condition is never missing. Plain interval arithmetic
/// keeps every term, and every part of a sum, within `i64`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Constant(i64),
    Count(PieceSet, PlaceSet),
    /// The cell of piece number `nth` of the set, in cell order.
    Pos {
        pieces: PieceSet,
        nth: usize,
    },
    Attacks {
        attackers: PieceSet,
        target: AttackTarget,
    },
    Groups(Box<GroupTerm>),
    /// Whether all that the board has of this shaped piece are whole placements.
    Whole(usize),
    /// An integer var's value, or the number of a named var's value.
    Var(usize),
    /// A constant plus weighted terms.
    Sum(i64, Vec<(i64, TermId)>),
    Product(TermId, TermId),
    /// Rounded down, by a divisor other than 0.
    Quotient(TermId, i64),
    /// With the sign of the divisor, which is not 0.
    Remainder(TermId, i64),
    Min(Vec<TermId>),
    Max(Vec<TermId>),
    Abs(TermId),
    If {
        condition: TermId,
        then: TermId,
        otherwise: TermId,
    },
    /// False if either side is missing.
    Compare(Comparison, TermId, TermId),
    Not(TermId),
    All(Vec<TermId>),
    Any(Vec<TermId>),
    /// Whether a step can be carried out. No rule or query has this or the next.
    Can(StepId),
    /// Whether the player to move has no legal move.
    Stuck,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttackTarget {
    Pieces(PieceSet),
    Cells(PlaceSet),
}

/// A group is a largest set of cells that hold `members` and hang together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroupTerm {
    pub members: PieceSet,
    pub measure: GroupMeasure,
    /// For each cell, in rising order. They are mutual.
    pub neighbours: Vec<Vec<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GroupMeasure {
    Count,
    /// How many have no neighbour that holds one of these, none of which is a member.
    Enclosed(PieceSet),
    /// Whether one has a cell of each.
    Joins([PlaceSet; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
}

/// Terms with equal ones shared. A term's parts come before it.
#[derive(Clone, Debug, Default)]
pub struct Terms(IndexSet<Term, FxBuildHasher>);

impl StepId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl TermId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Term {
    /// What the term makes of the values of its parts. `None` is missing, and so is here any term
    /// that reads the position itself.
    #[inline(always)]
    pub fn arithmetic(&self, mut value: impl FnMut(TermId) -> Option<i64>) -> Option<i64> {
        Some(match self {
            Term::Constant(value) => *value,
            Term::Sum(constant, parts) => {
                parts.iter().try_fold(*constant, |sum, &(weight, part)| {
                    Some(sum.saturating_add(weight.saturating_mul(value(part)?)))
                })?
            }
            Term::Product(left, right) => value(*left)?.saturating_mul(value(*right)?),
            Term::Quotient(part, -1) => value(*part)?.saturating_neg(),
            Term::Quotient(part, divisor) => Integer::div_floor(&value(*part)?, divisor),
            Term::Remainder(part, -1) => value(*part).and(Some(0))?,
            Term::Remainder(part, divisor) => value(*part)?.mod_floor(divisor),
            Term::Min(parts) => {
                parts.iter().try_fold(i64::MAX, |min, &part| Some(min.min(value(part)?)))?
            }
            Term::Max(parts) => {
                parts.iter().try_fold(i64::MIN, |max, &part| Some(max.max(value(part)?)))?
            }
            Term::Abs(part) => value(*part)?.saturating_abs(),
            Term::If { condition, then, otherwise } => {
                let taken = if value(*condition) == Some(1) { then } else { otherwise };
                value(*taken)?
            }
            Term::Compare(comparison, left, right) => {
                let sides = value(*left).zip(value(*right));
                sides.is_some_and(|(left, right)| comparison.holds(left, right)).into()
            }
            Term::Not(part) => (value(*part) != Some(1)).into(),
            Term::All(parts) => parts.iter().all(|&part| value(part) == Some(1)).into(),
            Term::Any(parts) => parts.iter().any(|&part| value(part) == Some(1)).into(),
            _ => return None,
        })
    }

    /// The same term with each of its parts replaced, in order.
    pub fn with_parts(&self, mut image: impl FnMut(TermId) -> TermId) -> Term {
        let mut term = self.clone();
        let mut replace = |part: &mut TermId| *part = image(*part);
        match &mut term {
            Term::Sum(_, parts) => parts.iter_mut().for_each(|(_, part)| replace(part)),
            Term::Quotient(part, _)
            | Term::Remainder(part, _)
            | Term::Abs(part)
            | Term::Not(part) => replace(part),
            Term::Product(a, b) | Term::Compare(_, a, b) => [a, b].into_iter().for_each(replace),
            Term::If { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(replace)
            }
            Term::Min(parts) | Term::Max(parts) | Term::All(parts) | Term::Any(parts) => {
                parts.iter_mut().for_each(replace)
            }
            _ => {}
        }
        term
    }

    /// Visits the terms that this one is made of, in order.
    pub fn for_each_part(&self, mut visit: impl FnMut(TermId)) {
        match self {
            Term::Constant(_)
            | Term::Count(..)
            | Term::Pos { .. }
            | Term::Attacks { .. }
            | Term::Groups(_)
            | Term::Whole(_)
            | Term::Var(_)
            | Term::Can(_)
            | Term::Stuck => {}
            Term::Sum(_, parts) => parts.iter().for_each(|&(_, part)| visit(part)),
            Term::Quotient(part, _)
            | Term::Remainder(part, _)
            | Term::Abs(part)
            | Term::Not(part) => visit(*part),
            Term::Product(a, b) | Term::Compare(_, a, b) => [*a, *b].into_iter().for_each(visit),
            Term::If { condition, then, otherwise } => {
                [*condition, *then, *otherwise].into_iter().for_each(visit)
            }
            Term::Min(parts) | Term::Max(parts) | Term::All(parts) | Term::Any(parts) => {
                parts.iter().copied().for_each(visit);
            }
        }
    }
}

impl Comparison {
    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Comparison::Less => left < right,
            Comparison::LessOrEqual => left <= right,
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
        }
    }
}

impl Terms {
    pub fn add(&mut self, term: Term) -> TermId {
        TermId(self.0.insert_full(term).0 as u32)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// In the order of [`TermId::index`].
    pub fn iter(&self) -> indexmap::set::Iter<'_, Term> {
        self.0.iter()
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }
}

impl Index<TermId> for Terms {
    type Output = Term;

    #[inline]
    fn index(&self, id: TermId) -> &Term {
        &self.0[id.index()]
    }
}
