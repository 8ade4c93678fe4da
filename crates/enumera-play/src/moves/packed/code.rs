//! Expressions in the form in which they are evaluated.

use super::board::BoardCode;
use super::classifier::Classifier;
use super::expressions::Expression;
use super::layout::{Column, Lookup};
use super::stage::Run;
use crate::model::term::Term;

pub(super) enum Code {
    /// Nothing that runs needs this expression.
    Unused,
    Constant(i64),
    Column(Column),
    Table(Lookup<i64>),
    /// A constant, plus an entry of each table, plus weighted expressions.
    Sum(i64, Box<[Lookup<i64>]>, Box<[(i64, Expression)]>),
    /// `outcome` if one of the cubes holds or one of the others has that truth, and else its opposite.
    Cubes {
        cubes: Classifier,
        others: Box<[Expression]>,
        outcome: bool,
    },
    Board(Box<BoardCode>),
    Can(usize),
    Frozen(Expression),
    Arithmetic(Term),
}

impl Run<'_> {
    #[inline(always)]
    pub fn holds(&self, condition: Expression, words: &[u64]) -> bool {
        match &self.program.codes[condition.index()] {
            Code::Cubes { cubes, others, outcome } => {
                (cubes.any(words) || !others.is_empty() && self.any_is(others, *outcome, words))
                    == *outcome
            }
            _ => self.value(condition, words) == Some(1),
        }
    }

    #[inline(never)]
    fn any_is(&self, conditions: &[Expression], truth: bool, words: &[u64]) -> bool {
        conditions.iter().any(|&it| self.holds(it, words) == truth)
    }

    /// `None` is missing. Leaves are judged in place, since most expressions are little more.
    #[inline(always)]
    pub fn value(&self, id: Expression, words: &[u64]) -> Option<i64> {
        match &self.program.codes[id.index()] {
            Code::Constant(value) => Some(*value),
            Code::Table(table) => Some(table.get(words)),
            code => self.compute(code, words),
        }
    }

    fn compute(&self, code: &Code, words: &[u64]) -> Option<i64> {
        match code {
            Code::Column(column) => Some(column.value(words)),
            Code::Sum(constant, tables, parts) => {
                // The whole sum is known to be in range, so its parts may wrap.
                let entries = tables.iter().map(|table| table.get(words));
                parts.iter().try_fold(
                    entries.fold(*constant, i64::wrapping_add),
                    |sum, &(weight, part)| {
                        Some(sum.wrapping_add(weight.wrapping_mul(self.value(part, words)?)))
                    },
                )
            }
            Code::Cubes { cubes, others, outcome } => {
                let is_decided = cubes.any(words) || self.any_is(others, *outcome, words);
                Some((is_decided == *outcome).into())
            }
            Code::Board(board) => board.value(self.program, words),
            Code::Can(stage) => Some(self.can(*stage, words).into()),
            Code::Frozen(inner) => self.value(*inner, self.frozen),
            Code::Arithmetic(term) => term.arithmetic(|part| self.value(part, words)),
            Code::Constant(_) | Code::Table(..) | Code::Unused => unreachable!("`value` has those"),
        }
    }
}
