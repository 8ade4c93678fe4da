//! FEN's castling and en passant fields, for a model whose `[fen]` ties them to vars.

use super::{push_number, unreadable};
use crate::base::names::quoted;
use crate::model::evaluate::Evaluator;
use crate::{Result, Schema};

/// Word processors turn `-` into a dash.
pub(super) fn is_none(field: &str) -> bool {
    matches!(field, "-" | "\\-" | "\u{2013}" | "\u{2014}")
}

pub(super) fn read_castling(schema: &Schema, field: &str, row: &mut [i64]) -> Result<()> {
    let rights = &schema.fen.castling;
    if rights.is_empty() || is_none(field) {
        return Ok(());
    }
    for letter in field.chars() {
        let Some(&(_, var)) = rights.iter().find(|right| right.0 == letter) else {
            let known: String = rights.iter().map(|right| right.0).collect();
            let field = quoted(field);
            return Err(unreadable(format!(
                "the castling rights must be `-` or letters of `{known}`, not {field}"
            )));
        };
        if std::mem::replace(&mut row[schema.var_column(var)], 1) == 1 {
            return Err(unreadable(format!("the castling right `{letter}` is given twice")));
        }
    }
    Ok(())
}

pub(super) fn read_en_passant(
    schema: &Schema,
    field: &str,
    mover: usize,
    row: &mut [i64],
) -> Result<()> {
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
pub(super) fn write(schema: &Schema, mover: usize, row: &[i64], out: &mut String) {
    out.push(' ');
    let held = schema.fen.castling.iter().filter(|right| row[schema.var_column(right.1)] != 0);
    out.extend(held.map(|right| right.0));
    out.push_str(if out.ends_with(' ') { "- " } else { " " });
    let file = |var| row[schema.var_column(var)] - schema.var_range(var).start();
    match schema.fen.en_passant.map_or(0, file) {
        0 => out.push('-'),
        file => {
            out.push(char::from(b'a' + file as u8 - 1));
            push_number(out, skipped_rank(schema, mover) as i64);
        }
    }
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
