//! The planner of counts. A count keeps no order, so this is free to change.

use crate::base::budget::Budget;
use crate::edition1::planning::{Goal, OrderPlanner, Strategy};
use crate::plan::Planner;
use crate::problem::SiteProblem;

/// A plan with this many edges is followed sooner than a better one is found.
const GOOD_ENOUGH: u128 = 1 << 21;

/// Plans a count. Any strategy but the best is one that a test forces.
pub(crate) fn counting_planner<'a>(
    problem: &'a SiteProblem,
    strategy: Strategy,
    budget: &'a Budget,
) -> impl Planner {
    let strategy =
        if strategy == Strategy::Best { Strategy::GoodEnough(GOOD_ENOUGH) } else { strategy };
    OrderPlanner::new(problem, Goal::Positions, strategy, budget)
}
