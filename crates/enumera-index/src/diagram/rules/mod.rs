//! What is left of the rules after some decisions, which is the state of the diagram.
//!
//! The *residual* of a rule is the formula that the undecided sites must still satisfy, like the
//! derivative of a regular expression. "At most three pawns" becomes "at most two" after a pawn, and
//! "true" once too few cells are left to pass that. Residuals are simplified and shared, so two partial
//! positions with the same residuals are seen to have the same completions, and become one node.
//!
//! `residual` works one out, with the bounds that `undecided` gives, and `transition` keeps them
//! for whole states. Shapes and groups of neighbours have a memory of their own, in `frontier`.

mod capacity;
mod choices;
mod foresight;
mod frontier;
mod reads;
mod recurring;
mod residual;
mod settled;
mod simplifier;
mod successors;
mod transition;
mod undecided;
mod under_capacity;

pub use capacity::Capacity;
pub use choices::{Choices, seen};
pub use residual::{Change, Residuals};
pub use settled::simplified;
pub use simplifier::Simplifier;
pub use transition::Transitions;
