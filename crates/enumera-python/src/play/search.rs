//! Searches from positions of a game.

use enumera::{Best, BestOptions, Proof};
use pyo3::prelude::*;

use super::pool::on_threads;
use super::{Game, MoveParts, move_parts};
use crate::position::Position;
use crate::sampling::Stream;

/// The value, the distance, the depth and the expected points.
type ProofParts = (String, Option<u32>, Option<u32>, Option<i64>);

/// The proof, a best move, the line, and why the search has stopped early.
type BestParts = (ProofParts, Option<MoveParts>, Vec<MoveParts>, Option<String>);

/// The depth, and whether the distance is wanted.
#[derive(FromPyObject)]
pub struct Options(Option<u32>, bool);

impl From<Options> for BestOptions {
    fn from(Options(depth, has_distance): Options) -> Self {
        let options = depth.into_iter().fold(BestOptions::default(), BestOptions::depth);
        if has_distance { options } else { options.no_distance() }
    }
}

fn proof_parts(Proof { value, distance, depth, expected, .. }: Proof) -> ProofParts {
    (value.map_or("unknown".into(), |value| value.to_string()), distance, depth, expected)
}

#[pyfunction]
pub fn best(
    py: Python<'_>,
    game: &Game,
    position: &Position,
    options: Options,
    threads: usize,
) -> PyResult<BestParts> {
    let Best { proof, best_move, line, stopped, .. } =
        on_threads(py, threads, || game.inner.best(&position.inner, options.into()))?;
    let parts = |made| move_parts(py, &game.engine, made);
    let line = line.into_iter().map(parts).collect();
    Ok((proof_parts(proof), best_move.map(parts), line, stopped.map(|error| error.to_string())))
}

/// A proof for each position, and why the search has stopped early.
#[pyfunction]
pub fn prove(
    py: Python<'_>,
    game: &Game,
    positions: Vec<PyRef<'_, Position>>,
    options: Options,
    threads: usize,
) -> PyResult<(Vec<ProofParts>, Option<String>)> {
    let positions = Vec::from_iter(positions.iter().map(|position| position.inner.clone()));
    let found = on_threads(py, threads, || game.inner.search(options.into())?.prove(&positions))?;
    let stopped = found.stopped.map(|error| error.to_string());
    Ok((found.proofs.into_iter().map(proof_parts).collect(), stopped))
}

/// The first samples that pass a test about their values within `depth` moves.
#[pyfunction]
pub fn compose(
    py: Python<'_>,
    game: &Game,
    stream: Stream,
    wanted: (u64, bool),
    test: (String, u32),
    threads: usize,
) -> PyResult<Vec<Position>> {
    let ((n, distinct), (test, depth)) = (wanted, test);
    let sampler = stream.open(game.inner.space())?;
    let batches: Vec<_> = on_threads(py, threads, || {
        let search = game.inner.search(BestOptions::default().depth(depth))?;
        sampler.select_by_search(n, &test, distinct, search)?.collect()
    })?;
    Ok(batches.into_iter().flatten().map(|position| game.engine.get().wrap(py, position)).collect())
}
