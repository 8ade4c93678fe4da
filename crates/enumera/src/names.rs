//! The names in a [`Schema`], and their numbers.

use std::ops::RangeInclusive;

use crate::model::schema::VarValues;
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

    /// The pieces, as JSON positions spell them: `white.king`, `queen`, `ace.spades`.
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
    pub(crate) fn var_range(&self, var: usize) -> RangeInclusive<i64> {
        match &self.vars[var].values {
            VarValues::Players => 0..=self.players.len() as i64 - 1,
            VarValues::Names(names) => 0..=names.len() as i64 - 1,
            VarValues::Range { min, max } => *min..=*max,
        }
    }

    pub(crate) fn check_var(&self, var: usize, value: i64) -> Result<()> {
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

/// Says that there is no `sort` of this name, and what there is instead.
#[cold]
pub(crate) fn unknown<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    const LISTED: usize = 16;
    let known: Vec<&str> = known.collect();
    let advice = if let Some(nearest) = nearest(name, &known) {
        format!("did you mean {}?", quoted(nearest))
    } else if known.is_empty() {
        "the model has none".to_owned()
    } else {
        let listed: Vec<String> = known.iter().take(LISTED).map(|name| excerpt(name)).collect();
        let more = if known.len() > LISTED { ", ..." } else { "" };
        format!("expected one of {}{more}", listed.join(", "))
    };
    format!("unknown {sort} {}; {advice}", quoted(name))
}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let length = name.chars().count();
    if length > 100 {
        return None;
    }
    let name = name.to_lowercase();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let lacks_only_its_owner = candidate.split_once('.').is_some_and(|(_, kind)| kind == name);
        if lacks_only_its_owner { 0 } else { strsim::osa_distance(&name, &candidate) }
    };
    let scored = known.iter().map(|&candidate| (distance(candidate), candidate));
    let (distance, nearest) = scored.min_by_key(|&(distance, _)| distance)?;
    (distance <= length / 3).then_some(nearest)
}

/// Users' text between backquotes, fit for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text))
}

fn excerpt(text: &str) -> String {
    const SHOWN: usize = 40;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// Spells out the characters that a terminal would obey or hide, or that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_invisible(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Controls, zero-width and direction marks, line separators, and the byte-order mark.
pub(crate) fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
