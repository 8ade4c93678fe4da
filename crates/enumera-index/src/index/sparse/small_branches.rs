//! On a board of at most 16 cells, applies the prefix's member to all words at once with AVX2, and
//! gives each branch a [`SmallBoard`] of its own. Rank by stretches is the slow twin.

use std::arch::x86_64::*;

use bytemuck::cast;
use indexmap::IndexMap;

use super::prefix::BranchStart;
use super::prefix_table::PrefixTable;
use super::scripts::Scripts;
use super::word_key::WordKey;
use crate::Word;
use crate::base::cpu::{Cpu, prefetch_later};
use crate::index::finding::RankResult;
use crate::index::fused::{
    GROUP, Ranker, SmallBoard, Walk, WordChoice, group_starts, narrowed, pick, with_vectors,
};
use crate::index::source::Source;

const WORDS: usize = 32;
const BATCH: usize = 32;
const MOST_BRANCHES: usize = 256;
const MOST_BYTES: usize = 8 << 20;

/// Has a branch only where the processor has AVX2 and BMI2.
#[derive(Debug)]
pub(super) struct SmallBranches {
    width: usize,
    /// Where each group of words starts.
    groups: [usize; WORDS / GROUP],
    /// All ones in the lanes of the boards, which are among the first 16.
    boards: __m256i,
    members: Vec<MemberShuffles>,
    /// For each start.
    branches: Vec<Option<SmallBranch>>,
    /// Branches that start at one node share theirs, which leaves more of it in the cache.
    walks: Vec<Walk>,
    cpu: Cpu,
}

#[derive(Debug)]
struct MemberShuffles {
    /// From each group to the two halves of the words.
    words: [[__m256i; 2]; WORDS / GROUP],
    /// The same for AVX-512.
    choice: WordChoice,
    /// From each four cells to the low and the high byte of their images.
    cells: [[__m256i; 2]; 4],
}

#[derive(Debug)]
struct SmallBranch {
    offset: u64,
    /// Clears the words that the prefix has read.
    unread: [__m256i; 2],
    board: SmallBoard,
    walk: usize,
}

impl SmallBranches {
    pub fn new(
        source: Source,
        scripts: &Scripts,
        key: &WordKey,
        starts: &[BranchStart],
    ) -> Option<Self> {
        let (width, boards) = (source.words.len(), source.words.boards.len());
        let fits = source.tables.cpu.has_bit_instructions()
            && source.words.bits <= 16
            && boards <= 16
            && width <= WORDS
            && starts.len() <= MOST_BRANCHES;
        if !fits {
            return None;
        }
        let groups = group_starts(width);
        let lanes = |has: &dyn Fn(usize) -> bool| -> [__m256i; 2] {
            cast::<[u16; WORDS], _>(std::array::from_fn(
                |word| if has(word) { u16::MAX } else { 0 },
            ))
        };
        let (mut branches, mut walks) = (vec![None], IndexMap::<_, Walk>::new());
        for start in starts {
            let (root, taken) = (scripts.address(start.node), start.taken as u64);
            // Where the stabiliser is not trivial, the next step is a cell's.
            let is_route = scripts.script(start.node).asked == 0 && start.asked != 0;
            branches.push(key.words_read(start).filter(|_| is_route).and_then(|read| {
                let ranker = Ranker::new(Source { root, taken, canonical: None, ..source }).ok()?;
                let (board, walk) = ranker.into_small_board()?;
                let walk = walks.insert_full(root, walk).0;
                Some(SmallBranch {
                    offset: start.offset,
                    unread: lanes(&|word| read >> word & 1 == 0),
                    board,
                    walk,
                })
            }));
            if walks.values().map(Walk::bytes).sum::<usize>() > MOST_BYTES {
                return None;
            }
        }
        let members = key.sources.iter().zip(&key.cells);
        let members =
            members.map(|(sources, cells)| MemberShuffles::new(&groups, &sources[..width], cells));
        Some(Self {
            width,
            groups,
            boards: lanes(&|word| word < boards)[0],
            members: members.collect(),
            branches,
            walks: walks.into_values().collect(),
            cpu: source.tables.cpu,
        })
    }

    #[inline]
    pub fn takes(&self, start: usize) -> bool {
        self.branches[start].is_some()
    }

    pub fn bytes(&self) -> usize {
        self.walks.iter().map(Walk::bytes).sum::<usize>()
            + size_of_val(&self.branches[..])
            + size_of_val(&self.members[..])
    }

    /// `None` if the start has no branch, and `Some(None)` for a position outside the space.
    #[inline(always)]
    pub fn rank<W: Word>(&self, start: usize, member: usize, words: &[W]) -> Option<Option<u64>> {
        let branch = self.branches[start].as_ref()?;
        let mut narrow = [0; WORDS];
        let words = match W::as_u16(words).filter(|_| self.width >= GROUP) {
            Some(words) => words,
            None if narrowed(words, &mut narrow) => &narrow,
            None => return Some(None),
        };
        // SAFETY: there is a branch, so `new` found the features.
        Some(unsafe {
            with_vectors!(self.cpu, |WIDE| {
                let image = self.image::<WIDE>(branch, &self.members[member], words);
                let keys = branch.board.read::<WIDE>(&image)?;
                Some(branch.offset + branch.board.walk(&self.walks[branch.walk], keys)?)
            })
        })
    }

    /// Adds to `left` the numbers of the positions that have no branch.
    #[inline(always)]
    pub fn find<W: Word, F: RankResult>(
        &self,
        key: &WordKey,
        prefix: &PrefixTable,
        words: &[W],
        found: &mut [F],
        left: &mut Vec<usize>,
    ) {
        let mut narrow = [0; BATCH * WORDS];
        let batches = words.chunks(BATCH * self.width).zip(found.chunks_mut(BATCH));
        for (first, (words, found)) in (0..).step_by(BATCH).zip(batches) {
            let fits = narrowed(words, &mut narrow);
            let (mut takers, mut count) = ([(0, 0, 0); BATCH], 0);
            for (item, words) in words.chunks_exact(self.width).enumerate() {
                prefetch_later(words);
                match key.read(words).and_then(|key| prefix.sole_member(key)) {
                    Some((0, _)) => found[item] = F::OUTSIDE,
                    Some((start, member)) if fits && self.takes(start) => {
                        (takers[count], count) = ((item, start, member), count + 1)
                    }
                    _ => left.push(first + item),
                }
            }
            if count > 0 {
                // SAFETY: there is a branch, so `new` found the features.
                unsafe {
                    with_vectors!(self.cpu, |WIDE| self.find_narrow::<WIDE, F>(
                        &takers[..count],
                        &narrow,
                        prefix.order as u32,
                        found
                    ))
                };
            }
        }
    }

    /// Takes positions by their number, start and member. Each stage is a loop of its own, which
    /// is short enough to overlap with itself.
    ///
    /// # Safety
    /// The processor has AVX2, BMI2 and, if it is `WIDE`, AVX-512.
    #[inline(always)]
    unsafe fn find_narrow<const WIDE: bool, F: RankResult>(
        &self,
        takers: &[(usize, usize, usize)],
        words: &[u16],
        order: u32,
        found: &mut [F],
    ) {
        let (mut images, mut readings) = ([[0; WORDS]; BATCH], [None; BATCH]);
        for (image, &(item, start, member)) in images.iter_mut().zip(takers) {
            let Some(branch) = &self.branches[start] else { continue };
            // SAFETY: the caller's.
            *image = unsafe {
                self.image::<WIDE>(branch, &self.members[member], &words[item * self.width..])
            };
        }
        for ((reading, image), &(_, start, _)) in readings.iter_mut().zip(&images).zip(takers) {
            let Some(branch) = &self.branches[start] else { continue };
            // SAFETY: the caller's.
            *reading = unsafe { branch.board.read::<WIDE>(image) };
        }
        for (&reading, &(item, start, member)) in readings.iter().zip(takers) {
            let Some(branch) = &self.branches[start] else { continue };
            let index = match reading {
                // SAFETY: the caller's.
                Some(keys) => unsafe { branch.board.walk(&self.walks[branch.walk], keys) },
                None => None,
            };
            found[item] =
                F::of(index.map(|index| branch.offset + index), || (member as u32, order));
        }
    }

    /// The member's image of the words, without those that the prefix has read.
    ///
    /// # Safety
    /// The processor has AVX2 and, if it is `WIDE`, AVX-512.
    #[inline(always)]
    unsafe fn image<const WIDE: bool>(
        &self,
        branch: &SmallBranch,
        member: &MemberShuffles,
        words: &[u16],
    ) -> [u16; WORDS] {
        let words = &words[..self.width.max(GROUP)];
        // SAFETY: the caller's, and there are at least as many words as the width.
        unsafe {
            let halves =
                if WIDE { member.choice.halves(words) } else { self.by_groups(member, words) };
            self.with_cells_moved(branch, member, halves)
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn by_groups(&self, member: &MemberShuffles, words: &[u16]) -> [__m256i; 2] {
        let mut halves = [_mm256_setzero_si256(); 2];
        let words = &words[..self.width.max(GROUP)];
        for (&first, shuffles) in self.groups.iter().zip(&member.words) {
            // SAFETY: `new` starts no group less than `GROUP` words from the end of these.
            let group = unsafe { _mm_loadu_si128(words.as_ptr().add(first).cast()) };
            let group = _mm256_broadcastsi128_si256(group);
            for (half, &shuffle) in halves.iter_mut().zip(shuffles) {
                *half = _mm256_or_si256(*half, _mm256_shuffle_epi8(group, shuffle));
            }
        }
        halves
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn with_cells_moved(
        &self,
        branch: &SmallBranch,
        member: &MemberShuffles,
        halves: [__m256i; 2],
    ) -> [u16; WORDS] {
        let (mut rest, mut bytes) = (halves[0], [_mm256_setzero_si256(); 2]);
        for tables in &member.cells {
            let four = _mm256_and_si256(rest, _mm256_set1_epi16(15));
            for (byte, &table) in bytes.iter_mut().zip(tables) {
                *byte = _mm256_or_si256(*byte, _mm256_shuffle_epi8(table, four));
            }
            rest = _mm256_srli_epi16::<4>(rest);
        }
        let images = _mm256_or_si256(bytes[0], _mm256_slli_epi16::<8>(bytes[1]));
        let low =
            _mm256_and_si256(_mm256_blendv_epi8(halves[0], images, self.boards), branch.unread[0]);
        cast([low, _mm256_and_si256(halves[1], branch.unread[1])])
    }
}

impl MemberShuffles {
    fn new(groups: &[usize; WORDS / GROUP], sources: &[u8], cells: &[usize]) -> Self {
        let words = groups.map(|first| {
            let source = |word: usize| sources.get(word).map_or(WORDS + GROUP, |&own| own.into());
            cast::<[u16; WORDS], _>(std::array::from_fn(|word| pick(first, source(word))))
        });
        // A bit beyond the board stays, so that the position is refused.
        let image = |cell: usize| 1u16 << cells.get(cell).unwrap_or(&cell);
        let cells = [0, 4, 8, 12].map(|first| {
            let images = |four: usize| {
                (0..4).filter(|at| four >> at & 1 == 1).map(|at| image(first + at)).sum::<u16>()
            };
            [0, 8].map(|shift| {
                cast::<[u8; 32], _>(std::array::from_fn(|at| (images(at % 16) >> shift) as u8))
            })
        });
        let choice =
            WordChoice::new(sources.len(), |word| sources.get(word).map(|&own| own.into()));
        Self { words, choice, cells }
    }
}
