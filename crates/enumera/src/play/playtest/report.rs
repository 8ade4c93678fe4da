//! What a playtest has found, with its intervals.

use enumera_play::playtest::exact::{ExactTally, Mean};
use enumera_play::playtest::tally::{Moments, Tally};
use enumera_play::playtest::{Answers, Question};
use indexmap::IndexMap;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use rustc_hash::FxHashMap;

use super::Playtester;
use crate::interval::lower_bound;
use crate::{BigRational, BigUint, ErrorKind, Move, Result, Value};

const CONFIDENCE: f64 = 0.95;
/// The standard errors on either side of a mean, at that confidence.
const STANDARD_ERRORS: f64 = 1.959_963_984_540_054;

/// A share or a mean.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// It is NaN where endless play leaves an exact mean with no finite value.
    pub value: f64,
    /// At 95%, if games were played: Clopper and Pearson's for a share, and the normal one for a mean.
    pub interval: Option<(f64, f64)>,
    /// If no games were played.
    pub exact: Option<BigRational>,
}

/// The number of moves of the games that end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Length {
    /// Their mean.
    pub mean: Figure,
    /// Their standard deviation.
    pub deviation: f64,
    /// Each length, rising, with its number of games. It is empty if none were played.
    pub histogram: Vec<(u64, u64)>,
}

/// What came of a legal move of the start.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FirstMove {
    /// The move.
    pub made: Move,
    /// The share of all games that began with it.
    pub share: Figure,
    /// The shares of those that its player won, and that were drawn. `None` if there were none.
    pub wins: Option<Figure>,
    /// See `wins`.
    pub draws: Option<Figure>,
}

/// The report of [`Game::playtest`](crate::Game::playtest).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playtest {
    /// `None` if the figures are exact.
    pub games: Option<u64>,
    /// Each player's share of wins. A puzzle's is called `player`.
    pub wins: Vec<(String, Figure)>,
    /// The share of games that ended with no winner or loser.
    pub draws: Figure,
    /// With a single player, the share that ended in `loss`.
    pub losses: Option<Figure>,
    /// The share that passed the most moves, or the exact chance of endless play.
    pub unfinished: Figure,
    /// `None` if no game ends.
    pub length: Option<Length>,
    /// Each player's mean points.
    pub points: Vec<(String, Figure)>,
    /// In a puzzle with costs, the mean cost.
    pub cost: Option<Figure>,
    /// The mean number of legal moves, over all moves that were made.
    pub choices: Figure,
    /// How often each entry of `[moves]` is made in a game, on average.
    pub entries: Vec<(String, Figure)>,
    /// The moves of a single start, the one with the most wins first.
    pub first_moves: Vec<FirstMove>,
    /// The share of the final positions with each value of the expressions.
    pub by: Vec<(Vec<Value>, Figure)>,
    /// How often a game meets each value of the expressions, on average.
    pub visits: Vec<(Vec<Value>, Figure)>,
}

fn quotient(above: impl Into<BigInt>, below: impl Into<BigInt>) -> f64 {
    let below = below.into();
    if below.is_zero() {
        0.0
    } else {
        BigRational::new_raw(above.into(), below).to_f64().unwrap_or(f64::NAN)
    }
}

impl Figure {
    fn plain(value: f64) -> Figure {
        Figure { value, interval: None, exact: None }
    }

    fn exactly(exact: Mean) -> Figure {
        Figure {
            value: exact.as_ref().and_then(ToPrimitive::to_f64).unwrap_or(f64::NAN),
            interval: None,
            exact,
        }
    }

    fn share(part: u64, games: u64) -> Figure {
        const WHOLE: u64 = 1 << 60;
        let (whole, tail) = (BigUint::from(WHOLE), (1.0 - CONFIDENCE) / 2.0);
        let low = lower_bound(&whole, part, games - part, tail);
        let high = &whole - lower_bound(&whole, games - part, part, tail);
        Figure {
            interval: (games > 0).then(|| (quotient(low, WHOLE), quotient(high, WHOLE))),
            ..Figure::plain(quotient(part, games))
        }
    }

    /// Also gives the standard deviation.
    fn mean(Moments { sum, squares }: &Moments, games: u64) -> (Figure, f64) {
        let deviation =
            quotient(squares * games - sum * sum, BigInt::from(games) * games.saturating_sub(1))
                .sqrt();
        let (mean, radius) =
            (quotient(sum.clone(), games), STANDARD_ERRORS * deviation / (games as f64).sqrt());
        (
            Figure {
                interval: (games > 1).then_some((mean - radius, mean + radius)),
                ..Figure::plain(mean)
            },
            deviation,
        )
    }

    fn negated(self) -> Figure {
        let interval = self.interval.map(|(low, high)| (-high, -low));
        Figure { value: 0.0 - self.value, interval, exact: self.exact.map(|exact| -exact) }
    }
}

impl Length {
    /// The least length that this share of the games does not pass: 0.5 gives the median.
    pub fn quantile(&self, share: f64) -> Option<u64> {
        let (all, mut so_far) = (self.histogram.iter().map(|bar| bar.1).sum::<u64>(), 0);
        let reaches = |&&(_, games): &&(u64, u64)| {
            so_far += games;
            so_far as f64 >= share * all as f64
        };
        self.histogram.iter().find(reaches).map(|bar| bar.0)
    }
}

fn table<T>(
    question: &Option<Question>,
    rows: &IndexMap<Answers, T>,
    figure: impl Fn(&T) -> Figure,
) -> Vec<(Vec<Value>, Figure)> {
    let Some(question) = question else { return Vec::new() };
    let widened =
        |answers: &Answers| answers.iter().map(|it| it.map_or(i128::MAX, i128::from)).collect();
    let rows = rows.iter().map(|(answers, row)| (widened(answers), figure(row)));
    crate::model::queries::rows(&question.definition, rows.collect())
}

impl Playtester {
    pub(super) fn report(&self, tally: &Tally) -> Result<Playtest> {
        let (games, moves) = (tally.games(), tally.entries.iter().sum::<u64>());
        let share = |&part: &u64| Figure::share(part, games);
        let mut lengths = Moments::default();
        tally.lengths.iter().for_each(|(&length, &games)| lengths.add(length.into(), games));
        let (mean, deviation) = Figure::mean(&lengths, games - tally.unfinished);
        let histogram =
            Vec::from_iter(tally.lengths.iter().map(|(&length, &games)| (length, games)));
        let first_moves = tally.first_moves.iter().map(|first| {
            let [wins, draws] = [first.wins, first.draws]
                .map(|part| (first.games > 0).then(|| Figure::share(part, first.games)));
            (share(&first.games), wins, draws)
        });
        self.completed(Playtest {
            games: Some(games),
            wins: self.by_player(tally.wins.iter().map(share)),
            draws: share(&tally.draws),
            losses: Some(share(&tally.losses)),
            unfinished: share(&tally.unfinished),
            length: (!histogram.is_empty()).then_some(Length { mean, deviation, histogram }),
            points: self.by_player(tally.points.iter().map(|points| Figure::mean(points, games).0)),
            cost: None,
            choices: Figure::plain(quotient(tally.choices, moves)),
            entries: self
                .by_entry(tally.entries.iter().map(|&made| Figure::plain(quotient(made, games)))),
            first_moves: self.first_moves(first_moves)?,
            by: table(&self.by, &tally.by, share),
            visits: table(&self.visits, &tally.visits, |visits| Figure::mean(visits, games).0),
        })
    }

    pub(super) fn exact_report(&self, tally: &ExactTally) -> Result<Playtest> {
        let (share, mean) = (
            |it: &BigRational| Figure::exactly(Some(it.clone())),
            |it: &Mean| Figure::exactly(it.clone()),
        );
        let length = |(mean, variance): &(BigRational, BigRational)| Length {
            mean: share(mean),
            deviation: share(variance).value.sqrt(),
            histogram: Vec::new(),
        };
        let first_moves = tally.first_moves.iter().map(|[own, wins, draws]| {
            let [wins, draws] = [wins, draws].map(|part| (!own.is_zero()).then(|| share(part)));
            (share(own), wins, draws)
        });
        self.completed(Playtest {
            games: None,
            wins: self.by_player(tally.wins.iter().map(share)),
            draws: share(&tally.draws),
            losses: Some(share(&tally.losses)),
            unfinished: share(&tally.unfinished),
            length: tally.length.as_ref().map(length),
            points: self.by_player(tally.points.iter().map(mean)),
            cost: None,
            choices: mean(&tally.choices),
            entries: self.by_entry(tally.entries.iter().map(mean)),
            first_moves: self.first_moves(first_moves)?,
            by: table(&self.by, &tally.by, share),
            visits: table(&self.visits, &tally.visits, mean),
        })
    }

    /// Leaves out what the game cannot have, and turns lost points into a cost.
    fn completed(&self, mut report: Playtest) -> Result<Playtest> {
        report.losses = report.losses.filter(|_| self.players.len() == 1);
        if self.game.has_costs() {
            let none = Figure {
                exact: report.games.is_none().then(BigRational::zero),
                ..Figure::plain(0.0)
            };
            report.cost = Some(std::mem::replace(&mut report.points[0].1, none).negated());
        }
        Ok(report)
    }

    fn by_player(&self, figures: impl Iterator<Item = Figure>) -> Vec<(String, Figure)> {
        self.game
            .space()
            .schema()
            .players()
            .chain(["player"])
            .map(String::from)
            .zip(figures)
            .collect()
    }

    fn by_entry(&self, figures: impl Iterator<Item = Figure>) -> Vec<(String, Figure)> {
        self.game
            .interpreter()
            .game()
            .entries
            .iter()
            .map(|entry| entry.name.clone())
            .zip(figures)
            .collect()
    }

    /// Gives each first move of a tally the words that the interpreter has for it.
    fn first_moves(
        &self,
        figures: impl Iterator<Item = (Figure, Option<Figure>, Option<Figure>)>,
    ) -> Result<Vec<FirstMove>> {
        let listed = self.with_setup(|setup| setup.first_moves(&self.game.budget()))?;
        let start =
            self.game.interpreter().position(self.game.packed_layout().row(&self.starts[0]));
        let mut legal = match (listed.len() > 1).then(|| self.game.all_moves(&start)) {
            Some(Err(error)) if error.kind() != ErrorKind::Limit || error.setting().is_some() => {
                return Err(error);
            }
            Some(Ok(legal)) => legal,
            // A single move tells nothing, and one with too many outcomes cannot be listed.
            _ => return Ok(Vec::new()),
        };
        let mut moves = Vec::new();
        for (own, (share, wins, draws)) in listed.iter().zip(figures) {
            // The tally's move may have only a sample of the outcomes.
            let fit = |made: &Move| {
                let chances = FxHashMap::from_iter(
                    made.outcomes.iter().map(|it| ((it.position.row(), it.points), &it.chance)),
                );
                let found = own
                    .outcomes
                    .iter()
                    .map(|it| Some(chances.get(&(&it.row[..], it.points))? == &&it.chance));
                found.collect::<Option<Vec<bool>>>().map(|are_equal| !are_equal.contains(&false))
            };
            let fits = Vec::from_iter(legal.iter().map(fit));
            let at = fits
                .iter()
                .position(|&fit| fit == Some(true))
                .or_else(|| fits.iter().position(Option::is_some));
            moves.extend(at.map(|at| FirstMove { made: legal.remove(at), share, wins, draws }));
        }
        let merit = |it: &FirstMove| {
            [&it.wins, &it.draws].map(|part| part.as_ref().map_or(-1.0, |part| part.value))
        };
        moves.sort_by(|a, b| merit(b).partial_cmp(&merit(a)).unwrap_or(std::cmp::Ordering::Equal));
        Ok(moves)
    }
}
