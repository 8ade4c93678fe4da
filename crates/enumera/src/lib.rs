//! Count, index and sample the positions of any game, also up to symmetry.

mod audit;
mod error;
mod limits;
mod model;
mod names;
mod notation;
mod position;
mod space;

pub use audit::Audit;
pub use error::{Error, ErrorKind, Result};
pub use limits::{Limits, Progress};
pub use model::schema::{Column, Schema};
pub use notation::{Format, LineReader, Notation, StartPositions, parse_index, svg_sheet};
pub use num_bigint::BigUint;
pub use position::Position;
pub use space::{Canonical, Indexer, Info, Model, Positions, Sampler, Space, Symmetry, Value};
