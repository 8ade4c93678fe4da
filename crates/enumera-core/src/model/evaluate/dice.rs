//! `roll` and `deal`: every handful that they can give, with its number of ways.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::binomial;
use num_rational::BigRational;

use super::Trial;
use super::prospect::{Lottery, Prospect, Sequel, StepResult};
use super::sampling::{draw_handful, handfuls_at_most};
use super::steps::{Followed, StepFault};
use crate::base::allowance::with_stack;
use crate::model::term::TermId;

/// The most pieces that one `roll` or `deal` takes. Its weights are numbers of as many digits.
pub const MOST_DICE: i64 = 1000;

/// What a handful is drawn from.
enum Source {
    /// So many faces, each of which can come any number of times.
    Dice(usize),
    /// How many there are of each piece.
    Pile(Vec<i64>),
}

impl Source {
    fn kinds(&self) -> usize {
        match self {
            Source::Dice(faces) => *faces,
            Source::Pile(counts) => counts.len(),
        }
    }

    /// Visits each way to complete `handful` with `left` more pieces, of the kinds that it lacks.
    fn handfuls(
        &self,
        handful: &mut Vec<i64>,
        left: i64,
        ways: BigInt,
        visit: &mut impl FnMut(&[i64], BigInt) -> Result<(), StepFault>,
    ) -> Result<(), StepFault> {
        let kind = handful.len();
        if left == 0 {
            return visit(handful, ways);
        }
        let (among, later) = match self {
            Source::Dice(faces) => (left, if kind + 1 < *faces { left } else { 0 }),
            Source::Pile(counts) => (counts[kind], total(&counts[kind + 1..])),
        };
        for count in (left.saturating_sub(later).max(0)..=left.min(among)).rev() {
            let ways = &ways * binomial(BigInt::from(among), count.into());
            handful.push(count);
            with_stack(|| self.handfuls(handful, left - count, ways, visit))?;
            handful.pop();
        }
        Ok(())
    }
}

fn total(counts: &[i64]) -> i64 {
    counts.iter().fold(0, |sum, &count| sum.saturating_add(count))
}

impl Trial<'_> {
    pub(super) fn roll(
        &mut self,
        pile: usize,
        faces: &[usize],
        dice: TermId,
        from: &StepResult,
    ) -> Followed {
        let Some(dice @ 0..) = self.value(dice) else { return Ok(Vec::new()) };
        let schema = &self.model.definition.schema;
        let moves = Vec::from_iter(faces.iter().map(|&it| (None, schema.slot_column(pile, it))));
        self.draw(&Source::Dice(faces.len()), &moves, dice, from)
    }

    pub(super) fn deal(
        &mut self,
        [source, target]: [usize; 2],
        amount: TermId,
        from: &StepResult,
    ) -> Followed {
        let schema = &self.model.definition.schema;
        let (mut counts, mut moves) = (Vec::new(), Vec::new());
        for (column, slot) in (schema.cells.len()..).zip(&schema.slots) {
            if slot.pile == source && from.row[column] > 0 {
                counts.push(from.row[column]);
                moves.push((Some(column), schema.slot_column(target, slot.piece)));
            }
        }
        match self.value(amount).filter(|amount| (0..=total(&counts)).contains(amount)) {
            Some(amount) => self.draw(&Source::Pile(counts), &moves, amount, from),
            None => Ok(Vec::new()),
        }
    }

    /// `moves` has for each kind the column that loses it, if any, and the one that gains it. A
    /// piece that has none of the latter may not enter the pile, so its outcome is lost.
    fn draw(
        &self,
        source: &Source,
        moves: &[(Option<usize>, Option<usize>)],
        amount: i64,
        from: &StepResult,
    ) -> Followed {
        if amount > MOST_DICE && source.kinds() > 1 {
            return Err(StepFault::TooManyDice(amount));
        }
        let mut lottery = Lottery::default();
        let outcomes = handfuls_at_most(source.kinds(), amount as u64);
        let samples = self.samples(from, outcomes);
        let from = &from.spread_by(samples.map_or(outcomes, |(count, _)| count));
        let mut add = |handful: &[i64], ways: BigInt| {
            self.count_step()?;
            let (mut result, mut fits) = (from.clone(), true);
            let row = Rc::make_mut(&mut result.row);
            for (&count, &(loser, gainer)) in handful.iter().zip(moves) {
                if let Some(column) = loser {
                    row[column] -= count;
                }
                match gainer {
                    Some(column) => row[column] = row[column].saturating_add(count),
                    None => fits &= count == 0,
                }
            }
            let sequel = match fits {
                true => Sequel::Options(vec![Prospect::Sure(result)]),
                false => Sequel::Outside(result),
            };
            Ok(lottery.add(BigRational::from_integer(ways), sequel)?)
        };
        let Some((count, mut random)) = samples else {
            source.handfuls(&mut Vec::new(), amount, 1.into(), &mut add)?;
            return Ok(lottery.finish());
        };
        let supplies = match source {
            Source::Dice(_) => None,
            Source::Pile(counts) => {
                Some(Vec::from_iter(counts.iter().map(|count| count.unsigned_abs())))
            }
        };
        let mut handful = vec![0; source.kinds()];
        for _ in 0..count {
            draw_handful(&mut random, supplies.as_deref(), amount as u64, &mut handful);
            add(&Vec::from_iter(handful.iter().map(|&count| count as i64)), 1.into())?;
        }
        Ok(lottery.finish())
    }
}
