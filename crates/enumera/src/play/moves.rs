//! The moves of one position, for people and programs.

use std::collections::BTreeMap;

use num_rational::BigRational;
use rustc_hash::FxHashSet;

use super::game::Game;
use crate::model::definition::RuleOrigin;
use crate::model::game::Objective;
use crate::model::position::PositionParts;
use crate::model::schema::Schema;
use crate::{Column, Error, ErrorKind, Position, Result};
use enumera_play::moves::expansion::Expansion;
use enumera_play::moves::interpreter::MoveInterpreter;
use enumera_play::moves::row_moves::{RowMove, RowOutcome};
use enumera_play::score::Verdict;

const NO_CHANGE: &str = "nothing";

/// A legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The first entry of `[moves]` that makes it.
    pub name: String,
    /// What changes, for people: `white.pawn e2-e4`. The wording may change.
    pub change: String,
    /// The position after it. Where chance acts, that of the first of its `outcomes`.
    pub position: Position,
    /// Whether the same player moves next.
    pub again: bool,
    /// All that can come of it, which is one outcome unless chance acts.
    pub outcomes: Vec<MoveOutcome>,
}

/// One thing that can come of a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveOutcome {
    /// The position after it.
    pub position: Position,
    /// What changes, for people. The wording may change.
    pub change: String,
    /// The chances of a move's outcomes add up to 1.
    pub chance: BigRational,
    /// What the mover gains. A `cost` counts as a loss.
    pub points: i64,
    /// Whether the same player moves next.
    pub again: bool,
}

impl Game {
    /// The legal moves, in the order in which they are written. A finished game has none. Under a
    /// symmetry there is one move into each class.
    pub fn moves(&self, position: &Position) -> Result<Vec<Move>> {
        let (interpreter, mut moves) = (self.interpreter(), self.all_moves(position)?);
        let is_shown = |outcome: &MoveOutcome| {
            let mut trial = interpreter.evaluator.trial(outcome.position.row());
            interpreter
                .definition
                .rules
                .iter()
                .all(|rule| rule.origin != RuleOrigin::Added || trial.holds(rule.term))
        };
        moves.retain(|made| made.outcomes.iter().any(is_shown));
        if self.space().group().order() > 1 {
            let (format, mut classes) = (self.key_format()?, FxHashSet::default());
            self.compiled()?.mover.forward(
                &interpreter.layout.words(position.row()),
                true,
                &mut Expansion::default(),
            )?;
            moves.retain(|made| {
                let mut chances = BTreeMap::<_, BigRational>::new();
                for MoveOutcome { position, chance, points, again, .. } in &made.outcomes {
                    let class = format.of_class(&interpreter.layout.words(position.row()));
                    *chances.entry((class, *points, *again)).or_default() += chance;
                }
                classes.insert(chances)
            });
        }
        Ok(moves)
    }

    /// Whatever the caller's conditions and the symmetry.
    pub(super) fn all_moves(&self, position: &Position) -> Result<Vec<Move>> {
        let row = self.row_in_play(position)?;
        let (_, moves) = self.interpreter().distinct_moves(row)?;
        Ok(moves.into_iter().map(|made| self.public_move(row, made)).collect())
    }

    fn public_move(&self, row: &[i64], made: RowMove) -> Move {
        let interpreter = self.interpreter();
        // What chance decides is left out of the move's own change.
        let agreed = |column: usize| {
            let first = made.outcomes[0].row[column];
            if made.outcomes.iter().all(|it| it.row[column] == first) { first } else { row[column] }
        };
        let mut change =
            describe_change(interpreter, row, &Vec::from_iter((0..row.len()).map(agreed)));
        if made.outcomes.len() > 1 {
            let chance = format!("{} outcomes", made.outcomes.len());
            change = if change == NO_CHANGE { chance } else { format!("{change}, {chance}") };
        }
        let outcome = |RowOutcome { row: next, points, again, chance }| MoveOutcome {
            change: describe_change(interpreter, row, &next),
            position: interpreter.position(next),
            chance,
            points,
            again,
        };
        let name = interpreter.game().entries[made.entry].name.clone();
        let outcomes = Vec::from_iter(made.outcomes.into_iter().map(outcome));
        let (position, again) = (outcomes[0].position.clone(), outcomes[0].again);
        Move { name, change, position, again, outcomes }
    }

    /// The result for the player to move, if the game is over. In a game with `gain` the position
    /// does not say who has won, so there a finished game is an error; see [`is_over`](Self::is_over).
    pub fn result(&self, position: &Position) -> Result<Option<Verdict>> {
        let (interpreter, row) = (self.interpreter(), self.row_in_play(position)?);
        let verdict = interpreter.moves(row)?.0;
        if verdict.is_none() || !self.has_points() {
            return Ok(verdict);
        }
        if interpreter.game().has_gains {
            let message = "the game is over, but who has won depends on the points that were gained on the way";
            return Err(Error::new(ErrorKind::Model, message));
        }
        Ok(Some(Verdict::by_points(&interpreter.scores(row)?, interpreter.turn(row)?)))
    }

    /// Whether the game has ended in this position.
    pub fn is_over(&self, position: &Position) -> Result<bool> {
        Ok(self.interpreter().moves(self.row_in_play(position)?)?.0.is_some())
    }

    /// Whether a move has `chance`, `roll` or `deal`.
    pub fn has_chance(&self) -> bool {
        self.interpreter().definition.game.as_ref().is_some_and(|game| game.has_chance)
    }

    /// Whether the game has `gain` or `score`, so that the most points win.
    pub fn has_points(&self) -> bool {
        self.objective() == Objective::Points
    }

    /// Whether it is a puzzle with `cost`.
    pub fn has_costs(&self) -> bool {
        self.objective() == Objective::Cost
    }

    /// Whether positions are won, drawn or lost. With chance, points or costs they have an expected
    /// value instead.
    pub fn has_verdicts(&self) -> bool {
        self.objective() == Objective::Win && !self.has_chance()
    }

    fn objective(&self) -> Objective {
        self.interpreter().definition.game.as_ref().map_or(Objective::Win, |game| game.objective)
    }

    /// The name of the player to move. A puzzle has none.
    pub fn player_to_move(&self, position: &Position) -> Result<Option<&str>> {
        Ok(self
            .space()
            .schema()
            .players()
            .nth(self.interpreter().turn(self.row_in_play(position)?)?))
    }
}

/// The name and the cells of each piece on the board of `row` that `other` does not have there.
fn only_in<'a>(schema: &'a Schema, row: &[i64], other: &[i64]) -> Vec<(&'a str, String)> {
    let starting_on = |cell: usize| {
        let piece = (row[cell] as usize).checked_sub(1).filter(|_| row[cell] != other[cell])?;
        let cells = schema.placement(cell, piece).unwrap_or_else(|| vec![(cell, piece)]);
        let names = Vec::from_iter(cells.iter().map(|&(cell, _)| &*schema.cells[cell]));
        let name = &*schema.pieces[schema.whole_of(piece)].name;
        (cells[0].0 == cell).then(|| (name, names.join("+")))
    };
    (0..schema.cells.len()).filter_map(starting_on).collect()
}

fn describe_change(interpreter: &MoveInterpreter, before: &[i64], after: &[i64]) -> String {
    let schema = &*interpreter.definition.schema;
    let (mut left, mut words) = (only_in(schema, before, after), Vec::new());
    for (piece, to) in only_in(schema, after, before) {
        words.push(match left.iter().position(|gone| gone.0 == piece) {
            Some(from) => format!("{piece} {}-{to}", left.remove(from).1),
            None => format!("+{piece} {to}"),
        });
    }
    words.extend(left.into_iter().map(|(piece, cells)| format!("-{piece} {cells}")));
    for (column, kind) in
        schema.columns().enumerate().filter(|&(column, _)| before[column] != after[column])
    {
        words.extend(match kind {
            Column::Count { pile, piece } => Some(format!(
                "{:+} {} in {}",
                after[column] - before[column],
                schema.pieces[piece].name,
                schema.piles[pile]
            )),
            Column::Var(var) if Some(var) != interpreter.game().turn_var => Some(format!(
                "{}={}",
                schema.vars[var].name,
                interpreter.position(after.to_vec()).var_value(var)
            )),
            _ => None,
        });
    }
    if words.is_empty() { NO_CHANGE.into() } else { words.join(", ") }
}
