//! One range of a search on a cluster. Messages travel as arrays.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use enumera::front_end::{self, ShardTask};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use super::Game;
use super::pool::{on_threads, on_threads_until};
use crate::failure::{ModelError, OrRaise};

/// A call to a worker takes milliseconds, so each does this much, or until it has this many messages.
const TURN: Duration = Duration::from_millis(300);
const MOST_MESSAGES: usize = 1 << 22;

type Messages<'py> = Vec<Bound<'py, PyArray1<u64>>>;

#[pyclass(module = "enumera._native")]
pub struct Shard {
    inner: front_end::Shard,
    threads: usize,
}

/// `solving` is whether to cover all and to keep distances, or `None` to reach as far as `depth`.
fn task(solving: Option<(bool, bool)>, depth: Option<u32>) -> ShardTask {
    let solve = |(all, has_distances)| ShardTask::Solve { all, has_distances };
    solving.map_or(ShardTask::Reach { depth }, solve)
}

#[pymethods]
impl Shard {
    #[new]
    fn new(
        py: Python<'_>,
        game: &Game,
        solving: Option<(bool, bool)>,
        depth: Option<u32>,
        place: (u64, u64),
        threads: usize,
    ) -> PyResult<Self> {
        let task = task(solving, depth);
        Ok(Self {
            inner: on_threads(py, threads, || {
                front_end::Shard::new(&game.inner, task, place.0, place.1)
            })?,
            threads,
        })
    }

    fn deliver(&mut self, messages: PyReadonlyArray1<'_, u64>) -> PyResult<()> {
        self.inner.deliver(messages.as_slice()?);
        Ok(())
    }

    /// Whether the ply is done here, and the messages for each part.
    fn work<'py>(&mut self, py: Python<'py>) -> PyResult<(bool, Messages<'py>)> {
        let (started, shard) = (Instant::now(), &mut self.inner);
        let (is_done, messages) = on_threads(py, self.threads, || {
            let (mut is_done, mut messages) = shard.work()?;
            while !is_done
                && started.elapsed() < TURN
                && messages.iter().map(Vec::len).sum::<usize>() < MOST_MESSAGES
            {
                let more;
                (is_done, more) = shard.work()?;
                messages.iter_mut().zip(more).for_each(|(own, more)| own.extend(more));
            }
            Ok((is_done, messages))
        })?;
        Ok((is_done, messages.into_iter().map(|own| own.into_pyarray(py)).collect()))
    }

    fn next_ply(&mut self) -> PyResult<bool> {
        self.inner.next_ply().or_raise()
    }

    fn turn_back(&mut self, py: Python<'_>) -> PyResult<()> {
        on_threads(py, self.threads, || self.inner.turn_back())
    }

    fn by_depth(&self) -> Vec<u64> {
        self.inner.by_depth().to_vec()
    }

    fn report(&self, py: Python<'_>) -> PyResult<(String, u64)> {
        on_threads(py, self.threads, || self.inner.report())
    }

    fn blocks(&self, py: Python<'_>, first: u64, count: u64) -> PyResult<Vec<Vec<u8>>> {
        on_threads(py, self.threads, || self.inner.blocks(first, count))
    }
}

/// All of a search, which one worker has done by blocks.
#[pyclass(module = "enumera._native")]
pub struct WholeShard {
    inner: front_end::WholeShard,
    threads: usize,
}

#[pymethods]
impl WholeShard {
    /// No signal reaches a worker, so it calls `listen` now and then, and stops if that raises.
    #[staticmethod]
    fn attempt(
        py: Python<'_>,
        game: &Game,
        solving: Option<(bool, bool)>,
        depth: Option<u32>,
        threads: usize,
        listen: Py<PyAny>,
    ) -> PyResult<Option<Self>> {
        let attempt = || front_end::WholeShard::attempt(&game.inner, task(solving, depth));
        let listen = |py: Python<'_>| listen.call0(py).map(drop);
        Ok(on_threads_until(py, threads, listen, attempt)?.map(|inner| Self { inner, threads }))
    }

    fn by_depth(&self) -> Vec<u64> {
        self.inner.by_depth().to_vec()
    }

    fn report(&self) -> PyResult<(String, u64)> {
        self.inner.report().or_raise()
    }

    fn blocks(&self, py: Python<'_>, first: u64, count: u64) -> PyResult<Vec<Vec<u8>>> {
        on_threads(py, self.threads, || self.inner.blocks(first, count))
    }
}

/// The claim on the file of a solve, which lasts until it is written or closed.
#[pyclass(module = "enumera._native")]
pub struct SolutionFile(Option<front_end::SolutionFile>);

#[pymethods]
impl SolutionFile {
    #[new]
    fn claim(
        py: Python<'_>,
        game: &Game,
        solving: (bool, bool),
        path: PathBuf,
        force: bool,
    ) -> PyResult<Self> {
        let file =
            py.detach(|| front_end::Shard::claim(&game.inner, solving, &path, force)).or_raise()?;
        if !file.is_file() {
            let message = "a solve on a cluster reads its solution back, so `out` must be a file";
            return Err(ModelError::new_err(message));
        }
        Ok(Self(Some(file)))
    }

    /// `blocks` gives lists of blocks. If it raises, no file is written.
    fn write(&mut self, reports: Vec<String>, blocks: Bound<'_, PyIterator>) -> PyResult<()> {
        let file = self.0.take().ok_or_else(|| ModelError::new_err("the file is closed"))?;
        let mut raised = None;
        let blocks = blocks.map(|some| {
            some.and_then(|some| some.extract()).map_err(|error| raised = Some(error)).ok()
        });
        let joined = front_end::Shard::join(file, &reports, blocks);
        raised.map_or(joined.or_raise(), Err)
    }

    fn close(&mut self) {
        self.0 = None;
    }
}
