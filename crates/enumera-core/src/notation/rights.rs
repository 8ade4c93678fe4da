//! FEN's castling and en passant fields, which a model's `[fen]` may tie to vars.

use super::castling::{self, is_none};
use super::{push_number, unreadable};
use crate::base::names::quoted;
use crate::model::evaluate::Evaluator;
use crate::{Result, Schema};

/// The words of EPD that may follow the side to move where a line lacks the fields between.
const OPERATIONS: [&str; 12] =
    ["acd", "am", "bm", "c0", "ce", "dm", "eco", "fmvn", "hmvc", "id", "pv", "sm"];

/// The castling and the en passant field among those after the side to move. Either may be missing.
pub(super) fn fields(text: &str) -> [&str; 2] {
    let is_field = |field: &&str| {
        !field.starts_with(|it: char| it.is_ascii_digit() || it == '+')
            && !OPERATIONS.contains(field)
    };
    let mut fields = text.split_whitespace().take_while(is_field);
    [(); 2].map(|()| fields.next().filter(|field| !is_none(field)).unwrap_or("-"))
}

/// Reads the fields that the model has vars for, and checks the others.
pub(super) fn read(schema: &Schema, text: &str, mover: usize, row: &mut [i64]) -> Result<()> {
    let [castling, square] = fields(text);
    if schema.fen.castling.is_empty() {
        castling::check(schema, castling)?;
    } else {
        castling::read(schema, castling, row)?;
    }
    if schema.fen.en_passant.is_some() {
        read_en_passant(schema, square, mover, row)
    } else {
        check_en_passant(schema, square, mover)
    }
}

/// Without a var the rules of the double step are unknown, but the square is on no back rank,
/// and on a chessboard it is on the other side's third.
pub(super) fn check_en_passant(schema: &Schema, field: &str, mover: usize) -> Result<()> {
    let Some(grid) = schema.grid.as_ref().filter(|_| field != "-") else { return Ok(()) };
    let cell = schema.cells.iter().position(|cell| cell.eq_ignore_ascii_case(field));
    let rank = cell.map(|cell| grid.coordinates[cell].1 + 1);
    let from_home = rank.map(|rank| if mover == 0 { grid.ranks + 1 - rank } else { rank });
    let passed = if grid.ranks == 8 { 3..=3 } else { 2..=grid.ranks - 1 };
    if from_home.is_some_and(|rank| passed.contains(&rank)) {
        return Ok(());
    }
    Err(unreadable(format!(
        "with `{}` to move, the en passant square must be `-` or one that a pawn of the other side \
         has passed over, not {}",
        ["w", "b"][mover],
        quoted(field)
    )))
}

fn read_en_passant(schema: &Schema, field: &str, mover: usize, row: &mut [i64]) -> Result<()> {
    let Some(var) = schema.fen.en_passant.filter(|_| !is_none(field)) else { return Ok(()) };
    let (range, rank) = (schema.var_range(var), skipped_rank(schema, mover));
    let file = match field.as_bytes()[0].to_ascii_lowercase() {
        letter @ b'a'..=b'z' if field[1..] == rank.to_string() => i64::from(letter - b'a') + 1,
        _ => {
            return Err(unreadable(format!(
                "with `{}` to move, the en passant square must be `-` or on rank {rank}, not {}",
                ["w", "b"][mover],
                quoted(field)
            )));
        }
    };
    if file > range.end() - range.start() {
        let name = &schema.vars[var].name;
        return Err(unreadable(format!("var {name} has no value for the file of `{field}`")));
    }
    row[schema.var_column(var)] = range.start() + file;
    Ok(())
}

/// Writes both fields, each after a space.
pub(super) fn write(schema: &Schema, mover: usize, row: &[i64], out: &mut String) -> Result<()> {
    out.push(' ');
    castling::write(schema, row, out)?;
    out.push_str(if out.ends_with(' ') { "- " } else { " " });
    let file = |var| row[schema.var_column(var)] - schema.var_range(var).start();
    match schema.fen.en_passant.map_or(0, file) {
        0 => out.push('-'),
        file => {
            out.push(char::from(b'a' + file as u8 - 1));
            push_number(out, skipped_rank(schema, mover) as i64);
        }
    }
    Ok(())
}

/// The rank that a pawn of the player who has just moved passed over.
fn skipped_rank(schema: &Schema, mover: usize) -> usize {
    let (ranks, rank) =
        (schema.grid.as_ref().map_or(0, |grid| grid.ranks), schema.fen.skipped_rank);
    if mover == 0 { (ranks + 1).saturating_sub(rank) } else { rank }
}

/// Many programs write a square after every double step. It is dropped where it alone keeps the
/// position out of the space.
pub(super) fn drop_idle_en_passant(schema: &Schema, rules: &Evaluator, row: &mut [i64]) {
    let Some(var) = schema.fen.en_passant else { return };
    let (column, none) = (schema.var_column(var), *schema.var_range(var).start());
    let given = row[column];
    if given != none && rules.first_broken(row).is_some() {
        row[column] = none;
        if rules.first_broken(row).is_some() {
            row[column] = given;
        }
    }
}
