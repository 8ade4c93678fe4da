//! Descends from the root with an index, and writes down the position that it passes.

use num_bigint::BigUint;
use num_integer::Integer;
use smallvec::{SmallVec, smallvec};

use super::cpu::{Bits, Job};
use super::subsets::{big_unrank, big_ways};
use super::{Action, Node, Tables, limbs, take};

struct Descent<'a> {
    tables: &'a Tables,
    index: &'a mut [u64],
    values: &'a mut [u32],
}

impl Tables {
    /// `index` is below the count, has as many limbs, and is used up.
    #[inline]
    pub fn unrank_limbs(&self, index: &mut [u64], values: &mut [u32]) {
        self.cpu.run(Descent { tables: self, index, values });
    }

    /// `index` is below the count.
    pub fn unrank(&self, index: &BigUint, values: &mut [u32]) {
        let mut digits: SmallVec<[u64; 8]> = smallvec![0; self.limbs()];
        limbs::from_big(index, &mut digits);
        self.unrank_limbs(&mut digits, values);
    }
}

impl Job for Descent<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(mut self, bits: B) {
        let mut taken: SmallVec<[u64; 32]> = smallvec![0; self.tables.mask_words()];
        self.values.fill(0);
        let mut node = self.tables.node(self.tables.root);
        while !matches!(node.action, Action::End) {
            // With the length a constant, the loops over limbs unroll.
            let edge = match node.limbs {
                1 => self.step(bits, Node { limbs: 1, ..node }, &mut taken),
                2 => self.step(bits, Node { limbs: 2, ..node }, &mut taken),
                3 => self.step(bits, Node { limbs: 3, ..node }, &mut taken),
                4 => self.step(bits, Node { limbs: 4, ..node }, &mut taken),
                _ => self.step(bits, node, &mut taken),
            };
            node = self.tables.node(node.child(edge));
        }
    }
}

impl Descent<'_> {
    #[inline(always)]
    fn step<B: Bits>(&mut self, bits: B, node: Node, taken: &mut [u64]) -> usize {
        let index = &mut self.index[..node.limbs];
        let edge = node.find(index);
        limbs::subtract(index, node.offset(edge));
        let label = node.label(edge);
        match node.action {
            Action::Ask(question) => {
                if let Some((site, value)) = question.assignment(label) {
                    self.values[site] = value;
                    take(taken, site);
                }
            }
            Action::OneMore(site) => self.values[*site] += label,
            Action::Pool { value, mask } if label > 0 => {
                let free = mask
                    .iter()
                    .zip(&*taken)
                    .map(|(mask, taken)| (mask & !taken).count_ones())
                    .sum();
                // Sites come from the highest down, so taking one renumbers none of the others.
                let place = |nth: u32| {
                    let site = nth_free(bits, mask, taken, nth);
                    self.values[site] = *value;
                    take(taken, site);
                };
                if let Some(ways) = self.tables.subsets.ways(free, label as usize) {
                    self.tables.subsets.unrank(
                        limbs::divide(index, ways),
                        free,
                        label as usize,
                        place,
                    );
                } else {
                    let (rest, number) =
                        limbs::to_big(index).div_rem(&big_ways(free, label as usize));
                    limbs::from_big(&rest, index);
                    big_unrank(number, free, label as usize, place);
                }
            }
            Action::Pool { .. } | Action::End => {}
        }
        edge
    }
}

impl Node<'_> {
    /// The last edge whose offset is at most `index`.
    #[inline(always)]
    fn find(self, index: &[u64]) -> usize {
        let (mut first, mut length) = (0, self.labels);
        while length > 1 {
            let middle = first + length / 2;
            first = std::hint::select_unpredictable(
                limbs::is_at_least(index, self.offset(middle)),
                middle,
                first,
            );
            length -= length / 2;
        }
        first
    }
}

/// The site that is number `nth`, from 0, among those in `mask` that are not taken.
#[inline(always)]
pub(super) fn nth_free<B: Bits>(bits: B, mask: &[u64], taken: &[u64], mut nth: u32) -> usize {
    let mut word = 0;
    while word + 1 < mask.len() && (mask[word] & !taken[word]).count_ones() <= nth {
        nth -= (mask[word] & !taken[word]).count_ones();
        word += 1;
    }
    64 * word + bits.deposit(1 << nth, mask[word] & !taken[word]).trailing_zeros() as usize
}
