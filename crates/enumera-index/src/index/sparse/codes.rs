//! Reads bitboards as a list of *codes*: one for each piece on a spot, and for each number.

use crate::base::cpu::item;
use crate::index::source::{Source, Unsupported, require};
use crate::{Result, Word};

/// A position has at most one code for each site, and the length of a list is a byte.
const MOST_CODES: usize = 255;
/// The most codes that are written at once, whether or not there are as many.
const BURST: usize = 4;

/// The codes of one position.
#[derive(Clone, Copy)]
pub(super) struct CodeList {
    codes: [u16; MOST_CODES + BURST],
    length: u8,
    /// How many are of pieces on spots.
    pub pieces: u8,
}

#[derive(Debug)]
pub(super) struct CodeReader {
    /// The site and the value of each code. Some stand for nothing, and are read all the same.
    /// The last is never read, and pads a list.
    pub meanings: Vec<Option<(u8, u8)>>,
    /// Narrow words are read this many at a time, as one.
    words_per_bundle: usize,
    /// Those that often have a piece, and those that seldom do.
    busy: Vec<Bundle>,
    idle: Vec<Bundle>,
    is_wide: bool,
    width: usize,
    numbers: Vec<NumberCodes>,
}

/// 64 bits of the words that have a bit for each piece.
#[derive(Debug)]
struct Bundle {
    first_word: usize,
    /// 64 for the upper half of a wide word.
    shift: u32,
    /// Its bits that no other bundle reads.
    own: u64,
    first_code: u16,
}

/// Where a site after the spots is in its word, and where its codes start.
#[derive(Debug)]
struct NumberCodes {
    word: usize,
    shift: u32,
    mask: u64,
    most: u64,
    first_code: u16,
    /// 0 if a symmetry renames the value 0, which then needs a code too. Otherwise 1.
    least_listed: u64,
}

impl CodeList {
    pub const EMPTY: Self = Self { codes: [0; MOST_CODES + BURST], length: 0, pieces: 0 };

    #[inline(always)]
    pub fn codes(&self) -> &[u16] {
        &self.codes[..self.length.into()]
    }
}

impl CodeReader {
    pub fn new(source: Source) -> Result<Self, Unsupported> {
        let Source { encoding, words, canonical, .. } = source;
        let sites = &encoding.sites;
        require(sites.len() <= MOST_CODES, "there are too many cells, cards and numbers")?;
        require(sites.iter().all(|site| site.size <= 256), "a number has more than 256 values")?;
        let fits = |count: &usize| words.bits as usize * count <= 64 && *count <= words.len();
        let words_per_bundle = [4, 2].into_iter().find(fits).unwrap_or(1);
        let (spot_words, slot) = (words.first_number(), 64 / words_per_bundle);
        let halves = words.bits.div_ceil(64).max(1) as usize;

        let mut bundles = Vec::new();
        for word in (0..spot_words).step_by(words_per_bundle) {
            let first_word = word.min(words.len() - words_per_bundle);
            let slots = word - first_word..(spot_words - first_word).min(words_per_bundle);
            let own = u64::MAX >> (64 - slot * slots.len()) << (slot * slots.start);
            for shift in (0..).step_by(64).take(halves) {
                let first_code = 64 * bundles.len() as u16;
                bundles.push(Bundle { first_word, shift, own, first_code });
            }
        }
        let mut meanings = vec![None; 64 * bundles.len()];
        let mut numbers = Vec::new();
        for (site, size) in sites.iter().map(|site| site.size as u32).enumerate() {
            let spelt = (1..size).filter_map(|v| Some((v, words.spelling(encoding, site, v)?)));
            for (value, (word, bits)) in spelt {
                let bit = bits.trailing_zeros() as usize;
                if word < spot_words {
                    let bundle = &bundles[word / words_per_bundle * halves + bit / 64];
                    let at = (word - bundle.first_word) * slot + bit % 64;
                    require(site < source.tables.spots, "cards are ranked as numbers")?;
                    meanings[bundle.first_code as usize + at] = Some((site as u8, value as u8));
                    continue;
                }
                let is_top = encoding.number_at(site).sites.start == site;
                let is_renamed = canonical.is_some_and(|own| {
                    (0..own.action.order() as u32).any(|m| own.action.renamed(m, site, 0) != 0)
                });
                numbers.push(NumberCodes {
                    word,
                    shift: bit as u32,
                    mask: if is_top { u64::MAX } else { u64::from(size - 1) },
                    most: u64::from(size - 1),
                    first_code: meanings.len() as u16,
                    least_listed: u64::from(!is_renamed),
                });
                meanings.extend((0..size).map(|value| Some((site as u8, value as u8))));
                break;
            }
        }
        meanings.push(None);
        require(meanings.len() < 1 << 16, "the numbers have too many values")?;
        for word in spot_words..words.len() {
            if numbers.iter().all(|number| number.word != word) {
                let (shift, mask, most, first_code, least_listed) = (0, u64::MAX, 0, 0, 1);
                numbers.push(NumberCodes { word, shift, mask, most, first_code, least_listed });
            }
        }
        let typical = source.typical_positions();
        let (busy, idle) = bundles.into_iter().partition(|bundle: &Bundle| {
            let has_pieces = |words: &&Vec<u128>| {
                let words = words[bundle.first_word..][..words_per_bundle].iter().rev();
                let bits = words.fold(0, |high, word| high << slot | word);
                (bits >> bundle.shift) as u64 & bundle.own != 0
            };
            typical.iter().filter(has_pieces).count() > typical.len() / 32
        });
        let (is_wide, width) = (halves > 1, words.len());
        Ok(Self { meanings, words_per_bundle, busy, idle, is_wide, width, numbers })
    }

    /// The codes of pieces are below the first, and the low bits under the second are their cells.
    pub fn cells_of_codes(&self) -> (usize, usize) {
        (64 * (self.busy.len() + self.idle.len()), 64 / self.words_per_bundle - 1)
    }

    /// False if a word is too wide, a number too large, or there are too many pieces. Otherwise
    /// each code is below the number of `meanings`.
    #[inline(always)]
    pub fn read<W: Word>(&self, words: &[W], list: &mut CodeList) -> bool {
        let words = &words[..self.width];
        match self.words_per_bundle {
            1 => self.read_bundles::<1, 2, W>(words, list),
            2 => self.read_bundles::<2, BURST, W>(words, list),
            _ => self.read_bundles::<4, BURST, W>(words, list),
        }
    }

    /// Reads `K` words and `N` bits at a time.
    #[inline(always)]
    fn read_bundles<const K: usize, const N: usize, W: Word>(
        &self,
        words: &[W],
        list: &mut CodeList,
    ) -> bool {
        // SAFETY: `new` names no word beyond the width, which `words` has.
        let word = |number: usize| unsafe { item(words, number) }.widen();
        let (mut length, mut all) = (0, 0);
        let mut bits_of = |bundle: &Bundle| {
            let (mut bits, shift) = (0, if W::BITS > 64 { bundle.shift } else { 0 });
            for slot in 0..K {
                bits |= ((word(bundle.first_word + slot) >> shift) as u64) << (slot * 64 / K);
                all |= word(bundle.first_word + slot);
            }
            if K > 1 { bits & bundle.own } else { bits }
        };
        let mut list_bits = |mut bits: u64, first_code: u16| loop {
            let (at, count) = (usize::from(length as u8), bits.count_ones() as usize);
            for code in &mut list.codes[at..at + N] {
                (*code, bits) =
                    (first_code + bits.trailing_zeros() as u16, bits & bits.wrapping_sub(1));
            }
            if bits == 0 {
                return length += count;
            }
            length += N;
        };
        for bundle in &self.busy {
            list_bits(bits_of(bundle), bundle.first_code);
        }
        for bundle in &self.idle {
            let bits = bits_of(bundle);
            if bits != 0 {
                list_bits(bits, bundle.first_code);
            }
        }
        list.pieces = length as u8;
        for number in &self.numbers {
            let value = word(number.word) as u64 >> number.shift & number.mask;
            if value > number.most || word(number.word) >> 64 != 0 {
                return false;
            }
            list.codes[usize::from(length as u8)] = number.first_code + value as u16;
            length += usize::from(value >= number.least_listed);
        }
        list.length = length as u8;
        length <= MOST_CODES && (all >> (64 / K) == 0 || self.is_wide)
    }
}
