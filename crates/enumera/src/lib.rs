//! Count, index and sample the positions of any game, also up to symmetry.

mod audit;
mod error;
mod estimate;
mod evaluate;
mod explain;
mod limits;
mod model;
mod names;
mod notation;
mod picture;
mod position;
mod shuffle;
mod space;
pub mod startpos;

pub use audit::Audit;
pub use error::{Error, ErrorKind, Result};
pub use estimate::{Estimate, Estimator};
pub use explain::{Conflict, Rule, Step};
pub use limits::{Limits, Progress};
pub use model::schema::{Column, Schema};
pub use notation::{Format, LineReader, Notation, parse_index};
pub use num_bigint::BigUint;
pub use picture::svg_sheet;
pub use position::Position;
pub use shuffle::StartPositions;
pub use space::{Canonical, Indexer, Info, Model, Positions, Sampler, Space, Symmetry, Value};
