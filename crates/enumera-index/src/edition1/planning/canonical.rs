//! Chooses the [`CanonicalOrder`] of a space of classes: its prefix, and the scan of the other orbits.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::deductions::Deductions;
use super::forks::{MOST_BRANCHES, MOST_VAR_BRANCHES};
use super::route::RouteChooser;
use super::{Strategy, cost, forks, scan};
use crate::plan::{CanonicalOrder, Question};
use crate::problem::{Action, SiteKind, SiteProblem};
use crate::{Budget, Result};

/// A space this cheap, with blocks this small, is scanned site by site to the end.
const MOST_SCAN_COST: u128 = 1 << 18;
const MOST_SCAN_FORMS: usize = 1 << 13;
const MOST_PIECES_LOCATED: usize = 2;

pub fn choose_canonical_order(
    problem: &SiteProblem,
    action: Arc<Action>,
    strategy: Strategy,
    budget: &Budget,
) -> Result<Option<CanonicalOrder>> {
    let Some(deductions) = &Deductions::new(problem, budget)? else { return Ok(None) };
    let router = RouteChooser { problem, deductions, decided: &deductions.known };
    let [first, second] = [0, 1].map(|scan| {
        let orbits = site_orbits(problem, &action, scan);
        let steps = router.site_by_site(orbits.iter().flatten().copied()).steps;
        (cost::edges(problem, deductions, &steps), orbits)
    });
    let (cost, orbits) = match problem.frontier_rules.is_empty() {
        true if second.0 < first.0 => second,
        true => first,
        // The guess cannot see what frontier rules remember.
        false => {
            (u128::MAX, if scan::for_frontier_rules(problem) == 1 { second.1 } else { first.1 })
        }
    };
    let forms = |orbit: &Vec<usize>| {
        orbit
            .iter()
            .fold(1usize, |forms, &site| forms.saturating_mul(deductions.values[site].len()))
    };
    let is_small = cost <= MOST_SCAN_COST && orbits.iter().all(|o| forms(o) <= MOST_SCAN_FORMS);
    let is_site_by_site = strategy == Strategy::Sites || (strategy == Strategy::Best && is_small);

    let mut questions =
        if is_site_by_site { Vec::new() } else { prefix(problem, deductions, &action, &orbits) };
    let prefix = questions.len();
    for question in orbits.into_iter().flatten().map(Question::Value) {
        if !questions[..prefix].contains(&question) {
            questions.push(question);
        }
    }
    Ok(Some(CanonicalOrder::new(action, questions, prefix, is_site_by_site)))
}

/// The group's orbits on sites: vars first, since whose turn it is settles a swap of colours at once.
fn site_orbits(problem: &SiteProblem, action: &Action, scan: usize) -> Vec<Vec<usize>> {
    let stage = |kind| match kind {
        SiteKind::Var => 0,
        SiteKind::Cell => 1,
        SiteKind::Card => 2,
        SiteKind::Count | SiteKind::Chain => 3,
    };
    let key = |&site: &usize| {
        (stage(problem.sites[site].kind), problem.sites[site].scan_keys[scan], site)
    };
    let mut sites: Vec<_> = (0..problem.sites.len()).collect();
    sites.sort_by_key(key);
    let mut seen = FixedBitSet::with_capacity(sites.len());
    let mut orbits = Vec::new();
    for site in sites {
        if !seen[site] {
            let images = (0..action.order() as u32).map(|member| action.target(member, site));
            let mut orbit: Vec<_> = images.filter(|&image| !seen.put(image)).collect();
            orbit.sort_by_key(key);
            orbits.push(orbit);
        }
    }
    orbits
}

/// The vars that the group moves or that switch rules, then one or two single pieces.
fn prefix(
    problem: &SiteProblem,
    deductions: &Deductions,
    action: &Action,
    orbits: &[Vec<usize>],
) -> Vec<Question> {
    let members = 0..action.order() as u32;
    let mut prefix = Vec::new();
    let mut branches = 1;
    let mut try_to_add = |orbit: Vec<Question>, most: usize, prefix: &mut Vec<Question>| {
        let product = orbit
            .iter()
            .fold(branches, |n: usize, q| n.saturating_mul(q.answers(deductions).len()));
        if product <= most {
            branches = product;
            prefix.extend(orbit);
        }
    };
    for orbit in orbits.iter().filter(|orbit| problem.sites[orbit[0]].kind == SiteKind::Var) {
        let site = orbit[0];
        let is_renamed =
            |&v: &u32| members.clone().any(|member| action.renamed(member, site, v) != v);
        if orbit.len() > 1
            || deductions.values[site].iter().any(is_renamed)
            || deductions.is_gate(problem, site)
        {
            try_to_add(
                orbit.iter().copied().map(Question::Value).collect(),
                MOST_VAR_BRANCHES,
                &mut prefix,
            );
        }
    }
    let vars = prefix.len();
    let mut singles = forks::singles(problem, deductions);
    singles.sort_by_key(|&(_, rules_hang_on_it)| !rules_hang_on_it);
    for &(question, _) in &singles {
        let Question::Place { value, first, end } = question else { continue };
        if prefix.len() - vars >= MOST_PIECES_LOCATED || prefix.contains(&question) {
            continue;
        }
        let mut values: Vec<_> =
            members.clone().map(|member| action.renamed(member, first, value)).collect();
        values.sort_unstable();
        values.dedup();
        let orbit: Vec<_> =
            values.into_iter().map(|value| Question::Place { value, first, end }).collect();
        if orbit.iter().all(|question| singles.iter().any(|single| single.0 == *question)) {
            try_to_add(orbit, 4 * MOST_BRANCHES, &mut prefix);
        }
    }
    prefix
}
