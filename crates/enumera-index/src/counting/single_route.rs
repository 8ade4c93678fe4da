//! Plans with no fork, which are all that the planner of counts makes itself.

use std::rc::Rc;

use crate::Result;
use crate::plan::{
    Branch, DeferredPieces, Domains, Plan, PlanStep, PlannedProblem, Planner, Stage, StageId,
};
use crate::problem::SiteProblem;

/// The steps of such a plan, as plain data that several candidates can share.
#[derive(Clone)]
pub(super) struct SingleRoute {
    pub steps: Vec<PlanStep>,
    pub domains: Rc<Domains>,
    /// These two become those of the [`Plan`].
    pub deferred: Option<Rc<DeferredPieces>>,
    pub alike: Rc<[Vec<u32>]>,
}

struct RoutePlanner<'a> {
    plan: Plan<'a>,
    root: Branch,
}

impl SingleRoute {
    /// A route on which each site may hold all its values.
    pub fn new(problem: &SiteProblem, steps: Vec<PlanStep>) -> Self {
        Self {
            steps,
            domains: Rc::new(Domains::all(problem)),
            deferred: None,
            alike: Rc::default(),
        }
    }

    /// The route of `planner`, unless it forks or the space is plainly empty.
    pub fn of(mut planner: impl Planner) -> Result<Option<Self>> {
        let Some(Branch { domains, target }) = planner.root()? else { return Ok(None) };
        let (mut steps, mut stage) = (Vec::new(), planner.plan().stage(target.stage));
        while let Stage::Route(here) = stage {
            steps.push(here.step.clone());
            stage = planner.plan().stage(here.next);
        }
        let route = Self { steps, domains, deferred: None, alike: Rc::default() };
        Ok(matches!(stage, Stage::End).then_some(route))
    }

    /// The same, with the steps in another order.
    pub fn reordered(&self, steps: Vec<PlanStep>) -> Self {
        Self { steps, ..self.clone() }
    }

    pub fn through(self, problem: &SiteProblem) -> PlannedProblem<'_> {
        let mut plan = Plan::new(problem);
        (plan.deferred, plan.alike) = (self.deferred, self.alike);
        let target = plan.add_route(self.steps, &self.domains.known);
        (problem, Box::new(RoutePlanner { plan, root: Branch { domains: self.domains, target } }))
    }
}

impl Planner for RoutePlanner<'_> {
    fn plan(&self) -> &Plan<'_> {
        &self.plan
    }

    fn bytes(&self) -> usize {
        self.plan.bytes()
    }

    fn root(&mut self) -> Result<Option<Branch>> {
        Ok(Some(self.root.clone()))
    }

    fn follow_fork(&mut self, _: StageId, _: u32) -> Result<Option<Branch>> {
        Ok(None)
    }
}

/// Sorts the steps at some depths, each given with its site, by the sites' keys. The others stay.
pub(super) fn sort_steps<K: Ord>(
    steps: &mut [PlanStep],
    movable: &[(usize, usize)],
    key: impl Fn(usize) -> K,
) {
    let mut sorted =
        Vec::from_iter(movable.iter().map(|&(depth, site)| (site, steps[depth].clone())));
    sorted.sort_by_key(|&(site, _)| key(site));
    movable.iter().zip(sorted).for_each(|(&(depth, _), (_, step))| steps[depth] = step);
}
