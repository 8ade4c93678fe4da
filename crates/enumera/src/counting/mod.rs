//! The planner of counts. A count keeps no order, so this is free to change.
//!
//! It starts with the first plan of edition 1's that will do. The guess behind that cannot see how a
//! tangled rule's states merge, so unless it is soon done, other plans run a race with it.

mod card_orders;
mod likeness;
mod sifting;
mod single_route;
mod survey;

use std::rc::Rc;

use crate::Result;
use crate::base::budget::Budget;
use crate::diagram::{Packing, Planners, Plans};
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

/// What the plans are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Count,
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
    pub aim: Aim,
    pub budget: &'a Budget,
}

/// The steps of a plan with no fork, and what its sites may hold.
type Unforked = (Vec<PlanStep>, Rc<Domains>);

impl<'a> Entrants<'a> {
    pub fn plans(self, method: Method, packing: Packing) -> Result<Plans<'a>> {
        let forced = match method {
            Method::Race => None,
            Method::Ordered(strategy) => Some(Box::new(self.ordered(strategy)) as _),
            Method::Sifted { is_last: false } => self.sifted().into_iter().next(),
            Method::Sifted { is_last: true } => self.sifted().pop(),
            Method::Renamed => self.site_by_site(&[])?.pop(),
        };
        let rivals = forced.is_none().then(|| Box::new(move || self.rivals()) as _);
        let first = forced.unwrap_or_else(|| Box::new(self.ordered(FIRST)));
        Ok(Plans { first, rivals, problem: self.problem, packing })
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

    fn rivals(self) -> Result<Planners<'a>> {
        let (mut rivals, first) = (Planners::new(), self.unforked(FIRST)?);
        if let Some((steps, domains)) = &first {
            for steps in other_orders(self.problem, steps) {
                let route = SingleRoute::new(Plan::new(self.problem), steps, domains.clone());
                rivals.push(Box::new(route));
            }
        }
        if self.problem.machines.is_empty() && !self.problem.spots(SiteKind::Cell).is_empty() {
            rivals.extend(self.site_by_site(first.as_ref().map_or(&[], |first| &first.0))?);
            rivals.extend(self.sifted());
            if self.unforked(Strategy::Locate)?.is_none() {
                rivals.push(Box::new(self.ordered(Strategy::Locate)));
            }
        }
        Ok(rivals)
    }

    /// A site step for each site, in either scan of the cells, unless that is the `known` route.
    fn site_by_site(self, known: &[PlanStep]) -> Result<Planners<'a>> {
        let Some((steps, domains)) = self.unforked(Strategy::Sites)? else { return Ok(Vec::new()) };
        let may_rename = self.aim == Aim::Count && self.problem.machines.is_empty();
        let alike = if may_rename { alike_values(self.problem, &steps) } else { Vec::new() };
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
            let mut plan = Plan::new(self.problem);
            plan.alike = alike.clone().into();
            Box::new(SingleRoute::new(plan, steps, domains.clone())) as _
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
