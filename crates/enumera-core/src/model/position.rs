//! One position: a number for each column of its schema.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::view;
use crate::base::integer::Rows;
use crate::{Error, ErrorKind, Result, Schema, Value};

/// Which piece is on each cell, how many of each are in each pile, and the value of each var.
///
/// Every column holds a value that its [`Schema`](view::Schema) can name, but the position may break rules.
/// It displays in the `text` format.
#[derive(Clone)]
pub struct Position {
    pub(crate) schema: Arc<Schema>,
    pub(crate) row: Vec<i64>,
    /// FEN's castling and en passant fields as they were read, with `-` for what the row has.
    pub(crate) unheld_rights: Option<Arc<[String; 2]>>,
}

impl Position {
    /// The cells, pieces, piles and vars that this position is made of.
    pub fn schema(&self) -> &view::Schema {
        self.schema.view()
    }

    /// The number in each of [`Schema::columns`](view::Schema::columns).
    #[inline]
    pub fn row(&self) -> &[i64] {
        &self.row
    }

    /// The name of the piece on a cell (`white.king`), or `None` if the cell is vacant.
    /// A name that the model lacks is an error, here and in the next two methods.
    pub fn piece_on(&self, cell: &str) -> Result<Option<&str>> {
        let cell = self.schema.cell_number(cell)?;
        Ok(self.occupant(cell).map(|piece| &*self.schema.pieces[self.schema.whole_of(piece)].name))
    }

    /// How many of a piece (`black.pawn`) are in a pile.
    pub fn count_in(&self, pile: &str, piece: &str) -> Result<u64> {
        let (pile, piece) = (self.schema.pile_number(pile)?, self.schema.piece_number(piece)?);
        let column = self.schema.slot_column(pile, piece);
        Ok(column.map_or(0, |column| self.row[column].unsigned_abs()))
    }

    /// The value of a var: a number or a name.
    pub fn var(&self, name: &str) -> Result<Value> {
        Ok(self.var_value(self.schema.var_number(name)?))
    }

    /// The castling and en passant fields of the FEN that this was read from, if they give a right
    /// that the model has no var for: `KQkq -`. They are no part of the row, of the index or of
    /// equality. FEN writes them back, and play refuses such a position.
    pub fn unheld_rights(&self) -> Option<String> {
        self.unheld_rights.as_ref().map(|fields| fields.join(" "))
    }
}

/// What the engine needs of a position. It is a trait so that users, who cannot name it, do not see it.
pub trait PositionParts: Sized {
    /// Trusts that the schema can name each number of the row.
    fn new(schema: &Arc<Schema>, row: Vec<i64>) -> Self;
    fn shared_schema(&self) -> &Arc<Schema>;
    fn parts_mut(&mut self) -> (&mut Arc<Schema>, &mut Vec<i64>);
    fn into_row(self) -> Vec<i64>;
    /// Vacant cells, empty piles, and each var at its first value.
    fn blank(schema: &Arc<Schema>) -> Position;
    /// Checks that the schema can name each number of the row. The rules are not judged.
    fn from_row(schema: &Arc<Schema>, row: &[i64]) -> Result<Position>;
    /// The row, if the position is made of the things in `schema`.
    fn row_in(&self, schema: &Arc<Schema>) -> Result<&[i64]>;
    /// The number of the piece on a cell.
    fn occupant(&self, cell: usize) -> Option<usize>;
    fn var_value(&self, var: usize) -> Value;
    /// Refuses a position with rights that the model cannot hold. `task` says what would lose them.
    fn check_rights_held(&self, task: &str) -> Result<()>;
}

impl PositionParts for Position {
    #[inline]
    fn new(schema: &Arc<Schema>, row: Vec<i64>) -> Position {
        Position { schema: Arc::clone(schema), row, unheld_rights: None }
    }

    #[inline]
    fn shared_schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    #[inline]
    fn parts_mut(&mut self) -> (&mut Arc<Schema>, &mut Vec<i64>) {
        self.unheld_rights = None;
        (&mut self.schema, &mut self.row)
    }

    #[inline]
    fn into_row(self) -> Vec<i64> {
        self.row
    }

    fn blank(schema: &Arc<Schema>) -> Position {
        let mut row = vec![0; schema.var_column(0)];
        row.extend((0..schema.vars.len()).map(|var| *schema.var_range(var).start()));
        Position::new(schema, row)
    }

    fn from_row(schema: &Arc<Schema>, row: &[i64]) -> Result<Position> {
        let refuse = |message: String| Err(Error::new(ErrorKind::Position, message));
        if row.len() != schema.width() {
            let (width, given) = (schema.width(), row.len());
            return refuse(format!("a row of this model has {width} numbers, not {given}"));
        }
        let (cells, rest) = row.split_at(schema.cells.len());
        let (counts, vars) = rest.split_at(schema.slots.len());
        let last_piece = schema.pieces.len() as i64;
        for (cell, value) in schema.cells.iter().zip(cells) {
            if !(0..=last_piece).contains(value) {
                return refuse(format!(
                    "cell {cell} holds {value}, but 0 is vacant and the pieces end at {last_piece}"
                ));
            }
        }
        for (slot, &count) in schema.slots.iter().zip(counts) {
            if count < 0 {
                let (pile, piece) = (&schema.piles[slot.pile], &schema.pieces[slot.piece].name);
                return refuse(format!("pile {pile} cannot hold {count} of {piece}"));
            }
        }
        for (var, &value) in vars.iter().enumerate() {
            schema.check_var(var, value)?;
        }
        Ok(Position::new(schema, row.to_vec()))
    }

    #[inline]
    fn row_in(&self, schema: &Arc<Schema>) -> Result<&[i64]> {
        if Arc::ptr_eq(&self.schema, schema) || self.schema == *schema {
            return Ok(&self.row);
        }
        let message = "the position belongs to a model with other cells, pieces, piles or vars";
        Err(Error::new(ErrorKind::Position, message))
    }

    fn occupant(&self, cell: usize) -> Option<usize> {
        (self.row[cell] as usize).checked_sub(1)
    }

    fn var_value(&self, var: usize) -> Value {
        let value = self.row[self.schema.var_column(var)];
        match self.schema.var_values(var) {
            Some(names) => Value::Name(names[value as usize].clone()),
            None => Value::Number(value),
        }
    }

    fn check_rights_held(&self, task: &str) -> Result<()> {
        let Some([castling, square]) = self.unheld_rights.as_deref() else { return Ok(()) };
        let (right, field) = if castling == "-" {
            ("en passant square", square)
        } else {
            ("castling rights", castling)
        };
        let message = format!(
            "the model has no var for the {right} `{field}`, so {task}; write `-` there for the \
             position without that right, or use a model whose [fen] section has it"
        );
        Err(Error::new(ErrorKind::Position, message))
    }
}

impl Rows for &mut [Position] {
    type Number = i64;

    #[inline(always)]
    fn row(&mut self, item: usize) -> &mut [i64] {
        self[item].parts_mut().1
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.row == other.row && self.schema == other.schema
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.row.hash(state);
    }
}
