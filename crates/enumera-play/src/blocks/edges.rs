//! Gives blocks their edges.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::graph::{Edge, Graph, Moves, Slot, VOID};
use super::lanes::has_any;
use super::plan::Departure;
use super::word_program::Scratch;
use crate::Result;
use crate::base::budget::Budget;

/// The blocks whose moves one thread finds at once.
const BLOCKS_A_JOB: usize = 64;

/// A block's moves, each with the number of its mask, and those masks end to end.
type Departures = (Vec<(Departure, Option<u16>)>, Vec<u64>);

impl Graph {
    /// Finds the edges of some classes that are in memory. Gives the new classes that those lead to.
    pub(super) fn add_edges(&mut self, classes: Vec<u32>, budget: &Budget) -> Result<Vec<u32>> {
        let jobs = classes.par_chunks(BLOCKS_A_JOB.min(classes.len().div_ceil(8)).max(1));
        let jobs: Vec<_> =
            jobs.map_init(Scratch::default, |scratch, own| self.departures(own, scratch)).collect();
        let (mut found, mut key) = (Vec::new(), Vec::new());
        for (blocks, ends) in jobs {
            for (departures, masks) in blocks {
                let mut edges = Vec::with_capacity(departures.len());
                for (Departure { bundle, transfer, end, .. }, mask) in departures {
                    key.clear();
                    key.extend(&ends[end..][..self.plan.width()]);
                    key.push(transfer.target_frame.into());
                    let slot = self.intern(&key)?;
                    edges.push((slot, transfer, bundle, mask));
                }
                found.push((edges, masks));
            }
        }
        let new = self.judge_new_classes(budget)?;
        for (class, (edges, masks)) in classes.into_iter().zip(found) {
            let words = self.class(class).words;
            self.work += 150 * edges.len() as u64 + self.plan.masks.cost(words as usize);
            let mut edges =
                Vec::from_iter(edges.into_iter().map(|(slot, transfer, bundle, mask)| {
                    let Slot { address, class, .. } = self.slots[slot as usize];
                    Edge {
                        transfer,
                        address,
                        class,
                        image: (slot - self.class(class).slots.start) as u8,
                        entry: bundle.entry,
                        mask,
                        again: bundle.again,
                    }
                }));
            edges.retain(|edge| edge.address != VOID);
            edges.sort_by_key(|edge| (edge.mask, edge.transfer.len()));
            self.other_bytes += size_of_val(&edges[..]) + size_of_val(&masks[..]) + 16;
            self.classes[class as usize].moves =
                Some(Moves { edges: edges.into(), masks: masks.into() });
        }
        Ok(new)
    }

    /// Those of each class's first block, and the outer parts at their ends.
    fn departures(&self, classes: &[u32], scratch: &mut Scratch) -> (Vec<Departures>, Vec<u64>) {
        let blocks = Vec::from_iter(classes.iter().map(|&class| self.block(class)));
        let (all, ends) = self.plan.departures(&blocks, scratch);
        let mut all = all.into_iter().peekable();
        let each = classes.iter().enumerate().map(|(source, &class)| {
            let own = Vec::from_iter(std::iter::from_fn(|| all.next_if(|it| it.source == source)));
            let [first, second] = self.planes(self.first_slot(class));
            let valid = first.iter().zip(second).map(|(a, b)| a.load(Relaxed) | b.load(Relaxed));
            let valid = Vec::from_iter(valid);
            let needs_masks = own.iter().any(|departure| departure.bundle.mask.is_some());
            let masks = needs_masks
                .then(|| self.plan.run(&self.plan.masks, blocks[source], &valid, scratch));
            let (masks, mut kept, mut departures) =
                (masks.unwrap_or_default(), Vec::new(), Vec::new());
            for departure in own {
                let mask = departure
                    .bundle
                    .mask
                    .map(|it| &masks[it as usize * valid.len()..][..valid.len()]);
                match mask.filter(|&mask| *mask != *valid) {
                    None => departures.push((departure, None)),
                    Some(mask) if !has_any(mask) => {}
                    Some(mask) => {
                        let known = kept.iter().position(|&own| own == mask);
                        kept.extend(known.is_none().then_some(mask));
                        departures.push((departure, Some(known.unwrap_or(kept.len() - 1) as u16)));
                    }
                }
            }
            (departures, kept.concat())
        });
        (each.collect(), ends)
    }
}
