//! Sorts the rules into those that share an automaton.

use indexmap::IndexMap;

use crate::diagram::rules::Capacity;
use crate::plan::Plan;
use crate::problem::{Formula, Formulas, Int, SiteKind};

/// A supply of at most this many pieces leaves their local rules far fewer states.
const SCARCE: Int = 2;
/// A rule is local if it reads at most one in this many of the cells.
const LOCAL_SHARE: usize = 3;

/// The first cluster is the *guide*: it has every rule that may need a cell's exact value,
/// and so it says whether a cell is deferred. Local rules about the same cells go together.
pub(super) fn clusters(plan: &Plan, formulas: &Formulas, rules: &[Formula]) -> Vec<Vec<Formula>> {
    let (tallies, cells) = (&plan.problem.tallies, plan.problem.spots(SiteKind::Cell));
    let (mut guide, mut local, mut others) = (Vec::new(), IndexMap::<_, Vec<_>>::new(), Vec::new());
    for &rule in rules {
        let read = formulas.tallies_in(&[rule]);
        let sites = read.iter().flat_map(|&tally| tallies.parts(tally).map(|part| part.0));
        let mut sites = Vec::from_iter(sites);
        sites.sort_unstable();
        sites.dedup();
        let is_on_cells = sites.first().is_some_and(|site| cells.contains(site));
        let is_guide = plan.deferred.as_ref().filter(|_| is_on_cells).is_some_and(|deferred| {
            let needs_exact_value = |&tally| {
                tallies.parts(tally).any(|(site, _)| {
                    deferred.sites.contains(site) && deferred.is_local_at(tallies, tally, site)
                })
            };
            let is_scarce = |limit: Capacity| {
                let mut parts = tallies.parts(limit.tally);
                limit.room <= SCARCE && parts.all(|(site, weights)| !deferred.hides(site, weights))
            };
            read.iter().all(|tally| !deferred.pooled.contains(tally.index()))
                || read.iter().any(needs_exact_value)
                || Capacity::of(formulas, rule).is_some_and(is_scarce)
        });
        if is_guide {
            guide.push(rule);
        } else if is_on_cells && LOCAL_SHARE * sites.len() <= cells.len() {
            local.entry(sites).or_default().push(rule);
        } else {
            others.push(vec![rule]);
        }
    }
    [guide].into_iter().chain(local.into_values()).chain(others).collect()
}
