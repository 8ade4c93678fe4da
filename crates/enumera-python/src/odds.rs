//! Weights and chances. A fraction crosses over as its two terms.

use enumera::{BigRational, BigUint, DeckList, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::engine::Engine;
use crate::failure::OrRaise;

pub type Rows<'py> = Vec<(Bound<'py, PyTuple>, BigUint)>;
/// The means by place, the diagram and the picture.
type Drawn = (Vec<(String, BigUint, BigUint)>, String, String);

/// With `positions`, a model with moves answers too.
fn asked(engine: &Engine, positions: bool) -> enumera::Result<enumera::Space> {
    if positions {
        engine.space.model().clone().positions().space()
    } else {
        Ok(engine.space.clone())
    }
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

/// A list is a tuple, so that it can be a key.
pub fn tuple<'py>(py: Python<'py>, values: Vec<Value>) -> PyResult<Bound<'py, PyTuple>> {
    let object = |value| match value {
        Value::Missing => Ok(py.None()),
        Value::Number(number) => number.into_py_any(py),
        Value::Decimal(billionths) => (billionths as f64 / 1e9).into_py_any(py),
        Value::List(items) => tuple(py, items)?.into_py_any(py),
        named => named.to_string().into_py_any(py),
    };
    PyTuple::new(py, values.into_iter().map(object).collect::<PyResult<Vec<_>>>()?)
}

pub fn rows(py: Python<'_>, rows: Vec<(Vec<Value>, BigUint)>) -> PyResult<Rows<'_>> {
    rows.into_iter().map(|(values, count)| Ok((tuple(py, values)?, count))).collect()
}

#[pyfunction]
pub fn weighted_count(py: Python<'_>, engine: &Engine) -> PyResult<BigUint> {
    py.detach(|| engine.space.weighted_count()).or_raise()
}

/// The ways and the total.
#[pyfunction]
pub fn odds(
    py: Python<'_>,
    engine: &Engine,
    event: &str,
    given: Vec<String>,
    positions: bool,
) -> PyResult<(BigUint, BigUint)> {
    py.detach(|| asked(engine, positions)?.odds(event, &borrowed(&given)))
        .map(|it| (it.ways, it.total))
        .or_raise()
}

#[pyfunction]
pub fn odds_by<'py>(
    py: Python<'py>,
    engine: &Engine,
    expressions: Vec<String>,
    given: Vec<String>,
    positions: bool,
) -> PyResult<Rows<'py>> {
    let found =
        py.detach(|| asked(engine, positions)?.odds_by(&borrowed(&expressions), &borrowed(&given)));
    rows(py, found.or_raise()?.rows)
}

#[pyfunction]
pub fn heatmap(
    py: Python<'_>,
    engine: &Engine,
    pieces: &str,
    given: Vec<String>,
    positions: bool,
) -> PyResult<Drawn> {
    let map =
        py.detach(|| asked(engine, positions)?.heatmap(pieces, &borrowed(&given))).or_raise()?;
    let terms = |(place, mean): (&str, &BigRational)| {
        (place.to_owned(), mean.numer().magnitude().clone(), mean.denom().magnitude().clone())
    };
    Ok((map.places().map(terms).collect(), map.diagram(), map.svg()))
}

#[pyfunction]
pub fn import_deck(list: &[u8], size: Option<u64>) -> PyResult<String> {
    DeckList::read(list, size).map(|list| list.model.source().to_owned()).or_raise()
}
