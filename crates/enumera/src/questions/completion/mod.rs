//! Finds positions with a SAT solver, where a space is far too large or too tangled to count.
//!
//! The `formula` is the rules as clauses over the gates of a circuit. A `search` gives them to a
//! solver of its own, so that what it finds depends on no other search. A `puzzle` is made by
//! finding one position, and dropping clues from it for as long as no second one appears.

mod formula;
mod puzzle;
mod search;

pub use formula::Formula;
pub use puzzle::puzzle;
pub use search::Search;
