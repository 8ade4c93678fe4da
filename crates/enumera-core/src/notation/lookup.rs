//! From what a line names to the columns of a row.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::unreadable;
use crate::base::names::unknown;
use crate::{Error, Result, Schema};

/// Distinct names of one sort, numbered in order.
pub(super) struct Names {
    sort: String,
    names: IndexSet<String, FxBuildHasher>,
}

impl Names {
    pub fn new<'a>(sort: &str, names: impl Iterator<Item = &'a str>) -> Names {
        Names { sort: sort.to_owned(), names: names.map(str::to_owned).collect() }
    }

    /// The names of each var's values, or `None` for an integer var.
    pub fn of_values(schema: &Schema) -> Vec<Option<Names>> {
        let of_var = |(var, name)| {
            let values = schema.var_values(var)?.iter().map(String::as_str);
            Some(Names::new(&format!("value of {name}"), values))
        };
        schema.vars().enumerate().map(of_var).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn name(&self, number: usize) -> &str {
        &self.names[number]
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.names.get_index_of(name)
    }

    /// The number of a name, or an error that suggests the nearest.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.get(name).ok_or_else(|| unreadable(unknown(&self.sort, name, self.iter())))
    }
}

/// Calls `visit` with each piece of `entries` that a row has any of, and its count. Finding them
/// in a mask first spares a branch for each column that cannot be predicted.
#[inline]
pub(super) fn for_each_held(
    entries: &[(usize, usize)],
    row: &[i64],
    mut visit: impl FnMut(usize, i64),
) {
    for entries in entries.chunks(64) {
        let mark =
            |held: u64, &(_, column): &(usize, usize)| held << 1 | u64::from(row[column] > 0);
        let mut held = entries.iter().rev().fold(0, mark);
        while held != 0 {
            let (piece, column) = entries[held.trailing_zeros() as usize];
            visit(piece, row[column]);
            held &= held - 1;
        }
    }
}

/// Puts `count` more of a piece in a pile.
pub(super) fn add_to_pile(total: &mut i64, count: i64) -> Result<()> {
    *total = total.checked_add(count).ok_or_else(|| unreadable("a pile's count is too large"))?;
    Ok(())
}

/// A piece in a pile that it may not enter has no column, so no rule could refuse it later.
#[cold]
pub(super) fn barred(schema: &Schema, piece: usize, place: &str) -> Error {
    let piece = &schema.pieces[piece];
    let rule = match piece.card {
        Some(_) => "deck.on".to_owned(),
        None => format!("pieces.{}.on", piece.kind),
    };
    unreadable(format!("the position breaks `{rule}`: {} may not be in {place}", piece.name))
        .blaming(rule)
}

#[cold]
pub(super) fn missing_var(schema: &Schema, var: usize) -> Error {
    unreadable(format!("the position gives no value for var {}", schema.vars[var].name))
}
