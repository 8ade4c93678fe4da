//! Tests a position against many cubes at once, as routers classify packets by bit vectors.
//!
//! A *literal* says that one column has one of some values, and a *cube* is a conjunction of
//! literals. For each chunk of columns a table gives the cubes that the chunk's bits allow, a bit
//! for each. The cubes that hold are the AND of one entry from each table.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::layout::{Lookup, PackedLayout};
use crate::model::words::ones;

/// For each column, the offsets that it may have.
pub(super) type Cube = BTreeMap<usize, FixedBitSet>;

/// A branch that the processor may guess wrong is worth this many lookups.
const LOOKUPS_FOR_A_BRANCH: usize = 6;

pub(super) struct Classifier {
    pub blocks: Box<[Block]>,
}

/// Up to 64 cubes, and only the chunks that those read.
pub(super) struct Block {
    all: u64,
    /// Tables that by themselves rule out all cubes where the board is vacant.
    first: Box<[Lookup<u64>]>,
    rest: Box<[Lookup<u64>]>,
}

impl Classifier {
    pub fn new(layout: &PackedLayout, cubes: &[&Cube]) -> Self {
        Self { blocks: cubes.chunks(64).map(|cubes| Block::new(layout, cubes)).collect() }
    }

    #[inline(always)]
    pub fn any(&self, words: &[u64]) -> bool {
        let mut found = 0;
        for block in &self.blocks {
            found |= block.matches(words);
        }
        found != 0
    }

    /// The numbers of the cubes that hold, in rising order.
    #[inline(always)]
    pub fn matches(&self, words: &[u64]) -> impl Iterator<Item = usize> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(at, block)| ones(block.matches(words)).map(move |bit| 64 * at + bit))
    }

    pub fn bytes(&self) -> usize {
        let tables = self.blocks.iter().flat_map(|block| block.first.iter().chain(&block.rest));
        tables.map(Lookup::bytes).sum()
    }
}

impl Block {
    fn new(layout: &PackedLayout, cubes: &[&Cube]) -> Self {
        let all = u64::MAX >> (64 - cubes.len());
        let mut allowed = BTreeMap::<usize, Vec<u64>>::new();
        for (bit, cube) in cubes.iter().enumerate() {
            for (&column, offsets) in *cube {
                let own = allowed.entry(column).or_insert_with(|| vec![all; offsets.len()]);
                offsets.zeroes().for_each(|offset| own[offset] &= !(1 << bit));
            }
        }
        let columns = Vec::from_iter(allowed.keys().copied());
        let mut rest =
            layout.tabulate(&columns, all, |column, offset| allowed[&column][offset], |a, b| a & b);
        rest.sort_by_key(|table| table.blank().count_ones());
        let mut left = all;
        let needed = rest.iter().position(|table| {
            left &= table.blank();
            left == 0
        });
        let early = needed
            .map(|last| last + 1)
            .filter(|early| 2 * early + LOOKUPS_FOR_A_BRANCH <= rest.len());
        let first = rest.drain(..early.unwrap_or(0)).collect();
        Self { all, first, rest: rest.into() }
    }

    /// A bit for each cube that holds.
    #[inline(always)]
    pub fn matches(&self, words: &[u64]) -> u64 {
        let mut left = self.all;
        for tables in [&self.first, &self.rest] {
            for table in tables {
                left &= table.get(words);
            }
            if left == 0 {
                break;
            }
        }
        left
    }
}
