//! Samples, and the parts of an estimate.

use std::ops::Range;

use enumera::{BigUint, Estimate, Position, Sampler, Space};
use pyo3::prelude::*;

use crate::engine::Engine;
use crate::failure::{LimitError, Listener, OrRaise};

/// Samples drawn between two looks at the clock.
const BLOCK: u64 = 256;

/// A seed, and whether the samples are weighted.
#[derive(FromPyObject)]
pub struct Stream(u64, bool);

impl Stream {
    pub fn open(self, space: &Space) -> PyResult<Sampler> {
        let Stream(seed, weighted) = self;
        if weighted { space.weighted_sampler(seed) } else { space.uniform_sampler(seed) }.or_raise()
    }
}

/// Python or Dask shares out the work. And rayon's global pool would not survive a `fork`.
fn one_thread() -> PyResult<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.map_err(|error| LimitError::new_err(format!("cannot start a thread: {error}")))
}

pub fn draw(sampler: &Sampler, numbers: Range<u64>) -> PyResult<Vec<Position>> {
    let (mut positions, mut block, mut listener) = (Vec::new(), Vec::new(), Listener::start());
    for start in numbers.clone().step_by(BLOCK as usize) {
        listener.listen()?;
        sampler.fill(start..numbers.end.min(start.saturating_add(BLOCK)), &mut block).or_raise()?;
        positions.append(&mut block);
    }
    Ok(positions)
}

pub fn select(
    sampler: &Sampler,
    n: u64,
    test: Option<&str>,
    distinct: bool,
) -> PyResult<Vec<Position>> {
    let (pool, mut positions, mut listener) = (one_thread()?, Vec::new(), Listener::start());
    let mut selection = sampler.select(n, test, distinct).or_raise()?;
    while let Some(batch) =
        if test.is_some() { pool.install(|| selection.next()) } else { selection.next() }
    {
        listener.listen()?;
        positions.extend(batch.or_raise()?);
    }
    Ok(positions)
}

/// Whether samples are fair deals unless the caller says otherwise.
#[pyfunction]
pub fn deals_fairly(engine: &Engine) -> bool {
    engine.space.deals_fairly()
}

/// Holds a Python function to one verdict for each class.
#[pyclass(frozen, module = "enumera._native")]
pub struct Classmates(enumera::Classmates);

#[pymethods]
impl Classmates {
    #[new]
    fn new(engine: &Engine) -> Self {
        Self(enumera::Classmates::new(&engine.space))
    }

    /// The verdict of `test` on sample number `number`, if others of its class get the same.
    fn verdict(
        &self,
        engine: &Engine,
        test: &Bound<'_, PyAny>,
        number: u64,
        sample: &Bound<'_, crate::position::Position>,
    ) -> PyResult<bool> {
        let verdict: bool = test.call1((sample,))?.extract()?;
        let sample = &sample.get().inner;
        for classmate in self.0.of(number, sample) {
            let classmate = classmate.or_raise()?;
            if test.call1((engine.wrap(test.py(), classmate.clone()),))?.extract::<bool>()?
                != verdict
            {
                let error =
                    enumera::Classmates::disagreement("the test", verdict, sample, &classmate);
                return Err(error).or_raise();
            }
        }
        Ok(verdict)
    }
}

#[pyclass(frozen, module = "enumera._native")]
pub struct Estimator(pub enumera::Estimator);

#[pymethods]
impl Estimator {
    /// How many of these samples pass, worked out on one thread.
    fn accepted(&self, py: Python<'_>, start: u64, stop: u64) -> PyResult<u64> {
        let pool = one_thread()?;
        py.detach(|| pool.install(|| self.0.accepted(start..stop))).or_raise()
    }
}

/// The estimate, and the ends of its interval.
#[pyfunction]
pub fn interval(
    count: BigUint,
    accepted: u64,
    samples: u64,
    confidence: f64,
) -> PyResult<(BigUint, BigUint, BigUint)> {
    let Estimate { estimate, low, high, .. } =
        Estimate::new(&count, accepted, samples, confidence).or_raise()?;
    Ok((estimate, low, high))
}
