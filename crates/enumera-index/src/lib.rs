//! Counts and numbers the positions of a model.
//!
//! `edition1` lowers a model to a `problem` and chooses a `plan`, which is an order of decisions.
//! `diagram` follows the plan and builds a decision diagram, and `index` flattens that to tables
//! which rank and unrank. A count has no order to keep, so `counting` may try other plans for it.

// `enumera` documents what it shows of this crate, and the rest is no interface to keep.
#![allow(missing_docs, clippy::len_without_is_empty, clippy::new_without_default)]

pub mod counting;
pub mod diagram;
pub mod edition1;
pub mod index;
pub mod plan;
pub mod problem;

use enumera_core::{
    BigUint, Column, Error, ErrorKind, Integer, Position, Result, Schema, Word, base, model,
};
