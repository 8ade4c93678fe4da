//! A position as one JSON object with the sections `board`, `piles` and `vars`.

use super::json_list::not_json;
use super::json_tree::{JsonMember, POSITION, Tree};
use super::lookup::{Names, barred, missing_var};
use super::shapes::{AS_NAMED, Shapes, whole_pieces};
use super::{Codec, push_number, unreadable};
use crate::base::names::unknown;
use crate::{Result, Schema};

/// The tag of a shaped piece that is given no number.
const UNNUMBERED: u32 = u32::MAX;
const SECTIONS: [&str; 3] = ["board", "piles", "vars"];

pub(super) struct Json {
    cells: JsonKeys,
    pieces: JsonKeys,
    shapes: Option<Shapes>,
    piles: JsonKeys,
    vars: JsonKeys,
    values: Vec<Option<JsonKeys>>,
}

/// Names to look up, and each as a JSON string.
struct JsonKeys {
    names: Names,
    written: Vec<String>,
}

impl JsonKeys {
    fn new(names: Names) -> JsonKeys {
        let quote = |name| serde_json::Value::from(name).to_string();
        JsonKeys { written: names.iter().map(quote).collect(), names }
    }
}

impl Json {
    pub fn new(schema: &Schema) -> Json {
        Json {
            cells: JsonKeys::new(Names::new("cell", schema.cells())),
            pieces: JsonKeys::new(Names::new("piece", schema.pieces())),
            shapes: Shapes::new(schema),
            piles: JsonKeys::new(Names::new("pile", schema.piles())),
            vars: JsonKeys::new(Names::new("var", schema.vars())),
            values: Names::of_values(schema).into_iter().map(|it| it.map(JsonKeys::new)).collect(),
        }
    }

    fn read_board(&self, schema: &Schema, board: &Tree, row: &mut [i64]) -> Result<()> {
        let mut tags = vec![AS_NAMED; if self.shapes.is_some() { schema.cells.len() } else { 0 }];
        for (cell, piece) in board.entries("board")? {
            let column = self.cells.names.find(cell)?;
            if matches!(piece, Tree::Null) {
                continue;
            }
            let name = piece.string(cell)?;
            let piece = match self.shaped(name) {
                Some((piece, tag)) => {
                    tags[column] = tag;
                    piece
                }
                None => self.pieces.names.find(name)?,
            };
            row[column] = piece as i64 + 1;
        }
        let Some(shapes) = &self.shapes else { return Ok(()) };
        shapes.cut(
            schema,
            row,
            &tags,
            "tell the pieces apart with `#1`, `#2` and so on after the name",
        )
    }

    /// The piece and the tag of a name such as `domino` or `domino#2`, if that has a shape.
    fn shaped(&self, name: &str) -> Option<(usize, u32)> {
        let shapes = self.shapes.as_ref()?;
        let (name, tag) = match name.split_once('#') {
            Some((name, tag)) => (name, tag.parse().ok().filter(|&tag| tag != UNNUMBERED)?),
            None => (name, UNNUMBERED),
        };
        Some((self.pieces.names.get(name).filter(|&piece| shapes.is_shaped(piece))?, tag))
    }

    /// For each cell of a shaped piece, the piece and, unless it is the only one, its number.
    fn numbered(&self, schema: &Schema, row: &[i64]) -> Vec<Option<(usize, Option<u32>)>> {
        let Some(shapes) = &self.shapes else { return Vec::new() };
        let bare = |&value: &i64| {
            let piece = (value as usize).checked_sub(1)?;
            shapes.is_shaped(piece).then_some((piece, Some(AS_NAMED)))
        };
        let mut numbered = Vec::from_iter(row[..schema.cells.len()].iter().map(bare));
        let mut pieces = whole_pieces(schema, row);
        pieces.sort_by_key(|piece| piece.0);
        for alike in pieces.chunk_by(|a, b| a.0 == b.0) {
            for ((piece, cells), number) in alike.iter().zip(1..) {
                let name = Some((*piece, (alike.len() > 1).then_some(number)));
                cells.iter().for_each(|&cell| numbered[cell] = name);
            }
        }
        numbered
    }

    fn read_piles(&self, schema: &Schema, piles: &Tree, row: &mut [i64]) -> Result<()> {
        for (pile_name, counts) in piles.entries("piles")? {
            let pile = self.piles.names.find(pile_name)?;
            for (name, count) in counts.entries(pile_name)? {
                let piece = self.pieces.names.find(name)?;
                let count = if matches!(count, Tree::Null) { 0 } else { count.integer(name)? };
                match (count, schema.slot_column(pile, piece)) {
                    (0, _) => {}
                    (count @ ..0, _) => {
                        let message = format!("pile {pile_name} cannot hold {count} of {name}");
                        return Err(unreadable(message));
                    }
                    (count, Some(column)) => row[column] = count,
                    (_, None) => return Err(barred(schema, piece, pile_name)),
                }
            }
        }
        Ok(())
    }

    fn read_vars(&self, schema: &Schema, given: &[JsonMember], row: &mut [i64]) -> Result<()> {
        let mut is_given = vec![false; schema.vars.len()];
        for (name, value) in given {
            let var = self.vars.names.find(name)?;
            let value = match &self.values[var] {
                Some(values) => values.names.find(value.string(name)?)? as i64,
                None => value.integer(name)?,
            };
            schema.check_var(var, value)?;
            (row[schema.var_column(var)], is_given[var]) = (value, true);
        }
        is_given.iter().position(|given| !given).map_or(Ok(()), |var| Err(missing_var(schema, var)))
    }
}

impl Codec for Json {
    fn read(&self, schema: &Schema, text: &str, row: &mut [i64]) -> Result<()> {
        let tree: Tree =
            serde_json::from_str(text).map_err(|error| not_json("position", &error))?;
        let mut vars: &[JsonMember] = &[];
        for (section, content) in tree.entries(POSITION)? {
            match section.as_ref() {
                "board" => self.read_board(schema, content, row)?,
                "piles" => self.read_piles(schema, content, row)?,
                "vars" => vars = content.entries("vars")?,
                _ => return Err(unreadable(unknown("section", section, SECTIONS.into_iter()))),
            }
        }
        self.read_vars(schema, vars, row)
    }

    fn write(&self, schema: &Schema, row: &[i64], out: &mut String) -> Result<()> {
        let (cells, rest) = row.split_at(schema.cells.len());
        let (counts, vars) = rest.split_at(schema.slots.len());
        out.push('{');
        if cells.iter().any(|&value| value > 0) {
            open(out, "\"board\"");
            let numbered = self.numbered(schema, row);
            for (cell, &value) in cells.iter().enumerate().filter(|&(_, &value)| value > 0) {
                key(out, &self.cells.written[cell]);
                let shaped = numbered.get(cell).copied().flatten();
                let (piece, number) = shaped.unwrap_or((value as usize - 1, None));
                out.push_str(&self.pieces.written[piece]);
                if let Some(number) = number {
                    out.insert_str(out.len() - 1, &format!("#{number}"));
                }
            }
            out.push('}');
        }
        let mut open_pile = None;
        for (slot, &count) in schema.slots.iter().zip(counts).filter(|&(_, &count)| count > 0) {
            if open_pile != Some(slot.pile) {
                match open_pile.replace(slot.pile) {
                    Some(_) => out.push('}'),
                    None => open(out, "\"piles\""),
                }
                open(out, &self.piles.written[slot.pile]);
            }
            key(out, &self.pieces.written[slot.piece]);
            push_integer(out, count);
        }
        if open_pile.is_some() {
            out.push_str("}}");
        }
        if !vars.is_empty() {
            open(out, "\"vars\"");
            for (var, &value) in vars.iter().enumerate() {
                key(out, &self.vars.written[var]);
                match &self.values[var] {
                    Some(values) => out.push_str(&values.written[value as usize]),
                    None => push_integer(out, value),
                }
            }
            out.push('}');
        }
        out.push('}');
        Ok(())
    }
}

/// Whether a number survives readers that hold every number as a float. Others go in strings.
pub fn is_exact_in_json(number: i64) -> bool {
    number.unsigned_abs() <= super::index::EXACT_IN_A_FLOAT
}

fn push_integer(out: &mut String, number: i64) {
    let quote = if is_exact_in_json(number) { "" } else { "\"" };
    out.push_str(quote);
    push_number(out, number);
    out.push_str(quote);
}

/// Starts the next entry of the object that is being written.
fn key(out: &mut String, written: &str) {
    if !out.ends_with('{') {
        out.push_str(", ");
    }
    out.extend([written, ": "]);
}

fn open(out: &mut String, written: &str) {
    key(out, written);
    out.push('{');
}
