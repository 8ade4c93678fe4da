//! A solver together with the kinds that its numbers stand for.

use std::fmt;
use std::sync::Arc;

use super::PieceKind;
use super::solver::Solver;
use crate::{BigUint, Result};

/// A [`Problem`](super::Problem) with its index built. It gives the same answers, and clones share
/// the index.
///
/// ```
/// let shuffle = enumera::startpos::chess::shuffle().compile()?;
/// let arrangement = shuffle.at(5039).unwrap();
/// assert_eq!(shuffle.index_of(&arrangement), Some(5039));
/// # Ok::<(), enumera::Error>(())
/// ```
#[derive(Clone)]
pub struct CompiledProblem<P> {
    /// In the order of the arrangements.
    kinds: Vec<P>,
    solver: Arc<Solver>,
}

/// For the methods whose signatures leave no room for an error.
pub(super) fn within_limits<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("the problem is too large to solve: {error}"))
}

impl<P: PieceKind> CompiledProblem<P> {
    pub(super) fn new(kinds: Vec<P>, solver: impl Into<Arc<Solver>>) -> Self {
        Self { kinds, solver: solver.into() }
    }

    /// How many arrangements there are, or `u64::MAX` if there are more than that.
    pub fn count(&self) -> u64 {
        self.exact_count().try_into().unwrap_or(u64::MAX)
    }

    /// How many arrangements there are.
    pub fn exact_count(&self) -> BigUint {
        self.solver.count().clone()
    }

    /// The arrangements, in order.
    pub fn iter(&self) -> impl Iterator<Item = Vec<P>> + use<P> {
        let kinds = self.kinds.clone();
        within_limits(self.solver.rows()).map(move |row| spell(&kinds, &row))
    }

    /// The arrangement with this index, from 0, if there are that many.
    pub fn at(&self, index: u64) -> Option<Vec<P>> {
        Some(spell(&self.kinds, &within_limits(self.solver.unrank_small(index))?))
    }

    /// Like [`at`](Self::at), for an index of any size.
    pub fn exact_at(&self, index: &BigUint) -> Option<Vec<P>> {
        Some(spell(&self.kinds, &within_limits(self.solver.unrank(index))?))
    }

    /// The inverse of [`at`](Self::at): `None` for an arrangement that no `u64` leads to.
    pub fn index_of(&self, arrangement: &[P]) -> Option<u64> {
        self.exact_index_of(arrangement)?.try_into().ok()
    }

    /// The index of an arrangement, or `None` if it does not solve the problem.
    pub fn exact_index_of(&self, arrangement: &[P]) -> Option<BigUint> {
        let number = |piece| Some(self.kinds.iter().position(|kind| kind == piece)? as i64 + 1);
        let row: Vec<_> = arrangement.iter().map(number).collect::<Option<_>>()?;
        within_limits(self.solver.rank(&row))
    }

    /// An exactly uniform arrangement, which the seed fixes, or `None` if there is none.
    pub fn sample(&self, seed: u64) -> Option<Vec<P>> {
        Some(spell(&self.kinds, &within_limits(self.solver.sample(seed))?))
    }
}

fn spell<P: Copy>(kinds: &[P], row: &[i64]) -> Vec<P> {
    row.iter().map(|&number| kinds[number as usize - 1]).collect()
}

impl<P: fmt::Debug> fmt::Debug for CompiledProblem<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CompiledProblem")
            .field("kinds", &self.kinds)
            .field("count", self.solver.count())
            .finish_non_exhaustive()
    }
}
