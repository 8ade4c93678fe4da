//! The scan in which a problem's machines remember least.

use crate::problem::machine::Machine;
use crate::problem::{SiteKind, SiteProblem};

/// That in which the cells that a machine ties together lie closest, in sum.
pub(super) fn for_machines(problem: &SiteProblem) -> usize {
    let distances = |&scan: &usize| {
        let mut cells = Vec::from_iter(problem.spots(SiteKind::Cell));
        cells.sort_by_key(|&cell| problem.sites[cell].scan_turns[scan]);
        let mut turns = vec![0; cells.len()];
        cells.into_iter().enumerate().for_each(|(turn, cell)| turns[cell] = turn);
        problem.machines.iter().map(|machine| distance(machine, scan, &turns)).max()
    };
    (0..2).min_by_key(distances).unwrap_or(0)
}

fn distance(machine: &Machine, scan: usize, turns: &[usize]) -> usize {
    match machine {
        Machine::Tiling(tiling) if tiling.scan == scan => 0,
        Machine::Tiling(_) => usize::MAX,
        Machine::Listing(_) => 0,
        Machine::Assembly(assembly) => {
            let spans = assembly.placements.iter().filter_map(|placement| {
                let turns = placement.iter().map(|part| turns[part.0]);
                Some(turns.clone().max()? - turns.min()?)
            });
            spans.sum()
        }
        Machine::Network(network) => {
            let waits = network.nodes.iter().filter_map(|node| {
                let last = node.links.iter().map(|&other| turns[network.nodes[other].site]).max();
                last?.checked_sub(turns[node.site])
            });
            waits.sum()
        }
    }
}
