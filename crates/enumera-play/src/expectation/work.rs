//! Counts the work of an attempt, so that it gives up at the same point on every machine.

use crate::Error;
use crate::base::budget::Budget;

const WORK_PER_CHECK: u64 = 1 << 16;

/// Why a value was not found.
#[derive(Debug)]
pub enum Halt {
    /// This method cannot give it closely enough, or not with the work that it may take.
    GaveUp,
    /// Play can stay for ever among moves with points, of which this is one.
    EndlessPoints {
        key: Vec<u64>,
        entry: usize,
    },
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Failed(error)
    }
}

pub struct Work<'a> {
    pub budget: &'a Budget,
    left: u64,
    unchecked: u64,
    most_bytes: usize,
    /// What the attempt holds at present.
    pub bytes: usize,
}

impl<'a> Work<'a> {
    pub fn new(budget: &'a Budget, most: u64, most_bytes: usize) -> Self {
        Self { budget, left: most, unchecked: 0, most_bytes, bytes: 0 }
    }

    /// Only the budget ends it.
    pub fn unbounded(budget: &'a Budget) -> Self {
        Self::new(budget, u64::MAX, usize::MAX)
    }

    pub fn at_most(self, most: u64) -> Self {
        Self { left: self.left.min(most), ..self }
    }

    /// Whether it has given up for want of work or room.
    pub fn is_spent(&self) -> bool {
        self.left == 0 || self.bytes > self.most_bytes
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Halt> {
        self.left = self.left.saturating_sub(work);
        if self.left == 0 {
            return Err(Halt::GaveUp);
        }
        self.unchecked = self.unchecked.saturating_add(work);
        if self.unchecked >= WORK_PER_CHECK {
            self.unchecked = 0;
            if self.bytes > self.most_bytes {
                return Err(Halt::GaveUp);
            }
            self.budget.check(self.bytes)?;
        }
        Ok(())
    }
}

/// `None` in place of giving up.
pub fn unless_given_up<T>(result: Result<T, Halt>) -> Result<Option<T>, Halt> {
    match result {
        Err(Halt::GaveUp) => Ok(None),
        result => result.map(Some),
    }
}
