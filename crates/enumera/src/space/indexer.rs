//! Rank and unrank for solvers: 64-bit indices, the caller's own buffers, and no allocation.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use enumera_index::{BitboardLayout, Index};

use super::ranking::out_of_range;
use crate::{Error, ErrorKind, Integer, Result, Space, Word};

/// Rank and unrank with `u64` indices, on the caller's own buffers. See [`Space::indexer`].
///
/// A position comes in one of two forms. A *row* has a number for each of
/// [`Schema::columns`](crate::Schema::columns). *Bitboards* are these words, in this order:
///
/// 1. one for each piece that may stand on the board, in which bit `i` is cell `i`;
/// 2. one for each pile that may hold cards, in which bit `i` is card `i`, where the cards are the
///    pieces with at most one copy that live only in piles;
/// 3. one for each other pile count, in the order of the columns;
/// 4. one for each var: the number of its value, or its value less its `min`.
///
/// Rank always checks the position, and refuses one outside the space. Batches hold their
/// positions end to end, and are faster than single calls. After an error in a batch, the items
/// before [`Error::item`] have their results.
///
/// ```
/// let indexer = enumera::Model::load("endgame")?.up_to("all").space()?.indexer()?;
/// // White king, black king, then queens, rooks, bishops and knights likewise, then the turn.
/// let mut boards = [0u64; 11];
/// (boards[0], boards[1], boards[4]) = (1 << 4, 1 << 60, 1 << 0);
/// let index = indexer.rank_bitboards(&boards)?;
/// boards[..10].iter_mut().for_each(|board| *board = board.swap_bytes());
/// assert_eq!(indexer.rank_bitboards(&boards)?, index);
/// # Ok::<(), enumera::Error>(())
/// ```
#[derive(Clone)]
pub struct Indexer {
    space: Space,
    pub(super) index: Arc<Index>,
    count: u64,
    /// The least and the greatest number in any row of the space.
    numbers: RangeInclusive<i128>,
}

impl Space {
    /// Builds the index for use in a solver's inner loop. It is an error if the count does not
    /// fit `u64`.
    pub fn indexer(&self) -> Result<Indexer> {
        Indexer::new(self).inspect(|indexer| indexer.index.build_readers())
    }
}

impl Indexer {
    pub(super) fn new(space: &Space) -> Result<Indexer> {
        let index = space.index()?.clone();
        let count = u64::try_from(&index.tables.count).map_err(|_| {
            let (count, bits) = (&index.tables.count, index.tables.count.bits());
            let message = format!(
                "the space is too large for 64-bit indices: its count, {count}, has {bits} bits. \
                 Narrow it, or rank and unrank with integers of any size"
            );
            Error::new(ErrorKind::Model, message)
        })?;
        let pieces =
            if index.encoding.cells == 0 { 1 } else { space.schema().pieces().len() as i128 };
        let ranges = index
            .encoding
            .numbers
            .iter()
            .map(|n| (n.min.into(), i128::from(n.min) + i128::from(n.span)));
        let (least, greatest) =
            ranges.fold((0, pieces), |all, one| (all.0.min(one.0), all.1.max(one.1)));
        Ok(Indexer { space: space.clone(), index, count, numbers: least..=greatest })
    }

    /// What the batches of `find` write for a position outside the space. No index is this large.
    pub const NOT_FOUND: u64 = u64::MAX;

    /// How many positions, or classes, there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// How many numbers a row has.
    pub fn width(&self) -> usize {
        self.index.encoding.holders.len()
    }

    /// How many words a position has as bitboards.
    pub fn words(&self) -> usize {
        self.index.words.len()
    }

    /// What each word of the bitboards holds: `white.king` for a piece's cells, `flop` for a pile's
    /// cards, `hand:white.pawn` for a count, and `turn` for a var.
    pub fn word_names(&self) -> Vec<String> {
        self.index.words.names(&self.space.definition().schema)
    }

    /// The index of a row.
    #[inline]
    pub fn rank<T: Integer>(&self, row: &[T]) -> Result<u64> {
        let mut index = [0];
        self.rank_batch(row, &mut index).map_err(Error::alone)?;
        Ok(index[0])
    }

    /// Writes the row at an index. It is an error if `T` cannot hold every row of the space.
    #[inline]
    pub fn unrank<T: Integer>(&self, index: u64, row: &mut [T]) -> Result<()> {
        self.unrank_batch(&[index], row).map_err(Error::alone)
    }

    /// The index of a position given as bitboards.
    #[inline]
    pub fn rank_bitboards<W: Word>(&self, words: &[W]) -> Result<u64> {
        let mut index = [0];
        self.rank_bitboards_batch(words, &mut index).map_err(Error::alone)?;
        Ok(index[0])
    }

    /// Writes the bitboards at an index.
    #[inline]
    pub fn unrank_bitboards<W: Word>(&self, index: u64, words: &mut [W]) -> Result<()> {
        self.unrank_bitboards_batch(&[index], words).map_err(Error::alone)
    }

    /// Writes the index of each row.
    #[inline]
    pub fn rank_batch<T: Integer>(&self, rows: &[T], indices: &mut [u64]) -> Result<()> {
        self.find_batch(rows, indices)?;
        let row = |item: usize| &rows[item * self.width()..][..self.width()];
        first_stranger(indices).map_or(Ok(()), |item| Err(self.refuse_row(row(item)).at_item(item)))
    }

    /// Writes the row at each index.
    #[inline]
    pub fn unrank_batch<T: Integer>(&self, indices: &[u64], rows: &mut [T]) -> Result<()> {
        check_length(rows.len(), indices.len(), self.width(), "numbers")?;
        let (least, greatest) = (self.numbers.start(), self.numbers.end());
        if least < T::RANGE.start() || greatest > T::RANGE.end() {
            return Err(too_narrow::<T>(format_args!("numbers from {least} to {greatest}")));
        }
        let valid = self.valid(indices);
        self.index.unrank_rows(valid, (rows, self.width()));
        self.refuse_after(valid.len(), indices)
    }

    /// Writes the index of each position given as bitboards.
    #[inline]
    pub fn rank_bitboards_batch<W: Word>(&self, words: &[W], indices: &mut [u64]) -> Result<()> {
        self.find_bitboards_batch(words, indices)?;
        let own = |item: usize| &words[item * self.words()..][..self.words()];
        first_stranger(indices)
            .map_or(Ok(()), |item| Err(self.refuse_words(own(item)).at_item(item)))
    }

    /// Writes the bitboards at each index.
    #[inline]
    pub fn unrank_bitboards_batch<W: Word>(&self, indices: &[u64], words: &mut [W]) -> Result<()> {
        let width = self.check_words::<W>(words.len(), indices.len())?;
        let valid = self.valid(indices);
        self.index.unrank_words(valid, &mut words[..valid.len() * width]);
        self.refuse_after(valid.len(), indices)
    }

    /// The indices before the first that is out of range.
    #[inline]
    fn valid<'a>(&self, indices: &'a [u64]) -> &'a [u64] {
        &indices[..indices.iter().position(|&index| index >= self.count).unwrap_or(indices.len())]
    }

    #[inline]
    fn refuse_after(&self, item: usize, indices: &[u64]) -> Result<()> {
        indices.get(item).map_or(Ok(()), |&index| {
            Err(out_of_range(&index.into(), &self.count.into()).at_item(item))
        })
    }

    #[inline]
    pub(super) fn check_words<W: Word>(&self, length: usize, positions: usize) -> Result<usize> {
        check_words::<W>(&self.index.words, length, positions)
    }

    #[cold]
    fn refuse_row<T: Integer>(&self, row: &[T]) -> Error {
        let row: Vec<_> = row.iter().map(|number| number.widen()).collect();
        match row.iter().position(|&number| T::CAN_BE_TOO_WIDE && number == T::TOO_WIDE) {
            Some(column) => Error::new(
                ErrorKind::Position,
                format!("column {column} holds a number above 2^63 - 1"),
            ),
            None => self.space.refusal(&row),
        }
    }

    #[cold]
    fn refuse_words<W: Word>(&self, words: &[W]) -> Error {
        let mut row = vec![0; self.width()];
        if self
            .index
            .words
            .read(words, |column, number| std::mem::replace(&mut row[column], number) == 0)
        {
            return self.space.refusal(&row);
        }
        let message = "the bitboards are not a position: two pieces share a cell, or a word has a \
            bit that stands for nothing";
        Error::new(ErrorKind::Position, message)
    }
}

/// Gives the words of one position.
#[inline]
pub(super) fn check_words<W: Word>(
    layout: &BitboardLayout,
    length: usize,
    positions: usize,
) -> Result<usize> {
    if layout.bits > W::BITS {
        return Err(too_narrow::<W>(format_args!("words of {} bits", layout.bits)));
    }
    check_length(length, positions, layout.len(), "words").map(|()| layout.len())
}

#[inline]
fn first_stranger(indices: &[u64]) -> Option<usize> {
    // `contains` is vector code.
    indices.contains(&Indexer::NOT_FOUND).then_some(())?;
    indices.iter().position(|&index| index == Indexer::NOT_FOUND)
}

#[inline]
pub(super) fn check_length(
    length: usize,
    positions: usize,
    width: usize,
    unit: &str,
) -> Result<()> {
    #[cold]
    fn wrong(length: usize, positions: usize, width: usize, unit: &str) -> Error {
        let message =
            format!("a position has {width} {unit}, but the buffer for {positions} has {length}");
        Error::new(ErrorKind::Model, message)
    }
    if positions.checked_mul(width) == Some(length) {
        Ok(())
    } else {
        Err(wrong(length, positions, width, unit))
    }
}

#[cold]
fn too_narrow<T>(needed: fmt::Arguments) -> Error {
    let name = std::any::type_name::<T>();
    Error::new(ErrorKind::Model, format!("this model needs {needed}, which `{name}` cannot hold"))
}

impl fmt::Debug for Indexer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Indexer")
            .field("space", &self.space)
            .field("count", &self.count)
            .finish_non_exhaustive()
    }
}
