//! Builds the diagram level by level, with states that hold what is left of all the rules at once.
//!
//! This is a breadth-first construction with a hash table for each level. `build` takes the stages in
//! order, and hands each node and edge to a `Collector`, which may count them or keep them. A small
//! level lists each state's residuals (`explicit`), and a large one is `packed` into bits and expanded
//! on every core. A count may also merge states that differ only in the names of pieces (`renaming`).

mod build;
mod explicit;
mod front;
mod growth;
mod packed;
mod renaming;

pub use build::Builder;
