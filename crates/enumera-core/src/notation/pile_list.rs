//! Piles as words: `As Kd | Qh 7c 2d` where there are few, and `point1: 2*C point6: 5*c` where
//! there are many. Either form reads for any model.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::lookup::{Names, add_to_pile, barred, for_each_held};
use super::run_of_pieces::RunReader;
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
    runs: RunReader,
    /// No piece's word has a comma.
    commas_separate: bool,
    sizes: Vec<Option<i64>>,
}

/// How far the reading of a line has come.
#[derive(Default)]
pub(super) struct PileCursor {
    pile: usize,
    is_named: bool,
    /// The pieces since the last `|` or name, with their counts.
    waiting: SmallVec<[(usize, i64); 16]>,
}

/// For each pile, the pieces that may enter it and their columns: declared pieces in order, then
/// cards from the highest down.
pub fn listing_order(schema: &Schema) -> Vec<Vec<(usize, usize)>> {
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
    pub fn new(schema: &Schema, spelling: &Spelling) -> PileList {
        let mut columns = vec![None; schema.piles.len() * schema.pieces.len()];
        for (column, slot) in (schema.cells.len() as u32..).zip(&schema.slots) {
            columns[slot.pile * schema.pieces.len() + slot.piece] = Some(column);
        }
        let names = Names::new("pile", schema.piles());
        let commas_separate = (0..schema.pieces.len()).all(|it| !spelling.word(it).contains(','));
        let runs = RunReader::new(schema, spelling);
        PileList {
            names,
            entries: listing_order(schema),
            columns,
            runs,
            commas_separate,
            sizes: schema.pile_sizes.to_vec(),
        }
    }

    /// Writes each word with a space after it.
    pub fn write(&self, spelling: &Spelling, row: &[i64], out: &mut String) {
        let (mut piles_written, mut in_last) = (0, 0i64);
        for (pile, entries) in self.entries.iter().enumerate() {
            for_each_held(entries, row, |piece, count| {
                if piles_written <= pile {
                    self.open(piles_written, pile, out);
                    (piles_written, in_last) = (pile + 1, 0);
                }
                in_last = in_last.saturating_add(count);
                if count > 1 {
                    push_number(out, count);
                    out.push('*');
                }
                out.push_str(spelling.word(piece));
                out.push(' ');
            });
        }
        // Without a bar, what overfills the last pile could be read into those after it.
        if (1..self.sizes.len()).contains(&piles_written)
            && self.sizes.len() <= MOST_UNNAMED
            && self.sizes[piles_written - 1].is_some_and(|size| in_last > size)
            && spare(&self.sizes[piles_written - 1..], in_last).is_some()
        {
            out.push_str("| ");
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

    /// Reads one word, which moves on to another pile or names pieces.
    pub fn read_word(
        &self,
        schema: &Schema,
        spelling: &Spelling,
        word: &str,
        filling: &mut PileCursor,
        row: &mut [i64],
    ) -> Result<()> {
        let piles = self.entries.len();
        match word.as_bytes() {
            b"." => {}
            _ if piles == 0 => {
                let word = quoted(word);
                return Err(unreadable(format!("unexpected {word}: the model has no piles")));
            }
            b"|" if filling.pile + 1 < piles => {
                self.put_waiting(schema, filling, row)?;
                filling.pile += 1;
            }
            b"|" => {
                let last = self.names.name(filling.pile);
                return Err(unreadable(format!("a `|` follows {last}, which is the last pile")));
            }
            [name @ .., b':'] => {
                self.put_waiting(schema, filling, row)?;
                (filling.pile, filling.is_named) = (self.names.find(&word[..name.len()])?, true);
            }
            _ => {
                let items = word.split(|it| it == ',' && self.commas_separate);
                for item in items.filter(|item| !item.is_empty()) {
                    let (count, word) = split_count(item)?;
                    if let Some(piece) = spelling.get(word) {
                        filling.waiting.push((piece, count));
                        continue;
                    }
                    let pieces = self.runs.read(spelling, word)?;
                    if pieces.len() > 1 && word != item {
                        return Err(unreadable(format!(
                            "{} needs one piece after its `*`",
                            quoted(item)
                        )));
                    }
                    filling.waiting.extend(pieces.into_iter().map(|piece| (piece, count)));
                }
            }
        }
        Ok(())
    }

    /// Puts the last pieces of a line in their pile or, where they fill all the piles that are left
    /// in just one way, in those.
    pub fn finish(&self, schema: &Schema, filling: &mut PileCursor, row: &mut [i64]) -> Result<()> {
        let sizes = schema.pile_sizes.get(filling.pile..).unwrap_or_default();
        let given = filling.waiting.iter().fold(0, |sum: i64, item| sum.saturating_add(item.1));
        let Some(spare) = spare(sizes, given).filter(|_| !filling.is_named) else {
            return self.put_waiting(schema, filling, row);
        };
        filling.waiting.reverse();
        for (pile, size) in (filling.pile..).zip(sizes) {
            let mut room = size.unwrap_or(spare);
            while room > 0
                && let Some((piece, count)) = filling.waiting.pop()
            {
                self.put(schema, pile, (piece, count.min(room)), row)?;
                filling.waiting.extend((count > room).then_some((piece, count - room)));
                room -= count.min(room);
            }
        }
        Ok(())
    }

    fn put_waiting(
        &self,
        schema: &Schema,
        filling: &mut PileCursor,
        row: &mut [i64],
    ) -> Result<()> {
        filling.waiting.drain(..).try_for_each(|item| self.put(schema, filling.pile, item, row))
    }

    fn put(
        &self,
        schema: &Schema,
        pile: usize,
        (piece, count): (usize, i64),
        row: &mut [i64],
    ) -> Result<()> {
        let column = self.columns[pile * schema.pieces.len() + piece];
        let column = column.ok_or_else(|| barred(schema, piece, self.names.name(pile)))?;
        add_to_pile(&mut row[column as usize], count)
    }
}

/// If `given` pieces fill piles of these sizes in just one way, how many go to a pile of no size.
fn spare(sizes: &[Option<i64>], given: i64) -> Option<i64> {
    let spare = sizes.iter().flatten().fold(given, |left, size| left.saturating_sub(*size));
    let fits = match sizes.iter().filter(|size| size.is_none()).count() {
        0 => spare == 0,
        // What `write` gives for a first pile of any size, and empty ones after it, stays so.
        1 => spare >= 0 && sizes[0].is_some(),
        _ => false,
    };
    (fits && given != i64::MAX).then_some(spare)
}

/// `3*C` is three of `C`.
fn split_count(item: &str) -> Result<(i64, &str)> {
    let Some(star) = item.bytes().position(|byte| byte == b'*') else { return Ok((1, item)) };
    match take_number(&item[..star])? {
        (Some(count), "") => Ok((count, &item[star + 1..])),
        _ => Err(unreadable(format!("{} needs a count before its `*`", quoted(item)))),
    }
}
