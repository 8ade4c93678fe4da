//! The moves of one position, for people and programs.

use rustc_hash::FxHashSet;

use super::expansion::Expansion;
use super::game::Game;
use super::referee::{Referee, RowMove};
use super::score::Verdict;
use crate::model::definition::RuleOrigin;
use crate::{Column, Position, Result};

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
        let (referee, mut moves) = (self.referee(), self.all_moves(position)?);
        let is_shown = |made: &Move| {
            let mut trial = referee.evaluator.trial(made.position.row());
            referee
                .definition
                .rules
                .iter()
                .all(|rule| rule.origin != RuleOrigin::Added || trial.holds(rule.term))
        };
        moves.retain(is_shown);
        if self.space().group().order() > 1 {
            let (format, mut classes) = (self.key_format()?, FxHashSet::default());
            self.machinery()?.mover.forward(
                &referee.layout.words(position.row()),
                true,
                &mut Expansion::default(),
            )?;
            moves.retain(|made| {
                classes.insert((
                    format.of_class(&referee.layout.words(made.position.row())),
                    made.again,
                ))
            });
        }
        Ok(moves)
    }

    /// Whatever the caller's conditions and the symmetry.
    pub(super) fn all_moves(&self, position: &Position) -> Result<Vec<Move>> {
        let (referee, row) = (self.referee(), self.row_in_play(position)?);
        let mut seen = FxHashSet::default();
        let moves = referee.moves(row)?.1.into_iter().filter(|made| seen.insert(made.row.clone()));
        let moves = moves.map(|RowMove { entry, row: next, again }| Move {
            name: referee.game().entries[entry].name.clone(),
            change: describe_change(referee, row, &next),
            position: Position { schema: self.space().definition().schema.clone(), row: next },
            again,
        });
        Ok(moves.collect())
    }

    /// The result for the player to move, if the game is over.
    pub fn result(&self, position: &Position) -> Result<Option<Verdict>> {
        Ok(self.referee().moves(self.row_in_play(position)?)?.0)
    }

    /// The name of the player to move. A puzzle has none.
    pub fn player_to_move(&self, position: &Position) -> Result<Option<&str>> {
        Ok(self.space().schema().players().nth(self.referee().turn(self.row_in_play(position)?)?))
    }
}

fn describe_change(referee: &Referee, before: &[i64], after: &[i64]) -> String {
    let schema = &*referee.definition.schema;
    let name = |value: i64| &schema.pieces[value as usize - 1].name;
    let changed = |row: &[i64]| {
        Vec::from_iter(
            (0..schema.cells.len()).filter(|&cell| before[cell] != after[cell] && row[cell] != 0),
        )
    };
    let (mut left, mut words) = (changed(before), Vec::new());
    for to in changed(after) {
        let (piece, cell) = (name(after[to]), &schema.cells[to]);
        words.push(match left.iter().position(|&from| before[from] == after[to]) {
            Some(from) => format!("{piece} {}-{cell}", schema.cells[left.remove(from)]),
            None => format!("+{piece} {cell}"),
        });
    }
    words.extend(
        left.into_iter().map(|cell| format!("-{} {}", name(before[cell]), schema.cells[cell])),
    );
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
            Column::Var(var) if Some(var) != referee.game().turn_var => Some(format!(
                "{}={}",
                schema.vars[var].name,
                referee.position(after.to_vec()).var_value(var)
            )),
            _ => None,
        });
    }
    if words.is_empty() { "nothing".into() } else { words.join(", ") }
}
