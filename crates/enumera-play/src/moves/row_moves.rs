//! A move as the interpreter gives it: what the player has done, and what may come of it.

use num_rational::BigRational;

use crate::model::evaluate::prospect::Action;

/// A legal move.
#[derive(Clone, Debug)]
pub struct RowMove {
    /// The entry of `[moves]`.
    pub entry: usize,
    /// What its steps have done, in order, as far as all outcomes agree.
    pub actions: Vec<Action>,
    /// At least one. They differ in position or points, and their chances add up to 1.
    pub outcomes: Vec<RowOutcome>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowOutcome {
    pub row: Vec<i64>,
    /// What the mover gains. A cost counts as a loss.
    pub points: i64,
    /// Whether the same player moves next.
    pub again: bool,
    pub chance: BigRational,
}

impl RowMove {
    /// From and to of its first `move` step.
    pub fn cells(&self) -> Option<(usize, usize)> {
        self.actions.iter().find_map(|action| match *action {
            Action::Move { from, to, .. } => Some((from, to)),
            _ => None,
        })
    }

    /// Moves that are equal in this are one.
    pub fn identity(&self) -> Vec<RowOutcome> {
        let mut outcomes = self.outcomes.clone();
        outcomes.sort_unstable();
        outcomes
    }
}
