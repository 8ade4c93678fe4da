//! A game's moves as a Boolean circuit over the bits of a position.
//!
//! The steps are followed once, on a position whose cells are signals. Each way through them ends
//! as a guard, which says where it can be taken, and a patch to the bitboards. The circuit then runs
//! on 256 positions at a time, so a move that is tried and fails costs a fraction of an instruction.

mod board_terms;
mod counted_terms;
mod counts;
mod emit;
mod endings;
mod facts;
mod gates;
mod legality;
mod numbers;
mod packing;
mod program;
mod schedule;
mod sieve;
mod steps;
mod terms;
mod tracer;
mod ways;

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use super::expansion::{CircuitRoom, Expansion, Mover, lanes_of};
use super::referee::{Objection, Referee};
use super::vectors::vectorised;
use crate::{Result, Tuning};
use emit::Patches;
use endings::{Endings, Lookout};
use gates::{Gate, Signal};
use legality::Legality;
pub(super) use legality::in_play;
use packing::QuadPacking;
use program::Program;
use schedule::OutputGroup;
pub(super) use sieve::Sieve;
use tracer::{Tracer, Way};
use ways::{large_opening, ways_back, ways_forward};

pub(super) struct Circuit {
    referee: Arc<Referee>,
    tuning: Tuning,
    packing: QuadPacking,
    endings: Program,
    lookout: Option<Lookout>,
    forward: Direction,
    /// Made when a solve first needs it. An entry with a [`large_opening`] has a part of its own,
    /// with that as its sieve.
    backward: OnceLock<Option<Vec<(Direction, Sieve)>>>,
    large_where: Sieve,
    large_rules: Sieve,
}

struct Direction {
    program: Program,
    patches: Patches,
    /// For each entry, what has stopped the last way that got through its steps.
    objections: Vec<Option<Objection>>,
}

impl Circuit {
    /// `None` if it would be too large.
    pub fn new(referee: &Arc<Referee>, tuning: Tuning) -> Option<Self> {
        let tracer = &mut Tracer::new(referee);
        let (mut legality, packing) = (Legality::new(tracer), QuadPacking::new(&referee.layout));
        let endings = Endings::new(tracer);
        let forward = Direction::new(tracer, &mut legality, &packing, |tracer, player, entry| {
            ways_forward(tracer, player, entry, endings.goes_on)
        })?;
        let [large_where, large_rules] = [legality.large_where, legality.large_rules]
            .map(|clauses| Sieve::new(referee, clauses, tuning));
        Some(Self {
            referee: referee.clone(),
            tuning,
            endings: Program::new(&tracer.gates, &packing, &[endings.outputs()]),
            lookout: endings.lookout(tracer, &packing, tuning != Tuning::Portable),
            packing,
            forward,
            backward: OnceLock::new(),
            large_where,
            large_rules,
        })
    }

    /// The entries that no position can play, each with the objection if its steps are not at fault.
    pub fn dead_entries(&self) -> impl Iterator<Item = (usize, Option<Objection>)> {
        let is_dead = |&(entry, _): &(usize, _)| {
            self.forward.patches.links.iter().all(|link| link.entry as usize != entry)
        };
        self.forward.objections.iter().copied().enumerate().filter(is_dead)
    }

    fn trace_backward(&self) -> Option<Vec<(Direction, Sieve)>> {
        let (referee, game) = (&self.referee, self.referee.game());
        let tracer = &mut Tracer::new(referee);
        let mut legality = Legality::new(tracer);
        let openings = Vec::from_iter((0..game.entries.len()).map(|entry| {
            let sides = game.sides.iter().enumerate();
            Vec::from_iter(sides.filter_map(|(player, side)| {
                Some((large_opening(referee, side.moves[entry])?.0, Some(player)))
            }))
        }));
        let parts = IndexSet::<_>::from_iter(&openings).into_iter().map(|opening| {
            let ways = |tracer: &mut Tracer, player, entry: usize| match &openings[entry] {
                own if own == opening => ways_back(tracer, player, entry),
                _ => Vec::new(),
            };
            let direction = Direction::new(tracer, &mut legality, &self.packing, ways)?;
            Some((direction, Sieve::new(referee, opening.clone(), self.tuning)))
        });
        parts.collect()
    }

    fn may_use_avx2(&self) -> bool {
        self.tuning != Tuning::Portable
    }

    fn begin(&self, positions: &[u64], out: &mut Expansion) {
        out.links.clear();
        out.endings.clear();
        self.packing.pack(positions, &mut out.room.sources);
    }

    fn find_ends(&self, direction: &Direction, room: &mut CircuitRoom) {
        let CircuitRoom { registers, sources, ends, .. } = room;
        let readings = direction.program.run(sources, registers, self.may_use_avx2());
        vectorised(
            self.may_use_avx2(),
            #[inline(always)]
            || direction.patches.apply(readings, sources, self.packing.quads, ends),
        );
    }

    /// Adds the ends that the sieves have left to the links so far.
    fn add_ends(&self, direction: &Direction, out: &mut Expansion) {
        let (Expansion { words, links, room, .. }, packing) = (out, &self.packing);
        vectorised(
            self.may_use_avx2(),
            #[inline(always)]
            || packing.unpack(&room.ends.packed, words, links.len() * packing.width),
        );
        direction.patches.push_links(&room.ends.labels, links);
    }
}

impl Mover for Circuit {
    fn forward(&self, positions: &[u64], judges_rules: bool, out: &mut Expansion) -> Result<()> {
        self.begin(positions, out);
        let (room, layout) = (&mut out.room, &self.referee.layout);
        let outputs = self.endings.outputs(&room.sources, &mut room.registers, self.may_use_avx2());
        if let Some(lane) = lanes_of(Endings::read(outputs, &mut out.endings)).next() {
            self.referee.turn(&layout.row(&positions[lane * layout.width()..]))?;
        }
        self.find_ends(&self.forward, room);
        self.large_where.retain_ends(&mut room.ends, &mut room.registers);
        if judges_rules {
            self.large_rules.retain_ends(&mut room.ends, &mut room.registers);
        }
        self.add_ends(&self.forward, out);
        Ok(())
    }

    fn backward(&self, positions: &[u64], out: &mut Expansion) -> bool {
        let Some(parts) = self.backward.get_or_init(|| self.trace_backward()) else { return false };
        self.begin(positions, out);
        for (direction, opening) in parts {
            self.find_ends(direction, &mut out.room);
            self.lookout.iter().for_each(|lookout| lookout.drop_finished(&mut out.room));
            opening.retain_ends(&mut out.room.ends, &mut out.room.registers);
            self.add_ends(direction, out);
        }
        out.words.truncate(out.links.len() * self.packing.width);
        true
    }

    fn foresees(&self) -> bool {
        self.lookout.as_ref().is_some_and(|lookout| lookout.sees_all)
    }

    fn foresee(&self, out: &mut Expansion) {
        self.lookout.iter().for_each(|lookout| lookout.foresee(&mut out.room, &mut out.outcomes));
    }
}

impl Direction {
    /// `ways` gives those of a player and an entry.
    fn new(
        tracer: &mut Tracer,
        legality: &mut Legality,
        packing: &QuadPacking,
        ways: impl Fn(&mut Tracer, usize, usize) -> Vec<Way>,
    ) -> Option<Self> {
        let game = tracer.referee.game();
        let turns = Vec::from_iter(
            (0..game.sides.len()).map(|player| tracer.is_to_move(&Way::new(Signal::ON), player)),
        );
        let (mut patches, mut outputs, mut objections) =
            (Patches::default(), Vec::new(), vec![None; game.entries.len()]);
        for player in 0..game.sides.len() {
            for (entry, objection) in objections.iter_mut().enumerate() {
                for way in ways(tracer, player, entry) {
                    match legality.narrow(tracer, way) {
                        Ok(way) => outputs.push(OutputGroup {
                            signals: patches.add(tracer, packing, &way, entry),
                            needs: needs(tracer, &way, &turns),
                        }),
                        Err(own) => *objection = own.or(*objection),
                    }
                }
            }
        }
        let program =
            (!tracer.gates.is_void).then(|| Program::new(&tracer.gates, packing, &outputs));
        Some(Self { program: program?, patches, objections })
    }
}

/// The turn, pieces and cards that a way needs. Some position of a batch has any vacancy.
fn needs(tracer: &Tracer, way: &Way, turns: &[Signal]) -> Vec<Signal> {
    let is_scarce = |fact: &Signal| {
        let is_input = matches!(tracer.gates.gate(fact.gate()), Gate::Input { .. });
        turns.contains(fact) || (is_input && !fact.is_inverted())
    };
    way.facts.signals().iter().copied().filter(is_scarce).collect()
}
