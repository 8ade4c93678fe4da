//! The text of the model. A card's name is only ever a string there, and expressions call the card
//! by an identifier that is made from it.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::cards::Card;
use super::headings::Zone;
use super::spelling::{front, likeness, snake_case};
use crate::base::allowance::MAX_PIECES;
use crate::base::names::printable;
use crate::syntax::{is_identifier, is_keyword};
use crate::{Error, ErrorKind, Result};

const USUAL_HAND: u64 = 7;

/// The model, and the sentence that says what it has.
pub(super) fn write(
    title: Option<&str>,
    cards: &[Card],
    is_built_in: fn(&str) -> bool,
) -> Result<(String, String)> {
    let (deck, aside): (Vec<&Card>, Vec<&Card>) =
        cards.iter().partition(|card| card.zone == Some(Zone::Deck));
    let size: u64 = deck.iter().map(|card| card.copies).sum();
    if size == 0 {
        let message =
            "the list has no cards in its deck; write a line such as `4 Lightning Bolt` for each";
        return Err(Error::new(ErrorKind::Model, message));
    }
    let deck = merged(&deck);
    if deck.len() > MAX_PIECES {
        let message = "the deck has more different cards than the limit of 1,024";
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let summary = summary(size, &aside);
    let title = title.map_or_else(|| format!("A deck of {}", counted(size)), str::to_owned);
    let mut text = format!(
        "name = {}\nabout = {}\n\n[params]\nhand_size = {}\n\n[piles]\nhand = {{ size = \"hand_size\" }}\n\n\
         # Give cards a tag, as in tags = [\"land\"], to ask about them together: count(land).\n[pieces]\n",
        string(&title),
        string(&summary),
        USUAL_HAND.min(size)
    );

    let mut taken = BTreeMap::from(["hand", "hand_size"].map(|name| (name.to_owned(), 1)));
    let words = Vec::from_iter(
        deck.iter().map(|card| identifier(&card.name, "card", &mut taken, is_built_in)),
    );
    let mut tag_words = BTreeMap::new();
    for (card, word) in deck.iter().zip(words) {
        let mut tags = BTreeSet::new();
        for tag in &card.tags {
            let word = tag_words.entry(snake_case(tag));
            tags.insert(string(
                word.or_insert_with(|| identifier(tag, "tag", &mut taken, is_built_in)),
            ));
        }
        let tags = Vec::from_iter(tags).join(", ");
        let tags = if tags.is_empty() { tags } else { format!(", tags = [{tags}]") };
        let key = if word.is_ascii() { word } else { string(&word) };
        text += &format!(
            "{key} = {{ total = [0, {}]{tags}, name = {} }}\n",
            card.copies,
            string(&card.name)
        );
    }
    if !aside.is_empty() {
        text += "\n# These are listed beside the deck, so they are never drawn:\n";
        for card in aside {
            text += &format!("# {} {}\n", card.copies, printable(&card.name));
        }
    }
    Ok((text, summary))
}

fn string(text: &str) -> String {
    toml::Value::from(printable(text)).to_string()
}

fn counted(cards: u64) -> String {
    format!("{cards} card{}", if cards == 1 { "" } else { "s" })
}

fn summary(size: u64, aside: &[&Card]) -> String {
    let in_zone = |zone: Zone| aside.iter().filter(move |card| card.zone == Some(zone));
    // Arena lists a companion twice: by itself, and in the sideboard.
    let sideboard = BTreeSet::from_iter(in_zone(Zone::Sideboard).map(|card| &card.name));
    let repeats = in_zone(Zone::Companion).filter(|card| sideboard.contains(&card.name));
    let copies = aside.iter().map(|card| card.copies).sum::<u64>()
        - repeats.map(|card| card.copies).sum::<u64>();
    let zones = BTreeSet::from_iter(aside.iter().filter_map(|card| card.zone));
    let zones = Vec::from_iter(zones.into_iter().map(Zone::name)).join(", ");
    match copies {
        0 => format!("{} in the deck", counted(size)),
        _ => format!("{} in the deck; {copies} set aside ({zones})", counted(size)),
    }
}

/// One entry for each card, whatever its printings and spellings.
fn merged(deck: &[&Card]) -> Vec<Card> {
    let keys = Vec::from_iter(deck.iter().map(|card| likeness(&card.name)));
    let mut backs = BTreeMap::<&str, BTreeSet<&str>>::new();
    for key in keys.iter().filter(|key| key.contains('/')) {
        backs.entry(front(key)).or_default().insert(key);
    }
    let mut merged = IndexMap::<&str, Card>::new();
    for (card, key) in deck.iter().zip(&keys) {
        let whole = backs.get(key.as_str()).filter(|it| it.len() == 1).and_then(BTreeSet::first);
        let entry = merged.entry(whole.copied().unwrap_or(key));
        let entry = entry.or_insert_with(|| Card { name: card.name.clone(), ..Card::default() });
        entry.copies += card.copies;
        entry.tags.extend(card.tags.iter().cloned());
    }
    merged.into_values().collect()
}

/// A name for the model that is easy to type, and that nothing else has. `taken` has each name so
/// far, with the last number that was put after it.
fn identifier(
    name: &str,
    sort: &str,
    taken: &mut BTreeMap<String, u64>,
    is_built_in: fn(&str) -> bool,
) -> String {
    let stem = match snake_case(name) {
        stem if stem.is_empty() => format!("unnamed_{sort}"),
        stem if !is_identifier(&stem) => format!("{sort}_{stem}"),
        stem if is_keyword(&stem) || is_built_in(&stem) => format!("{stem}_{sort}"),
        stem => stem,
    };
    let mut word = stem.clone();
    while taken.contains_key(&word) {
        let number = taken.entry(stem.clone()).or_default();
        *number += 1;
        word = format!("{stem}_{number}");
    }
    taken.insert(word.clone(), 1);
    word
}
