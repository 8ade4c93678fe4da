//! The vector operations with which a board of at most 16 cells is read: a word to a lane of 16 bits.

use std::arch::x86_64::*;

use crate::Word;

pub(super) const MOST_WORDS: usize = 32;
/// The words that one load brings.
pub const GROUP: usize = 8;

/// `with_vectors!(cpu, |WIDE| work)` runs the copy of `work` that suits a processor with AVX2 and
/// BMI2. The constant says whether that copy has AVX-512.
macro_rules! with_vectors {
    ($cpu:expr, |$wide:ident| $work:expr) => {
        match $cpu.avx512() {
            Some(wide) => wide.enabled(
                #[inline(always)]
                || {
                    const $wide: bool = true;
                    $work
                },
            ),
            None => $crate::index::fused::with_avx2(
                #[inline(always)]
                || {
                    const $wide: bool = false;
                    $work
                },
            ),
        }
    };
}
pub(crate) use with_vectors;

#[target_feature(enable = "avx2,bmi2")]
pub fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// For each of 32 lanes, one of a position's words or else 0.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct WordChoice {
    words: [u16; MOST_WORDS],
    /// The lanes that have a word, and the words that a position has.
    chosen: u32,
    present: u32,
}

impl WordChoice {
    pub fn new(width: usize, word: impl Fn(usize) -> Option<usize>) -> Self {
        let words: [u16; MOST_WORDS] = std::array::from_fn(|lane| word(lane).unwrap_or(0) as u16);
        let chosen = (0..MOST_WORDS).map(|lane| u32::from(word(lane).is_some()) << lane).sum();
        Self { words, chosen, present: ((1u64 << width) - 1) as u32 }
    }

    /// # Safety
    /// The processor has AVX-512, and `words` has at least the width.
    #[inline(always)]
    pub unsafe fn halves(&self, words: &[u16]) -> [__m256i; 2] {
        // SAFETY: the caller's. The load touches only the words that are present.
        unsafe {
            let words = _mm512_maskz_loadu_epi16(self.present, words.as_ptr().cast());
            let choice = _mm512_loadu_epi16(self.words.as_ptr().cast());
            let lanes = _mm512_maskz_permutexvar_epi16(self.chosen, choice, words);
            [_mm512_castsi512_si256(lanes), _mm512_extracti64x4_epi64::<1>(lanes)]
        }
    }
}

/// The first word of each group. No group starts less than `GROUP` words from the end.
pub fn group_starts(width: usize) -> [usize; MOST_WORDS / GROUP] {
    std::array::from_fn(|group| (group * GROUP).min(width.max(GROUP) - GROUP))
}

/// The lane of a byte shuffle that takes `word` from the group at `first`, or gives 0 if it is in
/// another.
pub fn pick(first: usize, word: usize) -> u16 {
    match word.wrapping_sub(first) {
        at @ ..GROUP => 0x0100 + 0x0202 * at as u16,
        _ => 0x8080,
    }
}

/// For each pool: the pieces still to be read, and the number, the ways and the count of the others.
pub(super) struct Digits {
    pub rest: __m256i,
    pub own: __m256i,
    pub ways: __m256i,
    pub labels: __m256i,
}

impl Digits {
    /// Reads one more piece of each pool. Binomials have a high byte only if they `are_long`.
    ///
    /// # Safety
    /// The processor has AVX2 and, if it is `WIDE`, AVX-512.
    #[inline(always)]
    pub(super) unsafe fn take_lowest<const WIDE: bool>(
        &mut self,
        tables: &[__m256i; 4],
        (open, free): (__m256i, __m256i),
        are_long: bool,
    ) {
        // SAFETY: the caller's.
        unsafe {
            let (rest, one) = (self.rest, _mm256_set1_epi16(1));
            let is_done = _mm256_cmpeq_epi16(rest, _mm256_setzero_si256());
            let less = _mm256_sub_epi16(rest, one);
            let below = bits_in::<WIDE>(_mm256_and_si256(_mm256_andnot_si256(rest, less), open));
            let own = look_up([tables[0], tables[1]], below, are_long);
            self.own = _mm256_add_epi16(self.own, _mm256_andnot_si256(is_done, own));
            let ways = look_up([tables[2], tables[3]], free, are_long);
            self.ways = _mm256_blendv_epi8(ways, self.ways, is_done);
            self.labels = _mm256_add_epi16(self.labels, _mm256_add_epi16(is_done, one));
            self.rest = _mm256_and_si256(rest, less);
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn look_up([low, high]: [__m256i; 2], at: __m256i, is_long: bool) -> __m256i {
    let low = _mm256_shuffle_epi8(low, at);
    if is_long {
        _mm256_or_si256(low, _mm256_slli_epi16::<8>(_mm256_shuffle_epi8(high, at)))
    } else {
        low
    }
}

/// # Safety
/// The processor has AVX2 and, if it is `WIDE`, AVX-512.
#[inline(always)]
pub(super) unsafe fn bits_in<const WIDE: bool>(lanes: __m256i) -> __m256i {
    // SAFETY: the caller's.
    unsafe { if WIDE { _mm256_popcnt_epi16(lanes) } else { popcount(lanes) } }
}

/// False if a word has more than 16 bits.
#[inline]
pub fn narrowed<W: Word>(words: &[W], into: &mut [u16]) -> bool {
    into.iter_mut().zip(words).for_each(|(into, word)| *into = word.widen() as u16);
    words.iter().fold(0, |all, word| all | word.widen()) >> 16 == 0
}

/// For each lane, the union of the lanes before it.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn earlier(lanes: __m256i) -> __m256i {
    let mut union = _mm256_slli_si256::<2>(lanes);
    union = _mm256_or_si256(union, _mm256_slli_si256::<2>(union));
    union = _mm256_or_si256(union, _mm256_slli_si256::<4>(union));
    union = _mm256_or_si256(union, _mm256_slli_si256::<8>(union));
    let halves = _mm256_shuffle_epi8(_mm256_or_si256(union, lanes), _mm256_set1_epi16(0x0f0e));
    _mm256_or_si256(union, _mm256_permute2x128_si256::<0x08>(halves, halves))
}

/// The number of set bits in each lane.
#[inline]
#[target_feature(enable = "avx2")]
fn popcount(lanes: __m256i) -> __m256i {
    let table =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    let count =
        |nibbles| _mm256_shuffle_epi8(table, _mm256_and_si256(nibbles, _mm256_set1_epi8(15)));
    let bytes = _mm256_add_epi8(count(lanes), count(_mm256_srli_epi16::<4>(lanes)));
    _mm256_maddubs_epi16(bytes, _mm256_set1_epi8(1))
}

/// The number with these digits and radices, the lowest first. Each is below 2^15, and the result
/// fits unless no path has these radices.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn mixed_radix(digits: __m256i, radices: __m256i) -> u64 {
    let zero = _mm256_setzero_si256();
    let low = _mm256_blend_epi16::<0xaa>(radices, zero);
    let high = _mm256_madd_epi16(low, _mm256_srli_epi32::<16>(digits));
    let digits = _mm256_add_epi32(_mm256_blend_epi16::<0xaa>(digits, zero), high);
    let radices = _mm256_madd_epi16(low, _mm256_srli_epi32::<16>(radices));
    let high = _mm256_mul_epu32(radices, _mm256_srli_epi64::<32>(digits));
    let digits = quarters(_mm256_add_epi64(_mm256_blend_epi32::<0xaa>(digits, zero), high));
    let radices = quarters(_mm256_mul_epu32(radices, _mm256_srli_epi64::<32>(radices)));
    let [low, high] =
        [0, 2].map(|at| digits[at + 1].wrapping_mul(radices[at]).wrapping_add(digits[at]));
    high.wrapping_mul(radices[0].wrapping_mul(radices[1])).wrapping_add(low)
}

#[inline(always)]
pub(super) fn quarters(vector: __m256i) -> [u64; 4] {
    bytemuck::cast(vector)
}
