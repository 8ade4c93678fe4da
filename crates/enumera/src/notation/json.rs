//! A position as one JSON object with the sections `board`, `piles` and `vars`.

use super::json_list::not_json;
use super::json_tree::{JsonMember, POSITION, Tree};
use super::lookup::{Names, barred, missing_var};
use super::{Codec, push_number, unreadable};
use crate::base::names::unknown;
use crate::{Result, Schema};

const SECTIONS: [&str; 3] = ["board", "piles", "vars"];

pub(super) struct Json {
    cells: JsonKeys,
    pieces: JsonKeys,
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
            piles: JsonKeys::new(Names::new("pile", schema.piles())),
            vars: JsonKeys::new(Names::new("var", schema.vars())),
            values: Names::of_values(schema).into_iter().map(|it| it.map(JsonKeys::new)).collect(),
        }
    }

    fn read_board(&self, board: &Tree, row: &mut [i64]) -> Result<()> {
        for (cell, piece) in board.entries("board")? {
            let column = self.cells.names.find(cell)?;
            if !matches!(piece, Tree::Null) {
                row[column] = self.pieces.names.find(piece.string(cell)?)? as i64 + 1;
            }
        }
        Ok(())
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
                "board" => self.read_board(content, row)?,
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
            for (cell, &value) in cells.iter().enumerate().filter(|&(_, &value)| value > 0) {
                key(out, &self.cells.written[cell]);
                out.push_str(&self.pieces.written[value as usize - 1]);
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
            push_number(out, count);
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
                    None => push_number(out, value),
                }
            }
            out.push('}');
        }
        out.push('}');
        Ok(())
    }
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
