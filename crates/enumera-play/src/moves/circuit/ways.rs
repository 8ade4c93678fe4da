//! The ways through an entry of `[moves]`, forward and back, with the turn passed on.

use super::gates::Signal;
use super::legality::MOST_TERMS_IN_PLACE;
use super::numbers::Sliced;
use super::tracer::{GuardedMove, Tracer};
use crate::model::game::MoveStep;
use crate::model::term::{StepId, TermId};
use crate::moves::footprint::Footprint;
use crate::moves::interpreter::MoveInterpreter;

/// In each way's `again` comes whether the same player is to move at both ends.
pub(super) fn ways_forward(
    tracer: &mut Tracer,
    player: usize,
    entry: usize,
    goes_on: Signal,
) -> Vec<GuardedMove> {
    let (game, start) = (tracer.interpreter.game(), GuardedMove::new(goes_on));
    let is_to_move = tracer.is_to_move(&start, player);
    let Some(start) = tracer.assume(start, is_to_move) else { return Vec::new() };
    let mut ways = Vec::new();
    for mut way in tracer.trace(game.sides[player].moves[entry], start, false) {
        give_turn(tracer, &mut way.numbers, game.next_player(player, way.again));
        let stays = tracer.is_to_move(&way, player);
        ways.extend([false, true].into_iter().filter_map(|again| {
            tracer.assume(GuardedMove { again, ..way.clone() }, stays.is(again))
        }));
    }
    ways
}

pub(super) fn ways_back(tracer: &mut Tracer, player: usize, entry: usize) -> Vec<GuardedMove> {
    let (game, mut ways) = (tracer.interpreter.game(), Vec::new());
    let step = game.sides[player].moves[entry];
    let has_again = game.steps.reaches(step, |step| *step == MoveStep::Again);
    for next in 0..game.sides.len() {
        let passes =
            |again: bool| game.turn_var.is_none() || game.next_player(player, again) == next;
        let is_to_move = tracer.is_to_move(&GuardedMove::new(Signal::ON), next);
        let start = tracer.assume(GuardedMove::new(Signal::ON), is_to_move);
        let Some(mut start) = start.filter(|_| passes(false) || (has_again && passes(true))) else {
            continue;
        };
        give_turn(tracer, &mut start.numbers, player);
        let undone = match large_opening(tracer.interpreter, step) {
            Some((_, rest)) => {
                tracer.trace_in_turn(&Vec::from_iter(rest.iter().rev().copied()), start, true)
            }
            None => tracer.trace(step, start, true),
        };
        for way in undone.into_iter().filter(|way| passes(way.again)) {
            let was_to_move = tracer.is_to_move(&way, player);
            ways.extend(tracer.assume(GuardedMove { again: next == player, ..way }, was_to_move));
        }
    }
    ways
}

/// A large condition with which a move starts, and the steps after it. Going back, it would be
/// traced anew on every way, so a filter judges it on the results instead.
pub(super) fn large_opening(
    interpreter: &MoveInterpreter,
    step: StepId,
) -> Option<(TermId, &[StepId])> {
    let steps = &interpreter.game().steps;
    let MoveStep::Sequence(parts) = &steps[step] else { return None };
    let (&first, rest) = parts.split_first()?;
    let MoveStep::Require(condition) = steps[first] else { return None };
    (Footprint::of_term(&interpreter.definition, condition).size > MOST_TERMS_IN_PLACE)
        .then_some((condition, rest))
}

fn give_turn(
    tracer: &Tracer,
    numbers: &mut std::collections::BTreeMap<usize, Sliced>,
    player: usize,
) {
    let column = tracer
        .interpreter
        .game()
        .turn_var
        .map(|var| tracer.interpreter.definition.schema.var_column(var));
    numbers.extend(column.map(|column| (column, Sliced::constant(player as i128))));
}
