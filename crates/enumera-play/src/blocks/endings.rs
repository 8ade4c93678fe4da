//! Counts the moves of a graph whose positions are all found, and gives the finished games their values.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Between, Edge, Graph, VOID};
use super::lanes::{count, has_any, intersect, subtract, unite};
use super::states::{SEEN, TO_LOST, TO_WON};
use super::transfer::{Sources, Transfer};
use super::word_program::Scratch;
use crate::Result;
use crate::base::budget::Budget;

/// The classes of positions in which play goes on, and their moves.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub unfinished: u64,
    pub moves: u64,
}

/// Whether two transfers, known by their addresses, share a pair of lanes.
#[derive(Default)]
struct Overlaps(RwLock<FxHashMap<[usize; 2], bool>>);

impl Overlaps {
    fn between(&self, a: &Arc<Transfer>, b: &Arc<Transfer>) -> bool {
        let key = [a, b].map(|transfer| Arc::as_ptr(transfer).addr());
        if let Some(&known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return known;
        }
        let (fewer, more) = if a.len() < b.len() { (a, b) } else { (b, a) };
        let (mut pairs, mut overlaps) = (FxHashSet::default(), false);
        fewer.for_each_pair(|source, target| _ = pairs.insert((source, target)));
        more.for_each_pair(|source, target| overlaps |= pairs.contains(&(source, target)));
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, overlaps);
        overlaps
    }

    fn among(&self, edges: &[&Edge]) -> bool {
        let mut each = edges.iter().enumerate();
        each.any(|(at, a)| edges[..at].iter().any(|b| self.between(&a.transfer, &b.transfer)))
    }
}

impl Graph {
    /// The classes that are not void.
    pub(super) fn stored_classes(&self) -> Vec<u32> {
        (0..self.classes.len() as u32).filter(|&it| self.first_slot(it).address != VOID).collect()
    }

    /// Also notes which lanes have no legal move.
    pub(super) fn count_moves(&mut self, budget: &Budget, between: Between) -> Result<Totals> {
        let (mut classes, overlaps, mut totals) =
            (self.stored_classes(), Overlaps::default(), Totals::default());
        classes.retain(|&class| self.class(class).moves.is_some());
        for round in self.rounds(&classes, false) {
            self.load(round, true, 0, budget)?;
            let each = |room: &mut _, &class: &u32| self.moves_of(class, &overlaps, room);
            let counted: Vec<_> = round.par_iter().map_init(Default::default, each).collect();
            for (&class, (own, stuck)) in round.iter().zip(counted) {
                totals.unfinished += own.unfinished;
                totals.moves += own.moves;
                self.set_exceptions(class, stuck);
            }
            between(self, budget.check(self.bytes()))?;
        }
        Ok(totals)
    }

    fn set_exceptions(&mut self, class: u32, lanes: Vec<u64>) {
        let new = has_any(&lanes).then(|| lanes.into_boxed_slice());
        let bytes = |lanes: &Option<Box<[u64]>>| lanes.as_deref().map_or(0, size_of_val);
        self.other_bytes += bytes(&new);
        self.other_bytes -=
            bytes(&std::mem::replace(&mut self.classes[class as usize].exceptions, new));
    }

    /// The totals of a class, and its lanes that are stuck.
    fn moves_of(
        &self,
        class: u32,
        overlaps: &Overlaps,
        (scratch, sources): &mut (Scratch, Sources),
    ) -> (Totals, Vec<u64>) {
        let (own, mut counted) = (self.class(class), self.lanes_in(self.first_slot(class), SEEN));
        let mut stuck = self.plan.run(&self.plan.progress, self.block(class), &counted, scratch);
        subtract(&mut counted, &stuck[own.words as usize..]);
        intersect(&mut counted, self.representatives(class));
        stuck.truncate(counted.len());
        let mut has_moves = vec![0; counted.len()];
        let mut pull = |lanes: &[u64], edge: &Edge, has_moves: &mut [u64]| {
            sources.choose(lanes, own.mask(edge));
            edge.transfer.pull::<true, 2>(sources, self.target(edge), |[a, b]| a | b, has_moves)
        };
        let mut moves = 0;
        let mut by_target = Vec::from_iter(own.edges());
        by_target.sort_by_key(|edge| edge.address);
        for edges in by_target.chunk_by(|a, b| a.address == b.address) {
            let mut sum = 0;
            for edge in edges {
                let pairs = pull(&counted, edge, &mut has_moves);
                self.note_move(edge, pairs > 0);
                sum += pairs;
            }
            moves += if overlaps.among(edges) {
                self.distinct_moves(class, edges, &counted)
            } else {
                sum
            };
        }
        let unfinished = count(&has_moves);
        subtract(&mut stuck, &has_moves);
        // Those that were not counted may have moves too.
        let mut others = stuck.clone();
        subtract(&mut others, &counted);
        for edge in own.edges().iter().filter(|_| has_any(&others)) {
            pull(&others, edge, &mut has_moves);
        }
        subtract(&mut stuck, &has_moves);
        (Totals { unfinished, moves }, stuck)
    }

    /// For edges to one block of which several may make the same move.
    fn distinct_moves(&self, class: u32, edges: &[&Edge], sources: &[u64]) -> u64 {
        let has = |lanes: &[u64], lane: usize| lanes[lane / 64] >> (lane % 64) & 1 == 1;
        let [first, second] = self.target(edges[0]);
        let valid = Vec::from_iter(
            first.iter().zip(second).map(|(a, b)| a.load(Relaxed) | b.load(Relaxed)),
        );
        let mut pairs = Vec::new();
        for edge in edges {
            let mask = self.class(class).mask(edge).unwrap_or(sources);
            edge.transfer.for_each_pair(|source, target| {
                if has(sources, source) && has(mask, source) && has(&valid, target) {
                    pairs.push((source as u64) << 32 | target as u64);
                }
            });
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs.len() as u64
    }

    /// Changes the states to those of values: open, unless the game is over.
    pub(super) fn value_endings(&mut self, budget: &Budget, between: Between) -> Result<()> {
        let classes = self.stored_classes();
        for round in self.rounds(&classes, false) {
            self.load(round, false, 0, budget)?;
            let each = |scratch: &mut Scratch, &class: &u32| self.value_class(class, scratch);
            let draws: Vec<_> = round.par_iter().map_init(Scratch::default, each).collect();
            round.iter().zip(draws).for_each(|(&class, draws)| self.set_exceptions(class, draws));
            self.valued = round[round.len() - 1] as usize + 1;
            between(self, budget.check(self.bytes()))?;
        }
        Ok(())
    }

    /// Gives the lanes in which the game has ended in a draw.
    fn value_class(&self, class: u32, scratch: &mut Scratch) -> Vec<u64> {
        let (own, plan, block) = (self.class(class), &self.plan, self.block(class));
        let (present, words) = (self.lanes_in(self.first_slot(class), SEEN), own.words as usize);
        for &slot in &self.slots[own.slots.start as usize..own.slots.end as usize] {
            let [first, second] = self.planes(slot);
            first
                .iter()
                .zip(second)
                .for_each(|(first, second)| second.store(first.load(Relaxed), Relaxed));
        }
        let stuck = own.exceptions.as_deref().map_or(vec![0; words], Vec::from);
        let mut finished =
            plan.run(&plan.progress, block, &present, scratch)[words..2 * words].to_vec();
        unite(&mut finished, &stuck);
        let verdicts = plan.run(&plan.verdicts, block, &finished, scratch);
        for (output, change) in [TO_WON, TO_LOST].into_iter().enumerate() {
            let lanes = Vec::from_iter((0..words).map(|at| {
                let [with_moves, when_stuck] =
                    [output, output + 2].map(|it| verdicts[it * words + at]);
                with_moves & !stuck[at] | when_stuck & stuck[at]
            }));
            self.set(class, &lanes, change);
            subtract(&mut finished, &lanes);
        }
        finished
    }
}
