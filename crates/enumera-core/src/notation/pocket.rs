//! Piles as one row of letters, as in crazyhouse FEN and in SFEN. That says everything as long as
//! no piece has a choice of piles.

use super::lookup::{add_to_pile, barred, for_each_held};
use super::spelling::Spelling;
use super::{Unsupported, push_number, take_number, unreadable};
use crate::model::schema::Slot;
use crate::{Result, Schema};

/// In `text`, more than this many of a piece are written with a number.
const LONGEST_RUN: i64 = 32;

pub(super) struct Pocket {
    /// Each piece's count in a row, if it may enter a pile.
    columns: Vec<Option<usize>>,
    /// Those pieces and their columns, in the order of writing.
    pub entries: Vec<(usize, usize)>,
}

/// Whether a number may stand before a letter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counts {
    Allowed,
    Refused,
}

impl Pocket {
    pub fn new(schema: &Schema) -> Result<Pocket, Unsupported> {
        let mut columns = vec![None; schema.pieces.len()];
        let mut entries = Vec::new();
        for (column, &Slot { piece, .. }) in (schema.cells.len()..).zip(&schema.slots) {
            if columns[piece].replace(column).is_some() {
                let name = &schema.pieces[piece].name;
                return Err(format!("{name} may be in several piles, and there is one pocket"));
            }
            entries.push((piece, column));
        }
        entries
            .sort_by_key(|&(piece, _)| (schema.pieces[piece].owner.unwrap_or(usize::MAX), piece));
        Ok(Pocket { columns, entries })
    }

    /// Writes `[Ww]`, or nothing for a model without piles.
    pub fn write(&self, spelling: &Spelling, counts: Counts, row: &[i64], out: &mut String) {
        if self.entries.is_empty() {
            return;
        }
        out.push('[');
        for_each_held(&self.entries, row, |piece, mut repeats| {
            if repeats > LONGEST_RUN && counts == Counts::Allowed {
                push_number(out, repeats);
                repeats = 1;
            }
            for _ in 0..repeats {
                spelling.push(piece, out);
            }
        });
        out.push(']');
    }

    /// Reads the pocket that may follow the ranks, in brackets or as one more rank, and returns
    /// what follows it.
    pub fn read<'a>(
        &self,
        schema: &Schema,
        spelling: &Spelling,
        counts: Counts,
        text: &'a str,
        row: &mut [i64],
    ) -> Result<&'a str> {
        if let Some(text) = text.strip_prefix('/') {
            let (letters, rest) =
                text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
            if letters.contains(|it: char| {
                it == '/' || it.is_ascii_digit() || self.entries.is_empty() && it != '-'
            }) {
                return Err(unreadable("the position has more ranks than the board"));
            }
            self.read_letters(schema, spelling, Counts::Refused, letters, row)?;
            return Ok(rest);
        }
        let Some(inside) = text.trim_start().strip_prefix('[') else { return Ok(text) };
        let end = inside.bytes().position(|byte| byte == b']');
        let end = end.ok_or_else(|| unreadable("the pocket's `[` lacks its `]`"))?;
        self.read_letters(schema, spelling, counts, inside[..end].trim(), row)?;
        Ok(&inside[end + 1..])
    }

    /// Reads the pieces themselves, or `-` for none.
    pub fn read_letters(
        &self,
        schema: &Schema,
        spelling: &Spelling,
        counts: Counts,
        letters: &str,
        row: &mut [i64],
    ) -> Result<()> {
        let mut at = usize::from(letters == "-");
        while let Some(byte) = letters.as_bytes().get(at) {
            let mut count = 1;
            if matches!(byte, b'1'..=b'9') && counts == Counts::Allowed {
                let (number, rest) = take_number(&letters[at..])?;
                (count, at) = (number.unwrap_or(1), letters.len() - rest.len());
            }
            let piece = spelling.take(letters, &mut at)?;
            let column = self.columns[piece].ok_or_else(|| barred(schema, piece, "the pocket"))?;
            add_to_pile(&mut row[column], count)?;
        }
        Ok(())
    }
}
