//! Follows a plan and merges equal states, which gives a graph whose paths are
//! the positions. A state is what is left of the rules, plus how many sites of each pool are free.

mod blame;
mod breakdown;
mod build;
mod capacity;
mod collector;
pub(crate) mod count;
mod counter;
mod fold;
mod graph;
mod intervals;
mod level;
mod machines;
mod marginals;
mod prospects;
mod reduced;
mod residual;
mod simplifier;
mod transition;
mod trial;
mod undecided;
mod ways;

pub(crate) use breakdown::{CountRow, count_by};
pub(crate) use fold::{PathCounts, Semiring};
pub(crate) use marginals::marginals;
pub(crate) use reduced::{Diagram, DiagramNode};
pub(crate) use trial::stages_left;
