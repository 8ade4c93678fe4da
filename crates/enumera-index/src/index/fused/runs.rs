//! Cuts the diagram into runs of steps, and lists the paths through a run.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::index::nodes::{Address, NodeTables, Operation, TableNode};
use crate::index::source::Source;

/// Over all runs. More would take long to list, and would not stay in any cache.
const MOST_PATHS: usize = 1 << 19;

pub(super) type Nodes = IndexSet<Address, FxBuildHasher>;

/// Some consecutive steps, and the nodes at which paths enter them.
pub(super) struct Run {
    /// Depths, from the root.
    pub steps: Range<usize>,
    pub entries: Nodes,
}

/// One path through a run, or to the end if that comes sooner.
pub(super) struct Path<'a, 'b> {
    /// Its first index, counted from its entry.
    pub offset: u64,
    /// The ways to place the pieces of its pool steps.
    pub ways: u64,
    pub exit: Address,
    pub labels: &'b [(TableNode<'a>, u32)],
}

/// Runs as long as they can be with `paths` paths each or, where that is too much in all, with
/// fewer. `verdict` says whether some steps may be a run, or `None` if no longer one may either.
pub(super) fn cut(
    source: Source,
    paths: usize,
    verdict: impl Fn(Range<usize>) -> Option<bool>,
) -> Option<Vec<Run>> {
    if source.tables.nodes > MOST_PATHS / 4 {
        return None;
    }
    [paths, paths / 4, paths / 16].into_iter().find_map(|paths| cut_within(source, paths, &verdict))
}

fn cut_within(
    Source { tables, root, .. }: Source,
    paths_per_run: usize,
    verdict: impl Fn(Range<usize>) -> Option<bool>,
) -> Option<Vec<Run>> {
    let is_end = |&address: &Address| matches!(tables.node(address).action, Operation::End);
    let (mut runs, mut entries) = (Vec::new(), Nodes::from_iter([root]));
    let (mut start, mut paths_left) = (0, MOST_PATHS);
    while !entries.iter().all(is_end) {
        let mut front: IndexMap<_, _, FxBuildHasher> = entries.iter().map(|&e| (e, 1)).collect();
        let mut longest = None;
        for end in start + 1.. {
            for (address, paths) in std::mem::take(&mut front) {
                let node = tables.node(address);
                let children = node.edges().map(|edge| node.child(edge));
                for child in children.chain(Some(address).filter(is_end)) {
                    *front.entry(child).or_default() += paths;
                }
            }
            let paths: usize = front.values().sum();
            let Some(may_end) = verdict(start..end) else { break };
            if paths > paths_left || (longest.is_some() && paths > paths_per_run) {
                break;
            }
            if may_end {
                longest = Some((end, front.keys().copied().collect(), paths));
            }
            if front.keys().all(is_end) {
                break;
            }
        }
        let (end, exits, paths) = longest?;
        runs.push(Run { steps: start..end, entries: std::mem::replace(&mut entries, exits) });
        (start, paths_left) = (end, paths_left - paths);
    }
    Some(runs)
}

/// Visits the paths of `steps` steps from `entry` in index order, until `visit` gives `None`.
pub(super) fn paths<'a>(
    tables: &'a NodeTables,
    entry: Address,
    steps: usize,
    mut visit: impl FnMut(Path<'a, '_>) -> Option<()>,
) -> Option<()> {
    let mut labels = Vec::new();
    let mut pending = vec![(0, None, entry, 0, 1)];
    while let Some((depth, label, exit, offset, ways)) = pending.pop() {
        labels.truncate(depth);
        labels.extend(label);
        let node = tables.node(exit);
        if labels.len() == steps || matches!(node.action, Operation::End) {
            visit(Path { offset, ways, exit, labels: &labels })?;
            continue;
        }
        pending.extend(node.edges().rev().map(|edge| {
            let (label, child) = (Some((node, node.label(edge))), node.child(edge));
            let offset = offset + ways * node.body[edge];
            (labels.len(), label, child, offset, ways * tables.ways(node, edge))
        }));
    }
    Some(())
}
