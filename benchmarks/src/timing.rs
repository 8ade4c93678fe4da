//! Two sides take turns at the same job, so that a change in the machine's speed hits both.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::Instant;

use crate::Result;

/// How many random inputs a row has.
pub const INPUTS: usize = 1 << 20;
/// How many go into one call, or into one buffer.
pub const BATCH: usize = 4096;
const ROUNDS: usize = 7;

/// Median nanoseconds for one item.
pub struct Race {
    pub ours: f64,
    pub peer: f64,
}

/// How our side is called.
#[derive(Clone, Copy)]
pub enum Calls {
    Batched,
    Single,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Round {
    /// Warms up, and checks every result. Its time is ignored.
    Check,
    Timed,
}

/// Does the job once, and gives the nanoseconds for one item.
pub trait Side: FnMut(Round) -> Result<f64> {}

impl<F: FnMut(Round) -> Result<f64>> Side for F {}

pub fn race(mut ours: impl Side, mut peer: impl Side) -> Result<Race> {
    ours(Round::Check)?;
    peer(Round::Check)?;
    let mut times = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        times.0.push(ours(Round::Timed)?);
        times.1.push(peer(Round::Timed)?);
    }
    Ok(Race { ours: median(times.0), peer: median(times.1) })
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The result and the nanoseconds that it took.
pub fn timed<T>(job: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    let result = black_box(job()?);
    Ok((result, start.elapsed().as_nanos() as f64))
}

/// A side that turns `INPUTS` items into `expected`, a batch at a time into one buffer. An item may
/// take several elements of either slice.
pub fn in_batches<I, O: Clone + Default + PartialEq>(
    inputs: &[I],
    expected: &[O],
    mut call: impl FnMut(&[I], &mut [O]) -> Result<()>,
) -> impl Side {
    let mut buffer = vec![O::default(); expected.len() / INPUTS * BATCH];
    move |round| {
        let batches =
            inputs.chunks(inputs.len() / INPUTS * BATCH).zip(expected.chunks(buffer.len()));
        let ((), time) = timed(|| {
            for (batch, expected) in batches {
                call(black_box(batch), black_box(&mut buffer))?;
                ensure(round == Round::Timed || buffer == expected, "a batch has a wrong result")?;
            }
            Ok(())
        })?;
        Ok(time / INPUTS as f64)
    }
}

/// A side that does one job from start to end.
pub fn whole<T: Debug + PartialEq>(expected: T, mut job: impl FnMut() -> Result<T>) -> impl Side {
    move |_| {
        let (result, time) = timed(&mut job)?;
        if result != expected {
            return Err(format!("got {result:?} instead of {expected:?}").into());
        }
        Ok(time)
    }
}

pub fn ensure(holds: bool, complaint: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(complaint.into()) }
}

pub fn random_indices(count: u64) -> Vec<u64> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..INPUTS).map(|_| rng.u64(..count)).collect()
}

pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s "), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) = units.into_iter().find(|unit| nanoseconds >= unit.0).unwrap_or((1.0, "ns"));
    format!("{:.1} {unit}", nanoseconds / size)
}
