//! Writes a reduced diagram out as [`NodeTables`], giving each edge the number of indices before it.

use num_bigint::BigUint;

use super::nodes::{
    Address, BLANK_SHIFT, DEAD, FREE_SHIFT, HEADER_WORDS, LIMBS_SHIFT, NodeTables, Operation,
    SiteCounts, subsets_for,
};
use crate::base::cpu::Cpu;
use crate::diagram::{Count, Diagram, DiagramNode, EdgeWays};
use crate::{Budget, Result};

/// Also gives the count.
pub(super) fn flatten(
    diagram: &Diagram,
    mut ways: EdgeWays,
    [sites, spots, spot_values]: SiteCounts,
    cpu: Cpu,
    budget: &Budget,
) -> Result<(NodeTables, BigUint)> {
    let counts = diagram.path_counts(&mut ways, budget)?;
    let labels =
        |edges: &[(u32, u32)]| edges.last().map_or(0, |last| (last.0 - edges[0].0) as usize + 1);
    let length = |(node, count): (&DiagramNode, &Count)| {
        let labels = labels(diagram.edges(node));
        HEADER_WORDS + labels * count.limbs() + labels.div_ceil(2)
    };
    let length: usize = diagram.nodes.iter().zip(&counts).map(length).sum();
    let count_bytes: usize = counts
        .iter()
        .map(|count| size_of::<Count>() + size_of::<Address>() + count.heap_bytes())
        .sum();
    // Addresses have 32 bits: past those, no limit is large enough.
    let bytes = diagram.bytes()
        + count_bytes
        + if length >= DEAD as usize { usize::MAX / 2 } else { 8 * length };
    budget.check(bytes)?;

    let (mut words, mut addresses) = (Vec::<u64>::with_capacity(length), Vec::<Address>::new());
    let mut children = Vec::new();
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    for (node, count) in diagram.nodes.iter().zip(&counts) {
        if addresses.len() % 1024 == 1023 {
            budget.check(bytes)?;
        }
        let edges = diagram.edges(node);
        let first_label = edges.first().map_or(0, |edge| edge.0);
        let is_blank = match *edges {
            [(0, child)] => words[addresses[child as usize] as usize] >> BLANK_SHIFT & 1 == 1,
            _ => edges.is_empty(),
        };
        addresses.push(words.len() as Address);
        words.push(
            u64::from(node.decision)
                | u64::from(node.free.unwrap_or(0)) << FREE_SHIFT
                | u64::from(is_blank) << BLANK_SHIFT
                | (count.limbs() as u64) << LIMBS_SHIFT,
        );
        words.push(pair(first_label, labels(edges) as u32));
        let factor = ways.factor(&diagram.decisions[node.decision as usize]).at(node.free);
        let mut offset = Count::ZERO;
        children.clear();
        for &(label, child) in edges {
            let edge = (label - first_label) as usize;
            (children.len()..=edge).for_each(|_| offset.write(count.limbs(), &mut words));
            children.resize(edge, DEAD);
            children.push(addresses[child as usize]);
            ways.add(&mut offset, &counts[child as usize], factor, label);
        }
        words.extend(
            children.chunks(2).map(|two| pair(two[0], two.get(1).copied().unwrap_or(DEAD))),
        );
    }
    let actions = Vec::from_iter(diagram.decisions.iter().map(|it| Operation::of(it, spots)));
    let count = BigUint::from(counts.last().cloned().unwrap_or_default());
    let tables = NodeTables {
        words: words.into(),
        root: addresses.last().copied().unwrap_or(DEAD),
        limbs: count.iter_u64_digits().len(),
        nodes: diagram.nodes.len(),
        sites,
        spots,
        spot_values,
        subsets: subsets_for(&actions),
        actions,
        cpu,
    };
    Ok((tables, count))
}
