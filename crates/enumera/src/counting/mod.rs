//! The planner of counts. A count keeps no order, so this is free to change.
//!
//! It starts with the first plan of edition 1's that will do. The guess behind that cannot see how a
//! tangled rule's states merge, so unless it is soon done, other plans run a race with it.

mod card_orders;
mod likeness;
mod sifting;
mod single_route;
mod survey;
mod tidying;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::Result;
use crate::base::budget::Budget;
use crate::diagram::{Entrant, Latecomers, Packing, Plans};
use crate::edition1::planning::{Goal, OrderPlanner, Strategy};
use crate::plan::{Domains, Plan, PlanStep, Planner, Stage};
use crate::problem::{SiteKind, SiteProblem};
use card_orders::other_orders;
use likeness::alike_values;
use sifting::{early_choices, sifted_route};
use single_route::SingleRoute;
use survey::RuleSurvey;

/// A plan with this many edges is followed sooner than a better one is found.
const FIRST: Strategy = Strategy::GoodEnough(1 << 21);

/// The work in sight that is worth planning rivals for.
const WORTH_A_RACE: u64 = 1 << 21;

type Planners<'a> = Vec<Box<dyn Planner + 'a>>;

/// What the plans are for.
#[derive(Clone, Copy)]
pub(crate) enum Aim<'a> {
    /// With room for a tidied problem .
    Count(&'a OnceCell<SiteProblem>),
    /// Every path must be a position, so no state may be renamed.
    Graph,
}

/// Which plans run. Tests force all but the race, where they apply.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    Race,
    Ordered(Strategy),
    /// With the first or the last choice of early pieces, in the first or the last scan.
    Sifted {
        is_last: bool,
    },
    /// Site by site in the scan that edition 1 would not take, with pieces renamed.
    Renamed,
}

#[derive(Clone, Copy)]
pub(crate) struct Entrants<'a> {
    pub problem: &'a SiteProblem,
    pub aim: Aim<'a>,
    pub budget: &'a Budget,
}

/// The steps of a plan with no fork, and what its sites may hold.
type Unforked = (Vec<PlanStep>, Rc<Domains>);

impl<'a> Entrants<'a> {
    pub fn plans(self, method: Method, packing: Packing) -> Result<Plans<'a>> {
        let (problem, own) = (self.problem, move |planner| (self.problem, planner));
        let forced = match method {
            Method::Race => None,
            Method::Ordered(strategy) => Some(own(Box::new(self.ordered(strategy)) as _)),
            Method::Sifted { is_last: false } => self.sifted().into_iter().next().map(own),
            Method::Sifted { is_last: true } => self.sifted().pop().map(own),
            Method::Renamed => self.site_by_site(&[])?.pop(),
        };
        if let Some(first) = forced {
            return Ok(Plans { problem, first, rivals: None, packing });
        }
        let rivals: Latecomers = (WORTH_A_RACE, Box::new(move || self.rivals()));
        Ok(Plans {
            problem,
            first: own(Box::new(self.ordered(FIRST))),
            rivals: Some(rivals),
            packing,
        })
    }

    fn ordered(self, strategy: Strategy) -> OrderPlanner<'a> {
        OrderPlanner::new(self.problem, Goal::Positions, strategy, self.budget)
    }

    fn unforked(self, strategy: Strategy) -> Result<Option<Unforked>> {
        let mut planner = self.ordered(strategy);
        let Some(root) = planner.root()? else { return Ok(None) };
        let (mut steps, mut stage) = (Vec::new(), planner.plan().stage(root.target.stage));
        while let Stage::Route(here) = stage {
            steps.push(here.step.clone());
            stage = planner.plan().stage(here.next);
        }
        Ok(matches!(stage, Stage::End).then_some((steps, root.domains)))
    }

    fn rivals(self) -> Result<Vec<Entrant<'a>>> {
        let (mut rivals, first) = (Planners::new(), self.unforked(FIRST)?);
        let mut by_sites = Vec::new();
        if let Some((steps, domains)) = &first {
            for steps in other_orders(self.problem, steps) {
                let route = SingleRoute::new(Plan::new(self.problem), steps, domains.clone());
                rivals.push(Box::new(route));
            }
        }
        if self.problem.machines.is_empty() && !self.problem.spots(SiteKind::Cell).is_empty() {
            by_sites = self.site_by_site(first.as_ref().map_or(&[], |first| &first.0))?;
            rivals.extend(self.sifted());
        }
        Ok(by_sites.into_iter().chain(rivals.into_iter().map(|it| (self.problem, it))).collect())
    }

    /// A site step for each site, in either scan of the cells, unless that is the `known` route.
    fn site_by_site(self, known: &[PlanStep]) -> Result<Vec<Entrant<'a>>> {
        let Some((mut steps, domains)) = self.unforked(Strategy::Sites)? else {
            return Ok(Vec::new());
        };
        let (mut problem, mut alike) = (self.problem, Vec::new());
        if let Aim::Count(room) = self.aim
            && problem.machines.is_empty()
        {
            problem =
                room.get_or_init(|| tidying::tidied(&RuleSurvey::new(problem), &domains.values));
            for step in &mut steps {
                if let PlanStep::Site { site, values } = step {
                    *values = problem.sites[*site].values.clone();
                }
            }
            alike = alike_values(problem, &steps);
        }
        let cell = |step: &PlanStep| match *step {
            PlanStep::Site { site, .. } => Some(&self.problem.sites[site]),
            PlanStep::Pool(_) => None,
        };
        let is_cell = |step: &PlanStep| cell(step).is_some_and(|it| it.kind == SiteKind::Cell);
        let mut orders = vec![steps.clone()];
        for scan in (0..2).filter(|_| self.problem.machines.is_empty()) {
            let mut cells = Vec::from_iter(steps.iter().filter(|step| is_cell(step)));
            cells.sort_by_key(|step| cell(step).map(|site| site.scan_turns[scan]));
            let mut order = steps.clone();
            let places = order.iter_mut().filter(|step| is_cell(step));
            places.zip(cells).for_each(|(place, step)| *place = step.clone());
            if !orders.contains(&order) {
                orders.push(order);
            }
        }
        orders.retain(|order| order != known || !alike.is_empty());
        let routes = orders.into_iter().map(|steps| {
            let mut plan = Plan::new(problem);
            plan.alike = alike.clone().into();
            (problem, Box::new(SingleRoute::new(plan, steps, domains.clone())) as _)
        });
        Ok(routes.collect())
    }

    fn sifted(self) -> Planners<'a> {
        let survey = RuleSurvey::new(self.problem);
        let choices = early_choices(&survey);
        let routes =
            choices.iter().flat_map(|early| [0, 1].map(|it| sifted_route(&survey, early, it)));
        routes.flatten().map(|route| Box::new(route) as _).collect()
    }
}
