//! Runs the stages in order, from a problem to a count or to tables.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::Result;
use crate::budget::Budget;
use crate::diagram::{self, graph::Graph};
use crate::model::definition::Definition;
use crate::plan::{Goal, Plan, Strategy};
use crate::problem::Problem;
use crate::problem::formula::Int;
use crate::tables::{Cpu, Tables};

/// Forces one way of working, so that tests can hold each against the others. Not promised.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Tuning {
    #[default]
    Default,
    Sites,
    PoolsByPiece,
    PoolsByRegion,
    SitesThenPools,
    Locate,
    /// The default order, with none of the processor's optional instructions.
    Portable,
    /// The default order, with no steps fused.
    Unfused,
}

impl Tuning {
    /// Every tuning.
    pub const ALL: [Tuning; 8] = [
        Tuning::Default,
        Tuning::Sites,
        Tuning::PoolsByPiece,
        Tuning::PoolsByRegion,
        Tuning::SitesThenPools,
        Tuning::Locate,
        Tuning::Portable,
        Tuning::Unfused,
    ];

    pub(crate) fn strategy(self) -> Strategy {
        match self {
            Tuning::Default | Tuning::Portable | Tuning::Unfused => Strategy::Best,
            Tuning::Sites => Strategy::Sites,
            Tuning::PoolsByPiece => Strategy::PoolsByPiece,
            Tuning::PoolsByRegion => Strategy::PoolsByRegion,
            Tuning::SitesThenPools => Strategy::SitesThenPools,
            Tuning::Locate => Strategy::Locate,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub definition: &'a Definition,
    pub budget: &'a Budget,
    pub tuning: Tuning,
}

impl<'a> Compiler<'a> {
    pub fn plan(self, problem: &'a Problem, goal: Goal<'a>) -> Plan<'a> {
        Plan::new(problem, goal, self.tuning.strategy(), self.budget)
    }

    /// The number of positions for each combination of values of the problem's queries.
    pub fn count_by(self, problem: &Problem) -> Result<BTreeMap<Vec<Int>, BigUint>> {
        let strategy = match self.tuning.strategy() {
            Strategy::Best => Strategy::Quick,
            forced => forced,
        };
        let plan = Plan::new(problem, Goal::Positions, strategy, self.budget);
        diagram::count_by(plan, self.definition, self.budget)
    }

    pub fn count(self, problem: &Problem) -> Result<BigUint> {
        Ok(self.count_by(problem)?.into_values().sum())
    }

    pub fn tables(self, problem: &Problem, goal: Goal) -> Result<Tables> {
        let graph = Graph::new(self.plan(problem, goal), self.definition, self.budget)?;
        let cpu = if self.tuning == Tuning::Portable { Cpu::Portable } else { Cpu::detect() };
        Tables::new(graph, problem, cpu, self.budget).map_err(|error| {
            error.continued(" while writing the tables of the index. Raise the limit; counting alone needs less")
        })
    }
}
