//! What is still undecided after a stage, and so how much each tally can still change.

use fixedbitset::FixedBitSet;

use super::intervals::ValueRange;
use crate::plan::{Domains, Plan, PlanStep, Stage, StageId};
use crate::problem::formula::TallyId;
use crate::problem::tally::TallyParts;
use crate::problem::{SiteProblem, Values};

pub(super) struct Undecided {
    /// The values of each site that a later site step decides.
    open: Vec<Option<Values>>,
    /// What later pool steps can add to each tally.
    pooled: rustc_hash::FxHashMap<TallyId, ValueRange>,
    /// The route step whose route this describes.
    here: Option<StageId>,
}

impl Undecided {
    pub fn new(problem: &SiteProblem) -> Self {
        Self { open: vec![None; problem.sites.len()], pooled: Default::default(), here: None }
    }

    pub fn bounds(&self, problem: &SiteProblem, tally: TallyId) -> ValueRange {
        let pooled = self.pooled.get(&tally).copied().unwrap_or_default();
        ValueRange::of_tally(&problem.tallies, tally, |site| self.open[site].as_ref()).plus(pooled)
    }

    /// The parts of a tally that later site steps decide, unless a pool step adds to it too.
    pub fn open_parts(&self, problem: &SiteProblem, tally: TallyId) -> Option<TallyParts> {
        let is_pooled =
            self.pooled.get(&tally).is_some_and(|bounds| *bounds != ValueRange::default());
        (!is_pooled).then(|| problem.tallies.parts_on(tally, |site| self.open[site].is_some()))
    }

    pub fn is_route(&self) -> bool {
        self.here.is_some()
    }

    /// All but the `decided` sites are open.
    pub fn set_sites(&mut self, domains: &Domains, decided: &FixedBitSet) {
        for (site, open) in self.open.iter_mut().enumerate() {
            *open = (!decided[site]).then(|| domains.values[site].clone());
        }
        self.pooled.clear();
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
                let mut stage = stage;
                while let Stage::Route(here) = plan.stage(stage) {
                    self.change(&here.step, true);
                    stage = here.next;
                }
            }
        }
    }

    fn change(&mut self, step: &PlanStep, is_open: bool) {
        match step {
            PlanStep::Site { site, values } => self.open[*site] = is_open.then(|| values.clone()),
            PlanStep::Pool(pool) => {
                for &(tally, weight) in &pool.weights {
                    let own = ValueRange::spanning([0, weight]).times(pool.most.into());
                    let change =
                        if is_open { own } else { ValueRange { low: -own.low, high: -own.high } };
                    let total = self.pooled.entry(tally).or_default();
                    *total = total.plus(change);
                }
            }
        }
    }
}
