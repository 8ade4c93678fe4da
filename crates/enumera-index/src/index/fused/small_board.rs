//! Reads the keys of a board of at most 16 cells with AVX2: each pool step has a 16-bit lane of
//! one vector, and each number a lane of another. [`Reader::read`] is the slow twin.
//!
//! Where `WIDE` is true, AVX-512 gathers the words and counts their bits, in one instruction each.

use std::arch::x86_64::*;

use super::keys::Reader;
use super::vectors::{
    Digits, GROUP, MOST_WORDS, WordChoice, bits_in, earlier, group_starts, mixed_radix, narrowed,
    pick, quarters, with_vectors,
};
use super::walk::Walk;
use crate::Word;
use crate::base::cpu::{Cpu, prefetch_later};
use crate::index::finding::RankResult;
use crate::index::subsets::Subsets;

const STEPS: usize = 16;
const BATCH: usize = 32;
/// Up to this many pieces, a binomial fits a byte.
const FEW_PIECES: usize = 2;

/// Exists only where the processor has AVX2 and BMI2.
#[derive(Debug)]
pub struct SmallBoard {
    width: usize,
    /// Where a group of words starts, and the shuffles to the pools' lanes and the numbers'.
    groups: [(usize, [__m256i; 2]); MOST_WORDS / GROUP],
    /// The same for AVX-512: the word of each lane of the two.
    lanes: WordChoice,
    cpu: Cpu,
    masks: __m256i,
    allowed: __m256i,
    /// The largest label of each pool, and of each number.
    most: [__m256i; 2],
    /// For `k` from 1, the low and high bytes of `C(n, k)` and of `C(n + 1, k)`.
    binomials: Vec<[__m256i; 4]>,
    /// For each run, its bits in the two halves of the labels, and how many are in the first.
    keys: Vec<([u64; 2], u32)>,
}

/// A position's number among those with its labels, and those labels, four bits each.
#[derive(Clone, Copy, Default)]
pub struct VectorKeys {
    number: u64,
    labels: [u64; 2],
}

fn vector(lanes: [u16; STEPS]) -> __m256i {
    bytemuck::cast(lanes)
}

impl SmallBoard {
    pub(super) fn new(reader: &Reader, width: usize, runs: usize, cpu: Cpu) -> Option<Self> {
        let pools = &reader.pools;
        let allowed = Vec::from_iter(reader.spots.iter().map(|s| s.allowed));
        let barred = (0..allowed.len()).filter(|&word| allowed[word] == 0);
        let zeros = barred.chain(reader.unused.iter().copied()).map(|word| (word, 0));
        let numbers: Vec<_> =
            reader.numbers.iter().map(|n| (n.word, n.most)).chain(zeros).collect();
        let fits = cpu.has_bit_instructions()
            && reader.reads_only_pools_and_numbers()
            && width <= MOST_WORDS
            && (1..=STEPS).contains(&pools.len())
            && numbers.len() <= STEPS
            && pools
                .iter()
                .all(|pool| pool.first_site == 0 && pool.mask < 1 << 16 && pool.most < 16)
            && numbers.iter().all(|number| number.1 < 16);
        if !fits {
            return None;
        }

        let of_pools = |lane: &dyn Fn(usize) -> u16, idle: u16| {
            vector(std::array::from_fn(|at| if at < pools.len() { lane(at) } else { idle }))
        };
        let of_numbers = |lane: &dyn Fn(usize) -> u16, idle: u16| {
            vector(std::array::from_fn(|at| if at < numbers.len() { lane(at) } else { idle }))
        };
        let groups = group_starts(width).map(|first| {
            let pick = |word: usize| pick(first, word);
            let pools = of_pools(&|at| pick(pools[at].word), 0x8080);
            (first, [pools, of_numbers(&|at| pick(numbers[at].0), 0x8080)])
        });
        let most = pools.iter().map(|pool| pool.most as usize).fold(FEW_PIECES, usize::max);
        let subsets = Subsets::new([(STEPS, most)].into_iter());
        let binomials = (1..=most).map(|k| {
            [(0, 0), (0, 8), (1, 0), (1, 8)].map(|(more, shift)| {
                let byte = |n: usize| (subsets.binomial(n as u32 % 16 + more, k) >> shift) as u8;
                vector(std::array::from_fn(|at| {
                    u16::from_le_bytes([byte(2 * at), byte(2 * at + 1)])
                }))
            })
        });
        Some(Self {
            width,
            groups,
            lanes: WordChoice::new(width, |lane| match lane.checked_sub(STEPS) {
                Some(number) => numbers.get(number).map(|number| number.0),
                None => pools.get(lane).map(|pool| pool.word),
            }),
            cpu,
            masks: of_pools(&|at| pools[at].mask as u16, 0),
            allowed: of_pools(&|at| allowed[pools[at].word] as u16, 0),
            most: [
                of_pools(&|at| pools[at].most as u16, 0),
                of_numbers(&|at| numbers[at].1 as u16, 0),
            ],
            binomials: binomials.collect(),
            keys: key_masks(reader, runs)?,
        })
    }

    #[inline]
    pub fn find<W: Word, F: RankResult>(&self, walk: &Walk, words: &[W], found: &mut [F]) {
        if let Some(words) = W::as_u16(words).filter(|_| self.width >= GROUP) {
            return self.find_narrow(walk, words, self.width, found);
        }
        let (mut narrow, mut fits) = ([[0; MOST_WORDS]; BATCH], [true; BATCH]);
        for (words, found) in words.chunks(BATCH * self.width).zip(found.chunks_mut(BATCH)) {
            for (item, words) in words.chunks_exact(self.width).enumerate() {
                fits[item] = narrowed(words, &mut narrow[item]);
            }
            self.find_narrow(walk, narrow.as_flattened(), MOST_WORDS, found);
            found.iter_mut().zip(fits).filter(|item| !item.1).for_each(|item| *item.0 = F::OUTSIDE);
        }
    }

    #[inline]
    pub fn rank_one<W: Word>(&self, walk: &Walk, words: &[W]) -> Option<u64> {
        let mut narrow;
        let words = match W::as_u16(words).filter(|_| self.width >= GROUP) {
            Some(words) => words,
            None => {
                narrow = [0; MOST_WORDS];
                narrowed(words, &mut narrow).then_some(&narrow)?
            }
        };
        // SAFETY: `new` found the features.
        unsafe { with_vectors!(self.cpu, |WIDE| self.walk(walk, self.read::<WIDE>(words)?)) }
    }

    /// Reading and walking are separate loops, since each is short enough to overlap with itself.
    #[inline]
    fn find_narrow<F: RankResult>(
        &self,
        walk: &Walk,
        words: &[u16],
        stride: usize,
        found: &mut [F],
    ) {
        // SAFETY: `new` found the features.
        unsafe {
            with_vectors!(self.cpu, |WIDE| {
                let mut readings = [None; BATCH];
                for (first, found) in (0..).step_by(BATCH).zip(found.chunks_mut(BATCH)) {
                    for (item, reading) in readings.iter_mut().enumerate().take(found.len()) {
                        let words = &words[(first + item) * stride..];
                        prefetch_later(&words[..1]);
                        *reading = self.read::<WIDE>(words);
                    }
                    for (found, &reading) in found.iter_mut().zip(&readings) {
                        let index =
                            if let Some(keys) = reading { self.walk(walk, keys) } else { None };
                        *found = F::of(index, || (0, 1));
                    }
                }
            })
        }
    }

    #[inline]
    #[target_feature(enable = "avx2,bmi2")]
    pub fn walk(&self, walk: &Walk, VectorKeys { number, labels }: VectorKeys) -> Option<u64> {
        let (mut walker, mut strays) = (walk.start(number), 0);
        for &(masks, low_bits) in &self.keys {
            let key = _pext_u64(labels[0], masks[0]) | _pext_u64(labels[1], masks[1]) << low_bits;
            strays |= walk.step::<true>(&mut walker, key as u16);
        }
        (strays == 0).then_some(walker.index)
    }

    /// # Safety
    /// The processor has AVX2 and, if it is `WIDE`, AVX-512.
    #[inline(always)]
    pub unsafe fn read<const WIDE: bool>(&self, words: &[u16]) -> Option<VectorKeys> {
        // SAFETY: the caller's, and `new` starts no group less than `GROUP` words from the end of these.
        unsafe {
            let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(1));
            let (mut boards, mut numbers) = (zero, zero);
            let words = &words[..self.width.max(GROUP)];
            if WIDE {
                [boards, numbers] = self.lanes.halves(words);
            } else {
                for (first, shuffles) in &self.groups {
                    let group = _mm_loadu_si128(words.as_ptr().add(*first).cast());
                    let group = _mm256_broadcastsi128_si256(group);
                    boards = _mm256_or_si256(boards, _mm256_shuffle_epi8(group, shuffles[0]));
                    numbers = _mm256_or_si256(numbers, _mm256_shuffle_epi8(group, shuffles[1]));
                }
            }
            let rest = _mm256_and_si256(boards, self.masks);
            let taken = earlier(rest);
            let open = _mm256_andnot_si256(taken, self.masks);
            let strays = _mm256_or_si256(
                _mm256_andnot_si256(self.allowed, boards),
                _mm256_and_si256(rest, taken),
            );

            // A set top bit makes the shuffle give 0 for a lane's high byte.
            let free = _mm256_add_epi16(bits_in::<WIDE>(open), _mm256_set1_epi16(0x7fff));
            let mut digits = Digits { rest, own: zero, ways: one, labels: zero };
            let (few, more) = self.binomials.split_first_chunk::<FEW_PIECES>()?;
            for tables in few {
                digits.take_lowest::<WIDE>(tables, (open, free), false);
            }
            for tables in more {
                digits.take_lowest::<WIDE>(tables, (open, free), true);
            }
            let Digits { rest, own, ways, labels } = digits;
            let excess = _mm256_or_si256(
                _mm256_subs_epu16(labels, self.most[0]),
                _mm256_subs_epu16(numbers, self.most[1]),
            );
            let strays = _mm256_or_si256(_mm256_or_si256(strays, rest), excess);
            let pairs = _mm256_maddubs_epi16(
                _mm256_packus_epi16(labels, numbers),
                _mm256_set1_epi16(0x1001),
            );
            let [low, _, high, _] = quarters(_mm256_packus_epi16(pairs, zero));
            let keys_read = VectorKeys { number: mixed_radix(own, ways), labels: [low, high] };
            (_mm256_testz_si256(strays, strays) != 0).then_some(keys_read)
        }
    }
}

/// `None` unless cutting out a run's labels puts each at its digit's place in the key.
fn key_masks(reader: &Reader, runs: usize) -> Option<Vec<([u64; 2], u32)>> {
    let bit = |lane: usize, first: usize| 64 * (lane / 8) + first + 4 * (lane % 8);
    let pools = reader.pools.iter().enumerate().map(|(lane, pool)| (bit(lane, 0), pool.digit));
    let numbers = reader.numbers.iter().enumerate().map(|(lane, own)| (bit(lane, 32), own.digit));
    let mut labels: Vec<_> = pools.chain(numbers).filter(|(_, digit)| digit.radix > 1).collect();
    labels.sort_by_key(|&(bit, _)| bit);
    let mut masks = vec![0u128; runs];
    for (bit, digit) in labels {
        let mask = &mut masks[digit.run as usize];
        if 1 << mask.count_ones() != u32::from(digit.stride) {
            return None;
        }
        *mask |= u128::from(digit.radix - 1) << bit;
    }
    let halves = masks.into_iter().map(|mask| [mask as u64, (mask >> 64) as u64]);
    Some(halves.map(|halves| (halves, halves[0].count_ones())).collect())
}
