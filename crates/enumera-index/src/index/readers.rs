//! Chooses, by the structure of the diagram, how bitboards are ranked and unranked: by runs where the
//! paths are few, and otherwise piece by piece. A reader that cannot be built says why, for `info`.

use bytemuck::{cast_slice, cast_slice_mut};

use super::bitboards::BitboardLayout;
use super::finding::RankResult;
use super::fused::{Ranker, Unranker};
use super::source::{MOST_WORDS, Source, Unsupported};
use super::sparse::{SparseRanker, SparseUnranker};
use super::{fused, sparse};
use crate::base::cpu::Bits;
use crate::base::integer::{Integer, Rows};
use crate::{Result, Word};

/// Which readers a space may get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readers {
    Any,
    OnlyRuns,
    OnlySparse,
    OnlyWideSparse,
    Plain(Unsupported),
}

/// Rows go through a reader as words: at most so many rows, and so many words, at a time.
const ROWS: usize = 128;
const WORDS: usize = 32 * MOST_WORDS;
const NO_ROOM: Unsupported = "the memory limit leaves no room";

impl Readers {
    /// Those that may be built if `has_room` says whether so many more bytes fit.
    pub fn within(self, has_room: impl Fn(usize) -> bool) -> Self {
        match (has_room(2 * sparse::MOST_BYTES), has_room(2 * fused::MOST_BYTES)) {
            _ if self != Self::Any => self,
            (true, _) => Self::Any,
            (_, true) => Self::OnlyRuns,
            _ => Self::Plain(NO_ROOM),
        }
    }
}

/// A reader, or why the plain tables must do.
pub(super) type Chosen<T> = Result<T, Unsupported>;

/// `Sparse` also say why runs would not do.
pub(super) enum AnyReader<Runs, Sparse, WideSparse> {
    Runs(Runs),
    Sparse(Sparse, Unsupported),
    WideSparse(WideSparse, Unsupported),
}

pub(super) type RankReader = AnyReader<Ranker, SparseRanker<u64>, SparseRanker<u128>>;
pub(super) type UnrankReader = AnyReader<Unranker, SparseUnranker<u64>, SparseUnranker<u128>>;

macro_rules! each {
    ($reading:expr, $reader:ident => $work:expr) => {
        match $reading {
            AnyReader::Runs($reader) => $work,
            AnyReader::Sparse($reader, _) => $work,
            AnyReader::WideSparse($reader, _) => $work,
        }
    };
}

impl<Runs, Sparse, WideSparse> AnyReader<Runs, Sparse, WideSparse> {
    fn choose(
        source: Source,
        readers: Readers,
        runs: fn(Source) -> Chosen<Runs>,
        sparse: fn(Source) -> Chosen<Sparse>,
        wide_sparse: fn(Source) -> Chosen<WideSparse>,
    ) -> Chosen<Self> {
        source.check()?;
        let reason = match readers {
            Readers::Plain(reason) => return Err(reason),
            Readers::OnlyRuns => return runs(source).map(Self::Runs).or(Err(NO_ROOM)),
            Readers::Any => match runs(source) {
                Ok(runs) => return Ok(Self::Runs(runs)),
                Err(reason) => reason,
            },
            _ => "that is switched off",
        };
        if readers == Readers::OnlyWideSparse || source.words.bits > 64 || source.tables.spots > 64
        {
            return Ok(Self::WideSparse(wide_sparse(source)?, reason));
        }
        Ok(Self::Sparse(sparse(source)?, reason))
    }

    fn describe(chosen: &Chosen<Self>) -> String {
        match chosen {
            Ok(Self::Runs(_)) => "by runs of steps".into(),
            Ok(Self::Sparse(_, reason) | Self::WideSparse(_, reason)) => {
                format!("piece by piece (not by runs: {reason})")
            }
            Err(reason) => format!("step by step (not by runs or pieces: {reason})"),
        }
    }
}

/// How a space is ranked and unranked, for people.
pub(super) fn describe(rank: &Chosen<RankReader>, unrank: &Chosen<UnrankReader>) -> [String; 2] {
    let shortcut =
        if let Ok(AnyReader::Sparse(sparse, _)) = rank { sparse.shortcut() } else { None };
    [shortcut.map_or_else(|| AnyReader::describe(rank), String::from), AnyReader::describe(unrank)]
}

/// A power of two, so that the readers' own batches are full.
#[inline]
fn rows_at_once(width: usize) -> usize {
    ROWS.min(WORDS / width.next_power_of_two())
}

impl RankReader {
    pub fn new(source: Source, readers: Readers) -> Chosen<Self> {
        Self::choose(source, readers, Ranker::new, SparseRanker::new, SparseRanker::new)
    }

    pub fn bytes(&self) -> usize {
        each!(self, reader => reader.bytes())
    }

    /// The usual types go through functions with no type parameter. Those are compiled once, here, and
    /// not again in each crate that calls them.
    #[inline]
    pub fn find<W: Word, F: RankResult>(&self, words: &[W], found: &mut [F]) {
        if const { W::BITS == 64 && F::IS_INDEX } {
            self.find_u64(cast_slice(words), F::as_indices(found))
        } else if const { W::BITS == 128 && F::IS_INDEX } {
            self.find_u128(cast_slice(words), F::as_indices(found))
        } else {
            each!(self, reader => reader.find(words, found))
        }
    }

    #[inline(never)]
    fn find_u64(&self, words: &[u64], found: &mut [u64]) {
        each!(self, reader => reader.find(words, found))
    }

    #[inline(never)]
    fn find_u128(&self, words: &[u128], found: &mut [u64]) {
        each!(self, reader => reader.find(words, found))
    }

    #[inline]
    pub fn find_one<W: Word, F: RankResult>(&self, words: &[W]) -> F {
        each!(self, reader => reader.find_one(words))
    }

    /// Ranks `row(0)`, `row(1)` and so on, as words of type `W`.
    #[inline(always)]
    pub fn find_rows<'a, W: Word, T: Integer, F: RankResult>(
        &self,
        bits: impl Bits,
        layout: &BitboardLayout,
        row: impl Fn(usize) -> &'a [T],
        found: &mut [F],
    ) {
        let width = layout.len();
        if let [found] = found {
            let words = &mut [W::narrow(0); MOST_WORDS][..width];
            let fits = layout.read_row(bits, row(0), words);
            return *found = if fits { self.find_one(words) } else { F::OUTSIDE };
        }
        let (mut words, mut fits) = ([W::narrow(0); WORDS], [true; ROWS]);
        let size = rows_at_once(width);
        for (first, found) in (0..).step_by(size).zip(found.chunks_mut(size)) {
            let words = &mut words[..found.len() * width];
            for (item, words) in words.chunks_exact_mut(width).enumerate() {
                fits[item] = layout.read_row(bits, row(first + item), words);
            }
            self.find(words, found);
            found.iter_mut().zip(fits).filter(|item| !item.1).for_each(|item| *item.0 = F::OUTSIDE);
        }
    }
}

impl UnrankReader {
    pub fn new(source: Source, readers: Readers) -> Chosen<Self> {
        Self::choose(source, readers, Unranker::new, SparseUnranker::new, SparseUnranker::new)
    }

    pub fn bytes(&self) -> usize {
        each!(self, reader => reader.bytes())
    }

    /// Each index is below the count, and `W` is wide enough.
    #[inline]
    pub fn unrank<W: Word>(&self, indices: &[u64], words: &mut [W]) {
        if const { W::BITS == 64 } {
            self.unrank_u64(indices, cast_slice_mut(words))
        } else if const { W::BITS == 128 } {
            self.unrank_u128(indices, cast_slice_mut(words))
        } else {
            each!(self, reader => reader.unrank(indices, words))
        }
    }

    #[inline(never)]
    fn unrank_u64(&self, indices: &[u64], words: &mut [u64]) {
        each!(self, reader => reader.unrank(indices, words))
    }

    #[inline(never)]
    fn unrank_u128(&self, indices: &[u64], words: &mut [u128]) {
        each!(self, reader => reader.unrank(indices, words))
    }

    #[inline]
    pub fn unrank_one<W: Word>(&self, index: u64, words: &mut [W]) {
        each!(self, reader => reader.unrank_one(index, words))
    }

    /// The same through words of type `W`, where the rows' numbers are wide enough.
    #[inline(always)]
    pub fn unrank_rows<W: Word>(
        &self,
        bits: impl Bits,
        layout: &BitboardLayout,
        indices: &[u64],
        mut rows: impl Rows,
    ) {
        let width = layout.len();
        if let [index] = *indices {
            let words = &mut [W::narrow(0); MOST_WORDS][..width];
            self.unrank_one(index, words);
            return layout.write_row(bits, words, rows.row(0));
        }
        let mut words = [W::narrow(0); WORDS];
        let size = rows_at_once(width);
        for (first, indices) in (0..).step_by(size).zip(indices.chunks(size)) {
            let words = &mut words[..indices.len() * width];
            self.unrank(indices, words);
            for (item, words) in (first..).zip(words.chunks_exact(width)) {
                layout.write_row(bits, words, rows.row(item));
            }
        }
    }
}
