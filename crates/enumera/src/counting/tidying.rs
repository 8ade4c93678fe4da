//! The same problem with what its plain limits imply spelled out, and without those that the others
//! imply. A supply that restates the rules must not hide that two pieces are alike.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::survey::RuleSurvey;
use crate::diagram::simplified;
use crate::problem::formula::{INFINITY, Int, TallyId};
use crate::problem::{Origin, SiteProblem, Values};

/// With more limits than this, comparing them in pairs would take too long.
const MOST_LIMITS: usize = 1 << 11;

type PlainLimit = (TallyId, Int, Int);

/// The rules must imply that the sites hold only `domains`.
pub(super) fn tidied(problem: &SiteProblem, domains: &[Values]) -> SiteProblem {
    let apart = simplified(problem.clone()).unwrap_or_else(|| problem.clone());
    let (survey, mut problem) = (RuleSurvey::new(&apart), apart.clone());
    // A chain needs its own limit and all its values, so only cells and cards are looked at.
    let is_on_spots = |limit: &PlainLimit| {
        problem.tallies.parts(limit.0).all(|part| problem.sites[part.0].kind.is_spot())
    };
    let limits = Vec::from_iter(survey.limits().filter(is_on_spots));
    problem.sites.iter_mut().zip(domains).for_each(|(site, values)| site.values = values.clone());
    if limits.len() > MOST_LIMITS {
        return problem;
    }
    fill_crowded(&mut problem, &limits);
    problem.rules.retain(|rule| {
        !matches!(rule.origin, Origin::Rule(_))
            || !survey
                .problem
                .formulas
                .limit(rule.formula)
                .is_some_and(|whole| is_implied(survey.problem, whole, &limits))
    });
    problem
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
        let fits = |part: &(usize, _)| {
            let at = parts.binary_search_by_key(&part.0, |part| part.0);
            !covered[part.0] && at.is_ok_and(|at| parts[at] == *part)
        };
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
