//! What is left of the rules after some decisions.

mod capacity;
mod choices;
mod frontier;
mod residual;
mod settled;
mod simplifier;
mod transition;
mod undecided;

pub use capacity::Capacity;
pub use choices::{Choices, seen};
pub use residual::{Change, Residuals};
pub use settled::simplified;
pub use simplifier::Simplifier;
pub use transition::Transitions;
