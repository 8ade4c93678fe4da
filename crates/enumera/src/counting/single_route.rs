//! A plan with no fork.

use std::rc::Rc;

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
