//! A document from TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::{Content, Entry, MAX_DOCUMENT_DEPTH, Name, Node, table, too_deep};
use super::hints::with_hint;
use super::source::Syntax;
use crate::base::fault::{Fault, Outcome, Span};

pub(super) fn parse(text: &str) -> Outcome<Node<'_>> {
    let root = DeTable::parse(text).map_err(|error| {
        let fault = Fault::new(format!("invalid TOML: {}", error.message()));
        match error.span() {
            Some(bytes) => {
                with_hint(fault, Syntax::Toml, text, bytes.start).at(Span::in_file(bytes))
            }
            None => fault,
        }
    })?;
    convert(Spanned::new(0..0, DeValue::Table(root.into_inner())), 0)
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
