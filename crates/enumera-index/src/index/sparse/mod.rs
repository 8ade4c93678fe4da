//! Rank and unrank piece by piece, at a cost that follows the pieces and not the steps.
//!
//! An answer of 0, an empty site or a pool with no piece, is a node's first edge: it adds nothing to
//! the index and has one placement. So only the other answers need a lookup, and the empty steps
//! between them can be jumped over. This serves any plan, with forks, ties and check rules. It
//! changes no index: the plain tables are its slow twin.

mod codes;
mod openers;
mod questions;
mod rank_tables;
mod ranker;
mod shortcut;
#[cfg(target_arch = "x86_64")]
mod small_branches;
mod straight;
mod survey;
mod travel;
mod unrank_tables;
mod unranker;
mod word_key;

use std::fmt::Debug;
use std::hash::Hash;

use num_traits::PrimInt;

use crate::base::integer::Word;
pub(super) use ranker::SparseRanker;
pub(super) use unranker::SparseUnranker;

/// The most memory that either direction takes.
pub(super) const MOST_BYTES: usize = 112 << 20;

/// The lanes, of `N`, that have a bit in `set`. Positions go side by side so that lookups overlap.
#[inline(always)]
fn lanes_of<const N: usize>(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (set != 0).then_some(set.trailing_zeros() as usize % N)?;
        set &= set - 1;
        Some(lane)
    })
}

/// A set of spots: `u64` or `u128`.
pub(super) trait SpotSet: Word + PrimInt + Default + Hash + Debug {}

impl SpotSet for u64 {}
impl SpotSet for u128 {}
