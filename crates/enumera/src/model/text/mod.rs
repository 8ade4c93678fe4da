//! The model file as text: finding and decoding it, its keys and values, and pointing into it.

pub(super) mod document;
mod hints;
mod json;
pub(super) mod report;
pub(super) mod source;
mod toml;
