//! The positions of a file.

use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex, PoisonError};

use enumera::{LineReader, Notation, Space};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::failure::{OrRaise, exception_at_line};
use crate::position::Position;

/// A Python function that gives the next bytes, and keeps what it raises.
struct Chunks {
    read: Py<PyAny>,
    raised: Arc<Mutex<Option<PyErr>>>,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let chunk =
            Python::attach(|py| self.read.call1(py, (buffer.len(),))?.extract::<Vec<u8>>(py));
        let chunk = chunk.map_err(|raised| {
            *self.raised.lock().unwrap_or_else(PoisonError::into_inner) = Some(raised);
            io::Error::other("reading failed")
        })?;
        let room = buffer.get_mut(..chunk.len()).ok_or(io::ErrorKind::InvalidData)?;
        room.copy_from_slice(&chunk);
        Ok(chunk.len())
    }
}

#[pyclass(module = "enumera._native")]
pub struct Reader {
    notation: Notation,
    lines: LineReader<BufReader<Chunks>>,
    raised: Arc<Mutex<Option<PyErr>>>,
    origin: Py<PyTuple>,
}

impl Reader {
    pub fn new(
        space: &Space,
        read: Py<PyAny>,
        format: Option<&str>,
        column: Option<&str>,
        origin: Py<PyTuple>,
    ) -> PyResult<Reader> {
        let notation = space.notation(format.unwrap_or("text").parse().or_raise()?).or_raise()?;
        let notation = if format.is_none() { notation.or_json() } else { notation };
        let raised = Arc::default();
        let lines = notation
            .lines(BufReader::with_capacity(1 << 16, Chunks { read, raised: Arc::clone(&raised) }));
        Ok(Reader {
            notation,
            lines: column.into_iter().fold(lines, LineReader::in_column),
            raised,
            origin,
        })
    }
}

#[pymethods]
impl Reader {
    fn next_position(&mut self, py: Python<'_>) -> PyResult<Option<Position>> {
        let error = loop {
            py.check_signals()?;
            match self.lines.next_line() {
                Ok(None) => return Ok(None),
                Ok(Some((_, ""))) => {}
                Ok(Some((_, text))) => match self.notation.read(text) {
                    Ok(position) => {
                        return Ok(Some(Position::new(position, self.origin.clone_ref(py))));
                    }
                    Err(error) => break error,
                },
                Err(error) => break error,
            }
        };
        let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        Err(raised.unwrap_or_else(|| exception_at_line(&error, self.lines.line_number())))
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.lines.take_warnings()
    }
}
