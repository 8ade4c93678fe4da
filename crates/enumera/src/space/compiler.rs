//! Runs the stages in order, from a problem to a count or to tables.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::base::budget::Budget;
use crate::base::cpu::Cpu;
use crate::counting::{Aim, Entrants, Groundwork, Method};
use crate::diagram::{CountRow, Entrant, Packing, Plans, Ranked};
use crate::edition1::input::Input;
use crate::edition1::planning::{Goal, OrderPlanner, Strategy};
use crate::index::Tables;
use crate::index::bitboards::BitboardLayout;
use crate::index::compiled::Index;
use crate::index::readers::Readers;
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
    /// The default order. Counts and the best plan follow one of the products. Each has two numbers, of
    /// which the odd one keeps few counts.
    Product(u8),
    /// The default order. Counts follow one of the folded plans.
    Folded(u8),
    /// The default order. Counts are sums of cases.
    Cases,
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

    pub(crate) fn for_tables(self) -> (Cpu, Packing) {
        (self.cpu(), self.packing())
    }

    fn packing(self) -> Packing {
        match self {
            Tuning::Portable | Tuning::WideSparse | Tuning::Sites | Tuning::SitesThenPools => {
                Packing::ALWAYS
            }
            Tuning::Unfused | Tuning::PoolsByRegion | Tuning::Locate => Packing::RESTLESS,
            Tuning::Product(nth) if nth % 2 == 1 => Packing::RESTLESS,
            Tuning::Product(_) | Tuning::Folded(_) | Tuning::Cases => Packing::ALWAYS,
            _ => Packing::USUAL,
        }
    }

    fn method(self) -> Method {
        match (self, self.strategy()) {
            (Tuning::Unfused, _) => Method::Renamed,
            (Tuning::Sparse, _) => Method::Sifted { is_last: false },
            (Tuning::WideSparse, _) => Method::Sifted { is_last: true },
            (Tuning::Product(nth), _) => Method::Product(usize::from(nth / 2)),
            (Tuning::Folded(nth), _) => Method::Folded { by_orbit: nth % 2 == 0 },
            (Tuning::Cases, _) => Method::Cases,
            (_, Strategy::Best) => Method::Race,
            (_, forced) => Method::Ordered(forced),
        }
    }

    pub(crate) fn strategy(self) -> Strategy {
        match self {
            Tuning::Default | Tuning::Portable | Tuning::Unfused => Strategy::Best,
            Tuning::Sparse | Tuning::WideSparse => Strategy::Best,
            Tuning::Product(_) | Tuning::Folded(_) | Tuning::Cases => Strategy::Best,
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
    pub fn plans(
        self,
        problem: &'a SiteProblem,
        aim: Aim,
        groundwork: &'a Groundwork,
    ) -> Result<Plans<'a>> {
        let entrants = Entrants { problem, aim, groundwork, budget: self.budget };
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
        let groundwork = &Groundwork::default();
        diagram::count_by(
            self.plans(problem, Aim::Count, groundwork)?,
            self.definition,
            self.budget,
        )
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
        let (first, packing) =
            (Entrant::Joint((problem, Box::new(planner))), self.tuning.packing());
        self.tables_of(Plans { first, rivals: Vec::new(), problem, packing })
    }

    pub fn tables_of(self, plans: Plans<'a>) -> Result<Tables> {
        let problem = plans.problem;
        let source = Ranked::new(plans, self.definition, self.budget)?;
        Tables::new(source, problem, self.tuning.for_tables(), self.budget).map_err(|error| {
            error.continued(" while writing the tables of the index. Raise the limit; counting alone needs less")
        })
    }
}
