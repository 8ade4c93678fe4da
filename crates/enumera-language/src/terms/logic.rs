//! The part of folding that makes or reads conditions.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Number, TermBuilder, hull};
use crate::base::fault::Outcome;
use crate::model::term::{Comparison, Term, TermId};

impl TermBuilder {
    /// The number `then if condition else otherwise`.
    pub fn choose(
        &mut self,
        condition: Number,
        then: Number,
        otherwise: Number,
    ) -> Outcome<Number> {
        match condition {
            Number::Constant(truth) => Ok(if truth != 0 { then } else { otherwise }),
            Number::Term(_) if then == otherwise => Ok(then),
            Number::Term(condition) => {
                let (then, otherwise) = (self.id(then)?, self.id(otherwise)?);
                let ((a, b), (c, d)) = (self.interval(then), self.interval(otherwise));
                self.make(Term::If { condition, then, otherwise }, hull([a, b, c, d]))
            }
        }
    }

    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: Number,
        right: Number,
    ) -> Outcome<Number> {
        match (left, right) {
            (Number::Constant(a), Number::Constant(b)) => Ok(comparison.holds(a, b).into()),
            (Number::Term(a), Number::Term(b)) if a == b && !self.may_be_missing(a) => {
                Ok(comparison.holds(0, 0).into())
            }
            _ => {
                let term = Term::Compare(comparison, self.id(left)?, self.id(right)?);
                self.make(term, (0, 1))
            }
        }
    }

    pub fn not(&mut self, condition: Number) -> Outcome<Number> {
        match condition {
            Number::Constant(truth) => Ok((truth == 0).into()),
            Number::Term(id) => match self.terms[id] {
                Term::Not(inner) => Ok(Number::Term(inner)),
                _ => self.make(Term::Not(id), (0, 1)),
            },
        }
    }

    pub fn all(&mut self, conditions: &[Number]) -> Outcome<Number> {
        self.join(true, conditions)
    }

    pub fn any(&mut self, conditions: &[Number]) -> Outcome<Number> {
        self.join(false, conditions)
    }

    /// Whether `all` of the conditions hold, or else any.
    pub fn join(&mut self, all: bool, conditions: &[Number]) -> Outcome<Number> {
        let mut parts = IndexSet::<TermId, FxBuildHasher>::default();
        self.allowance.steps(conditions.len())?;
        for &condition in conditions {
            match condition {
                Number::Constant(truth) if (truth != 0) == all => {}
                Number::Constant(_) => return Ok(condition),
                Number::Term(id) => match (&self.terms[id], all) {
                    (Term::All(inner), true) | (Term::Any(inner), false) => {
                        self.allowance.steps(inner.len())?;
                        parts.extend(inner);
                    }
                    _ => _ = parts.insert(id),
                },
            }
        }
        let parts: Vec<TermId> = parts.into_iter().collect();
        match parts[..] {
            [] => Ok(all.into()),
            [only] => Ok(Number::Term(only)),
            _ => self.make(if all { Term::All(parts) } else { Term::Any(parts) }, (0, 1)),
        }
    }
}
