//! Reads a position's labels off its words, as one key for each run.
//!
//! This needs every path to take the same steps, so that the labels do not depend on the path.

use std::ops::Range;

use super::{Source, runs};
use crate::integer::Word;
use crate::plan::Question;
use crate::tables::cpu::Bits;
use crate::tables::subsets::Subsets;
use crate::tables::{Action, Node};

pub(super) const MOST_RUNS: usize = 64;
const MOST_KEYS: usize = 1 << 14;
const PATHS_PER_RUN: usize = 1 << 13;

pub(super) type Keys = [u16; MOST_RUNS];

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
    /// For each word of spots, the bits that some step reads. Other words must be 0, unless they
    /// are among `numbers`.
    pub allowed: Vec<u64>,
    /// The words of cells, and those of cards. Within each, no two may share a bit.
    kinds: [Range<usize>; 2],
    asked: Vec<Asked>,
    asked_spots: u64,
    pub pools: Vec<Pool>,
    pub numbers: Vec<Number>,
    pub unused: Vec<usize>,
}

/// The bits of a word that site steps read, each with its run and what it adds to that run's key.
#[derive(Debug)]
struct Asked {
    word: usize,
    mask: u64,
    weights: [(u8, u16); 64],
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
pub(super) struct Number {
    pub word: usize,
    pub most: u64,
    pub digit: Digit,
}

/// The runs of the diagram, and its steps in order.
pub(super) fn digits(source: Source) -> Option<(Vec<runs::Run>, Vec<Digit>)> {
    let Source { tables, encoding, ties, .. } = source;
    let (mut node, mut steps) = (tables.node(tables.root), Vec::<Node>::new());
    while !matches!(node.action, Action::End) {
        steps.push(node);
        node = tables.node(node.child(0));
    }
    // A run is made of whole orbits, so that the group maps its keys to one another.
    let mut ends: Vec<_> = (1..=steps.len()).collect();
    if let Some(ties) = ties {
        let orbits = ties.is_sweep.then(|| ties.orbits())?;
        steps.sort_by_key(|node| node.site().map(|site| ties.turn(site)));
        ends =
            orbits.iter().scan(0, |end, orbit| Some(*end += orbit.len()).map(|()| *end)).collect();
    }
    let has_pools = source.has_pools();
    let digit = |node: &Node| {
        let radix = match node.action {
            Action::Pool { most, .. } => most + 1,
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
            order.sort_by_key(|&step| label_order(&steps[..=step]));
        }
        let mut stride = 1;
        for step in order {
            (digits[step].run, digits[step].stride) = (number as u8, stride as u16);
            stride *= digits[step].radix;
        }
    }
    Some((runs, digits))
}

/// Where the last of `steps` is when labels are packed as a small board packs them: eight of pool
/// steps, eight of other steps, and so on.
fn label_order(steps: &[Node]) -> (usize, bool, usize) {
    let is_site = |node: &Node| node.site().is_some();
    let own = steps.last().is_some_and(is_site);
    let number = steps.iter().filter(|node| is_site(node) == own).count() - 1;
    (number / 8, own, number)
}

impl Reader {
    pub fn new(source: Source, digits: &[Digit]) -> Option<Self> {
        let Source { tables, encoding, words, .. } = source;
        let mut reader = Self {
            allowed: vec![0; words.first_number()],
            kinds: [0..words.boards.len(), words.boards.len()..words.first_number()],
            asked: Vec::new(),
            asked_spots: 0,
            pools: Vec::new(),
            numbers: Vec::new(),
            unused: (words.first_number()..words.len()).collect(),
        };
        for &digit in digits {
            match tables.actions[digit.action as usize] {
                Action::Pool { value, ref mask, most } => {
                    let (word, first_site) = source.pool_word(value, mask[0])?;
                    reader.allowed[word] |= mask[0] >> first_site;
                    reader.pools.push(Pool { word, first_site, mask: mask[0], most, digit });
                }
                Action::Ask(Question::Value(site)) => {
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
        self.asked.is_empty() && self.asked_spots == 0
    }

    fn add_site(&mut self, Source { encoding, words, .. }: Source, site: usize, digit: Digit) {
        let values = &encoding.sites[site].values;
        for &value in values.iter() {
            let Some((word, bit)) = words.spelling(encoding, site, value) else { continue };
            if word >= words.first_number() {
                self.unused.retain(|&other| other != word);
                let most = values[values.len() - 1].into();
                return self.numbers.push(Number { word, most, digit });
            }
            self.allowed[word] |= bit;
            let at = self.asked.iter().position(|asked| asked.word == word).unwrap_or_else(|| {
                self.asked.push(Asked { word, mask: 0, weights: [(0, 0); 64] });
                self.asked.len() - 1
            });
            self.asked[at].mask |= bit;
            self.asked[at].weights[bit.ilog2() as usize] = (digit.run, value as u16 * digit.stride);
        }
    }

    /// Adds to `keys`, and gives the position's number among those with its labels. `None` if it
    /// has a label or a bit that no step knows.
    #[inline(always)]
    pub fn read<W: Word, B: Bits>(
        &self,
        bits: B,
        subsets: &Subsets,
        words: &[W],
        keys: &mut Keys,
    ) -> Option<u64> {
        let mut add = |run: u8, weight: u16| {
            let key = &mut keys[run as usize % MOST_RUNS];
            *key = key.wrapping_add(weight);
        };
        let mut strays = self.unused.iter().fold(0, |all, &word| all | words[word].widen());
        for kind in &self.kinds {
            let mut seen = 0;
            for (word, &allowed) in words[kind.clone()].iter().zip(&self.allowed[kind.clone()]) {
                strays |= word.widen() & (seen | !u128::from(allowed));
                seen |= word.widen();
            }
        }
        let mut fits = strays == 0;
        for number in &self.numbers {
            let label = words[number.word].widen();
            fits &= label <= number.most.into();
            add(number.digit.run, (label as u16).wrapping_mul(number.digit.stride));
        }
        fits.then_some(())?;
        for asked in &self.asked {
            let mut rest = words[asked.word].widen() as u64 & asked.mask;
            while rest != 0 {
                let (run, weight) = asked.weights[rest.trailing_zeros() as usize];
                add(run, weight);
                rest &= rest - 1;
            }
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
