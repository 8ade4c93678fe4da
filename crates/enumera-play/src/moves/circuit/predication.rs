//! Traces a step that may do nothing as one way with conditional changes, in the place of many ways.
//!
//! A circuit that lists every move likes constant patches. One that makes a single move in each of
//! many games likes few ways and few gates, since a change costs it the same either way.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::gates::{Gate, Gates, Signal};
use super::tracer::{GuardedMove, Tracer};
use crate::model::game::MoveStep;
use crate::model::term::{StepId, Term};

/// Factoring and the test for exclusion take the square of this.
const MOST_CUBES: usize = 64;

/// Signals that are all on.
type Cube = Vec<Signal>;

impl Gates {
    /// The inputs of the tree of ANDs that ends in a signal.
    pub fn conjuncts(&self, signal: Signal) -> Cube {
        const MOST: usize = 32;
        let (mut pending, mut cube) = (vec![signal], Vec::new());
        while let Some(signal) = pending.pop() {
            match self.gate(signal.gate()) {
                Gate::And(a, b) if !signal.is_inverted() && pending.len() + cube.len() < MOST => {
                    pending.extend([a, b])
                }
                _ if signal == Signal::ON => {}
                _ => cube.push(signal),
            }
        }
        cube.sort_unstable();
        cube.dedup();
        cube
    }

    /// Each signal as a cube, with what the most of them share first.
    fn cubes(&self, signals: &[Signal]) -> Vec<Cube> {
        let mut cubes = Vec::from_iter(signals.iter().map(|&signal| self.conjuncts(signal)));
        let uses = uses_in(&cubes);
        cubes.iter_mut().for_each(|cube| cube.sort_by_key(|signal| Reverse(uses[signal])));
        cubes
    }

    /// Whether any cube holds, with what they share taken out, as in Horner's rule. Lines of pieces
    /// that begin on neighbouring cells then share most of their gates.
    fn factored(&mut self, mut cubes: Vec<Cube>) -> Signal {
        let Some(first) = cubes.first() else { return Signal::OFF };
        let uses = uses_in(&cubes);
        let common =
            Cube::from_iter(first.iter().copied().filter(|signal| uses[signal] == cubes.len()));
        cubes.iter_mut().for_each(|cube| cube.retain(|signal| !common.contains(signal)));
        let shared = cubes.iter().flatten().copied().filter(|signal| uses[signal] > 1);
        let rest = match shared.max_by_key(|&signal| (uses[&signal], signal)) {
            _ if cubes.iter().any(Vec::is_empty) => Signal::ON,
            Some(signal) => {
                let (with, without) = cubes.into_iter().partition(|cube| cube.contains(&signal));
                let (with, without) = (self.factored(with), self.factored(without));
                self.or(with, without)
            }
            None => {
                let each = Vec::from_iter(cubes.into_iter().map(|cube| self.all(cube)));
                self.any(each)
            }
        };
        let common = self.all(common);
        self.and(common, rest)
    }
}

fn uses_in(cubes: &[Cube]) -> FxHashMap<Signal, usize> {
    let mut uses = FxHashMap::default();
    cubes.iter().flatten().for_each(|&signal| *uses.entry(signal).or_default() += 1);
    uses
}

impl Tracer<'_> {
    /// Whether any of some guards is on.
    pub fn any_guard(&mut self, mut guards: Vec<Signal>) -> Signal {
        guards.retain(|&guard| guard != Signal::OFF);
        if !self.predicates
            || !(2..=MOST_CUBES).contains(&guards.len())
            || !self.spend(16 * guards.len())
        {
            return self.gates.any(guards);
        }
        let cubes = self.gates.cubes(&guards);
        self.gates.factored(cubes)
    }

    /// The ways after `step if condition else []`, if they exclude one another and change only cells.
    pub fn predicated(&mut self, id: StepId, way: &GuardedMove) -> Option<Vec<GuardedMove>> {
        let (steps, terms) = (&self.interpreter.game().steps, &self.interpreter.definition.terms);
        let MoveStep::If { condition, then, otherwise } = steps[id] else { return None };
        if steps[otherwise] != MoveStep::Sequence(Vec::new()) {
            return None;
        }
        let never_fails = terms[condition] == Term::Can(then) && self.frozen.is_none();
        let applies = match never_fails {
            true => Signal::ON,
            false => self.read(way, |tracer, seen| tracer.holds(seen, condition)),
        };
        let local = self.assume(GuardedMove { guard: Signal::ON, ..way.clone() }, applies);
        let cases = local.map_or(Vec::new(), |local| self.trace(then, local, false));
        let excludes = |a: &GuardedMove, b: &GuardedMove| {
            a.facts.excludes(&b.facts, &self.gates, &self.premises)
        };
        if cases.len() > MOST_CUBES
            || cases.iter().any(|case| case.again != way.again || case.numbers != way.numbers)
            || !(0..cases.len())
                .all(|at| cases[..at].iter().all(|other| excludes(&cases[at], other)))
        {
            return None;
        }
        let guards = Vec::from_iter(cases.iter().map(|case| case.guard));
        let (cubes, mut merged) = (self.gates.cubes(&guards), way.clone());
        // For each cell and piece, the cubes in which it comes and those in which it goes.
        let mut changes = BTreeMap::<usize, BTreeMap<usize, [Vec<Cube>; 2]>>::new();
        for (case, cube) in cases.iter().zip(cubes) {
            for (&cell, after) in
                case.cells.iter().filter(|(cell, after)| way.cells.get(cell) != Some(after))
            {
                let before = self.occupants(way, cell);
                for &(piece, _) in before.iter().chain(after.iter()) {
                    let [old, new] =
                        [&before, after].map(|it| self.settled(case, signal_of(it, piece)));
                    let lists = changes.entry(cell).or_default().entry(piece).or_default();
                    for (list, [was, is]) in lists.iter_mut().zip([[old, new], [!old, !new]]) {
                        let cube = Cube::from_iter(
                            cube.iter().copied().chain((is != Signal::ON).then_some(is)),
                        );
                        if was != Signal::ON
                            && is != Signal::OFF
                            && was != is
                            && !list.contains(&cube)
                        {
                            list.push(cube);
                        }
                    }
                }
            }
        }
        for (cell, pieces) in changes {
            let (before, mut after) = (self.occupants(way, cell), Vec::new());
            for (piece, lists) in pieces {
                self.spend(16 * (lists[0].len() + lists[1].len()));
                let [comes, goes] = lists.map(|cubes| self.gates.factored(cubes));
                let stays = self.gates.and(signal_of(&before, piece), !goes);
                after.push((piece, self.gates.or(stays, comes)));
            }
            merged.cells.insert(cell, after.into());
        }
        let succeeds = if never_fails { Signal::ON } else { self.any_guard(guards) };
        let passes = self.gates.or(!applies, succeeds);
        Some(Vec::from_iter(self.assume(merged, passes)))
    }
}

/// Whether a piece is among the occupants of a cell.
pub fn signal_of(occupants: &[(usize, Signal)], piece: usize) -> Signal {
    occupants.iter().find(|occupant| occupant.0 == piece).map_or(Signal::OFF, |occupant| occupant.1)
}
