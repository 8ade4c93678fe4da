//! What a model means: its schema, terms and positions, and the direct evaluator.

pub mod aside;
pub mod captures;
pub mod definition;
pub mod evaluate;
pub mod game;
pub mod grid;
pub mod group;
mod names;
pub mod position;
pub mod queries;
mod renaming;
pub mod schema;
mod shapes;
pub mod term;
pub mod value;
pub mod view;
pub mod weights;
pub mod words;
