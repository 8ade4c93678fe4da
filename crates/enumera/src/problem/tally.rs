//! Tallies: sums to which each site adds a weight that depends on its value.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Values;
use super::bounds::Bounds;
use super::formula::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TallyId(pub u32);

/// A shared list of one weight for each value of a site. Value 0 weighs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WeightsId(u32);

/// Sites in rising order, each with weights that are not all 0.
pub(crate) type Parts = Vec<(usize, WeightsId)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tallies {
    weights: IndexSet<Box<[Int]>, FxBuildHasher>,
    tallies: IndexSet<Parts, FxBuildHasher>,
    bytes: usize,
}

/// A tally being added up, whose value 0 may still weigh something.
#[derive(Default)]
pub(crate) struct Draft(BTreeMap<usize, Vec<Int>>);

impl TallyId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Draft {
    pub fn add(&mut self, site: usize, weights: impl ExactSizeIterator<Item = Int>) {
        let sums = self.0.entry(site).or_insert_with(|| vec![0; weights.len()]);
        sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum = sum.saturating_add(weight));
    }

    /// The draft as a constant, a factor and parts. Multiples of one tally get the same parts.
    pub fn finish(mut self, tallies: &mut Tallies) -> (Int, Int, Parts) {
        let mut constant: Int = 0;
        for weights in self.0.values_mut() {
            let base = weights[0];
            constant = constant.saturating_add(base);
            weights
                .iter_mut()
                .for_each(|weight| *weight = weight.saturating_sub(base).max(-Int::MAX));
        }
        let mut weights = self.0.values().flatten().filter(|&&weight| weight != 0).peekable();
        let sign = weights.peek().map_or(1, |first| first.signum());
        let common = |gcd: Int, weight: &Int| if gcd == 1 { 1 } else { gcd.gcd(weight) };
        let factor = sign * weights.fold(0, common).max(1);
        let parts = self.0.into_iter().filter_map(|(site, mut weights)| {
            if factor != 1 {
                weights.iter_mut().for_each(|weight| *weight /= factor);
            }
            Some((site, tallies.share(&weights)?))
        });
        (constant, factor, parts.collect())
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

    pub fn add(&mut self, parts: Parts) -> TallyId {
        let bytes = size_of_val(&parts[..]) + 64;
        let (index, is_new) = self.tallies.insert_full(parts);
        self.bytes += if is_new { bytes } else { 0 };
        TallyId(index as u32)
    }

    /// The sum of some tallies, each with a factor.
    pub fn sum(&self, tallies: &[(Int, TallyId)]) -> Draft {
        let mut terms = BTreeMap::<usize, Vec<(Int, WeightsId)>>::new();
        for &(factor, tally) in tallies {
            for &(site, weights) in &self.tallies[tally.index()] {
                terms.entry(site).or_default().push((factor, weights));
            }
        }
        // Most sites have the same terms as some other.
        let (mut draft, mut first_with) = (Draft::default(), FxHashMap::default());
        for (&site, terms) in &terms {
            if let Some(sums) = draft.0.get(first_with.entry(terms).or_insert(site)) {
                draft.0.insert(site, sums.clone());
                continue;
            }
            for &(factor, weights) in terms {
                let weights = self.weights[weights.0 as usize].iter();
                draft.add(site, weights.map(|weight| weight.saturating_mul(factor)));
            }
        }
        draft
    }

    pub fn parts(&self, tally: TallyId) -> impl ExactSizeIterator<Item = (usize, &[Int])> + Clone {
        let parts = self.tallies[tally.index()].iter();
        parts.map(|&(site, weights)| (site, &*self.weights[weights.0 as usize]))
    }

    pub fn parts_on(&self, tally: TallyId, is_kept: impl Fn(usize) -> bool) -> Parts {
        self.tallies[tally.index()].iter().copied().filter(|part| is_kept(part.0)).collect()
    }

    pub fn find(&self, parts: &Parts) -> Option<TallyId> {
        Some(TallyId(self.tallies.get_index_of(parts)? as u32))
    }

    /// What each value of `site` adds to `tally`, if any adds something.
    pub fn weights(&self, tally: TallyId, site: usize) -> Option<&[Int]> {
        let parts = &self.tallies[tally.index()];
        let part = parts.binary_search_by_key(&site, |part| part.0).ok()?;
        Some(&self.weights[parts[part].1.0 as usize])
    }

    /// The bounds of what the sites for which `open` gives values can add to `tally`.
    pub fn bounds<'a>(&self, tally: TallyId, open: impl Fn(usize) -> Option<&'a Values>) -> Bounds {
        let mut total = Bounds::default();
        // Neighbouring sites are mostly alike.
        let mut last: Option<(&[Int], &Values, Bounds)> = None;
        for (site, weights) in self.parts(tally) {
            let Some(values) = open(site) else { continue };
            let bounds = match last {
                Some((w, v, bounds)) if std::ptr::eq(w, weights) && same(v, values) => bounds,
                _ => Bounds::spanning(values.iter().map(|&value| weights[value as usize])),
            };
            last = Some((weights, values, bounds));
            total = total.plus(bounds);
        }
        total
    }
}

fn same(a: &Values, b: &Values) -> bool {
    Values::ptr_eq(a, b) || a == b
}
