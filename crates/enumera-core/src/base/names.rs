//! Users' names and text, made fit for a message.

use num_bigint::BigUint;

/// Longer text is neither compared for likeness nor quoted in full.
const LONGEST_QUOTE: usize = 60;

/// Says that there is no `sort` of this name, and what there is instead.
#[cold]
pub fn unknown<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.collect();
    let advice = match did_you_mean(name, known.iter().copied()) {
        Some(question) => question,
        None if known.is_empty() => "the model has none".to_owned(),
        None => format!("expected one of {}", listed(&known, excerpt)),
    };
    format!("unknown {sort} {}; {advice}", quoted(name))
}

/// The first few of some names, with commas between.
pub fn listed(names: &[&str], spell: impl Fn(&str) -> String) -> String {
    const MOST: usize = 24;
    let spelled: Vec<String> = names.iter().take(MOST).map(|name| spell(name)).collect();
    spelled.join(", ") + if names.len() > MOST { ", ..." } else { "" }
}

/// Asks after the name that `wrong` was most likely meant to be, if any is close.
pub fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(wrong, known).map(|name| format!("did you mean {}?", quoted(name)))
}

/// The first of the names that are fewest edits from `wrong`, if a slip could explain them.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = wrong.chars().count();
    if length > LONGEST_QUOTE {
        return None;
    }
    let allowed = length.div_ceil(3).min(length.saturating_sub(1));
    let lower = wrong.to_lowercase();
    let edits = |name: &str| {
        let name = name.to_lowercase();
        if name.split_once('.').is_some_and(|(_owner, kind)| kind == lower) {
            return Some(0);
        }
        let may_be_close = name.chars().count().abs_diff(length) <= allowed;
        may_be_close.then(|| strsim::osa_distance(&lower, &name))
    };
    known
        .into_iter()
        .filter(|&name| name != wrong)
        .filter_map(|name| Some((edits(name)?, name)))
        .filter(|&(edits, _)| edits <= allowed)
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, name)| name)
}

/// Users' text between backquotes, on one line and of a readable length.
pub fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text))
}

fn excerpt(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// Spells out the characters that a terminal would obey or hide, or that XML forbids.
pub fn printable(text: &str) -> String {
    escaping(text, is_invisible)
}

/// For a whole message: spells out what a terminal would obey, but keeps the lines and the tabs.
pub fn printable_lines(text: &str) -> String {
    escaping(text, |character| character.is_control() && !matches!(character, '\n' | '\t'))
}

fn escaping(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_escaped(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Controls, zero-width and direction marks, line separators, and the byte-order mark.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// An amount in the largest unit that is off by under an eighth. It rounds up, so that a limit of
/// that size would do.
pub fn spell_bytes(bytes: impl Into<BigUint>) -> String {
    let bytes: BigUint = bytes.into();
    let suits = |&(shift, _): &(u64, &str)| {
        bytes.bits() > shift + 3 || bytes.trailing_zeros().is_some_and(|zeros| zeros >= shift)
    };
    let units = [(40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")];
    let (shift, unit) = units.into_iter().find(suits).unwrap_or((0, "bytes"));
    format!("{} {unit}", (bytes + ((1u64 << shift) - 1)) >> shift)
}
