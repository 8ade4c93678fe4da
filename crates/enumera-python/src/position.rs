//! Positions as Python objects. Their doc comments are what `help` shows.

use std::hash::{Hash, Hasher};

use enumera::Format;
use enumera::front_end::is_exact_in_json;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;

use crate::failure::OrRaise;

/// What is on each cell, what is in each pile, and the value of each var.
///
/// A position is immutable and hashable, and `str` gives its `text` format. A `Space` makes them.
#[pyclass(frozen, eq, hash, module = "enumera")]
pub struct Position {
    pub inner: enumera::Position,
    origin: Py<PyTuple>,
}

impl Position {
    pub fn new(inner: enumera::Position, origin: Py<PyTuple>) -> Self {
        Self { inner, origin }
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner.hash(state);
    }
}

#[pymethods]
impl Position {
    /// The number in each of `Space.columns`.
    #[getter]
    fn row<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.inner.row())
    }

    /// The `json` format as a dict, without vacant cells, empty piles and empty sections.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let text = self.inner.to_notation(Format::Json).or_raise()?;
        let parts = LOADS.import(py, "json", "loads")?.call1((text,))?;
        // JSON has the largest numbers as strings, and Python has no need of that.
        let (schema, row) = (self.inner.schema(), self.inner.row());
        let values = &row[row.len() - schema.vars().len()..];
        for (var, &value) in schema.vars().zip(values) {
            if !is_exact_in_json(value) {
                parts.get_item("vars")?.set_item(var, value)?;
            }
        }
        Ok(parts)
    }

    /// One line of `text`, `json`, `fen`, `epd`, `sfen` or `pbn`.
    fn to_notation(&self, format: &str) -> PyResult<String> {
        self.inner.to_notation(format.parse().or_raise()?).or_raise()
    }

    /// The board as clues, with a symbol for each cell.
    fn to_clues(&self) -> String {
        enumera::Clues::of(&self.inner).to_string()
    }

    /// A diagram in plain text, for a terminal.
    fn diagram(&self) -> String {
        self.inner.diagram()
    }

    /// A picture, as a whole SVG document.
    fn svg(&self) -> String {
        self.inner.svg()
    }

    fn _repr_svg_(&self) -> String {
        self.inner.svg()
    }

    fn __str__(&self) -> String {
        self.inner.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Position {}>", self.inner)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        static RESTORE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let restore = RESTORE.import(py, "enumera._recipe", "restore_position")?;
        (restore, (&self.origin, self.row(py)?)).into_pyobject(py)
    }
}

/// Positions in index order.
#[pyclass(module = "enumera._native")]
pub struct Positions {
    inner: enumera::Positions,
    origin: Py<PyTuple>,
}

impl Positions {
    pub fn new(inner: enumera::Positions, origin: Py<PyTuple>) -> Self {
        Self { inner, origin }
    }
}

#[pymethods]
impl Positions {
    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Position>> {
        // `set(space)` and the like loop in C, where nobody else looks for Ctrl-C.
        py.check_signals()?;
        Ok(self.inner.next().map(|position| Position::new(position, self.origin.clone_ref(py))))
    }
}
