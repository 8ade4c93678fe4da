//! Judges samples by a test, on all threads.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::model::definition::Definition;
use crate::model::evaluate::Evaluator;
use crate::{Error, ErrorKind, Position, Result, Sampler, Setting, Symmetry};

/// The most members of a group that samples are held against.
const MOST_MEMBERS: usize = 1024;
/// The most samples that a thread takes at once.
const BATCH: u64 = 512;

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
        let members = sampler.space().symmetries().skip(1);
        let stride = members.len().div_ceil(MOST_MEMBERS).max(1);
        Estimator {
            members: members.step_by(stride).collect(),
            sampler,
            test: definition.queries[0].text.as_str().into(),
            evaluator: Arc::new(Evaluator::new(Arc::new(definition))),
        }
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
            for member in self.members_for(number) {
                let image = member.apply(position)?;
                if passes(&image) != verdict {
                    let (yes, no) = if verdict { (position, &image) } else { (&image, position) };
                    return Err(self.differs_within_a_class(yes, no));
                }
            }
            passed.extend(verdict.then(|| keep(position)));
        }
        Ok(passed)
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
