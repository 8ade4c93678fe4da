//! Descends from the root with an index, and writes down the position that it passes.

use num_bigint::BigUint;
use num_integer::Integer;
use smallvec::SmallVec;

use super::nodes::{Address, NodeTables, Operation, TableNode, take};
use super::subsets::{big_unrank, big_ways};
use crate::base::cpu::{Bits, prefetch, with_bits};
use crate::base::limbs;
use crate::base::scratch::scratch;

/// How many positions should descend side by side, so that their cache misses overlap.
pub const LANES: usize = 8;

struct Descent<'a> {
    address: Address,
    index: &'a mut [u64],
    to: SiteValues<'a>,
}

struct SiteValues<'a> {
    values: &'a mut [u32],
    taken: &'a mut [u64],
}

/// Where a descent writes its position.
pub(super) trait Destination {
    /// A bit for each site that has been placed.
    fn taken(&self) -> &[u64];

    fn place(&mut self, site: usize, value: u32);

    /// For a large pile, which is counted one by one.
    fn add(&mut self, _site: usize, _more: u32) {}

    /// How many indices an answer stands for, where that may be more than one.
    fn ways(&self, _site: usize, _value: u32) -> Option<&BigUint> {
        None
    }

    /// Puts so many pieces on a pool, by the number of their subset. False if it knows no quick way.
    fn place_at_once<B: Bits>(
        &mut self,
        _bits: B,
        _node: TableNode,
        _mask: &[u64],
        _pieces: u32,
        _number: u64,
    ) -> bool {
        false
    }
}

impl NodeTables {
    /// Each index is below the count, has as many limbs, and is used up.
    #[inline]
    pub fn unrank_limbs(&self, indices: &mut [u64], values: &mut [u32]) {
        with_bits!(self.cpu, |bits| self.descend_together(bits, indices, values))
    }

    #[inline(always)]
    fn descend_together<B: Bits>(&self, bits: B, indices: &mut [u64], values: &mut [u32]) {
        values.fill(0);
        let (limbs, words) = (self.limbs, self.mask_words().max(1));
        scratch!(taken: [u64; words * indices.len() / limbs]);
        let lanes = indices.chunks_exact_mut(limbs).zip(values.chunks_exact_mut(self.sites.max(1)));
        let lanes = lanes.zip(taken.chunks_exact_mut(words));
        let mut lanes: SmallVec<[Descent; LANES]> = lanes
            .map(|((index, values), taken)| Descent {
                address: self.root,
                index,
                to: SiteValues { values, taken },
            })
            .collect();
        let mut is_moving = true;
        while std::mem::take(&mut is_moving) {
            for Descent { address, index, to } in lanes.as_mut_slice() {
                let node = self.node(*address);
                if matches!(node.action, Operation::End) {
                    continue;
                }
                // With the length a constant, the loops over limbs unroll.
                *address = match node.limbs {
                    1 => self.descend(bits, TableNode { limbs: 1, ..node }, index, to),
                    2 => self.descend(bits, TableNode { limbs: 2, ..node }, index, to),
                    3 => self.descend(bits, TableNode { limbs: 3, ..node }, index, to),
                    4 => self.descend(bits, TableNode { limbs: 4, ..node }, index, to),
                    _ => self.descend(bits, node, index, to),
                };
                let next = self.words.as_ptr().wrapping_add(*address as usize);
                [0, 8, 16].into_iter().for_each(|word| prefetch(next.wrapping_add(word)));
                is_moving = true;
            }
        }
    }
}

impl Destination for SiteValues<'_> {
    #[inline(always)]
    fn taken(&self) -> &[u64] {
        self.taken
    }

    #[inline(always)]
    fn place(&mut self, site: usize, value: u32) {
        self.values[site] = value;
        take(self.taken, site);
    }

    #[inline(always)]
    fn add(&mut self, site: usize, more: u32) {
        self.values[site] += more;
    }
}

impl NodeTables {
    /// Takes the edge that `index` lies in, and leaves there the index at the child that it gives.
    #[inline(always)]
    pub(super) fn descend<B: Bits>(
        &self,
        bits: B,
        node: TableNode,
        index: &mut [u64],
        to: &mut impl Destination,
    ) -> Address {
        let index = &mut index[..node.limbs];
        let edge = node.find(index);
        limbs::subtract(index, node.offset(edge));
        let label = node.label(edge);
        match node.action {
            Operation::Ask(question) => {
                if let Some((site, value)) = question.assignment(label) {
                    to.place(site, value);
                    // Which of the ways it is changes nothing in the position.
                    if let Some(ways) = to.ways(site, value) {
                        divide_limbs(index, ways);
                    }
                }
            }
            Operation::OneMore(site) => to.add(*site, label),
            // Sites come from the highest down, so taking one renumbers none of the others.
            Operation::Pool { value, mask, .. } if label > 0 => {
                let pieces = label as usize;
                if let Some(ways) = self.subsets.ways(node.free, pieces) {
                    let number = limbs::divide(index, ways);
                    if !to.place_at_once(bits, node, mask, label, number) {
                        let place = |nth| to.place(nth_free(bits, mask, to.taken(), nth), *value);
                        self.subsets.unrank(number, pieces, place);
                    }
                } else {
                    let place = |nth| to.place(nth_free(bits, mask, to.taken(), nth), *value);
                    let number = divide_limbs(index, &big_ways(node.free, pieces));
                    big_unrank(number, node.free, pieces, place);
                }
            }
            Operation::Pool { .. } | Operation::End => {}
        }
        node.child(edge)
    }
}

/// Divides `index` and gives the remainder.
fn divide_limbs(index: &mut [u64], divisor: &BigUint) -> BigUint {
    if let Ok(divisor) = u64::try_from(divisor) {
        return limbs::divide(index, divisor).into();
    }
    let (rest, remainder) = limbs::to_big(index).div_rem(divisor);
    limbs::from_big(&rest, index);
    remainder
}

impl TableNode<'_> {
    /// The last edge whose offset is at most `index`.
    #[inline(always)]
    pub(super) fn find(self, index: &[u64]) -> usize {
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
