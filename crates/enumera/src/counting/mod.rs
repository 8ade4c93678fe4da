//! The planner of counts. A count keeps no order, so this is free to change.
//!
//! It starts with the first plan of edition 1's that will do. The guess behind that cannot see how a
//! tangled rule's states merge, so unless it is soon done, other plans run a race with it.

mod card_orders;

use crate::Result;
use crate::base::budget::Budget;
use crate::diagram::{Packing, Plans};
use crate::edition1::planning::{Goal, OrderPlanner, Strategy};
use crate::plan::{Plan, PlanStep, Planner, Stage, StageId};
use crate::problem::SiteProblem;
use card_orders::{SingleRoute, other_orders};

/// A plan with this many edges is followed sooner than a better one is found.
const GOOD_ENOUGH: u128 = 1 << 21;

/// What the plans are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Count,
    /// Every path must be a position.
    Graph,
}

/// Which plans run. All but the race are forced by tests.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    Race,
    Ordered(Strategy),
}

pub(crate) fn counting_plans<'a>(
    problem: &'a SiteProblem,
    _aim: Aim,
    method: Method,
    packing: Packing,
    budget: &'a Budget,
) -> Plans<'a> {
    let ordered = move |strategy| OrderPlanner::new(problem, Goal::Positions, strategy, budget);
    if let Method::Ordered(strategy) = method {
        return Plans { first: Box::new(ordered(strategy)), rivals: None, problem, packing };
    }
    let rivals = move || -> Result<Vec<Box<dyn Planner + 'a>>> {
        let mut first = ordered(Strategy::GoodEnough(GOOD_ENOUGH));
        let Some(root) = first.root()? else { return Ok(Vec::new()) };
        let orders = other_orders(problem, &route(first.plan(), root.target.stage)).into_iter();
        Ok(orders
            .map(|it| Box::new(SingleRoute::new(problem, it, root.domains.clone())) as _)
            .collect())
    };
    let first = Box::new(ordered(Strategy::GoodEnough(GOOD_ENOUGH)));
    Plans { first, rivals: Some(Box::new(rivals)), problem, packing }
}

/// The steps from `stage` on. A fork has none.
fn route(plan: &Plan, mut stage: StageId) -> Vec<PlanStep> {
    let mut steps = Vec::new();
    while let Stage::Route(here) = plan.stage(stage) {
        steps.push(here.step.clone());
        stage = here.next;
    }
    steps
}
