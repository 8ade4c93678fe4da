//! The same route with its cards taken rank by rank, or suit by suit.

use fixedbitset::FixedBitSet;

use crate::plan::PlanStep;
use crate::problem::{SiteKind, SiteProblem};

/// With fewer steps to move, any order will do.
const FEWEST_STEPS: usize = 16;

/// `steps` with those on cards sorted by each scan, where that gives another route. Site steps stay
/// before pool steps, and only pools that have merged with no other are moved.
pub(super) fn other_orders(problem: &SiteProblem, steps: &[PlanStep]) -> Vec<Vec<PlanStep>> {
    let is_card = |site: usize| problem.sites[site].kind == SiteKind::Card;
    let (mut sites, mut pools) = (Vec::new(), Vec::new());
    let (mut seen, mut covered) = (Vec::<&FixedBitSet>::new(), FixedBitSet::new());
    for (turn, step) in steps.iter().enumerate() {
        match step {
            &PlanStep::Site { site, .. } if is_card(site) => sites.push((turn, site)),
            PlanStep::Pool(pool) => {
                let Some(first) = pool.sites.minimum().filter(|&site| is_card(site)) else {
                    continue;
                };
                if covered.is_disjoint(&pool.sites) {
                    covered.union_with(&pool.sites);
                    seen.push(&pool.sites);
                } else if !seen.contains(&&pool.sites) {
                    break;
                }
                pools.push((turn, first));
            }
            PlanStep::Site { .. } => {}
        }
    }
    let mut orders = Vec::new();
    for scan in (0..2).filter(|_| sites.len() + pools.len() >= FEWEST_STEPS) {
        let mut order = steps.to_vec();
        for movable in [&sites, &pools] {
            let mut sorted = movable.clone();
            sorted.sort_by_key(|&(_, site)| (problem.sites[site].scan_turns[scan], site));
            movable.iter().zip(sorted).for_each(|(to, from)| order[to.0] = steps[from.0].clone());
        }
        if order != steps && !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders
}
