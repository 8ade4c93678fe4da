//! A plan with no fork.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use crate::Result;
use crate::plan::{Arrival, Branch, Domains, Plan, PlanStep, Planner, StageId};

pub(super) struct SingleRoute<'a> {
    plan: Plan<'a>,
    domains: Rc<Domains>,
    start: Arrival,
}

impl<'a> SingleRoute<'a> {
    /// Adds the steps to an empty plan.
    pub fn new(mut plan: Plan<'a>, steps: Vec<PlanStep>, domains: Rc<Domains>) -> Self {
        let start = plan.add_route(steps, &domains.known);
        Self { plan, domains, start }
    }

    /// The same, where each site may hold all its values.
    pub fn unpruned(plan: Plan<'a>, steps: Vec<PlanStep>) -> Self {
        let sites = &plan.problem.sites;
        let values = sites.iter().map(|site| site.values.clone()).collect();
        let known = FixedBitSet::with_capacity(sites.len());
        Self::new(plan, steps, Rc::new(Domains { values, known }))
    }
}

impl Planner for SingleRoute<'_> {
    fn plan(&self) -> &Plan<'_> {
        &self.plan
    }

    fn bytes(&self) -> usize {
        self.plan.bytes()
    }

    fn root(&mut self) -> Result<Option<Branch>> {
        Ok(Some(Branch { domains: self.domains.clone(), target: self.start.clone() }))
    }

    fn follow_fork(&mut self, _: StageId, _: u32) -> Result<Option<Branch>> {
        Ok(None)
    }
}
