//! Follows several plans in turns, and keeps the first that ends.
//!
//! No guess can see how a tangled rule's states merge, but a plan that explodes shows it soon, and has
//! cost little until then. So the turn goes to the plan with the least work in sight. The one that has
//! come furthest is favoured, or else plans that are equally good would all be followed to the end.

use super::build::Builder;
use super::collector::Collector;
use super::pace::Packing;
use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::plan::Planner;

/// A plan takes the turn from the leader only if it has this many times less work in sight.
const LEAD: u64 = 6;
/// The least work of a turn, in edges of a packed level.
const SHORTEST_TURN: u64 = 1 << 12;

pub(crate) type Planners<'a> = Vec<Box<dyn Planner + 'a>>;

/// Plans for one problem, any of which will do.
pub(crate) struct Plans<'a> {
    pub first: Box<dyn Planner + 'a>,
    /// Called only if the first is not soon done.
    pub rivals: Option<Box<dyn FnOnce() -> Result<Planners<'a>> + 'a>>,
    pub problem: &'a crate::problem::SiteProblem,
    pub packing: Packing,
}

/// The collector of the plan that ends first, and that plan.
pub(super) fn race<'a, C: Collector>(
    Plans { first, mut rivals, problem, packing }: Plans<'a>,
    collector: impl Fn() -> C,
    definition: &Definition,
    budget: &'a Budget,
) -> Result<(C, Box<dyn Planner + 'a>)> {
    let start = |planner| Builder::new(problem, planner, collector(), packing, budget);
    let mut runners = vec![start(first)?];
    loop {
        if let Some(rivals) = rivals.take_if(|_| runners[0].outlook() >= packing.for_a_race) {
            for planner in rivals()? {
                runners.push(start(planner)?);
            }
        }
        let handicaps = handicaps(&runners);
        let turn = (0..runners.len()).min_by_key(|&nth| handicaps[nth]).unwrap_or(0);
        let others = runners.iter().enumerate().filter(|runner| runner.0 != turn);
        let _others = budget.hold(others.map(|runner| runner.1.bytes()).sum());
        let runner = &mut runners[turn];
        // Turns are long enough for choosing the next one to cost nothing.
        let until =
            runner.effort() + runner.effort() / 16 + SHORTEST_TURN.min(packing.for_a_race + 1);
        while runner.effort() < until {
            if !runner.advance(definition)? {
                return Ok(runners.swap_remove(turn).into_result());
            }
        }
        if std::env::var_os("TRACE").is_some() {
            eprintln!(
                "{turn}: effort {} progress {} outlook {}",
                runner.effort(),
                runner.progress(),
                runner.outlook()
            );
        }
        // Plans that mirror one another do the same work.
        let mark = (runner.effort(), runner.progress());
        let is_twin =
            |nth: usize| nth != turn && (runners[nth].effort(), runners[nth].progress()) == mark;
        if mark.0 > SHORTEST_TURN && (0..runners.len()).any(is_twin) {
            runners.remove(turn);
            continue;
        }
        // The least hopeful gives way when memory is short, unless the limit could then change an order.
        let bytes = runners.iter().map(Builder::bytes).sum::<usize>() as u64;
        if C::IS_SUM && bytes > budget.limit() / 4 {
            let others = (0..runners.len()).filter(|&nth| nth != turn);
            others.max_by_key(|&nth| handicaps[nth]).inspect(|&last| drop(runners.remove(last)));
        }
    }
}

fn handicaps<C: Collector>(runners: &[Builder<C>]) -> Vec<u64> {
    let leader = (0..runners.len()).rev().max_by_key(|&nth| runners[nth].progress());
    let handicap = |(nth, runner): (usize, &Builder<C>)| {
        runner.outlook().saturating_mul(if Some(nth) == leader { 1 } else { LEAD })
    };
    runners.iter().enumerate().map(handicap).collect()
}
