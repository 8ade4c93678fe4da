//! Counts beyond exact reach: uniform samples of an exact space, judged one by one.
//!
//! Sample number i depends on the seed and i alone. So the numbers can be split among threads or
//! machines in any way, and any prefix of them is a fair sample too.

mod interval;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::model::definition::QueryKind;
use crate::model::evaluate::Evaluator;
use crate::{BigUint, Error, ErrorKind, Position, Result, Sampler, Setting, Space, Symmetry};

/// The most members of a group that samples are held against.
const MOST_MEMBERS: usize = 1024;
/// The most samples that a thread takes at once.
const BATCH: u64 = 512;

/// About how many positions pass a test, with an exact (Clopper-Pearson) confidence interval.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The count times the share of samples that passed, to the nearest whole number.
    pub estimate: BigUint,
    /// The interval's lower end, rounded down.
    pub low: BigUint,
    /// The interval's upper end, rounded up.
    pub high: BigUint,
    /// The least chance that an interval made this way covers the true number.
    pub confidence: f64,
    /// How many samples passed.
    pub accepted: u64,
    /// How many samples were judged.
    pub samples: u64,
}

impl Estimate {
    /// The estimate for a space of `count` positions, when `accepted` of `samples` uniform samples
    /// have passed. There must be a sample, and `confidence` must lie between 0 and 1.
    ///
    /// ```
    /// let estimate = enumera::Estimate::new(&1000u32.into(), 5, 10, 0.95)?;
    /// assert_eq!([estimate.low, estimate.high], [187u32.into(), 813u32.into()]);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn new(count: &BigUint, accepted: u64, samples: u64, confidence: f64) -> Result<Estimate> {
        check_request(samples, confidence)?;
        let Some(rejected) = samples.checked_sub(accepted) else {
            let message = format!("{accepted} samples cannot have passed out of {samples}");
            return Err(Error::new(ErrorKind::Model, message));
        };
        let tail = (1.0 - confidence) / 2.0;
        Ok(Estimate {
            estimate: (count * accepted + samples / 2) / samples,
            low: interval::lower_bound(count, accepted, rejected, tail),
            high: count - interval::lower_bound(count, rejected, accepted, tail),
            confidence,
            accepted,
            samples,
        })
    }
}

fn check_request(samples: u64, confidence: f64) -> Result<()> {
    let message = if samples == 0 {
        "an estimate needs at least 1 sample".to_owned()
    } else if confidence > 0.0 && confidence < 1.0 {
        return Ok(());
    } else {
        format!("the confidence must lie between 0 and 1, such as 0.99, but is {confidence}")
    };
    Err(Error::new(ErrorKind::Model, message))
}

impl Space {
    /// Estimates how many positions, or classes, meet the condition `test`, from the first
    /// `samples` samples of `seed`. It works on the current rayon pool.
    ///
    /// ```
    /// let space = enumera::Model::built_in("chess960")?.space()?;
    /// let estimate = space.estimate("has(queen, light)", 10_000, 1, 0.999)?;
    /// assert!((estimate.low..=estimate.high).contains(&480u32.into()));
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn estimate(
        &self,
        test: &str,
        samples: u64,
        seed: u64,
        confidence: f64,
    ) -> Result<Estimate> {
        check_request(samples, confidence)?;
        let accepted = self.estimator(test, seed)?.accepted(0..samples)?;
        Estimate::new(&self.count()?, accepted, samples, confidence)
    }

    /// For an estimate in parts, to show progress or to share out the work. Add up the parts and
    /// give them to [`Estimate::new`].
    pub fn estimator(&self, test: &str, seed: u64) -> Result<Estimator> {
        let definition = self.with_test(test)?;
        if definition.queries[0].kind != QueryKind::Condition {
            let message = format!("the test `{test}` is not a condition; compare it with a value");
            return Err(Error::new(ErrorKind::Model, message));
        }
        let members = self.symmetries().skip(1);
        let stride = members.len().div_ceil(MOST_MEMBERS).max(1);
        Ok(Estimator {
            sampler: self.sampler(seed)?,
            test: test.into(),
            evaluator: Arc::new(Evaluator::new(Arc::new(definition))),
            members: members.step_by(stride).collect(),
        })
    }
}

/// A condition and a seed's stream of samples. Cheap to clone, `Send + Sync`.
#[derive(Clone)]
pub struct Estimator {
    sampler: Sampler,
    test: Arc<str>,
    /// Its only query is the test.
    evaluator: Arc<Evaluator>,
    /// Members of the group other than the identity.
    members: Arc<[Symmetry]>,
}

impl Estimator {
    /// How many of the samples with these numbers pass. It works on the current rayon pool.
    ///
    /// Under a symmetry, a test that is seen to differ within a class is an
    /// [`ErrorKind::Symmetry`] error.
    pub fn accepted(&self, numbers: Range<u64>) -> Result<u64> {
        let threads = rayon::current_num_threads() as u64;
        let mut accepted = 0;
        // In rounds, so that a failure is the earliest one whatever the threads, and comes soon.
        for round in split(numbers, 64 * threads * BATCH) {
            let size = (round.end - round.start).div_ceil(4 * threads).min(BATCH);
            let results: Vec<Result<u64>> = Vec::from_iter(split(round, size))
                .into_par_iter()
                .map_init(Vec::new, |positions, batch| self.judge(batch, positions))
                .collect();
            accepted += results.into_iter().sum::<Result<u64>>()?;
        }
        Ok(accepted)
    }

    fn judge(&self, numbers: Range<u64>, positions: &mut Vec<Position>) -> Result<u64> {
        self.sampler.fill(numbers.clone(), positions)?;
        let passes = |position: &Position| self.evaluator.query(0, position.row()) == Some(1);
        let mut accepted = 0;
        for (number, position) in numbers.zip(positions.iter()) {
            let verdict = passes(position);
            for member in self.members_for(number) {
                let image = member.apply(position)?;
                if passes(&image) != verdict {
                    let (yes, no) = if verdict { (position, &image) } else { (&image, position) };
                    return Err(self.differs_within_a_class(yes, no));
                }
            }
            accepted += u64::from(verdict);
        }
        Ok(accepted)
    }

    /// The proof that the test is the same across a class gives up on hard tests, so samples also
    /// take turns with the members. The first try many, which finds most faults at once.
    fn members_for(&self, number: u64) -> impl Iterator<Item = &Symmetry> {
        let members = self.members.len();
        let tries = members.min(if number < 1024 { 32 } else { 1 });
        let first = (number % members.max(1) as u64) as usize * tries;
        (first..first + tries).map(move |member| &self.members[member % members])
    }

    fn differs_within_a_class(&self, yes: &Position, no: &Position) -> Error {
        let test = &self.test;
        let message = format!(
            "`{test}` differs within a class, so it cannot judge classes\n  \
             it holds for: {yes}\n  but not for:  {no}\n\
             Use a test that the symmetries keep, or work with positions instead of classes."
        );
        Error::new(ErrorKind::Symmetry, message).about(Setting::UpTo)
    }
}

impl std::fmt::Debug for Estimator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Estimator").field("test", &self.test).finish_non_exhaustive()
    }
}

fn split(Range { start, end }: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    (start..end).step_by(size as usize).map(move |from| from..end.min(from.saturating_add(size)))
}
