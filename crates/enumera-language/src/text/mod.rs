//! The model file as text: finding and decoding it, its keys and values, and pointing into it.
//!
//! TOML and JSON are parsed by their libraries into one tree, a `Node`, in which every key and
//! value keeps its span of bytes. Later stages see only that tree, and attach spans to their
//! faults. `report` turns a fault into a message with a line, a column and a caret. For a mistake
//! inside an expression it maps the place in the string's value back through the escapes to the
//! place in the file.

pub(super) mod document;
mod hints;
mod json;
pub(super) mod report;
pub(super) mod source;
mod toml;

use crate::base::fault::{Fault, Outcome};
use document::Node;
use source::{Source, Syntax};

pub(super) fn parse(source: &Source) -> Outcome<Node<'_>> {
    let root = match source.syntax {
        Syntax::Toml => toml::parse(&source.text),
        Syntax::Json => json::parse(&source.text),
    }?;
    match source.is_lossy.then(|| root.find_text('\u{fffd}')).flatten() {
        Some(span) => Err(Fault::new("this text is not UTF-8").at(span).help(hints::SAVE_AS_UTF8)),
        None => Ok(root),
    }
}
