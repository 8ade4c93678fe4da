//! Chooses the route of a branch: the steps that decide all that is left, with no more forks.
//!
//! It tries pools for all the sites that are alike, then site steps for all, then pools for all,
//! each in a few orders, and stops at the first route that is cheap enough.

use fixedbitset::FixedBitSet;

use super::deductions::Deductions;
use super::site_classes::SiteClasses;
use super::{Strategy, cost, pools, scan};
use crate::plan::PlanStep;
use crate::problem::{SiteKind, SiteProblem};

/// Pool steps rank and unrank faster than site steps, so they win unless they need this many
/// times the edges.
const SITES_PENALTY: u128 = 4;
/// Pools of one site each go over the board once for every piece, and their cost is guessed too
/// low. They are a last resort, for when every other route is costly.
const LONE_POOLS_PENALTY: u128 = 64;
const COSTLY: u128 = 1 << 24;
const MOST_POOL_STEPS: usize = 1 << 12;
/// Sites linked by a rule over more than this many are not a cluster.
const LARGEST_CLUSTER_RULE: usize = 32;

/// Steps, and a guess at their edges.
pub(super) struct Route {
    pub steps: Vec<PlanStep>,
    pub cost: u128,
}

impl Strategy {
    /// A route of at most this cost is not worth improving.
    pub(super) fn cheap(self) -> u128 {
        if let Strategy::GoodEnough(cost) = self { cost } else { 1 << 12 }
    }
}

impl Route {
    /// Every step costs time in every rank and unrank, so a longer route must earn its length.
    fn score(&self) -> u128 {
        self.cost.saturating_mul(self.steps.len() as u128)
    }
}

pub(super) struct RouteChooser<'a> {
    pub problem: &'a SiteProblem,
    pub deductions: &'a Deductions,
    pub decided: &'a FixedBitSet,
}

impl RouteChooser<'_> {
    pub fn choose(&self, strategy: Strategy) -> Route {
        if !self.problem.frontier_rules.is_empty() {
            return self.for_frontier_rules();
        }
        let classes = SiteClasses::new(self.problem, self.deductions, self.decided);
        let spots: Vec<_> = self.undecided(SiteKind::is_spot).collect();
        let lone = classes.classes.iter().filter(|class| class.undecided.len() == 1);
        let lone: Vec<_> = lone.map(|class| class.undecided[0]).collect();
        let are_regions_lone = 2 * classes.regions.len() > classes.by_piece().count() * spots.len();
        let mut best = None;
        let mut try_routes = |single: &[usize], together| {
            let (penalty, cheap) = if single.len() == spots.len() {
                (SITES_PENALTY, strategy.cheap())
            } else if single.len() < lone.len() && are_regions_lone {
                (LONE_POOLS_PENALTY, COSTLY)
            } else {
                (1, strategy.cheap())
            };
            self.try_routes(single, together, penalty, cheap, &mut best);
        };
        match strategy {
            Strategy::Sites => try_routes(&spots, Together::No),
            Strategy::PoolsByPiece => try_routes(&[], Together::No),
            Strategy::PoolsByRegion => try_routes(&[], Together::Only),
            Strategy::SitesThenPools => try_routes(&lone, Together::Maybe),
            Strategy::Best | Strategy::GoodEnough(_) | Strategy::Locate => {
                try_routes(&lone, Together::Maybe);
                if lone.len() < spots.len() {
                    try_routes(&spots, Together::No);
                }
                if !lone.is_empty() {
                    try_routes(&[], Together::Maybe);
                }
            }
        }
        best.unwrap_or_else(|| self.site_by_site(0..self.problem.sites.len()))
    }

    /// The cells one at a time, since frontier rules tell them all apart, and then the cards in pools.
    fn for_frontier_rules(&self) -> Route {
        let mut cells: Vec<_> = self.undecided(|kind| kind == SiteKind::Cell).collect();
        self.sort(&mut cells, scan::for_frontier_rules(self.problem));
        let mut decided = self.decided.clone();
        decided.extend(cells.iter().copied());
        let classes = SiteClasses::new(self.problem, self.deductions, &decided);
        let mut steps = self.site_by_site(cells.into_iter()).steps;
        steps.extend(pools::steps(self.deductions, &classes, 0, 0));
        Route { steps: self.with_numbers(&steps).swap_remove(0), cost: u128::MAX }
    }

    /// The undecided ones of `sites`, one at a time in that order.
    pub fn site_by_site(&self, sites: impl Iterator<Item = usize>) -> Route {
        let steps = sites.filter(|&site| !self.decided[site]).map(|site| self.site_step(site));
        Route { steps: steps.collect(), cost: u128::MAX }
    }

    /// Tries the orders in which `single` spots are decided one at a time and the others pooled.
    fn try_routes(
        &self,
        single: &[usize],
        together: Together,
        penalty: u128,
        cheap: u128,
        best: &mut Option<Route>,
    ) {
        let is_cheap =
            |best: &Option<Route>| best.as_ref().is_some_and(|route| route.cost <= cheap);
        if is_cheap(best) {
            return;
        }
        let mut decided = self.decided.clone();
        decided.extend(single.iter().copied());
        let classes = SiteClasses::new(self.problem, self.deductions, &decided);
        if classes.regions.iter().map(|region| region.classes.len()).sum::<usize>()
            > 4 * MOST_POOL_STEPS
        {
            return;
        }
        let divided = classes.by_piece().filter(|regions| regions.len() > 1).count();
        let mut groupings = match together {
            Together::No => vec![0],
            Together::Maybe if divided < 2 => vec![0],
            Together::Maybe => vec![0, 2, divided],
            Together::Only => vec![divided.max(2)],
        };
        groupings.dedup();
        let mut tried = Vec::new();
        for (scan, clustered) in [(0, false), (0, true), (1, false)] {
            if clustered && single.len() < 3 {
                continue;
            }
            let mut single = single.to_vec();
            self.sort(&mut single, scan);
            if clustered {
                self.cluster(&mut single);
            }
            for &grouping in &groupings {
                let mut steps: Vec<_> = single.iter().map(|&site| self.site_step(site)).collect();
                steps.extend(pools::steps(self.deductions, &classes, grouping, scan));
                if steps.len() > single.len() + MOST_POOL_STEPS || tried.contains(&steps) {
                    continue;
                }
                for steps in self.with_numbers(&steps) {
                    let cost =
                        cost::edges(self.problem, self.deductions, &steps).saturating_mul(penalty);
                    let route = Route { steps, cost };
                    if best.as_ref().is_none_or(|best| route.score() < best.score()) {
                        *best = Some(route);
                    }
                    if is_cheap(best) {
                        return;
                    }
                }
                tried.push(steps);
            }
        }
    }

    fn undecided(&self, is_wanted: fn(SiteKind) -> bool) -> impl Iterator<Item = usize> {
        self.decided.zeroes().filter(move |&site| is_wanted(self.problem.sites[site].kind))
    }

    fn site_step(&self, site: usize) -> PlanStep {
        PlanStep::Site { site, values: self.deductions.values[site].clone() }
    }

    fn sort(&self, spots: &mut [usize], scan: usize) {
        let sites = &self.problem.sites;
        spots.sort_by_key(|&site| (sites[site].kind, sites[site].scan_keys[scan]));
    }

    /// Puts sites that share a small rule side by side, the most read first: for a check rule,
    /// that is each line outward from the king.
    fn cluster(&self, spots: &mut [usize]) {
        let mut leader: Vec<_> = (0..self.problem.sites.len()).collect();
        let find = |leader: &mut [usize], mut site: usize| {
            while leader[site] != site {
                leader[site] = leader[leader[site]];
                site = leader[site];
            }
            site
        };
        let mut is_single = FixedBitSet::with_capacity(leader.len());
        is_single.extend(spots.iter().copied());
        let mut reads = vec![0; leader.len()];
        for demand in &self.deductions.demands {
            let tallies = demand.tallies.iter().map(|&live| self.deductions.tallies[live].id);
            let parts = tallies.flat_map(|tally| self.problem.tallies.parts(tally));
            let sites: Vec<_> = parts.map(|part| part.0).take(LARGEST_CLUSTER_RULE + 1).collect();
            if sites.len() > LARGEST_CLUSTER_RULE.min(spots.len() / 2 + 1) {
                continue;
            }
            let sites: Vec<_> = sites.into_iter().filter(|&site| is_single[site]).collect();
            for &site in &sites {
                reads[site] += 1;
                let (a, b) = (find(&mut leader, sites[0]), find(&mut leader, site));
                leader[a.max(b)] = a.min(b);
            }
        }
        spots.sort_by_cached_key(|&site| (find(&mut leader, site), std::cmp::Reverse(reads[site])));
    }

    /// `steps` with the vars first, and each pile count right after the spots that share its
    /// supply. Counts go pile by pile in one result and piece by piece in the other.
    fn with_numbers(&self, steps: &[PlanStep]) -> Vec<Vec<PlanStep>> {
        // For each tally: how many sites and pools it has, and the last step that adds to it.
        let mut extent = vec![(0, None); self.deductions.tallies.len()];
        for (depth, step) in steps.iter().enumerate() {
            let mut note = |live: usize| extent[live] = (extent[live].0 + 1, Some(depth));
            match step {
                PlanStep::Site { site, .. } => {
                    self.deductions.readers[*site].iter().copied().for_each(note)
                }
                PlanStep::Pool(pool) => pool.weights.iter().for_each(|&(id, _)| {
                    note(self.deductions.tallies.partition_point(|tally| tally.id < id));
                }),
            }
        }
        let anchor = |site: usize| {
            let shared = self.deductions.readers[site].iter().map(|&live| extent[live]);
            shared
                .filter(|tally| tally.0 > 0)
                .min()
                .and_then(|tally| tally.1)
                .unwrap_or(steps.len())
        };
        let counts = self.undecided(|kind| matches!(kind, SiteKind::Count | SiteKind::Chain));
        let counts: Vec<_> = counts.map(|site| (anchor(site), site)).collect();
        let mut orders = Vec::from([0, 1].map(|scan| {
            let mut counts = counts.clone();
            counts
                .sort_by_key(|&(anchor, site)| (anchor, self.problem.sites[site].scan_keys[scan]));
            counts
        }));
        orders.dedup();
        let woven = orders.into_iter().map(|counts| {
            let vars = self.undecided(|kind| kind == SiteKind::Var);
            let mut woven: Vec<_> = vars.map(|site| self.site_step(site)).collect();
            let mut counts = counts.into_iter().peekable();
            for depth in 0..=steps.len() {
                woven.extend(steps.get(depth).cloned());
                while let Some((_, site)) = counts.next_if(|count| count.0 == depth) {
                    woven.push(self.site_step(site));
                }
            }
            woven
        });
        woven.collect()
    }
}

/// Whether pieces with several regions go through them side by side.
#[derive(Clone, Copy)]
enum Together {
    No,
    Maybe,
    Only,
}
