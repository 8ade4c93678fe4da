//! A stage of a move: a classifier picks branches, and each patches the position.

use super::classifier::Classifier;
use super::expressions::Expression;
use super::layout::{Column, Field};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    /// The move is over, and this player is to move.
    Done {
        player: usize,
    },
    Stage(usize),
    Chance(usize),
    /// Only the interpreter can say what happens.
    Decline,
}

pub(super) struct Stage {
    /// A cube for each branch.
    pub classifier: Classifier,
    pub branches: Box<[Branch]>,
    /// For each block of the classifier, the branches that may lead to a win or a loss.
    pub decisive: Box<[u64]>,
    /// Whether `at_once` begins here.
    pub freezes: bool,
}

pub(super) struct Branch {
    /// What the cube leaves to be tested.
    pub test: Option<Expression>,
    /// For each word, the bits that stay and the number that is added to those.
    pub patch: Box<[[u64; 2]]>,
    /// Fields that then get the value of another, or of an expression.
    pub copies: Box<[(Field, Field)]>,
    pub assignments: Box<[(Column, Expression)]>,
    pub gain: Option<Expression>,
    /// A condition on the patched position.
    pub check: Option<Expression>,
    pub next: Next,
    /// Whether it may change a condition of winning or losing.
    pub is_decisive: bool,
    /// In the first stage of a move, its entry of `[moves]`.
    pub entry: u32,
    /// Tells this branch from the others that change a position, or is 0 if it changes nothing.
    pub name: u32,
}
