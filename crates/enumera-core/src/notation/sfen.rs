//! SFEN: the board, `b` or `w`, the pieces in hand with counts, and a move number.

use super::fen::{ChessLike, without_command};
use super::index::without_zero_fraction;
use super::pocket::Counts;
use super::{Codec, Unsupported, push_number, unreadable};
use crate::base::names::quoted;
use crate::{Result, Schema};

const SIDES: [&str; 2] = ["b", "w"];
/// The customary order of a hand. Other letters follow in their declared order.
const HAND_ORDER: &str = "RBGSNLP";

pub(super) struct Sfen(ChessLike);

impl Sfen {
    pub fn new(schema: &Schema) -> Result<Sfen, Unsupported> {
        let mut parts = ChessLike::new(schema)?;
        if let Some(var) = (0..schema.vars.len()).find(|&var| schema.fen.holds(var)) {
            return Err(format!("there is no field for var {}", schema.vars[var].name));
        }
        for (number, piece) in schema.pieces.iter().enumerate() {
            let (name, word) = (&piece.name, parts.spelling.word(number));
            if piece.owner.is_none() {
                return Err(format!("{name} has no owner"));
            }
            if word.ends_with('~') {
                return Err(format!("{name} is written `{word}`, and promotion is marked by `+`"));
            }
        }
        parts.pocket.entries.sort_by_key(|&(piece, _)| {
            let letter = parts.spelling.word(piece).to_ascii_uppercase();
            (schema.pieces[piece].owner, HAND_ORDER.find(&letter).unwrap_or(usize::MAX))
        });
        Ok(Sfen(parts))
    }
}

impl Codec for Sfen {
    fn read(&self, schema: &Schema, text: &str, row: &mut [i64]) -> Result<()> {
        let ChessLike { spelling, board, pocket, .. } = &self.0;
        let text = without_command(text, "sfen");
        let rest = board.read(spelling, text, row)?;
        if rest.starts_with('/') {
            return Err(unreadable("the position has more ranks than the board"));
        }
        let mut fields = rest.split_whitespace();
        self.0.read_side(fields.next().unwrap_or(SIDES[0]), SIDES, row)?;
        pocket.read_letters(
            schema,
            spelling,
            Counts::Allowed,
            fields.next().unwrap_or("-"),
            row,
        )?;
        let mut fields = fields.peekable();
        fields.next_if(|move_number| {
            without_zero_fraction(move_number).bytes().all(|byte| byte.is_ascii_digit())
        });
        match fields.next() {
            None => Ok(()),
            Some(comment) if comment.starts_with('#') => Ok(()),
            Some("moves") => {
                Err(unreadable(format!("unexpected `moves`: {}", super::MOVES_NEED_PLAY)))
            }
            Some(field) => Err(unreadable(format!(
                "unexpected {}: only a move number may follow the hand",
                quoted(field)
            ))),
        }
    }

    fn write(&self, schema: &Schema, row: &[i64], out: &mut String) -> Result<()> {
        let ChessLike { spelling, board, pocket, .. } = &self.0;
        board.write(spelling, row, out);
        out.extend([" ", SIDES[self.0.mover(row).unwrap_or(0)], " "]);
        let hand_start = out.len();
        for &(piece, column) in pocket.entries.iter().filter(|&&(_, column)| row[column] > 0) {
            if spelling.word(piece).starts_with('+') {
                let name = &schema.pieces[piece].name;
                return Err(unreadable(format!(
                    "SFEN cannot hold this position: {name} is a promoted piece in hand"
                )));
            }
            if row[column] > 1 {
                push_number(out, row[column]);
            }
            spelling.push(piece, out);
        }
        if out.len() == hand_start {
            out.push('-');
        }
        out.push_str(" 1");
        Ok(())
    }
}
