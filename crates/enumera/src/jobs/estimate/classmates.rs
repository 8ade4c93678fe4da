//! Catches a test that differs within a class, and so cannot judge classes.
//!
//! No proof can look into a program, and that for an expression gives up on hard ones. So each
//! sample is judged together with other members of its class. The first samples try many members,
//! which finds most faults at once, and the later ones take turns with them.

use std::sync::Arc;

use crate::{Error, ErrorKind, Position, Result, Setting, Space, Symmetry};

/// The most members of a group that samples are held against.
const MOST_MEMBERS: usize = 1024;
/// So many samples each try so many members.
const THOROUGH: (u64, usize) = (256, 32);

/// The positions that must get the same verdict as a sample. Without a symmetry there are none.
#[doc(hidden)]
#[derive(Clone)]
pub struct Classmates(Arc<[Symmetry]>);

impl Classmates {
    pub fn new(space: &Space) -> Self {
        let members = space.symmetries().skip(1);
        let stride = members.len().div_ceil(MOST_MEMBERS).max(1);
        Self(members.step_by(stride).collect())
    }

    /// How many sample number `number` has.
    pub fn count(&self, number: u64) -> usize {
        self.0.len().min(if number < THOROUGH.0 { THOROUGH.1 } else { 1 })
    }

    pub fn of<'a>(
        &'a self,
        number: u64,
        sample: &'a Position,
    ) -> impl Iterator<Item = Result<Position>> + 'a {
        let (members, count) = (self.0.len(), self.count(number));
        let first = (number % members.max(1) as u64) as usize * count;
        (first..first + count).map(move |member| self.0[member % members].apply(sample))
    }

    /// The error for a `test` that has given `verdict` on a sample, and the other on its classmate.
    pub fn disagreement(
        test: &str,
        verdict: bool,
        sample: &Position,
        classmate: &Position,
    ) -> Error {
        let (yes, no) = if verdict { (sample, classmate) } else { (classmate, sample) };
        let message = format!(
            "{test} differs within a class, so it cannot judge classes\n  \
             it holds for: {yes}\n  but not for:  {no}\n\
             Use a test that the symmetries keep, or work with positions instead of classes."
        );
        Error::new(ErrorKind::Symmetry, message).about(Setting::UpTo)
    }
}
