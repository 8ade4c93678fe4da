//! A document from JSON. Raw values borrow from the text, so their addresses give their places.

use std::fmt;

use serde_core::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::document::{Content, Entry, MAX_DOCUMENT_DEPTH, Name, Node, table, too_deep};
use super::hints::with_hint;
use super::source::Syntax;
use crate::base::fault::{Fault, Outcome, Span};

pub(super) fn parse(text: &str) -> Outcome<Node<'_>> {
    convert(text, decode(text, text)?, 0)
}

fn convert<'a>(file: &'a str, raw: &'a RawValue, depth: usize) -> Outcome<Node<'a>> {
    let text = raw.get();
    let span = span_of(file, text);
    if depth > MAX_DOCUMENT_DEPTH {
        return Err(too_deep(span));
    }
    let content = match text.bytes().next() {
        Some(b'{') => {
            let mut entries = Vec::new();
            for (key, value) in decode::<Pairs<'a>>(file, text)?.0 {
                let name: String = decode(file, key.get())?;
                let key = Name::new(name, span_of(file, key.get()))?;
                entries.push(Entry { key, value: convert(file, value, depth + 1)? });
            }
            table(entries)?
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = decode(file, text)?;
            let items = items.into_iter().map(|item| convert(file, item, depth + 1));
            Content::List(items.collect::<Outcome<_>>()?)
        }
        Some(b'"') => Content::Text(decode::<String>(file, text)?.into()),
        Some(b't' | b'f') => Content::Boolean(text == "true"),
        Some(b'n') => Content::Other("null"),
        _ if text.contains(['.', 'e', 'E']) => Content::Other("a decimal number"),
        _ => Content::Integer(text.parse().map_err(|_| Fault::overflow().at(span))?),
    };
    Ok(Node { span, content })
}

fn span_of(file: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - file.as_ptr().addr();
    Span::in_file(start..start + part.len())
}

fn decode<'a, T: Deserialize<'a>>(file: &str, part: &'a str) -> Outcome<T> {
    serde_json::from_str(part).map_err(|error| {
        let lines_before = part.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let offset = span_of(file, part).bytes().start + offset;
        let fault = Fault::new(format!("invalid JSON: {error}"));
        with_hint(fault, Syntax::Json, file, offset).at(Span::in_file(offset..offset))
    })
}

/// An object's keys and values in order, repeats included.
struct Pairs<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for Pairs<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Pairs(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Pairs<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
