//! The player `ahead:N`: an alpha-beta search of N moves, in which chance and all others are against it.
//!
//! Only the end of the game has a worth. A quicker win is better and so is a slower loss, or the
//! player could put off a sure win for ever.

use super::options::Options;
use super::setup::{End, Setup};
use super::state::State;
use crate::Result;
use crate::base::budget::Budget;
use crate::base::random::Random;
use crate::model::game::Objective;

const NODES_PER_CHECK: u64 = 1 << 10;

pub struct Lookahead<'a> {
    setup: &'a Setup<'a>,
    budget: &'a Budget,
    /// Room for the moves at each depth, while it is not in use.
    spare: Vec<Options<'a>>,
    me: usize,
    samples: Random,
    nodes: u64,
}

impl<'a> Lookahead<'a> {
    pub fn new(setup: &'a Setup<'a>, budget: &'a Budget) -> Self {
        Self { setup, budget, spare: Vec::new(), me: 0, samples: Random::new(0), nodes: 0 }
    }

    /// The best of the moves that `options` has for the state.
    pub fn best(
        &mut self,
        options: &Options,
        state: &State,
        moves: u32,
        random: &mut Random,
    ) -> Result<Vec<usize>> {
        (self.me, self.samples) = (state.player, Random::new(random.word()));
        let (mut best, mut worth) = (Vec::new(), -i64::MAX);
        for choice in 0..options.len() {
            let own = self.of_move(options, choice, state, moves - 1, [worth - 1, i64::MAX])?;
            if own > worth {
                (worth, best) = (own, Vec::new());
            }
            best.extend((own == worth).then_some(choice));
        }
        Ok(best)
    }

    /// The worth of a move's worst outcome. Here and below, one outside the window is only a bound.
    fn of_move(
        &mut self,
        options: &Options,
        choice: usize,
        state: &State,
        left: u32,
        [floor, ceiling]: [i64; 2],
    ) -> Result<i64> {
        let mut worst = i64::MAX;
        for outcome in options.get(choice).outcomes.clone() {
            let mut next = state.clone();
            next.advance(options.outcome(outcome));
            worst = worst.min(self.of_state(next, left, [floor, ceiling.min(worst)])?);
            if worst <= floor {
                break;
            }
        }
        Ok(worst)
    }

    fn of_state(&mut self, mut state: State, left: u32, window: [i64; 2]) -> Result<i64> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_CHECK) {
            self.budget.check(0)?;
        }
        if left == 0 && self.is_surely_undecided(&state) {
            return Ok(0);
        }
        let mut options =
            self.spare.pop().unwrap_or_else(|| Options::new(self.setup.game, self.budget));
        let worth = match state.end(self.setup, &mut options, Some(self.samples))? {
            Some(End::WonBy(winner)) if winner == self.me => i64::from(left) + 1,
            Some(End::WonBy(_) | End::Lost) => -i64::from(left) - 1,
            None if left > 0 => self.of_best_move(&options, &state, left - 1, window)?,
            _ => 0,
        };
        self.spare.push(options);
        Ok(worth)
    }

    fn of_best_move(
        &mut self,
        options: &Options,
        state: &State,
        left: u32,
        [mut floor, mut ceiling]: [i64; 2],
    ) -> Result<i64> {
        let is_mine = state.player == self.me;
        let mut best = if is_mine { i64::MIN } else { i64::MAX };
        for choice in 0..options.len() {
            let own = self.of_move(options, choice, state, left, [floor, ceiling])?;
            match is_mine {
                true => (best, floor) = (best.max(own), floor.max(own)),
                false => (best, ceiling) = (best.min(own), ceiling.min(own)),
            }
            if floor >= ceiling {
                break;
            }
        }
        Ok(best)
    }

    /// Spares listing the moves of a leaf, where being stuck would only be a draw.
    fn is_surely_undecided(&self, state: &State) -> bool {
        let is_open = |is_stuck| {
            matches!(self.setup.game.ending(&state.words, state.player, is_stuck), Ok(None))
        };
        self.setup.rules().objective != Objective::Points && is_open(false) && is_open(true)
    }
}
