//! Chooses the scan of the cells that keeps the frontier of shapes and groups smallest.

use crate::edition1::anchors::{scan_depths, span};
use crate::problem::{FrontierRule, SiteKind, SiteProblem};

/// That in which the cells that a frontier rule links lie closest, in sum.
pub(super) fn for_frontier_rules(problem: &SiteProblem) -> usize {
    let distances = |&scan: &usize| {
        let cells = problem.spots(SiteKind::Cell).len();
        let depths = scan_depths(cells, |cell| problem.sites[cell].scan_keys[scan]);
        problem.frontier_rules.iter().map(|frontier| distance(frontier, scan, &depths)).max()
    };
    (0..2).min_by_key(distances).unwrap_or(0)
}

fn distance(frontier: &FrontierRule, scan: usize, depths: &[usize]) -> usize {
    match frontier {
        FrontierRule::Tiling(tiling) if tiling.scan == scan => 0,
        FrontierRule::Tiling(_) => usize::MAX,
        FrontierRule::Listing(_) => 0,
        FrontierRule::Assembly(assembly) => {
            assembly.placements.iter().map(|placement| span(placement, depths)).sum()
        }
        FrontierRule::Connectivity(connectivity) => {
            let waits = connectivity.nodes.iter().filter_map(|node| {
                let last =
                    node.links.iter().map(|&other| depths[connectivity.nodes[other].site]).max();
                last?.checked_sub(depths[node.site])
            });
            waits.sum()
        }
    }
}
