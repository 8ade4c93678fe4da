//! A list with one card, heading or remark on each line.
//!
//! Most lines speak for themselves. Two kinds need their neighbours: `24 Lands` is a heading or a
//! card, and a line with no number is a title, a heading, or a card whose number was forgotten.

use super::cards::Card;
use super::headings::{self, Heading, Role, Zone, split_number};
use super::{Item, Line, check_encoding, mistake, whole_number};
use crate::Result;
use crate::base::names::quoted;

/// The sizes that the rules of the common games give a deck.
pub(super) const USUAL_SIZES: [u64; 8] = [30, 40, 50, 60, 80, 98, 99, 100];
const TITLE_KEYS: [&str; 4] = ["name", "deck", "deck name", "title"];
const OTHER_KEYS: [&str; 6] = ["author", "class", "date", "description", "format", "url"];

pub(super) fn read(list: &str) -> Result<Vec<Line>> {
    let texts: Vec<&str> = list.lines().map(unquoted).collect();
    let mut reader = Reader {
        is_ydk: texts.iter().any(|text| text.eq_ignore_ascii_case("#main")),
        deck_indent: texts.iter().find_map(|text| Some(hearthstone_card(text)?.0)),
        ..Reader::default()
    };
    let mut items: Vec<Option<Item>> = texts.iter().map(|text| reader.read_line(text)).collect();
    find_counted_headings(&texts, &mut items);
    find_title(&texts, &mut items);
    find_categories(&texts, &mut items);
    let line = |(number, item): (usize, Option<Item>)| {
        let text = texts[number - 1];
        let Some(item) = item else {
            check_encoding(number, text)?;
            let advice =
                "write a card with its number, as in `4 Lightning Bolt`, and a remark after `//`";
            return Err(mistake(number, format!("cannot read {}; {advice}", quoted(text))));
        };
        Ok((number, item))
    };
    (1..).zip(items).map(line).collect()
}

/// A spreadsheet with the list in one column puts quotes around a name that has a comma.
fn unquoted(line: &str) -> &str {
    let line = line.trim();
    line.strip_prefix('"').and_then(|line| line.strip_suffix('"')).map_or(line, str::trim)
}

#[derive(Default)]
struct Reader {
    /// Yu-Gi-Oh's `.ydk` has the number of one card on each line.
    is_ydk: bool,
    /// In a Hearthstone list, how far the cards of the deck are indented.
    deck_indent: Option<usize>,
    has_cards: bool,
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Option<Item> {
        let item = self.item(line)?;
        self.has_cards |= matches!(item, Item::Card(_));
        Some(item)
    }

    fn item(&self, line: &str) -> Option<Item> {
        if line.is_empty() {
            return Some(Item::Gap);
        }
        if let Some((indent, mut card)) = hearthstone_card(line) {
            // The cards that one card brings with it stand indented below it.
            card.zone = self.deck_indent.filter(|&deck| indent > deck).map(|_| Zone::Sideboard);
            return Some(Item::Card(card));
        }
        if let Some(remark) = line.strip_prefix("//").or(line.strip_prefix('#')) {
            let remark = remark.trim_start_matches(['#', '/']).trim();
            let title =
                (line.starts_with("### ") && !self.has_cards).then(|| Item::Title(remark.into()));
            if title.is_some() && self.deck_indent.is_some() {
                return title;
            }
            // Forge's zones, such as `[Dungeon]`, are a user's categories when they are remarks.
            let is_forge = Zone::named(remark) == Some(Zone::Outside)
                && !remark.to_lowercase().contains("outside");
            let heading = headings::read(remark).filter(|_| !is_forge);
            return heading.or(title).or(self.fact(remark)).or(Some(Item::Remark));
        }
        let first_word = line.split_whitespace().next().unwrap_or_default();
        if let Some(code) = whole_number(first_word).filter(|_| self.is_ydk)
            && (first_word == line || first_word.len() > 3)
        {
            return Some(Item::Card(Card { copies: 1, name: code.to_string(), ..Card::default() }));
        }
        let heading = || headings::read(line);
        let card = Card::read(line).map(Item::Card);
        let total = heading().filter(|item| matches!(item, Item::Total(_)));
        total.or(card).or_else(heading).or_else(|| self.fact(line)).or_else(|| {
            let is_deck_code = line.starts_with("AAE") && line.len() > 20 && first_word == line;
            let is_banner = line.starts_with("***") && line.ends_with("***");
            let is_rule = line.chars().all(|it| "-=_`".contains(it));
            (is_deck_code || is_banner || is_rule || first_word == "LAYOUT").then_some(Item::Remark)
        })
    }

    /// What stands above the cards: Arena's `About` and `Name X`, Forge's `[metadata]` and
    /// `Name=X`, and the likes of `Format: Modern`.
    fn fact(&self, line: &str) -> Option<Item> {
        if self.has_cards {
            return None;
        }
        if ["about", "[metadata]", "[general]", "[duel]", "[quest]", "[shop]"]
            .contains(&&*line.to_lowercase())
        {
            return Some(Item::Remark);
        }
        let named = line.strip_prefix("Name ").map(|title| ("name", title));
        let (key, value) = named.or(line.split_once(['=', ':']))?;
        let is_forge = line[key.len()..].starts_with('=') && !key.is_empty();
        let key = key.trim().to_lowercase();
        if TITLE_KEYS.contains(&&*key) {
            return Some(Item::Title(value.trim().to_owned()));
        }
        (is_forge || OTHER_KEYS.contains(&&*key)).then_some(Item::Remark)
    }
}

/// `# 2x (4) Fireball`, with how far it is indented. The number in parentheses is its cost.
fn hearthstone_card(line: &str) -> Option<(usize, Card)> {
    let indented = line.strip_prefix('#').unwrap_or(line);
    let (copies, rest) = indented.trim_start().split_once("x (")?;
    let (cost, name) = rest.split_once(") ")?;
    whole_number(cost)?;
    let card = Card { copies: whole_number(copies)?, name: name.trim().into(), ..Card::default() };
    Some((indented.chars().take_while(|it| it.is_whitespace()).count(), card))
}

fn copies(item: &Option<Item>) -> Option<u64> {
    if let Some(Item::Card(card)) = item { Some(card.copies) } else { None }
}

/// Turns `24 LANDS` from a card into a heading, unless it lumps together cards that are not listed.
fn find_counted_headings(texts: &[&str], items: &mut [Option<Item>]) {
    let mut as_heading: Vec<Option<Heading>> = Vec::new();
    for (text, item) in texts.iter().zip(&*items) {
        let is_counted = copies(item).is_some() && text.starts_with(|it: char| it.is_ascii_digit());
        as_heading.push(match headings::read(text) {
            Some(Item::Heading(heading)) if is_counted => Some(heading),
            _ => None,
        });
    }
    // Going upward, these are the cards and the lines from here to the next break or heading.
    let (mut below, mut is_past_gap) = ((0, 0), false);
    let (mut found, mut in_block) = (Vec::new(), Vec::new());
    for at in (0..items.len()).rev() {
        let opens_block = at == 0 || copies(&items[at - 1]).is_none();
        let Some(own) = copies(&items[at]) else {
            is_past_gap = matches!(items[at], Some(Item::Gap));
            below = if is_past_gap { below } else { (0, 0) };
            continue;
        };
        if std::mem::take(&mut is_past_gap) && !(opens_block && as_heading[at].is_some()) {
            below = (0, 0);
        }
        let is_right = own == below.0 || own == below.1;
        let heading = as_heading[at].take().filter(|heading| {
            let is_loud = heading.is_in_capitals();
            let is_plural =
                matches!(heading.role, Role::Type(_)) && heading.words.ends_with(['s', '.']);
            let is_board = heading.words.contains("board");
            // There are cards called Conspiracy and Dungeon.
            let is_zone =
                opens_block && matches!(heading.role, Role::Zone(zone) if zone != Zone::Outside);
            let fits = is_right && (is_plural || is_zone) || opens_block && (is_plural || is_board);
            below.1 > 0 && (is_loud || fits)
        });
        below = if heading.is_some() { (0, 0) } else { (below.0 + own, below.1 + 1) };
        in_block.push((at, own, heading.map(|heading| (heading, is_right))));
        if opens_block {
            // `24 Lands`, `4 Bolt` and `32 Other` are a whole deck as they stand.
            let is_whole = USUAL_SIZES.contains(&in_block.iter().map(|it| it.1).sum());
            let right = in_block.iter().filter(|it| matches!(it.2, Some((_, true)))).count();
            for (at, _, heading) in in_block.drain(..) {
                let Some((heading, _)) = heading else { continue };
                let may_lump = matches!(heading.role, Role::Type(_)) && !heading.is_in_capitals();
                found.push((at, heading, may_lump && is_whole && right < 2));
            }
        }
    }
    let is_lumped = found.iter().all(|found| found.2);
    for (at, heading, _) in found.into_iter().filter(|_| !is_lumped) {
        items[at] = Some(Item::Heading(heading));
    }
}

/// Lines at the top that a heading follows, or one line that stands by itself, name the deck.
fn find_title(texts: &[&str], items: &mut [Option<Item>]) {
    let is_content = |item: &Option<Item>| matches!(item, Some(Item::Card(_) | Item::Heading(_)));
    let Some(end) = items.iter().position(is_content) else { return };
    let unread: Vec<usize> = (0..end).filter(|&at| items[at].is_none()).collect();
    let stands_alone = matches!(unread[..], [at] if matches!(items[at + 1], Some(Item::Gap)));
    let is_text = unread.iter().all(|&at| texts[at].starts_with(char::is_alphabetic));
    if is_text && (stands_alone || matches!(items[end], Some(Item::Heading(_)))) {
        for at in unread {
            items[at] = Some(Item::Title(texts[at].to_owned()));
        }
    }
}

/// Unknown words above a block of cards are a heading if they look like one: they have a number or
/// a colon, or they lack the printing that the cards have.
fn find_categories(texts: &[&str], items: &mut [Option<Item>]) {
    for at in 0..items.len().saturating_sub(1) {
        let opens_block = at == 0 || copies(&items[at - 1]).is_none();
        let (None, Some(Item::Card(first)), true) = (&items[at], &items[at + 1], opens_block)
        else {
            continue;
        };
        let (words, number) = split_number(texts[at]);
        let role = if number.is_some() || texts[at].ends_with(':') || first.has_categories {
            Role::Category
        } else if first.set.is_some() {
            Role::Unknown
        } else {
            continue;
        };
        if words.starts_with(char::is_alphabetic) && !words.contains(['(', '\u{fffd}']) {
            items[at] = Some(Item::Heading(Heading { words: words.to_owned(), role, number }));
        }
    }
}
