//! Best play that gets somewhere. A move that only waits can be worth as much as the best, since the
//! best can still be made afterwards, but to wait every time is not.

use enumera_play::expectation::value::{Expectation, Value};
use indexmap::IndexMap;

use super::ExpectedSolution;
use crate::{Error, ErrorKind, Move, Position, Result};

/// How many positions are searched for the best move that is nearest to some progress.
const MOST_SEARCHED: usize = 1 << 10;

impl ExpectedSolution {
    /// Best play to the end of a game without chance. It stops when a position comes again.
    pub fn line(&self, position: &Position) -> Result<Vec<(Move, Expectation)>> {
        let game = self.game();
        if game.has_chance() {
            let message = "a game of chance has no one line of best play; ask for the best move after each outcome";
            return Err(Error::new(ErrorKind::Model, message));
        }
        let (budget, mut line) = (game.budget(), IndexMap::<Vec<i64>, (Move, Expectation)>::new());
        loop {
            budget.check(line.len() * 32 * position.row().len())?;
            let now = line.last().map_or(position, |(_, (made, _))| &made.position);
            match self.moves(now)?.into_iter().next() {
                Some(best) if best.1.expected.is_finite() && !line.contains_key(now.row()) => {
                    line.insert(now.row().to_vec(), best);
                }
                _ => return Ok(line.into_values().collect()),
            }
        }
    }

    /// Of the sorted moves that tie for the best, puts first the one that is nearest to some progress:
    /// points, a cost, a change of the value, or the end of the game.
    pub(super) fn put_progress_first(
        &self,
        position: &Position,
        moves: &mut [(Move, Value)],
    ) -> Result<()> {
        let Some((_, best)) = moves.first().filter(|(_, best)| !best.bounds.is_hopeless()) else {
            return Ok(());
        };
        let tied = moves.iter().take_while(|(_, value)| !value.is_below(best)).count();
        if tied < 2 {
            return Ok(());
        }
        // Each position that best moves lead to, with the first move on the way there.
        let mut met = IndexMap::from([(position.row().to_vec(), (position.clone(), None))]);
        let mut next = 0;
        while let Some((_, (now, origin))) = met.get_index(next).filter(|_| next < MOST_SEARCHED) {
            let (now, origin, value) = (now.clone(), *origin, self.value_of(now)?);
            let own = match origin {
                None => moves[..tied].iter().map(|(made, _)| made.clone()).collect(),
                Some(_) => self.game().all_moves(&now)?,
            };
            for (number, made) in own.into_iter().enumerate() {
                let mut outcomes = Vec::new();
                for it in &made.outcomes {
                    outcomes.push((
                        it.chance.clone(),
                        it.points,
                        it.again,
                        self.value_of(&it.position)?,
                    ));
                }
                if origin.is_some() && Value::of_move(&outcomes).is_below(&value) {
                    continue;
                }
                let origin = origin.unwrap_or(number);
                for (outcome, (.., later)) in made.outcomes.into_iter().zip(outcomes) {
                    let later =
                        Value::of_move(&[(num_traits::One::one(), 0, outcome.again, later)]);
                    let has_changed =
                        outcome.points != 0 || later.is_below(&value) || value.is_below(&later);
                    if has_changed || self.game().is_over(&outcome.position)? {
                        moves[..=origin].rotate_right(1);
                        return Ok(());
                    }
                    met.entry(outcome.position.row().to_vec())
                        .or_insert((outcome.position, Some(origin)));
                }
            }
            next += 1;
        }
        Ok(())
    }
}
