//! The library's tests, in one binary.

mod agreement;
mod brute_force;
mod random_model;
mod random_models;
mod startpos;
