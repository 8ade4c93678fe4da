//! Follows a position through the tables, and adds up the indices that it passes over.

use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

use super::cpu::{Bits, Job};
use super::representative::ToRepresentative;
use super::subsets::{Subsets, big_rank, big_ways};
use super::{Address, DEAD, Operation, TableNode, Tables, take};
use crate::base::limbs;
use crate::base::scratch::scratch;
use crate::plan::{Question, TieBreak};
use crate::problem::encoding::for_each_occupied;

/// Sees the edges of a position's path from the top down.
pub(super) trait Follower<'a> {
    /// Whether it only follows tables whose count fits `u64`.
    const IS_NARROW: bool = false;

    /// At a pool step, `chosen` numbers the pieces' sites among the free ones.
    fn follow(&mut self, address: Address, node: TableNode<'a>, edge: usize, chosen: &[u32]);
}

pub(super) struct Trace<'a, 'b, F> {
    pub tables: &'a Tables,
    pub values: &'b [u32],
    pub follower: F,
}

impl<'a, F: Follower<'a>> Job for Trace<'a, '_, F> {
    /// `None` if the position is outside the space.
    type Output = Option<F>;

    #[inline(always)]
    fn run<B: Bits>(self, _: B) -> Option<F> {
        // With one word for certain, the loops over words vanish.
        if self.tables.mask_words() == 1 {
            return self.trace(&mut [0]);
        }
        scratch!(taken: [u64; self.tables.mask_words()]);
        self.trace(taken)
    }
}

impl<'a, F: Follower<'a>> Trace<'a, '_, F> {
    #[inline(always)]
    fn trace(self, taken: &mut [u64]) -> Option<F> {
        let Self { tables, values, mut follower } = self;
        let words = taken.len();
        scratch!(holders: [u64; tables.spot_values * words]);
        for_each_occupied(&values[..tables.spots], |site, value| {
            holders[value as usize * words + site / 64] |= 1 << (site % 64);
        });
        scratch!(chosen: [u32; tables.subsets.most()]);
        let mut address = Some(tables.root).filter(|&root| root != DEAD)?;
        let mut counted = 0;
        loop {
            let node = tables.node(address);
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

/// Here, and not beside the tie_break, so that it is compiled with the processor's vectors.
struct Represent<'a> {
    tie_break: &'a TieBreak,
    values: &'a [u32],
    image: &'a mut [u32],
}

impl Job for Represent<'_> {
    type Output = ToRepresentative;

    #[inline(always)]
    fn run<B: Bits>(self, _: B) -> ToRepresentative {
        let way = self.tie_break.to_representative(self.values);
        self.tie_break.action.apply(way.member, self.values, self.image);
        way
    }
}

impl Tables {
    /// Writes the site values of the representative of the position with `values`.
    #[inline]
    pub fn represent(
        &self,
        tie_break: &TieBreak,
        values: &[u32],
        image: &mut [u32],
    ) -> ToRepresentative {
        self.cpu.run(Represent { tie_break, values, image })
    }

    /// For tables whose count fits `u64`. `None` if the position is outside the space.
    #[inline]
    pub fn rank_narrow(&self, values: &[u32]) -> Option<u64> {
        if let Some(product) = &self.product {
            return self.rank_product(product, values)?.try_into().ok();
        }
        let follower = Narrow { subsets: &self.subsets, index: 0, scale: 1 };
        Some(self.cpu.run(Trace { tables: self, values, follower })?.index)
    }

    /// `None` if the position is outside the space.
    pub fn rank(&self, values: &[u32]) -> Option<BigUint> {
        if let Some(product) = &self.product {
            return self.rank_product(product, values);
        }
        if self.limbs() <= 1 {
            return self.rank_narrow(values).map(BigUint::from);
        }
        let follower = Wide { subsets: &self.subsets, digits: Vec::with_capacity(64) };
        let digits = self.cpu.run(Trace { tables: self, values, follower })?.digits;
        let mut index: SmallVec<[u64; 8]> = smallvec![0; self.limbs()];
        for (offset, placement) in digits.into_iter().rev() {
            let index = &mut index[..offset.len()];
            match placement {
                WidePlacement::Small { number, ways } => {
                    limbs::multiply_add(index, ways, number, offset)
                }
                WidePlacement::Big(big) => {
                    limbs::from_big(
                        &(limbs::to_big(index) * big.1 + big.0 + limbs::to_big(offset)),
                        index,
                    );
                }
            }
        }
        Some(limbs::to_big(&index))
    }

    /// How many 64-bit limbs the count has.
    pub fn limbs(&self) -> usize {
        self.count.iter_u64_digits().len()
    }
}
