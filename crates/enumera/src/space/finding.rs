//! What a solver asks of an [`Indexer`] beside rank and unrank: positions that may be strangers,
//! their symmetries, and ranges of indices.

use enumera_index::RankResult;

use super::indexer::check_length;
use super::ranking::out_of_range;
use crate::{ClassRank, Indexer, Integer, Result, Word};

/// How many indices of a range are unranked in one call.
const LISTED_AT_ONCE: usize = 256;

impl Indexer {
    /// The index of a row, or `None` if it is outside the space. That spares the time that
    /// [`rank`](Self::rank) takes to name the rule.
    #[inline]
    pub fn find<T: Integer>(&self, row: &[T]) -> Result<Option<u64>> {
        let mut index = [0];
        self.find_rows(row, &mut index)?;
        Ok(Some(index[0]).filter(|&index| index != Self::NOT_FOUND))
    }

    /// Like [`find`](Self::find), for bitboards.
    #[inline]
    pub fn find_bitboards<W: Word>(&self, words: &[W]) -> Result<Option<u64>> {
        let mut index = [0];
        self.find_words(words, &mut index)?;
        Ok(Some(index[0]).filter(|&index| index != Self::NOT_FOUND))
    }

    /// Writes the index of each row, or [`NOT_FOUND`](Self::NOT_FOUND).
    #[inline]
    pub fn find_batch<T: Integer>(&self, rows: &[T], indices: &mut [u64]) -> Result<()> {
        self.find_rows(rows, indices)
    }

    /// Writes the index of each position given as bitboards, or [`NOT_FOUND`](Self::NOT_FOUND).
    #[inline]
    pub fn find_bitboards_batch<W: Word>(&self, words: &[W], indices: &mut [u64]) -> Result<()> {
        self.find_words(words, indices)
    }

    /// Like [`find`](Self::find), and also gives the symmetry that takes the row to its
    /// representative, and the size of its class.
    ///
    /// ```
    /// let space = enumera::Model::load("tic-tac-toe")?.up_to("all").space()?;
    /// let corner = space.indexer()?.classify(&[1, 0, 0, 0, 0, 0, 0, 0, 0])?.unwrap();
    /// assert_eq!(corner.size, 4);
    /// let symmetry = space.symmetries().nth(corner.symmetry as usize).unwrap();
    /// assert_eq!(space.unrank(corner.index)?.row()[symmetry.cells()[0]], 1);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    #[inline]
    pub fn classify<T: Integer>(&self, row: &[T]) -> Result<Option<ClassRank>> {
        let mut class = [ClassRank::OUTSIDE];
        self.find_rows(row, &mut class)?;
        Ok(Some(class[0]).filter(|class| class.index != Self::NOT_FOUND))
    }

    /// Like [`classify`](Self::classify), for bitboards.
    #[inline]
    pub fn classify_bitboards<W: Word>(&self, words: &[W]) -> Result<Option<ClassRank>> {
        let mut class = [ClassRank::OUTSIDE];
        self.find_words(words, &mut class)?;
        Ok(Some(class[0]).filter(|class| class.index != Self::NOT_FOUND))
    }

    /// Writes the class of each row. One outside the space gets the index
    /// [`NOT_FOUND`](Self::NOT_FOUND).
    #[inline]
    pub fn classify_batch<T: Integer>(&self, rows: &[T], classes: &mut [ClassRank]) -> Result<()> {
        self.find_rows(rows, classes)
    }

    /// Like [`classify_batch`](Self::classify_batch), for bitboards.
    #[inline]
    pub fn classify_bitboards_batch<W: Word>(
        &self,
        words: &[W],
        classes: &mut [ClassRank],
    ) -> Result<()> {
        self.find_words(words, classes)
    }

    /// Fills `words` with the bitboards at the indices from `first` on. It is an error, and nothing
    /// is written, if they pass the count.
    pub fn list_bitboards<W: Word>(&self, first: u64, words: &mut [W]) -> Result<()> {
        let positions = words.len().div_ceil(self.words().max(1));
        let width = self.check_words::<W>(words.len(), positions)?.max(1);
        if first.checked_add(positions as u64).is_none_or(|end| end > self.count()) {
            return Err(out_of_range(&first.max(self.count()).into(), &self.count().into()));
        }
        let (mut indices, mut next) = ([0; LISTED_AT_ONCE], first);
        for words in words.chunks_mut(LISTED_AT_ONCE * width) {
            let indices = &mut indices[..words.len() / width];
            indices.iter_mut().for_each(|index| (*index, next) = (next, next + 1));
            self.index.unrank_words(indices, words);
        }
        Ok(())
    }

    #[inline]
    fn find_rows<T: Integer, F: RankResult>(&self, rows: &[T], found: &mut [F]) -> Result<()> {
        let width = self.width();
        check_length(rows.len(), found.len(), width, "numbers")?;
        self.index.find_rows(|item| &rows[item * width..][..width], found);
        Ok(())
    }

    #[inline]
    fn find_words<W: Word, F: RankResult>(&self, words: &[W], found: &mut [F]) -> Result<()> {
        self.check_words::<W>(words.len(), found.len())?;
        self.index.find_words(words, found);
        Ok(())
    }
}
