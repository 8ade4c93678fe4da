//! Follows a position through the tables, and adds up the indices that it passes over.

use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

use super::cpu::{Bits, Job};
use super::subsets::{Subsets, big_rank, big_ways};
use super::{Action, Address, DEAD, Node, Tables, limbs, take};

/// Sees the edges of a position's path from the top down.
pub(super) trait Follower<'a> {
    /// At a pool step, `chosen` numbers the pieces' sites among the `free` ones.
    fn follow(&mut self, address: Address, node: Node<'a>, edge: usize, free: u32, chosen: &[u32]);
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
        let Self { tables, values, mut follower } = self;
        let words = tables.mask_words();
        let mut masks: SmallVec<[u64; 128]> = smallvec![0; (tables.spot_values + 1) * words];
        let (taken, holders) = masks.split_at_mut(words);
        for (site, &value) in values[..tables.spots].iter().enumerate() {
            holders[value as usize * words + site / 64] |= 1 << (site % 64);
        }
        let mut chosen = SmallVec::<[u32; 64]>::new();
        let mut address = Some(tables.root).filter(|&root| root != DEAD)?;
        let mut counted = 0;
        loop {
            let node = tables.node(address);
            let mut free = 0;
            chosen.clear();
            let label = match node.action {
                Action::Ask(question) => {
                    let answer = question.answer(values);
                    question.assignment(answer).inspect(|&(site, _)| take(taken, site));
                    answer
                }
                Action::OneMore(site) => {
                    counted = if counted < values[*site] { counted + 1 } else { 0 };
                    counted.min(1)
                }
                Action::Pool { value, mask, .. } => {
                    for (word, (mask, taken)) in mask.iter().zip(&mut *taken).enumerate() {
                        let open = mask & !*taken;
                        let mut pieces = holders[*value as usize * words + word] & open;
                        *taken |= pieces;
                        while pieces != 0 {
                            chosen.push(free + (open & (pieces - 1) & !pieces).count_ones());
                            pieces &= pieces - 1;
                        }
                        free += open.count_ones();
                    }
                    chosen.len() as u32
                }
                Action::End => break,
            };
            let edge = node.edge(label)?;
            follower.follow(address, node, edge, free, &chosen);
            address = node.child(edge);
        }
        // A piece that no step has claimed stands where it may not, or is one too many.
        let mut strays = holders.iter().skip(words).zip(taken.iter().cycle());
        strays.all(|(pieces, taken)| pieces & !taken == 0).then_some(follower)
    }
}

struct Narrow<'a> {
    subsets: &'a Subsets,
    index: u64,
    scale: u64,
}

impl<'a> Follower<'a> for Narrow<'a> {
    #[inline(always)]
    fn follow(&mut self, _: Address, node: Node<'a>, edge: usize, free: u32, chosen: &[u32]) {
        self.index += self.scale * (node.body[edge] + self.subsets.rank(chosen));
        if !chosen.is_empty() {
            self.scale *= self.subsets.ways(free, chosen.len()).unwrap_or(u64::MAX);
        }
    }
}

/// A wide index is put together from the bottom up, where it is still short.
struct Wide<'a> {
    subsets: &'a Subsets,
    digits: Vec<(&'a [u64], Placement)>,
}

enum Placement {
    Small { number: u64, ways: u64 },
    Big(Box<(BigUint, BigUint)>),
}

impl<'a> Follower<'a> for Wide<'a> {
    #[inline(always)]
    fn follow(&mut self, _: Address, node: Node<'a>, edge: usize, free: u32, chosen: &[u32]) {
        let placement = match self.subsets.ways(free, chosen.len()) {
            Some(1) if edge == 0 => return,
            Some(ways) => Placement::Small { number: self.subsets.rank(chosen), ways },
            None => {
                Placement::Big(Box::new((big_rank(free, chosen), big_ways(free, chosen.len()))))
            }
        };
        self.digits.push((node.offset(edge), placement));
    }
}

impl Tables {
    /// For tables whose count fits `u64`. `None` if the position is outside the space.
    #[inline]
    pub fn rank_narrow(&self, values: &[u32]) -> Option<u64> {
        let follower = Narrow { subsets: &self.subsets, index: 0, scale: 1 };
        Some(self.cpu.run(Trace { tables: self, values, follower })?.index)
    }

    /// `None` if the position is outside the space.
    pub fn rank(&self, values: &[u32]) -> Option<BigUint> {
        if self.limbs() <= 1 {
            return self.rank_narrow(values).map(BigUint::from);
        }
        let follower = Wide { subsets: &self.subsets, digits: Vec::with_capacity(64) };
        let digits = self.cpu.run(Trace { tables: self, values, follower })?.digits;
        let mut index: SmallVec<[u64; 8]> = smallvec![0; self.limbs()];
        for (offset, placement) in digits.into_iter().rev() {
            let index = &mut index[..offset.len()];
            match placement {
                Placement::Small { number, ways } => {
                    limbs::multiply_add(index, ways, number, offset)
                }
                Placement::Big(big) => {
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
