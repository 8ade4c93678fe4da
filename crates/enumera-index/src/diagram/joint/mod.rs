//! The usual way to build the diagram.

mod build;
mod explicit;
mod front;
mod growth;
mod packed;
mod renaming;

pub use build::Builder;
