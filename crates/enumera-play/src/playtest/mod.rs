//! Plays a game many times, and counts what a designer wants to know.
//!
//! A `single` game is played move by move by any `players`. Where all are random and the game has
//! no chance, the circuit plays a whole batch `in_step`. Both add to a `tally` of whole numbers, so it
//! does not matter how the games are shared out. `exact` plays no game, but solves a Markov chain.

mod ahead;
mod chain;
pub mod exact;
mod in_step;
mod options;
mod setup;
mod single;
mod state;
pub mod tally;
mod tree;

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use crate::base::budget::Budget;
use crate::base::parallel;
use crate::base::random::Random;
use crate::expectation::value::Value;
use crate::moves::circuit::Playouts;
use crate::moves::packed::PackedGame;
use crate::moves::row_moves::RowMove;
use crate::{Error, Result};
use options::Options;
pub use setup::{Answers, Oracle, Player, Question, Setup};
use single::Match;
use tally::Tally;

/// The games that a thread takes at a time. Those of the circuit are played together.
const BATCH: u64 = Playouts::LANES as u64;

/// How many different moves of a packed position no other is surely better than.
pub fn best_moves(
    game: &PackedGame,
    words: &[u64],
    value_of: &(dyn Fn(&[u64]) -> Result<Value> + Sync),
    budget: &Budget,
) -> Result<usize> {
    let (mut options, player) = (Options::new(game, budget), game.player(words)?);
    options.find(words, player, None)?;
    options.best(&Oracle::Values(value_of), player).map(|best| best.len())
}

impl Setup<'_> {
    /// Plays the games with these numbers. `playouts` must be given whenever the game and the players
    /// allow them, since they draw in another way.
    pub fn play(
        &self,
        playouts: Option<&Playouts>,
        seed: u64,
        games: Range<u64>,
        budget: &Budget,
    ) -> Result<Tally> {
        let (random, first_moves) = (Random::new(seed), self.first_moves(budget)?);
        let (next, done) = (AtomicU64::new(games.start), AtomicU64::new(0));
        let count = games.end.saturating_sub(games.start);
        // Slow players would leave threads idle with whole batches.
        let stride = if playouts.is_some() {
            BATCH
        } else {
            (count / (16 * budget.threads() as u64)).clamp(1, BATCH)
        };
        let take = || {
            let end = |first: u64| (first - first % stride).saturating_add(stride).min(games.end);
            let first = next
                .try_update(Relaxed, Relaxed, |first| (first < games.end).then(|| end(first)))
                .ok()?;
            Some(first..end(first))
        };
        let work = |tally: &mut Tally| -> Result<(), (u64, Error)> {
            let mut single = Match::new(self, budget);
            let mut batch = playouts.map(|it| in_step::Batch::new(self, it, &first_moves, budget));
            while let Some(games) = take() {
                match &mut batch {
                    Some(batch) => batch
                        .play(random, games.clone(), tally)
                        .map_err(|error| (games.start, error))?,
                    None => games.clone().try_for_each(|game| {
                        single.play(random.branch(game), tally).map_err(|error| (game, error))
                    })?,
                }
                let played = games.end - games.start;
                budget.set_playing(done.fetch_add(played, Relaxed) + played, count);
                budget
                    .check(tally.bytes() * budget.threads())
                    .map_err(|error| (u64::MAX, error))?;
            }
            Ok(())
        };
        let all = Mutex::new((Tally::new(self, first_moves.len()), Vec::new()));
        let threads = budget.threads().min(count.div_ceil(stride).try_into().unwrap_or(usize::MAX));
        parallel::for_each(0..threads, threads, |_| {
            let mut tally = Tally::new(self, first_moves.len());
            // The games that are under way go on, so the error that is told is that of the first game with one.
            let failure = work(&mut tally).inspect_err(|_| next.store(games.end, Relaxed)).err();
            let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
            all.0.merge(tally);
            all.1.extend(failure);
        });
        let (tally, failures) = all.into_inner().unwrap_or_else(PoisonError::into_inner);
        failures
            .into_iter()
            .min_by_key(|failure| failure.0)
            .map_or(Ok(tally), |failure| Err(failure.1))
    }

    /// The legal moves of the start, in the order in which a tally has them. There are none if there
    /// are several starts. A large act of chance has only a sample of its outcomes.
    pub fn first_moves(&self, budget: &Budget) -> Result<Vec<RowMove>> {
        let [start] = self.starts else { return Ok(Vec::new()) };
        let mut options = Options::new(self.game, budget);
        let player = self.game.player(start)?;
        if options.find(start, player, Some(Random::new(0)))?.is_some() {
            return Ok(Vec::new());
        }
        Ok((0..options.len()).map(|choice| options.row_move(choice, player)).collect())
    }
}
