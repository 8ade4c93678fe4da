//! Rank and unrank piece by piece, at a cost that follows the pieces and not the steps.
//!
//! An answer of 0, an empty site or a pool with no piece, is a node's first edge: it adds nothing
//! to the index and has one placement. So only the other answers need a lookup, and the empty steps
//! between them can be jumped over, much as a zero-suppressed diagram leaves them out.
//!
//! Rank lists a position's pieces (`codes`), takes the turn and the kings in one lookup that also chooses
//! the symmetry (`prefix_table`), and sends each other piece to its step (`stretches`), unless a
//! `shortcut` applies, most of which work on `columns`. Unrank finds the next piece in one search
//! (`unranker`). This serves any plan, with forks, symmetries and check rules. It changes no index: the
//! plain tables are its slow twin.

mod codes;
mod columns;
mod first_hops;
mod fixed_material;
mod hop;
mod prefix;
mod prefix_table;
mod rank_tables;
mod ranker;
mod routes;
mod scripts;
mod shortcut;
#[cfg(target_arch = "x86_64")]
mod small_branches;
mod stretches;
mod unrank_tables;
mod unranker;
mod word_key;

use std::fmt::Debug;
use std::hash::Hash;

use num_traits::PrimInt;

use crate::Word;
pub use ranker::SparseRanker;
pub use unranker::SparseUnranker;

/// The most memory that either direction takes.
pub(super) const MOST_BYTES: usize = 112 << 20;

/// A set of spots: `u64` or `u128`.
pub(super) trait SpotSet: Word + PrimInt + Default + Hash + Debug {}

impl SpotSet for u64 {}
impl SpotSet for u128 {}
