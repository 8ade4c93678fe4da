//! Reads a position's labels off its words, as one key for each run.
//!
//! This needs every path to take the same steps, so that the labels do not depend on the path.

use super::digits::{Digit, MOST_RUNS};
use crate::Word;
use crate::base::cpu::Bits;
use crate::index::nodes::Operation;
use crate::index::source::Source;
use crate::index::subsets::Subsets;
use crate::plan::Question;

/// The bits of a word that one lookup reads.
const CHUNK: u32 = 6;

/// A position's key for each run, in one vector.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Keys(pub [u16; MOST_RUNS]);

#[derive(Debug)]
pub(super) struct Reader {
    pub spots: Vec<Spots>,
    asked_spots: u64,
    pub pools: Vec<Pool>,
    pub numbers: Vec<KeyNumber>,
    /// Numbers that must be 0.
    pub unused: Vec<usize>,
}

/// A word of cells or cards.
#[derive(Debug)]
pub(super) struct Spots {
    /// The bits that some step reads, and those that site steps do.
    pub allowed: u64,
    asked: u64,
    /// All ones if it may share no bit with the word before, since both are cells or both cards.
    rivals: u64,
    /// What each asked bit adds to the keys.
    weights: [Keys; 64],
    /// The same for `CHUNK` bits at a time, if that is faster than bit by bit.
    chunks: Vec<[Keys; 1 << CHUNK]>,
}

/// A pool step, whose label is the number of bits that its piece's word has in the pool.
#[derive(Debug)]
pub(super) struct Pool {
    pub word: usize,
    pub first_site: u32,
    pub mask: u64,
    pub most: u32,
    pub digit: Digit,
}

#[derive(Debug)]
pub(super) struct KeyNumber {
    pub word: usize,
    pub most: u64,
    pub digit: Digit,
}

impl Keys {
    #[inline(always)]
    fn add(&mut self, other: &Keys) {
        self.0 = std::array::from_fn(|run| self.0[run].wrapping_add(other.0[run]));
    }
}

impl Spots {
    /// A loop over the bits is faster only if they are few, and best if they are always as many.
    fn add_chunks(&mut self, typical: impl Iterator<Item = u64>) {
        let mut counts: Vec<_> = typical.map(|word| (word & self.asked).count_ones()).collect();
        counts.sort_unstable();
        let [few, usual, many] = [1, 5, 9].map(|tenths| counts[counts.len() * tenths / 10]);
        let chunks = (u64::BITS - self.asked.leading_zeros()).div_ceil(CHUNK);
        if few == many && usual < chunks {
            return;
        }
        let chunk = |first: u32| {
            std::array::from_fn(|bits| {
                let mut sum = Keys::default();
                let set =
                    (first..64).take(CHUNK as usize).filter(|at| bits >> (at - first) & 1 == 1);
                set.for_each(|at| sum.add(&self.weights[at as usize]));
                sum
            })
        };
        self.chunks = (0..chunks).map(|number| chunk(number * CHUNK)).collect();
    }
}

impl Reader {
    pub fn new(source: Source, digits: &[Digit]) -> Option<Self> {
        let Source { tables, encoding, words, .. } = source;
        let spots = |word| {
            let rivals = if word == words.boards.len() { 0 } else { u64::MAX };
            Spots {
                allowed: 0,
                asked: 0,
                rivals,
                weights: [Keys::default(); 64],
                chunks: Vec::new(),
            }
        };
        let mut reader = Self {
            spots: (0..words.first_number()).map(spots).collect(),
            asked_spots: 0,
            pools: Vec::new(),
            numbers: Vec::new(),
            unused: (words.first_number()..words.len()).collect(),
        };
        for &digit in digits {
            match tables.actions[digit.action as usize] {
                Operation::Pool { value, ref mask, most } => {
                    let (word, first_site) = source.pool_word(value, mask[0].into())?;
                    let mask = mask[0] & !source.taken;
                    reader.spots[word].allowed |= mask >> first_site;
                    reader.pools.push(Pool { word, first_site, mask, most, digit });
                }
                Operation::Ask(Question::Value(site)) => {
                    if site >= tables.spots && encoding.number_at(site).sites.len() > 1 {
                        return None;
                    }
                    if site < tables.spots.min(64) {
                        reader.asked_spots |= 1 << site;
                    }
                    reader.add_site(source, site, digit);
                }
                _ => return None,
            }
        }
        let typical = std::cell::LazyCell::new(|| source.typical_positions());
        for (word, spots) in reader.spots.iter_mut().enumerate().filter(|own| own.1.asked != 0) {
            spots.add_chunks(typical.iter().map(|words| words[word] as u64));
        }
        Some(reader)
    }

    #[cfg(target_arch = "x86_64")]
    pub fn reads_only_pools_and_numbers(&self) -> bool {
        self.asked_spots == 0 && self.spots.iter().all(|spots| spots.asked == 0)
    }

    fn add_site(&mut self, source: Source, site: usize, digit: Digit) {
        let Source { encoding, words, .. } = source;
        let values = &encoding.sites[site].values;
        for &value in values.iter() {
            let Some((word, bit)) = words.spelling(encoding, site, value) else { continue };
            if word >= words.first_number() {
                self.unused.retain(|&other| other != word);
                let most = values[values.len() - 1].into();
                return self.numbers.push(KeyNumber { word, most, digit });
            }
            let value = source.digit_of(site, value).unwrap_or(0);
            let (spots, bit) = (&mut self.spots[word], bit as u64);
            (spots.allowed, spots.asked) = (spots.allowed | bit, spots.asked | bit);
            spots.weights[bit.ilog2() as usize].0[digit.run as usize] = value as u16 * digit.stride;
        }
    }

    pub fn bytes(&self) -> usize {
        self.spots.iter().map(|spots| size_of::<Spots>() + size_of_val(&spots.chunks[..])).sum()
    }

    /// Writes `keys`, and gives the position's number among those with its labels. `None` if it
    /// has a label or a bit that no step knows.
    #[inline(always)]
    pub fn read<W: Word, B: Bits>(
        &self,
        bits: B,
        subsets: &Subsets,
        words: &[W],
        keys: &mut Keys,
    ) -> Option<u64> {
        let (mut sum, mut seen, mut strays) = (Keys::default(), 0, 0);
        for (spots, word) in self.spots.iter().zip(words) {
            let mut asked = word.widen() as u64 & spots.asked;
            if spots.chunks.is_empty() {
                while asked != 0 {
                    sum.add(&spots.weights[asked.trailing_zeros() as usize]);
                    asked &= asked - 1;
                }
            } else {
                for chunk in &spots.chunks {
                    sum.add(&chunk[asked as usize % (1 << CHUNK)]);
                    asked >>= CHUNK;
                }
            }
            seen &= spots.rivals;
            strays |= word.widen() & !u128::from(spots.allowed & !seen);
            seen |= word.widen() as u64;
        }
        *keys = sum;
        let mut add = |run: u8, weight: u16| {
            let key = &mut keys.0[run as usize % MOST_RUNS];
            *key = key.wrapping_add(weight);
        };
        let mut fits = strays == 0 && self.unused.iter().all(|&word| words[word].widen() == 0);
        for number in &self.numbers {
            let label = words[number.word].widen();
            fits &= label <= number.most.into();
            add(number.digit.run, (label as u16).wrapping_mul(number.digit.stride));
        }
        if !fits {
            return None;
        }
        // The arithmetic can wrap only for labels that no path has.
        let (mut number, mut scale, mut taken) = (0u64, 1u64, self.asked_spots);
        for pool in &self.pools {
            let open = pool.mask & !taken;
            let pieces = (words[pool.word].widen() as u64) << pool.first_site & open;
            let label = Some(pieces.count_ones()).filter(|&label| label <= pool.most)?;
            let own = subsets.rank_mask(bits.extract(pieces, open), pool.most);
            number = number.wrapping_add(scale.wrapping_mul(own));
            scale = scale.wrapping_mul(subsets.binomial(open.count_ones(), label as usize));
            taken |= pieces;
            add(pool.digit.run, label as u16 * pool.digit.stride);
        }
        Some(number)
    }
}
