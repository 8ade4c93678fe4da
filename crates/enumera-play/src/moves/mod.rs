//! Move generation, from the steps of a model.
//!
//! The `interpreter` carries the steps out on one position, with the direct evaluator. It is slow
//! and plain, and the others are tested against it. The `circuit` is an and-inverter graph that is
//! bit-sliced over 256 positions, for work that visits them all. The `packed` form
//! takes one position at a time, for a search. A [`CompiledGame`] picks what a
//! model allows.

pub mod circuit;
mod compiled;
pub mod expansion;
mod footprint;
pub mod generator;
pub mod interpreter;
pub mod legal;
pub mod outcomes;
pub mod packed;
pub mod perft;
pub mod row_moves;
pub mod symmetry;
mod warnings;

pub use compiled::{CompiledGame, Switches};
