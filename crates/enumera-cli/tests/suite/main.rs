//! The `enumera` program, run as users run it. The tests use `sh`, so they need a Unix.
#![cfg(unix)]

mod audit;
mod cases;
mod chance;
mod compiling;
mod counting;
mod docs;
mod estimate;
mod explain;
mod harness;
mod indexing;
mod inputs;
mod odds;
mod options;
mod outputs;
mod param_tables;
mod pictures;
mod play;
mod puzzles;
mod safety;
mod sampling;
mod signals;
mod streams;
mod test_command;
mod wanted;
