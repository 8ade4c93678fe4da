//! Back ranks for shuffle chess, with the interface of the crate `chess-startpos-rs` 0.1.1.
//!
//! A [`Problem`] puts one piece on each square of a row, subject to a [`Constraint`]. It is
//! translated into a model, so that counting and indexing do not visit the arrangements.
//!
//! ```
//! use enumera::startpos::chess::{self, Piece};
//! use enumera::startpos::Constraint;
//!
//! let queen_at_home = Constraint::At { piece: Piece::Queen, square: chess::file::D };
//! let problem = chess::chess_960().with_constraint(queen_at_home);
//! assert_eq!(problem.count(), 120);
//!
//! let index = problem.index_of(&chess::STANDARD_BACK_RANK).unwrap();
//! assert_eq!(problem.at(index).unwrap(), chess::STANDARD_BACK_RANK);
//! ```

mod builder;
pub mod chess;
mod compiled;
mod constraint;
mod numbered;
mod problem;
mod search;
mod solver;
mod validation;
pub(crate) mod whole_positions;

use std::fmt::Debug;
use std::hash::Hash;

pub use builder::ProblemBuilder;
pub use compiled::CompiledProblem;
pub use constraint::{Constraint, CountOp};
pub use problem::Problem;
pub use validation::ValidationError;

/// What can serve as a kind of piece. Every type with these traits is one.
pub trait PieceKind: Copy + Eq + Ord + Hash + Debug {}

impl<T: Copy + Eq + Ord + Hash + Debug> PieceKind for T {}

/// What can serve as the colour of a square. Every type with these traits is one.
pub trait ColorKind: Copy + Eq + Hash + Debug {}

impl<T: Copy + Eq + Hash + Debug> ColorKind for T {}

/// The two colours of a chessboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum SquareColor {
    /// The colour of h1.
    Light,
    /// The colour of a1.
    Dark,
}

/// Colours for `n` squares: `first` on the even ones, counting from 0, and `second` on the odd.
pub fn alternating<C: Copy>(n: usize, first: C, second: C) -> Vec<C> {
    [first, second].into_iter().cycle().take(n).collect()
}

/// One colour for all of `n` squares.
pub fn uniform<C: Copy>(n: usize, c: C) -> Vec<C> {
    vec![c; n]
}
