//! Descends from the root with an index, and writes down the position that it passes.

use num_bigint::BigUint;
use num_integer::Integer;
use smallvec::{SmallVec, smallvec};

use super::cpu::{Bits, Job, prefetch};
use super::subsets::{big_unrank, big_ways};
use super::{Address, Operation, TableNode, Tables, take};
use crate::base::limbs;
use crate::base::scratch::scratch;

/// How many positions should descend side by side, so that their cache misses overlap.
pub(crate) const LANES: usize = 8;

struct Descents<'a> {
    tables: &'a Tables,
    indices: &'a mut [u64],
    values: &'a mut [u32],
}

struct Descent<'a> {
    tables: &'a Tables,
    address: Address,
    index: &'a mut [u64],
    values: &'a mut [u32],
    taken: &'a mut [u64],
}

impl Tables {
    /// Each index is below the count, has as many limbs, and is used up.
    #[inline]
    pub fn unrank_limbs(&self, indices: &mut [u64], values: &mut [u32]) {
        self.cpu.run(Descents { tables: self, indices, values });
    }

    /// `index` is below the count.
    pub fn unrank(&self, index: &BigUint, values: &mut [u32]) {
        let mut digits: SmallVec<[u64; 8]> = smallvec![0; self.limbs()];
        limbs::from_big(index, &mut digits);
        self.unrank_limbs(&mut digits, values);
    }
}

impl Job for Descents<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { tables, indices, values } = self;
        values.fill(0);
        let (limbs, words) = (tables.limbs(), tables.mask_words().max(1));
        scratch!(taken: [u64; words * indices.len() / limbs]);
        let lanes =
            indices.chunks_exact_mut(limbs).zip(values.chunks_exact_mut(tables.sites.max(1)));
        let lanes = lanes.zip(taken.chunks_exact_mut(words));
        let mut lanes: SmallVec<[Descent; LANES]> = lanes
            .map(|((index, values), taken)| Descent {
                tables,
                address: tables.root,
                index,
                values,
                taken,
            })
            .collect();
        let mut is_moving = true;
        while std::mem::take(&mut is_moving) {
            for lane in lanes.as_mut_slice() {
                let node = tables.node(lane.address);
                if matches!(node.action, Operation::End) {
                    continue;
                }
                // With the length a constant, the loops over limbs unroll.
                lane.address = match node.limbs {
                    1 => lane.step(bits, TableNode { limbs: 1, ..node }),
                    2 => lane.step(bits, TableNode { limbs: 2, ..node }),
                    3 => lane.step(bits, TableNode { limbs: 3, ..node }),
                    4 => lane.step(bits, TableNode { limbs: 4, ..node }),
                    _ => lane.step(bits, node),
                };
                let next = tables.words.as_ptr().wrapping_add(lane.address as usize);
                [0, 8, 16].into_iter().for_each(|word| prefetch(next.wrapping_add(word)));
                is_moving = true;
            }
        }
    }
}

impl Descent<'_> {
    #[inline(always)]
    fn step<B: Bits>(&mut self, bits: B, node: TableNode) -> Address {
        let index = &mut self.index[..node.limbs];
        let edge = node.find(index);
        limbs::subtract(index, node.offset(edge));
        let label = node.label(edge);
        match node.action {
            Operation::Ask(question) => {
                if let Some((site, value)) = question.assignment(label) {
                    self.values[site] = value;
                    take(self.taken, site);
                }
            }
            Operation::OneMore(site) => self.values[*site] += label,
            Operation::Pool { value, mask, .. } if label > 0 => {
                // Sites come from the highest down, so taking one renumbers none of the others.
                let place = |nth: u32| {
                    let site = nth_free(bits, mask, self.taken, nth);
                    self.values[site] = *value;
                    take(self.taken, site);
                };
                let (subsets, pieces) = (&self.tables.subsets, label as usize);
                if let Some(ways) = subsets.ways(node.free, pieces) {
                    subsets.unrank(limbs::divide(index, ways), pieces, place);
                } else {
                    let (rest, number) = limbs::to_big(index).div_rem(&big_ways(node.free, pieces));
                    limbs::from_big(&rest, index);
                    big_unrank(number, node.free, pieces, place);
                }
            }
            Operation::Pool { .. } | Operation::End => {}
        }
        node.child(edge)
    }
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
