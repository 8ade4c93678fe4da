//! Clues are drawn as a position of a board of their own. An open cell is blank there, as in a
//! printed puzzle, so a cell that is known to be vacant needs a mark.

use std::sync::Arc;

use crate::model::position::PositionParts;
use crate::model::schema::DeclaredPiece;
use crate::notation::Clues;
use crate::{Position, Schema};

impl Clues {
    /// A diagram in plain text, for a terminal. Open cells are `.`, and vacant ones `-`.
    pub fn diagram(&self) -> String {
        as_positions(std::slice::from_ref(self))[0].diagram()
    }

    /// A picture, as a whole SVG document.
    pub fn svg(&self) -> String {
        Clues::svg_sheet(std::slice::from_ref(self))
    }

    /// Pictures of many puzzles in rows, as one SVG document.
    pub fn svg_sheet(puzzles: &[Clues]) -> String {
        let models = puzzles.chunk_by(|a, b| a.shared_schema() == b.shared_schema());
        super::svg_sheet(&Vec::from_iter(models.flat_map(as_positions)))
    }
}

/// Some clues of one model, at least one.
fn as_positions(puzzles: &[Clues]) -> Vec<Position> {
    let whole = puzzles[0].shared_schema();
    let mut pieces = whole.pieces[..whole.declared_pieces()].to_vec();
    let mark = pieces.len() as i64 + 1;
    if puzzles.iter().any(|clues| clues.cells().contains(&Some(0))) {
        let (name, symbol) = ("vacant".to_owned(), Some("-".to_owned()));
        let (owner, card, promoted_from, part) = Default::default();
        pieces.push(DeclaredPiece {
            kind: name.clone(),
            name,
            owner,
            symbol,
            card,
            promoted_from,
            part,
        });
    }
    let (piles, slots, vars, fen, pile_sizes) = Default::default();
    let schema =
        Arc::new(Schema { pieces, piles, slots, vars, fen, pile_sizes, ..Schema::clone(whole) });
    let number = |clue: &Option<i64>| clue.map_or(0, |value| if value == 0 { mark } else { value });
    puzzles
        .iter()
        .map(|clues| Position::new(&schema, clues.cells().iter().map(number).collect()))
        .collect()
}
