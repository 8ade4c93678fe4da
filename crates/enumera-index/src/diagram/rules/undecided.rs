//! What is still undecided after a stage, and so how much each tally can still change.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::capacity::Rate;
use crate::plan::{Plan, PlanStep, PoolStep, Stage, StageId};
use crate::problem::{Bounds, Int, SiteProblem, TallyId, TallyParts, Values};

pub struct Undecided {
    /// The values of each site that a later site step decides.
    open: Vec<Option<Values>>,
    /// What later pool steps can add to each tally.
    pooled: rustc_hash::FxHashMap<TallyId, Bounds>,
    /// Those steps, the last first.
    pool_steps: Vec<Arc<PoolStep>>,
    /// The route step whose route this describes.
    here: Option<StageId>,
}

impl Undecided {
    pub fn new(problem: &SiteProblem) -> Self {
        let (pooled, pool_steps, here) = Default::default();
        Self { open: vec![None; problem.sites.len()], pooled, pool_steps, here }
    }

    /// What a site may take, if a later site step decides it.
    pub fn values(&self, site: usize) -> Option<&Values> {
        self.open[site].as_ref()
    }

    pub fn bounds(&self, problem: &SiteProblem, tally: TallyId) -> Bounds {
        let pooled = self.pooled.get(&tally).copied().unwrap_or_default();
        Bounds::of_tally(&problem.tallies, tally, |site| self.open[site].as_ref()).plus(pooled)
    }

    /// The most that `tally` can still gain for what `limit` does, if that cannot fall.
    pub fn rate(&self, problem: &SiteProblem, tally: TallyId, limit: TallyId) -> Option<Rate> {
        let on_sites = problem.tallies.parts(tally).flat_map(|(site, gains)| {
            let costs = problem.tallies.weights(limit, site);
            let values = self.open[site].iter().flat_map(|values| values.iter());
            values.map(move |&v| (gains[v as usize], costs.map_or(0, |costs| costs[v as usize])))
        });
        let on_pools = self.pool_steps.iter().map(|pool| (pool.weight(tally), pool.weight(limit)));
        let rises = |(site, costs): (usize, &[Int])| {
            self.open[site].is_none() || costs.iter().all(|&cost| cost >= 0)
        };
        Rate::of(on_sites.chain(on_pools)).filter(|_| {
            problem.tallies.parts(limit).all(rises)
                && self.pool_steps.iter().all(|pool| pool.weight(limit) >= 0)
        })
    }

    /// The parts of a tally that later site steps decide, unless a pool step adds to it too.
    pub fn open_parts(&self, problem: &SiteProblem, tally: TallyId) -> Option<TallyParts> {
        (!self.is_pooled(tally))
            .then(|| problem.tallies.parts_on(tally, |site| self.open[site].is_some()))
    }

    pub fn is_pooled(&self, tally: TallyId) -> bool {
        self.pooled.get(&tally).is_some_and(|bounds| *bounds != Bounds::default())
    }

    pub fn is_route(&self) -> bool {
        self.here.is_some()
    }

    /// All but the `decided` sites are open.
    pub fn set_sites(&mut self, values: &[Values], decided: &FixedBitSet) {
        for (site, open) in self.open.iter_mut().enumerate() {
            *open = (!decided.contains(site)).then(|| values[site].clone());
        }
        self.pooled.clear();
        self.pool_steps.clear();
        self.here = None;
    }

    /// What the route from `stage` on decides is open.
    pub fn set_route(&mut self, plan: &Plan, stage: StageId) {
        match self.here.replace(stage).map(|old| (old, plan.stage(old))) {
            Some((old, _)) if old == stage => {}
            Some((_, Stage::Route(here))) if here.next == stage => self.change(&here.step, false),
            _ => {
                self.open.fill(None);
                self.pooled.clear();
                self.pool_steps.clear();
                let mut stage = stage;
                while let Stage::Route(here) = plan.stage(stage) {
                    self.change(&here.step, true);
                    stage = here.next;
                }
                self.pool_steps.reverse();
            }
        }
    }

    fn change(&mut self, step: &PlanStep, is_open: bool) {
        match step {
            PlanStep::Site { site, values } => self.open[*site] = is_open.then(|| values.clone()),
            PlanStep::Pool(pool) => {
                if is_open {
                    self.pool_steps.push(pool.clone());
                } else {
                    self.pool_steps.pop();
                }
                for &(tally, weight) in &pool.weights {
                    let own = Bounds::spanning([0, weight]).times(pool.most.into());
                    let change =
                        if is_open { own } else { Bounds { low: -own.low, high: -own.high } };
                    let total = self.pooled.entry(tally).or_default();
                    *total = total.plus(change);
                }
            }
        }
    }
}
