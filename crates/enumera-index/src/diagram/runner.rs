//! What a race needs to know of those that run in it.

use crate::{Definition, Result};

#[derive(PartialEq, Eq)]
pub(super) enum Status {
    Going,
    Done,
    /// Its way turns out not to suit the problem.
    GivenUp,
}

/// Work is measured in edges of a narrow packed level, and is the same on every machine.
pub(super) trait Runner {
    /// Takes the next step, if there is one. A limit is blamed on one of the definition's rules.
    fn advance(&mut self, definition: &Definition) -> Result<Status>;
    /// The work so far.
    fn effort(&self) -> u64;
    /// A guess at all the work, as if the levels that wait kept their size for a while.
    fn outlook(&self) -> u64;
    /// How far it has come, in thousandths.
    fn progress(&self) -> usize;
    /// Whether its progress understates what it has done.
    fn is_behind_by_design(&self) -> bool;
    fn bytes(&self) -> usize;

    /// Whether its outlook is known to be about right, and not only the least that it may take.
    fn is_sure(&self) -> bool {
        false
    }

    /// Whether it is plain that its way gains nothing.
    fn is_wasteful(&self) -> bool {
        false
    }

    /// The states of each level so far.
    fn sizes(&self) -> &[usize] {
        &[]
    }
}
