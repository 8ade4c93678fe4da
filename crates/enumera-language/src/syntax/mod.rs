//! The two small languages inside a model's strings: expressions and Betza's move notation.
//!
//! An expression goes from the `lexer` through a precedence-climbing `parser` to a `tree` with
//! spans. No name is looked up here. A chain such as `a + b + c` is one node, so the depth of a
//! tree follows only its brackets and lambdas, which are bounded, and later passes may recurse.
//! `betza` reads the notation in which fairy chess describes a piece, such as `WF` for a king, into
//! leaps and rides.

pub(super) mod betza;
mod lexer;
pub(super) mod parser;
pub(super) mod tree;

pub(super) use lexer::{is_identifier, is_keyword};
