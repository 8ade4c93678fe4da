//! What an unrank goes by, from one piece to the next.

use crate::index::guide::GuideEntry;

/// An edge, together with the empty steps that lead to it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Hop {
    pub offset: u64,
    /// 0 if nothing is left to write.
    pub exit: GuideEntry,
    pub action: u32,
}

/// What a hop writes. Many hops share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct HopAction<M> {
    pub pool: M,
    pub ways: u64,
    /// `u64::MAX / ways`.
    pub reciprocal: u64,
    /// What an answer sets in the word, and the spots that it takes from the pools.
    pub bits: M,
    pub takes: M,
    pub word: u8,
    pub pieces: u8,
    pub first_site: u8,
}
