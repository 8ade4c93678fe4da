//! The library's tests, in one binary.

mod agreement;
mod brute_force;
mod cases;
mod fingerprints;
mod fused;
mod golden;
mod indexer;
mod layers;
mod layout;
mod limits;
mod lists;
mod notations;
mod odds;
mod options;
mod pictures;
mod play;
mod random_model;
mod random_models;
mod real_chess;
mod rights;
mod round_trips;
mod sampling;
mod saved;
mod shapes;
mod startpos;
