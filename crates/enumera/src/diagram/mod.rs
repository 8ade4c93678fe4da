//! Follows a plan and merges equal states, which gives a graph whose paths are
//! the positions. A state is what is left of the rules, plus how many sites of each pool are free.

mod blame;
mod breakdown;
mod build;
mod capacity;
mod choices;
mod collector;
pub(crate) mod count;
mod counter;
mod fold;
mod front;
mod graph;
mod growth;
mod intervals;
mod level;
mod likeness;
mod machines;
mod marginals;
mod pace;
mod packed;
mod prospects;
mod race;
mod reduced;
mod renaming;
mod residual;
mod simplifier;
mod steps;
mod transition;
mod undecided;
mod ways;

pub(crate) use breakdown::{CountRow, count_by};
pub(crate) use fold::{PathCounts, Semiring};
pub(crate) use likeness::{shape_of, stir};
pub(crate) use marginals::marginals;
pub(crate) use pace::Packing;
pub(crate) use race::{Entrant, Latecomers, Plans};
pub(crate) use reduced::{Diagram, DiagramNode};
