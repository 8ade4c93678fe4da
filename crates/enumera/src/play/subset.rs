//! A gapless index of some of the numbers below a bound, and uniform draws from such an index.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use enumera_index::UniformStream;
use enumera_play::retrograde::table::{Marks, UNIT};

use super::game::Game;
use crate::{BigUint, Error, ErrorKind, Position, Result};

pub(super) struct Subset {
    marks: Marks,
    /// How many are marked before each unit, and last how many in all.
    before: Vec<u64>,
}

impl Subset {
    pub fn new(marks: Marks) -> Subset {
        let mut before = vec![0];
        for unit in 0..marks.units() {
            let words = marks.unit(unit).iter();
            let size: u64 = words.map(|word| u64::from(word.load(Relaxed).count_ones())).sum();
            before.push(before[unit] + size);
        }
        Subset { marks, before }
    }

    pub fn len(&self) -> u64 {
        self.before[self.marks.units()]
    }

    pub fn rank(&self, number: u64) -> Option<u64> {
        let unit = (number / UNIT) as usize;
        Some(self.before[unit] + self.marks.marked(unit).position(|own| own == number)? as u64)
    }

    pub fn unrank(&self, rank: u64) -> Option<u64> {
        let unit = self.before.partition_point(|&before| before <= rank) - 1;
        let within =
            usize::try_from(rank - self.before[unit]).ok().filter(|_| rank < self.len())?;
        self.marks.marked(unit).nth(within)
    }
}

impl Game {
    /// These draws of a seed's stream, each below `count`. `why_none` is for a count of 0.
    pub(super) fn draw_indices(
        &self,
        count: u64,
        seed: u64,
        numbers: Range<u64>,
        why_none: &str,
    ) -> Result<Vec<BigUint>> {
        if count == 0 {
            return Err(Error::new(
                ErrorKind::Index,
                format!("there is nothing to sample: {why_none}"),
            ));
        }
        let bytes = usize::try_from(numbers.end.saturating_sub(numbers.start))
            .unwrap_or(usize::MAX)
            .saturating_mul(56 + size_of::<Position>() + 8 * self.space().schema().width());
        self.budget().check(bytes)?;
        let stream = UniformStream::new(seed, count.into());
        let mut draws = stream.draws(numbers.start);
        Ok(numbers.map(|_| draws.next()).collect())
    }
}
