//! Rank by runs: read the keys, make them the representative's, and walk the fused diagram.

use super::check_width;
use super::cosets::Cosets;
use super::digits::{BRANCHES_DIFFER, MOST_RUNS, digits};
use super::keys::{Keys, Reader};
#[cfg(target_arch = "x86_64")]
use super::small_board::SmallBoard;
use super::walk::Walk;
use crate::base::cpu::{Bits, Cpu, with_bits};
use crate::index::finding::RankResult;
use crate::index::source::{Source, Unsupported};
use crate::index::subsets::Subsets;
use crate::{Result, Word};

/// How many positions walk side by side, so that their lookups overlap.
const LANES: usize = 16;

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
            match self.reader.read(bits, &self.subsets, words, &mut keys[lane]) {
                Some(number) => walkers[lane] = self.walk.start(number),
                None => (keys[lane], strays[lane]) = (Keys::default(), 1),
            }
        }
        let mut entries = [0; N];
        if let Some(cosets) = self.cosets.as_ref().filter(|own| own.splits_spans()) {
            let mut of_spans = [[0; N]; MOST_RUNS];
            for (span, &table) in cosets.table_of_span.iter().enumerate().take(MOST_RUNS) {
                let table = cosets.table(table);
                for (entry, keys) in entries.iter_mut().zip(&keys) {
                    *entry = table.next(*entry, keys.0[span]);
                }
                of_spans[span] = entries;
            }
            for (run, part) in cosets.parts.iter().enumerate() {
                let next = cosets.parts.get(run + 1).unwrap_or(part);
                let [own, later] = [part, next].map(|part| &of_spans[part.span % MOST_RUNS]);
                for (lane, walker) in walkers.iter_mut().enumerate() {
                    strays[lane] |= self.walk.step::<false>(walker, part.key(own[lane]));
                    if N > 1 {
                        self.walk.prefetch(walker, next.key(later[lane]));
                    }
                }
            }
        } else {
            if let Some(cosets) = &self.cosets {
                for (run, &table) in cosets.table_of_span.iter().enumerate().take(MOST_RUNS) {
                    let table = cosets.table(table);
                    for (entry, keys) in entries.iter_mut().zip(&mut keys) {
                        *entry = table.next(*entry, keys.0[run]);
                        keys.0[run] = *entry as u16;
                    }
                    // A lone position has no other to overlap with, so its two chains of lookups do.
                    if N == 1 {
                        strays[0] |= self.walk.step::<false>(&mut walkers[0], keys[0].0[run]);
                    }
                }
            }
            let has_walked = N == 1 && self.cosets.is_some();
            for run in 0..if has_walked { 0 } else { self.runs.min(MOST_RUNS) } {
                for ((walker, keys), strays) in walkers.iter_mut().zip(&keys).zip(&mut strays) {
                    *strays |= if self.reader.pools.is_empty() {
                        self.walk.step::<false>(walker, keys.0[run])
                    } else {
                        self.walk.step::<true>(walker, keys.0[run])
                    };
                    if N > 1 {
                        self.walk.prefetch(walker, keys.0[(run + 1) % MOST_RUNS]);
                    }
                }
            }
        }
        for lane in 0..N {
            let class = || self.cosets.as_ref().map_or((0, 1), |own| own.class(entries[lane]));
            let member = F::new(walkers[lane].index, class);
            found[lane] = std::hint::select_unpredictable(strays[lane] == 0, member, F::OUTSIDE);
        }
    }
}
