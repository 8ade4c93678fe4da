//! The planner of counts. A count keeps no order, so this is free to change.
//!
//! It starts from the first plan of edition 1's that will do. The guess behind that cannot see how a
//! tangled rule's states merge, so other orders of the cards are then tried for a moment, and the
//! one that gets furthest is kept.

mod card_orders;

use crate::Result;
use crate::base::budget::Budget;
use crate::diagram::stages_left;
use crate::edition1::planning::{Goal, OrderPlanner, Strategy};
use crate::plan::{Branch, Plan, PlanStep, Planner, Stage, StageId};
use crate::problem::SiteProblem;
use card_orders::{SingleRoute, other_orders};

/// A plan with this many edges is followed sooner than a better one is found.
const GOOD_ENOUGH: u128 = 1 << 21;
/// How far each order is followed before they are compared.
const TRIAL_EDGES: usize = 1 << 13;

struct CountingPlanner<'a> {
    problem: &'a SiteProblem,
    budget: &'a Budget,
    first: OrderPlanner<'a>,
    may_try_others: bool,
    better: Option<SingleRoute<'a>>,
}

/// Plans a count. Any strategy but the best is one that a test forces.
pub(crate) fn counting_planner<'a>(
    problem: &'a SiteProblem,
    strategy: Strategy,
    budget: &'a Budget,
) -> impl Planner {
    let may_try_others = strategy == Strategy::Best;
    let strategy = if may_try_others { Strategy::GoodEnough(GOOD_ENOUGH) } else { strategy };
    let first = OrderPlanner::new(problem, Goal::Positions, strategy, budget);
    CountingPlanner { problem, budget, first, may_try_others, better: None }
}

impl Planner for CountingPlanner<'_> {
    fn plan(&self) -> &Plan<'_> {
        self.better.as_ref().map_or(self.first.plan(), Planner::plan)
    }

    fn bytes(&self) -> usize {
        self.first.bytes() + self.better.as_ref().map_or(0, Planner::bytes)
    }

    fn root(&mut self) -> Result<Option<Branch>> {
        let Some(root) = self.first.root()? else { return Ok(None) };
        let steps = route(self.first.plan(), root.target.stage);
        let others =
            if self.may_try_others { other_orders(self.problem, &steps) } else { Vec::new() };
        if others.is_empty() {
            return Ok(Some(root));
        }
        let mut fewest = usize::MAX;
        for steps in std::iter::once(steps).chain(others) {
            let mut route = SingleRoute::new(self.problem, steps, root.domains.clone());
            let left = stages_left(self.problem, &mut route, TRIAL_EDGES, self.budget)?;
            if left < fewest {
                (fewest, self.better) = (left, Some(route));
            }
            if left == 0 {
                break;
            }
        }
        self.better.as_mut().map_or(Ok(Some(root)), Planner::root)
    }

    fn follow_fork(&mut self, fork: StageId, answer: u32) -> Result<Option<Branch>> {
        self.first.follow_fork(fork, answer)
    }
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
