//! The compiled index, and the way that each form of position takes through it: a reader of
//! bitboards where there is one, and otherwise site values and the plain tables.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::bitboards::BitboardLayout;
use super::finding::Finding;
use super::readers::{Chosen, RankReader, Readers, UnrankReader, describe};
use super::rows::{RankRows, UnrankRows};
use super::source::Unfused;
use super::{LANES, Tables};
use crate::base::integer::Rows;
use crate::base::scratch;
use crate::base::scratch::scratch;
use crate::plan::TieBreak;
use crate::problem::encoding::Encoding;
use crate::{BigUint, Integer, Word};

/// A reader is built once this many positions, and one for each node, have gone without it.
const WORTH_A_READER: usize = 64;

pub struct Index {
    pub encoding: Arc<Encoding>,
    pub words: BitboardLayout,
    pub tables: Tables,
    pub tie_break: Option<Arc<TieBreak>>,
    readers: Readers,
    ranker: LateReader<RankReader>,
    unranker: LateReader<UnrankReader>,
}

struct LateReader<T> {
    chosen: OnceLock<Chosen<T>>,
    positions: AtomicUsize,
    build: fn(Unfused, Readers) -> Chosen<T>,
}

impl<T> LateReader<T> {
    fn new(build: fn(Unfused, Readers) -> Chosen<T>) -> Self {
        Self { chosen: OnceLock::new(), positions: AtomicUsize::new(0), build }
    }

    fn built(&self, index: &Index) -> &Chosen<T> {
        let Index { tables, encoding, words, tie_break, readers, .. } = index;
        let tie_break = tie_break.as_deref();
        let source = Unfused { tables, encoding, words, tie_break, root: tables.root, taken: 0 };
        self.chosen.get_or_init(|| (self.build)(source, *readers))
    }

    #[inline]
    fn get(&self, index: &Index, positions: usize) -> Option<&T> {
        if let Some(chosen) = self.chosen.get() {
            return chosen.as_ref().ok();
        }
        let so_far = self.positions.fetch_add(positions, Ordering::Relaxed) + positions;
        (so_far >= WORTH_A_READER + index.tables.nodes).then(|| self.built(index))?.as_ref().ok()
    }
}

impl Index {
    pub fn new(
        words: BitboardLayout,
        encoding: Arc<Encoding>,
        tables: Tables,
        tie_break: Option<Arc<TieBreak>>,
        readers: Readers,
    ) -> Self {
        let (ranker, unranker) =
            (LateReader::new(RankReader::new), LateReader::new(UnrankReader::new));
        Self { encoding, words, tables, tie_break, readers, ranker, unranker }
    }

    /// Builds the readers now, which otherwise much use does.
    pub fn build_readers(&self) {
        self.ranker.built(self);
        self.unranker.built(self);
    }

    /// How it ranks and how it unranks, for people.
    pub fn paths(&self) -> [String; 2] {
        describe(self.ranker.built(self), self.unranker.built(self))
    }

    pub fn bytes(&self) -> usize {
        self.tables.bytes()
            + self.tie_break.as_ref().map_or(0, |tie_break| tie_break.action.bytes())
            + self.ranker.built(self).as_ref().map_or(0, RankReader::bytes)
            + self.unranker.built(self).as_ref().map_or(0, UnrankReader::bytes)
    }

    /// Ranks `row(0)`, `row(1)` and so on, where the count fits `u64`.
    #[inline]
    pub fn find_rows<'a, T: Integer, F: Finding>(
        &self,
        row: impl Fn(usize) -> &'a [T],
        found: &mut [F],
    ) {
        let (layout, cpu) = (&self.words, self.tables.cpu);
        match self.ranker.get(self, found.len()) {
            Some(reader) if layout.bits <= 64 => {
                cpu.run(RankRows { reader, layout, row, found, word: PhantomData::<u64> })
            }
            Some(reader) => {
                cpu.run(RankRows { reader, layout, row, found, word: PhantomData::<u128> })
            }
            None => {
                self.find_plainly(found, |item, values| self.encoding.encode(row(item), values))
            }
        }
    }

    /// The same for bitboards, end to end.
    #[inline]
    pub fn find_words<W: Word, F: Finding>(&self, words: &[W], found: &mut [F]) {
        match (self.ranker.get(self, found.len()), found) {
            (Some(reader), [found]) => *found = reader.find_one(words),
            (Some(reader), found) => reader.find(words, found),
            (None, found) => self.find_plainly(found, |item, values| {
                let width = self.words.len();
                self.words.encode(&self.encoding, &words[item * width..][..width], values)
            }),
        }
    }

    #[inline(never)]
    fn find_plainly<F: Finding>(
        &self,
        found: &mut [F],
        encode: impl Fn(usize, &mut [u32]) -> bool,
    ) {
        scratch!(values: [u32; self.tables.sites]);
        for (item, found) in found.iter_mut().enumerate() {
            let ranked =
                encode(item, values).then(|| self.with_representative(values, Tables::rank_narrow));
            *found = match ranked {
                Some((Some(index), class)) => F::new(index, || class),
                _ => F::OUTSIDE,
            };
        }
    }

    /// For a count of any size. `None` if the row is outside the space.
    pub fn rank_wide(&self, row: &[i64]) -> Option<BigUint> {
        scratch!(values: [u32; self.tables.sites]);
        self.encoding.encode(row, values).then_some(())?;
        self.with_representative(values, Tables::rank).0
    }

    /// Calls `rank` with the site values of the representative of the position with `values`. Also
    /// gives the member that leads there, and the size of the class.
    #[inline]
    fn with_representative<T>(
        &self,
        values: &[u32],
        rank: impl FnOnce(&Tables, &[u32]) -> T,
    ) -> (T, (u32, u32)) {
        match &self.tie_break {
            Some(tie_break) => {
                scratch!(image: [u32; values.len()]);
                let way = self.tables.represent(tie_break, values, image);
                let size = tie_break.action.order() as u32 / way.fixing as u32;
                (rank(&self.tables, image), (way.member, size))
            }
            None => (rank(&self.tables, values), (0, 1)),
        }
    }

    /// Each index is below the count and has as many limbs, and the rows' numbers are wide enough.
    #[inline]
    pub fn unrank_rows(&self, indices: &[u64], mut rows: impl Rows) {
        let (layout, cpu) = (&self.words, self.tables.cpu);
        match self.unranker.get(self, indices.len()) {
            Some(reader) if layout.bits <= 64 => {
                cpu.run(UnrankRows { reader, layout, indices, rows, word: PhantomData::<u64> })
            }
            Some(reader) => {
                cpu.run(UnrankRows { reader, layout, indices, rows, word: PhantomData::<u128> })
            }
            None => self.unrank_plainly(indices, |item, values| {
                self.encoding.decode(values, rows.row(item))
            }),
        }
    }

    /// The same for bitboards, end to end.
    #[inline]
    pub fn unrank_words<W: Word>(&self, indices: &[u64], words: &mut [W]) {
        match (self.unranker.get(self, indices.len()), indices) {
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
