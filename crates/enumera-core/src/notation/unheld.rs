//! Castling and en passant rights that a model has no var for. They stay with the position that
//! was read, so that nothing answers for another position in silence.

use std::sync::Arc;

use super::fen::{ChessLike, before_notes, without_command};
use super::rights::check_en_passant;
use super::{castling, rights};
use crate::model::position::PositionParts;
use crate::{Position, Result, Schema};

/// The third and fourth fields of a line that was read, if one has a right that no var is tied to.
pub(super) fn unheld_rights(schema: &Schema, text: &str) -> Option<[String; 2]> {
    let (_, fields) = without_command(text, "fen").split_once(char::is_whitespace)?;
    // The rights of a whole start position follow from its back rank.
    if matches!(fields.get(1..)?, "" | " - -" | " - - 0 1") || schema.grid.as_ref()?.ranks == 1 {
        return None;
    }
    let is_side = |word: &&str| matches!(*word, "w" | "b") || word.contains('=');
    let fields = before_notes(fields);
    let side = fields.split_whitespace().find(is_side)?;
    let after_side = side.as_ptr().addr() - fields.as_ptr().addr() + side.len();
    let [castling, square] = rights::fields(&fields[after_side..]);
    let castling = if schema.fen.castling.is_empty() { castling } else { "-" };
    let square = if schema.fen.en_passant.is_none() { square } else { "-" };
    Some([castling::in_order(castling), square.to_lowercase()]).filter(|it| *it != ["-", "-"])
}

/// Gives `image` the rights of `position` that its model cannot hold. A symmetry has taken each
/// cell of the one to `cells` of the other.
pub fn carry_rights(position: &Position, image: &mut Position, cells: &[usize]) -> Result<()> {
    let Some([castling, square]) = position.unheld_rights.as_deref() else { return Ok(()) };
    let schema = &*position.schema;
    let carried = || {
        if position.row == image.row {
            return Some([castling.clone(), square.clone()]);
        }
        let castling = castling::image(schema, castling, [&position.row, &image.row], cells)?;
        let Some(cell) = schema.cells.iter().position(|cell| cell == square) else {
            return Some([castling::in_order(&castling), square.clone()]);
        };
        let square = &schema.cells[cells[cell]];
        let mover = ChessLike::new(schema).ok()?.mover(&image.row)?;
        check_en_passant(schema, square, mover).ok()?;
        Some([castling::in_order(&castling), square.clone()])
    };
    image.unheld_rights = carried().map(Arc::new);
    match image.unheld_rights {
        Some(_) => Ok(()),
        None => position.check_rights_held("its image under the symmetry cannot have that"),
    }
}
