//! The model file as text: finding and decoding it, its keys and values, and pointing into it.

pub(super) mod document;
mod hints;
mod json;
pub(super) mod report;
pub(super) mod source;
mod toml;

use crate::base::fault::Outcome;
use document::Node;
use source::{Source, Syntax};

pub(super) fn parse(source: &Source) -> Outcome<Node<'_>> {
    match source.syntax {
        Syntax::Toml => toml::parse(&source.text),
        Syntax::Json => json::parse(&source.text),
    }
}
