//! Piles as words: `As Kd | Qh 7c 2d` where there are few, and `point1: 2*C point6: 5*c` where
//! there are many. Either form reads for any model.

use std::cmp::Reverse;

use super::lookup::{Names, add_to_pile, barred, for_each_held};
use super::spelling::Spelling;
use super::{push_number, take_number, unreadable};
use crate::base::names::quoted;
use crate::{Result, Schema};

/// More piles than this are written with their names.
const MOST_UNNAMED: usize = 6;

pub(super) struct PileList {
    names: Names,
    /// For each pile, its pieces and their columns in the order of writing.
    entries: Vec<Vec<(usize, usize)>>,
    /// The column at `pile * pieces + piece`.
    columns: Vec<Option<u32>>,
}

/// For each pile, the pieces that may enter it and their columns: declared pieces in order, then
/// cards from the highest down.
pub(crate) fn listing_order(schema: &Schema) -> Vec<Vec<(usize, usize)>> {
    let mut piles = vec![Vec::new(); schema.piles.len()];
    for (column, slot) in (schema.cells.len()..).zip(&schema.slots) {
        piles[slot.pile].push((slot.piece, column));
    }
    for entries in &mut piles {
        entries.sort_by_key(|&(piece, _)| schema.pieces[piece].card.map(Reverse));
    }
    piles
}

impl PileList {
    pub fn new(schema: &Schema) -> PileList {
        let mut columns = vec![None; schema.piles.len() * schema.pieces.len()];
        for (column, slot) in (schema.cells.len() as u32..).zip(&schema.slots) {
            columns[slot.pile * schema.pieces.len() + slot.piece] = Some(column);
        }
        let names = Names::new("pile", schema.piles());
        PileList { names, entries: listing_order(schema), columns }
    }

    /// Writes each word with a space after it.
    pub fn write(&self, spelling: &Spelling, row: &[i64], out: &mut String) {
        let mut piles_written = 0;
        for (pile, entries) in self.entries.iter().enumerate() {
            for_each_held(entries, row, |piece, count| {
                if piles_written <= pile {
                    self.open(piles_written, pile, out);
                    piles_written = pile + 1;
                }
                if count > 1 {
                    push_number(out, count);
                    out.push('*');
                }
                out.push_str(spelling.word(piece));
                out.push(' ');
            });
        }
    }

    /// Writes what leads to a pile, past the empty ones from `first_empty` on.
    fn open(&self, first_empty: usize, pile: usize, out: &mut String) {
        if self.entries.len() > MOST_UNNAMED {
            out.extend([self.names.name(pile), ": "]);
            return;
        }
        if first_empty > 0 {
            out.push_str("| ");
        }
        (first_empty..pile).for_each(|_| out.push_str(". | "));
    }

    /// Reads one word, which moves `pile` on or puts pieces there.
    pub fn read_word(
        &self,
        schema: &Schema,
        spelling: &Spelling,
        word: &str,
        pile: &mut usize,
        row: &mut [i64],
    ) -> Result<()> {
        let piles = self.entries.len();
        match word.as_bytes() {
            b"." => {}
            _ if piles == 0 => {
                let word = quoted(word);
                return Err(unreadable(format!("unexpected {word}: the model has no piles")));
            }
            b"|" if *pile + 1 < piles => *pile += 1,
            b"|" => {
                let last = self.names.name(*pile);
                return Err(unreadable(format!("a `|` follows {last}, which is the last pile")));
            }
            [name @ .., b':'] => *pile = self.names.find(&word[..name.len()])?,
            _ => {
                let (count, word) = split_count(word)?;
                let piece = spelling.find(word)?;
                let column = self.columns[*pile * schema.pieces.len() + piece];
                let column = column.ok_or_else(|| barred(schema, piece, self.names.name(*pile)))?;
                add_to_pile(&mut row[column as usize], count)?;
            }
        }
        Ok(())
    }
}

/// `3*C` is three of `C`.
fn split_count(item: &str) -> Result<(i64, &str)> {
    let Some(star) = item.bytes().position(|byte| byte == b'*') else { return Ok((1, item)) };
    match take_number(&item[..star])? {
        (Some(count), "") => Ok((count, &item[star + 1..])),
        _ => Err(unreadable(format!("{} needs a count before its `*`", quoted(item)))),
    }
}
