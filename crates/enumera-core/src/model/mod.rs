//! What a model means, once its text is gone.
//!
//! A `Schema` lists the cells, pieces, piles and vars, and lays a position out as a *row* of
//! integers: one for each cell, one for each piece that a pile may hold, and one for each var.
//! Rules, questions and the conditions of moves are `Term`s over that row. Terms are hash-consed,
//! so they form one acyclic graph in which equal expressions are one node. A `Definition` bundles
//! the schema and the terms with the symmetries, the weights and the game. It is the whole
//! interface between the language and the engines, and a space is the set of rows on which all its
//! rules are true.
//!
//! A symmetry is a permutation of the names, a `Renaming`, and `group` lists all that the declared
//! ones generate. `evaluate` is the reference interpreter of terms and moves, against which every
//! compiled form is tested.

pub mod captures;
pub mod cosmetic;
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
