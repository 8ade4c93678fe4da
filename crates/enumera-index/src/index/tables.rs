//! Rank and unrank on the values of sites, whichever form the diagram has.

use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

use super::flatten::flatten;
use super::nodes::{NodeTables, SiteCounts};
use super::product::ProductTables;
use crate::base::cpu::Cpu;
use crate::base::limbs;
use crate::diagram::{Completions, EdgeWays, IndexSource, Pace};
use crate::plan::{CanonicalOrder, ToRepresentative};
use crate::problem::{SiteKind, SiteProblem};
use crate::{Budget, Error, Result};

/// Immutable, and so shared freely between threads.
#[derive(Debug)]
pub struct Tables {
    pub count: BigUint,
    pub nodes: usize,
    pub sites: usize,
    pub(super) cpu: Cpu,
    pub(super) form: Form,
}

#[derive(Debug)]
pub(super) enum Form {
    Nodes(NodeTables),
    /// Under some of the best plans.
    Product(ProductTables),
}

impl Tables {
    pub fn new(
        source: IndexSource,
        problem: &SiteProblem,
        cpu: Cpu,
        pace: Pace,
        budget: &Budget,
    ) -> Result<Self> {
        let spots = problem.spots(SiteKind::Card).end;
        let spot_values = problem.sites[..spots].iter().map(|site| site.size).max().unwrap_or(1);
        let (sizes, ways) = ([problem.sites.len(), spots, spot_values], EdgeWays::new(problem));
        match source {
            IndexSource::Diagram(diagram) => {
                let (nodes, count) = flatten(&diagram, ways, sizes, cpu, budget)?;
                Ok(Self::of_nodes(nodes, count))
            }
            IndexSource::Product(steps, count) => {
                let completions = Completions::new(steps, ways, pace, budget)?;
                if completions.count() != count {
                    return Err(Error::internal("a product's counts from its two ends disagree"));
                }
                Ok(Self::of_product(completions, sizes, cpu))
            }
        }
    }

    pub(super) fn of_nodes(tables: NodeTables, count: BigUint) -> Self {
        let NodeTables { nodes, sites, cpu, .. } = tables;
        Self { count, nodes, sites, cpu, form: Form::Nodes(tables) }
    }

    pub(super) fn of_product(completions: Completions, sizes: SiteCounts, cpu: Cpu) -> Self {
        let (count, nodes) = (completions.count().into(), completions.nodes());
        let form = Form::Product(ProductTables::new(completions, sizes));
        Self { count, nodes, sites: sizes[0], cpu, form }
    }

    pub fn bytes(&self) -> usize {
        match &self.form {
            Form::Nodes(nodes) => nodes.bytes(),
            Form::Product(product) => product.bytes(),
        }
    }

    /// How many 64-bit limbs the count has.
    #[inline]
    pub fn limbs(&self) -> usize {
        self.count.iter_u64_digits().len()
    }

    /// `None` if the position is outside the space.
    pub(super) fn rank(&self, values: &[u32]) -> Option<BigUint> {
        match &self.form {
            Form::Nodes(nodes) => nodes.rank(values),
            Form::Product(product) => product.rank(values),
        }
    }

    /// The same where the count fits `u64`.
    #[inline]
    pub(super) fn rank_narrow(&self, values: &[u32]) -> Option<u64> {
        match &self.form {
            Form::Nodes(nodes) => nodes.rank_narrow(values),
            Form::Product(product) => product.rank(values)?.try_into().ok(),
        }
    }

    /// `index` is below the count.
    pub fn unrank(&self, index: &BigUint, values: &mut [u32]) {
        let mut digits: SmallVec<[u64; 8]> = smallvec![0; self.limbs()];
        limbs::from_big(index, &mut digits);
        self.unrank_limbs(&mut digits, values);
    }

    /// Each index is below the count, has as many limbs, and is used up.
    #[inline]
    pub(super) fn unrank_limbs(&self, indices: &mut [u64], values: &mut [u32]) {
        match &self.form {
            Form::Nodes(nodes) => nodes.unrank_limbs(indices, values),
            Form::Product(product) => {
                values.fill(0);
                let positions = values.chunks_mut(self.sites.max(1));
                for (index, values) in indices.chunks(self.limbs()).zip(positions) {
                    product.descend(limbs::to_big(index), &mut |site, value| values[site] = value);
                }
            }
        }
    }

    /// Writes the site values of the representative of the position with `values`.
    #[inline]
    pub fn represent(
        &self,
        canonical: &CanonicalOrder,
        values: &[u32],
        image: &mut [u32],
    ) -> ToRepresentative {
        self.cpu.vectorised(
            #[inline(always)]
            || {
                let found = canonical.to_representative(values);
                canonical.action.apply(found.member, values, image);
                found
            },
        )
    }
}
