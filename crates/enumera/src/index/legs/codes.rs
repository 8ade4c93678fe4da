//! Reads bitboards as a list of *codes*: one for each piece on a spot, and for each number.

use crate::base::integer::Word;
use crate::index::source::{Obstacle, Unfused, require};
use crate::index::ties::MOST_SITES;

/// A position has at most one code for each site.
const MOST_CODES: usize = MOST_SITES;
/// Reading writes up to 64 codes past the last.
const MOST_LISTED_SITES: usize = MOST_CODES - 65;

/// The codes of one position.
#[derive(Clone, Copy)]
pub(super) struct CodeList {
    codes: [u16; MOST_CODES],
    length: usize,
}

#[derive(Debug)]
pub(super) struct CodeReader {
    /// The site and the value of each code. Some codes stand for nothing.
    pub meanings: Vec<Option<(u8, u8)>>,
    /// Narrow words are read this many at a time, as one.
    words_per_bundle: usize,
    bundles: Vec<Bundle>,
    numbers: Vec<NumberCodes>,
}

/// 64 bits of the words that have a bit for each piece.
#[derive(Debug)]
struct Bundle {
    first_word: usize,
    /// 64 for the upper half of a wide word.
    shift: u32,
    /// Its bits that no other bundle reads, and those of them that have no meaning.
    own: u64,
    barred: u64,
    first_code: u16,
    /// How many bits it seldom has more of. So many are read without a branch.
    usual: u32,
}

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
    pub const EMPTY: Self = Self { codes: [0; MOST_CODES], length: 0 };

    #[inline(always)]
    pub fn codes(&self) -> &[u16] {
        &self.codes[..self.length % MOST_CODES]
    }
}

impl CodeReader {
    pub fn new(source: Unfused) -> Result<Self, Obstacle> {
        let Unfused { encoding, words, tie_break, .. } = source;
        let sites = &encoding.sites;
        require(sites.len() <= MOST_LISTED_SITES, "there are too many cells, cards and numbers")?;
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
                bundles.push(Bundle { first_word, shift, own, barred: own, first_code, usual: 0 });
            }
        }
        let mut meanings = vec![None; 64 * bundles.len()];
        let mut numbers = Vec::new();
        for (site, size) in sites.iter().map(|site| site.size as u32).enumerate() {
            let spelt = (1..size).filter_map(|v| Some((v, words.spelling(encoding, site, v)?)));
            for (value, (word, bits)) in spelt {
                let bit = bits.trailing_zeros() as usize;
                if word < spot_words {
                    let bundle = &mut bundles[word / words_per_bundle * halves + bit / 64];
                    let at = (word - bundle.first_word) * slot + bit % 64;
                    if value == 1 || site < source.tables.spots {
                        bundle.barred &= !(1 << at);
                        meanings[bundle.first_code as usize + at] = Some((site as u8, value as u8));
                    }
                    continue;
                }
                let is_top = encoding.number_at(site).sites.start == site;
                let is_renamed = tie_break.is_some_and(|own| {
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
        require(meanings.len() < 1 << 16, "the numbers have too many values")?;
        for word in spot_words..words.len() {
            if numbers.iter().all(|number| number.word != word) {
                let (shift, mask, most, first_code, least_listed) = (0, u64::MAX, 0, 0, 1);
                numbers.push(NumberCodes { word, shift, mask, most, first_code, least_listed });
            }
        }
        let mut reader = Self { meanings, words_per_bundle, bundles, numbers };
        reader.learn_usual_counts(source);
        Ok(reader)
    }

    fn learn_usual_counts(&mut self, source: Unfused) {
        let (typical, slot) = (source.typical_positions(), 64 / self.words_per_bundle);
        for bundle in &mut self.bundles {
            let count = |words: &Vec<u128>| {
                let words = words[bundle.first_word..].iter().take(self.words_per_bundle).rev();
                let bits = words.fold(0, |high, word| high << slot | word);
                ((bits >> bundle.shift) as u64 & bundle.own).count_ones()
            };
            let mut counts: Vec<_> = typical.iter().map(count).collect();
            counts.sort_unstable();
            bundle.usual = counts[counts.len() * 19 / 20];
        }
    }

    /// False if a bit means nothing, a number is too large, or there are too many pieces.
    #[inline(always)]
    pub fn read<W: Word>(&self, words: &[W], list: &mut CodeList) -> bool {
        match self.words_per_bundle {
            1 => self.read_bundles::<1, W>(words, list),
            2 => self.read_bundles::<2, W>(words, list),
            _ => self.read_bundles::<4, W>(words, list),
        }
    }

    #[inline(always)]
    fn read_bundles<const K: usize, W: Word>(&self, words: &[W], list: &mut CodeList) -> bool {
        let (mut length, mut strays, mut all) = (0, 0, 0);
        for bundle in &self.bundles {
            let mut bits = 0;
            for (slot, word) in words[bundle.first_word..][..K].iter().enumerate() {
                let shift = if W::BITS > 64 { bundle.shift } else { 0 };
                bits |= ((word.widen() >> shift) as u64) << (slot * 64 / K);
                all |= word.widen();
            }
            bits &= bundle.own;
            strays |= bits & bundle.barred;
            let mut at = length;
            length += bits.count_ones() as usize;
            let mut list_lowest = |bits: &mut u64| {
                list.codes[at % MOST_CODES] = bundle.first_code + bits.trailing_zeros() as u16;
                (at, *bits) = (at + 1, *bits & bits.wrapping_sub(1));
            };
            (0..bundle.usual).for_each(|_| list_lowest(&mut bits));
            while bits != 0 {
                list_lowest(&mut bits);
            }
        }
        let is_wide = self.bundles.get(1).is_some_and(|second| second.shift > 0);
        let mut fits = strays == 0 && (all >> (64 / K) == 0 || is_wide);
        for number in &self.numbers {
            let word = words[number.word].widen();
            let value = word as u64 >> number.shift & number.mask;
            fits &= (value <= number.most) & (word >> 64 == 0);
            list.codes[length % MOST_CODES] = number.first_code.wrapping_add(value as u16);
            length += usize::from(value >= number.least_listed);
        }
        list.length = length;
        fits && length <= MOST_LISTED_SITES
    }
}
