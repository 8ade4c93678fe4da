//! Rank and unrank on bitboards, with runs of steps fused into one lookup each.
//!
//! The positions along one path through a run have consecutive indices, so a path serves as one
//! edge. Fusing needs 64-bit indices and words, and a diagram with few paths to a run. It changes
//! no index: the plain tables are its slow twin.

mod cosets;
mod keys;
mod ranker;
mod rows;
mod runs;
#[cfg(target_arch = "x86_64")]
mod small_board;
mod unranker;
mod unranker_tables;
mod walk;

use super::bitboards::BitboardLayout;
use super::{DEAD, Operation, Tables};
use crate::plan::TieBreak;
use crate::problem::encoding::Encoding;
pub(crate) use ranker::Ranker;
pub(crate) use unranker::Unranker;

const MOST_WORDS: usize = 64;

/// The most memory that either direction takes.
pub(crate) const MOST_BYTES: usize = 64 << 20;

/// What is fused.
#[derive(Clone, Copy)]
pub(crate) struct Unfused<'a> {
    pub tables: &'a Tables,
    pub encoding: &'a Encoding,
    pub words: &'a BitboardLayout,
    pub tie_break: Option<&'a TieBreak>,
}

impl Unfused<'_> {
    fn can_fuse(self) -> bool {
        self.tables.root != DEAD
            && self.tables.limbs() == 1
            && self.words.bits <= u64::BITS
            && (1..=MOST_WORDS).contains(&self.words.len())
            && (!self.has_pools() || (self.tables.spots <= 64 && self.cards_are_sites()))
            && !self.tables.actions.iter().any(|action| matches!(action, Operation::OneMore(_)))
    }

    fn has_pools(self) -> bool {
        self.tables.actions.iter().any(|action| matches!(action, Operation::Pool { .. }))
    }

    /// The word of a pool step's piece, and the site that its lowest bit stands for.
    fn pool_word(self, value: u32, mask: u64) -> Option<(usize, u32)> {
        let site = mask.trailing_zeros();
        let (word, bit) = self.words.spelling(self.encoding, site as usize, value)?;
        Some((word, site - bit.trailing_zeros()))
    }

    /// Pools keep their sites' numbers in a word only if every card has a site.
    fn cards_are_sites(self) -> bool {
        self.words.piles.first().is_none_or(|pile| pile.len() == self.encoding.cards.len())
    }
}
