//! The compiled index, and the way that each form of position takes through it: a reader of
//! bitboards where there is one, and otherwise site values and the plain tables.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::bitboards::BitboardLayout;
use super::finding::RankResult;
use super::readers::{Chosen, RankReader, Readers, UnrankReader, describe};
use super::source::Source;
use super::tables::{Form, Tables};
use super::unrank::LANES;
use crate::base::cpu::with_bits;
use crate::base::integer::{Integer, Rows};
use crate::base::scratch::{ROOM, scratch};
use crate::plan::CanonicalOrder;
use crate::problem::Encoding;
use crate::{Definition, Word};

/// A reader is built once this many positions, and one for each node, have gone without it.
const WORTH_A_READER: usize = 64;

pub struct Index {
    pub encoding: Arc<Encoding>,
    pub words: BitboardLayout,
    pub tables: Tables,
    pub canonical: Option<Arc<CanonicalOrder>>,
    readers: Readers,
    ranker: LateReader<RankReader>,
    unranker: LateReader<UnrankReader>,
}

/// A reader that is built only once enough positions have come to repay that.
struct LateReader<T> {
    chosen: OnceLock<Chosen<T>>,
    positions: AtomicUsize,
    build: fn(Source, Readers) -> Chosen<T>,
}

impl<T> LateReader<T> {
    fn new(build: fn(Source, Readers) -> Chosen<T>) -> Self {
        Self { chosen: OnceLock::new(), positions: AtomicUsize::new(0), build }
    }

    fn built(&self, index: &Index) -> &Chosen<T> {
        let Index { tables, encoding, words, canonical, readers, .. } = index;
        self.chosen.get_or_init(|| {
            let Form::Nodes(tables) = &tables.form else {
                return Err("the best plan adds up its counts as it goes");
            };
            let (canonical, root) = (canonical.as_deref(), tables.root);
            (self.build)(Source { tables, encoding, words, canonical, root, taken: 0 }, *readers)
        })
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
        definition: &Definition,
        encoding: Arc<Encoding>,
        tables: Tables,
        canonical: Option<Arc<CanonicalOrder>>,
        readers: Readers,
    ) -> Self {
        let ranker = LateReader::new(RankReader::new);
        let unranker = LateReader::new(UnrankReader::new);
        let words = BitboardLayout::new(definition);
        Self { encoding, words, tables, canonical, readers, ranker, unranker }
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
            + self.canonical.as_ref().map_or(0, |canonical| canonical.action.bytes())
            + self.ranker.built(self).as_ref().map_or(0, RankReader::bytes)
            + self.unranker.built(self).as_ref().map_or(0, UnrankReader::bytes)
    }

    /// Ranks `row(0)`, `row(1)` and so on, where the count fits `u64`.
    #[inline]
    pub fn find_rows<'a, T: Integer, F: RankResult>(
        &self,
        row: impl Fn(usize) -> &'a [T],
        found: &mut [F],
    ) {
        let (layout, cpu) = (&self.words, self.tables.cpu);
        match self.ranker.get(self, found.len()) {
            Some(reader) if layout.bits <= 64 => {
                with_bits!(cpu, |bits| reader.find_rows::<u64, T, F>(bits, layout, row, found))
            }
            Some(reader) => {
                with_bits!(cpu, |bits| reader.find_rows::<u128, T, F>(bits, layout, row, found))
            }
            None => {
                self.find_plainly(found, |item, values| self.encoding.encode(row(item), values))
            }
        }
    }

    /// The same for bitboards, end to end.
    #[inline]
    pub fn find_words<W: Word, F: RankResult>(&self, words: &[W], found: &mut [F]) {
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
    fn find_plainly<F: RankResult>(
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
        if !self.encoding.encode(row, values) {
            return None;
        }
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
        match &self.canonical {
            Some(canonical) => {
                scratch!(image: [u32; values.len()]);
                let found = self.tables.represent(canonical, values, image);
                let size = canonical.action.order() as u32 / found.fixing as u32;
                (rank(&self.tables, image), (found.member, size))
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
                with_bits!(cpu, |bits| reader.unrank_rows::<u64>(bits, layout, indices, rows))
            }
            Some(reader) => {
                with_bits!(cpu, |bits| reader.unrank_rows::<u128>(bits, layout, indices, rows))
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
        let room = ROOM / sites.max(1);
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
