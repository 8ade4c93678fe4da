//! Samples, and the parts of an estimate.

use std::ops::Range;

use enumera::{BigUint, Estimate, Position, Space};
use pyo3::prelude::*;

use crate::failure::{LimitError, Listener, OrRaise};

/// Samples drawn between two looks at the clock.
const BLOCK: u64 = 256;

pub fn draw(space: &Space, seed: u64, numbers: Range<u64>) -> PyResult<Vec<Position>> {
    let sampler = space.sampler(seed).or_raise()?;
    let (mut positions, mut block, mut listener) = (Vec::new(), Vec::new(), Listener::start());
    for start in numbers.clone().step_by(BLOCK as usize) {
        listener.listen()?;
        sampler.fill(start..numbers.end.min(start.saturating_add(BLOCK)), &mut block).or_raise()?;
        positions.append(&mut block);
    }
    Ok(positions)
}

pub fn draw_distinct(space: &Space, seed: u64, n: u64) -> PyResult<Vec<Position>> {
    let stream = space.sampler(seed).and_then(|sampler| sampler.distinct(n)).or_raise()?;
    let mut listener = Listener::start();
    stream.map(|position| listener.listen().and(position.or_raise())).collect()
}

#[pyclass(frozen, module = "enumera._native")]
pub struct Estimator(pub enumera::Estimator);

#[pymethods]
impl Estimator {
    /// How many of these samples pass, worked out on one thread.
    fn accepted(&self, py: Python<'_>, start: u64, stop: u64) -> PyResult<u64> {
        // Python or Dask shares out the work. And rayon's global pool would not survive a `fork`.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let pool =
            pool.map_err(|error| LimitError::new_err(format!("cannot start a thread: {error}")))?;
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
