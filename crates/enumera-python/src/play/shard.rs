//! One range of a search on a cluster. News travels as arrays.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use enumera::ShardTask;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use super::Game;
use super::pool::on_threads;
use crate::failure::OrRaise;

/// A call to a worker takes milliseconds, so each does this much, or until it has this much news.
const TURN: Duration = Duration::from_millis(300);
const MOST_NEWS: usize = 1 << 22;

type News<'py> = Vec<Bound<'py, PyArray1<u64>>>;

#[pyclass(module = "enumera._native")]
pub struct Shard {
    inner: enumera::Shard,
    threads: usize,
}

#[pymethods]
impl Shard {
    /// `solve_all` is `None` to reach, as far as `depth`.
    #[new]
    fn new(
        py: Python<'_>,
        game: &Game,
        solve_all: Option<bool>,
        depth: Option<u32>,
        place: (u64, u64),
        threads: usize,
    ) -> PyResult<Self> {
        let task = solve_all.map_or(ShardTask::Reach { depth }, |all| ShardTask::Solve { all });
        Ok(Self {
            inner: on_threads(py, threads, || {
                enumera::Shard::new(&game.inner, task, place.0, place.1)
            })?,
            threads,
        })
    }

    fn deliver(&mut self, news: PyReadonlyArray1<'_, u64>) -> PyResult<()> {
        self.inner.deliver(news.as_slice()?);
        Ok(())
    }

    /// Whether the ply is done here, and the news for each part.
    fn work<'py>(&mut self, py: Python<'py>) -> PyResult<(bool, News<'py>)> {
        let (started, shard) = (Instant::now(), &mut self.inner);
        let (is_done, news) = on_threads(py, self.threads, || {
            let (mut is_done, mut news) = shard.work()?;
            while !is_done
                && started.elapsed() < TURN
                && news.iter().map(Vec::len).sum::<usize>() < MOST_NEWS
            {
                let more;
                (is_done, more) = shard.work()?;
                news.iter_mut().zip(more).for_each(|(own, more)| own.extend(more));
            }
            Ok((is_done, news))
        })?;
        Ok((is_done, news.into_iter().map(|own| own.into_pyarray(py)).collect()))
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

#[pyfunction]
pub fn check_writable(path: PathBuf) -> PyResult<()> {
    enumera::Shard::check_writable(&path).or_raise()
}

/// `blocks` gives lists of blocks. If it raises, no file is written.
#[pyfunction]
pub fn join_shards(
    path: PathBuf,
    headers: Vec<String>,
    blocks: Bound<'_, PyIterator>,
) -> PyResult<()> {
    let mut raised = None;
    let blocks = blocks.map(|some| {
        some.and_then(|some| some.extract()).map_err(|error| raised = Some(error)).ok()
    });
    let joined = enumera::Shard::join(&path, &headers, blocks);
    raised.map_or(joined.or_raise(), Err)
}
