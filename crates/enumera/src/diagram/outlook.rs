//! What is still undecided after a stage, and so how much each tally can still change.

use fixedbitset::FixedBitSet;

use crate::plan::knowledge::Knowledge;
use crate::plan::{Plan, Stage, StageId, Step};
use crate::problem::bounds::Bounds;
use crate::problem::tally::{Parts, TallyId};
use crate::problem::{Problem, Values};

pub(super) struct Outlook {
    /// The values of each site that a later site step decides.
    open: Vec<Option<Values>>,
    /// What later pool steps can add to each tally.
    pooled: rustc_hash::FxHashMap<TallyId, Bounds>,
    /// The leg whose route this describes.
    leg: Option<StageId>,
}

impl Outlook {
    pub fn new(problem: &Problem) -> Self {
        Self { open: vec![None; problem.sites.len()], pooled: Default::default(), leg: None }
    }

    pub fn bounds(&self, problem: &Problem, tally: TallyId) -> Bounds {
        let pooled = self.pooled.get(&tally).copied().unwrap_or_default();
        problem.tallies.bounds(tally, |site| self.open[site].as_ref()).plus(pooled)
    }

    /// The parts of a tally that later site steps decide, unless a pool step adds to it too.
    pub fn open_parts(&self, problem: &Problem, tally: TallyId) -> Option<Parts> {
        let is_pooled = self.pooled.get(&tally).is_some_and(|bounds| *bounds != Bounds::default());
        (!is_pooled).then(|| problem.tallies.parts_on(tally, |site| self.open[site].is_some()))
    }

    pub fn is_route(&self) -> bool {
        self.leg.is_some()
    }

    /// All but the `decided` sites are open.
    pub fn set_sites(&mut self, knowledge: &Knowledge, decided: &FixedBitSet) {
        for (site, open) in self.open.iter_mut().enumerate() {
            *open = (!decided[site]).then(|| knowledge.values[site].clone());
        }
        self.pooled.clear();
        self.leg = None;
    }

    /// What the route from `stage` on decides is open.
    pub fn set_route(&mut self, plan: &Plan, stage: StageId) {
        match self.leg.replace(stage).map(|old| (old, plan.stage(old))) {
            Some((old, _)) if old == stage => {}
            Some((_, Stage::Leg(leg))) if leg.next == stage => self.change(&leg.step, false),
            _ => {
                self.open.fill(None);
                self.pooled.clear();
                let mut stage = stage;
                while let Stage::Leg(leg) = plan.stage(stage) {
                    self.change(&leg.step, true);
                    stage = leg.next;
                }
            }
        }
    }

    fn change(&mut self, step: &Step, is_open: bool) {
        match step {
            Step::Site { site, values } => self.open[*site] = is_open.then(|| values.clone()),
            Step::Pool(pool) => {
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
