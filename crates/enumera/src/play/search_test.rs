//! A test of samples that may ask about their values, which is how puzzles are composed.

use super::judged::{Judgement, Stage, ValueQueries};
use super::search::Search;
use crate::{Error, ErrorKind, Position, Result, Space};
use enumera_play::score::Score;

pub(crate) struct SearchTest {
    queries: ValueQueries,
    search: Search,
}

impl SearchTest {
    pub fn new(test: &str, search: Search) -> Result<Self> {
        if !search.game().has_verdicts() {
            let message =
                "a test asks a search for wins and losses, which a game of points or costs lacks";
            return Err(Error::new(ErrorKind::Model, message));
        }
        Ok(Self { queries: ValueQueries::of_conditions(search.game().space(), &[test])?, search })
    }

    /// Whether a test that cannot be read by itself can with the names of values.
    pub fn is_needed_for(space: &Space, test: &str) -> bool {
        ValueQueries::of_conditions(space, &[test]).is_ok_and(|it| it.stage() > Stage::Position)
    }

    /// Those that pass, in order. A position outside play has no value, and does not.
    pub fn passing(&mut self, positions: Vec<Position>) -> Result<Vec<Position>> {
        let (queries, mut open) = (&self.queries, Vec::new());
        for position in positions {
            let is_in_play = self.search.game().row_in_play(&position).is_ok();
            if is_in_play
                && queries.passes(Stage::Position, position.row(), Judgement::default())?
            {
                open.push(position);
            }
        }
        if queries.stage() == Stage::Position {
            return Ok(open);
        }
        let (found, mut passed) = (self.search.prove(&open)?, Vec::new());
        found.stopped.map_or(Ok(()), Err)?;
        for (position, proof) in open.into_iter().zip(found.proofs) {
            let score = proof.value.map(|value| Score::new(value, proof.distance));
            let mut judgement = Judgement { score, ..Judgement::default() };
            if !queries.passes(Stage::Score, position.row(), judgement)? {
                continue;
            }
            if queries.stage() == Stage::BestMoves && score.is_some() {
                judgement.best_moves = self.search.best_moves(&position)?;
            }
            if queries.passes(Stage::BestMoves, position.row(), judgement)? {
                passed.push(position);
            }
        }
        Ok(passed)
    }
}
