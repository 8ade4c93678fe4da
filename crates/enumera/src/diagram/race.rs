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
use crate::problem::SiteProblem;

/// A plan takes the turn from the leader only if it has this many times less work in sight.
const LEAD: u64 = 6;
/// The least work of a turn, in edges of a packed level.
const SHORTEST_TURN: u64 = 1 << 12;

/// Where a plan follows a problem of its own, that has the same count for each answer.
pub(crate) type Entrant<'a> = (&'a SiteProblem, Box<dyn Planner + 'a>);
/// Plans that are made only once the best so far has this much work in sight.
pub(crate) type Latecomers<'a> = (u64, Box<dyn FnOnce() -> Result<Vec<Entrant<'a>>> + 'a>);

/// Plans for one problem, any of which will do.
pub(crate) struct Plans<'a> {
    pub problem: &'a SiteProblem,
    pub first: Entrant<'a>,
    pub rivals: Option<Latecomers<'a>>,
    pub packing: Packing,
}

/// The collector of the plan that ends first, and that plan.
pub(super) fn race<'a, C: Collector>(
    Plans { first, mut rivals, packing, .. }: Plans<'a>,
    collector: impl Fn(&SiteProblem) -> C,
    definition: &Definition,
    budget: &'a Budget,
) -> Result<(C, Box<dyn Planner + 'a>)> {
    let start =
        |(problem, planner)| Builder::new(problem, planner, collector(problem), packing, budget);
    let mut runners = vec![start(first)?];
    loop {
        let in_sight = || runners.iter().map(Builder::outlook).min().unwrap_or(0);
        if let Some((_, rivals)) = rivals.take_if(|late| packing.is_hasty || in_sight() >= late.0) {
            for entrant in rivals()? {
                runners.push(start(entrant)?);
            }
        }
        let handicaps = handicaps(&runners);
        let turn = (0..runners.len()).min_by_key(|&nth| handicaps[nth]).unwrap_or(0);
        let others = runners.iter().enumerate().filter(|runner| runner.0 != turn);
        let _others = budget.hold(others.map(|runner| runner.1.bytes()).sum());
        let runner = &mut runners[turn];
        // Turns are long enough for choosing the next one to cost nothing.
        let until = runner.effort()
            + runner.effort() / 16
            + if packing.is_hasty { 1 } else { SHORTEST_TURN };
        while runner.effort() < until {
            if !runner.advance(definition)? {
                return Ok(runners.swap_remove(turn).into_result());
            }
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
        runner.outlook().saturating_mul(match runner.has_branches() {
            _ if Some(nth) == leader => 1,
            // Its progress is that of its slowest branch.
            true => LEAD / 3,
            false => LEAD,
        })
    };
    runners.iter().enumerate().map(handicap).collect()
}
