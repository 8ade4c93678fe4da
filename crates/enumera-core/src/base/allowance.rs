//! The limits on a model, and the meters that keep reading within them.

use super::budget::Budget;
use super::fault::{Fault, Outcome};

pub const MAX_CELLS: usize = 1024;
/// Before `keep` has chosen at most [`MAX_CELLS`] of them.
pub const MAX_GRID_CELLS: usize = 16 * MAX_CELLS;
pub const MAX_PIECES: usize = 1024;
pub const MAX_PARTS: usize = 8 * MAX_PIECES;
pub const MAX_PILES: usize = 256;
pub const MAX_PLAYERS: usize = MAX_PIECES;
/// Names are copied for each player, card and pile, and compared in loops.
pub const MAX_NAME_BYTES: usize = 1024;
/// Brackets and lambdas within one expression.
pub const MAX_NESTING: usize = 128;
pub const MAX_TERMS: usize = 10_000_000;

/// Nodes of expressions under way at once, through all the lambdas that have been called.
pub const MAX_DEPTH: usize = 4096;
/// A step is about the work of one operator. This bounds the time that a refusal takes.
const MAX_STEPS: usize = 10 * MAX_TERMS;
/// All that was ever allocated for lists and terms, which bounds what is held at once.
const MAX_BYTES: usize = 384 << 20;

const WORK_PER_CHECK: usize = 1 << 14;
/// A model of this many bytes is read under any limit.
const SMALL_MODEL: usize = 1 << 20;

/// Runs one level of a recursion, on more stack if little is left. What is left must also serve to
/// walk or drop the deepest expression that the limits allow.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    // The call stack of WebAssembly is the host's, and cannot grow.
    #[cfg(target_family = "wasm")]
    return work();
    #[cfg(not(target_family = "wasm"))]
    stacker::maybe_grow(512 << 10, 2 << 20, work)
}

/// What expanding a model's expressions may still use.
pub struct Allowance {
    terms: usize,
    steps: usize,
    bytes: usize,
    budget: Option<Budget>,
    /// The work since the budget was last checked.
    unchecked: usize,
}

impl Allowance {
    pub fn full() -> Allowance {
        Allowance {
            terms: MAX_TERMS,
            steps: MAX_STEPS,
            bytes: MAX_BYTES,
            budget: None,
            unchecked: 0,
        }
    }

    /// Also keeps to the caller's limits.
    pub fn within(budget: Budget) -> Allowance {
        Allowance { budget: Some(budget), ..Allowance::full() }
    }

    /// For expressions that are expanded only to find their mistakes.
    pub fn for_checks() -> Allowance {
        Allowance {
            terms: MAX_TERMS / 50,
            steps: MAX_STEPS / 50,
            bytes: MAX_BYTES / 50,
            ..Allowance::full()
        }
    }

    /// Pays for rounds of a loop or calls of a lambda.
    pub fn terms(&mut self, terms: usize) -> Outcome<()> {
        spend(&mut self.terms, terms)
    }

    pub fn steps(&mut self, steps: usize) -> Outcome<()> {
        spend(&mut self.steps, steps)?;
        self.check_budget(steps, 0)
    }

    pub fn bytes(&mut self, bytes: usize) -> Outcome<()> {
        spend(&mut self.bytes, bytes)?;
        self.check_budget(bytes / 16, bytes)
    }

    #[inline]
    fn check_budget(&mut self, work: usize, new_bytes: usize) -> Outcome<()> {
        self.unchecked += work;
        let Some(budget) = self.budget.as_ref().filter(|_| self.unchecked >= WORK_PER_CHECK) else {
            return Ok(());
        };
        self.unchecked = 0;
        // Much of all that was allocated has been freed, so that sum serves only for want of a measure.
        let bytes = match budget.measured() {
            0 => MAX_BYTES - self.bytes,
            measured => measured as usize + new_bytes,
        };
        budget.check(bytes.saturating_sub(SMALL_MODEL)).map_err(Fault::stopped)
    }
}

fn spend(left: &mut usize, amount: usize) -> Outcome<()> {
    *left = left.checked_sub(amount).ok_or_else(too_many_terms)?;
    Ok(())
}

pub fn too_many_terms() -> Fault {
    let message =
        "the expressions expand past the limit of 10 million terms, 100 million steps or 384 MiB";
    Fault::limit(message)
        .help("use shorter loops, or count a whole set at once instead of its members one by one")
}
