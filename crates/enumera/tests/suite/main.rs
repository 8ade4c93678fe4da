//! The library's tests, in one binary.

mod agreement;
mod brute_force;
mod lists;
mod notations;
mod pictures;
mod random_model;
mod random_models;
mod real_chess;
mod round_trips;
mod startpos;
