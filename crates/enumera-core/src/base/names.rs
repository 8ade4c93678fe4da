//! Users' names and text, made fit for a message.

/// Says that there is no `sort` of this name, and what there is instead.
#[cold]
pub fn unknown<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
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
pub fn quoted(text: &str) -> String {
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
pub fn printable(text: &str) -> String {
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
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
