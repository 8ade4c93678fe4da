//! The items of a JSON array, and objects that take several lines. Only one item is held at a time,
//! since a data frame saves its whole array as one line.

use std::io::BufRead;

use serde_json::value::RawValue;

use super::decoding::DecodedText;
use super::{MAX_LINE, unreadable};
use crate::base::names::{printable, quoted};
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum JsonList {
    #[default]
    Outside,
    BeforeObject,
    BeforeArray,
    BeforeItem,
    AfterItem,
}

/// Whether a line is a JSON object. No other format has a line that starts so.
pub(super) fn is_object(line: &str) -> bool {
    line.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
}

/// The text of a string, or else the JSON as it is.
pub(super) fn unquoted(json: &str) -> Result<String> {
    if !json.starts_with('"') {
        return Ok(json.to_owned());
    }
    match serde_json::from_str::<String>(json) {
        Ok(text) if text.trim().is_empty() => Err(unreadable("the string is empty")),
        text => text.map_err(|error| not_json("item", &error)),
    }
}

#[cold]
pub(super) fn not_json(what: &str, error: &serde_json::Error) -> Error {
    unreadable(format!("the {what} is not JSON: {} of the {what}", printable(&error.to_string())))
}

impl JsonList {
    /// Whether JSON is under way, or opens the next line. Without `has_objects`, a brace is
    /// something else.
    pub fn is_next(
        &mut self,
        text: &mut DecodedText<impl BufRead>,
        has_objects: bool,
    ) -> Result<bool> {
        while *self == JsonList::Outside {
            let start = text.waiting().trim_start_matches([' ', '\t', '\u{feff}']);
            let (opens, after) = match start.as_bytes().first() {
                Some(b'[') => (JsonList::BeforeArray, &start[1..]),
                Some(b'{') if has_objects => (JsonList::BeforeObject, &start[1..]),
                Some(_) => return Ok(false),
                None => (JsonList::Outside, start),
            };
            let inside = after.trim_ascii_start();
            let is_broken = after[..after.len() - inside.len()].contains('\n');
            // A pile in brackets may start with a digit too, as `[9s 8s]` does.
            let after_number =
                inside.trim_start_matches(|it: char| it.is_ascii_digit() || ".eE+-".contains(it));
            let next = match inside.bytes().next() {
                Some(b'0'..=b'9') => after_number
                    .trim_ascii_start()
                    .bytes()
                    .next()
                    .map(|it| if it == b',' { b']' } else { it }),
                first => first,
            };
            match (opens, next) {
                (JsonList::BeforeArray, Some(b'{' | b'"' | b']')) => *self = opens,
                (JsonList::BeforeObject, Some(b'"')) if is_broken => *self = opens,
                (_, None) if text.waiting().len() <= MAX_LINE && text.refill()? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    pub fn has_more(&self, text: &DecodedText<impl BufRead>) -> bool {
        *self != JsonList::Outside && !text.waiting().is_empty()
    }

    /// The next item and its line, or `None` at the end of an array. After an error nobody can tell
    /// where the next item starts, so the input ends there.
    pub fn take_item(
        &mut self,
        text: &mut DecodedText<impl BufRead>,
        lines_taken: &mut u64,
    ) -> Option<(u64, Result<String>)> {
        let item = self
            .pass_punctuation(text, lines_taken)
            .and_then(|goes_on| if goes_on { take_value(text).map(Some) } else { Ok(None) });
        let (line, item) = (*lines_taken + 1, item.transpose()?);
        match &item {
            Ok(json) => *lines_taken += json.matches('\n').count() as u64,
            Err(_) => text.abandon(),
        }
        let goes_on = item.is_ok() && *self != JsonList::BeforeObject;
        *self = if goes_on { JsonList::AfterItem } else { JsonList::Outside };
        Some((line, item))
    }

    /// Moves to the start of an item, and says whether there is one.
    fn pass_punctuation(
        &mut self,
        text: &mut DecodedText<impl BufRead>,
        lines_taken: &mut u64,
    ) -> Result<bool> {
        loop {
            let Some(next) = text.waiting().chars().next() else {
                if text.refill()? {
                    continue;
                }
                *lines_taken = lines_taken.saturating_sub(1);
                return Err(unreadable("the JSON array lacks its `]`"));
            };
            match (*self, next) {
                (_, '\n') => *lines_taken += 1,
                (_, ' ' | '\t' | '\u{feff}') => {}
                (JsonList::BeforeArray, '[') | (JsonList::AfterItem, ',') => {
                    *self = JsonList::BeforeItem
                }
                (_, ']') => *self = JsonList::Outside,
                (JsonList::AfterItem, _) => {
                    let found = quoted(&next.to_string());
                    return Err(unreadable(format!(
                        "the JSON array needs `,` or `]`, not {found}"
                    )));
                }
                _ => return Ok(true),
            }
            text.take(next.len_utf8());
            if *self == JsonList::Outside {
                return Ok(false);
            }
        }
    }
}

fn take_value(text: &mut DecodedText<impl BufRead>) -> Result<String> {
    loop {
        let waiting = text.waiting();
        let value = serde_json::Deserializer::from_str(waiting).into_iter::<Box<RawValue>>().next();
        match value {
            // A number at the very end may go on.
            Some(Ok(value)) if value.get().len() < waiting.len() => {
                let json = value.get().to_owned();
                text.take(json.len());
                return Ok(json);
            }
            Some(Err(error)) if !error.is_eof() && !ends_in_number(waiting) => {
                return Err(not_json("item", &error));
            }
            _ if waiting.len() > MAX_LINE => {
                let message = "an item of the JSON is longer than the limit of 1 MiB";
                return Err(Error::new(ErrorKind::Limit, message));
            }
            _ if text.refill()? => {}
            _ => return Err(unreadable("the file ends inside an item of the JSON")),
        }
    }
}

/// A chunk that ends in `1.` or `-` is no error yet.
fn ends_in_number(text: &str) -> bool {
    text.ends_with(['.', '-', '+', 'e', 'E'])
}
