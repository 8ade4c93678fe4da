//! The words of each block in which lanes were last lost.
//!
//! After the first few sweeps those are far fewer than the words that are still open. The new wins
//! are then found sooner from them.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::graph::{Edge, Graph};
use super::lanes::listed;
use crate::model::words::ones;

pub(super) struct RecentLosses {
    /// For each class, where the marks of its blocks start.
    starts: Vec<usize>,
    /// A bit for each word of each block.
    marks: Vec<AtomicU64>,
}

impl RecentLosses {
    pub fn new(graph: &Graph) -> Self {
        let mut end = 0;
        let starts = Vec::from_iter(graph.classes.iter().map(|class| {
            let length = class.slots.len() * class.words.div_ceil(64) as usize;
            end += length;
            end - length
        }));
        Self { starts, marks: (0..end).map(|_| AtomicU64::new(0)).collect() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.marks[..])
    }

    fn marks(&self, class: u32, image: usize, words: u32) -> &[AtomicU64] {
        let length = words.div_ceil(64) as usize;
        &self.marks[self.starts[class as usize] + image * length..][..length]
    }

    /// Takes so many `lanes` of a class's first block as its latest losses.
    pub fn note(&self, graph: &Graph, class: u32, lanes: &[u64], count: u64) {
        let (own, frame) = (graph.class(class), graph.block(class).1);
        let are_few = count < u64::from(own.words);
        let few = if are_few { listed(lanes).collect() } else { Vec::new() };
        for (image, slot) in own.slots.clone().map(|it| graph.slots[it as usize]).enumerate() {
            let marks = self.marks(class, image, own.words);
            for (first, marks) in (0..).step_by(64).zip(marks) {
                let all = u64::MAX >> (first + 64u32).saturating_sub(own.words);
                marks.store(if are_few { 0 } else { all }, Relaxed);
            }
            let images = (image > 0).then(|| graph.plan.lanes.images(frame, slot.member));
            for &lane in &few {
                let word = images.map_or(lane, |images| images[lane] as usize) / 64;
                marks[word / 64].store(marks[word / 64].load(Relaxed) | 1 << (word % 64), Relaxed);
            }
        }
    }

    /// How many words of an edge's target may have some, and which.
    #[inline(always)]
    pub fn words(&self, edge: &Edge) -> (usize, impl Iterator<Item = usize> + use<'_>) {
        let marks = self.marks(edge.class, edge.image.into(), edge.transfer.target_words);
        let count = marks.iter().map(|marks| marks.load(Relaxed).count_ones() as usize).sum();
        let each = (0..).step_by(64).zip(marks);
        (count, each.flat_map(|(first, it)| ones(it.load(Relaxed)).map(move |bit| first + bit)))
    }
}
