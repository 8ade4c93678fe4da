//! Rank by runs: read the keys, make them the representative's, and walk the fused diagram.

use super::cosets::Cosets;
use super::keys::{Keys, MOST_RUNS, Reader};
#[cfg(target_arch = "x86_64")]
use super::small_board::SmallBoard;
use super::walk::Walk;
use super::{Unfused, keys};
use crate::base::integer::Word;
use crate::index::Cpu;
use crate::index::cpu::{Bits, Job};
use crate::index::subsets::Subsets;

/// How many positions walk side by side, so that their lookups overlap.
const LANES: usize = 16;

#[derive(Debug)]
pub(crate) struct Ranker {
    pub(super) width: usize,
    runs: usize,
    reader: Reader,
    cosets: Option<Cosets>,
    walk: Walk,
    subsets: Subsets,
    #[cfg(target_arch = "x86_64")]
    small_board: Option<SmallBoard>,
    pub(super) cpu: Cpu,
}

impl Ranker {
    /// `None` where the structure does not allow it.
    pub fn new(source: Unfused) -> Option<Self> {
        if !source.can_fuse() {
            return None;
        }
        let (runs, digits) = keys::digits(source)?;
        let reader = Reader::new(source, &digits)?;
        let cosets = match source.tie_break {
            Some(tie_break) => Some(Cosets::new(source, tie_break, &runs, &digits)?),
            None => None,
        };
        let cpu = source.tables.cpu;
        Some(Self {
            width: source.words.len(),
            runs: runs.len(),
            walk: Walk::new(source, &runs, &digits)?,
            subsets: Subsets::new(reader.pools.iter().map(|pool| (64, pool.most as usize))),
            #[cfg(target_arch = "x86_64")]
            small_board: SmallBoard::new(&reader, source.words.len(), runs.len(), cpu),
            reader,
            cosets,
            cpu,
        })
    }

    pub fn bytes(&self) -> usize {
        self.reader.bytes()
            + self.walk.bytes()
            + self.cosets.as_ref().map_or(0, Cosets::bytes)
            + self.subsets.bytes()
    }

    /// Stops at the first position that is outside the space, and gives its number.
    #[inline]
    pub fn rank<W: Word>(&self, words: &[W], indices: &mut [u64]) -> Result<(), usize> {
        #[cfg(target_arch = "x86_64")]
        if let Some(board) = &self.small_board {
            return board.rank(&self.walk, words, indices);
        }
        self.cpu.run(Rank { ranker: self, words, indices })
    }

    #[inline]
    pub fn rank_one<W: Word>(&self, words: &[W]) -> Option<u64> {
        #[cfg(target_arch = "x86_64")]
        if let Some(board) = &self.small_board {
            return board.rank_one(&self.walk, words);
        }
        self.cpu.run(RankOne { ranker: self, words })
    }

    #[inline(always)]
    fn descend<const N: usize, W: Word, B: Bits>(&self, bits: B, words: &[W]) -> Option<[u64; N]> {
        let mut keys = [Keys::default(); N];
        let mut walkers = [self.walk.start(0); N];
        for lane in 0..N {
            let words = &words[lane * self.width..][..self.width];
            let number = self.reader.read(bits, &self.subsets, words, &mut keys[lane])?;
            walkers[lane] = self.walk.start(number);
        }
        let runs = 0..self.runs.min(MOST_RUNS);
        if let Some(tables) = &self.cosets {
            let mut cosets = [0; N];
            for run in runs.clone() {
                let table = tables.table(run);
                for lane in 0..N {
                    keys[lane].0[run] = table.lowest_key(&mut cosets[lane], keys[lane].0[run]);
                }
            }
        }
        let mut strays = 0;
        for run in runs {
            for (walker, keys) in walkers.iter_mut().zip(&keys) {
                strays |= if self.reader.pools.is_empty() {
                    self.walk.step::<false>(walker, keys.0[run])
                } else {
                    self.walk.step::<true>(walker, keys.0[run])
                };
                if N > 1 {
                    self.walk.prefetch(walker, keys.0[(run + 1) % MOST_RUNS]);
                }
            }
        }
        (strays == 0).then(|| std::array::from_fn(|lane| walkers[lane].index))
    }
}

struct Rank<'a, W> {
    ranker: &'a Ranker,
    words: &'a [W],
    indices: &'a mut [u64],
}

impl<W: Word> Job for Rank<'_, W> {
    type Output = Result<(), usize>;

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) -> Result<(), usize> {
        let Self { ranker, words, indices } = self;
        let mut done = 0;
        for batch in indices.as_chunks_mut::<LANES>().0 {
            let Some(found) = ranker.descend(bits, &words[done * ranker.width..]) else { break };
            (*batch, done) = (found, done + LANES);
        }
        for (item, index) in indices.iter_mut().enumerate().skip(done) {
            *index = ranker.rank_one(&words[item * ranker.width..][..ranker.width]).ok_or(item)?;
        }
        Ok(())
    }
}

struct RankOne<'a, W> {
    ranker: &'a Ranker,
    words: &'a [W],
}

impl<W: Word> Job for RankOne<'_, W> {
    type Output = Option<u64>;

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) -> Option<u64> {
        self.ranker.descend(bits, self.words).map(|[index]| index)
    }
}
