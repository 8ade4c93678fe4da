//! The planner of counts. A count keeps no order, so all of this is free to change.
//!
//! Edition 1 guesses which plan is cheapest, but no guess can see how the states of a tangled rule
//! merge. So a count is run as an *algorithm portfolio*: it starts on the first of edition 1's
//! plans that will do, and unless that is soon done, other plans are made and run beside it. The
//! first to end gives the answer. `planner` says which plans there are and when each is worth
//! making, and `diagram::portfolio` runs them.
//!
//! | File | The plan | Known as |
//! |---|---|---|
//! | `card_orders` | Cards by rank or by suit | Variable ordering |
//! | `reversal` | Faces, pile counts or vars from the last to the first | Variable ordering |
//! | `presolve`, `lines` | Cell by cell, under tighter and plainer limits | Presolve, clique constraints |
//! | `alike` | The same, with pieces renamed that the rules treat alike | Value symmetry |
//! | `deferring` | Cell by cell for a few pieces, and pools for the rest | |
//! | `openings` | One way to fill the first cells for each class under the rules' symmetries | Symmetry breaking |
//! | `openings/merging` | One step for a line that holds one piece at most | |
//! | `cases` | A sum over the places of a king, with checks taken out | Inclusion and exclusion |

mod alike;
mod card_orders;
mod cases;
mod deferring;
mod lines;
mod openings;
mod planner;
mod presolve;
mod reversal;
mod single_route;
mod survey;

pub use planner::{Aim, CountPlanner, Groundwork, Method};
