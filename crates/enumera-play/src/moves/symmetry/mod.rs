//! That the group maps moves to moves and keeps results. Usually the renamed steps are the same
//! steps in another order, and that is the proof. Otherwise every position that is expanded is
//! held against all its images, which is slower and as sure.

mod check;
mod proof;
mod unasked;

pub use check::SymmetryCheck;
pub use proof::is_proved;
pub use unasked::proved_group;
