//! The compiled index, and the way that each form of position takes through it: the fused tables
//! where there are any, and otherwise site values and the plain tables.

use std::sync::{Arc, OnceLock};

use super::bitboards::BitboardLayout;
use super::fused::{Ranker, Unranker};
use super::{LANES, Tables, fused};
use crate::base::integer::Rows;
use crate::base::scratch;
use crate::base::scratch::scratch;
use crate::plan::TieBreak;
use crate::problem::encoding::Encoding;
use crate::{BigUint, Integer, Word};

/// Fewer positions than this in one call are not worth fusing for.
const WORTH_FUSING: usize = 64;

pub(crate) struct Index {
    pub encoding: Arc<Encoding>,
    pub words: BitboardLayout,
    pub tables: Tables,
    pub tie_break: Option<Arc<TieBreak>>,
    ranker: OnceLock<Option<Ranker>>,
    unranker: OnceLock<Option<Unranker>>,
}

impl Index {
    pub fn new(
        words: BitboardLayout,
        encoding: Arc<Encoding>,
        tables: Tables,
        tie_break: Option<Arc<TieBreak>>,
        may_fuse: bool,
    ) -> Self {
        let (ranker, unranker) =
            if may_fuse { Default::default() } else { (None.into(), None.into()) };
        Self { encoding, words, tables, tie_break, ranker, unranker }
    }

    /// Builds the fused tables now, which otherwise the first large batch does.
    pub fn fuse(&self) {
        self.ranker(WORTH_FUSING);
        self.unranker(WORTH_FUSING);
    }

    pub fn bytes(&self) -> usize {
        self.tables.bytes()
            + self.tie_break.as_ref().map_or(0, |tie_break| tie_break.action.bytes())
            + self.ranker(WORTH_FUSING).map_or(0, Ranker::bytes)
            + self.unranker(WORTH_FUSING).map_or(0, Unranker::bytes)
    }

    #[inline]
    fn ranker(&self, positions: usize) -> Option<&Ranker> {
        self.fused(&self.ranker, positions, Ranker::new)
    }

    #[inline]
    fn unranker(&self, positions: usize) -> Option<&Unranker> {
        self.fused(&self.unranker, positions, Unranker::new)
    }

    #[inline]
    fn fused<'a, T>(
        &self,
        cell: &'a OnceLock<Option<T>>,
        positions: usize,
        fuse: fn(fused::Unfused) -> Option<T>,
    ) -> Option<&'a T> {
        if positions < WORTH_FUSING {
            return cell.get()?.as_ref();
        }
        let Self { tables, encoding, words, tie_break, .. } = self;
        cell.get_or_init(|| {
            fuse(fused::Unfused { tables, encoding, words, tie_break: tie_break.as_deref() })
        })
        .as_ref()
    }

    /// Ranks `row(0)`, `row(1)` and so on, where the count fits `u64`. Stops at the first that is
    /// outside the space, and gives its number.
    #[inline]
    pub fn rank_rows<'a, T: Integer>(
        &self,
        row: impl Fn(usize) -> &'a [T],
        indices: &mut [u64],
    ) -> Result<(), usize> {
        match self.ranker(indices.len()) {
            Some(ranker) => ranker.rank_rows(&self.words, row, indices),
            None => {
                self.rank_plainly(indices, |item, values| self.encoding.encode(row(item), values))
            }
        }
    }

    /// The same for bitboards, end to end.
    #[inline]
    pub fn rank_words<W: Word>(&self, words: &[W], indices: &mut [u64]) -> Result<(), usize> {
        match (self.ranker(0), indices) {
            (Some(ranker), [index]) => ranker.rank_one(words).map(|own| *index = own).ok_or(0),
            (Some(ranker), indices) => ranker.rank(words, indices),
            (None, indices) => self.rank_plainly(indices, |item, values| {
                let width = self.words.len();
                self.words.encode(&self.encoding, &words[item * width..][..width], values)
            }),
        }
    }

    #[inline(never)]
    fn rank_plainly(
        &self,
        indices: &mut [u64],
        encode: impl Fn(usize, &mut [u32]) -> bool,
    ) -> Result<(), usize> {
        scratch!(values: [u32; self.tables.sites]);
        for (item, index) in indices.iter_mut().enumerate() {
            let fits = encode(item, values);
            let ranked = fits.then(|| self.with_representative(values, Tables::rank_narrow));
            *index = ranked.flatten().ok_or(item)?;
        }
        Ok(())
    }

    /// For a count of any size. `None` if the row is outside the space.
    pub fn rank_wide(&self, row: &[i64]) -> Option<BigUint> {
        scratch!(values: [u32; self.tables.sites]);
        self.encoding.encode(row, values).then_some(())?;
        self.with_representative(values, Tables::rank)
    }

    /// Calls `rank` with the site values of the representative of the position with `values`.
    #[inline]
    fn with_representative<T>(&self, values: &[u32], rank: impl FnOnce(&Tables, &[u32]) -> T) -> T {
        match &self.tie_break {
            Some(tie_break) => {
                scratch!(image: [u32; values.len()]);
                self.tables.represent(tie_break, values, image);
                rank(&self.tables, image)
            }
            None => rank(&self.tables, values),
        }
    }

    /// Each index is below the count and has as many limbs, and the rows' numbers are wide enough.
    #[inline]
    pub fn unrank_rows(&self, indices: &[u64], mut rows: impl Rows) {
        match self.unranker(indices.len()) {
            Some(unranker) => unranker.unrank_rows(&self.words, indices, rows),
            None => self.unrank_plainly(indices, |item, values| {
                self.encoding.decode(values, rows.row(item))
            }),
        }
    }

    /// The same for bitboards, end to end.
    #[inline]
    pub fn unrank_words<W: Word>(&self, indices: &[u64], words: &mut [W]) {
        match (self.unranker(0), indices) {
            (Some(unranker), &[index]) => unranker.unrank_one(index, words),
            (Some(unranker), _) => unranker.unrank(indices, words),
            (None, _) => self.unrank_plainly(indices, |item, values| {
                let width = self.words.len();
                self.words.decode(&self.encoding, values, &mut words[item * width..][..width]);
            }),
        }
    }

    #[inline(never)]
    fn unrank_plainly(&self, indices: &[u64], mut decode: impl FnMut(usize, &[u32])) {
        let (limbs, sites) = (self.tables.limbs().max(1), self.tables.sites);
        let room = scratch::ROOM / sites.max(1);
        let lanes = room.min(indices.len() / limbs).clamp(1, LANES);
        scratch!(values: [u32; lanes * sites]);
        scratch!(rests: [u64; lanes * limbs]);
        for (first, indices) in (0..).step_by(lanes).zip(indices.chunks(lanes * limbs)) {
            let lanes = indices.len() / limbs;
            let rests = &mut rests[..indices.len()];
            rests.copy_from_slice(indices);
            self.tables.unrank_limbs(rests, &mut values[..lanes * sites]);
            (0..lanes).for_each(|lane| decode(first + lane, &values[lane * sites..][..sites]));
        }
    }
}
