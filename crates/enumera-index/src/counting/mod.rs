//! The planner of counts. A count keeps no order, so this is free to change.
//!
//! It starts with the first plan of edition 1's that will do. The guess behind that cannot see how a
//! tangled rule's states merge, so unless it is soon done, other plans run a race with it.

mod automorphisms;
mod card_orders;
mod cases;
mod folding;
mod likeness;
mod lines;
mod openings;
mod patterns;
mod reading;
mod sifting;
mod single_route;
mod survey;
mod tidying;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::Result;
use crate::base::budget::Budget;
use crate::diagram::{Course, Entrant, Latecomers, Packing, Plans};
use crate::edition1::planning::{Goal, OrderPlanner, Strategy};
use crate::plan::{Domains, Plan, PlanStep, Planner, Stage};
use crate::problem::{SiteKind, SiteProblem};
use card_orders::{other_orders, suit_route};
use cases::Placings;
use folding::{Folded, Folder};
use likeness::alike_values;
use sifting::{early_choices, sifted_route};
use single_route::SingleRoute;
use survey::RuleSurvey;

/// A plan with this many edges is followed sooner than a better one is found.
const FIRST: Strategy = Strategy::GoodEnough(1 << 21);

/// The work in sight that is worth planning rivals for, looking for symmetries, and splitting into cases.
const WORTH_A_RACE: u64 = 1 << 21;
const WORTH_A_FOLD: u64 = 1 << 25;
const WORTH_CASES: u64 = 1 << 26;
/// A product's index is slower to use, so it runs only where the other kind would be large.
const WORTH_A_SLOW_INDEX: u64 = 1 << 24;
/// Planning reads every weight of every tally a few times, and cannot be interrupted. So a problem
/// with more than this many gets no rivals, or no search for symmetries.
const MOST_WEIGHTS_READ: u64 = 1 << 25;
const MOST_WEIGHTS_FOLDED: u64 = 1 << 20;
/// A smaller group gains less than a worse order of the cells may cost.
const LEAST_GROUP: usize = 32;
/// How many times shorter the rules must be in a case than in the whole.
const LEAST_GAIN: usize = 3;

/// What several plans share, once one has needed it.
#[derive(Default)]
pub struct Groundwork {
    /// Problems that stand in for the one to count.
    tidied: OnceCell<SiteProblem>,
    folded: OnceCell<SiteProblem>,
    /// Edition 1's first route, and its route of site steps.
    routes: [OnceCell<Option<Unforked>>; 2],
}

/// What the plans are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Count,
    /// Every path must be a position, so no state may be renamed.
    Graph,
}

/// Which plans run. Tests force all but the race, where they apply.
#[derive(Clone, Copy)]
pub enum Method {
    Race,
    Ordered(Strategy),
    /// With the first or the last choice of early pieces, in the first or the last scan.
    Sifted {
        is_last: bool,
    },
    /// Site by site in the scan that edition 1 would not take, with pieces renamed.
    Renamed,
    /// One of the products, counting round.
    Product(usize),
    /// By an orbit of cells, or by the start of a scan.
    Folded {
        by_orbit: bool,
    },
    Cases,
}

#[derive(Clone, Copy)]
pub struct Entrants<'a> {
    pub problem: &'a SiteProblem,
    pub aim: Aim,
    pub groundwork: &'a Groundwork,
    pub budget: &'a Budget,
}

/// The steps of a plan with no fork, and what its sites may hold.
type Unforked = (Vec<PlanStep>, Rc<Domains>);

impl<'a> Entrants<'a> {
    pub fn plans(self, method: Method, packing: Packing) -> Result<Plans<'a>> {
        let problem = self.problem;
        let forced = match method {
            Method::Race => None,
            Method::Ordered(strategy) => Some(self.joint(self.ordered(strategy))),
            Method::Sifted { is_last: false } => {
                self.sifted().into_iter().next().map(|it| self.joint(it))
            }
            Method::Sifted { is_last: true } => self.sifted().pop().map(|it| self.joint(it)),
            Method::Renamed => self.site_by_site(&[])?.pop(),
            Method::Product(nth) => {
                let mut all = self.products()?;
                nth.checked_rem(all.len()).map(|nth| all.swap_remove(nth))
            }
            Method::Folded { by_orbit } => self.folded(if by_orbit { 1 } else { usize::MAX })?,
            Method::Cases => self.cases(0),
        };
        let volume = problem.tallies.volume();
        let late = |wait: u64, plans: fn(Self) -> Result<Vec<Entrant<'a>>>| -> Latecomers<'a> {
            (wait.max(volume), Box::new(move || plans(self)))
        };
        // A product may give up.
        let mut rivals = vec![late(u64::MAX, |it| Ok(vec![it.joint(it.ordered(FIRST))]))];
        if let Some(first) = forced {
            return Ok(Plans { problem, first, rivals, packing });
        }
        let first = self.joint(self.ordered(FIRST));
        if volume > MOST_WEIGHTS_READ {
            return Ok(Plans { problem, first, rivals, packing });
        }
        if self.aim == Aim::Count {
            rivals.push(late(WORTH_CASES, |it| Ok(Vec::from_iter(it.cases(LEAST_GAIN)))));
            rivals.push(late(WORTH_A_FOLD, |it| Ok(Vec::from_iter(it.folded(LEAST_GROUP)?))));
            rivals.push(late(WORTH_A_RACE, Self::products));
        } else {
            rivals.push(late(WORTH_A_SLOW_INDEX, Self::products));
        }
        rivals.push(late(WORTH_A_RACE, Self::rivals));
        Ok(Plans { problem, first, rivals, packing })
    }

    fn joint(self, planner: impl Planner + 'a) -> Entrant<'a> {
        Entrant::Joint((self.problem, Box::new(planner)))
    }

    fn ordered(self, strategy: Strategy) -> OrderPlanner<'a> {
        OrderPlanner::new(self.problem, Goal::Positions, strategy, self.budget)
    }

    fn unforked(self, strategy: Strategy) -> Result<Option<Unforked>> {
        let known = &self.groundwork.routes[usize::from(matches!(strategy, Strategy::Sites))];
        if known.get().is_none() {
            _ = known.set(self.plan_route(strategy)?);
        }
        Ok(known.get().cloned().flatten())
    }

    fn plan_route(self, strategy: Strategy) -> Result<Option<Unforked>> {
        let mut planner = self.ordered(strategy);
        let Some(root) = planner.root()? else { return Ok(None) };
        let (mut steps, mut stage) = (Vec::new(), planner.plan().stage(root.target.stage));
        while let Stage::Route(here) = stage {
            steps.push(here.step.clone());
            stage = planner.plan().stage(here.next);
        }
        Ok(matches!(stage, Stage::End).then_some((steps, root.domains)))
    }

    fn has_free_cells(self) -> bool {
        self.problem.machines.is_empty() && !self.problem.spots(SiteKind::Cell).is_empty()
    }

    fn rivals(self) -> Result<Vec<Entrant<'a>>> {
        let (mut rivals, first) = (Vec::new(), self.unforked(FIRST)?);
        if self.has_free_cells() {
            rivals = self.site_by_site(first.as_ref().map_or(&[], |first| &first.0))?;
        }
        if let Some((steps, domains)) = &first {
            for steps in other_orders(self.problem, steps) {
                rivals.push(self.joint(SingleRoute::new(
                    Plan::new(self.problem),
                    steps,
                    domains.clone(),
                )));
            }
        }
        rivals.extend(self.sifted().into_iter().map(|route| self.joint(route)));
        Ok(rivals)
    }

    /// The routes on which rules about different things are likely to be crossed.
    fn products(self) -> Result<Vec<Entrant<'a>>> {
        if !self.problem.machines.is_empty() {
            return Ok(Vec::new());
        }
        let mut routes = self.sifted();
        routes.extend(suit_route(&RuleSurvey::new(self.problem)));
        if let Some((steps, domains)) = self.unforked(FIRST)? {
            routes.push(SingleRoute::new(Plan::new(self.problem), steps, domains));
        }
        Ok(routes
            .into_iter()
            .map(|route| Entrant::Product((self.problem, Box::new(route))))
            .collect())
    }

    /// The site steps in edition 1's order, for a count in the tidied problem.
    fn tidied(self) -> Result<Option<(&'a SiteProblem, Unforked)>> {
        let Some((mut steps, domains)) = self.unforked(Strategy::Sites)? else { return Ok(None) };
        let mut problem = self.problem;
        if self.aim == Aim::Count && problem.machines.is_empty() {
            problem =
                self.groundwork.tidied.get_or_init(|| tidying::tidied(problem, &domains.values));
            for step in &mut steps {
                if let PlanStep::Site { site, values } = step {
                    *values = problem.sites[*site].values.clone();
                }
            }
        }
        Ok(Some((problem, (steps, domains))))
    }

    /// A site step for each site, in either scan of the cells, unless that is the `known` route.
    fn site_by_site(self, known: &[PlanStep]) -> Result<Vec<Entrant<'a>>> {
        let Some((problem, (steps, domains))) = self.tidied()? else { return Ok(Vec::new()) };
        let may_rename = self.aim == Aim::Count && self.has_free_cells();
        let alike = if may_rename { alike_values(problem, &steps) } else { Vec::new() };
        let is_cell = |step: &PlanStep| self.cell_of(step).is_some();
        let mut orders = vec![steps.clone()];
        for scan in (0..2).filter(|_| self.has_free_cells()) {
            let mut cells = Vec::from_iter(steps.iter().filter(|step| is_cell(step)));
            cells.sort_by_key(|step| {
                self.cell_of(step).map(|it| problem.sites[it].scan_turns[scan])
            });
            let mut order = steps.clone();
            let places = order.iter_mut().filter(|step| is_cell(step));
            places.zip(cells).for_each(|(place, step)| *place = step.clone());
            if !orders.contains(&order) {
                orders.push(order);
            }
        }
        let has_new_limits = problem.tallies != self.problem.tallies;
        orders.retain(|order| order != known || !alike.is_empty() || has_new_limits);
        let routes = orders.into_iter().map(|steps| {
            let mut plan = Plan::new(problem);
            plan.alike = alike.clone().into();
            Entrant::Joint((problem, Box::new(SingleRoute::new(plan, steps, domains.clone()))))
        });
        Ok(routes.collect())
    }

    fn cell_of(self, step: &PlanStep) -> Option<usize> {
        let &PlanStep::Site { site, .. } = step else { return None };
        Some(site).filter(|&site| self.problem.sites[site].kind == SiteKind::Cell)
    }

    fn sifted(self) -> Vec<SingleRoute<'a>> {
        if !self.has_free_cells() {
            return Vec::new();
        }
        let survey = RuleSurvey::new(self.problem);
        let choices = early_choices(&survey);
        let routes = choices
            .iter()
            .flat_map(|early| [0, 1].map(|it| sifted_route(&survey, early, &survey.scan(it))));
        routes.flatten().collect()
    }

    fn cases(self, least_gain: usize) -> Option<Entrant<'a>> {
        (self.aim == Aim::Count && self.has_free_cells()).then_some(())?;
        Some(Entrant::Cases(Box::new(Placings::new(&RuleSurvey::new(self.problem), least_gain)?)))
    }

    /// An opening by an orbit needs a group of at least `least_order` members.
    fn folded(self, least_order: usize) -> Result<Option<Entrant<'a>>> {
        let is_small = self.problem.tallies.volume() <= MOST_WEIGHTS_FOLDED;
        if self.aim != Aim::Count || !self.has_free_cells() || !is_small {
            return Ok(None);
        }
        let Some((problem, (steps, _))) = self.tidied()? else { return Ok(None) };
        // Renaming at every step gains more.
        if least_order > 1 && !alike_values(problem, &steps).is_empty() {
            return Ok(None);
        }
        let survey = RuleSurvey::new(problem);
        let Some(folder) = Folder::new(&survey, self.budget)? else { return Ok(None) };
        let course = |(problem, cells): Folded| -> Course<'a> {
            let problem = self.groundwork.folded.get_or_init(|| problem);
            let (others, vars) = (problem.spots(SiteKind::Cell).end, problem.spots(SiteKind::Var));
            let sites = vars.clone().rev().chain(cells).chain(others..vars.start);
            let steps = sites.map(|site| PlanStep::site(problem, site)).collect();
            (problem, Box::new(SingleRoute::unpruned(Plan::new(problem), steps)))
        };
        let entrant = if folder.order() >= least_order
            && let Some(folded) = folder.by_orbit()?
        {
            Some(Entrant::Product(course(folded)))
        } else {
            let scan = Vec::from_iter(steps.iter().filter_map(|step| self.cell_of(step)));
            folder.by_start(&scan)?.map(|folded| Entrant::Joint(course(folded)))
        };
        Ok(entrant.map(|entrant| Entrant::Favoured(Box::new(entrant))))
    }
}
