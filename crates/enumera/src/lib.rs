//! Count, index and sample the positions of any game, also up to symmetry.
//!
//! A [`Model`] is a short file that describes positions, and a [`Space`] is the set of them:
//!
//! ```
//! let space = enumera::Model::load("tic-tac-toe")?.up_to("all").space()?;
//! assert_eq!(space.count()?, 765u32.into());
//! assert_eq!(space.rank(&space.unrank(100u32)?)?, 100u32.into());
//! # Ok::<(), enumera::Error>(())
//! ```
//!
//! An [`Indexer`] does the same on a solver's own arrays or bitboards.

mod audit;
mod budget;
mod compiler;
mod diagram;
mod error;
mod estimate;
mod evaluate;
mod explain;
mod group;
mod integer;
mod limits;
mod model;
mod names;
mod notation;
mod picture;
mod plan;
mod position;
mod problem;
mod scratch;
mod shuffle;
mod space;
pub mod startpos;
mod symmetry;
mod tables;
mod value;

pub use audit::Audit;
#[doc(hidden)]
pub use compiler::Tuning;
pub use error::{Error, ErrorKind, Result};
pub use estimate::{Estimate, Estimator};
pub use explain::{Conflict, Rule, Step};
pub use integer::{Integer, Word};
pub use limits::{Limits, Progress};
pub use model::schema::{Column, Schema};
pub use notation::{Format, LineReader, Notation, parse_index};
pub use num_bigint::BigUint;
pub use picture::svg_sheet;
pub use position::Position;
pub use shuffle::StartPositions;
pub use space::{Canonical, Indexer, Info, Model, Positions, Sampler, Space, Symmetry};
pub use value::Value;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
