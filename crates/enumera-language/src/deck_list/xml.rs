//! A list in XML, with an element for each card: MTGO's `.dek`, Cockatrice's `.cod` and their like.

use roxmltree::{Document, Node};

use super::cards::Card;
use super::headings::{Zone, type_tag};
use super::{Item, Line, mistake, whole_number};
use crate::base::names::{printable, quoted};
use crate::{Error, ErrorKind, Result};

/// The parser recurses, so elements that are still open are limited. A deck needs three.
const MOST_OPEN: usize = 200;

pub(super) fn read(list: &str) -> Result<Vec<Line>> {
    let text = list.trim_start();
    let wrong = |cause: &str| {
        Error::new(ErrorKind::Model, format!("the list is not a deck in XML: {cause}"))
    };
    if may_nest_deeply(text) {
        return Err(wrong("its elements are nested too deeply"));
    }
    let document = Document::parse(text).map_err(|error| wrong(&printable(&error.to_string())))?;
    let (mut lines, mut line, mut counted) = (Vec::new(), 1, 0);
    for element in document.descendants().filter(Node::is_element) {
        let start = list.len() - text.len() + element.range().start;
        line += list[counted..start].matches('\n').count();
        counted = start;
        match &*element.tag_name().name().to_lowercase() {
            "deckname" => lines.extend(element.text().map(|it| (line, Item::Title(it.into())))),
            // Cockatrice's plans for sideboarding name cards too, but in elements of other names.
            "card" | "cards" if element.attributes().len() > 0 => {
                lines.push((line, Item::Card(card(element, line)?)))
            }
            _ => {}
        }
    }
    Ok(lines)
}

/// Errs on the safe side: after a comment or the like, where a `</` may be mere text, none counts.
fn may_nest_deeply(text: &str) -> bool {
    let (mut open, mut is_plain) = (0_usize, true);
    for tag in text.split('<').skip(2) {
        let is_empty = tag.matches('>').count() == 1 && tag.contains("/>");
        match tag.bytes().next() {
            Some(b'!' | b'?') => is_plain = false,
            Some(b'/') => open = open.saturating_sub(is_plain.into()),
            _ => open += usize::from(!is_empty),
        }
        if open > MOST_OPEN {
            return true;
        }
    }
    false
}

fn attribute<'a>(element: Node<'a, '_>, names: &[&str]) -> Option<&'a str> {
    let mut attributes = element.attributes();
    attributes.find(|it| names.contains(&&*it.name().to_lowercase())).map(|it| it.value().trim())
}

fn card(element: Node<'_, '_>, line: usize) -> Result<Card> {
    let name = attribute(element, &["name"]).or(element.text()).unwrap_or_default().trim();
    let copies = attribute(element, &["quantity", "number", "qty", "count"]).and_then(whole_number);
    let Some(copies) = copies.filter(|_| !name.is_empty()) else {
        return Err(mistake(line, "a card needs a name and a whole number of copies"));
    };
    let part = element.parent_element().filter(|it| it.parent_element().is_some());
    let part = part.map(|part| attribute(part, &["name"]).unwrap_or(part.tag_name().name()));
    let is_side = attribute(element, &["sideboard"]).map(str::to_lowercase);
    let zone = match (is_side.as_deref(), part) {
        (Some("true" | "1"), _) => Zone::Sideboard,
        (_, Some(part)) if type_tag(part).is_none() && !part.eq_ignore_ascii_case("cards") => {
            let unknown = || {
                mistake(line, format!("the card is in {}, which is no known zone", quoted(part)))
            };
            Zone::named(part).ok_or_else(unknown)?
        }
        _ => Zone::Deck,
    };
    Ok(Card { copies, name: name.to_owned(), zone: Some(zone), ..Card::default() })
}
