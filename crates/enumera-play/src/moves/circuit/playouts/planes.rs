//! The bits of a game's state: those of its position, and of the large counts that rules read.
//!
//! To count the discs of each colour takes more gates than all the rest of Connect Four. So a count
//! that the turn or a rule reads is kept beside the position, and each move corrects it.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use crate::model::term::{Term, TermId};
use crate::moves::circuit::gates::{Gate, Signal};
use crate::moves::circuit::numbers::Sliced;
use crate::moves::circuit::predication::signal_of;
use crate::moves::circuit::terms::FEW_CELLS;
use crate::moves::circuit::tracer::{GuardedMove, Tracer};
use crate::moves::interpreter::MoveInterpreter;

pub struct Planes {
    /// The input of each plane.
    pub signals: Vec<Signal>,
    /// Its word and its bit. The words after those of a position are the counts.
    places: Vec<(usize, u32)>,
    counts: Vec<(TermId, Sliced)>,
}

/// The new value of each plane that a way may change, by the plane's input.
pub type Changes = BTreeMap<Signal, Signal>;

impl Planes {
    pub fn new(tracer: &Tracer) -> Planes {
        let cells = tracer.cells.iter().flat_map(|occupants| occupants.iter().map(|it| it.1));
        let signals =
            Vec::from_iter(cells.chain(tracer.numbers.iter().flat_map(|it| it.bits.clone())));
        let place = |signal: &Signal| match tracer.gates.gate(signal.gate()) {
            Gate::Input { word, bit } => (word, bit),
            _ => (0, 0),
        };
        Planes { places: signals.iter().map(place).collect(), signals, counts: Vec::new() }
    }

    /// `None` if there is no count to keep.
    pub fn with_counts(mut self, tracer: &mut Tracer) -> Option<Planes> {
        let (definition, cells) = (&*tracer.interpreter.definition, tracer.cells.len());
        let mut terms =
            IndexSet::<TermId>::from_iter(definition.rules.iter().map(|rule| rule.term));
        terms.insert(tracer.interpreter.game().turn);
        let mut next = 0;
        while let Some(&term) = terms.get_index(next) {
            definition.terms[term].for_each_part(|part| _ = terms.insert(part));
            next += 1;
            let Term::Count(pieces, places) = &definition.terms[term] else { continue };
            let (most, is_vacant) =
                (places.count_ones(..), pieces.contains(definition.supplies.len()));
            let can_hold =
                |cell: usize| is_vacant || tracer.cells[cell].iter().any(|it| pieces[it.0]);
            if most > FEW_CELLS && places.maximum() < Some(cells) && places.ones().any(can_hold) {
                let word = tracer.interpreter.layout.width() + self.counts.len();
                let bits = Vec::from_iter(
                    (0..=most.ilog2()).map(|bit| tracer.gates.input(word, word, bit)),
                );
                self.places.extend((0..bits.len() as u32).map(|bit| (word, bit)));
                self.signals.extend(&bits);
                let count = Sliced { offset: 0, bits, most: most as i128 };
                tracer.counts.insert(term, count.clone());
                self.counts.push((term, count));
            }
        }
        (!self.counts.is_empty()).then_some(self)
    }

    /// The first word that is free for other inputs.
    pub fn words(&self, tracer: &Tracer) -> usize {
        tracer.interpreter.layout.width() + self.counts.len()
    }

    /// `None` if the way changes a count by more than a constant.
    pub fn changes(&self, tracer: &mut Tracer, way: &GuardedMove) -> Option<Changes> {
        let mut changes = Changes::new();
        for (&cell, after) in &way.cells {
            changes.extend(
                tracer.cells[cell].iter().map(|&(piece, old)| (old, signal_of(after, piece))),
            );
        }
        let cells = tracer.cells.len();
        let mut numbers = Vec::from_iter(
            way.numbers
                .iter()
                .map(|(column, new)| (tracer.numbers[column - cells].clone(), new.clone())),
        );
        for (term, old) in &self.counts {
            let new = Some(tracer.value(way, *term).0).filter(|new| new.bits == old.bits)?;
            numbers.push((old.clone(), new));
        }
        for (old, new) in numbers {
            // The way's guard keeps the number in range, so the sum can wrap around.
            let (addend, mut carry) = (new.offset - old.offset, Signal::OFF);
            for (bit, &plane) in old.bits.iter().enumerate() {
                let own = new.bits.get(bit).copied().unwrap_or(Signal::OFF);
                let is_one = addend >> bit & 1 == 1;
                let (odd, both) = tracer.gates.add_bits(own, carry);
                carry = if is_one { tracer.gates.or(own, carry) } else { both };
                changes.insert(plane, odd.is(!is_one));
            }
        }
        changes.retain(|&old, new| tracer.settled(way, old) != tracer.settled(way, *new));
        changes.values_mut().for_each(|new| *new = tracer.settled(way, *new));
        Some(changes)
    }

    pub fn bits(&self, interpreter: &MoveInterpreter, row: &[i64]) -> Vec<bool> {
        let (mut words, mut trial) =
            (interpreter.layout.words(row), interpreter.evaluator.trial(row));
        words.extend(self.counts.iter().map(|&(term, _)| trial.value(term).unwrap_or(0) as u64));
        self.places.iter().map(|&(word, bit)| words[word] >> bit & 1 == 1).collect()
    }

    pub fn row(&self, interpreter: &MoveInterpreter, is_on: impl Fn(usize) -> bool) -> Vec<i64> {
        let mut words = vec![0; interpreter.layout.width() + self.counts.len()];
        for (plane, &(word, bit)) in self.places.iter().enumerate() {
            words[word] |= u64::from(is_on(plane)) << bit;
        }
        interpreter.layout.row(&words)
    }
}
