//! What every other part of Enumera stands on: errors and limits, what a model means, and positions
//! as text and as pictures. Users depend on `enumera`, which shows the stable part of this.

// `enumera` documents what it shows of this crate, and the rest is no interface to keep.
#![allow(missing_docs, clippy::len_without_is_empty, clippy::new_without_default)]

pub mod base;
pub mod model;
pub mod notation;
pub mod picture;

pub use base::error::{Diagnosis, Error, ErrorKind, Result, Setting};
pub use base::integer::{Integer, Word};
pub use base::limits::{Limits, Progress};
pub use model::position::Position;
pub use model::schema::{Column, Schema};
pub use model::value::Value;
pub use notation::Format;
pub use num_bigint::BigUint;
