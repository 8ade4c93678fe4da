//! A frontier rule on the positions that a member of the group fixes, whose sites are cycles of cells.

use crate::problem::{Assembly, Connectivity, FrontierRule, GraphNode, Site, SiteKind};

/// For each site, its cycle, and its value for each value of the cycle's first site.
pub(super) type Followers = [(usize, Vec<u32>)];

pub(super) fn on_cycles(
    frontier: &FrontierRule,
    followers: &Followers,
    cycles: &[Site],
) -> FrontierRule {
    match frontier {
        FrontierRule::Tiling(_) | FrontierRule::Listing(_) => {
            unreachable!("no symmetry acts on these")
        }
        FrontierRule::Assembly(assembly) => {
            FrontierRule::Assembly(assemble(assembly, followers, cycles))
        }
        FrontierRule::Connectivity(Connectivity { joins, nodes }) => {
            let nodes = nodes.iter().map(|node| {
                let (cycle, values) = &followers[node.site];
                let marks = values.iter().map(|&value| node.marks[value as usize]).collect();
                GraphNode { site: *cycle, marks, links: node.links.clone() }
            });
            FrontierRule::Connectivity(Connectivity { joins: *joins, nodes: nodes.collect() })
        }
    }
}

/// A placement and its images become one, unless they overlap.
fn assemble(assembly: &Assembly, followers: &Followers, cycles: &[Site]) -> Assembly {
    let on_cycle = |&(site, value): &(usize, u32)| {
        let (cycle, values) = &followers[site];
        let mut allowed = cycles[*cycle].values.iter();
        Some((*cycle, *allowed.find(|&&first| values[first as usize] == value)?))
    };
    let placements = assembly.placements.iter().filter_map(|placement| {
        let mut parts: Vec<_> = placement.iter().map(on_cycle).collect::<Option<_>>()?;
        parts.sort_unstable();
        parts.dedup();
        parts.is_sorted_by(|a, b| a.0 < b.0).then(|| parts.into())
    });
    let mut placements: Vec<_> = placements.collect();
    placements.sort_unstable();
    placements.dedup();
    let sites = cycles.partition_point(|site| site.kind == SiteKind::Cell);
    Assembly { sites, placements, ..*assembly }
}
