//! What a playtest tends to, as exact fractions. Random and perfect players make a game a Markov chain.
//!
//! Nearly every figure is a sum over positions of how often each is met. With `gain` and several
//! players, who wins depends on the way there, so a state also has the players' leads.

use indexmap::{IndexMap, IndexSet};
use num_rational::BigRational;
use num_traits::{One, Zero};
use rustc_hash::FxBuildHasher;

use super::chain::{Chain, Links};
use super::options::Options;
use super::setup::{Answers, End, Player, Setup};
use super::state::State;
use crate::base::budget::Budget;
use crate::expectation::work::{Halt, Work};
use crate::moves::packed::Words;
use crate::{Error, Result};

/// A mean over all games. It is `None` where endless play leaves it with no finite value.
pub type Mean = Option<BigRational>;

#[derive(Default)]
pub struct ExactTally {
    pub wins: Vec<BigRational>,
    pub draws: BigRational,
    pub losses: BigRational,
    pub unfinished: BigRational,
    /// The mean and the variance, among the games that end.
    pub length: Option<(BigRational, BigRational)>,
    pub points: Vec<Mean>,
    pub choices: Mean,
    pub entries: Vec<Mean>,
    /// For each legal first move its chance, and then that of its player's win and of a draw.
    pub first_moves: Vec<[BigRational; 3]>,
    pub by: IndexMap<Answers, BigRational>,
    pub visits: IndexMap<Answers, Mean>,
}

/// What happens in a state.
struct Step {
    words: Words,
    player: usize,
    end: Option<End>,
    choices: usize,
    /// What each seat gains or scores there, on average.
    points: Vec<(usize, BigRational)>,
    /// The chance of each entry that may be made.
    entries: Vec<(u32, BigRational)>,
}

struct Explored {
    steps: Vec<Step>,
    links: Links,
    /// For each legal move of a single start, its chance and the links of its outcomes.
    first_moves: Vec<(BigRational, Vec<(u32, BigRational)>)>,
}

fn whole(number: impl Into<num_bigint::BigInt>) -> BigRational {
    BigRational::from_integer(number.into())
}

impl Setup<'_> {
    /// All players must be random or perfect.
    pub fn exactly(&self, budget: &Budget) -> Result<ExactTally> {
        let mut work = Work::unbounded(budget);
        let tally = self.explore(&mut work).and_then(|explored| self.sum_up(explored, &mut work));
        tally.map_err(|halt| match halt {
            Halt::Failed(error) => error.continued_if_out_of_memory(
                ". Exact figures need every position that the players can reach, and every lead in points; playing games does not",
            ),
            _ => Error::internal("work with no bound has given up"),
        })
    }

    fn explore(&self, work: &mut Work) -> Result<Explored, Halt> {
        let mut options = Options::new(self.game, work.budget);
        let mut states = IndexSet::<(Words, usize, Vec<i128>), FxBuildHasher>::default();
        let (mut steps, mut links, mut first_moves) = (Vec::new(), Links::new(), Vec::new());
        let number = |states: &mut IndexSet<_, _>, state: State| {
            let leads = state.points[1..].iter().map(|points| points - state.points[0]).collect();
            states.insert_full((state.words, state.player, leads)).0 as u32
        };
        for start in self.starts {
            number(&mut states, State::new(self, start, self.game.player(start)?));
        }
        while let Some((words, player, leads)) = states.get_index(steps.len()).cloned() {
            let mut state = State::new(self, &words, player);
            state.points[1..].copy_from_slice(&leads);
            let before = state.points.clone();
            let end = state.end(self, &mut options, None)?;
            let scores =
                state.points.iter().zip(before).map(|(after, before)| whole(after - before));
            let points = scores.enumerate().filter(|(_, score)| !score.is_zero()).collect();
            let mut step =
                Step { words, player, end, choices: options.len(), points, entries: Vec::new() };
            let taken = match (self.players[player], &self.oracle) {
                (Player::Perfect, Some(oracle)) => options.best(oracle, player)?,
                _ => (0..options.len()).collect(),
            };
            let (share, mut own) = (whole(taken.len().max(1)).recip(), Vec::new());
            if steps.is_empty() && self.starts.len() == 1 {
                first_moves.resize(options.len(), Default::default());
            }
            for choice in taken {
                let first = own.len();
                for outcome in options.get(choice).outcomes.clone().map(|at| options.outcome(at)) {
                    let (chance, mut next) =
                        (options.expander.chance(outcome.1.weight, outcome.1.total), state.clone());
                    let chance = if chance.is_one() { share.clone() } else { chance * &share };
                    step.points.extend(
                        (outcome.1.points != 0)
                            .then(|| (player, &chance * whole(outcome.1.points))),
                    );
                    next.advance(outcome);
                    own.push((number(&mut states, next), chance));
                }
                match step.entries.last_mut() {
                    Some((entry, chance)) if *entry == options.get(choice).entry => {
                        *chance += &share
                    }
                    _ => step.entries.push((options.get(choice).entry, share.clone())),
                }
                if let Some(made) = first_moves.get_mut(choice).filter(|_| steps.is_empty()) {
                    *made = (share.clone(), own[first..].to_vec());
                }
            }
            // Each link is held twice, and each fraction has two blocks on the heap.
            work.bytes += 800 + 300 * own.len() + 150 * (step.points.len() + step.entries.len());
            work.spend(256 * (1 + own.len() as u64))?;
            steps.push(step);
            links.push(own);
        }
        Ok(Explored { steps, links, first_moves })
    }

    fn sum_up(
        &self,
        Explored { steps, links, first_moves }: Explored,
        work: &mut Work,
    ) -> Result<ExactTally, Halt> {
        let (chain, seats) = (Chain::new(links), self.players.len());
        let start = |state| {
            if state < self.starts.len() { whole(self.starts.len()).recip() } else { whole(0) }
        };
        let visits = chain.visits((0..steps.len()).map(start).collect(), work)?;
        let mut tally = ExactTally {
            wins: vec![whole(0); seats],
            points: vec![Some(whole(0)); seats],
            entries: vec![Some(whole(0)); self.rules().entries.len()],
            ..ExactTally::default()
        };
        let (mut moves, mut choices) = (Some(whole(0)), Some(whole(0)));
        for ((step, met), &is_endless) in steps.iter().zip(&visits).zip(&chain.is_endless) {
            let add = |mean: &mut Mean, each: &BigRational| {
                *mean = mean.take().filter(|_| !is_endless).map(|sum| sum + met * each);
            };
            let row = || self.game.layout.row(&step.words);
            step.points.iter().for_each(|(seat, points)| add(&mut tally.points[*seat], points));
            step.entries
                .iter()
                .for_each(|(entry, chance)| add(&mut tally.entries[*entry as usize], chance));
            if let Some(question) = self.visits {
                add(
                    tally.visits.entry(question.answers(&row())).or_insert(Some(whole(0))),
                    &whole(1),
                );
            }
            match step.end {
                Some(End::WonBy(winner)) => tally.wins[winner] += met,
                Some(End::Lost) => tally.losses += met,
                Some(_) => tally.draws += met,
                None if is_endless => tally.unfinished += met,
                None => {}
            }
            if step.end.is_none() {
                add(&mut moves, &whole(1));
                add(&mut choices, &whole(step.choices));
            } else if let Some(question) = self.by {
                *tally.by.entry(question.answers(&row())).or_default() += met;
            }
            work.spend(1024)?;
        }
        tally.choices = choices
            .zip(moves)
            .map(|(choices, moves)| if moves.is_zero() { moves } else { choices / moves });

        let chances_of = |wanted: &dyn Fn(End) -> bool, work: &mut Work| {
            chain.sums_ahead(
                steps.iter().map(|step| whole(u8::from(step.end.is_some_and(wanted)))).collect(),
                work,
            )
        };
        if !tally.unfinished.is_one() {
            // A move counts toward the length if the game goes on to end. So does each pair of moves toward its square.
            let mut ends = if tally.unfinished.is_zero() {
                vec![whole(1); steps.len()]
            } else {
                chances_of(&|_| true, work)?
            };
            ends.iter_mut()
                .zip(&steps)
                .filter(|(_, step)| step.end.is_some())
                .for_each(|(ends, _)| ends.set_zero());
            let mean_of = |each: &[BigRational]| {
                visits.iter().zip(each).map(|(met, each)| met * each).sum::<BigRational>()
                    / (whole(1) - &tally.unfinished)
            };
            let mean = mean_of(&ends);
            let square = mean_of(&chain.sums_ahead(ends, work)?) * whole(2) - &mean;
            tally.length = Some((mean.clone(), square - &mean * &mean));
        }
        if !first_moves.is_empty() {
            let wins = chances_of(&|end| end == End::WonBy(steps[0].player), work)?;
            let draws = chances_of(&|end| end == End::Drawn, work)?;
            for (share, outcomes) in first_moves {
                let after = |chances: &[BigRational]| {
                    outcomes
                        .iter()
                        .map(|(state, chance)| chance * &chances[*state as usize] / &share)
                        .sum()
                };
                tally.first_moves.push([share.clone(), after(&wins), after(&draws)]);
            }
        }
        Ok(tally)
    }
}
