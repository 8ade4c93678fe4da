//! The limits on a model, and the meters that keep reading within them.

use super::fault::{Fault, Outcome};

pub(super) const MAX_CELLS: usize = 1024;
/// Before `keep` has chosen at most [`MAX_CELLS`] of them.
pub(super) const MAX_GRID_CELLS: usize = 16 * MAX_CELLS;
pub(super) const MAX_PIECES: usize = 1024;
pub(super) const MAX_PILES: usize = 256;
pub(super) const MAX_PLAYERS: usize = MAX_PIECES;
/// Names are copied for each player, card and pile, and compared in loops.
pub(super) const MAX_NAME_BYTES: usize = 1024;
/// Brackets and lambdas within one expression.
pub(super) const MAX_NESTING: usize = 128;
pub(super) const MAX_TERMS: usize = 10_000_000;

/// Nodes of expressions under way at once, through all the lambdas that have been called.
const MAX_DEPTH: usize = 4096;
/// A step is about the work of one operator. This bounds the time that a refusal takes.
const MAX_STEPS: usize = 10 * MAX_TERMS;
/// All that was ever allocated for lists and terms, which bounds what is held at once.
const MAX_BYTES: usize = 384 << 20;

/// The stack that reading runs on. Ordinary models never need a thread of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stack {
    /// The caller's, of which only a little may be used.
    Borrowed,
    /// One of [`Stack::OWN_BYTES`], which holds the deepest model that the limits allow.
    Own,
}

impl Stack {
    pub const OWN_BYTES: usize = 64 << 20;

    pub fn check_nesting(self, nesting: usize) -> Outcome<()> {
        if self == Stack::Borrowed && nesting >= 16 { Err(Fault::small_stack()) } else { Ok(()) }
    }

    pub fn check_depth(self, depth: usize) -> Outcome<()> {
        match self {
            Stack::Borrowed if depth >= 48 => Err(Fault::small_stack()),
            Stack::Own if depth >= MAX_DEPTH => {
                Err(Fault::limit("calls and loops are nested deeper than the limit of 4,096")
                    .help("a lambda that is applied to itself may never end; use a comprehension"))
            }
            _ => Ok(()),
        }
    }
}

/// What expanding a model's expressions may still use.
pub(super) struct Budget {
    terms: usize,
    steps: usize,
    bytes: usize,
}

impl Budget {
    pub fn full() -> Budget {
        Budget { terms: MAX_TERMS, steps: MAX_STEPS, bytes: MAX_BYTES }
    }

    /// For expressions that are expanded only to find their mistakes.
    pub fn for_checks() -> Budget {
        Budget { terms: MAX_TERMS / 50, steps: MAX_STEPS / 50, bytes: MAX_BYTES / 50 }
    }

    /// Pays for rounds of a loop or calls of a lambda.
    pub fn terms(&mut self, terms: usize) -> Outcome<()> {
        spend(&mut self.terms, terms)
    }

    pub fn steps(&mut self, steps: usize) -> Outcome<()> {
        spend(&mut self.steps, steps)
    }

    pub fn bytes(&mut self, bytes: usize) -> Outcome<()> {
        spend(&mut self.bytes, bytes)
    }
}

fn spend(left: &mut usize, amount: usize) -> Outcome<()> {
    *left = left.checked_sub(amount).ok_or_else(too_many_terms)?;
    Ok(())
}

pub(super) fn too_many_terms() -> Fault {
    let message =
        "the expressions expand past the limit of 10 million terms, 100 million steps or 384 MiB";
    Fault::limit(message)
        .help("use shorter loops, or count a whole set at once instead of its members one by one")
}
