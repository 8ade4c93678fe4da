//! Random games played in step. A batch stays bit-sliced from its first move to its last.
//!
//! The state is a *plane* for each bit of a position. The players take turns to be served: their
//! circuit gives a guard for each option, `choice` picks one in each game, and the same circuit goes
//! on to the next planes. A game in which another is to move waits. What a game draws depends on its
//! lane and its own course alone, not on the games beside it.

mod choice;
mod code;
mod distinct;
mod plane;
mod planes;
mod runs;
mod side;

use std::sync::Arc;

use super::endings::Endings;
use super::gates::Signal;
use super::legality::Legality;
use super::tracer::Tracer;
use crate::base::cpu::Cpu;
use crate::base::random::Random;
use crate::moves::interpreter::MoveInterpreter;
use choice::Chooser;
use code::{Assembler, Code};
pub use plane::Plane;
use planes::Planes;
use side::Side;

pub struct Playouts {
    interpreter: Arc<MoveInterpreter>,
    cpu: Cpu,
    planes: Planes,
    sides: Vec<Side>,
    /// Judges finished games. Its outputs are those of [`Endings::verdicts`].
    verdicts: Code,
}

/// The games of a batch.
#[derive(Default)]
pub struct Lanes {
    /// Register 0 is off, and the planes follow it.
    registers: Vec<Plane>,
    chooser: Chooser,
    scratch: Vec<Plane>,
}

/// What has happened when a player was served.
pub struct Turn<'a> {
    /// The games that are over by a condition, and those, which may be among them, in which the player is stuck.
    pub over: Plane,
    pub stuck: Plane,
    /// Those in which the player could move.
    pub open: Plane,
    /// Those in which the player has, and how many legal moves there were in all.
    pub moved: Plane,
    pub choices: u64,
    /// Each entry of `[moves]` that was made, with the games in which it was.
    pub entries: &'a [(usize, Plane)],
}

impl Playouts {
    pub const LANES: usize = Plane::LANES;

    /// `None` if the game has chance or gains, or its circuit would be slower than single games.
    pub fn new(interpreter: &Arc<MoveInterpreter>, cpu: Cpu) -> Option<Playouts> {
        if interpreter.game().has_outcomes() {
            return None;
        }
        // A count that is kept from move to move must change by constants.
        Self::traced(interpreter, cpu, true).or_else(|| Self::traced(interpreter, cpu, false))
    }

    fn traced(
        interpreter: &Arc<MoveInterpreter>,
        cpu: Cpu,
        keeps_counts: bool,
    ) -> Option<Playouts> {
        let tracer = &mut Tracer::new(interpreter);
        tracer.predicates = true;
        let planes = Planes::new(tracer);
        let planes = if keeps_counts { planes.with_counts(tracer)? } else { planes };
        let mut legality = Legality::new(tracer);
        if !legality.large_rules.is_empty() || !legality.large_where.is_empty() {
            return None;
        }
        let side = |player| Side::new(tracer, &mut legality, &planes, player);
        let sides = (0..interpreter.game().sides.len()).map(side).collect::<Option<_>>()?;
        let outputs = Endings::new(tracer).verdicts();
        let mut assembler = Assembler::new(&tracer.gates, &planes.signals);
        assembler.add_segment(Signal::ON, &outputs);
        let verdicts = assembler.finish();
        (!tracer.gates.is_void).then(|| Playouts {
            interpreter: interpreter.clone(),
            cpu,
            planes,
            sides,
            verdicts,
        })
    }

    /// Empties every lane.
    pub fn clear(&self, lanes: &mut Lanes) {
        let codes = self.sides.iter().map(|side| &side.code).chain([&self.verdicts]);
        lanes.registers.resize(codes.map(Code::registers).max().unwrap_or(0), Plane::OFF);
        lanes.registers[..=self.planes.signals.len()].fill(Plane::OFF);
    }

    /// The bits of a position, for [`start`](Self::start).
    pub fn bits(&self, row: &[i64]) -> Vec<bool> {
        self.planes.bits(&self.interpreter, row)
    }

    /// Starts empty lanes in a position.
    pub fn start(&self, lanes: &mut Lanes, which: Plane, bits: &[bool]) {
        let planes = lanes.registers[1..].iter_mut().zip(bits);
        planes.filter(|(_, is_on)| **is_on).for_each(|(plane, _)| *plane = *plane | which);
    }

    pub fn row(&self, lanes: &Lanes, lane: usize) -> Vec<i64> {
        self.planes.row(&self.interpreter, |plane| lanes.registers[1 + plane].has(lane))
    }

    /// Runs the copy of `work` that has the widest vectors. It should serve the players, and count.
    #[inline(always)]
    pub fn vectorised<T>(&self, work: impl FnOnce() -> T) -> T {
        self.cpu.with_widest_vectors(work)
    }

    /// Lets `player` move in those `playing` games in which it is their turn, if they `may_move`.
    #[inline(always)]
    pub fn serve<'a>(
        &self,
        lanes: &mut Lanes,
        player: usize,
        [playing, may_move]: [Plane; 2],
        random: Random,
        entries: &'a mut Vec<(usize, Plane)>,
    ) -> Turn<'a> {
        self.sides[player].serve(lanes, [playing, may_move], random, entries)
    }

    /// Of the games that are over or `stuck`, those that the player to move has won and has lost.
    #[inline(always)]
    pub fn verdicts(&self, lanes: &mut Lanes, stuck: Plane) -> [Plane; 2] {
        self.verdicts.run(0, &mut lanes.registers);
        let output = |number| self.verdicts.output(0, number, &lanes.registers);
        [0, 1].map(|verdict| output(verdict) & !stuck | output(2 + verdict) & stuck)
    }

    /// For each option of the player who has just been served, the games that took it.
    pub fn taken<'a>(&self, lanes: &'a Lanes) -> &'a [Plane] {
        lanes.chooser.chosen()
    }
}
