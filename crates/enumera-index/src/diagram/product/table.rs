//! The transition tables of automata, one for each step, as plain numbers that a file can hold.

use crate::plan::Decision;

/// Where a label breaks a rule. Other states are numbered from 1.
pub const NO_STATE: u32 = 0;

/// What each label makes of each state.
#[derive(Clone, Debug, Default)]
pub struct StepTable {
    /// The states before and after the step, with `NO_STATE`.
    pub sources: usize,
    pub targets: usize,
    /// Label by label.
    pub next: Vec<u32>,
}

/// One step of both sides of a product.
#[derive(Debug)]
pub struct ProductStep {
    pub decision: Decision,
    /// In rising order.
    pub labels: Vec<u32>,
    pub rows: StepTable,
    pub columns: StepTable,
    /// At a pool step, the free sites of the pool in each row.
    pub free: Vec<u32>,
}

impl StepTable {
    /// Every label breaks a rule, so far.
    pub(super) fn new(states: usize, labels: usize) -> Self {
        Self { sources: states + 1, targets: 1, next: vec![NO_STATE; (states + 1) * labels] }
    }

    /// What label number `nth` makes of each state.
    #[inline(always)]
    pub fn under(&self, nth: usize) -> &[u32] {
        &self.next[nth * self.sources..][..self.sources]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, nth: usize, source: usize, target: usize) {
        self.next[nth * self.sources + source] = target as u32;
        self.targets = self.targets.max(target + 1);
    }

    pub(super) fn edges(&self) -> usize {
        self.next.iter().filter(|&&target| target != NO_STATE).count()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + 4 * self.next.capacity()
    }
}

impl ProductStep {
    pub(super) fn bytes(&self) -> usize {
        self.rows.bytes() + self.columns.bytes() + 4 * (self.labels.len() + self.free.len())
    }
}
