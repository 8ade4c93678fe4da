//! Judges samples by a test, on all threads.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::Classmates;
use crate::model::definition::Definition;
use crate::model::evaluate::Evaluator;
use crate::{BigUint, Position, Result, Sampler};

/// The most samples that a thread takes at once.
const BATCH: u64 = 512;

/// A condition and a seed's stream of samples. Cheap to clone, `Send + Sync`.
#[derive(Clone)]
pub struct Estimator {
    sampler: Sampler,
    test: Arc<str>,
    /// Its only query is the test.
    evaluator: Arc<Evaluator>,
    classmates: Classmates,
}

impl Sampler {
    /// As [`Space::estimator`](crate::Space::estimator), on this stream. A weighted one estimates a
    /// share of the [weighted count](crate::Space::weighted_count).
    pub fn estimator(&self, test: &str) -> Result<Estimator> {
        Ok(Estimator::new(self.clone(), self.space().with_test(test)?))
    }
}

impl Estimator {
    /// The only query of `definition` is the test.
    pub(super) fn new(sampler: Sampler, definition: Definition) -> Self {
        Estimator {
            classmates: Classmates::new(sampler.space()),
            sampler,
            test: definition.queries[0].text.as_str().into(),
            evaluator: Arc::new(Evaluator::new(Arc::new(definition))),
        }
    }

    /// What the share that passes is a share of: the [total](Sampler::total) of its stream.
    pub fn total(&self) -> Result<BigUint> {
        self.sampler.total()
    }

    /// How many of the samples with these numbers pass. It works on the current rayon pool.
    ///
    /// Under a symmetry, a test that is seen to differ within a class is an
    /// [`ErrorKind::Symmetry`] error.
    pub fn accepted(&self, numbers: Range<u64>) -> Result<u64> {
        let mut accepted = 0;
        self.judge_all(numbers, |_| (), |passed| accepted += passed.len() as u64)?;
        Ok(accepted)
    }

    /// Those of the samples with these numbers that pass, in order.
    pub(super) fn passing(&self, numbers: Range<u64>) -> Result<Vec<Position>> {
        let mut positions = Vec::new();
        self.judge_all(numbers, Position::clone, |passed| positions.extend(passed))?;
        Ok(positions)
    }

    pub(super) fn test(&self) -> &str {
        &self.test
    }

    /// Hands `take` what `keep` makes of the samples that pass, batch by batch in order.
    fn judge_all<T: Send>(
        &self,
        numbers: Range<u64>,
        keep: fn(&Position) -> T,
        mut take: impl FnMut(Vec<T>),
    ) -> Result<()> {
        let threads = rayon::current_num_threads() as u64;
        // In rounds, so that a failure is the earliest one whatever the threads, and comes soon.
        for round in split(numbers, 64 * threads * BATCH) {
            let size = (round.end - round.start).div_ceil(4 * threads).min(BATCH);
            let results: Vec<Result<Vec<T>>> = Vec::from_iter(split(round, size))
                .into_par_iter()
                .map_init(Vec::new, |positions, batch| self.judge(batch, positions, keep))
                .collect();
            results.into_iter().try_for_each(|passed| passed.map(&mut take))?;
        }
        Ok(())
    }

    fn judge<T>(
        &self,
        numbers: Range<u64>,
        positions: &mut Vec<Position>,
        keep: fn(&Position) -> T,
    ) -> Result<Vec<T>> {
        self.sampler.fill(numbers.clone(), positions)?;
        let passes = |position: &Position| self.evaluator.query(0, position.row()) == Some(1);
        let mut passed = Vec::new();
        for (number, position) in numbers.zip(positions.iter()) {
            let verdict = passes(position);
            for classmate in self.classmates.of(number, position) {
                let classmate = classmate?;
                if passes(&classmate) != verdict {
                    let test = format!("`{}`", self.test);
                    return Err(Classmates::disagreement(&test, verdict, position, &classmate));
                }
            }
            passed.extend(verdict.then(|| keep(position)));
        }
        Ok(passed)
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
