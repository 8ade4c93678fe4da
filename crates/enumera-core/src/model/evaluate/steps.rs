//! Carries out the steps of a move on one position, just as the manual words them.

use std::cell::Cell;
use std::rc::Rc;

use num_rational::BigRational;

use super::Trial;
use super::prospect::{Action, Lottery, Options, Prospect, Runaway, Sequel, StepResult, continued};
use super::sampling::samples_for;
use crate::base::allowance::with_stack;
use crate::base::budget::Budget;
use crate::base::error::Error;
use crate::base::random::Random;
use crate::model::cosmetic::Cosmetic;
use crate::model::game::MoveStep;
use crate::model::term::{StepId, TermId};

const STEPS_PER_CHECK: u32 = 1 << 12;

/// Why steps could not be followed to their end.
#[derive(Clone, Debug)]
pub enum StepFault {
    TooManyResults,
    TooManyDice(i64),
    NegativeWeight(i64),
    NegativeCost(i64),
    PointsOverflow,
    /// The budget has objected.
    Stopped(Error),
}

impl From<Runaway> for StepFault {
    fn from(_: Runaway) -> Self {
        StepFault::TooManyResults
    }
}

pub(super) type Followed = Result<Vec<Prospect>, StepFault>;

/// Checks a budget now and then while steps are carried out, since one position can take minutes.
pub struct StepMeter<'a> {
    budget: &'a Budget,
    steps: Cell<u32>,
    /// If there are any, large acts of chance are [sampled](super::sampling) with these numbers.
    pub samples: Cell<Option<Random>>,
    pub has_sampled: Cell<bool>,
}

impl<'a> StepMeter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            steps: Cell::new(0),
            samples: Cell::new(None),
            has_sampled: Cell::new(false),
        }
    }

    pub fn count(&self) -> Result<(), StepFault> {
        self.steps.set((self.steps.get() + 1) % STEPS_PER_CHECK);
        if self.steps.get() == 0 {
            self.budget.check(0).map_err(StepFault::Stopped)
        } else {
            Ok(())
        }
    }
}

/// Which position conditions and numbers read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Latest,
    /// Within `at_once`: that of the trial, whatever the steps have done since.
    Frozen,
}

impl Trial<'_> {
    /// The different options that a step gives the player, in the order in which it is written.
    pub fn results(&mut self, id: StepId) -> Result<Vec<Prospect>, StepFault> {
        let (row, actions) = (self.row.into(), Default::default());
        let start = StepResult { row, again: false, points: 0, actions, spread: Cosmetic(1) };
        let results = self.follow(id, &start, Reading::Latest)?;
        self.fault.clone().map_or(Ok(results), Err)
    }

    pub(super) fn can(&mut self, id: StepId) -> bool {
        if self.fault.is_some() {
            return false;
        }
        let passes = |trial: &mut Self| {
            let results = trial.results(id).map_err(|fault| trial.fault = Some(fault));
            results.is_ok_and(|results| !results.is_empty())
        };
        let Some(meter) = self.meter else { return passes(self) };
        // One outcome that gets through is proof enough, so a large deal is seldom listed.
        let outer = (meter.samples.replace(Some(Random::new(0))), meter.has_sampled.replace(false));
        let can = passes(self)
            || meter.has_sampled.get() && {
                meter.samples.set(None);
                passes(self)
            };
        meter.samples.set(outer.0);
        meter.has_sampled.set(outer.1);
        can
    }

    /// How many of an act's `outcomes` to draw and with which numbers, unless all are to be listed.
    /// Equal moves draw alike.
    pub(super) fn samples(&self, from: &StepResult, outcomes: u64) -> Option<(u64, Random)> {
        let meter = self.meter?;
        let (random, count) = (meter.samples.get()?, samples_for(*from.spread, outcomes)?);
        meter.has_sampled.set(true);
        Some((
            count,
            from.row
                .iter()
                .fold(random.branch(*from.spread), |it, &number| it.branch(number as u64)),
        ))
    }

    pub(super) fn count_step(&self) -> Result<(), StepFault> {
        self.meter.map_or(Ok(()), StepMeter::count)
    }

    fn follow(&mut self, id: StepId, from: &StepResult, reading: Reading) -> Followed {
        let Some(game) = &self.model.definition.game else { return Ok(Vec::new()) };
        self.count_step()?;
        let sure = |result: Option<StepResult>| Ok(Vec::from_iter(result.map(Prospect::Sure)));
        with_stack(|| match game.steps[id] {
            MoveStep::Require(condition) => sure(self.holds(condition).then(|| from.clone())),
            MoveStep::Again => sure(Some(StepResult { again: true, ..from.clone() })),
            MoveStep::If { condition, then, otherwise } => {
                let taken = if self.holds(condition) { then } else { otherwise };
                self.follow(taken, from, reading)
            }
            MoveStep::Either(ref parts) => {
                let mut options = Options::default();
                for &part in parts {
                    options.add(self.follow(part, from, reading)?)?;
                }
                Ok(options.finish())
            }
            MoveStep::Sequence(ref parts) => self.follow_in_turn(parts, from, reading),
            MoveStep::AtOnce(inner) => self.follow(inner, from, Reading::Frozen),
            MoveStep::Chance(ref branches) => self.draw_lots(branches, from, reading),
            MoveStep::Roll { pile, ref faces, dice } => self.roll(pile, faces, dice, from),
            MoveStep::Deal { from: source, to, amount } => self.deal([source, to], amount, from),
            MoveStep::Gain(amount) => sure(gained(from, self.value(amount))?),
            MoveStep::Cost(amount) => match self.value(amount) {
                Some(negative @ ..0) => Err(StepFault::NegativeCost(negative)),
                cost => sure(gained(from, cost.map(|cost| -cost))?),
            },
            ref change => sure(self.changed(change, from)),
        })
    }

    fn follow_in_turn(
        &mut self,
        parts: &[StepId],
        from: &StepResult,
        reading: Reading,
    ) -> Followed {
        let Some((&first, rest)) = parts.split_first() else {
            return Ok(vec![Prospect::Sure(from.clone())]);
        };
        let mut so_far = self.follow(first, from, reading)?;
        for &part in rest {
            if so_far.is_empty() {
                break;
            }
            so_far = continued(&so_far, Sequel::Failed, &mut |before| {
                if reading == Reading::Frozen || Rc::ptr_eq(&before.row, &from.row) {
                    return self.follow(part, before, reading);
                }
                let mut later = Trial::new(self.model, &before.row);
                later.meter = self.meter;
                let results = later.follow(part, before, reading)?;
                later.fault.map_or(Ok(results), Err)
            })?;
        }
        Ok(so_far)
    }

    fn draw_lots(
        &mut self,
        branches: &[(TermId, StepId)],
        from: &StepResult,
        reading: Reading,
    ) -> Followed {
        let (mut lottery, mut open) = (Lottery::default(), Vec::new());
        let mut samples = self.samples(from, branches.len() as u64);
        let from = &from.spread_by(samples.map_or(branches.len() as u64, |(count, _)| count));
        for &(weight, step) in branches {
            let weight = match self.value(weight) {
                None | Some(0) => continue,
                Some(negative @ ..0) => return Err(StepFault::NegativeWeight(negative)),
                Some(weight) => weight.unsigned_abs(),
            };
            match self.follow(step, from, reading)? {
                none if none.is_empty() => {}
                options if samples.is_some() => open.push((weight, Sequel::Options(options))),
                options => lottery
                    .add(BigRational::from_integer(weight.into()), Sequel::Options(options))?,
            }
        }
        match (open.iter().try_fold(0u64, |sum, it| sum.checked_add(it.0)), &mut samples) {
            (Some(total @ 1..), Some((count, random))) => {
                for _ in 0..*count {
                    let drawn = random.weighted(open.iter().map(|it| it.0), total);
                    lottery.add(BigRational::from_integer(1.into()), open[drawn].1.clone())?;
                }
            }
            _ => open.into_iter().try_for_each(|(weight, sequel)| {
                lottery.add(BigRational::from_integer(weight.into()), sequel)
            })?,
        }
        Ok(lottery.finish())
    }

    fn changed(&mut self, step: &MoveStep, from: &StepResult) -> Option<StepResult> {
        let (row, schema) = (&*from.row, &*self.model.definition.schema);
        let piece_on = |cell: usize| (row[cell] as usize).checked_sub(1);
        let with = |changes: &[(usize, i64)], action: Action| {
            let mut result = from.clone();
            let row = Rc::make_mut(&mut result.row);
            changes.iter().for_each(|&(column, number)| row[column] = number);
            result.actions.0.push(action);
            result
        };
        match *step {
            MoveStep::Put { piece, cell } => (row[cell] == 0)
                .then(|| with(&[(cell, piece as i64 + 1)], Action::Put { piece, cell })),
            MoveStep::Take { ref pieces, cell } => {
                let piece = piece_on(cell).filter(|&piece| pieces[piece])?;
                Some(with(&[(cell, 0)], Action::Take { piece, cell }))
            }
            MoveStep::Stock { column, amount, takes } => {
                let amount = self.value(amount).filter(|&amount| amount >= 0)?;
                let change = if takes { -amount } else { amount };
                let count = row[column].checked_add(change).filter(|&count| count >= 0)?;
                let slot = schema.slots[column - schema.cells.len()];
                let action = Action::Stock { pile: slot.pile, piece: slot.piece, change };
                Some(if change == 0 { from.clone() } else { with(&[(column, count)], action) })
            }
            MoveStep::Move { from, to } => {
                let piece = piece_on(from).filter(|_| row[to] == 0)?;
                Some(with(&[(from, 0), (to, row[from])], Action::Move { piece, from, to }))
            }
            MoveStep::Cycle(ref cells) => {
                let arrivals = cells.iter().zip(cells.iter().cycle().skip(1));
                let changes = Vec::from_iter(arrivals.map(|(&from, &to)| (to, row[from])));
                Some(with(&changes, Action::Cycle(cells.clone())))
            }
            MoveStep::Set { var, value } => {
                let value = self.value(value)?;
                Some(with(&[(schema.var_column(var), value)], Action::Set { var, value }))
            }
            _ => None,
        }
    }
}

fn gained(from: &StepResult, gain: Option<i64>) -> Result<Option<StepResult>, StepFault> {
    let Some(gain) = gain else { return Ok(None) };
    let points = from.points.checked_add(gain).ok_or(StepFault::PointsOverflow)?;
    Ok(Some(StepResult { points, ..from.clone() }))
}
