//! Counts beyond exact reach: uniform samples of an exact space, judged one by one.
//!
//! Sample number i depends on the seed and i alone. So the numbers can be split among threads or
//! machines in any way, and any prefix of them is a fair sample too.

mod classmates;
mod estimator;
mod selection;

use crate::{BigUint, Error, ErrorKind, Result, Space, interval};
pub use classmates::Classmates;
pub use estimator::Estimator;
pub use selection::Selection;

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
    /// `samples` samples of `seed`. For [a deck, a bag or dice](Space::deals_fairly) it is their
    /// weighted count. It works on the current rayon pool.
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
        let estimator = self.estimator(test, seed)?;
        Estimate::new(&estimator.total()?, estimator.accepted(0..samples)?, samples, confidence)
    }

    /// For an estimate in parts, to show progress or to share out the work. Add up the parts and
    /// give them to [`Estimate::new`], with the [total](Estimator::total).
    pub fn estimator(&self, test: &str, seed: u64) -> Result<Estimator> {
        let definition = self.with_test(test)?;
        Ok(Estimator::new(self.sampler(seed)?, definition))
    }
}
