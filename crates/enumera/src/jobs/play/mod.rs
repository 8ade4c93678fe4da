//! Play: a model's moves, what they reach, and who wins.
//!
//! The `referee` answers for one position, and the `circuit` for batches. A `search` goes through
//! the positions by their `numbering`: the space's index where a table fits, and otherwise `keys`.

mod circuit;
mod directory;
mod expansion;
mod footprint;
mod found;
mod game;
mod generator;
mod keys;
mod legal_moves;
mod moves;
mod numbering;
mod perft;
mod reach;
mod referee;
mod room;
mod score;
mod search;
mod shard;
mod sliver;
mod solution;
mod solve;
mod store;
mod summary;
mod symmetry;
#[cfg(test)]
mod tests;
mod vectors;
mod warnings;
mod words;
mod zeroed;

pub use game::Game;
pub use generator::{MoveGenerator, MoveList};
pub use moves::Move;
pub use reach::Reach;
pub use score::{Score, Verdict};
pub use shard::{Shard, ShardTask};
pub use solution::Solution;
pub use solve::SolveOptions;
pub use summary::Summary;
