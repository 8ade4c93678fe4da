//! FEN's castling field. A right is with one rook, which X-FEN names by its side of the king (`KQkq`)
//! unless another rook stands further out, and Shredder-FEN always by its file (`HAha`).

use std::cmp::Reverse;

use super::unreadable;
use crate::base::names::quoted;
use crate::{Error, ErrorKind, Result, Schema};

/// Word processors turn `-` into a dash.
pub(super) fn is_none(field: &str) -> bool {
    matches!(field, "-" | "\\-" | "\u{2013}" | "\u{2014}")
}

/// Checks a field that the model has no vars for.
pub(super) fn check(schema: &Schema, field: &str) -> Result<()> {
    let files = schema.grid.as_ref().map_or(0, |grid| grid.files);
    let is_right = |(at, letter): (usize, char)| {
        ("KQkq".contains(letter) || file_of(letter).is_some_and(|file| file < files))
            && !field[..at].contains(letter)
    };
    if is_none(field) || field.char_indices().all(is_right) {
        return Ok(());
    }
    Err(unreadable(format!(
        "unexpected {}: castling rights are `-`, or letters of `KQkq` or of the rooks' files, each once",
        quoted(field)
    )))
}

pub(super) fn read(schema: &Schema, field: &str, row: &mut [i64]) -> Result<()> {
    if is_none(field) {
        return Ok(());
    }
    for letter in field.chars() {
        let Some((var, value)) = right(schema, letter, row) else {
            let known: String = schema.fen.castling.iter().map(|right| right.0).collect();
            return Err(unreadable(format!(
                "the castling rights must be `-`, letters of `{known}` or the files of the rooks \
                 that those stand for, not {}",
                quoted(field)
            )));
        };
        if std::mem::replace(&mut row[schema.var_column(var)], value) != 0 {
            return Err(unreadable(format!("the castling right `{letter}` is given twice")));
        }
    }
    Ok(())
}

pub(super) fn write(schema: &Schema, row: &[i64], out: &mut String) -> Result<()> {
    for &(letter, var) in &schema.fen.castling {
        let value = row[schema.var_column(var)];
        if value == 0 {
            continue;
        }
        let file = value as usize - 1;
        let is_outermost =
            || Home::of(schema, letter, row).and_then(|it| it.outermost(letter)) == Some(file);
        let is_by_side = !holds_file(schema, var) || is_outermost();
        let written = if is_by_side { letter } else { file_letter(file, letter) };
        if right(schema, written, row) != Some((var, value)) {
            let name = quoted(&schema.vars[var].name);
            let message = format!(
                "FEN cannot hold the castling right {name} without its rook; use text or json"
            );
            return Err(Error::new(ErrorKind::Position, message));
        }
        out.push(written);
    }
    Ok(())
}

/// The field after a symmetry, which takes each cell of the row `before` to `cells` of the row `after`.
/// `None` unless each right is with a rook that stays on its back rank.
pub(super) fn image(
    schema: &Schema,
    field: &str,
    rows: [&[i64]; 2],
    cells: &[usize],
) -> Option<String> {
    let (grid, [before, after]) = (schema.grid.as_ref()?, rows);
    let back_rank = |letter: char| if letter.is_ascii_uppercase() { 0 } else { grid.ranks - 1 };
    let image = |letter: char| {
        let file = Home::of(schema, letter, before)?.rook(letter)?;
        let cell = cells[grid.cell([file as i64, back_rank(letter) as i64, 0])?];
        let owner = schema.pieces[(after[cell] as usize).checked_sub(1)?].owner?;
        let (like, (file, rank)) = (['K', 'k'][owner], grid.coordinates[cell]);
        let home = Home::of(schema, like, after)
            .filter(|it| rank == back_rank(like) && it.rooks.contains(&file))?;
        let side = home.side_of(file, like);
        Some(if home.outermost(side) == Some(file) { side } else { file_letter(file, like) })
    };
    if is_none(field) { Some(field.to_owned()) } else { field.chars().map(image).collect() }
}

/// One order of the letters, so that equal rights are equal text.
pub(super) fn in_order(field: &str) -> String {
    let mut letters = Vec::from_iter(field.chars());
    letters.sort_by_key(|it| (it.is_lowercase(), "kq".find(it.to_ascii_lowercase()), Reverse(*it)));
    letters.into_iter().collect()
}

/// The var that a letter sets, and its value.
fn right(schema: &Schema, letter: char, row: &[i64]) -> Option<(usize, i64)> {
    let tied = |letter: char| Some(schema.fen.castling.iter().find(|it| it.0 == letter)?.1);
    if let Some(var) = tied(letter).filter(|&var| !holds_file(schema, var)) {
        return Some((var, 1));
    }
    let home = Home::of(schema, letter, row)?;
    let file = home.rook(letter)?;
    if let Some(var) = tied(file_letter(file, letter)).filter(|&var| !holds_file(schema, var)) {
        return Some((var, 1));
    }
    let side = home.side_of(file, letter);
    match tied(side)? {
        var if holds_file(schema, var) => Some((var, file as i64 + 1)),
        var => (home.outermost(side) == Some(file)).then_some((var, 1)),
    }
}

/// Whether a right's var has the file of its rook, from 1, and not just 0 or 1.
fn holds_file(schema: &Schema, var: usize) -> bool {
    *schema.var_range(var).end() > 1
}

fn file_of(letter: char) -> Option<usize> {
    letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase() as usize - 'a' as usize)
}

fn file_letter(file: usize, like: char) -> char {
    in_case_of(like, char::from(b'a' + file as u8))
}

fn in_case_of(like: char, letter: char) -> char {
    if like.is_ascii_uppercase() { letter.to_ascii_uppercase() } else { letter }
}

/// The files of one player's king, and of that player's rooks on its rank.
struct Home {
    king: usize,
    rooks: Vec<usize>,
}

impl Home {
    /// The case of the letter tells the player.
    fn of(schema: &Schema, letter: char, row: &[i64]) -> Option<Home> {
        let (grid, player) = (schema.grid.as_ref()?, usize::from(letter.is_ascii_lowercase()));
        let places = |symbol: &'static str| {
            let is_there = move |&(cell, _): &(usize, _)| {
                let piece = (row[cell] as usize).checked_sub(1).map(|piece| &schema.pieces[piece]);
                piece.is_some_and(|it| {
                    it.owner == Some(player) && it.symbol.as_deref() == Some(symbol)
                })
            };
            grid.coordinates.iter().copied().enumerate().filter(is_there).map(|it| it.1)
        };
        let (king, rank) = places("K").next()?;
        let rooks = places("R").filter(|rook| rook.1 == rank).map(|rook| rook.0).collect();
        Some(Home { king, rooks })
    }

    /// The file of the rook that a letter stands for, if that is there.
    fn rook(&self, letter: char) -> Option<usize> {
        let file = if "KQkq".contains(letter) { self.outermost(letter) } else { file_of(letter) };
        file.filter(|file| self.rooks.contains(file))
    }

    fn side_of(&self, file: usize, like: char) -> char {
        in_case_of(like, if file > self.king { 'k' } else { 'q' })
    }

    fn outermost(&self, side: char) -> Option<usize> {
        match side {
            'K' | 'k' => self.rooks.iter().copied().filter(|&file| file > self.king).max(),
            _ => self.rooks.iter().copied().filter(|&file| file < self.king).min(),
        }
    }
}
