//! Orders the pool steps: the most restricted pieces first, so that pools merge early.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::deductions::Deductions;
use super::site_classes::{Region, SiteClasses};
use crate::plan::{PlanStep, PoolStep};

/// One piece to be placed on some classes of one of its regions.
type Task<'a> = (&'a Region, Vec<usize>);

/// Pool steps for all the classes. The first `together` pieces go side by side, class by class;
/// the others go one after another.
pub(super) fn steps(
    deductions: &Deductions,
    classes: &SiteClasses,
    together: usize,
    scan: usize,
) -> Vec<PlanStep> {
    let pieces = order_pieces(deductions, classes);
    let key = |(region, members): &Task| {
        (region.piece.0, members.iter().map(|&class| classes.classes[class].scan_keys[scan]).min())
    };
    let (side_by_side, in_turn) = pieces.split_at(together.min(pieces.len()));
    let mut tasks: Vec<Task> = (side_by_side.iter().copied().flatten())
        .flat_map(|region| region.classes.iter().map(move |&class| (region, vec![class])))
        .collect();
    tasks.sort_by_key(key);
    for regions in in_turn {
        let first = tasks.len();
        tasks.extend(regions.iter().map(|region| (region, region.classes.clone())));
        tasks[first..].sort_by_key(key);
    }
    split_into_pools(deductions, classes, &tasks)
}

/// Pieces whose regions are smaller come first. Among equals, pieces that share a narrow rule
/// follow one another, so that the rule leaves the state.
fn order_pieces<'a>(deductions: &Deductions, classes: &'a SiteClasses) -> Vec<&'a [Region]> {
    let pieces: Vec<_> = classes.by_piece().collect();
    let mut counted_by = vec![Vec::new(); deductions.tallies.len()];
    for (piece, regions) in pieces.iter().enumerate() {
        for &(live, _) in regions.iter().flat_map(|region| &region.weights) {
            counted_by[live].push(piece);
        }
    }
    let mut rules_of = vec![Vec::new(); pieces.len()];
    let mut companions = Vec::new();
    for demand in deductions.demands.iter().filter(|demand| !demand.is_implied) {
        let mut read: Vec<_> =
            demand.tallies.iter().flat_map(|&live| &counted_by[live]).copied().collect();
        read.sort_unstable();
        read.dedup();
        read.iter().for_each(|&piece| rules_of[piece].push(companions.len()));
        companions.push(read);
    }

    let tier: Vec<_> = pieces.iter().map(|p| (p[0].piece.0, classes.size(p) / p.len())).collect();
    // The width of the narrowest rule shared with a placed piece, and when that rule was begun.
    let mut bond = vec![(usize::MAX, 0); pieces.len()];
    let mut waiting: Vec<_> = (0..pieces.len()).collect();
    let mut order = Vec::new();
    while let Some(&next) = waiting.iter().min_by_key(|&&piece| (tier[piece], bond[piece], piece)) {
        waiting.retain(|&piece| piece != next);
        for &rule in &rules_of[next] {
            let read = std::mem::take(&mut companions[rule]);
            read.iter().for_each(|&piece| bond[piece] = bond[piece].min((read.len(), order.len())));
        }
        order.push(pieces[next]);
    }
    order
}

/// A task needs one step for each set of its classes that later steps still tell apart.
fn split_into_pools(
    deductions: &Deductions,
    classes: &SiteClasses,
    tasks: &[Task],
) -> Vec<PlanStep> {
    let mut next_step = vec![None; classes.classes.len()];
    let mut reversed = Vec::new();
    for (region, members) in tasks.iter().rev() {
        let mut pools = indexmap::IndexMap::<_, Vec<usize>>::new();
        for &class in members {
            let fills = next_step[class].is_none() && classes.classes[class].must_fill;
            pools.entry((next_step[class], fills)).or_default().push(class);
        }
        for ((_, fills), pool) in pools.into_iter().rev() {
            let mut sites = FixedBitSet::new();
            for class in pool {
                sites.union_with(&classes.classes[class].sites);
                next_step[class] = Some(reversed.len());
            }
            reversed.push(PlanStep::Pool(Arc::new(pool_step(deductions, region, sites, fills))));
        }
    }
    reversed.reverse();
    reversed
}

fn pool_step(
    deductions: &Deductions,
    region: &Region,
    sites: FixedBitSet,
    fills: bool,
) -> PoolStep {
    let limits =
        region.weights.iter().filter(|(_, weight)| *weight > 0).filter_map(|&(live, weight)| {
            usize::try_from(deductions.tallies[live].headroom?.max(0) / weight).ok()
        });
    PoolStep {
        value: region.piece.1,
        most: limits.fold(sites.count_ones(..), usize::min) as u32,
        weights: region
            .weights
            .iter()
            .map(|&(live, weight)| (deductions.tallies[live].id, weight))
            .collect(),
        sites,
        fills,
    }
}
