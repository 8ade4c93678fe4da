//! A game under way.

use smallvec::SmallVec;

use super::options::Options;
use super::setup::{End, Setup};
use crate::Result;
use crate::base::random::Random;
use crate::moves::packed::{Outcome, Words};

#[derive(Clone)]
pub struct State {
    pub words: Words,
    pub player: usize,
    /// What each player has gained, and at the end also scored.
    pub points: SmallVec<[i128; 4]>,
    /// The moves so far.
    pub length: u64,
}

impl State {
    pub fn new(setup: &Setup, words: &[u64], player: usize) -> State {
        State {
            words: Words::from_slice(words),
            player,
            points: SmallVec::from_elem(0, setup.players.len()),
            length: 0,
        }
    }

    /// How the game has ended. If it has not, `options` has the moves.
    #[inline]
    pub fn end(
        &mut self,
        setup: &Setup,
        options: &mut Options,
        samples: Option<Random>,
    ) -> Result<Option<End>> {
        let Some(verdict) = options.find(&self.words, self.player, samples)? else {
            return Ok((self.length >= setup.max_moves).then_some(End::Unfinished));
        };
        let scores = options.expander.scores(&self.words, self.player)?;
        self.points.iter_mut().zip(scores).for_each(|(points, score)| *points += i128::from(score));
        Ok(Some(setup.end(verdict, self.player, &self.points)))
    }

    #[inline]
    pub fn advance(&mut self, (words, outcome): (&[u64], Outcome)) {
        self.words.copy_from_slice(words);
        self.points[self.player] += i128::from(outcome.points);
        self.player = outcome.player;
        self.length += 1;
    }
}
