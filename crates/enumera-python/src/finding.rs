//! Batches of positions that may be strangers, as rows or as bitboards, and layers.

use std::ops::Range;

use enumera::{ClassRank, Integer, Word};
use numpy::{Element, PyArray2, PyReadwriteArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::{Indexer, in_copied_blocks, with_element_type};
use crate::engine::Engine;
use crate::failure::OrRaise;
use crate::odds::{Rows, rows};

/// Something that takes a batch in either form, and fills those items of its results.
trait Finder: Send {
    fn rows<T: Integer>(&mut self, rows: &[T], items: Range<usize>) -> enumera::Result<()>;
    fn words<W: Word>(&mut self, words: &[W], items: Range<usize>) -> enumera::Result<()>;
}

fn find_all(
    mut finder: impl Finder,
    positions: &Bound<'_, PyAny>,
    are_words: bool,
) -> PyResult<()> {
    fn rows_of<T: Integer + Element>(
        finder: &mut impl Finder,
        rows: &Bound<'_, PyArray2<T>>,
    ) -> PyResult<()> {
        in_copied_blocks(rows, |rows, items| finder.rows(rows, items).or_raise())
    }
    if are_words {
        let words = positions.cast::<PyArray2<u64>>()?;
        return in_copied_blocks(words, |words, items| finder.words(words, items).or_raise());
    }
    with_element_type!(positions => rows_of(&mut finder, positions))
}

struct Classifier<'a>(&'a enumera::Indexer, &'a mut [ClassRank]);

impl Finder for Classifier<'_> {
    fn rows<T: Integer>(&mut self, rows: &[T], items: Range<usize>) -> enumera::Result<()> {
        self.0.classify_batch(rows, &mut self.1[items])
    }

    fn words<W: Word>(&mut self, words: &[W], items: Range<usize>) -> enumera::Result<()> {
        self.0.classify_bitboards_batch(words, &mut self.1[items])
    }
}

struct IndexFinder<'a>(&'a enumera::Indexer, &'a mut [u64]);

impl Finder for IndexFinder<'_> {
    fn rows<T: Integer>(&mut self, rows: &[T], items: Range<usize>) -> enumera::Result<()> {
        self.0.find_batch(rows, &mut self.1[items])
    }

    fn words<W: Word>(&mut self, words: &[W], items: Range<usize>) -> enumera::Result<()> {
        self.0.find_bitboards_batch(words, &mut self.1[items])
    }
}

struct LayerFinder<'a>(&'a enumera::Layers, &'a mut [u32], &'a mut [u64]);

impl Finder for LayerFinder<'_> {
    fn rows<T: Integer>(&mut self, rows: &[T], items: Range<usize>) -> enumera::Result<()> {
        self.0.find_batch(rows, &mut self.1[items.clone()], &mut self.2[items])
    }

    fn words<W: Word>(&mut self, words: &[W], items: Range<usize>) -> enumera::Result<()> {
        self.0.find_bitboards_batch(words, &mut self.1[items.clone()], &mut self.2[items])
    }
}

/// Fills `indices`, which has an item for each position.
#[pyfunction]
pub fn find(
    indexer: &Indexer,
    positions: &Bound<'_, PyAny>,
    are_words: bool,
    mut indices: PyReadwriteArray1<'_, u64>,
) -> PyResult<()> {
    find_all(IndexFinder(&indexer.0, indices.as_slice_mut()?), positions, are_words)
}

/// Fills `classes`, which has the 16 bytes of a `ClassRank` for each position.
#[pyfunction]
pub fn classify(
    indexer: &Indexer,
    positions: &Bound<'_, PyAny>,
    are_words: bool,
    mut classes: PyReadwriteArray1<'_, u64>,
) -> PyResult<()> {
    let classes = classes.as_slice_mut()?;
    // SAFETY: a `ClassRank` is `repr(C)` with 16 bytes of integers, aligned as a `u64` is.
    let classes =
        unsafe { std::slice::from_raw_parts_mut(classes.as_mut_ptr().cast(), classes.len() / 2) };
    find_all(Classifier(&indexer.0, classes), positions, are_words)
}

#[pyclass(frozen, module = "enumera._native")]
pub struct LayerSet(enumera::Layers);

#[pymethods]
impl LayerSet {
    #[new]
    fn new(py: Python<'_>, engine: &Engine, expressions: Vec<String>) -> PyResult<Self> {
        let expressions = Vec::from_iter(expressions.iter().map(String::as_str));
        py.detach(|| engine.space.layers(&expressions)).map(Self).or_raise()
    }

    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Rows<'py>> {
        rows(py, self.0.iter().map(|(values, count)| (values.to_vec(), count.clone())).collect())
    }

    fn engine(&self, py: Python<'_>, layer: usize) -> PyResult<Engine> {
        Engine::of(py, py.detach(|| self.0.space(layer).cloned()).or_raise()?)
    }

    fn word_names(&self) -> Vec<String> {
        self.0.word_names()
    }

    /// Fills `layers` and `indices`, which have an item for each position.
    fn find(
        &self,
        positions: &Bound<'_, PyAny>,
        are_words: bool,
        mut layers: PyReadwriteArray1<'_, u32>,
        mut indices: PyReadwriteArray1<'_, u64>,
    ) -> PyResult<()> {
        find_all(
            LayerFinder(&self.0, layers.as_slice_mut()?, indices.as_slice_mut()?),
            positions,
            are_words,
        )
    }
}
