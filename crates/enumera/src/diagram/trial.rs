//! Follows a plan a little way, to compare it with others.

use super::build::Builder;
use super::collector::Collector;
use crate::Result;
use crate::base::budget::Budget;
use crate::plan::{Decision, Planner, StageId};
use crate::problem::SiteProblem;
use crate::problem::formula::Int;

#[derive(Default)]
struct EdgeCounter(usize);

/// How many stages are left once the plan has had `edges` edges: 0 if it ends sooner.
pub(crate) fn stages_left(
    problem: &SiteProblem,
    planner: &mut dyn Planner,
    edges: usize,
    budget: &Budget,
) -> Result<usize> {
    let mut builder = Builder::new(problem, planner, EdgeCounter::default(), budget)?;
    while let Some(left) = builder.advance(None)? {
        if builder.collector.0 > edges {
            return Ok(left);
        }
    }
    Ok(0)
}

impl Collector for EdgeCounter {
    type Mark = ();

    fn strides(&self, queries: usize) -> Vec<Int> {
        vec![1; queries]
    }

    fn bytes(&self) -> usize {
        0
    }

    fn root(&mut self) {}

    fn mark(&mut self) {}

    fn stage(&mut self, _: StageId, _: Decision) {}

    fn node(&mut self, (): (), _: Option<u32>) {}

    fn edge(&mut self, _: u32, _: Int, (): &mut ()) {
        self.0 += 1;
    }

    fn accept(&mut self, _: Vec<Int>) {}
}
