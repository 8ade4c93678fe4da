//! Presolve, as in integer programming: the same problem with what its plain limits imply spelled
//! out, and without the limits that the others imply. A supply that restates the rules must not
//! hide that two pieces are alike.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::lines::lines_as_limits;
use super::survey::RuleSurvey;
use crate::diagram::simplified;
use crate::problem::{
    FormulaNode, INFINITY, Int, Origin, Requirement, SiteProblem, TallyId, Values, WeightsId,
};

/// With more limits than this, comparing them in pairs would take too long.
const MOST_LIMITS: usize = 1 << 11;
const MOST_TOTALS: usize = 16;
/// How many of the largest limits a cover is started from.
const MOST_SEEDS: usize = 64;

type PlainLimit = (TallyId, Int, Int);

/// The rules must imply that the sites hold only `domains`.
pub(super) fn presolved(problem: &SiteProblem, domains: &[Values]) -> SiteProblem {
    let Some(mut apart) = simplified(problem.clone()) else { return problem.clone() };
    lines_as_limits(&mut apart);
    let (survey, mut problem) = (RuleSurvey::new(&apart), apart.clone());
    // A chain needs its own limit and all its values, so only cells and cards are looked at.
    let is_on_spots = |limit: &PlainLimit| {
        problem.tallies.parts(limit.0).all(|part| problem.sites[part.0].kind.is_spot())
    };
    let mut limits = Vec::from_iter(survey.limits().filter(is_on_spots));
    problem.sites.iter_mut().zip(domains).for_each(|(site, values)| site.values = values.clone());
    if limits.len() > MOST_LIMITS {
        return problem;
    }
    fill_tight(&mut problem, &mut limits);
    fill_crowded(&mut problem, &limits);
    problem.rules.retain(|rule| {
        !matches!(rule.origin, Origin::Rule(_))
            || !problem
                .formulas
                .limit(rule.formula)
                .is_some_and(|whole| is_implied(survey.problem, whole, &limits))
    });
    problem
}

/// Where smaller limits cover one that needs all that they allow, each of them is reached.
fn fill_tight(problem: &mut SiteProblem, limits: &mut [PlainLimit]) {
    let size = |limit: &PlainLimit| problem.tallies.parts(limit.0).len();
    limits.sort_by_key(|limit| Reverse(size(limit)));
    let mut tight = FixedBitSet::with_capacity(limits.len());
    for &(whole, low, _) in limits.iter().filter(|limit| limit.1 > 1).take(MOST_TOTALS) {
        let parts = problem.tallies.shared_parts(whole);
        let is_inside = |&nth: &usize| {
            let own = problem.tallies.shared_parts(limits[nth].0);
            own.len() < parts.len()
                && limits[nth].2 < INFINITY
                && own.iter().all(|part| is_among(part, parts))
        };
        let inside = Vec::from_iter((0..limits.len()).filter(is_inside));
        for seed in inside.iter().take(MOST_SEEDS) {
            let mut covered = FixedBitSet::with_capacity(problem.sites.len());
            let mut cover = Vec::new();
            for &nth in [seed].into_iter().chain(&inside) {
                let mut sites = problem.tallies.parts(limits[nth].0).map(|part| part.0);
                if !sites.clone().any(|site| covered[site]) {
                    covered.extend(&mut sites);
                    cover.push(nth);
                }
            }
            let most = cover.iter().map(|&nth| limits[nth].2).fold(0, Int::saturating_add);
            if covered.count_ones(..) == parts.len() && most == low {
                tight.extend(cover);
            }
        }
    }
    for (_, limit) in limits.iter_mut().enumerate().filter(|(nth, it)| tight[*nth] && it.1 < it.2) {
        let tally = problem.formulas.add(FormulaNode::Tally(limit.0));
        let exact = problem.formulas.add(FormulaNode::Within(tally, limit.2, limit.2));
        let is_it = |rule: &&mut Requirement| problem.formulas.limit(rule.formula) == Some(*limit);
        problem.rules.iter_mut().filter(is_it).for_each(|rule| rule.formula = exact);
        limit.1 = limit.2;
    }
}

fn is_among(part: &(usize, WeightsId), parts: &[(usize, WeightsId)]) -> bool {
    parts.binary_search_by_key(&part.0, |own| own.0).is_ok_and(|at| parts[at] == *part)
}

/// Whether smaller limits cover this one without overlap, and add up to a range within its own.
fn is_implied(
    problem: &SiteProblem,
    (whole, low, high): PlainLimit,
    limits: &[PlainLimit],
) -> bool {
    let parts = problem.tallies.shared_parts(whole);
    let mut covered = FixedBitSet::with_capacity(problem.sites.len());
    let (mut least, mut most): (Int, Int) = (0, 0);
    for &(tally, low, high) in limits {
        let own = problem.tallies.shared_parts(tally);
        let fits = |part: &(usize, _)| !covered[part.0] && is_among(part, parts);
        if own.len() < parts.len() && low > -INFINITY && high < INFINITY && own.iter().all(fits) {
            covered.extend(own.iter().map(|part| part.0));
            (least, most) = (least.saturating_add(low), most.saturating_add(high));
        }
    }
    covered.count_ones(..) == parts.len() && low <= least && most <= high
}

/// Where some sites must hold as many counted values as there are sites, they hold no others.
fn fill_crowded(problem: &mut SiteProblem, limits: &[PlainLimit]) {
    let mut by_sites = IndexMap::<Vec<usize>, Vec<PlainLimit>>::new();
    for &limit in limits.iter().filter(|limit| limit.1 > 0) {
        let sites = problem.tallies.parts(limit.0).map(|part| part.0);
        by_sites.entry(sites.collect()).or_default().push(limit);
    }
    for (sites, limits) in by_sites {
        let weight = |site: usize, value: u32| -> Int {
            let weights = limits.iter().filter_map(|limit| problem.tallies.weights(limit.0, site));
            weights.fold(0, |sum: Int, weights| sum.saturating_add(weights[value as usize]))
        };
        let heaviest =
            |site: usize| problem.sites[site].values.iter().map(|&it| weight(site, it)).max();
        let room = sites.iter().filter_map(|&site| heaviest(site)).fold(0, Int::saturating_add);
        if limits.iter().map(|limit| limit.1).fold(0, Int::saturating_add) < room {
            continue;
        }
        let kept = sites.iter().map(|&site| {
            let (values, most) = (problem.sites[site].values.iter().copied(), heaviest(site));
            values.filter(|&value| Some(weight(site, value)) == most).collect()
        });
        let kept: Vec<Values> = kept.collect();
        sites.iter().zip(kept).for_each(|(&site, values)| problem.sites[site].values = values);
    }
}
