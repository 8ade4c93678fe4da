//! The two small languages inside a model's strings: expressions and Betza's move notation.

pub(super) mod betza;
mod lexer;
pub(super) mod parser;
pub(super) mod tree;

pub(super) use lexer::{is_identifier, is_keyword};
