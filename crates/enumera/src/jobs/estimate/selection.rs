//! A seed's stream of samples, less those that fail a test or repeat an earlier one.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::estimator::Estimator;
use crate::base::budget::Budget;
use crate::base::clock::Instant;
use crate::play::{Search, SearchTest};
use crate::space::sample_key;
use crate::{Error, ErrorKind, Position, Result, Sampler, Setting};

/// Rounds of samples grow until they take about this long, which is how soon a limit is heard.
const ROUND: Duration = Duration::from_millis(50);
/// The most numbers that the positions of one round may take.
const MOST_NUMBERS: u64 = 1 << 19;
/// After this many samples in vain, it is worth a short try at showing that no more will come.
const PATIENCE: u64 = 1 << 20;

/// The first samples of a stream that are wanted, in batches. See [`Sampler::select`].
///
/// A batch takes a moment and may be empty, so a caller can show progress between two. The model's
/// timeout holds for all of them together.
pub struct Selection {
    sampler: Sampler,
    test: Option<Estimator>,
    /// A test that needs a search, in the place of the other.
    searched: Option<SearchTest>,
    seen: Option<(FxHashSet<Box<[u8]>>, usize)>,
    budget: Budget,
    wanted: u64,
    found: u64,
    tried: u64,
    /// How many will have been tried when patience runs out. It does so once.
    deadline: Option<u64>,
    round: u64,
}

impl Sampler {
    /// The first `n` samples that pass `test`, if there is one, and with `distinct` differ from one
    /// another. The test is judged on each sample and never compiled, so it may be as hard as it
    /// likes. The work is done on the current rayon pool.
    ///
    /// ```
    /// let sampler = enumera::Model::load("magic")?.space()?.weighted_sampler(1)?;
    /// let batches = sampler.select(5, Some("count(land) == 3"), false)?;
    /// assert_eq!(batches.collect::<Result<Vec<_>, _>>()?.concat().len(), 5);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn select(&self, n: u64, test: Option<&str>, distinct: bool) -> Result<Selection> {
        let read = |test| match self.estimator(test) {
            Err(_) if SearchTest::is_needed_for(self.space(), test) => {
                let message = "the test asks about the value of a position, which takes a search to some depth";
                Err(Error::new(ErrorKind::Model, message).about(Setting::Depth))
            }
            read => read,
        };
        let test = test.map(read).transpose()?;
        if distinct {
            self.check_distinct(n)?;
        }
        Ok(Selection {
            sampler: self.clone(),
            test,
            searched: None,
            seen: distinct.then(Default::default),
            budget: Budget::new(&self.space().model().limits),
            wanted: n,
            found: 0,
            tried: 0,
            deadline: Some(PATIENCE),
            round: 16,
        })
    }

    /// The same for a test that may ask for `value`, `distance` and `best_moves`, as the search
    /// proves them. Its game is of this sampler's space. Samples outside play are skipped.
    pub fn select_by_search(
        &self,
        n: u64,
        test: &str,
        distinct: bool,
        search: Search,
    ) -> Result<Selection> {
        let searched = Some(SearchTest::new(test, search)?);
        Ok(Selection { searched, ..self.select(n, None, distinct)? })
    }
}

impl Selection {
    /// How many samples of the stream have been looked at.
    pub fn tried(&self) -> u64 {
        self.tried
    }

    fn next_round(&mut self) -> Result<Vec<Position>> {
        let Self { found, wanted, tried, .. } = *self;
        self.budget.set_steps(found as usize, wanted as usize);
        self.budget.check(self.seen.as_ref().map_or(0, |seen| seen.1)).map_err(|error| {
            error.continued(&format!(" after {tried} samples, with {found} of the {wanted} found"))
        })?;
        if self.deadline.take_if(|deadline| tried > *deadline).is_some() {
            self.refuse_if_hopeless()?;
        }
        let (start, numbers) = (Instant::now(), tried..tried.saturating_add(self.round));
        let mut positions = Vec::new();
        match &self.test {
            Some(test) => positions = test.passing(numbers.clone())?,
            None => self.sampler.fill(numbers.clone(), &mut positions)?,
        }
        let passed = positions.len() as u64;
        if let Some(test) = &mut self.searched {
            positions = test.passing(positions)?;
        }
        if let Some((seen, bytes)) = &mut self.seen {
            positions.retain(|position| {
                let key = sample_key(position);
                let (own_bytes, is_new) = (64 + key.len(), seen.insert(key));
                *bytes += if is_new { own_bytes } else { 0 };
                is_new
            });
        }
        positions.truncate((wanted - found).try_into().unwrap_or(usize::MAX));
        (self.tried, self.found) = (numbers.end, found + positions.len() as u64);
        if !positions.is_empty() {
            self.deadline = self.deadline.map(|_| self.tried.saturating_add(PATIENCE));
        }
        let width = self.sampler.space().schema().width() as u64 + 4;
        if start.elapsed() < ROUND / 2 && 2 * passed * width < MOST_NUMBERS {
            self.round = self.round.saturating_mul(2);
        }
        Ok(positions)
    }

    fn refuse_if_hopeless(&self) -> Result<()> {
        let Some(test) = self.test.as_ref().map(Estimator::test) else { return Ok(()) };
        let needed = if self.seen.is_some() { self.wanted } else { 1 };
        let message = match self.sampler.space().count_if_quick(test)? {
            Some(0) => format!("there is nothing to sample: no position passes the test `{test}`"),
            Some(count) if count < needed => {
                format!(
                    "cannot draw {needed} different samples: only {count} pass the test `{test}`"
                )
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::Index, message))
    }
}

impl Iterator for Selection {
    type Item = Result<Vec<Position>>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.found < self.wanted).then(|| self.next_round().inspect_err(|_| self.wanted = 0))
    }
}

impl std::fmt::Debug for Selection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Selection").field("tried", &self.tried).finish_non_exhaustive()
    }
}
