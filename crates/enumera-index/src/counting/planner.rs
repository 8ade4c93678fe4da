//! Makes the portfolio for a count: the plan to start on, and the others as they become worth making.

use std::cell::OnceCell;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::alike::alike_values;
use super::card_orders::{other_orders, suit_route};
use super::cases::LonePieceCases;
use super::deferring::{deferring_route, early_choices};
use super::openings::{Opened, SymmetryBreaker, proven_orbits};
use super::presolve::presolved;
use super::reversal::{reversed, side_by_side};
use super::single_route::{SingleRoute, sort_steps};
use super::survey::RuleSurvey;
use crate::diagram::{CandidatePlan, DeferredPlans, Pace, Portfolio};
use crate::edition1::{Goal, OrderPlanner, Strategy};
use crate::plan::{PlanStep, PlannedProblem, Regrouping};
use crate::problem::{SiteKind, SiteProblem};
use crate::{Budget, Error, Result};

/// A plan with this many edges is followed sooner than a better one is found.
const FIRST: Strategy = Strategy::GoodEnough(1 << 21);

/// The work in sight that is worth planning other routes for, looking for symmetries, and splitting
/// into cases.
const WORTH_OTHER_ROUTES: u64 = 1 << 21;
const WORTH_AN_OPENING: u64 = 1 << 25;
const WORTH_CASES: u64 = 1 << 26;
/// Whether a route is better backwards is quickly seen.
const WORTH_REVERSING: u64 = 1 << 11;
/// A product's index is slower to use, so it runs only where the other kind would be large.
const WORTH_A_SLOW_INDEX: u64 = 1 << 24;
/// Planning reads every weight of every tally a few times, and cannot be interrupted. So a problem
/// with more than this many gets only its first plan, or no search for symmetries.
const MOST_WEIGHTS_READ: u64 = 1 << 25;
const MOST_WEIGHTS_SEARCHED: u64 = 1 << 20;
/// A smaller group gains less than a worse order of the cells may cost.
const LEAST_GROUP: usize = 32;
/// How many times shorter the rules must be in a case than in the whole.
const LEAST_GAIN: usize = 3;

/// What several plans share, each part worked out when the first one needs it.
#[derive(Default)]
pub struct Groundwork {
    volume: OnceCell<u64>,
    /// Problems that stand in for the one to count.
    stand_in: OnceCell<SiteProblem>,
    opened: OnceCell<SiteProblem>,
    first_route: OnceCell<Option<SingleRoute>>,
    site_route: OnceCell<Option<SingleRoute>>,
    deferring_routes: OnceCell<Vec<SingleRoute>>,
}

/// What the plans are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Count,
    /// As a count, but every symmetry that it uses must be one of the rules.
    HeatMap,
    /// Every path must be a position, so no symmetry may be used.
    Index,
}

/// A kind of plan that a test can force in the place of the portfolio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Edition 1's plan under this strategy.
    Ordered(Strategy),
    /// With the first or the last choice of early pieces, in the first or the last scan.
    Deferring {
        is_last: bool,
    },
    /// In the scan that edition 1 would not take, with alike pieces renamed.
    SiteBySite,
    /// The first plan, with its last steps the other way round.
    Reversed,
    /// The first plan, with its last pools in turns.
    SideBySide,
    /// One of the products, counting round.
    Product(usize),
    /// An opening on an orbit of cells, or on the start of a scan.
    OrbitOpening,
    ScanOpening,
    /// A step for each line that holds one piece at most, and no opening.
    WholeLines,
    Cases,
}

/// Makes the candidate plans for one problem.
#[derive(Clone, Copy)]
pub struct CountPlanner<'a> {
    pub problem: &'a SiteProblem,
    pub aim: Aim,
    pub groundwork: &'a Groundwork,
    pub budget: &'a Budget,
}

type Candidates<'a> = Result<Vec<CandidatePlan<'a>>>;

impl<'a> CountPlanner<'a> {
    pub fn portfolio(self, pace: Pace) -> Portfolio<'a> {
        // The last resort comes only if all others have given up or been dropped.
        let mut later = vec![self.deferred(u64::MAX, |it| Ok(vec![it.ordered(FIRST)]))];
        if self.volume() <= MOST_WEIGHTS_READ {
            if self.aim != Aim::Index && self.has_free_cells() {
                later.push(self.deferred(WORTH_CASES, |it| it.cases(LEAST_GAIN)));
                later.push(self.deferred(WORTH_AN_OPENING, |it| it.opening(None)));
            }
            let wait = if self.aim != Aim::Index { WORTH_OTHER_ROUTES } else { WORTH_A_SLOW_INDEX };
            later.push(self.deferred(wait, Self::products));
            later.push(self.deferred(WORTH_OTHER_ROUTES, Self::other_routes));
            if self.aim != Aim::Index && self.problem.spots(SiteKind::Cell).is_empty() {
                later.push(self.deferred(WORTH_REVERSING, Self::side_by_side));
                later.push(self.deferred(WORTH_REVERSING, Self::reversed));
            }
        }
        Portfolio { problem: self.problem, first: self.ordered(FIRST), later, pace }
    }

    /// A portfolio of one plan. If that does not apply or gives up, `refusal` is the error, and
    /// with none the usual first plan takes over.
    pub fn forced(
        self,
        method: Method,
        refusal: Option<Error>,
        pace: Pace,
    ) -> Result<Portfolio<'a>> {
        let may_regroup = self.aim != Aim::Index && self.has_free_cells();
        let mut candidates = match method {
            Method::Ordered(strategy) => vec![self.ordered(strategy)],
            Method::Deferring { .. } => self.joint(self.deferring_routes().to_vec()),
            Method::SiteBySite => self.site_by_site(&[])?,
            Method::Reversed => self.reversed()?,
            Method::SideBySide => self.side_by_side()?,
            Method::Product(_) => self.products()?,
            _ if !may_regroup => Vec::new(),
            Method::OrbitOpening | Method::ScanOpening => self.opening(Some(method))?,
            Method::WholeLines => {
                Vec::from_iter(self.lined()?.map(|it| CandidatePlan::Joint(self.planned(it))))
            }
            Method::Cases => self.cases(0)?,
        };
        let fall_back = move || refusal.clone().map_or_else(|| Ok(self.ordered(FIRST)), Err);
        let first = match (method, candidates.len()) {
            (_, 0) => fall_back()?,
            (Method::Product(nth), all) => candidates.swap_remove(nth % all),
            (Method::Deferring { is_last: false }, _) => candidates.swap_remove(0),
            (_, all) => candidates.swap_remove(all - 1),
        };
        let last_resort: DeferredPlans = (u64::MAX, Box::new(move || Ok(vec![fall_back()?])));
        Ok(Portfolio { problem: self.problem, first, later: vec![last_resort], pace })
    }

    fn deferred(self, wait: u64, make: fn(Self) -> Candidates<'a>) -> DeferredPlans<'a> {
        (wait.max(self.volume()), Box::new(move || make(self)))
    }

    fn volume(self) -> u64 {
        *self.groundwork.volume.get_or_init(|| self.problem.tallies.volume())
    }

    /// Whether there are cells, and no frontier rule fixes their order.
    fn has_free_cells(self) -> bool {
        self.problem.frontier_rules.is_empty() && !self.problem.spots(SiteKind::Cell).is_empty()
    }

    fn edition(self, strategy: Strategy) -> OrderPlanner<'a> {
        OrderPlanner::new(self.problem, Goal::Positions, strategy, self.budget)
    }

    fn ordered(self, strategy: Strategy) -> CandidatePlan<'a> {
        CandidatePlan::Joint((self.problem, Box::new(self.edition(strategy))))
    }

    fn joint(self, routes: Vec<SingleRoute>) -> Vec<CandidatePlan<'a>> {
        routes.into_iter().map(|route| CandidatePlan::Joint(route.through(self.problem))).collect()
    }

    /// The route of the first plan, unless that forks.
    fn first_route(self) -> Result<Option<&'a SingleRoute>> {
        cached(&self.groundwork.first_route, || SingleRoute::of(self.edition(FIRST)))
    }

    /// The route of site steps in edition 1's order. A count takes it through the presolved problem.
    fn site_route(self) -> Result<Option<(&'a SiteProblem, &'a SingleRoute)>> {
        let Groundwork { site_route, stand_in, .. } = self.groundwork;
        let route = cached(site_route, || {
            let Some(mut route) = SingleRoute::of(self.edition(Strategy::Sites))? else {
                return Ok(None);
            };
            if self.aim != Aim::Index && self.problem.frontier_rules.is_empty() {
                let problem =
                    stand_in.get_or_init(|| presolved(self.problem, &route.domains.values));
                for step in &mut route.steps {
                    if let PlanStep::Site { site, values } = step {
                        *values = problem.sites[*site].values.clone();
                    }
                }
                route.alike = alike_values(problem, &route.steps).into();
                if self.aim == Aim::HeatMap && !route.alike.is_empty() {
                    match proven_orbits(problem, &route.alike) {
                        Some(value_orbits) => {
                            route.regrouping =
                                Rc::new(Regrouping { value_orbits, ..Regrouping::default() })
                        }
                        None => route.alike = Rc::default(),
                    }
                }
            }
            Ok(Some(route))
        })?;
        Ok(route.map(|route| (stand_in.get().unwrap_or(self.problem), route)))
    }

    fn deferring_routes(self) -> &'a [SingleRoute] {
        self.groundwork.deferring_routes.get_or_init(|| {
            if !self.has_free_cells() {
                return Vec::new();
            }
            let survey = &RuleSurvey::new(self.problem);
            let in_each_scan = |early: Vec<FixedBitSet>| {
                [0, 1].map(|scan| deferring_route(survey, &early, &survey.scan(scan)))
            };
            let routes = early_choices(survey).into_iter().flat_map(in_each_scan).flatten();
            routes.map(|route| self.weighing_early(route)).collect()
        })
    }

    /// Seeded deals follow the routes of an index, so those stay as they are.
    fn weighing_early(self, route: SingleRoute) -> SingleRoute {
        if self.aim == Aim::Index { route } else { route.weighing_early(self.problem) }
    }

    /// The first plans to join in: other orders of the cells and of the cards, and routes that
    /// defer pieces.
    fn other_routes(self) -> Candidates<'a> {
        let (mut candidates, first) = (Vec::new(), self.first_route()?);
        if self.has_free_cells() {
            candidates = self.site_by_site(first.map_or(&[], |first| &first.steps))?;
        }
        if let Some(first) = first {
            let orders = other_orders(self.problem, &first.steps).into_iter();
            candidates.extend(self.joint(orders.map(|steps| first.reordered(steps)).collect()));
        }
        candidates.extend(self.joint(self.deferring_routes().to_vec()));
        if self.aim != Aim::Index && self.has_free_cells() {
            candidates.extend(self.line_by_line()?);
        }
        Ok(candidates)
    }

    fn reversed(self) -> Candidates<'a> {
        let favoured = |plan| CandidatePlan::Favoured(Box::new(plan));
        Ok(self.first_in(reversed)?.into_iter().map(favoured).collect())
    }

    fn side_by_side(self) -> Candidates<'a> {
        self.first_in(side_by_side)
    }

    /// The first route in another order, if that applies.
    fn first_in(
        self,
        order: fn(&SiteProblem, &[PlanStep]) -> Option<Vec<PlanStep>>,
    ) -> Candidates<'a> {
        let route = self.first_route()?;
        let route = route.and_then(|it| Some(it.reordered(order(self.problem, &it.steps)?)));
        Ok(self.joint(Vec::from_iter(route)))
    }

    /// Whole lines leave so little to do that an opening would come too late, so it is tried at once.
    fn line_by_line(self) -> Candidates<'a> {
        let renames = self.site_route()?.is_some_and(|(_, route)| !route.alike.is_empty());
        let Some(lined) = self.lined()?.filter(|_| !renames) else { return Ok(Vec::new()) };
        let mut candidates = self.opening(Some(Method::ScanOpening))?;
        if candidates.is_empty() {
            let plain = CandidatePlan::Joint(self.planned(lined));
            candidates.push(CandidatePlan::Favoured(Box::new(plain)));
        }
        Ok(candidates)
    }

    fn lined(self) -> Result<Option<Opened>> {
        let route = self.site_route()?.filter(|_| self.volume() <= MOST_WEIGHTS_SEARCHED);
        let Some((problem, route)) = route else { return Ok(None) };
        Opened::by_lines(&RuleSurvey::new(problem), &self.scan_of(route), self.budget)
    }

    /// There is at most one such plan.
    fn planned(self, Opened { problem, order, regrouping }: Opened) -> PlannedProblem<'a> {
        let problem = self.groundwork.opened.get_or_init(|| problem);
        let steps = order.into_iter().map(|site| PlanStep::site(problem, site)).collect();
        SingleRoute { regrouping: Rc::new(regrouping), ..SingleRoute::new(problem, steps) }
            .through(problem)
    }

    fn scan_of(self, route: &SingleRoute) -> Vec<usize> {
        route.steps.iter().filter_map(|step| self.cell_of(step)).collect()
    }

    /// The routes on which rules about different things are likely to be crossed.
    fn products(self) -> Candidates<'a> {
        if !self.problem.frontier_rules.is_empty() {
            return Ok(Vec::new());
        }
        let mut routes = self.deferring_routes().to_vec();
        routes.extend(suit_route(self.problem));
        routes.extend(self.first_route()?.map(|route| self.weighing_early(route.clone())));
        Ok(routes
            .into_iter()
            .map(|route| CandidatePlan::Product(route.through(self.problem)))
            .collect())
    }

    /// A site step for each site, in either scan of the cells, unless that is the `known` route.
    fn site_by_site(self, known: &[PlanStep]) -> Candidates<'a> {
        let Some((problem, route)) = self.site_route()? else { return Ok(Vec::new()) };
        let mut orders = vec![route.steps.clone()];
        if self.has_free_cells() {
            let cells = route.steps.iter().enumerate();
            let cells = cells.filter_map(|(depth, step)| Some((depth, self.cell_of(step)?)));
            let cells = Vec::from_iter(cells);
            for scan in 0..2 {
                let mut order = route.steps.clone();
                sort_steps(&mut order, &cells, |cell| problem.sites[cell].scan_keys[scan]);
                if !orders.contains(&order) {
                    orders.push(order);
                }
            }
        }
        let is_new_anyway = !route.alike.is_empty() || problem.tallies != self.problem.tallies;
        orders.retain(|order| order != known || is_new_anyway);
        let joint = |steps| CandidatePlan::Joint(route.reordered(steps).through(problem));
        Ok(orders.into_iter().map(joint).collect())
    }

    fn cell_of(self, step: &PlanStep) -> Option<usize> {
        let &PlanStep::Site { site, .. } = step else { return None };
        Some(site).filter(|&site| self.problem.sites[site].kind == SiteKind::Cell)
    }

    fn cases(self, least_gain: usize) -> Candidates<'a> {
        let cases = LonePieceCases::new(&RuleSurvey::new(self.problem), least_gain);
        Ok(Vec::from_iter(cases.map(|cases| CandidatePlan::Cases(Box::new(cases)))))
    }

    /// An opening on an orbit if the rules have a large group, and otherwise on the start of a scan.
    fn opening(self, forced: Option<Method>) -> Candidates<'a> {
        if self.volume() > MOST_WEIGHTS_SEARCHED || self.groundwork.opened.get().is_some() {
            return Ok(Vec::new());
        }
        let Some((problem, route)) = self.site_route()? else { return Ok(Vec::new()) };
        // Renaming at every step gains more.
        if forced.is_none() && !route.alike.is_empty() {
            return Ok(Vec::new());
        }
        let survey = RuleSurvey::new(problem);
        let Some(breaker) = SymmetryBreaker::new(&survey, self.budget)? else {
            return Ok(Vec::new());
        };
        let mut candidate = None;
        if forced.map_or(breaker.order() >= LEAST_GROUP, |it| it == Method::OrbitOpening) {
            candidate =
                breaker.by_orbit()?.map(|opened| CandidatePlan::Product(self.planned(opened)));
        }
        if candidate.is_none() && forced != Some(Method::OrbitOpening) {
            let scan = self.scan_of(route);
            candidate =
                breaker.by_start(&scan)?.map(|opened| CandidatePlan::Joint(self.planned(opened)));
        }
        Ok(Vec::from_iter(candidate.map(|candidate| CandidatePlan::Favoured(Box::new(candidate)))))
    }
}

/// `OnceCell::get_or_init` for work that can fail.
fn cached<T>(
    cell: &OnceCell<Option<T>>,
    make: impl FnOnce() -> Result<Option<T>>,
) -> Result<Option<&T>> {
    if cell.get().is_none() {
        _ = cell.set(make()?);
    }
    Ok(cell.get().and_then(Option::as_ref))
}
