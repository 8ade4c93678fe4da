//! What the fast readers are made from, and what they all need to know of it.

use super::bitboards::BitboardLayout;
use super::{Address, DEAD, Operation, Tables};
use crate::plan::TieBreak;
use crate::problem::encoding::Encoding;

pub(super) const MOST_WORDS: usize = 64;
const SAMPLES: u64 = 128;

/// Why a space does not get a faster reader, as the end of a sentence.
pub type Hindrance = &'static str;

pub(super) const TOO_LARGE: Hindrance = "the tables would be too large";

#[derive(Clone, Copy)]
pub(super) struct Unfused<'a> {
    pub tables: &'a Tables,
    pub encoding: &'a Encoding,
    pub words: &'a BitboardLayout,
    pub tie_break: Option<&'a TieBreak>,
    /// The node to rank from, and the spots that are taken on the way there.
    pub root: Address,
    pub taken: u64,
}

pub(super) fn require(condition: bool, otherwise: Hindrance) -> Result<(), Hindrance> {
    if condition { Ok(()) } else { Err(otherwise) }
}

impl Unfused<'_> {
    /// What every reader of bitboards needs.
    pub fn check(self) -> Result<(), Hindrance> {
        let Self { tables, words, .. } = self;
        require(tables.product.is_none(), "the best plan adds up its counts as it goes")?;
        require(tables.root != DEAD && words.len() > 0, "there is nothing to choose")?;
        require(self.encoding.anchors.is_none(), "some pieces cover several cells")?;
        require(tables.limbs() == 1, "the count does not fit 64 bits")?;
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

    /// The words of positions from all over the space, by which a reader shapes its loops.
    pub fn typical_positions(self) -> Vec<Vec<u128>> {
        let count = self.tables.completions(self.tables.root);
        let mut values = vec![0; self.tables.sites];
        let position = |sample: u64| {
            let scattered = u128::from(sample.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            self.tables
                .unrank_limbs(&mut [((scattered * count as u128) >> 64) as u64], &mut values);
            if let Some(TieBreak { action, .. }) = self.tie_break {
                action.apply(sample as u32 % action.order() as u32, &values.clone(), &mut values);
            }
            let mut words = vec![0; self.words.len()];
            self.words.decode(self.encoding, &values, &mut words);
            words
        };
        (1..=SAMPLES).map(position).collect()
    }
}
