//! Writes a diagram out as tables.

use super::product::SiteCounts;
use super::subsets::Subsets;
use super::{
    Address, BLANK_SHIFT, Cpu, DEAD, FREE_SHIFT, HEADER_WORDS, LIMBS_SHIFT, Operation, Tables,
};
use crate::base::budget::Budget;
use crate::diagram::count::Count;
use crate::diagram::{Diagram, DiagramNode, EdgeWays, Packing, PathCounts, Ranked, Semiring};
use crate::plan::Decision;
use crate::problem::{SiteKind, SiteProblem};
use crate::{Error, Result};

impl Tables {
    pub fn new(
        source: Ranked,
        problem: &SiteProblem,
        (cpu, packing): (Cpu, Packing),
        budget: &Budget,
    ) -> Result<Self> {
        let spots = problem.spots(SiteKind::Card).end;
        let spot_values = problem.sites[..spots].iter().map(|site| site.size).max().unwrap_or(1);
        let sizes = [problem.sites.len(), spots, spot_values];
        let (steps, count) = match source {
            Ranked::Diagram(diagram) => {
                return Self::of_diagram(&diagram, sizes, problem, cpu, budget);
            }
            Ranked::Product(steps, count) => (steps, count),
        };
        let tables =
            Self::of_steps((steps, EdgeWays::new(problem)), sizes, (cpu, packing), budget)?;
        if tables.count != count.into() {
            return Err(Error::internal("a product's counts from its two ends disagree"));
        }
        Ok(tables)
    }

    fn of_diagram(
        diagram: &Diagram,
        [sites, spots, spot_values]: SiteCounts,
        problem: &SiteProblem,
        cpu: Cpu,
        budget: &Budget,
    ) -> Result<Self> {
        let mut paths = PathCounts::new(diagram, problem);
        let counts = diagram.fold(&mut paths, budget)?;
        let labels = |edges: &[(u32, u32)]| {
            edges.last().map_or(0, |last| (last.0 - edges[0].0) as usize + 1)
        };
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
            let mut offset = Count::default();
            children.clear();
            for &(label, child) in edges {
                let edge = (label - first_label) as usize;
                (children.len()..=edge).for_each(|_| offset.write(count.limbs(), &mut words));
                children.resize(edge, DEAD);
                children.push(addresses[child as usize]);
                paths.add_edge(&mut offset, node, label, &counts[child as usize]);
            }
            words.extend(
                children.chunks(2).map(|two| pair(two[0], two.get(1).copied().unwrap_or(DEAD))),
            );
        }
        let actions = Vec::from_iter(diagram.decisions.iter().map(|it| Operation::of(it, spots)));
        Ok(Self {
            words: words.into(),
            root: addresses.last().copied().unwrap_or(DEAD),
            count: counts.last().cloned().unwrap_or_default().into(),
            nodes: diagram.nodes.len(),
            sites,
            spots,
            spot_values,
            subsets: Subsets::for_pools(&actions),
            actions,
            cpu,
            product: None,
        })
    }
}

impl Operation {
    pub(super) fn of(decision: &Decision, spots: usize) -> Self {
        match decision {
            Decision::Ask(question) => Operation::Ask(*question),
            Decision::OneMore(site) => Operation::OneMore(*site),
            Decision::Pool(pool) => {
                let mut mask = vec![0; spots.div_ceil(64)];
                pool.sites.ones().for_each(|site| super::take(&mut mask, site));
                Operation::Pool { value: pool.value, mask: mask.into(), most: pool.most }
            }
            Decision::End => Operation::End,
        }
    }
}
