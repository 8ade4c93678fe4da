//! What the fast readers are made from, and what they all need to know of it.

use super::bitboards::BitboardLayout;
use super::nodes::{Address, DEAD, NodeTables, Operation};
use crate::Result;
use crate::plan::CanonicalOrder;
use crate::problem::Encoding;

pub(super) const MOST_WORDS: usize = 64;
const SAMPLES: u64 = 128;

/// Why a space does not get a faster reader, as the end of a sentence.
pub type Unsupported = &'static str;

pub(super) const TOO_LARGE: Unsupported = "the tables would be too large";

/// The tables, and what their sites and the caller's words mean.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub tables: &'a NodeTables,
    pub encoding: &'a Encoding,
    pub words: &'a BitboardLayout,
    pub canonical: Option<&'a CanonicalOrder>,
    /// The node to rank from, and the spots that are taken on the way there.
    pub root: Address,
    pub taken: u64,
}

pub(super) fn require(condition: bool, otherwise: Unsupported) -> Result<(), Unsupported> {
    if condition { Ok(()) } else { Err(otherwise) }
}

impl Source<'_> {
    /// What every reader of bitboards needs.
    pub fn check(self) -> Result<(), Unsupported> {
        let Self { tables, words, .. } = self;
        require(tables.root != DEAD && words.len() > 0, "there is nothing to choose")?;
        require(self.encoding.anchors.is_none(), "some pieces cover several cells")?;
        require(tables.limbs == 1, "the count does not fit 64 bits")?;
        require(words.bits <= u128::BITS, "a bitboard does not fit 128 bits")?;
        require(words.len() <= MOST_WORDS, "a position has more than 64 words")?;
        require(words.boards.iter().all(|&value| value < 256), "there are too many pieces")?;
        let is_chain = |action: &Operation| matches!(action, Operation::OneMore(_));
        require(!tables.actions.iter().any(is_chain), "a large pile is counted one by one")?;
        // Pools keep their sites' numbers in a word only if every card has a site.
        let cards_are_sites =
            words.piles.first().is_none_or(|pile| pile.len() == self.encoding.cards.len());
        require(cards_are_sites || !self.has_pools(), "some cards are not ranked as cards")
    }

    pub fn has_pools(self) -> bool {
        self.tables.actions.iter().any(|action| matches!(action, Operation::Pool { .. }))
    }

    /// The word of a pool step's piece, and the site that its lowest bit stands for.
    pub fn pool_word(self, value: u32, mask: u128) -> Option<(usize, u32)> {
        let site = mask.trailing_zeros();
        let (word, bit) = self.words.spelling(self.encoding, site as usize, value)?;
        Some((word, site - bit.trailing_zeros()))
    }

    /// A value as a digit of a key. A cell's digit counts only the pieces that may stand on the board.
    pub fn digit_of(self, site: usize, value: u32) -> Option<u32> {
        if site >= self.encoding.cells || value == 0 {
            return Some(value);
        }
        self.words.boards.binary_search(&value).ok().map(|board| board as u32 + 1)
    }

    pub fn value_of(self, site: usize, digit: u32) -> u32 {
        let is_piece = site < self.encoding.cells && digit != 0;
        if is_piece { self.words.boards[digit as usize - 1] } else { digit }
    }

    /// The words of positions from all over the space, by which a reader shapes its loops.
    pub fn typical_positions(self) -> Vec<Vec<u128>> {
        let count = self.tables.completions(self.tables.root);
        let mut values = vec![0; self.tables.sites];
        let position = |sample: u64| {
            let scattered = u128::from(sample.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            self.tables
                .unrank_limbs(&mut [((scattered * count as u128) >> 64) as u64], &mut values);
            if let Some(CanonicalOrder { action, .. }) = self.canonical {
                action.apply(sample as u32 % action.order() as u32, &values.clone(), &mut values);
            }
            let mut words = vec![0; self.words.len()];
            self.words.decode(self.encoding, &values, &mut words);
            words
        };
        (1..=SAMPLES).map(position).collect()
    }
}
