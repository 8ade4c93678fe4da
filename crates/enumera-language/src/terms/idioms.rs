//! The terms for what the language could spell in several ways.

use super::{Number, TermBuilder};
use crate::base::fault::Outcome;
use crate::model::term::{Comparison, TermId};

impl TermBuilder {
    pub fn is_positive(&mut self, number: Number) -> Outcome<Number> {
        self.compare(Comparison::Less, Number::Constant(0), number)
    }

    /// That a supply's or a pile's `count` lies from `min` to `max`.
    pub fn amount(&mut self, count: TermId, min: i64, max: i64) -> Outcome<Number> {
        let (count, least, most) =
            (Number::Term(count), Number::Constant(min), Number::Constant(max));
        match min {
            _ if min == max => self.compare(Comparison::Equal, count, most),
            0 => self.compare(Comparison::LessOrEqual, count, most),
            _ => {
                let above = self.compare(Comparison::LessOrEqual, least, count)?;
                let below = self.compare(Comparison::LessOrEqual, count, most)?;
                self.all(&[above, below])
            }
        }
    }

    /// `number in members`, or its opposite, where that needs no comparison with each member: for
    /// three or more consecutive integers, and for `not in []`.
    pub fn in_range(
        &mut self,
        inside: bool,
        number: Number,
        mut members: impl ExactSizeIterator<Item = Option<i64>>,
    ) -> Outcome<Option<Number>> {
        if members.len() == 0 && !inside {
            return self.compare(Comparison::Equal, number, number).map(Some);
        }
        let Some(low) = members.next().flatten().filter(|_| members.len() >= 2) else {
            return Ok(None);
        };
        let follows =
            |last: i64, member: Option<i64>| member.filter(|&own| Some(own) == last.checked_add(1));
        let Some(high) = members.try_fold(low, follows) else { return Ok(None) };
        let (low, high) = (Number::Constant(low), Number::Constant(high));
        let sides = match inside {
            true => [(low, number), (number, high)].map(|(a, b)| (Comparison::LessOrEqual, a, b)),
            false => [(number, low), (high, number)].map(|(a, b)| (Comparison::Less, a, b)),
        };
        let [below, above] = sides.map(|(comparison, a, b)| self.compare(comparison, a, b));
        self.join(inside, &[below?, above?]).map(Some)
    }

    /// The value for the first condition that holds, or else the extra last one. A long chain is
    /// halved, so that its term stays shallow.
    pub fn first_that_holds(
        &mut self,
        conditions: &[Number],
        values: &[Number],
        logical: bool,
    ) -> Outcome<Number> {
        const LONGEST_PLAIN_CHAIN: usize = 16;
        if conditions.is_empty() {
            return Ok(values[0]);
        }
        let split = if conditions.len() > LONGEST_PLAIN_CHAIN { conditions.len() / 2 } else { 1 };
        let early = self.any(&conditions[..split])?;
        let then = self.first_that_holds(&conditions[..split - 1], &values[..split], logical)?;
        let otherwise = self.first_that_holds(&conditions[split..], &values[split..], logical)?;
        if !logical {
            return self.choose(early, then, otherwise);
        }
        let late = self.not(early)?;
        let cases = [self.all(&[early, then])?, self.all(&[late, otherwise])?];
        self.any(&cases)
    }
}
