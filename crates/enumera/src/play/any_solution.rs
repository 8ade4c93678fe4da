//! A solution of either kind.

use std::ops::Range;
use std::path::Path;

use super::judged::Judgement;
use super::{ExpectedSolution, Game, Solution};
use crate::{Limits, Result, Space};

/// A solved game, with verdicts or with expected values.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum AnySolution {
    Verdicts(Solution),
    Expected(ExpectedSolution),
}

impl AnySolution {
    /// Opens whichever the file has.
    pub fn open(path: &Path, limits: Limits) -> Result<AnySolution> {
        match ExpectedSolution::is_at(path) {
            true => ExpectedSolution::open(path, limits).map(AnySolution::Expected),
            false => Solution::open(path, limits).map(AnySolution::Verdicts),
        }
    }

    /// The space that was solved.
    pub fn space(&self) -> &Space {
        self.own_game().space()
    }

    pub(super) fn own_game(&self) -> &Game {
        match self {
            AnySolution::Verdicts(solution) => solution.own_game(),
            AnySolution::Expected(solution) => solution.game(),
        }
    }

    /// How many positions it has room for.
    pub(super) fn numbers(&self) -> u64 {
        match self {
            AnySolution::Verdicts(solution) => solution.numbers(),
            AnySolution::Expected(solution) => solution.numbers(),
        }
    }

    /// `None` for a number that it does not cover.
    pub(super) fn for_each_number(
        &self,
        numbers: Range<u64>,
        mut visit: impl FnMut(Option<Judgement>),
    ) -> Result<()> {
        match self {
            AnySolution::Verdicts(solution) => solution.for_each_number(numbers, |score| {
                visit(score.map(|_| Judgement { score, ..Judgement::default() }))
            }),
            AnySolution::Expected(solution) => {
                solution.for_each_judgement(numbers, |it| visit(Some(it)))
            }
        }
    }

    pub(super) fn words_of(&self, numbers: &[u64]) -> Result<Vec<u64>> {
        match self {
            AnySolution::Verdicts(solution) => solution.words_of(numbers),
            AnySolution::Expected(solution) => solution.words_of(numbers),
        }
    }
}
