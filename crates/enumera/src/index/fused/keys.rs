//! Reads a position's labels off its words, as one key for each run.
//!
//! This needs every path to take the same steps, so that the labels do not depend on the path.

use super::{Unfused, runs};
use crate::base::integer::Word;
use crate::index::cpu::Bits;
use crate::index::subsets::Subsets;
use crate::index::{Operation, TableNode};
use crate::plan::Question;

pub(super) const MOST_RUNS: usize = 16;
const MOST_KEYS: usize = 1 << 14;
const PATHS_PER_RUN: usize = 1 << 13;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Keys(pub [u16; MOST_RUNS]);

/// A step, as a digit of a key.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Digit {
    pub action: u32,
    pub radix: u32,
    pub run: u8,
    pub stride: u16,
}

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
}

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

/// The runs of the diagram, and its steps in order.
pub(super) fn digits(source: Unfused) -> Option<(Vec<runs::Run>, Vec<Digit>)> {
    let Unfused { tables, encoding, tie_break, .. } = source;
    let (mut node, mut steps) = (tables.node(tables.root), Vec::<TableNode>::new());
    while !matches!(node.action, Operation::End) {
        steps.push(node);
        node = tables.node(node.child(0));
    }
    // A run is made of whole orbits, so that the group maps its keys to one another.
    let mut ends: Vec<_> = (1..=steps.len()).collect();
    if let Some(tie_break) = tie_break {
        let orbits = tie_break.is_site_by_site.then(|| tie_break.orbits())?;
        steps.sort_by_key(|node| node.site().map(|site| tie_break.turn(site)));
        ends = orbits.iter().filter_map(|orbit| Some(tie_break.turn(*orbit.last()?) + 1)).collect();
    }
    let has_pools = source.has_pools();
    let digit = |node: &TableNode| {
        let radix = match node.action {
            Operation::Pool { most, .. } => most + 1,
            _ => encoding.sites[node.site()?].size as u32,
        };
        // Powers of two let a key be cut from the labels of a small board.
        let radix = if has_pools { radix.next_power_of_two() } else { radix };
        Some(Digit { action: node.action_number, radix, ..Digit::default() })
    };
    let mut digits: Vec<_> = steps.iter().map(digit).collect::<Option<_>>()?;
    let runs = runs::cut(tables, PATHS_PER_RUN, |steps| {
        let mut radices = digits.get(steps.clone())?.iter().map(|digit| digit.radix as usize);
        radices.try_fold(1, |keys, radix| Some(keys * radix).filter(|&keys| keys <= MOST_KEYS))?;
        Some(ends.contains(&steps.end))
    })?;
    if runs.len() > MOST_RUNS || runs.last().map(|run| run.steps.end) != Some(digits.len()) {
        return None;
    }
    for (number, run) in runs.iter().enumerate() {
        let mut order: Vec<_> = run.steps.clone().collect();
        if has_pools {
            order.sort_by_key(|&step| label_order(&steps[..=step], &digits));
        }
        let mut stride = 1;
        for step in order {
            (digits[step].run, digits[step].stride) = (number as u8, stride as u16);
            stride *= digits[step].radix;
        }
    }
    Some((runs, digits))
}

/// Renumbers a run's keys with those that have few pieces first. On a sparse board these are the
/// common ones, which then share cache lines.
pub(super) fn sparse_first(digits: &[Digit]) -> Vec<u16> {
    let mut keys: Vec<u32> = (0..digits.iter().map(|digit| digit.radix).product()).collect();
    keys.sort_by_cached_key(|&key| digits.iter().filter(|digit| digit.label(key) != 0).count());
    let mut numbers = vec![0; keys.len()];
    keys.into_iter().zip(0..).for_each(|(key, number)| numbers[key as usize] = number);
    numbers
}

impl Digit {
    pub fn label(self, key: u32) -> u32 {
        key / u32::from(self.stride) % self.radix
    }
}

/// Where the last of `steps` is when labels are packed as a small board packs them: eight of pool
/// steps, eight of other steps, and so on. A site with one value has no label there.
fn label_order(steps: &[TableNode], digits: &[Digit]) -> (usize, bool, usize) {
    let is_site = |node: &TableNode| node.site().is_some();
    let own = steps.last().is_some_and(is_site);
    let earlier = steps[..steps.len() - 1].iter().zip(digits);
    let number =
        earlier.filter(|(node, digit)| is_site(node) == own && (!own || digit.radix > 1)).count();
    (number / 8, own, number)
}

impl Reader {
    pub fn new(source: Unfused, digits: &[Digit]) -> Option<Self> {
        let Unfused { tables, encoding, words, .. } = source;
        let spots = |word| {
            let rivals = if word == words.boards.len() { 0 } else { u64::MAX };
            Spots { allowed: 0, asked: 0, rivals, weights: [Keys::default(); 64] }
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
                    let (word, first_site) = source.pool_word(value, mask[0])?;
                    reader.spots[word].allowed |= mask[0] >> first_site;
                    reader.pools.push(Pool { word, first_site, mask: mask[0], most, digit });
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
        Some(reader)
    }

    #[cfg(target_arch = "x86_64")]
    pub fn reads_only_pools_and_numbers(&self) -> bool {
        self.asked_spots == 0 && self.spots.iter().all(|spots| spots.asked == 0)
    }

    fn add_site(&mut self, Unfused { encoding, words, .. }: Unfused, site: usize, digit: Digit) {
        let values = &encoding.sites[site].values;
        for &value in values.iter() {
            let Some((word, bit)) = words.spelling(encoding, site, value) else { continue };
            if word >= words.first_number() {
                self.unused.retain(|&other| other != word);
                let most = values[values.len() - 1].into();
                return self.numbers.push(KeyNumber { word, most, digit });
            }
            let spots = &mut self.spots[word];
            (spots.allowed, spots.asked) = (spots.allowed | bit, spots.asked | bit);
            spots.weights[bit.ilog2() as usize].0[digit.run as usize] = value as u16 * digit.stride;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.spots[..])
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
            while asked != 0 {
                let weights = &spots.weights[asked.trailing_zeros() as usize];
                sum.0 = std::array::from_fn(|run| sum.0[run].wrapping_add(weights.0[run]));
                asked &= asked - 1;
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
        fits.then_some(())?;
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
