//! The public face of play: a [`Game`], what it can [`Reach`], and its [`Solution`].
//!
//! The move generators and solvers are in `enumera-play`, which knows no space. This folder gives
//! them a space's starts and index, and says in a file's header which game it is for.

mod any_solution;
mod best;
mod by_blocks;
mod expected;
mod fit;
mod game;
mod header;
mod job;
mod judged;
mod listed;
mod moves;
mod numbered_blocks;
#[cfg(test)]
mod packed_tests;
mod perft;
mod playtest;
mod reach;
mod replay;
mod scores;
mod search;
mod search_test;
mod shard;
mod solution;
mod solution_file;
mod solve;
mod solved_positions;
mod starts;
mod subset;
#[cfg(test)]
mod tests;
mod whole_shard;
mod written;

pub use any_solution::AnySolution;
pub use best::{Best, BestOptions, Proof, Proofs};
pub use expected::ExpectedSolution;
pub use game::Game;
pub use listed::Listed;
pub use moves::{Move, MoveOutcome};
pub use perft::PerftMismatch;
pub use playtest::{Figure, FirstMove, Length, Playtest, PlaytestOptions, Playtester};
pub use reach::Reach;
pub use search::Search;
pub(crate) use search_test::SearchTest;
pub use shard::{Shard, ShardTask};
pub use solution::Solution;
pub use solution_file::SolutionFile;
pub use solve::SolveOptions;
pub use solved_positions::SolvedPositions;
pub use whole_shard::WholeShard;
