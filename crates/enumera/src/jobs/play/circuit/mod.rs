//! A game's moves as a Boolean circuit over the bits of a position.
//!
//! The steps are followed once, on a position whose cells are signals. Each way through them ends
//! as a guard, which says where it can be taken, and a patch to the bitboards. The circuit then runs
//! on 256 positions at a time, so a move that is tried and fails costs a fraction of an instruction.

mod board_terms;
mod emit;
mod facts;
mod gates;
mod legality;
mod numbers;
mod program;
mod sieve;
mod steps;
mod terms;
mod tracer;

use std::sync::{Arc, OnceLock};

use super::expansion::{Expansion, Lanes, Mover, lanes_of};
use super::footprint::Footprint;
use super::referee::{Objection, Referee};
use crate::model::game::MoveStep;
use crate::model::term::{StepId, TermId};
use crate::{Result, Tuning};
use emit::{ENDING_OUTPUTS, Emitter, Patch};
use gates::Signal;
pub(super) use legality::in_play;
use legality::{Legality, MOST_TERMS_IN_PLACE};
use numbers::Sliced;
use program::Program;
pub(super) use sieve::Sieve;
use tracer::{Tracer, Way};

pub(super) struct Circuit {
    referee: Arc<Referee>,
    tuning: Tuning,
    forward: Direction,
    /// Made when a solve first needs it, with a sieve for each entry's [`large_opening`].
    backward: OnceLock<Option<(Direction, Vec<Sieve>)>>,
    large_where: Sieve,
    large_rules: Sieve,
}

struct Direction {
    program: Program,
    patches: Vec<Patch>,
    /// For each entry, what has stopped the last way that got through its steps.
    objections: Vec<Option<Objection>>,
}

impl Circuit {
    /// `None` if it would be too large.
    pub fn new(referee: &Arc<Referee>, tuning: Tuning) -> Option<Self> {
        let legality = Legality::new(referee);
        let forward = Direction::new(referee, &legality, false)?;
        let [large_where, large_rules] = [legality.large_where, legality.large_rules]
            .map(|clauses| Sieve::new(referee, clauses, tuning));
        Some(Self {
            referee: referee.clone(),
            tuning,
            forward,
            backward: OnceLock::new(),
            large_where,
            large_rules,
        })
    }

    /// The entries that no position can play, each with the objection if its steps are not at fault.
    pub fn dead_entries(&self) -> impl Iterator<Item = (usize, Option<Objection>)> {
        let is_dead = |&(entry, _): &(usize, _)| {
            self.forward.patches.iter().all(|patch| patch.entry as usize != entry)
        };
        self.forward.objections.iter().copied().enumerate().filter(is_dead)
    }

    /// Gives the positions in which nobody is to move.
    fn run(&self, direction: &Direction, positions: &[u64], out: &mut Expansion) -> Lanes {
        out.clear();
        let Expansion { words, links, endings, registers } = out;
        let (patches, width) = (&direction.patches[..], self.referee.layout.width());
        let mut emitter = Emitter {
            patches,
            positions,
            width,
            words,
            links,
            endings,
            turnless: Lanes::default(),
        };
        direction.program.run(positions, registers, self.tuning != Tuning::Portable, &mut emitter);
        emitter.turnless
    }
}

impl Mover for Circuit {
    fn forward(&self, positions: &[u64], judges_rules: bool, out: &mut Expansion) -> Result<()> {
        let layout = &self.referee.layout;
        if let Some(lane) = lanes_of(self.run(&self.forward, positions, out)).next() {
            self.referee.turn(&layout.row(&positions[lane * layout.width()..]))?;
        }
        self.large_where.retain(&mut out.words, &mut out.links, &mut out.registers, |_| false);
        if judges_rules {
            self.large_rules.retain(&mut out.words, &mut out.links, &mut out.registers, |_| false);
        }
        Ok(())
    }

    fn backward(&self, positions: &[u64], out: &mut Expansion) -> bool {
        let backward = self.backward.get_or_init(|| {
            let direction = Direction::new(&self.referee, &Legality::new(&self.referee), true)?;
            let game = self.referee.game();
            let sieves = (0..game.entries.len()).map(|entry| {
                let provisos = game.sides.iter().enumerate().filter_map(|(player, side)| {
                    Some((large_opening(&self.referee, side.moves[entry])?.0, Some(player)))
                });
                Sieve::new(&self.referee, provisos.collect(), self.tuning)
            });
            Some((direction, sieves.collect()))
        });
        let Some((direction, openings)) = backward else { return false };
        self.run(direction, positions, out);
        for (entry, opening) in openings.iter().enumerate() {
            opening.retain(&mut out.words, &mut out.links, &mut out.registers, |link| {
                link.entry as usize != entry
            });
        }
        true
    }
}

impl Direction {
    fn new(referee: &Referee, legality: &Legality, is_back: bool) -> Option<Self> {
        let (game, tracer) = (referee.game(), &mut Tracer::new(referee));
        legality.premise(tracer);
        let endings = (!is_back).then(|| endings(tracer));
        let goes_on = endings.map_or(Signal::ON, |(_, goes_on)| goes_on);
        let (mut patches, mut outputs, mut objections) =
            (Vec::new(), Vec::new(), vec![None; game.entries.len()]);
        for player in 0..game.sides.len() {
            for (entry, objection) in objections.iter_mut().enumerate() {
                let ways = if is_back {
                    ways_back(tracer, player, entry)
                } else {
                    ways_forward(tracer, player, entry, goes_on)
                };
                for way in ways {
                    match legality.narrow(tracer, way) {
                        Ok(way) => {
                            let (patch, signals) = Patch::new(tracer, &way, entry);
                            patches.push(patch);
                            outputs.push(signals);
                        }
                        Err(own) => *objection = own.or(*objection),
                    }
                }
            }
        }
        outputs.extend(endings.map(|(signals, _)| signals.to_vec()));
        let is_usable = !tracer.gates.is_void;
        is_usable.then(|| Self {
            program: Program::new(&tracer.gates, &referee.layout, &outputs),
            patches,
            objections,
        })
    }
}

/// The outputs that the emitter reads, and whether a position's moves are needed.
fn endings(tracer: &mut Tracer) -> ([Signal; ENDING_OUTPUTS], Signal) {
    let (way, mut outputs) = (Way::new(Signal::ON), [Signal::OFF; ENDING_OUTPUTS]);
    for (player, side) in tracer.referee.game().sides.iter().enumerate() {
        let [(is_over, wins, loses), (_, wins_stuck, loses_stuck)] =
            [false, true].map(|is_stuck| {
                tracer.is_stuck = is_stuck;
                let [win, loss, draw] = side.endings.map(|ending| tracer.holds(&way, ending));
                (tracer.gates.any([win, loss, draw]), win, tracer.gates.and(!win, loss))
            });
        let is_to_move = tracer.is_to_move(&way, player);
        for (output, own) in
            outputs.iter_mut().zip([Signal::ON, is_over, wins, loses, wins_stuck, loses_stuck])
        {
            let own = tracer.gates.and(is_to_move, own);
            *output = tracer.gates.or(*output, own);
        }
    }
    let [has_turn, is_over, wins, loses, wins_stuck, loses_stuck] = outputs;
    outputs[0] = !has_turn;
    let hangs_on_moves =
        [(wins, wins_stuck), (loses, loses_stuck)].map(|(a, b)| tracer.gates.add_bits(a, b).0);
    (outputs, tracer.gates.any([!is_over, hangs_on_moves[0], hangs_on_moves[1]]))
}

/// In each way's `again` comes whether the same player is to move at both ends.
fn ways_forward(tracer: &mut Tracer, player: usize, entry: usize, goes_on: Signal) -> Vec<Way> {
    let (game, start) = (tracer.referee.game(), Way::new(goes_on));
    let is_to_move = tracer.is_to_move(&start, player);
    let Some(start) = tracer.assume(start, is_to_move) else { return Vec::new() };
    let mut ways = Vec::new();
    for mut way in tracer.trace(game.sides[player].moves[entry], start, false) {
        give_turn(tracer, &mut way.numbers, game.next_player(player, way.again));
        let stays = tracer.is_to_move(&way, player);
        ways.extend(
            [false, true]
                .into_iter()
                .filter_map(|again| tracer.assume(Way { again, ..way.clone() }, stays.is(again))),
        );
    }
    ways
}

fn ways_back(tracer: &mut Tracer, player: usize, entry: usize) -> Vec<Way> {
    let (game, mut ways) = (tracer.referee.game(), Vec::new());
    let step = game.sides[player].moves[entry];
    let has_again = game.steps.reaches(step, |step| *step == MoveStep::Again);
    for next in 0..game.sides.len() {
        let passes =
            |again: bool| game.turn_var.is_none() || game.next_player(player, again) == next;
        let is_to_move = tracer.is_to_move(&Way::new(Signal::ON), next);
        let start = tracer.assume(Way::new(Signal::ON), is_to_move);
        let Some(mut start) = start.filter(|_| passes(false) || (has_again && passes(true))) else {
            continue;
        };
        give_turn(tracer, &mut start.numbers, player);
        let undone = match large_opening(tracer.referee, step) {
            Some((_, rest)) => {
                tracer.trace_in_turn(&Vec::from_iter(rest.iter().rev().copied()), start, true)
            }
            None => tracer.trace(step, start, true),
        };
        for way in undone.into_iter().filter(|way| passes(way.again)) {
            let was_to_move = tracer.is_to_move(&way, player);
            ways.extend(tracer.assume(Way { again: next == player, ..way }, was_to_move));
        }
    }
    ways
}

/// A large condition with which a move starts, and the steps after it. Going back, it would be
/// traced anew on every way, so a sieve judges it on the results instead.
fn large_opening(referee: &Referee, step: StepId) -> Option<(TermId, &[StepId])> {
    let steps = &referee.game().steps;
    let MoveStep::Sequence(parts) = &steps[step] else { return None };
    let (&first, rest) = parts.split_first()?;
    let MoveStep::Require(condition) = steps[first] else { return None };
    (Footprint::of_term(&referee.definition, condition).size > MOST_TERMS_IN_PLACE)
        .then_some((condition, rest))
}

fn give_turn(
    tracer: &Tracer,
    numbers: &mut std::collections::BTreeMap<usize, Sliced>,
    player: usize,
) {
    let column =
        tracer.referee.game().turn_var.map(|var| tracer.referee.definition.schema.var_column(var));
    numbers.extend(column.map(|column| (column, Sliced::constant(player as i128))));
}
