//! The player `tree:N`: Monte Carlo tree search (UCT), with N random games for each move.
//!
//! Each player in the tree strives to win, and counts a draw as an even share. One who plays alone for
//! points or costs strives for those, on the scale of the games that this search has seen.

use super::options::Options;
use super::setup::{End, Setup};
use super::state::State;
use crate::Result;
use crate::base::budget::Budget;
use crate::base::random::Random;
use crate::model::game::Objective;
use crate::moves::packed::Words;

use rustc_hash::FxHashMap;

const MOVES_PER_CHECK: u64 = 1 << 10;

/// What has come of a move of a position in the tree.
#[derive(Clone, Copy, Default)]
struct Arm {
    games: u32,
    /// The sum of the rewards of the player who makes it.
    rewards: f64,
}

pub struct TreeSearch<'a> {
    setup: &'a Setup<'a>,
    budget: &'a Budget,
    options: Options<'a>,
    arms: Vec<Arm>,
    /// For an arm and a position that it has led to, the first of that position's arms.
    children: FxHashMap<(usize, Words), usize>,
    /// The least and the greatest reward so far.
    range: (f64, f64),
    moves: u64,
}

/// Close to the natural logarithm, and the same on every machine.
fn rough_ln(number: u32) -> f64 {
    let whole = number.ilog2();
    (f64::from(whole) + f64::from(number) / f64::from(1u32 << whole) - 1.0) * std::f64::consts::LN_2
}

impl<'a> TreeSearch<'a> {
    pub fn new(setup: &'a Setup<'a>, budget: &'a Budget) -> Self {
        let (options, (arms, children)) = (Options::new(setup.game, budget), Default::default());
        Self { setup, budget, options, arms, children, range: (0.0, 1.0), moves: 0 }
    }

    fn plays_for_points(&self) -> bool {
        self.setup.players.len() == 1 && self.setup.rules().objective != Objective::Win
    }

    /// The most tried of the moves that `options` has for the state.
    pub fn best(
        &mut self,
        options: &Options,
        state: &State,
        games: u32,
        random: &mut Random,
    ) -> Result<Vec<usize>> {
        self.children.clear();
        self.arms = vec![Arm::default(); options.len()];
        self.range =
            if self.plays_for_points() { (f64::INFINITY, f64::NEG_INFINITY) } else { (0.0, 1.0) };
        for _ in 0..games {
            self.play(state.clone(), options.len(), random)?;
        }
        let merit = |choice: usize| (self.arms[choice].games, self.arms[choice].rewards);
        let is_best =
            |&choice: &usize| (0..options.len()).all(|other| merit(other) <= merit(choice));
        Ok((0..options.len()).filter(is_best).collect())
    }

    /// Goes down the tree, adds one position to it, and plays on at random.
    fn play(&mut self, mut state: State, root_arms: usize, random: &mut Random) -> Result<()> {
        let (mut path, mut is_in_tree) = (Vec::<(usize, usize)>::new(), true);
        let end = loop {
            let samples = Some(Random::new(random.word()));
            if let Some(end) = state.end(self.setup, &mut self.options, samples)? {
                break end;
            }
            let count = self.options.len();
            let mut choice = random.below(count as u64) as usize;
            if is_in_tree {
                let (first, known) = match path.last() {
                    None => (0, root_arms),
                    Some(&(arm, _)) => (
                        *self.children.entry((arm, state.words.clone())).or_insert(self.arms.len()),
                        count,
                    ),
                };
                is_in_tree = first < self.arms.len();
                self.arms.resize(self.arms.len().max(first + known), Arm::default());
                choice = self.select(&self.arms[first..][..known.min(count)], choice);
                path.push((first + choice, state.player));
            }
            state.advance(
                self.options.outcome(self.options.draw(self.options.listed(choice), random)),
            );
            self.moves += 1;
            if self.moves.is_multiple_of(MOVES_PER_CHECK) {
                let entry = size_of::<((usize, Words), usize)>() + 8 * state.words.len();
                self.budget.check(
                    self.budget.threads()
                        * (size_of_val(&self.arms[..]) + entry * self.children.capacity()),
                )?;
            }
        };
        for (arm, player) in path {
            let reward = self.reward(end, &state, player);
            self.range = (self.range.0.min(reward), self.range.1.max(reward));
            self.arms[arm].games += 1;
            self.arms[arm].rewards += reward;
        }
        Ok(())
    }

    /// The arm with the highest upper confidence bound. Among equals, the first from `offset` on.
    fn select(&self, arms: &[Arm], offset: usize) -> usize {
        let order = (0..arms.len()).map(|at| (at + offset) % arms.len());
        if let Some(untried) = order.clone().find(|&at| arms[at].games == 0) {
            return untried;
        }
        let (ln, width) =
            (rough_ln(arms.iter().map(|arm| arm.games).sum()), self.range.1 - self.range.0);
        let bound = |&at: &usize| {
            let games = f64::from(arms[at].games);
            arms[at].rewards / games + width * (ln / games).sqrt()
        };
        order.rev().max_by(|a, b| bound(a).total_cmp(&bound(b))).unwrap_or(0)
    }

    fn reward(&self, end: End, state: &State, player: usize) -> f64 {
        let seats = self.setup.players.len();
        match (self.setup.rules().objective, end) {
            (Objective::Points, _) if seats == 1 => state.points[0] as f64,
            // A win is worth more the cheaper it is, and anything else is worth nothing.
            (Objective::Cost, End::WonBy(_)) => 1.0 / (1.0 - state.points[0] as f64),
            (_, End::WonBy(winner)) => f64::from(u8::from(winner == player)),
            _ if seats == 1 => 0.0,
            _ => 1.0 / seats as f64,
        }
    }
}
