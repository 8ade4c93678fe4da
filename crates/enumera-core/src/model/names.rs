//! The names in a [`Schema`], and their numbers.

use std::ops::RangeInclusive;

use super::schema::VarValues;
use crate::base::names::unknown;
use crate::{Error, ErrorKind, Result, Schema};

impl Schema {
    /// The players, in order.
    pub fn players(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.players.iter().map(String::as_str)
    }

    /// The cells, in cell order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.cells.iter().map(String::as_str)
    }

    /// The pieces, as JSON positions spell them: `white.king`, `queen`, `ace.spades`. Then come the
    /// parts of shapes: `ship#2.3` is the third cell of a ship in its second orientation.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.pieces.iter().map(|piece| piece.name.as_str())
    }

    /// The piles, in order.
    pub fn piles(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.piles.iter().map(String::as_str)
    }

    /// The vars, in order.
    pub fn vars(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.vars.iter().map(|var| var.name.as_str())
    }

    /// A cell's place in [`cells`](Self::cells), or an error that suggests the nearest name.
    pub fn cell_number(&self, name: &str) -> Result<usize> {
        number_of("cell", name, self.cells())
    }

    /// A piece's place in [`pieces`](Self::pieces). On a cell, a row holds this number plus 1.
    pub fn piece_number(&self, name: &str) -> Result<usize> {
        number_of("piece", name, self.pieces())
    }

    /// A pile's place in [`piles`](Self::piles).
    pub fn pile_number(&self, name: &str) -> Result<usize> {
        number_of("pile", name, self.piles())
    }

    /// A var's place in [`vars`](Self::vars).
    pub fn var_number(&self, name: &str) -> Result<usize> {
        number_of("var", name, self.vars())
    }

    /// The numbers that a var's column may hold.
    pub fn var_range(&self, var: usize) -> RangeInclusive<i64> {
        match &self.vars[var].values {
            VarValues::Players => 0..=self.players.len() as i64 - 1,
            VarValues::Names(names) => 0..=names.len() as i64 - 1,
            VarValues::Range { min, max } => *min..=*max,
        }
    }

    pub fn check_var(&self, var: usize, value: i64) -> Result<()> {
        let range = self.var_range(var);
        if range.contains(&value) {
            return Ok(());
        }
        let (name, min, max) = (&self.vars[var].name, range.start(), range.end());
        let message = format!("var {name} runs from {min} to {max}, so it cannot be {value}");
        Err(Error::new(ErrorKind::Position, message).blaming(format!("vars.{name}")))
    }
}

fn number_of<'a>(
    sort: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize> {
    let number = known.clone().position(|candidate| candidate == name);
    number.ok_or_else(|| Error::new(ErrorKind::Model, unknown(sort, name, known)))
}
