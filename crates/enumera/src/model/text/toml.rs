//! A document from TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::{Content, Entry, MAX_DOCUMENT_DEPTH, Name, Node, table, too_deep};
use crate::model::fault::{Fault, Outcome, Span};

pub(super) fn parse(text: &str) -> Outcome<Node<'_>> {
    let root = DeTable::parse(text).map_err(|error| {
        let fault = Fault::new(format!("invalid TOML: {}", error.message()));
        match error.span() {
            Some(bytes) => with_hint(fault, text, bytes.start).at(Span::in_file(bytes)),
            None => fault,
        }
    })?;
    convert(Spanned::new(0..0, DeValue::Table(root.into_inner())), 0)
}

fn with_hint(fault: Fault, text: &str, offset: usize) -> Fault {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let start = before.rsplit('\n').next().unwrap_or_default();
    let line = [start, after.split('\n').next().unwrap_or_default()].concat();
    if line.contains(['“', '”', '‘', '’']) {
        fault.help("use straight quotes (\"), not curly ones")
    } else if line.contains('\u{a0}') {
        fault.help("this line has a no-break space; type an ordinary one")
    } else if line.trim_end_matches('\r').contains('\r') {
        fault.help("lines must end in LF or CRLF, not in CR alone")
    } else if line.split('=').next().is_some_and(|key| !key.is_ascii() && !key.contains('"')) {
        fault.help("a key with accents goes in quotes: \"éléphant\" = { ... }")
    } else {
        fault
    }
}

fn convert(value: Spanned<DeValue<'_>>, depth: usize) -> Outcome<Node<'_>> {
    let span = Span::in_file(value.span());
    if depth > MAX_DOCUMENT_DEPTH {
        return Err(too_deep(span));
    }
    let content = match value.into_inner() {
        DeValue::String(text) => Content::Text(text),
        DeValue::Integer(digits) => {
            let integer = i64::from_str_radix(digits.as_str(), digits.radix());
            Content::Integer(integer.map_err(|_| Fault::overflow().at(span))?)
        }
        DeValue::Boolean(truth) => Content::Boolean(truth),
        DeValue::Float(_) => Content::Other("a decimal number"),
        DeValue::Datetime(_) => Content::Other("a date or time"),
        DeValue::Array(items) => {
            let items = items.into_iter().map(|item| convert(item, depth + 1));
            Content::List(items.collect::<Outcome<_>>()?)
        }
        DeValue::Table(pairs) => {
            let mut entries = Vec::with_capacity(pairs.len());
            for (key, value) in pairs {
                let span = Span::in_file(key.span());
                let key = Name::new(key.into_inner(), span)?;
                entries.push(Entry { key, value: convert(value, depth + 1)? });
            }
            // The index order hangs on this, so it is taken from the text itself.
            entries.sort_by_key(|entry| entry.key.span.start);
            table(entries)?
        }
    };
    Ok(Node { span, content })
}
