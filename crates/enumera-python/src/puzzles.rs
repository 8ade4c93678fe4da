//! Clues, their completions, and puzzles. Clues cross over as their text.

use pyo3::prelude::*;

use crate::engine::Engine;
use crate::failure::{Listener, OrRaise};
use crate::position::Position;

/// The word for how many there are, and up to two of them.
#[pyfunction]
pub fn complete(
    py: Python<'_>,
    engine: &Engine,
    clues: Option<&str>,
) -> PyResult<(String, Vec<Position>)> {
    let clues = clues.map(|text| engine.space.parse_clues(text)).transpose().or_raise()?;
    let found = py.detach(|| engine.space.complete(clues.as_ref())).or_raise()?;
    let positions = found.positions().iter().map(|position| engine.wrap(py, position.clone()));
    Ok((found.to_string(), positions.collect()))
}

#[pyfunction]
pub fn puzzles(py: Python<'_>, engine: &Engine, n: u64, seed: u64) -> PyResult<Vec<String>> {
    py.detach(|| {
        let mut listener = Listener::start();
        let puzzles = engine.space.puzzles(seed).take(n.try_into().unwrap_or(usize::MAX));
        puzzles
            .map(|clues| listener.listen().and_then(|()| Ok(clues.or_raise()?.to_string())))
            .collect()
    })
}

/// The diagram and the picture.
#[pyfunction]
pub fn draw_clues(engine: &Engine, clues: &str) -> PyResult<(String, String)> {
    let clues = engine.space.parse_clues(clues).or_raise()?;
    Ok((clues.diagram(), clues.svg()))
}

#[pyfunction]
pub fn clues_rule(clues: &str) -> String {
    enumera::front_end::clues_rule(clues)
}
