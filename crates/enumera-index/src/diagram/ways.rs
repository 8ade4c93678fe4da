//! How many ways an edge stands for: the placements of a pool step, or the weight of a site's value.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::count::Count;
use crate::plan::Decision;
use crate::problem::SiteProblem;

#[derive(Debug, Default)]
pub struct EdgeWays {
    /// For each number of free sites, the ways to choose some, as far as they have been needed.
    binomials: Vec<Vec<Count>>,
    /// For each weighted site in turn, the ways of each value.
    weights: Vec<Vec<Count>>,
    weighted: BTreeMap<usize, u32>,
    bytes: usize,
}

/// What the edges of one node are multiplied by.
#[derive(Clone, Copy, Default)]
pub enum Factor {
    #[default]
    One,
    /// The placements on this many free sites.
    Placements(u32),
    Weights(u32),
}

impl Factor {
    /// That of a node with `free` sites in its pool, given that of its decision.
    #[inline]
    pub fn at(self, free: Option<impl Into<u32>>) -> Factor {
        free.map_or(self, |free| Factor::Placements(free.into()))
    }
}

impl EdgeWays {
    pub fn new(problem: &SiteProblem) -> Self {
        let convert = |ways: &Vec<BigUint>| Vec::from_iter(ways.iter().map(Count::from));
        let weights: Vec<_> = problem.ways.values().map(convert).collect();
        let bytes =
            weights.iter().flatten().map(|ways| size_of::<Count>() + ways.heap_bytes()).sum();
        let weighted = problem.ways.keys().copied().zip(0..).collect();
        Self { binomials: Vec::new(), weights, weighted, bytes }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn factor(&self, decision: &Decision) -> Factor {
        let table = decision.site().and_then(|site| self.weighted.get(&site));
        table.map_or(Factor::One, |&table| Factor::Weights(table))
    }

    #[inline]
    pub fn get(&mut self, factor: Factor, label: u32) -> &Count {
        match factor {
            Factor::Placements(free) => self.binomial(free as usize, label as usize),
            _ => self.known(factor, label),
        }
    }

    /// Adds `paths`, each followed by an edge with this label.
    #[inline(always)]
    pub fn add(&mut self, sum: &mut Count, paths: &Count, factor: Factor, label: u32) {
        match factor {
            Factor::One => sum.add(paths),
            _ => sum.add_product(paths, self.get(factor, label)),
        }
    }

    /// As [`get`](Self::get), once that has been called with this factor and no smaller label.
    #[inline]
    pub fn known(&self, factor: Factor, label: u32) -> &Count {
        match factor {
            Factor::One => const { &Count::ONE },
            Factor::Placements(free) => &self.binomials[free as usize][label as usize],
            Factor::Weights(table) => &self.weights[table as usize][label as usize],
        }
    }

    #[inline]
    fn binomial(&mut self, free: usize, chosen: usize) -> &Count {
        if self.binomials.len() <= free {
            self.binomials.resize(free + 1, vec![Count::ONE]);
        }
        let row = &mut self.binomials[free];
        while row.len() <= chosen {
            let last = BigUint::from(row[row.len() - 1].clone());
            let next = Count::from(&(last * (free + 1).saturating_sub(row.len()) / row.len()));
            self.bytes += size_of::<Count>() + next.heap_bytes();
            row.push(next);
        }
        &row[chosen]
    }
}
