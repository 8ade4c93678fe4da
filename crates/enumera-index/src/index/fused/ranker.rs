//! Rank by runs: read the keys, make them the representative's, and walk the fused diagram.

use super::check_width;
use super::cosets::Cosets;
use super::digits::{BRANCHES_DIFFER, MOST_RUNS, digits};
use super::keys::{Keys, Reader};
#[cfg(target_arch = "x86_64")]
use super::small_board::SmallBoard;
use super::walk::Walk;
use crate::base::cpu::{Bits, Cpu, prefetch_later, with_bits};
use crate::index::finding::RankResult;
use crate::index::source::{Source, Unsupported};
use crate::index::subsets::Subsets;
use crate::{Result, Word};

/// How many positions walk side by side, so that their lookups overlap.
const LANES: usize = 32;

#[derive(Debug)]
pub struct Ranker {
    width: usize,
    runs: usize,
    reader: Reader,
    cosets: Option<Cosets>,
    walk: Walk,
    subsets: Subsets,
    #[cfg(target_arch = "x86_64")]
    small_board: Option<SmallBoard>,
    cpu: Cpu,
}

impl Ranker {
    pub fn new(source: Source) -> Result<Self, Unsupported> {
        check_width(source)?;
        let (runs, digits) = digits(source)?;
        let (cosets, read_digits) = match source.canonical {
            Some(canonical) => Cosets::new(source, canonical, &runs, &digits)
                .map(|(cosets, digits)| (Some(cosets), digits))
                .ok_or("the group has too many cosets or orbits")?,
            None => (None, digits.clone()),
        };
        let reader = Reader::new(source, &read_digits).ok_or("a number has several digits")?;
        let cpu = source.tables.cpu;
        Ok(Self {
            width: source.words.len(),
            runs: runs.len(),
            walk: Walk::new(source, &runs, &digits).ok_or(BRANCHES_DIFFER)?,
            subsets: Subsets::new(reader.pools.iter().map(|pool| (64, pool.most as usize))),
            #[cfg(target_arch = "x86_64")]
            small_board: SmallBoard::new(&reader, source.words.len(), runs.len(), cpu),
            reader,
            cosets,
            cpu,
        })
    }

    /// The vector code, if it reads this space, and the walk that goes with it.
    #[cfg(target_arch = "x86_64")]
    pub fn into_small_board(self) -> Option<(SmallBoard, Walk)> {
        Some((self.small_board?, self.walk))
    }

    pub fn bytes(&self) -> usize {
        self.reader.bytes()
            + self.walk.bytes()
            + self.cosets.as_ref().map_or(0, Cosets::bytes)
            + self.subsets.bytes()
    }

    #[inline]
    pub fn find<W: Word, F: RankResult>(&self, words: &[W], found: &mut [F]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(board) = &self.small_board {
            return board.find(&self.walk, words, found);
        }
        with_bits!(self.cpu, |bits| {
            let (batches, rest) = found.as_chunks_mut::<LANES>();
            let mut words = words;
            for batch in batches {
                self.descend(bits, words, batch);
                words = &words[LANES * self.width..];
            }
            for (found, words) in rest.iter_mut().zip(words.chunks_exact(self.width)) {
                *found = self.find_one(words);
            }
        })
    }

    #[inline]
    pub fn find_one<W: Word, F: RankResult>(&self, words: &[W]) -> F {
        #[cfg(target_arch = "x86_64")]
        if let Some(board) = &self.small_board {
            return F::of(board.rank_one(&self.walk, words), || (0, 1));
        }
        let mut found = [F::OUTSIDE];
        with_bits!(self.cpu, |bits| self.descend(bits, words, &mut found));
        found[0]
    }

    #[inline(always)]
    fn descend<const N: usize, W: Word, F: RankResult, B: Bits>(
        &self,
        bits: B,
        words: &[W],
        found: &mut [F; N],
    ) {
        let mut keys = [Keys::default(); N];
        let mut walkers = [self.walk.start(0); N];
        let mut strays = [0; N];
        for lane in 0..N {
            let words = &words[lane * self.width..][..self.width];
            if N > 1 {
                prefetch_later(words);
            }
            match self.reader.read(bits, &self.subsets, words, &mut keys[lane]) {
                Some(number) => walkers[lane] = self.walk.start(number),
                None => (keys[lane], strays[lane]) = (Keys::default(), 1),
            }
        }
        // For each span of orbits, the entry that has the keys of the representative.
        let mut columns = [[0; N]; MOST_RUNS];
        let mut entries = [0; N];
        if let Some(cosets) = &self.cosets {
            for (span, &table) in cosets.table_of_span.iter().enumerate().take(MOST_RUNS) {
                let table = cosets.table(table);
                for (entry, keys) in entries.iter_mut().zip(&keys) {
                    *entry = table.next(*entry, keys.0[span]);
                }
                columns[span] = entries;
            }
        }
        let mut next = [0; N];
        // Each step fetches the edge for the next, so the keys are read one run ahead.
        for run in 0..=self.runs {
            let due = next;
            match &self.cosets {
                _ if run == self.runs => {}
                Some(cosets) => {
                    let part = cosets.parts[run];
                    let lanes = next.iter_mut().zip(&columns[part.span % MOST_RUNS]);
                    lanes.for_each(|(key, &entry)| *key = part.key(entry));
                }
                None => {
                    next.iter_mut().zip(&keys).for_each(|(key, all)| *key = all.0[run % MOST_RUNS])
                }
            }
            match self.reader.pools.is_empty() {
                _ if run == 0 => {}
                true => self.walk.step_all::<false, N>(&mut walkers, [&due, &next], &mut strays),
                false => self.walk.step_all::<true, N>(&mut walkers, [&due, &next], &mut strays),
            }
        }
        for lane in 0..N {
            let class = || self.cosets.as_ref().map_or((0, 1), |own| own.class(entries[lane]));
            let member = F::new(walkers[lane].index, class);
            found[lane] = std::hint::select_unpredictable(strays[lane] == 0, member, F::OUTSIDE);
        }
    }
}
