//! Plays one game at a time, with any players.

use rustc_hash::FxHashMap;

use super::ahead::Lookahead;
use super::options::Options;
use super::setup::{Player, Setup};
use super::state::State;
use super::tally::Tally;
use super::tree::TreeSearch;
use crate::Result;
use crate::base::budget::Budget;
use crate::base::random::Random;

const MOVES_PER_CHECK: u64 = 256;

pub struct Match<'a> {
    setup: &'a Setup<'a>,
    budget: &'a Budget,
    options: Options<'a>,
    lookahead: Lookahead<'a>,
    tree: TreeSearch<'a>,
    moves: u64,
}

impl<'a> Match<'a> {
    pub fn new(setup: &'a Setup<'a>, budget: &'a Budget) -> Self {
        let (lookahead, tree) = (Lookahead::new(setup, budget), TreeSearch::new(setup, budget));
        Self { setup, budget, options: Options::new(setup.game, budget), lookahead, tree, moves: 0 }
    }

    pub fn play(&mut self, mut random: Random, tally: &mut Tally) -> Result<()> {
        let setup = self.setup;
        let start = &setup.starts[random.below(setup.starts.len() as u64) as usize];
        let mut state = State::new(setup, start, setup.game.player(start)?);
        let (mut first_move, mut visits) = (None, FxHashMap::default());
        let end = loop {
            if let Some(question) = setup.visits {
                *visits
                    .entry(question.answers(&setup.game.layout.row(&state.words)))
                    .or_default() += 1;
            }
            let (player, samples) = (setup.players[state.player], Random::new(random.word()));
            // A perfect player weighs every outcome, as its solution has done.
            let samples = (player != Player::Perfect).then_some(samples);
            if let Some(end) = state.end(setup, &mut self.options, samples)? {
                break end;
            }
            let choice = self.choose(player, &state, &mut random)?;
            let (listed, entry) = (self.options.listed(choice), self.options.get(choice).entry);
            tally.add_moves(entry as usize, 1);
            tally.choices += self.options.len() as u128;
            if state.length == 0 && !tally.first_moves.is_empty() {
                first_move = Some((choice, state.player));
            }
            // A player who has weighed a sample of the outcomes must not get one of just those.
            if player != Player::Random && self.options.expander.list.has_sampled {
                self.options.find(&state.words, state.player, Some(Random::new(random.word())))?;
            }
            state.advance(self.options.outcome(self.options.draw(listed, &mut random)));
            self.moves += 1;
            if self.moves.is_multiple_of(MOVES_PER_CHECK) {
                self.budget.check(0)?;
            }
        };
        tally.add_ends(end, 1);
        tally.add_lengths(end, state.length, 1);
        tally.add_points(&state.points);
        if let Some((choice, mover)) = first_move {
            tally.add_first_moves(choice, mover, end, 1);
        }
        if let Some(question) = setup.by {
            tally.add_final(question.answers(&setup.game.layout.row(&state.words)));
        }
        tally.add_visits(visits);
        Ok(())
    }

    #[inline]
    fn choose(&mut self, player: Player, state: &State, random: &mut Random) -> Result<usize> {
        let options = &self.options;
        let best = match (player, &self.setup.oracle) {
            _ if options.len() == 1 => return Ok(0),
            (Player::Ahead(moves), _) => self.lookahead.best(options, state, moves, random)?,
            (Player::Tree(games), _) => self.tree.best(options, state, games, random)?,
            (Player::Perfect, Some(oracle)) => options.best(oracle, state.player)?,
            _ => return Ok(random.below(options.len() as u64) as usize),
        };
        Ok(best[random.below(best.len() as u64) as usize])
    }
}
