//! What a model means: its schema, terms and positions, and the direct evaluator.

pub(crate) mod aside;
pub(crate) mod captures;
pub(crate) mod definition;
pub(crate) mod evaluate;
pub(crate) mod game;
pub(crate) mod grid;
mod names;
pub(crate) mod position;
pub(crate) mod queries;
mod renaming;
pub(crate) mod schema;
mod shapes;
pub(crate) mod term;
pub(crate) mod value;
pub(crate) mod weights;
