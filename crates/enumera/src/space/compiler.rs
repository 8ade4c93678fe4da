//! Runs the stages in order, from a problem to a count or to tables.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::base::budget::Budget;
use crate::counting::{Aim, Entrants, Method};
use crate::diagram::{CountRow, Diagram, Packing, Plans};
use crate::edition1::input::Input;
use crate::edition1::planning::{Goal, OrderPlanner, Strategy};
use crate::index::bitboards::BitboardLayout;
use crate::index::compiled::Index;
use crate::index::readers::Readers;
use crate::index::{Cpu, Tables};
use crate::model::definition::Definition;
use crate::plan::TieBreak;
use crate::problem::SiteProblem;
use crate::problem::encoding::Encoding;
use crate::{Result, diagram};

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
    /// The default order, read piece by piece even where runs would do.
    Sparse,
    /// The same, with the code for more than 64 spots and no optional instructions.
    WideSparse,
}

impl Tuning {
    /// Every tuning that bears on an index.
    pub const ALL: [Tuning; 10] = [
        Tuning::Default,
        Tuning::Sites,
        Tuning::PoolsByPiece,
        Tuning::PoolsByRegion,
        Tuning::SitesThenPools,
        Tuning::Locate,
        Tuning::Portable,
        Tuning::Unfused,
        Tuning::Sparse,
        Tuning::WideSparse,
    ];

    pub(crate) fn cpu(self) -> Cpu {
        if matches!(self, Tuning::Portable | Tuning::WideSparse) {
            Cpu::Portable
        } else {
            Cpu::detect()
        }
    }

    fn packing(self) -> Packing {
        match self {
            Tuning::Portable | Tuning::WideSparse | Tuning::Sites | Tuning::SitesThenPools => {
                Packing::ALWAYS
            }
            Tuning::Unfused | Tuning::PoolsByRegion | Tuning::Locate => Packing::RESTLESS,
            _ => Packing::USUAL,
        }
    }

    fn method(self) -> Method {
        match (self, self.strategy()) {
            (Tuning::Unfused, _) => Method::Renamed,
            (Tuning::Sparse, _) => Method::Sifted { is_last: false },
            (Tuning::WideSparse, _) => Method::Sifted { is_last: true },
            (_, Strategy::Best) => Method::Race,
            (_, forced) => Method::Ordered(forced),
        }
    }

    pub(crate) fn strategy(self) -> Strategy {
        match self {
            Tuning::Default | Tuning::Portable | Tuning::Unfused => Strategy::Best,
            Tuning::Sparse | Tuning::WideSparse => Strategy::Best,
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
    pub input: &'a Input<'a>,
    pub budget: &'a Budget,
    pub tuning: Tuning,
}

impl<'a> Compiler<'a> {
    /// Runs `work` with a compiler for this definition.
    pub fn with<T>(
        definition: &Definition,
        budget: &Budget,
        tuning: Tuning,
        work: impl FnOnce(Compiler) -> T,
    ) -> T {
        work(Compiler { definition, input: &Input::new(definition), budget, tuning })
    }

    pub fn planner(self, problem: &'a SiteProblem, goal: Goal<'a>) -> OrderPlanner<'a> {
        OrderPlanner::new(problem, goal, self.tuning.strategy(), self.budget)
    }

    /// The plans that keep no order.
    pub fn plans(self, problem: &'a SiteProblem, aim: Aim<'a>) -> Result<Plans<'a>> {
        let entrants = Entrants { problem, aim, budget: self.budget };
        entrants.plans(self.tuning.method(), self.tuning.packing())
    }

    /// The faster readers know only edition 1's plans.
    pub fn free_index(self, encoding: Arc<Encoding>, tables: Tables) -> Index {
        let words = BitboardLayout::new(self.definition, &Encoding::new(self.input, true, &[]));
        Index::new(words, encoding, tables, None, Readers::Plain("the order is the best plan's"))
    }

    pub fn index(
        self,
        encoding: Arc<Encoding>,
        tables: Tables,
        tie_break: Option<Arc<TieBreak>>,
    ) -> Index {
        let words = BitboardLayout::new(self.definition, &Encoding::new(self.input, true, &[]));
        let readers = match self.tuning {
            Tuning::Unfused => Readers::Plain("those are switched off"),
            Tuning::Sparse => Readers::OnlySparse,
            Tuning::WideSparse => Readers::OnlyWideSparse,
            _ => Readers::within(|bytes| self.budget.has_room(tables.bytes() + bytes)),
        };
        Index::new(words, encoding, tables, tie_break, readers)
    }

    /// The number of positions for each combination of values of the problem's queries.
    pub fn count_by(self, problem: &SiteProblem) -> Result<Vec<CountRow>> {
        let room = Default::default();
        diagram::count_by(self.plans(problem, Aim::Count(&room))?, self.definition, self.budget)
    }

    pub fn count(self, problem: &SiteProblem) -> Result<BigUint> {
        Ok(self.count_by(problem)?.into_iter().map(|row| row.1).sum())
    }

    pub fn tables(self, problem: &SiteProblem, goal: Goal) -> Result<Tables> {
        self.tables_along(self.planner(problem, goal), problem)
    }

    /// `problem` has the same sites, tallies and positions as the planner's own.
    pub fn tables_along(
        self,
        planner: OrderPlanner<'a>,
        problem: &'a SiteProblem,
    ) -> Result<Tables> {
        let (first, packing) = (Box::new(planner), self.tuning.packing());
        self.tables_of(Plans { first: (problem, first), rivals: None, problem, packing })
    }

    pub fn tables_of(self, plans: Plans<'a>) -> Result<Tables> {
        let problem = plans.problem;
        let diagram = Diagram::new(plans, self.definition, self.budget)?;
        Tables::new(&diagram, problem, self.tuning.cpu(), self.budget).map_err(|error| {
            error.continued(" while writing the tables of the index. Raise the limit; counting alone needs less")
        })
    }
}
