//! Tallies: sums to which each site adds a weight that depends on its value.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::formula::{Int, TallyId};

/// A shared list of one weight for each value of a site. Value 0 weighs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WeightsId(u32);

/// Sites in rising order, each with weights that are not all 0.
pub type TallyParts = Vec<(usize, WeightsId)>;

#[derive(Clone, Debug, Default)]
pub struct Tallies {
    weights: IndexSet<Box<[Int]>, FxBuildHasher>,
    tallies: IndexSet<TallyParts, FxBuildHasher>,
    bytes: usize,
}

impl PartialEq for Tallies {
    fn eq(&self, other: &Self) -> bool {
        self.weights.as_slice() == other.weights.as_slice()
            && self.tallies.as_slice() == other.tallies.as_slice()
    }
}

impl Tallies {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// `None` if nothing weighs anything.
    pub fn share(&mut self, weights: &[Int]) -> Option<WeightsId> {
        if weights.iter().all(|&weight| weight == 0) {
            return None;
        }
        let index = self.weights.get_index_of(weights).unwrap_or_else(|| {
            self.bytes += size_of_val(weights) + 64;
            self.weights.insert_full(weights.into()).0
        });
        Some(WeightsId(index as u32))
    }

    pub fn add(&mut self, parts: TallyParts) -> TallyId {
        let bytes = size_of_val(&parts[..]) + 64;
        let (index, is_new) = self.tallies.insert_full(parts);
        self.bytes += if is_new { bytes } else { 0 };
        TallyId(index as u32)
    }

    pub fn parts(&self, tally: TallyId) -> impl ExactSizeIterator<Item = (usize, &[Int])> + Clone {
        let parts = self.tallies[tally.index()].iter();
        parts.map(|&(site, weights)| (site, &*self.weights[weights.0 as usize]))
    }

    pub fn shared_parts(&self, tally: TallyId) -> &[(usize, WeightsId)] {
        &self.tallies[tally.index()]
    }

    pub fn shared_weights(&self, weights: WeightsId) -> &[Int] {
        &self.weights[weights.0 as usize]
    }

    /// How many weights all the tallies have, were none shared.
    pub fn volume(&self) -> u64 {
        self.ids().flat_map(|tally| self.parts(tally)).map(|part| part.1.len() as u64).sum()
    }

    pub fn ids(&self) -> impl Iterator<Item = TallyId> {
        (0..self.tallies.len() as u32).map(TallyId)
    }

    pub fn parts_on(&self, tally: TallyId, is_kept: impl Fn(usize) -> bool) -> TallyParts {
        self.tallies[tally.index()].iter().copied().filter(|part| is_kept(part.0)).collect()
    }

    pub fn find(&self, parts: &TallyParts) -> Option<TallyId> {
        Some(TallyId(self.tallies.get_index_of(parts)? as u32))
    }

    /// What each value of `site` adds to `tally`, if any adds something.
    pub fn weights(&self, tally: TallyId, site: usize) -> Option<&[Int]> {
        let parts = &self.tallies[tally.index()];
        let part = parts.binary_search_by_key(&site, |part| part.0).ok()?;
        Some(&self.weights[parts[part].1.0 as usize])
    }
}
