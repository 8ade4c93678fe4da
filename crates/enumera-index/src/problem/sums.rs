//! Adds up tallies, in a form in which multiples of one tally are the same tally.
//!
//! **Frozen**: edition 1 plans from which tallies there are.

use std::collections::BTreeMap;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::SiteProblem;
use super::formula::{FALSE, Formula, FormulaNode, Int, TallyId};
use super::tally::{Tallies, TallyParts, WeightsId};

/// A tally being added up, whose value 0 may still weigh something.
#[derive(Default)]
pub struct TallyDraft(BTreeMap<usize, Vec<Int>>);

impl TallyDraft {
    pub fn add(&mut self, site: usize, weights: impl ExactSizeIterator<Item = Int>) {
        let sums = self.0.entry(site).or_insert_with(|| vec![0; weights.len()]);
        sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum = sum.saturating_add(weight));
    }

    /// The draft as a constant, a factor and parts. Multiples of one tally get the same parts.
    pub fn finish(mut self, tallies: &mut Tallies) -> (Int, Int, TallyParts) {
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

impl SiteProblem {
    pub(crate) fn tally(&mut self, parts: TallyParts) -> Formula {
        if parts.is_empty() {
            return FALSE;
        }
        let tally = self.tallies.add(parts);
        self.formulas.add(FormulaNode::Tally(tally))
    }

    pub(crate) fn finish(&mut self, draft: TallyDraft) -> Formula {
        let (constant, factor, parts) = draft.finish(&mut self.tallies);
        let tally = self.tally(parts);
        self.formulas.sum(constant, [(factor, tally)])
    }

    /// A sum in which all the tallies have become one.
    pub fn sum(
        &mut self,
        constant: Int,
        parts: impl IntoIterator<Item = (Int, Formula)>,
    ) -> Formula {
        let (constant, mut parts) = self.formulas.flatten(constant, parts);
        let is_tally =
            |part: &&(Int, Formula)| matches!(self.formulas[part.1], FormulaNode::Tally(_));
        if parts.iter().filter(is_tally).count() > 1 {
            let mut tallies = Vec::new();
            parts.retain(|&mut (factor, part)| {
                let FormulaNode::Tally(tally) = self.formulas[part] else { return true };
                tallies.push((factor, tally));
                false
            });
            parts.push((1, self.finish(weighted_sum(&self.tallies, &tallies))));
        }
        self.formulas.sum(constant, parts)
    }
}

/// The sum of some tallies, each with a factor.
fn weighted_sum(shared: &Tallies, tallies: &[(Int, TallyId)]) -> TallyDraft {
    let mut terms = BTreeMap::<usize, Vec<(Int, WeightsId)>>::new();
    for &(factor, tally) in tallies {
        for &(site, weights) in shared.shared_parts(tally) {
            terms.entry(site).or_default().push((factor, weights));
        }
    }
    // Most sites have the same terms as some other.
    let (mut draft, mut first_with) = (TallyDraft::default(), FxHashMap::default());
    for (&site, terms) in &terms {
        if let Some(sums) = draft.0.get(first_with.entry(terms).or_insert(site)) {
            draft.0.insert(site, sums.clone());
            continue;
        }
        for &(factor, weights) in terms {
            let weights = shared.shared_weights(weights).iter();
            draft.add(site, weights.map(|weight| weight.saturating_mul(factor)));
        }
    }
    draft
}
