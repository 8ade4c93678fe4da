//! The line of a card: its copies, its name, and what deck builders write around the name.

use super::headings::{Zone, type_tag};
use super::whole_number;

#[derive(Clone, Default)]
pub(super) struct Card {
    pub copies: u64,
    pub name: String,
    /// The zone, if the card's own line names one.
    pub zone: Option<Zone>,
    pub tags: Vec<String>,
    /// The code of the set that it was printed in.
    pub set: Option<String>,
    /// Its list sorts cards into the user's own categories, which are in the deck unless flagged.
    pub has_categories: bool,
}

impl Card {
    /// `None` unless the line has a number of copies and a name.
    pub fn read(line: &str) -> Option<Card> {
        let line = ["* ", "- ", "• "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
        if let Some((mark, rest)) = line.split_once(':')
            && let Some(zone) = Zone::named(mark).filter(|&zone| zone != Zone::Deck)
        {
            let is_name = zone.is_short() && rest.contains(char::is_alphabetic);
            let card =
                Card::counted(rest.trim()).or_else(|| Card::named(1, rest).filter(|_| is_name));
            // `Sideboard: 15 cards` is a heading.
            let card = card.filter(|card| !["card", "cards"].contains(&&*card.name.to_lowercase()));
            return card.map(|card| Card { zone: Some(zone), ..card });
        }
        Card::counted(line.trim_start())
    }

    /// `4 Name`, `4x Name`, `4 x Name`, `x4 Name` or `Name x4`.
    fn counted(line: &str) -> Option<Card> {
        const TIMES: [char; 3] = ['x', 'X', '×'];
        let (first, rest) = line.split_once(char::is_whitespace)?;
        if let Some(copies) = whole_number(first.trim_matches(TIMES)) {
            let rest = rest.trim_start();
            let rest = ["x ", "× "].iter().find_map(|it| rest.strip_prefix(it)).unwrap_or(rest);
            let mut card = Card::named(copies, rest)?;
            // Only Archidekt writes both `1x` and a set in lower case.
            let is_lower = |set: &String| set.contains(char::is_lowercase);
            card.has_categories |= first.ends_with('x') && card.set.as_ref().is_some_and(is_lower);
            return Some(card);
        }
        let digits = line.trim_end_matches(|it: char| it.is_ascii_digit());
        let name = digits.trim_end().strip_suffix(TIMES)?.strip_suffix(char::is_whitespace)?;
        Card::named(whole_number(&line[digits.len()..])?, name)
    }

    /// From a name with its printing, flags, tags and remarks.
    pub fn named(copies: u64, text: &str) -> Option<Card> {
        let mut card = Card { copies, ..Card::default() };
        let mut text = text.trim();
        // Deckstats and XMage put the printing first, as `[M10#146]` or `[M10:146]`.
        if let Some((printing, rest)) = text.strip_prefix('[').and_then(|it| it.split_once(']'))
            && !printing.contains(' ')
            && !rest.is_empty()
        {
            text = rest.trim_start();
        }
        let starts_notes =
            |&(at, mark): &(usize, &str)| mark != " " || opens_notes(&text[at + 1..], text);
        let end = text.match_indices([' ', '\t', '|']).find(starts_notes);
        let (name, notes) = text.split_at(end.map_or(text.len(), |end| end.0));
        // Forge has `Name|M10|1`, and `Name+|M10` for a foil.
        let name = if notes.starts_with('|') { name.trim_end_matches('+') } else { name };
        let name = Vec::from_iter(name.split_whitespace()).join(" ");
        let notes = if notes.starts_with('|') { "" } else { notes };
        card.read_notes(notes);
        card.name = without_pokemon_printing(&name).to_owned();
        (!card.name.is_empty()).then_some(card)
    }

    fn read_notes(&mut self, mut notes: &str) {
        while let Some(open) = notes.chars().next() {
            notes = &notes[open.len_utf8()..];
            let close = match open {
                '(' => ')',
                '[' => ']',
                '*' | '^' | '#' | '\t' => open,
                '/' if notes.starts_with('/') => return,
                _ => continue,
            };
            let (inside, rest) = notes.split_at(notes.find(close).unwrap_or(notes.len()));
            // The next tag or cell opens with the mark that ends this one.
            notes = if "#\t".contains(close) { rest } else { rest.get(1..).unwrap_or_default() };
            match open {
                '[' if !is_set_code(inside) || inside.contains(char::is_lowercase) => {
                    self.add_categories(inside)
                }
                '(' | '[' if is_set_code(inside) => self.set = Some(inside.to_owned()),
                '(' | '*' | '\t' => self.zone = flagged_zone(inside).or(self.zone),
                '#' => self.add_tag(inside),
                _ => {}
            }
        }
    }

    /// Archidekt's `Ramp,Commander{top},Cut{noDeck}`.
    pub fn add_categories(&mut self, categories: &str) {
        for category in categories.split(',') {
            let name = category.split('{').next().unwrap_or_default().trim();
            let lower = name.to_lowercase();
            if ["sideboard", "sb", "maybeboard", "commander", "commanders", "cmdr"]
                .contains(&&*lower)
            {
                self.zone = Zone::named(name);
            } else if category.to_lowercase().contains("{nodeck}") {
                let zone = Zone::named(name).filter(|&zone| zone != Zone::Deck);
                self.zone = self.zone.or(zone).or(Some(Zone::Outside));
            } else if !name.contains([':', '#']) && !["", "foil"].contains(&&*lower) {
                self.has_categories = true;
                self.tags.extend([name.to_owned()].into_iter().chain(type_tag(name)));
            }
        }
    }

    /// Moxfield's `#Ramp` and `#!Ramp`, and the `# !Commander` of Deckstats. After a space it is a remark.
    fn add_tag(&mut self, tag: &str) {
        let mut flags = tag.split_whitespace().filter_map(|word| word.strip_prefix('!'));
        if let Some(zone) = flags.find_map(|flag| Zone::named(flag).filter(|it| it.is_short())) {
            self.zone = Some(zone);
        } else if !tag.starts_with(char::is_whitespace) && tag.contains(char::is_alphabetic) {
            self.tags.push(tag.trim_start_matches('!').trim_end().to_owned());
        }
    }
}

/// A name without the printing, the flags and the tags that a list has around it.
pub fn bare_name(text: &str) -> Option<String> {
    Card::named(1, text).map(|card| card.name)
}

/// Only a word that can mean nothing but its zone: `Extra` or `Tokens` may be anything.
pub(super) fn flagged_zone(word: &str) -> Option<Zone> {
    use Zone::{Commander, Companion, Maybeboard, Sideboard};
    Zone::named(word).filter(|it| matches!(it, Commander | Companion | Sideboard | Maybeboard))
}

/// Whether `rest`, which follows a space in `line`, is no longer part of the name.
fn opens_notes(rest: &str, line: &str) -> bool {
    // Looking only so far ahead keeps a long line linear.
    let near = &rest[..rest.floor_char_boundary(60)];
    let mut characters = near.chars();
    let (open, after) = (characters.next(), characters.as_str());
    match open {
        Some('(') => after.split_once(')').is_some_and(|(inside, after)| {
            let next = after.split_whitespace().next().unwrap_or_default();
            let is_word = next.starts_with(char::is_alphabetic)
                && !next.eq_ignore_ascii_case("foil")
                && !next.contains(char::is_numeric);
            (inside.is_empty() || is_set_code(inside) || flagged_zone(inside).is_some()) && !is_word
        }),
        // `Unown [A]` and `Jinzo #7` are names.
        Some('[') => after.chars().nth(1) != Some(']'),
        Some('#') => !after.starts_with(|it: char| it.is_ascii_digit()),
        Some('*') => after.contains('*'),
        Some('^' | '<') => true,
        // The second half of a split card has a capital, as its first has.
        Some('/') => after.strip_prefix('/').is_some_and(|remark| {
            remark.trim_start().starts_with(char::is_lowercase)
                && line.starts_with(char::is_uppercase)
        }),
        _ => false,
    }
}

/// In one case throughout, unlike a word that belongs to the name.
fn is_set_code(text: &str) -> bool {
    let is_mixed = text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    let is_plain = text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    (1..=7).contains(&text.len())
        && is_plain
        && !is_mixed
        && flagged_zone(text).is_none()
        && (text.len() > 1 || whole_number(text).is_some())
}

/// Pokémon lists have the set and the number bare, as in `Iono PAL 185`, and `PH` after a foil.
fn without_pokemon_printing(text: &str) -> &str {
    let plain = text.strip_suffix(" PH").unwrap_or(text);
    let mut words = plain.rsplitn(3, ' ');
    let (Some(number), Some(set), Some(name)) = (words.next(), words.next(), words.next()) else {
        return text;
    };
    let is_code = |word: &str| {
        word.len() <= 9
            && word.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'-')
    };
    let number = number.strip_suffix(|it: char| it.is_ascii_lowercase()).unwrap_or(number);
    let is_number = is_code(number) && number.contains(char::is_numeric);
    let is_set = is_code(set) && set.len() > 1 && set.contains(char::is_alphabetic);
    // In a list that is all in capitals, any word would pass for a set.
    let stands_out = name.len() <= 2 || name.contains(char::is_lowercase) || !name.is_ascii();
    let is_basic_energy = set == "Energy" && name.ends_with("Energy");
    if is_number && (is_set && stands_out || is_basic_energy) { name.trim_end() } else { text }
}
