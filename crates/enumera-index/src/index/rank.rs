//! Follows a position through the tables, and adds up the indices that it passes over.

use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

use super::nodes::{Address, DEAD, NodeTables, Operation, TableNode, take};
use super::subsets::{Subsets, big_rank, big_ways};
use crate::base::limbs;
use crate::base::scratch::scratch;
use crate::plan::Question;
use crate::problem::for_each_occupied;

/// Sees the edges of a position's path from the top down.
pub(super) trait Follower<'a> {
    /// Whether it only follows tables whose count fits `u64`.
    const IS_NARROW: bool = false;

    /// At a pool step, `chosen` numbers the pieces' sites among the free ones.
    fn follow(&mut self, address: Address, node: TableNode<'a>, edge: usize, chosen: &[u32]);
}

impl NodeTables {
    /// Shows `follower` the path of a position. `None` if that is outside the space.
    #[inline(always)]
    pub(super) fn trace<'a, F: Follower<'a>>(&'a self, values: &[u32], follower: F) -> Option<F> {
        self.cpu.vectorised(
            #[inline(always)]
            || {
                // With one word for certain, the loops over words vanish.
                if self.mask_words() == 1 {
                    return self.trace_with(values, follower, &mut [0]);
                }
                scratch!(taken: [u64; self.mask_words()]);
                self.trace_with(values, follower, taken)
            },
        )
    }

    #[inline(always)]
    fn trace_with<'a, F: Follower<'a>>(
        &'a self,
        values: &[u32],
        mut follower: F,
        taken: &mut [u64],
    ) -> Option<F> {
        let words = taken.len();
        scratch!(holders: [u64; self.spot_values * words]);
        for_each_occupied(&values[..self.spots], |site, value| {
            holders[value as usize * words + site / 64] |= 1 << (site % 64);
        });
        scratch!(chosen: [u32; self.subsets.most()]);
        let mut address = Some(self.root).filter(|&root| root != DEAD)?;
        let mut counted = 0;
        loop {
            let node = self.node(address);
            let node = if F::IS_NARROW { TableNode { limbs: 1, ..node } } else { node };
            let mut placed = 0;
            let label = match node.action {
                &Operation::Ask(Question::Value(site)) => {
                    take(taken, site);
                    let edge = node.edge(values[site])?;
                    follower.follow(address, node, edge, &[]);
                    address = node.child(edge);
                    continue;
                }
                &Operation::Ask(Question::Place { value, first, end }) => {
                    let own = &holders[value as usize * words..][..words];
                    let site = first_within(own, first..end).inspect(|&site| take(taken, site));
                    site.map_or(0, |site| (site - first) as u32 + 1)
                }
                Operation::OneMore(site) => {
                    counted = if counted < values[*site] { counted + 1 } else { 0 };
                    counted.min(1)
                }
                Operation::Pool { value, mask, .. } => {
                    let mut free = 0;
                    for (word, (mask, taken)) in mask.iter().zip(&mut *taken).enumerate() {
                        let open = mask & !*taken;
                        let mut pieces = holders[*value as usize * words + word] & open;
                        *taken |= pieces;
                        while pieces != 0 {
                            *chosen.get_mut(placed)? =
                                free + (open & (pieces - 1) & !pieces).count_ones();
                            placed += 1;
                            pieces &= pieces - 1;
                        }
                        free += open.count_ones();
                    }
                    placed as u32
                }
                Operation::End => break,
            };
            let edge = node.edge(label)?;
            follower.follow(address, node, edge, &chosen[..placed]);
            address = node.child(edge);
        }
        // A piece that no step has claimed stands where it may not, or is one too many.
        let strays = |word: usize| {
            holders[word..].iter().step_by(words).fold(0, |all, own| all | own) & !taken[word]
        };
        (0..words).all(|word| strays(word) == 0).then_some(follower)
    }
}

/// The lowest set bit of `mask` among `sites`.
#[inline(always)]
fn first_within(mask: &[u64], sites: std::ops::Range<usize>) -> Option<usize> {
    for (word, bits) in mask.iter().enumerate().skip(sites.start / 64) {
        let bits = bits & u64::MAX << sites.start.saturating_sub(64 * word);
        if bits != 0 {
            return Some(64 * word + bits.trailing_zeros() as usize)
                .filter(|&site| site < sites.end);
        }
    }
    None
}

/// An index that fits 64 bits is added up from the top down.
struct Narrow<'a> {
    subsets: &'a Subsets,
    index: u64,
    scale: u64,
}

impl<'a> Follower<'a> for Narrow<'a> {
    const IS_NARROW: bool = true;

    #[inline(always)]
    fn follow(&mut self, _: Address, node: TableNode<'a>, edge: usize, chosen: &[u32]) {
        self.index += self.scale * (node.body[edge] + self.subsets.rank(chosen));
        if !chosen.is_empty() {
            self.scale *= self.subsets.ways(node.free, chosen.len()).unwrap_or(u64::MAX);
        }
    }
}

/// A wide index is put together from the bottom up, where it is still short.
struct Wide<'a> {
    subsets: &'a Subsets,
    digits: Vec<(&'a [u64], WidePlacement)>,
}

enum WidePlacement {
    Small { number: u64, ways: u64 },
    Big(Box<(BigUint, BigUint)>),
}

impl<'a> Follower<'a> for Wide<'a> {
    #[inline(always)]
    fn follow(&mut self, _: Address, node: TableNode<'a>, edge: usize, chosen: &[u32]) {
        let placement = match self.subsets.ways(node.free, chosen.len()) {
            Some(1) if edge == 0 => return,
            Some(ways) => WidePlacement::Small { number: self.subsets.rank(chosen), ways },
            None => WidePlacement::Big(Box::new((
                big_rank(node.free, chosen),
                big_ways(node.free, chosen.len()),
            ))),
        };
        self.digits.push((node.offset(edge), placement));
    }
}

impl NodeTables {
    /// For tables whose count fits `u64`. `None` if the position is outside the space.
    #[inline]
    pub fn rank_narrow(&self, values: &[u32]) -> Option<u64> {
        let follower = Narrow { subsets: &self.subsets, index: 0, scale: 1 };
        Some(self.trace(values, follower)?.index)
    }

    /// `None` if the position is outside the space.
    pub fn rank(&self, values: &[u32]) -> Option<BigUint> {
        if self.limbs <= 1 {
            return self.rank_narrow(values).map(BigUint::from);
        }
        let follower = Wide { subsets: &self.subsets, digits: Vec::with_capacity(64) };
        let digits = self.trace(values, follower)?.digits;
        let mut index: SmallVec<[u64; 8]> = smallvec![0; self.limbs];
        for (offset, placement) in digits.into_iter().rev() {
            let index = &mut index[..offset.len()];
            match placement {
                WidePlacement::Small { number, ways } => {
                    limbs::multiply_add(index, ways, number, offset)
                }
                WidePlacement::Big(big) => {
                    let (number, ways) = *big;
                    limbs::from_big(
                        &(limbs::to_big(index) * ways + number + limbs::to_big(offset)),
                        index,
                    );
                }
            }
        }
        Some(limbs::to_big(&index))
    }
}
