//! The moves of one position, for people and programs.

use rustc_hash::FxHashSet;

use super::game::Game;
use crate::model::definition::RuleOrigin;
use crate::model::position::PositionParts;
use crate::model::schema::Schema;
use crate::{Column, Position, Result};
use enumera_play::moves::expansion::Expansion;
use enumera_play::moves::interpreter::{MoveInterpreter, RowMove};
use enumera_play::score::Verdict;

/// A legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The first entry of `[moves]` that makes it.
    pub name: String,
    /// What changes, for people: `white.pawn e2-e4`. The wording may change.
    pub change: String,
    /// The position after it.
    pub position: Position,
    /// Whether the same player moves next.
    pub again: bool,
}

impl Game {
    /// The legal moves, in the order in which they are written. A finished game has none. Under a
    /// symmetry there is one move into each class.
    pub fn moves(&self, position: &Position) -> Result<Vec<Move>> {
        let (interpreter, mut moves) = (self.interpreter(), self.all_moves(position)?);
        let is_shown = |made: &Move| {
            let mut trial = interpreter.evaluator.trial(made.position.row());
            interpreter
                .definition
                .rules
                .iter()
                .all(|rule| rule.origin != RuleOrigin::Added || trial.holds(rule.term))
        };
        moves.retain(is_shown);
        if self.space().group().order() > 1 {
            let (format, mut classes) = (self.key_format()?, FxHashSet::default());
            self.compiled()?.mover.forward(
                &interpreter.layout.words(position.row()),
                true,
                &mut Expansion::default(),
            )?;
            moves.retain(|made| {
                classes.insert((
                    format.of_class(&interpreter.layout.words(made.position.row())),
                    made.again,
                ))
            });
        }
        Ok(moves)
    }

    /// Whatever the caller's conditions and the symmetry.
    pub(super) fn all_moves(&self, position: &Position) -> Result<Vec<Move>> {
        let (interpreter, row) = (self.interpreter(), self.row_in_play(position)?);
        let mut seen = FxHashSet::default();
        let moves =
            interpreter.moves(row)?.1.into_iter().filter(|made| seen.insert(made.row.clone()));
        let moves = moves.map(|RowMove { entry, row: next, again }| Move {
            name: interpreter.game().entries[entry].name.clone(),
            change: describe_change(interpreter, row, &next),
            position: interpreter.position(next),
            again,
        });
        Ok(moves.collect())
    }

    /// The result for the player to move, if the game is over.
    pub fn result(&self, position: &Position) -> Result<Option<Verdict>> {
        Ok(self.interpreter().moves(self.row_in_play(position)?)?.0)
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
    if words.is_empty() { "nothing".into() } else { words.join(", ") }
}
