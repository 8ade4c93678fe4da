//! Brings every path of a graph before a circuit, at almost no cost for each.
//!
//! The graph is cut at one level. The positions through a node there are each half-path on one side
//! with each on the other. Those of the side that has more fill the lanes of a batch, once. Each of
//! the others then sets its own bits in all the lanes, and the circuit runs.

use std::ops::Range;

use enumera_play::moves::expansion::{BATCH, first_lanes};

use super::graph::{Direction, Graph, Visitor};
use super::judge::{Batch, Judge};
use crate::BigUint;

/// About how many nanoseconds it takes to walk half a path.
const WALK_COST: u64 = 60;
/// The most half-paths that one task sets against its lanes.
const MOST_ROUNDS: u64 = 64;

pub struct Sweep {
    graph: Graph,
    level: usize,
    /// By site and choice, the registers that are on.
    registers: Vec<Vec<Vec<u32>>>,
    /// Those that are on throughout: the fixed digits of a var that has open ones.
    fixed: Vec<u32>,
    /// In nanoseconds of one thread.
    pub cost: u64,
}

pub struct Task {
    node: usize,
    /// The side that fills the lanes.
    direction: Direction,
    lanes: Range<u64>,
    rounds: Range<u64>,
}

/// Sets each half-path's bits in its own lane.
struct Slicer<'a, 'b> {
    registers: &'a [Vec<Vec<u32>>],
    batch: &'a mut Batch<'b>,
    first: u64,
}

/// Sets each half-path's bits in all the lanes, and has them judged.
struct Broadcaster<'a, 'b> {
    registers: &'a [Vec<Vec<u32>>],
    batch: &'a mut Batch<'b>,
}

impl Sweep {
    pub fn new(graph: Graph, judge: &Judge) -> Self {
        let node_cost = |[a, b]: [u64; 2]| {
            let rounds = a.max(b).div_ceil(BATCH as u64).saturating_mul(a.min(b));
            let walks = if rounds > 0 { a.max(b).saturating_mul(WALK_COST) } else { 0 };
            rounds.saturating_mul(judge.cost() + WALK_COST).saturating_add(walks)
        };
        let cost = |level| graph.paths_at(level).map(node_cost).fold(0, u64::saturating_add);
        let (cost, level) =
            (0..=graph.sites.len()).map(|level| (cost(level), level)).min().unwrap_or_default();
        let registers = graph.sites.iter().map(|site| {
            site.values
                .iter()
                .map(|&value| judge.program.registers_of(site.column, value).collect())
                .collect()
        });
        let fixed = graph
            .fixed
            .iter()
            .flat_map(|&(column, value)| judge.program.registers_of(column, value));
        Self { registers: registers.collect(), fixed: fixed.collect(), graph, level, cost }
    }

    /// Each with its cost.
    pub fn tasks(&self, judge: &Judge) -> impl Iterator<Item = (Task, u64)> {
        let pieces = |end: u64, size: u64| {
            (0..end).step_by(size as usize).map(move |start| start..end.min(start + size))
        };
        let tasks = self.graph.paths_at(self.level).enumerate().flat_map(
            move |(node, [forward, backward])| {
                let direction =
                    if forward >= backward { Direction::Forward } else { Direction::Backward };
                pieces(forward.min(backward), MOST_ROUNDS).flat_map(move |rounds| {
                    pieces(forward.max(backward), BATCH as u64).map(move |lanes| Task {
                        node,
                        direction,
                        lanes,
                        rounds: rounds.clone(),
                    })
                })
            },
        );
        tasks.map(|task| {
            let cost =
                (task.rounds.end - task.rounds.start) * judge.cost() + BATCH as u64 * WALK_COST;
            (task, cost)
        })
    }

    pub fn run(&self, Task { node, direction, lanes, rounds }: &Task, batch: &mut Batch) {
        let (node, registers) = ((self.level, *node), &self.registers[..]);
        let other =
            if *direction == Direction::Forward { Direction::Backward } else { Direction::Forward };
        batch.clear();
        for &register in &self.fixed {
            batch.inputs[register as usize].fill(u64::MAX);
        }
        self.graph.walk(
            *direction,
            node,
            lanes,
            &mut Slicer { registers, batch, first: lanes.start },
        );
        self.graph.walk(other, node, rounds, &mut Broadcaster { registers, batch });
    }
}

impl Visitor for Slicer<'_, '_> {
    fn enter(&mut self, site: usize, choice: usize, paths: Range<u64>) {
        for &register in &self.registers[site][choice] {
            let [before, through] =
                [paths.start, paths.end].map(|end| first_lanes((end - self.first) as usize));
            let lanes = &mut self.batch.inputs[register as usize];
            *lanes = std::array::from_fn(|word| lanes[word] | through[word] & !before[word]);
        }
    }

    fn leave(&mut self, _: usize, _: usize) {}

    fn arrive(&mut self, path: u64, weight: &BigUint) {
        self.batch.add((path - self.first) as usize, weight);
    }
}

impl Broadcaster<'_, '_> {
    fn set(&mut self, site: usize, choice: usize, word: u64) {
        for &register in &self.registers[site][choice] {
            self.batch.inputs[register as usize].fill(word);
        }
    }
}

impl Visitor for Broadcaster<'_, '_> {
    fn enter(&mut self, site: usize, choice: usize, _: Range<u64>) {
        self.set(site, choice, u64::MAX);
    }

    fn leave(&mut self, site: usize, choice: usize) {
        self.set(site, choice, 0);
    }

    fn arrive(&mut self, _: u64, weight: &BigUint) {
        self.batch.judge(weight);
    }
}
