//! Retrograde analysis on blocks of positions that move alike, 64 of them to a word.
//!
//! The bits of a position are `split` into an *inner* part, such as the two kings or the cards, and
//! an *outer* part. A *block* is all the positions with one outer part, and each value of the inner
//! part is one of its `lanes`. A move then takes a block to one other block, by a map of the lanes
//! that is the same for many blocks. That map is compiled once, to a `transfer` of whole words. So
//! the moves are generated once for each block and not for each position, nothing is ranked, and a
//! position's value takes two bits.
//!
//! Under a symmetry all the images of a block are stored, so that a move need not turn its result.
//! They form a *class*. Only its first block is worked on, and what changes is copied to the others.
//!
//! `choice` tries some splits on a few positions, and takes one only if it beats the solver of
//! [`retrograde`](crate::retrograde), which is the slow twin of this one. `discovery` then builds the
//! `graph` of the blocks, `values` works back from the finished games, and `table` reads them out.

mod arena;
pub mod choice;
pub mod discovery;
mod edges;
pub mod endings;
pub mod graph;
mod lane_program;
mod lanes;
mod literals;
mod patterns;
pub mod plan;
mod recent;
pub mod records;
mod residue;
mod split;
mod states;
pub mod survey;
mod table;
mod transfer;
pub mod trial;
mod units;
pub mod values;
mod word_program;
