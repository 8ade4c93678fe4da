//! A problem as plain data, with methods that solve it on demand.

use super::compiled::within_limits;
use super::numbered::Numbered;
use super::solver::Solver;
use super::{ColorKind, CompiledProblem, Constraint, PieceKind, ProblemBuilder, SquareColor};
use crate::{BigUint, Result};

/// A row of squares, the kinds of piece that fill it, and what an arrangement must obey.
///
/// Arrangements are in lexicographic order. Kinds compare by their `Ord` if each has a `Count`
/// with `Eq`, at the root of the constraint or under `And`s alone, and these counts fill the row.
/// Otherwise they compare by their order in `pieces`.
///
/// There are no arrangements if there are no squares or no pieces, or if there are colours but not
/// one for each square.
///
/// The last few problems used stay compiled, so repeated calls cost little. Calls on a
/// [`CompiledProblem`] cost less still.
///
/// # Panics
///
/// The methods that count or find arrangements have no way to report that a problem is too large
/// to solve, so they panic then. [`Problem::compile`] returns the error instead.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Problem<P: PieceKind, C: ColorKind = SquareColor> {
    /// How many squares there are.
    pub num_squares: usize,
    /// The colour of each square, or nothing if colours play no part.
    pub square_colors: Vec<C>,
    /// The kinds of piece. Repeats are ignored; a `Count` says how many of a kind there are.
    pub pieces: Vec<P>,
    /// What an arrangement must obey.
    pub constraint: Constraint<P, C>,
}

impl<P: PieceKind, C: ColorKind> Problem<P, C> {
    /// An empty builder.
    pub fn builder() -> ProblemBuilder<P, C> {
        ProblemBuilder::new()
    }

    /// A copy in which `c` must hold too.
    pub fn with_constraint(&self, c: Constraint<P, C>) -> Self {
        let mut problem = self.clone();
        problem.constraint = match problem.constraint {
            Constraint::And(mut parts) => {
                parts.push(c);
                Constraint::And(parts)
            }
            other => Constraint::And(vec![other, c]),
        };
        problem
    }

    /// Builds the index of the arrangements, once. The only error is that the problem is too large.
    pub fn compile(&self) -> Result<CompiledProblem<P>> {
        let (kinds, numbered) = Numbered::new(self);
        let solver = Solver::new(&numbered)?;
        solver.prepare()?;
        Ok(CompiledProblem::new(kinds, solver))
    }

    fn solved(&self) -> CompiledProblem<P> {
        let (kinds, numbered) = Numbered::new(self);
        CompiledProblem::new(kinds, within_limits(Solver::cached(numbered)))
    }

    /// How many arrangements there are, or `u64::MAX` if there are more than that.
    pub fn count(&self) -> u64 {
        self.solved().count()
    }

    /// How many arrangements there are.
    pub fn exact_count(&self) -> BigUint {
        self.solved().exact_count()
    }

    /// The arrangements, in order.
    pub fn iter(&self) -> impl Iterator<Item = Vec<P>> + '_ {
        self.solved().iter()
    }

    /// The arrangement with this index, from 0, if there are that many.
    pub fn at(&self, index: u64) -> Option<Vec<P>> {
        self.solved().at(index)
    }

    /// The inverse of [`at`](Self::at): `None` for an arrangement that no `u64` leads to.
    pub fn index_of(&self, arrangement: &[P]) -> Option<u64> {
        self.solved().index_of(arrangement)
    }

    /// An exactly uniform arrangement, which the seed fixes, or `None` if there is none.
    pub fn sample(&self, seed: u64) -> Option<Vec<P>> {
        self.solved().sample(seed)
    }
}
