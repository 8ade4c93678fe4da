//! What the planner knows on a branch: the values still possible, and the rules still in doubt.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::rule_scan::{Demand, LiveTally, RuleScan};
use crate::plan::{Domains, Question};
use crate::problem::{SiteProblem, Values};
use crate::{Budget, Result};

#[derive(Clone, Debug)]
pub(super) struct Deductions {
    pub domains: Rc<Domains>,
    pub(super) demands: Vec<Demand>,
    /// The tallies that the demands still read, sorted by id.
    pub(super) tallies: Vec<LiveTally>,
    /// For each site, the live tallies that it can change.
    pub(super) readers: Vec<Vec<usize>>,
}

impl std::ops::Deref for Deductions {
    type Target = Domains;

    fn deref(&self) -> &Domains {
        &self.domains
    }
}

impl Deductions {
    /// `None` if the rules plainly cannot hold.
    pub fn new(problem: &SiteProblem, budget: &Budget) -> Result<Option<Self>> {
        let Domains { values, known } = Domains::all(problem);
        Self::deduce(problem, values, known, budget)
    }

    pub(super) fn learn(
        &self,
        problem: &SiteProblem,
        question: Question,
        answer: u32,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (mut values, mut known) = (self.values.clone(), self.known.clone());
        let decided = question.assignment(answer);
        if let Question::Place { value, first, end } = question {
            // Neighbouring sites mostly have the same values, and so share what is left of them.
            let mut last: Option<(Values, Values)> = None;
            for other in (first..end).filter(|&other| decided != Some((other, value))) {
                let old = &values[other];
                last = last.filter(|last| last.0 == *old);
                let rest = || old.iter().copied().filter(|&v| v != value).collect();
                values[other] = last.get_or_insert_with(|| (old.clone(), rest())).1.clone();
            }
        }
        if let Some((site, value)) = decided {
            values[site] = values[site].iter().copied().filter(|&other| other == value).collect();
            known.insert(site);
        }
        Self::deduce(problem, values, known, budget)
    }

    fn deduce(
        problem: &SiteProblem,
        mut values: Vec<Values>,
        known: FixedBitSet,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        loop {
            budget.check(problem.bytes())?;
            if values.iter().any(|values| values.is_empty()) {
                return Ok(None);
            }
            let mut scan = RuleScan::new(problem, &values);
            let Some(conditions) = scan.open_conditions() else { return Ok(None) };
            let mut narrowed = values.clone();
            let mut changed = false;
            for limit in conditions.iter().filter_map(|condition| condition.limit(problem)) {
                changed |= limit.prune(problem, &mut narrowed);
                budget.check(problem.bytes())?;
            }
            if !changed {
                let (demands, tallies) = scan.demands(&conditions, &known);
                let mut readers = vec![Vec::new(); values.len()];
                for (index, tally) in tallies.iter().enumerate() {
                    for (site, _) in problem.tallies.parts(tally.id) {
                        readers[site].push(index);
                    }
                }
                return Ok(Some(Self {
                    domains: Rc::new(Domains { values, known }),
                    demands,
                    tallies,
                    readers,
                }));
            }
            values = narrowed;
        }
    }

    pub fn bytes(&self) -> usize {
        let reads: usize = self.readers.iter().map(Vec::len).sum();
        self.values.len() * 64 + reads * 8 + (self.demands.len() + self.tallies.len()) * 96
    }

    /// Whether the rules allow `value` on at most one of `sites`, of which several could hold it.
    pub(super) fn is_single(
        &self,
        problem: &SiteProblem,
        sites: std::ops::Range<usize>,
        value: u32,
    ) -> bool {
        let holders: Vec<_> = sites.filter(|&site| self.values[site].contains(&value)).collect();
        let [first, _, ..] = holders[..] else { return false };
        self.readers[first].iter().map(|&live| &self.tallies[live]).any(|tally| {
            tally.headroom.is_some_and(|headroom| {
                holders.iter().all(|&site| {
                    let weights = problem.tallies.weights(tally.id, site);
                    !self.known[site] && weights.is_some_and(|w| w[value as usize] > headroom / 2)
                })
            })
        })
    }

    /// Whether the var at `site` is linked to cells or cards by more than a sum.
    pub(super) fn is_gate(&self, problem: &SiteProblem, site: usize) -> bool {
        let reads_spots = |&live: &usize| {
            problem.tallies.parts(self.tallies[live].id).any(|p| problem.sites[p.0].kind.is_spot())
        };
        self.demands.iter().filter(|demand| !demand.is_linear).any(|demand| {
            self.readers[site].iter().any(|live| demand.tallies.binary_search(live).is_ok())
                && demand.tallies.iter().any(reads_spots)
        })
    }
}
