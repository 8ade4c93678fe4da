//! What the rules read: which tallies are local, and which pieces those are about.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use crate::problem::formula::{Formula, FormulaNode, Int, TallyId};
use crate::problem::{SiteKind, SiteProblem};

/// A tally is wide if it reads more than one in this many of the cells that its pieces may have.
const WIDE_SHARE: usize = 3;

pub(super) struct RuleSurvey<'a> {
    pub problem: &'a SiteProblem,
    /// The conditions that the rules come apart into.
    pub conditions: Vec<Formula>,
    /// The tallies that the rules read on cells, in rising order.
    pub wide: Vec<TallyId>,
    pub narrow: Vec<TallyId>,
    /// For each value, how many cells may have it.
    pub homes: Vec<usize>,
}

impl<'a> RuleSurvey<'a> {
    pub fn new(problem: &'a SiteProblem) -> Self {
        let mut pending = Vec::from_iter(problem.rules.iter().map(|rule| rule.formula));
        let (mut conditions, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(formula) = pending.pop() {
            match &problem.formulas[formula] {
                FormulaNode::All(parts) => {
                    pending.extend(parts.iter().filter(|&&it| seen.insert(it)))
                }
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
        for tally in tallies_of(problem, &survey.conditions) {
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

    /// The cells and values that a tally weighs.
    pub fn weighed(&self, tally: TallyId) -> impl Iterator<Item = (usize, usize)> {
        let cells = self.problem.spots(SiteKind::Cell);
        let parts = self.problem.tallies.parts(tally).filter(move |part| cells.contains(&part.0));
        parts.flat_map(|(cell, weights)| {
            (0..weights.len()).filter(|&value| weights[value] != 0).map(move |value| (cell, value))
        })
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
        let formulas = &self.problem.formulas;
        self.conditions.iter().filter_map(|&condition| {
            let FormulaNode::Within(operand, low, high) = formulas[condition] else { return None };
            let FormulaNode::Tally(tally) = formulas[operand] else { return None };
            Some((tally, low, high))
        })
    }

    /// The most of a piece that a plain limit allows, if one adds this much to each tally.
    pub fn most(&self, weights: &[(TallyId, Int)]) -> Option<Int> {
        let tallies = &self.problem.tallies;
        let limits = self.limits().filter_map(|(tally, _, high)| {
            let weight = weights.iter().find(|own| own.0 == tally && own.1 > 0)?.1;
            let only_rises = tallies.parts(tally).all(|part| part.1.iter().all(|&it| it >= 0));
            only_rises.then(|| high.max(0) / weight)
        });
        limits.min()
    }

    /// For each site, the earliest `turn` of the cells that one condition reads with it and narrowly.
    pub fn first_needs(&self, turn: impl Fn(usize) -> Option<usize>) -> Vec<Option<usize>> {
        let mut needs = vec![None::<usize>; self.problem.sites.len()];
        for &condition in &self.conditions {
            let tallies = tallies_of(self.problem, &[condition]);
            let narrow = tallies.iter().filter(|it| self.narrow.binary_search(it).is_ok());
            let sites = |&tally| self.problem.tallies.parts(tally).map(|part| part.0);
            let Some(first) = narrow.flat_map(sites).filter_map(&turn).min() else { continue };
            for site in tallies.iter().flat_map(sites) {
                needs[site] = Some(needs[site].map_or(first, |old| old.min(first)));
            }
        }
        needs
    }
}

fn parts_of(problem: &SiteProblem, formulas: &[Formula]) -> Vec<Formula> {
    let (mut pending, mut seen) =
        (formulas.to_vec(), FxHashSet::from_iter(formulas.iter().copied()));
    while let Some(formula) = pending.pop() {
        pending.extend(problem.formulas[formula].parts().filter(|&part| seen.insert(part)));
    }
    let mut parts = Vec::from_iter(seen);
    parts.sort_unstable();
    parts
}

fn tallies_of(problem: &SiteProblem, formulas: &[Formula]) -> Vec<TallyId> {
    let tallies =
        parts_of(problem, formulas).into_iter().filter_map(|it| match problem.formulas[it] {
            FormulaNode::Tally(tally) => Some(tally),
            _ => None,
        });
    let mut tallies = Vec::from_iter(tallies);
    tallies.sort_unstable();
    tallies
}
