//! Writes a model for a deck list. A card's name is only ever a remark there: the model calls it by
//! an identifier made from it.

mod lines;

use std::collections::BTreeSet;

use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::expand::is_built_in_name;
use super::syntax::{is_identifier, is_keyword};
use crate::base::names::{printable, quoted};
use crate::{Error, ErrorKind, Result};
use lines::{ListLine, Zone};

const USUAL_HAND: u64 = 7;
const LONGEST_IDENTIFIER: usize = 60;
/// With no headings, a short last part after a whole deck is its sideboard.
const WHOLE_DECK: u64 = 60;
const LARGEST_SIDEBOARD: u64 = 15;

struct Listed<'a> {
    name: &'a str,
    copies: u64,
    zone: Zone,
    tag: Option<&'static str>,
    /// How many gaps come before it.
    part: usize,
}

/// The text of the model.
pub fn model_text(list: &str) -> Result<String> {
    let (title, cards) = read(list)?;
    let (deck, aside): (Vec<_>, Vec<_>) = cards.iter().partition(|card| card.zone == Zone::Deck);
    let size = total(&deck);
    if size == 0 {
        let message =
            "the list has no cards in its deck; write a line such as `4 Lightning Bolt` for each";
        return Err(Error::new(ErrorKind::Model, message));
    }
    let mut merged = IndexMap::<String, (&str, u64, BTreeSet<&str>)>::new();
    for card in &deck {
        let entry = merged.entry(likeness(card.name)).or_insert((card.name, 0, BTreeSet::new()));
        entry.1 += card.copies;
        entry.2.extend(card.tag);
    }

    let mut taken: BTreeSet<String> = deck
        .iter()
        .filter_map(|card| card.tag)
        .chain(["hand", "hand_size"])
        .map(String::from)
        .collect();
    let title = title.map_or_else(|| format!("A deck of {size} cards"), printable);
    let mut text = format!(
        "name = {}\n\n[params]\nhand_size = {}\n\n[piles]\nhand = {{ size = \"hand_size\" }}\n\n\
         # Give cards a tag, as in tags = [\"land\"], to ask about them together: count(land).\n[pieces]\n",
        toml::Value::from(title),
        USUAL_HAND.min(size)
    );
    for (name, copies, tags) in merged.into_values() {
        let word = identifier(name, &mut taken);
        let key = if word.is_ascii() { word } else { format!("\"{word}\"") };
        let tags = if tags.is_empty() {
            String::new()
        } else {
            format!(", tags = {:?}", Vec::from_iter(tags))
        };
        text += &format!("{key} = {{ total = [0, {copies}]{tags} }}  # {}\n", printable(name));
    }
    if !aside.is_empty() {
        text += "\n# These are listed beside the deck, so they are never drawn:\n";
        aside
            .iter()
            .for_each(|card| text += &format!("# {} {}\n", card.copies, printable(card.name)));
    }
    Ok(text)
}

fn total(cards: &[&Listed]) -> u64 {
    cards.iter().map(|card| card.copies).sum()
}

fn read(list: &str) -> Result<(Option<&str>, Vec<Listed<'_>>)> {
    let (mut title, mut cards) = (None, Vec::<Listed>::new());
    let (mut zone, mut tag, mut part, mut has_headings, mut is_amid_cards) =
        (Zone::Deck, None, 0, false, false);
    for (number, line) in (1..).zip(list.lines().flat_map(|line| line.split('\r'))) {
        let line = line.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
        let read =
            lines::read(line).filter(|it| cards.is_empty() || !matches!(it, ListLine::Title(_)));
        match read.ok_or_else(|| unreadable(number, line))? {
            ListLine::Remark => {}
            ListLine::Title(text) => title = Some(text),
            ListLine::Zone(named) => {
                (zone, tag, has_headings, is_amid_cards) = (named, None, true, false)
            }
            ListLine::Group(named) => {
                (tag, has_headings, is_amid_cards) = (Some(named), true, false);
                zone = if zone == Zone::Command { Zone::Deck } else { zone };
            }
            ListLine::Empty if std::mem::take(&mut is_amid_cards) => {
                (part, tag) = (part + 1, None);
                zone = if zone == Zone::Command { Zone::Deck } else { zone };
            }
            ListLine::Empty => {}
            ListLine::Cards { name, .. } if name.contains(['\u{fffd}', '\0']) => {
                let message =
                    format!("line {number}: {} is not UTF-8; save the list as that", quoted(line));
                return Err(Error::new(ErrorKind::Model, message));
            }
            ListLine::Cards { copies, name, zone: own } => {
                cards.push(Listed {
                    name,
                    copies: copies.into(),
                    zone: own.unwrap_or(zone),
                    tag,
                    part,
                });
                is_amid_cards = true;
            }
        }
    }
    let (first, second): (Vec<_>, Vec<_>) = cards.iter().partition(|card| card.part == 0);
    if !has_headings
        && cards.last().is_some_and(|card| card.part == 1)
        && total(&first) >= WHOLE_DECK
        && total(&second) <= LARGEST_SIDEBOARD
    {
        cards.iter_mut().filter(|card| card.part == 1).for_each(|card| card.zone = Zone::Side);
    }
    Ok((title, cards))
}

fn unreadable(number: usize, line: &str) -> Error {
    let message = format!(
        "line {number}: cannot read {}; expected a number and a card, as in `4 Lightning Bolt`, or \
         a heading such as `Sideboard`",
        quoted(line)
    );
    Error::new(ErrorKind::Model, message)
}

/// What the spellings of one card have in common: `Fire // Ice` is `fire/ice`.
fn likeness(name: &str) -> String {
    let name: String = name.nfc().flat_map(char::to_lowercase).collect();
    let halves = name.split('/').map(|half| half.split_whitespace().collect::<Vec<_>>().join(" "));
    halves.filter(|half| !half.is_empty()).collect::<Vec<_>>().join("/").replace('’', "'")
}

/// A name for the model that is easy to type, and that nothing else has.
fn identifier(name: &str, taken: &mut BTreeSet<String>) -> String {
    let mut plain = String::new();
    for letter in name.nfkd().flat_map(char::to_lowercase) {
        match letter {
            '\'' | '’' => {}
            'æ' => plain.push_str("ae"),
            _ if is_combining_mark(letter) && plain.ends_with(|it: char| it.is_ascii()) => {}
            _ => plain.push(if is_identifier(&format!("a{letter}")) { letter } else { ' ' }),
        }
    }
    let plain: String = plain.nfc().take(LONGEST_IDENTIFIER).collect();
    let stem = match plain.split_whitespace().collect::<Vec<_>>().join("_") {
        stem if stem.is_empty() => "card".to_owned(),
        stem if !is_identifier(&stem) => format!("card_{stem}"),
        stem if is_keyword(&stem) || is_built_in_name(&stem) => format!("{stem}_card"),
        stem => stem,
    };
    let mut word = stem.clone();
    for number in 2.. {
        if taken.insert(word.clone()) {
            break;
        }
        word = format!("{stem}_{number}");
    }
    word
}
