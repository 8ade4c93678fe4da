//! Follows a plan and merges equal states, which gives a graph whose paths are
//! the positions. A state is what is left of the rules, plus how many sites of each pool are free.

mod blame;
mod breakdown;
mod cases;
mod collector;
mod count;
mod counter;
mod graph;
mod hashing;
mod joint;
mod level;
mod marginals;
mod pace;
mod portfolio;
mod product;
mod prospects;
mod reduced;
mod rules;
mod runner;
mod ways;

pub use breakdown::{CountRow, count_by};
pub use cases::CaseList;
pub use count::Count;
pub use hashing::{shape_of, stir};
pub use marginals::marginals;
pub use pace::Pace;
pub use portfolio::{CandidatePlan, DeferredPlans, Portfolio};
pub use product::{Completions, JointState, ProductStep, StepTable};
pub use reduced::{Diagram, DiagramNode, IndexSource};
pub use rules::{Simplifier, simplified};
pub use ways::EdgeWays;
