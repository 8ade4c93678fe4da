//! Finding the deals among the other things in a PBN file: tags, comments, auctions, play and
//! tables. Text that is none of these is taken for a deal, so that a broken one is reported.

use super::{Found, MAX_LINE, unreadable};
use crate::base::names::quoted;
use crate::{Result, Setting};

/// The most deals in one commentary.
const MOST_HELD: usize = 100;

#[derive(Default)]
pub(super) struct PbnFile {
    /// The line on which commentary that is still open began.
    commentary: Option<u64>,
    /// The line and the text so far of a tag that is still open.
    tag: Option<(u64, String)>,
    section: Section,
    /// The value of the last Deal tag, which `#` repeats.
    last_deal: Option<String>,
    /// The lines of the open commentary that have a deal.
    in_commentary: Vec<(u64, String)>,
}

/// What loose text can be, by the tag before it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    BeforeAnyTag,
    /// An auction, the play or a table.
    Data,
    Other,
}

impl PbnFile {
    pub fn read_line(&mut self, number: u64, mut line: &str, found: &mut Found) {
        if self.commentary.is_some() {
            line = self.pass_commentary(number, line, found);
        } else if self.tag.is_some() && !opens_tag(line) {
            line = self.read_tag(line, found);
        } else if line.is_empty() && self.section == Section::Data {
            // An empty line ends a game.
            self.section = Section::Other;
        } else if line.starts_with('#') || is_statistic(line) {
            return;
        } else if line.starts_with("{\"") && line.contains("\":") && has_deal(line) {
            return found.items.push_back((number, Err(in_a_row("JSON"))));
        } else {
            self.close_tag(found);
        }
        loop {
            line = line.trim_start();
            line = match line.as_bytes().first() {
                None => return,
                Some(b';' | b'%') if has_deal(line) => return found.warn(number, "a comment"),
                Some(b';' | b'%') => return,
                Some(b'{') => {
                    self.commentary = Some(number);
                    self.pass_commentary(number, &line[1..], found)
                }
                Some(b'[') => {
                    self.tag = Some((number, String::new()));
                    self.read_tag(&line[1..], found)
                }
                Some(_) => self.read_loose(number, line, found),
            };
        }
    }

    pub fn end(mut self, found: &mut Found) {
        self.close_tag(found);
        if let Some(line) = self.commentary {
            let error = unreadable("the file ends inside commentary: a `{` lacks its `}`");
            found.items.push_back((line, Err(error)));
        }
    }

    /// This and the next two return the rest of the line.
    fn pass_commentary<'a>(&mut self, number: u64, line: &'a str, found: &mut Found) -> &'a str {
        let closed = line.split_once('}');
        let (inside, rest) = closed.unwrap_or((line, ""));
        let first = self.commentary.unwrap_or(number);
        // Commentary does not nest, so another `{` shows that the first lacks its end.
        if inside.contains('{') {
            for (number, text) in std::mem::take(&mut self.in_commentary) {
                found.note(
                    number,
                    &format!("the `{{` on line {first} lacks its `}}`, so this deal is read"),
                );
                found.items.push_back((number, only_deal(&text)));
            }
        }
        self.in_commentary.extend(has_deal(inside).then(|| (number, inside.to_owned())));
        if self.in_commentary.len() > MOST_HELD {
            self.in_commentary.clear();
            let message =
                format!("the commentary has more than {MOST_HELD} deals; its `{{` may lack a `}}`");
            found.items.push_back((first, Err(unreadable(message))));
        }
        for (number, _) in self.in_commentary.extract_if(.., |_| closed.is_some()) {
            found.warn(number, &format!("the commentary that `{{` opens on line {first}"));
        }
        self.commentary = self.commentary.filter(|_| closed.is_none());
        rest
    }

    fn read_tag<'a>(&mut self, line: &'a str, found: &mut Found) -> &'a str {
        let Some((_, text)) = &mut self.tag else { return line };
        let is_in_string = unquoted_end(text, b"", false).1;
        let (end, _) = unquoted_end(line, b"]", is_in_string);
        text.extend([&line[..end], " "]);
        // The standard allows a string 255 characters, so a far longer tag lacks its end.
        if end < line.len() || text.len() > MAX_LINE >> 8 {
            self.close_tag(found);
        }
        line.get(end + 1..).unwrap_or_default()
    }

    fn read_loose<'a>(&self, number: u64, line: &'a str, found: &mut Found) -> &'a str {
        let (loose, rest) = line.split_at(unquoted_end(line, b"[{;", false).0);
        let is_data = match self.section {
            Section::BeforeAnyTag => false,
            Section::Data => true,
            Section::Other => is_section_line(loose),
        };
        let is_bare = split_seat(loose).is_some_and(|(_, hands)| hands.contains('.'));
        if !is_bare
            && (has_deal(loose) && loose.contains([',', '\t'])
                || rest.starts_with(';') && has_deal(rest))
        {
            found.items.push_back((number, Err(in_a_row("a table"))));
            return "";
        }
        if is_bare || has_deal(loose) || !is_data {
            found.items.push_back((number, Ok(loose.trim_end().to_owned())));
        }
        rest
    }

    fn close_tag(&mut self, found: &mut Found) {
        let Some((number, text)) = self.tag.take() else { return };
        let (name, value) = split_name(text.trim());
        let name = name.to_ascii_lowercase();
        let has_data = matches!(&*name, "auction" | "play" | "note") || name.ends_with("table");
        self.section = if has_data { Section::Data } else { Section::Other };
        if name != "deal" {
            if has_deal(&text) {
                found.warn(number, "a tag other than Deal");
            }
            return;
        }
        let deal = value.strip_prefix('"').and_then(|value| value.strip_suffix('"')).map(str::trim);
        if let Some(deal) = deal.filter(|&deal| deal != "#") {
            self.last_deal = Some(deal.to_owned());
        }
        match deal.map(|deal| self.last_deal.as_deref().unwrap_or(deal)) {
            // The deal is not known.
            Some("" | "?") => {}
            Some("#") => {
                let error = unreadable("`#` repeats the last deal, but there has been none");
                found.items.push_back((number, Err(error)));
            }
            Some(deal) => found.items.push_back((number, Ok(deal.to_owned()))),
            None => {
                let message = format!("the Deal tag needs a deal in quotes, not {}", quoted(value));
                found.items.push_back((number, Err(unreadable(message))));
            }
        }
    }
}

fn in_a_row(of: &str) -> crate::Error {
    unreadable(format!("this is not PBN, but looks like a deal in a row of {of}"))
        .about(Setting::Column)
}

/// Whether a line is one of those with which a dealing program ends its output.
fn is_statistic(line: &str) -> bool {
    const STARTS: [&str; 6] =
        ["generated ", "produced ", "initial random seed", "time needed", "frequency", "average"];
    let starts_so =
        |start: &&str| line.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    STARTS.iter().any(starts_so) && !has_deal(line)
}

/// A tag's name, and what follows it.
fn split_name(tag: &str) -> (&str, &str) {
    let length =
        tag.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    (&tag[..length], tag[length..].trim_start())
}

fn opens_tag(line: &str) -> bool {
    line.strip_prefix('[').is_some_and(|tag| split_name(tag.trim_start()).1.starts_with('"'))
}

/// Where the first of `stops` outside a string is, or else the end, and whether that is in a string.
fn unquoted_end(text: &str, stops: &[u8], mut in_string: bool) -> (usize, bool) {
    let mut escaped = false;
    let end = text.bytes().position(|byte| {
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        !in_string && stops.contains(&byte)
    });
    (end.unwrap_or(text.len()), in_string)
}

/// Whether text has at least a hand's worth of ranks with three dots among them.
pub(super) fn has_deal(text: &str) -> bool {
    let is_other = |it: char| !it.is_ascii_digit() && !"AKQJTakqjt.-".contains(it);
    let hands = text.split(is_other).filter(|word| word.matches('.').count() == 3);
    hands.map(str::len).sum::<usize>() >= 16
}

/// The one deal in some text, bare or in its tag.
pub(super) fn only_deal(text: &str) -> Result<String> {
    let (mut file, mut found) = (PbnFile::default(), Found::default());
    text.lines().for_each(|line| file.read_line(1, line.trim(), &mut found));
    file.close_tag(&mut found);
    match (found.items.pop_front(), found.items.is_empty()) {
        (Some((_, deal)), true) => deal,
        (Some(_), false) => Err(unreadable("a line holds one deal, not several")),
        (None, _) => Err(unreadable("expected a deal or a Deal tag")),
    }
}

/// Judges a line without the lines before it.
pub(super) fn holds_no_deal(line: &str) -> bool {
    let mut file = PbnFile { section: Section::Other, ..PbnFile::default() };
    let mut found = Found::default();
    file.read_line(1, line, &mut found);
    file.close_tag(&mut found);
    found.items.is_empty()
}

/// The number of the seat that a deal starts at, clockwise from north, and its hands.
pub(super) fn split_seat(deal: &str) -> Option<(usize, &str)> {
    let (seat, hands) = deal.split_once(':')?;
    let is_seat = |letter: &&str| letter.eq_ignore_ascii_case(seat.trim_end());
    Some((["N", "E", "S", "W"].iter().position(is_seat)?, hands))
}

/// Whether text starts like a line of an auction, of the play or of a table.
fn is_section_line(text: &str) -> bool {
    const WORDS: [&str; 12] = ["PASS", "P", "AP", "X", "XX", "N", "E", "S", "W", "NS", "EW", "NT"];
    let word = text.split_whitespace().next().unwrap_or_default().to_ascii_uppercase();
    let call = word.split(['!', '?', '=', '$']).next().unwrap_or_default();
    let is_card = matches!(
        call.as_bytes(),
        [b'S' | b'H' | b'D' | b'C', b'2'..=b'9' | b'T' | b'J' | b'Q' | b'K' | b'A' | b'-']
    );
    is_card
        || word.starts_with(|it: char| it.is_ascii_digit() || "-+*=$^\"?".contains(it))
        || WORDS.contains(&call)
}
