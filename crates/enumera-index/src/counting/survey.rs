//! A survey of what the rules read, from which the plans of a count are made. A tally is *wide* if
//! it reads much of the board, as an inventory does, and otherwise *narrow*. A rule with a narrow
//! one is local.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use crate::plan::{PlanStep, PoolStep};
use crate::problem::{Bounds, Formula, FormulaNode, Int, SiteKind, SiteProblem, TallyId};

/// A tally is wide if it reads more than one in this many of the cells that its pieces may have.
const WIDE_SHARE: usize = 3;

/// What one piece adds to each tally, sorted by tally.
pub(super) type PieceWeights = Vec<(TallyId, Int)>;

pub(super) struct RuleSurvey<'a> {
    pub problem: &'a SiteProblem,
    /// The conditions that the rules come apart into, but for limits that nothing can pass.
    pub conditions: Vec<Formula>,
    /// The tallies that the rules read on cells, in rising order.
    pub wide: Vec<TallyId>,
    pub narrow: Vec<TallyId>,
    /// For each value, how many cells may have it.
    pub homes: Vec<usize>,
}

impl<'a> RuleSurvey<'a> {
    pub fn new(problem: &'a SiteProblem) -> Self {
        let mut pending = problem.roots();
        let (mut conditions, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(formula) = pending.pop() {
            match &problem.formulas[formula] {
                FormulaNode::All(parts) => {
                    pending.extend(parts.iter().filter(|&&it| seen.insert(it)))
                }
                _ if is_certain(problem, formula) => {}
                _ => conditions.push(formula),
            }
        }
        let cells = &problem.sites[problem.spots(SiteKind::Cell)];
        let mut homes = vec![0; cells.iter().map(|cell| cell.size).max().unwrap_or(0)];
        cells.iter().flat_map(|cell| cell.values.iter()).for_each(|&it| homes[it as usize] += 1);
        let (wide, narrow) = Default::default();
        conditions.sort_unstable();
        conditions.dedup();
        let mut survey = Self { problem, conditions, wide, narrow, homes };
        for tally in problem.formulas.tallies_in(&survey.conditions) {
            let reach = survey.reach(tally);
            let is_wide =
                |(read, homes): (&usize, &usize)| *read == 0 || WIDE_SHARE * read > *homes;
            match reach.iter().zip(&survey.homes).all(is_wide) {
                _ if reach.iter().all(|&read| read == 0) => {}
                true => survey.wide.push(tally),
                false => survey.narrow.push(tally),
            }
        }
        survey
    }

    /// The key of each cell in one of the two natural scans.
    pub fn scan(&self, scan: usize) -> Vec<usize> {
        let cells = &self.problem.sites[self.problem.spots(SiteKind::Cell)];
        cells.iter().map(|cell| cell.scan_keys[scan]).collect()
    }

    /// The cells and values that a tally weighs.
    pub fn weighed(&self, tally: TallyId) -> impl Iterator<Item = (usize, usize)> {
        let cells = self.problem.spots(SiteKind::Cell);
        let parts = self.problem.tallies.parts(tally).filter(move |part| cells.contains(&part.0));
        parts.flat_map(|(cell, weights)| {
            (0..weights.len()).filter(|&value| weights[value] != 0).map(move |value| (cell, value))
        })
    }

    /// The cells that a condition reads through narrow tallies.
    pub fn linked_by(&self, condition: Formula) -> FixedBitSet {
        let tallies = self.problem.formulas.tallies_in(&[condition]).into_iter();
        let narrow = tallies.filter(|tally| self.narrow.binary_search(tally).is_ok());
        narrow.flat_map(|tally| self.weighed(tally)).map(|(cell, _)| cell).collect()
    }

    /// For each value, on how many cells a tally weighs it.
    fn reach(&self, tally: TallyId) -> Vec<usize> {
        let mut reach = vec![0; self.homes.len()];
        self.weighed(tally).for_each(|(_, value)| reach[value] += 1);
        reach
    }

    /// For each value, the cells on which a narrow tally singles it out from most others.
    pub fn singled_out(&self) -> Vec<FixedBitSet> {
        let pieces = self.homes.iter().skip(1).filter(|&&homes| homes > 0).count();
        let mut cells = vec![FixedBitSet::new(); self.homes.len()];
        for &tally in &self.narrow {
            if 2 * self.reach(tally).iter().filter(|&&read| read > 0).count() <= pieces {
                self.weighed(tally).for_each(|(cell, value)| cells[value].grow_and_insert(cell));
            }
        }
        cells
    }

    /// The conditions that only keep a tally within a range.
    pub fn limits(&self) -> impl Iterator<Item = (TallyId, Int, Int)> {
        self.conditions.iter().filter_map(|&condition| self.problem.formulas.limit(condition))
    }

    /// For each of so many `values`: what it adds to `tallies` on `site`, if it is a piece that may
    /// stand there and `is_pooled`. Sites for which this is the same can share their pool steps.
    pub fn piece_weights(
        &self,
        site: usize,
        tallies: &[TallyId],
        values: usize,
        is_pooled: impl Fn(usize) -> bool,
    ) -> Vec<Option<PieceWeights>> {
        let read =
            tallies.iter().filter_map(|&it| Some((it, self.problem.tallies.weights(it, site)?)));
        let read = Vec::from_iter(read);
        let mut weights = vec![None; values];
        let pieces = self.problem.sites[site].values.iter().map(|&value| value as usize);
        for value in pieces.filter(|&value| value != 0 && is_pooled(value)) {
            let own = read.iter().map(|&(tally, weights)| (tally, weights[value]));
            weights[value] = Some(own.filter(|&(_, weight)| weight != 0).collect());
        }
        weights
    }

    /// Places any number of a piece with these weights that the plain limits allow.
    pub fn pool_step(&self, value: usize, sites: FixedBitSet, weights: &PieceWeights) -> PlanStep {
        let most = self.most(weights).unwrap_or(Int::MAX).min(sites.count_ones(..) as Int);
        let (value, most, weights) = (value as u32, most as u32, weights.clone());
        PlanStep::Pool(PoolStep { value, sites, most, fills: false, weights }.into())
    }

    /// The most of a piece that a plain limit allows, if one adds this much to each tally.
    fn most(&self, weights: &[(TallyId, Int)]) -> Option<Int> {
        let tallies = &self.problem.tallies;
        let limits = self.limits().filter_map(|(tally, _, high)| {
            let weight = weights.iter().find(|own| own.0 == tally && own.1 > 0)?.1;
            let only_rises = tallies.parts(tally).all(|part| part.1.iter().all(|&it| it >= 0));
            only_rises.then(|| high.max(0) / weight)
        });
        limits.min()
    }

    /// For each site, the earliest `depth` of the cells that one condition reads with it and narrowly.
    pub fn first_needs(&self, depth: impl Fn(usize) -> Option<usize>) -> Vec<Option<usize>> {
        let mut needs = vec![None::<usize>; self.problem.sites.len()];
        for &condition in &self.conditions {
            let tallies = self.problem.formulas.tallies_in(&[condition]);
            let narrow = tallies.iter().filter(|it| self.narrow.binary_search(it).is_ok());
            let sites = |&tally| self.problem.tallies.parts(tally).map(|part| part.0);
            let Some(first) = narrow.flat_map(sites).filter_map(&depth).min() else { continue };
            for site in tallies.iter().flat_map(sites) {
                needs[site] = Some(needs[site].map_or(first, |old| old.min(first)));
            }
        }
        needs
    }
}

fn is_certain(problem: &SiteProblem, condition: Formula) -> bool {
    problem.formulas.limit(condition).is_some_and(|(tally, low, high)| {
        let values = |site: usize| Some(&problem.sites[site].values);
        Bounds::of_tally(&problem.tallies, tally, values).within(low, high).value() == Some(1)
    })
}
