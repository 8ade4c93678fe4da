//! **Frozen**, as `edition1` of the index is: stored indices rest on the shape of these terms.
//!
//! Builds terms: constants are folded, sums and conjunctions are flattened, and parts stay in the
//! order in which the text first names them.
//!
//! Each term's plain interval is tracked, so that no later stage can overflow. Nothing is folded by
//! those intervals, because they hold only for positions that obey the supplies.

mod idioms;
mod logic;

use indexmap::{IndexMap, IndexSet};
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

use crate::base::allowance::Allowance;
use crate::base::fault::{Fault, Outcome};
use crate::model::term::{AttackTarget, MAX_TERM_DEPTH, Term, TermId, Terms};

/// A number, or a condition that is 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Number {
    Constant(i64),
    Term(TermId),
}

impl From<bool> for Number {
    fn from(truth: bool) -> Number {
        Number::Constant(truth.into())
    }
}

/// Wide enough to hold the product of any two bounds.
type Interval = (i128, i128);

#[derive(Clone, Copy)]
struct TermInfo {
    low: i64,
    high: i64,
    depth: u16,
    may_be_missing: bool,
}

pub(crate) struct TermBuilder {
    pub terms: Terms,
    pub allowance: Allowance,
    info: Vec<TermInfo>,
}

fn narrow(wide: i128) -> Outcome<i64> {
    i64::try_from(wide).map_err(|_| Fault::overflow())
}

pub(crate) fn hull(values: impl IntoIterator<Item = i128>) -> Interval {
    values.into_iter().fold((i128::MAX, i128::MIN), |(low, high), v| (low.min(v), high.max(v)))
}

impl TermBuilder {
    pub fn new() -> TermBuilder {
        TermBuilder { terms: Terms::default(), allowance: Allowance::full(), info: Vec::new() }
    }

    /// Forgets all but the first `len` terms.
    pub fn truncate(&mut self, len: usize) {
        self.terms.truncate(len);
        self.info.truncate(len);
    }

    /// Adds a term as it is, given the interval of its values.
    pub fn add(&mut self, term: Term, (low, high): Interval) -> Outcome<TermId> {
        let (mut depth, mut may_be_missing, mut parts) = (0, matches!(term, Term::Pos { .. }), 0);
        term.for_each_part(|part| {
            depth = depth.max(self.info[part.index()].depth);
            may_be_missing |= self.info[part.index()].may_be_missing;
            parts += 1;
        });
        may_be_missing &= !matches!(term, Term::Compare(..));
        if usize::from(depth) >= MAX_TERM_DEPTH {
            let message = format!(
                "with its names and lambdas written out, this is nested deeper than the limit of \
                 {MAX_TERM_DEPTH}"
            );
            return Err(
                Fault::limit(message).help("use `sum`, `all`, `any`, `min` or `max` over a list")
            );
        }
        let info =
            TermInfo { low: narrow(low)?, high: narrow(high)?, depth: depth + 1, may_be_missing };
        let set_bytes = match &term {
            Term::Count(first, second)
            | Term::Attacks {
                attackers: first,
                target: AttackTarget::Pieces(second) | AttackTarget::Cells(second),
            } => 64 + (first.len() + second.len()) / 8,
            Term::Pos { pieces, .. } => 32 + pieces.len() / 8,
            _ => 0,
        };
        self.allowance.steps(1 + parts + set_bytes / 64)?;
        let id = self.terms.add(term);
        if id.index() == self.info.len() {
            self.info.push(info);
            // Growing tables hold up to twice their contents.
            let own_bytes = 2 * (size_of::<Term>() + size_of::<TermInfo>() + 16);
            self.allowance.bytes(own_bytes + set_bytes + 16 * parts)?;
        }
        Ok(id)
    }

    pub(crate) fn make(&mut self, term: Term, interval: Interval) -> Outcome<Number> {
        self.add(term, interval).map(Number::Term)
    }

    pub fn id(&mut self, number: Number) -> Outcome<TermId> {
        match number {
            Number::Constant(value) => {
                self.add(Term::Constant(value), (value.into(), value.into()))
            }
            Number::Term(id) => Ok(id),
        }
    }

    pub(crate) fn interval(&self, id: TermId) -> Interval {
        let TermInfo { low, high, .. } = self.info[id.index()];
        (low.into(), high.into())
    }

    pub(crate) fn may_be_missing(&self, id: TermId) -> bool {
        self.info[id.index()].may_be_missing
    }

    /// The sum of weighted numbers.
    pub fn sum(&mut self, addends: impl IntoIterator<Item = (i64, Number)>) -> Outcome<Number> {
        let add_product = |sum: &mut i64, a: i64, b: i64| {
            narrow(i128::from(*sum) + i128::from(a) * i128::from(b)).map(|total| *sum = total)
        };
        let mut constant = 0;
        let mut weights = IndexMap::<TermId, i64, FxBuildHasher>::default();
        for (weight, addend) in addends {
            self.allowance.steps(1)?;
            match addend {
                Number::Constant(value) => add_product(&mut constant, weight, value)?,
                Number::Term(id) => match &self.terms[id] {
                    Term::Sum(offset, parts) => {
                        self.allowance.steps(parts.len())?;
                        add_product(&mut constant, weight, *offset)?;
                        for &(inner, part) in parts {
                            add_product(weights.entry(part).or_default(), weight, inner)?;
                        }
                    }
                    _ => add_product(weights.entry(id).or_default(), weight, 1)?,
                },
            }
        }
        let parts = weights.into_iter().map(|(part, weight)| (weight, part));
        // A part that cancels out still makes the sum missing.
        let parts: Vec<_> =
            parts.filter(|&(w, part)| w != 0 || self.may_be_missing(part)).collect();
        match (constant, &parts[..]) {
            (_, []) => Ok(Number::Constant(constant)),
            (0, &[(1, only)]) => Ok(Number::Term(only)),
            _ => {
                let interval = self.sum_interval(constant, &parts)?;
                self.make(Term::Sum(constant, parts), interval)
            }
        }
    }

    /// Also makes sure that the parts can be added in any order.
    fn sum_interval(&self, constant: i64, parts: &[(i64, TermId)]) -> Outcome<Interval> {
        let (mut low, mut high) = (i128::from(constant), i128::from(constant));
        let (mut least, mut most) = (low.min(0), high.max(0));
        for &(weight, part) in parts {
            let (a, b) = self.interval(part);
            let (a, b) = hull([a, b].map(|end| end * i128::from(weight)));
            (low, high) = (low + a, high + b);
            (least, most) = (narrow(least + a.min(0))?.into(), narrow(most + b.max(0))?.into());
        }
        Ok((low, high))
    }

    /// The product of at least one factor, as a balanced tree so that a long chain stays shallow.
    pub fn product(&mut self, factors: &[Number]) -> Outcome<Number> {
        if let [only] = factors {
            return Ok(*only);
        }
        let (left, right) = factors.split_at(factors.len().div_ceil(2));
        match (self.product(left)?, self.product(right)?) {
            (Number::Constant(weight), other) | (other, Number::Constant(weight)) => {
                self.sum([(weight, other)])
            }
            (Number::Term(left), Number::Term(right)) => {
                let ((a, b), (c, d)) = (self.interval(left), self.interval(right));
                self.make(Term::Product(left, right), hull([a * c, a * d, b * c, b * d]))
            }
        }
    }

    /// The divisor is not 0.
    pub fn quotient(&mut self, dividend: Number, divisor: i64) -> Outcome<Number> {
        let divide = |value: i128| Integer::div_floor(&value, &divisor.into());
        match dividend {
            Number::Constant(value) => narrow(divide(value.into())).map(Number::Constant),
            Number::Term(_) if divisor.unsigned_abs() == 1 => self.sum([(divisor, dividend)]),
            Number::Term(id) => {
                let (low, high) = self.interval(id);
                let term = match self.terms[id] {
                    Term::Quotient(inner, first) if divisor > 0 => {
                        first.checked_mul(divisor).map(|both| Term::Quotient(inner, both))
                    }
                    _ => None,
                };
                self.make(
                    term.unwrap_or(Term::Quotient(id, divisor)),
                    hull([low, high].map(divide)),
                )
            }
        }
    }

    /// The divisor is not 0.
    pub fn remainder(&mut self, dividend: Number, divisor: i64) -> Outcome<Number> {
        match dividend {
            _ if divisor.unsigned_abs() == 1 => self.sum([(0, dividend)]),
            Number::Constant(value) => Ok(Number::Constant(value.mod_floor(&divisor))),
            Number::Term(id) if matches!(self.terms[id], Term::Remainder(_, d) if d == divisor) => {
                Ok(dividend)
            }
            Number::Term(id) => self
                .make(Term::Remainder(id, divisor), hull([0, (divisor - divisor.signum()).into()])),
        }
    }

    pub fn abs(&mut self, number: Number) -> Outcome<Number> {
        match number {
            Number::Constant(value) => narrow(i128::from(value).abs()).map(Number::Constant),
            Number::Term(id) => {
                let (low, high) = self.interval(id);
                self.make(Term::Abs(id), (low.max(-high).max(0), high.max(-low)))
            }
        }
    }

    /// The `greatest`, or else the least, of at least one number. A constant part comes last.
    pub fn extreme(&mut self, greatest: bool, numbers: &[Number]) -> Outcome<Number> {
        let pick = if greatest { i128::max } else { i128::min };
        let mut constant = None;
        let mut meet =
            |new: i64| constant = Some(constant.map_or(new.into(), |old| pick(old, new.into())));
        let mut parts = IndexSet::<TermId, FxBuildHasher>::default();
        for number in numbers {
            let inner = match number {
                Number::Constant(value) => {
                    meet(*value);
                    continue;
                }
                Number::Term(id) => match (&self.terms[*id], greatest) {
                    (Term::Max(inner), true) | (Term::Min(inner), false) => inner,
                    _ => std::slice::from_ref(id),
                },
            };
            self.allowance.steps(inner.len())?;
            for &part in inner {
                match self.terms[part] {
                    Term::Constant(value) => meet(value),
                    _ => _ = parts.insert(part),
                }
            }
        }
        if let Some(constant) = constant {
            let constant = Number::Constant(narrow(constant)?);
            if parts.is_empty() {
                return Ok(constant);
            }
            parts.insert(self.id(constant)?);
        }
        let parts: Vec<TermId> = parts.into_iter().collect();
        if let [only] = parts[..] {
            return Ok(Number::Term(only));
        }
        let intervals = parts.iter().map(|&part| self.interval(part));
        let interval =
            intervals.reduce(|(a, b), (c, d)| (pick(a, c), pick(b, d))).unwrap_or((0, 0));
        self.make(if greatest { Term::Max(parts) } else { Term::Min(parts) }, interval)
    }
}
