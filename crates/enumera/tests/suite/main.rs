//! The library's tests, in one binary.

mod startpos;
mod agreement;
mod brute_force;
mod random_model;
mod random_models;
