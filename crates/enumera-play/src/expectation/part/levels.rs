//! Settles states from the best exit downwards, as Dijkstra's algorithm does.
//!
//! A move *fires* at a level. One player's state is settled by its first move that fires, and the
//! other's by its last. Without chance, those levels are the values. With chance, a move fires as
//! soon as any of its outcomes is settled, so they are upper bounds that stalling cannot keep up.

use std::collections::BinaryHeap;

use super::graph::{Entering, Graph};

pub struct Levels {
    /// The states that take part, and for each move whether it stays among them.
    pub states: Vec<u32>,
    pub stays: Vec<bool>,
    entering: Entering,
    /// For each state, how many more of its moves must fire.
    awaited: Vec<u32>,
    has_fired: Vec<bool>,
    queue: BinaryHeap<(i64, u32)>,
}

/// An integer that is ordered as the float is. It is its own inverse on the bits.
fn ordered(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

impl Levels {
    pub fn new(graph: &Graph, states: Vec<u32>, stays: Vec<bool>) -> Self {
        Self {
            states,
            entering: graph.entering(|made| stays[made]),
            awaited: vec![0; graph.states()],
            has_fired: vec![false; stays.len()],
            stays,
            queue: BinaryHeap::new(),
        }
    }

    /// Each state that is settled above `floor`, with its level, from the view of the player who
    /// `is_max` or not. `level_of` gives that of a move: for one that stays, from the level of an outcome.
    pub fn settle(
        &mut self,
        graph: &Graph,
        is_max: bool,
        floor: f64,
        level_of: impl Fn(usize, Option<f64>) -> f64,
        settled: &mut Vec<(usize, f64)>,
    ) {
        let fire = |queue: &mut BinaryHeap<_>, made: usize, level: f64| {
            if level > floor {
                queue.push((ordered(level.to_bits() as i64), made as u32));
            }
        };
        for state in self.states.iter().map(|&state| state as usize) {
            let moves = graph.moves_of(state);
            self.awaited[state] =
                if graph.is_max[state] == is_max { 1 } else { moves.len() as u32 };
            self.has_fired[moves.clone()].fill(false);
            for made in moves.filter(|&made| !self.stays[made]) {
                fire(&mut self.queue, made, level_of(made, None));
            }
        }
        settled.clear();
        while let Some((level, made)) = self.queue.pop() {
            let state = graph.moves[made as usize].state as usize;
            let level = f64::from_bits(ordered(level) as u64);
            let awaited = self.awaited[state];
            self.awaited[state] = awaited.saturating_sub(1);
            if awaited != 1 {
                continue;
            }
            settled.push((state, level));
            for made in self.entering.of(state) {
                if !std::mem::replace(&mut self.has_fired[made], true) {
                    fire(&mut self.queue, made, level_of(made, Some(level)));
                }
            }
        }
    }
}
