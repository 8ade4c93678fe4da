//! Follows several plans in turns, and keeps the first that ends.
//!
//! No guess can see how a tangled rule's states merge, but a plan that explodes soon stops getting
//! anywhere. So the plan that has come furthest does nearly all the work, and the others a little,
//! which bounds the loss where the early leader is the wrong one.

use super::build::Builder;
use super::collector::Collector;
use super::pace::Packing;
use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::plan::Planner;

/// Work is in edges of a packed level. A plan that looks like needing less is simply followed.
const WORTH_A_RACE: u64 = 1 << 22;
/// What every plan may do before they are compared.
const OPENING: u64 = 1 << 17;
/// The leader does this many times the work of the second, and of each of the others.
const HANDICAPS: [u64; 3] = [1, 12, 64];

type Planners<'a> = Vec<Box<dyn Planner + 'a>>;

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
        if let Some(rivals) = rivals.take_if(|_| runners[0].outlook() > WORTH_A_RACE) {
            for planner in rivals()? {
                runners.push(start(planner)?);
            }
        }
        let turn = next_turn(&runners);
        let others = runners.iter().enumerate().filter(|runner| runner.0 != turn);
        let _others = budget.hold(others.map(|runner| runner.1.bytes()).sum());
        let runner = &mut runners[turn];
        // Turns are long enough for choosing the next one to cost nothing.
        let until = runner.effort() + runner.effort() / 16 + OPENING / 16;
        while runner.effort() < until {
            if !runner.advance(definition)? {
                return Ok(runners.swap_remove(turn).into_result());
            }
        }
        // Those behind give way when memory is short.
        let bytes = runners.iter().map(Builder::bytes).sum::<usize>() as u64;
        if runners.len() > 1 && bytes > budget.limit() / 4 {
            let last = (0..runners.len()).rev().min_by_key(|&nth| runners[nth].progress());
            last.inspect(|&last| drop(runners.remove(last)));
        }
    }
}

fn next_turn<C: Collector>(runners: &[Builder<C>]) -> usize {
    let mut order = Vec::from_iter(0..runners.len());
    order.sort_by_key(|&nth| std::cmp::Reverse(runners[nth].progress()));
    let due = order.iter().enumerate().map(|(place, &nth)| {
        let effort = runners[nth].effort() + runners[nth].next_effort();
        (effort.saturating_sub(OPENING).saturating_mul(HANDICAPS[place.min(2)]), nth)
    });
    due.min().map_or(0, |due| due.1)
}
