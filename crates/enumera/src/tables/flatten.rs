//! From the graph to tables, bottom up: drops dead nodes, merges equal ones, and counts.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::subsets::Subsets;
use super::{Action, Address, BLANK_SHIFT, Cpu, DEAD, FREE_SHIFT, LIMBS_SHIFT, Tables};
use crate::Result;
use crate::budget::Budget;
use crate::diagram::Collector;
use crate::diagram::count::{Binomials, Count};
use crate::diagram::graph::Graph;
use crate::plan::Decision;
use crate::problem::{Problem, SiteKind};

impl Tables {
    pub fn new(mut graph: Graph, problem: &Problem, cpu: Cpu, budget: &Budget) -> Result<Self> {
        let mut words = Vec::<u64>::new();
        let mut known = HashTable::<(u32, Address)>::new();
        let mut addresses = vec![DEAD; graph.numbers as usize];
        let mut completions = vec![Count::default(); graph.numbers as usize];
        let mut heap_bytes = completions.len() * (size_of::<Count>() + size_of::<Address>());
        let mut binomials = Binomials::default();
        let (mut offsets, mut children) = (Vec::new(), Vec::<Address>::new());
        let (total, mut checked_capacity) = (graph.nodes.len(), 0);
        while let Some(node) = graph.nodes.pop() {
            if graph.nodes.len().is_multiple_of(1024) || words.capacity() > checked_capacity {
                checked_capacity = words.capacity();
                // Addresses have 32 bits: near the end of those, no limit is large enough.
                let table_bytes = if words.len() > DEAD as usize / 2 {
                    usize::MAX / 2
                } else {
                    words.capacity() * 8
                };
                budget.set_steps(total - graph.nodes.len(), total);
                budget.check(graph.bytes() + heap_bytes + table_bytes + known.capacity() * 11)?;
            }
            let mut count = if node.is_accepted { Count::ONE } else { Count::default() };
            let mut first_label = None;
            offsets.clear();
            children.clear();
            for (label, child) in graph.edges.drain(graph.edges.len() - node.edges as usize..) {
                if addresses[child as usize] != DEAD {
                    let edge = (label - *first_label.get_or_insert(label)) as usize;
                    offsets.resize(edge + 1, count.clone());
                    children.resize(edge, DEAD);
                    children.push(addresses[child as usize]);
                    let ways =
                        node.free.map_or(&Count::ONE, |free| binomials.get(free.into(), label));
                    count.add_product(&completions[child as usize], ways);
                }
            }
            if count == Count::default() {
                continue;
            }

            let start = words.len();
            let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
            let is_blank = match children[..] {
                [child] => first_label == Some(0) && words[child as usize] >> BLANK_SHIFT & 1 == 1,
                _ => children.is_empty(),
            };
            words.push(
                u64::from(node.decision)
                    | u64::from(node.free.unwrap_or(0)) << FREE_SHIFT
                    | u64::from(is_blank) << BLANK_SHIFT
                    | (count.limbs() as u64) << LIMBS_SHIFT,
            );
            words.push(pair(first_label.unwrap_or(0), children.len() as u32));
            offsets.iter().for_each(|offset| offset.write(count.limbs(), &mut words));
            words.extend(
                children.chunks(2).map(|two| pair(two[0], two.get(1).copied().unwrap_or(DEAD))),
            );
            let new = &words[start..];
            let hash = FxBuildHasher.hash_one(new) as u32;
            let is_same =
                |old: &(u32, Address)| old.0 == hash && words[old.1 as usize..].starts_with(new);
            let entry = known.entry(pair(hash, hash), is_same, |old| pair(old.0, old.0));
            let address = entry.or_insert((hash, start as Address)).get().1;
            if address as usize != start {
                words.truncate(start);
            }
            heap_bytes += count.heap_bytes();
            addresses[node.number as usize] = address;
            completions[node.number as usize] = count;
        }
        words.shrink_to_fit();

        let spots = problem.spots(SiteKind::Card).end;
        Ok(Self {
            words,
            root: addresses.first().copied().unwrap_or(DEAD),
            count: completions.first().cloned().unwrap_or_default().into(),
            nodes: known.len(),
            sites: problem.sites.len(),
            spots,
            spot_values: problem.sites[..spots].iter().map(|site| site.size).max().unwrap_or(1),
            subsets: Subsets::new(graph.decisions.iter().filter_map(|decision| match decision {
                Decision::Pool(pool) => Some((pool.sites.count_ones(..), pool.most as usize)),
                _ => None,
            })),
            actions: graph.decisions.iter().map(|decision| action(decision, spots)).collect(),
            cpu,
        })
    }
}

fn action(decision: &Decision, spots: usize) -> Action {
    match decision {
        Decision::Ask(question) => Action::Ask(*question),
        Decision::OneMore(site) => Action::OneMore(*site),
        Decision::Pool(pool) => {
            let mut mask = vec![0; spots.div_ceil(64)];
            pool.sites.ones().for_each(|site| super::take(&mut mask, site));
            Action::Pool { value: pool.value, mask: mask.into(), most: pool.most }
        }
        Decision::End => Action::End,
    }
}
