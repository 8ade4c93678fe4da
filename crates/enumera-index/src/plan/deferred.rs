//! A route that looks at each cell only for the few pieces that local rules are about.
//!
//! Pawns and kings may need site steps where the other pieces need only be counted. So a cell
//! either gets one of the *early* pieces, or is *deferred*: it stays free in its pool, for the
//! *late* pieces. A state whose local rules need the cell's exact value, such as for a rook that
//! may castle, decides it outright.

use fixedbitset::FixedBitSet;

use crate::problem::{Int, Tallies, TallyId};

#[derive(Clone, Debug)]
pub struct DeferredPieces {
    /// Each has a site step, and is also in a pool.
    pub sites: FixedBitSet,
    /// For each cell, the values that no pool step places there. Vacancy is not among them.
    pub early: Vec<FixedBitSet>,
    /// The tallies that the pool steps add to. Any other that weighs a late value is local.
    pub pooled: FixedBitSet,
}

/// The label of an edge that leaves its cell to the pool steps.
pub const DEFERRED: u32 = u32::MAX;

impl DeferredPieces {
    /// Whether deferring `site` would hide from `tally` something that it weighs.
    pub fn is_local_at(&self, tallies: &Tallies, tally: TallyId, site: usize) -> bool {
        !self.pooled.contains(tally.index())
            && tallies.weights(tally, site).is_some_and(|weights| self.hides(site, weights))
    }

    /// Whether any value that weighs something on a site is not early there.
    pub fn hides(&self, site: usize, weights: &[Int]) -> bool {
        let is_early = |value| self.early.get(site).is_some_and(|early| early.contains(value));
        weights.iter().enumerate().any(|(value, &weight)| weight != 0 && !is_early(value))
    }
}
