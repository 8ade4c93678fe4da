//! From the list that a deck builder exports to the text of a model.
//!
//! `text`, `table` and `xml` each turn their kind of file into the same [`Item`]s: cards, headings,
//! totals and gaps. From there on the kind of file no longer matters. `zones` decides which cards
//! are in the deck, `totals` holds every stated number against the cards, and `model` writes the result.

mod cards;
mod headings;
mod model;
pub mod spelling;
mod table;
mod text;
mod totals;
mod xml;
mod zones;

use crate::base::names::{is_invisible, quoted};
use crate::{Error, ErrorKind, Result};
use cards::Card;
pub use cards::bare_name;
use headings::Heading;

/// A longer list would not fit a model file.
const MOST_BYTES: usize = 1 << 20;

/// What a line of text, a row or an element says.
enum Item {
    /// An empty line.
    Gap,
    Remark,
    Title(String),
    Heading(Heading),
    /// Such as `60 Cards`.
    Total(u64),
    Card(Card),
}

/// An item, and the number of its line.
type Line = (usize, Item);

/// The text of the model, and a sentence that says what is in its deck and what is not.
/// No card gets a name that `is_built_in`.
pub fn read(
    list: &str,
    size: Option<u64>,
    is_built_in: fn(&str) -> bool,
) -> Result<(String, String)> {
    if list.len() > MOST_BYTES {
        return Err(Error::new(
            ErrorKind::Limit,
            "the deck list is larger than the limit of 1 MiB",
        ));
    }
    // A program that writes CRLF to a text file on Windows doubles the CR.
    let list = list.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    let list: String = list.chars().filter_map(plain).collect();
    let list = list.trim_end_matches(['\0', '\u{1a}']);
    let lines = if list.trim_start().starts_with('<') {
        xml::read(list)?
    } else if let Some(rows) = table::read(list)? {
        rows
    } else {
        text::read(list)?
    };
    for (number, item) in &lines {
        if let Item::Card(card) = item {
            check_encoding(*number, &card.name)?;
        }
    }
    totals::check_headings(&lines)?;
    let cards = zones::place(&lines, size)?;
    totals::check_totals(&lines, &cards)?;
    let title = lines.iter().find_map(|line| match &line.1 {
        Item::Title(title) => Some(title.as_str()),
        _ => None,
    });
    model::write(title, &cards, is_built_in)
}

/// Web pages and keyboards for other scripts leave characters that only look like the usual ones.
fn plain(character: char) -> Option<char> {
    match character {
        '\u{ad}' | '\u{fe0e}' | '\u{fe0f}' => None,
        '０'..='９' => char::from_digit(u32::from(character) - u32::from('０'), 10),
        _ if character.is_control() => Some(character),
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character).filter(|&it| !is_invisible(it)),
    }
}

fn mistake(line: usize, message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Model, format!("line {line}: {message}"))
}

fn check_encoding(line: usize, text: &str) -> Result<()> {
    if text.contains(['\u{fffd}', '\0']) {
        return Err(mistake(
            line,
            format!("{} is not plain text; save the list as UTF-8", quoted(text)),
        ));
    }
    Ok(())
}

/// Digits alone. No deck has so many copies that their sum could overflow.
fn whole_number(text: &str) -> Option<u64> {
    let number = text.parse::<u32>().ok()?;
    text.bytes().all(|byte| byte.is_ascii_digit()).then_some(number.into())
}
