//! Expressions in the form in which they are evaluated.

use super::board::BoardCode;
use super::classifier::Classifier;
use super::expressions::Expression;
use super::layout::{Column, Lookup};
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
