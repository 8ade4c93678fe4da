//! Finding the deals among the other things in a PBN file: tags, comments, auctions, play and
//! tables. A line that is none of these is taken for a deal, so that a broken one is reported.

use super::unreadable;
use crate::Result;
use crate::base::names::quoted;

/// What a line has outside its comments.
#[derive(Default)]
struct Contents<'a> {
    /// What follows the name in the first `Deal` tag.
    deal_tag: Option<&'a str>,
    has_second_deal: bool,
    /// The first text outside tags.
    loose: Option<&'a str>,
    ends_in_commentary: bool,
}

fn scan(mut line: &str) -> Contents<'_> {
    let mut contents = Contents::default();
    loop {
        line = line.trim_start();
        if line.is_empty() || line.starts_with([';', '%']) {
            return contents;
        } else if line.starts_with('{') {
            let closed = line.split_once('}');
            contents.ends_in_commentary = closed.is_none();
            line = closed.map_or("", |(_, rest)| rest);
        } else if let Some(tag) = line.strip_prefix('[') {
            let (tag, rest) = split_unquoted(tag.trim_start(), b"]");
            let (name, value) =
                tag.split_at(tag.bytes().take_while(u8::is_ascii_alphanumeric).count());
            if name.eq_ignore_ascii_case("deal") {
                contents.has_second_deal = contents.deal_tag.is_some();
                contents.deal_tag.get_or_insert(value.trim());
            }
            line = rest.strip_prefix(']').unwrap_or(rest);
        } else {
            let (loose, rest) = split_unquoted(line, b"[{;");
            contents.loose.get_or_insert(loose.trim_end());
            line = rest;
        }
    }
}

/// Splits before the first of `stops` that is outside a string.
fn split_unquoted<'a>(text: &'a str, stops: &[u8]) -> (&'a str, &'a str) {
    let (mut in_string, mut escaped) = (false, false);
    let end = text.bytes().position(|byte| {
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        !in_string && stops.contains(&byte)
    });
    text.split_at(end.unwrap_or(text.len()))
}

/// The deal on a line, bare or in its tag.
pub(super) fn deal(line: &str) -> Result<&str> {
    let contents = scan(line);
    match (contents.deal_tag, contents.loose) {
        _ if contents.has_second_deal => Err(unreadable("a line holds one deal, not several")),
        (Some(value), _) => {
            let deal = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
            deal.map(str::trim).ok_or_else(|| {
                unreadable(format!("the Deal tag needs a deal in quotes, not {}", quoted(value)))
            })
        }
        (None, Some(bare)) => Ok(bare),
        (None, None) => Err(unreadable("expected a deal or a Deal tag")),
    }
}

/// The number of the seat that a deal starts at, clockwise from north, and its hands.
pub(super) fn split_seat(deal: &str) -> Option<(usize, &str)> {
    let (seat, hands) = deal.split_once(':')?;
    let is_seat = |letter: &&str| letter.eq_ignore_ascii_case(seat.trim_end());
    Some((["N", "E", "S", "W"].iter().position(is_seat)?, hands))
}

/// Whether a line is surely meant as a deal.
pub(super) fn is_deal(line: &str) -> bool {
    deal(line).ok().and_then(split_seat).is_some_and(|(_, hands)| hands.contains('.'))
}

pub(super) fn holds_no_deal(line: &str) -> bool {
    let contents = scan(line);
    contents.deal_tag.is_none() && contents.loose.is_none_or(is_section_line)
}

/// Whether text starts like a line of an auction, of the play or of a table.
fn is_section_line(text: &str) -> bool {
    const WORDS: [&str; 12] = ["pass", "p", "ap", "x", "xx", "n", "e", "s", "w", "ns", "ew", "nt"];
    let word = text.split_whitespace().next().unwrap_or_default();
    let has_hand = |word: &str| !word.starts_with('"') && word.matches('.').count() >= 3;
    if text.split_whitespace().any(has_hand) {
        return false;
    }
    let call = word.trim_end_matches(['!', '?']);
    let is_card = matches!(
        call.as_bytes(),
        [b'S' | b'H' | b'D' | b'C', b'2'..=b'9' | b'T' | b'J' | b'Q' | b'K' | b'A' | b'-']
    );
    is_card
        || word.starts_with(|it: char| it.is_ascii_digit() || "-+*=$^\"?".contains(it))
        || WORDS.iter().any(|known| known.eq_ignore_ascii_case(call))
}

/// Follows commentary in braces from line to line.
#[derive(Default)]
pub(super) struct Commentary {
    is_open: bool,
}

impl Commentary {
    /// The part of a line after any commentary that earlier lines began.
    pub fn skip<'a>(&mut self, mut line: &'a str) -> &'a str {
        if self.is_open {
            let Some((_, rest)) = line.split_once('}') else { return "" };
            line = rest.trim_start();
        }
        self.is_open = !line.starts_with('#') && scan(line).ends_in_commentary;
        line
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }
}
