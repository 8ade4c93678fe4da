//! The library's batch calls, straight on the memory of contiguous numpy arrays.

use std::hint::black_box;
use std::ops::Range;
use std::time::Instant;

use enumera::Integer;
use numpy::{
    Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1,
    PyReadwriteArray2, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::failure::{Listener, OrRaise, RangeError, exception};

/// Rows between two looks at the clock.
const BLOCK: usize = 4096;

/// Evaluates `$work` with `$rows` cast to the array of integers that it is.
macro_rules! with_element_type {
    ($rows:ident => $work:expr) => {
        with_element_type!($rows => $work, i8 u8 i16 u16 i32 u32 i64 u64)
    };
    ($rows:ident => $work:expr, $($type:ty)*) => {
        $(if let Ok($rows) = $rows.cast::<PyArray2<$type>>() { $work } else)* {
            Err(PyTypeError::new_err("expected a matrix of integers in native byte order"))
        }
    };
}

pub(crate) use with_element_type;

#[pyclass(frozen, module = "enumera._native")]
pub struct Indexer(pub enumera::Indexer);

#[pymethods]
impl Indexer {
    /// The bytes in the smallest signed type that holds every row.
    fn item_size(&self) -> usize {
        let sizes = [self.size_of::<i8>(), self.size_of::<i16>(), self.size_of::<i32>()];
        sizes.into_iter().flatten().next().unwrap_or(size_of::<i64>())
    }

    /// Fills `indices`. The rows are numbered from `first` in an error.
    fn rank(
        &self,
        rows: &Bound<'_, PyAny>,
        mut indices: PyReadwriteArray1<'_, u64>,
        first: usize,
    ) -> PyResult<()> {
        with_element_type!(rows => self.rank_rows(rows, indices.as_slice_mut()?, first))
    }

    /// Fills `rows`. If the indices were `signed`, those from 2^63 on stand for negative ones.
    fn unrank(
        &self,
        indices: PyReadonlyArray1<'_, u64>,
        rows: &Bound<'_, PyAny>,
        first: usize,
        signed: bool,
    ) -> PyResult<()> {
        with_element_type!(rows => self.unrank_rows(indices.as_slice()?, rows, first, signed))
    }

    fn word_names(&self) -> Vec<String> {
        self.0.word_names()
    }

    /// Fills `words`. The indices are numbered from `first` in an error.
    fn unrank_bitboards(
        &self,
        py: Python<'_>,
        indices: PyReadonlyArray1<'_, u64>,
        mut words: PyReadwriteArray2<'_, u64>,
        first: usize,
    ) -> PyResult<()> {
        let (indices, words, width) = (indices.as_slice()?, words.as_slice_mut()?, self.0.words());
        in_blocks(py, indices.len(), |block| {
            let (indices, words) = (
                Vec::from(&indices[block.clone()]),
                &mut words[block.start * width..block.end * width],
            );
            numbered_from(first + block.start, self.0.unrank_bitboards_batch(&indices, words))
        })
    }

    /// Fills `words` from the index `first` on.
    fn list_bitboards(
        &self,
        py: Python<'_>,
        first: u64,
        mut words: PyReadwriteArray2<'_, u64>,
    ) -> PyResult<()> {
        let (length, words, width) = (words.shape()[0], words.as_slice_mut()?, self.0.words());
        in_blocks(py, length, |block| {
            let words = &mut words[block.start * width..block.end * width];
            self.0.list_bitboards(first + block.start as u64, words).or_raise()
        })
    }

    /// For the benchmark: the seconds that the library alone takes to unrank and to rank.
    fn time_batches(&self, indices: &Bound<'_, PyArray1<u64>>) -> PyResult<(f64, f64)> {
        let mut indices = indices.to_vec()?;
        // Not zeros, so that the pages are there before the clock starts.
        let mut rows = black_box(vec![1i8; indices.len() * self.0.width()]);
        let start = Instant::now();
        self.0.unrank_batch(&indices, &mut rows).or_raise()?;
        let middle = Instant::now();
        self.0.rank_batch(&rows, &mut indices).or_raise()?;
        black_box(&indices);
        Ok(((middle - start).as_secs_f64(), middle.elapsed().as_secs_f64()))
    }
}

impl Indexer {
    /// `None` if `T` is too narrow.
    fn size_of<T: Integer>(&self) -> Option<usize> {
        self.0.unrank_batch::<T>(&[], &mut []).is_ok().then_some(size_of::<T>())
    }

    fn numbers_of(&self, rows: &Range<usize>) -> Range<usize> {
        rows.start * self.0.width()..rows.end * self.0.width()
    }

    fn rank_rows<T: Integer + Element>(
        &self,
        rows: &Bound<'_, PyArray2<T>>,
        indices: &mut [u64],
        first: usize,
    ) -> PyResult<()> {
        in_copied_blocks(rows, |rows, block| {
            numbered_from(first + block.start, self.0.rank_batch(rows, &mut indices[block]))
        })
    }

    fn unrank_rows<T: Integer + Element>(
        &self,
        indices: &[u64],
        rows: &Bound<'_, PyArray2<T>>,
        first: usize,
        signed: bool,
    ) -> PyResult<()> {
        let (py, mut rows) = (rows.py(), rows.try_readwrite()?);
        let rows = rows.as_slice_mut()?;
        in_blocks(py, indices.len(), |block| {
            // Another thread may write to the array.
            let copy = Vec::from(&indices[block.clone()]);
            let negative = copy.iter().position(|index| signed && index.cast_signed() < 0);
            // An index before the negative one may be bad too, and is then the one to name.
            let block = block.start..negative.map_or(block.end, |row| block.start + row);
            let result =
                self.0.unrank_batch(&copy[..block.len()], &mut rows[self.numbers_of(&block)]);
            numbered_from(first + block.start, result)?;
            negative.map_or(Ok(()), |row| Err(negative_index(copy[row], first + block.start + row)))
        })
    }
}

/// Runs `work` on a copy of each block of positions, since another thread may write to the array.
pub fn in_copied_blocks<T: Element + Copy>(
    positions: &Bound<'_, PyArray2<T>>,
    mut work: impl FnMut(&[T], Range<usize>) -> PyResult<()> + Send,
) -> PyResult<()> {
    let (length, width, array) =
        (positions.shape()[0], positions.shape()[1], positions.try_readonly()?);
    let (numbers, mut copy) = (array.as_slice()?, Vec::new());
    in_blocks(positions.py(), length, |block| {
        numbers[block.start * width..block.end * width].clone_into(&mut copy);
        work(&copy, block)
    })
}

/// Runs `work` without the GIL on each block of `0..length`: at least one, so that an empty array
/// has its type checked like any other.
fn in_blocks(
    py: Python<'_>,
    length: usize,
    mut work: impl FnMut(Range<usize>) -> PyResult<()> + Send,
) -> PyResult<()> {
    py.detach(|| {
        let mut listener = Listener::start();
        (0..length.max(1)).step_by(BLOCK).try_for_each(|start| {
            listener.listen()?;
            work(start..length.min(start + BLOCK))
        })
    })
}

fn numbered_from(first: usize, result: enumera::Result<()>) -> PyResult<()> {
    result.map_err(|error| exception(&error, error.item().map(|item| first + item)))
}

#[cold]
fn negative_index(index: u64, row: usize) -> PyErr {
    let index = index.cast_signed();
    let message = format!("row {row}: index {index} is out of range: indices start at 0");
    RangeError::new_err((message, None::<String>, row))
}
