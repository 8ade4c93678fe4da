//! Writes out the position at the end of each way, for the lanes that take it.

use std::collections::BTreeMap;

use super::gates::Signal;
use super::program::{Observer, Wire, both, read};
use super::tracer::{Tracer, Way};
use crate::jobs::play::expansion::{Ending, Lanes, Link, lanes_of};
use crate::jobs::play::score::Verdict;
use crate::jobs::play::words::ones;

/// What a way does to the words of a position.
pub(super) struct Patch {
    pub entry: u32,
    pub again: bool,
    /// A word, the bits that it keeps, and what is then added.
    constants: Vec<(usize, u64, u64)>,
    /// A word and a shift, for each output after the guard.
    bits: Vec<(usize, u32)>,
}

impl Patch {
    /// Also gives the outputs that it needs.
    pub fn new(tracer: &mut Tracer, way: &Way, entry: usize) -> (Patch, Vec<Signal>) {
        let layout = &tracer.referee.layout;
        let mut words = BTreeMap::<usize, (u64, u64)>::new();
        let (mut bits, mut outputs) = (Vec::new(), vec![way.guard]);
        let mut write = |tracer: &mut Tracer,
                         word: usize,
                         shift: u32,
                         cleared: u64,
                         mut added: u64,
                         signals: &[Signal]| {
            for (place, &signal) in (shift..64).zip(signals) {
                match tracer.settled(way, signal) {
                    Signal::OFF => {}
                    Signal::ON => added = added.wrapping_add(1 << (place - shift)),
                    _ => {
                        bits.push((word, place));
                        outputs.push(signal);
                    }
                }
            }
            let (keep, add) = words.entry(word).or_insert((u64::MAX, 0));
            (*keep, *add) = (*keep & !(cleared << shift), add.wrapping_add(added << shift));
        };
        for (&cell, occupants) in &way.cells {
            for &(piece, old) in tracer.cells[cell].clone().iter() {
                let new = occupants
                    .iter()
                    .find(|occupant| occupant.0 == piece)
                    .map_or(Signal::OFF, |occupant| occupant.1);
                if let Some(first) = layout.boards[piece]
                    .filter(|_| tracer.settled(way, new) != tracer.settled(way, old))
                {
                    write(tracer, first + cell / 64, cell as u32 % 64, 1, 0, &[new]);
                }
            }
        }
        for (&column, new) in &way.numbers {
            let (field, old) = (
                layout.numbers[column - layout.cells],
                tracer.numbers[column - layout.cells].clone(),
            );
            let (cleared, signals) =
                if new.bits == old.bits { (0, &[][..]) } else { (field.mask, &new.bits[..]) };
            write(
                tracer,
                field.word,
                field.shift,
                cleared,
                (new.offset - old.offset) as u64,
                signals,
            );
        }
        let changes = words.into_iter().filter(|&(_, change)| change != (u64::MAX, 0));
        let constants = changes.map(|(word, (keep, add))| (word, keep, add)).collect();
        (Patch { entry: entry as u32, again: way.again, constants, bits }, outputs)
    }
}

/// The outputs after the last patch's, which say how each position stands.
pub(super) const ENDING_OUTPUTS: usize = 6;

pub(super) struct Emitter<'a> {
    pub patches: &'a [Patch],
    pub positions: &'a [u64],
    pub width: usize,
    pub words: &'a mut Vec<u64>,
    pub links: &'a mut Vec<Link>,
    pub endings: &'a mut Vec<Ending>,
    /// The positions in which nobody is to move.
    pub turnless: Lanes,
}

impl Observer for Emitter<'_> {
    #[inline(always)]
    fn stop(&mut self, group: usize, wires: &[Wire], registers: &[Lanes], present: &Lanes) {
        let first = both(read(registers, wires[0]), *present);
        let Some(patch) = self.patches.get(group) else {
            return self.read_endings(wires, registers, present);
        };
        if first.iter().fold(0, |any, word| any | word) == 0 {
            return;
        }
        // A known width makes the copy a few instructions.
        match self.width {
            1 => self.emit(1, patch, first, &wires[1..], registers),
            2 => self.emit(2, patch, first, &wires[1..], registers),
            3 => self.emit(3, patch, first, &wires[1..], registers),
            width => self.emit(width, patch, first, &wires[1..], registers),
        }
    }
}

impl Emitter<'_> {
    #[inline(always)]
    fn emit(
        &mut self,
        width: usize,
        patch: &Patch,
        lanes: Lanes,
        wires: &[Wire],
        registers: &[Lanes],
    ) {
        let (first_word, first_link) = (self.words.len(), self.links.len());
        for (part, word) in lanes.into_iter().enumerate() {
            for lane in ones(word).map(|bit| 64 * part + bit) {
                self.words.extend_from_slice(&self.positions[lane * width..][..width]);
                self.links.push(Link {
                    source: lane as u16,
                    again: patch.again,
                    entry: patch.entry,
                });
            }
        }
        let (words, links) = (&mut self.words[first_word..], &self.links[first_link..]);
        for &(word, keep, add) in &patch.constants {
            for position in words.chunks_exact_mut(width) {
                position[word] = (position[word] & keep).wrapping_add(add);
            }
        }
        for (&(word, shift), &wire) in patch.bits.iter().zip(wires) {
            let bits = read(registers, wire);
            for (position, link) in words.chunks_exact_mut(width).zip(links) {
                let lane = usize::from(link.source);
                position[word] = position[word]
                    .wrapping_add((bits[lane / 64 % bits.len()] >> (lane % 64) & 1) << shift);
            }
        }
    }

    fn read_endings(&mut self, wires: &[Wire], registers: &[Lanes], present: &Lanes) {
        let [turnless, is_over, wins, loses, wins_stuck, loses_stuck]: [Lanes; ENDING_OUTPUTS] =
            std::array::from_fn(|output| both(read(registers, wires[output]), *present));
        self.turnless = turnless;
        self.endings.resize(self.positions.len() / self.width, Ending::OPEN);
        for (lanes, verdict) in
            [(is_over, Verdict::Draw), (wins, Verdict::Win), (loses, Verdict::Loss)]
        {
            lanes_of(lanes).for_each(|lane| self.endings[lane].with_moves = Some(verdict));
        }
        for (lanes, verdict) in [(wins_stuck, Verdict::Win), (loses_stuck, Verdict::Loss)] {
            lanes_of(lanes).for_each(|lane| self.endings[lane].when_stuck = verdict);
        }
    }
}
