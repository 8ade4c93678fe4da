//! The successors of a state that is spelled out: `load` it, then `decide` and `write` for each label.
//!
//! What a label makes of a residual is worked out once for the stage and kept in a table, so an
//! edge is a few lookups and a merge of two sorted lists.

use super::choices::Choices;
use super::residual::Change;
use super::transition::{Effect, Loaded, Transitions, UNSEEN, UNTOUCHED};
use crate::problem::{Formula, Int};

impl Transitions<'_> {
    /// Takes up a state, and gives the bundle of its successors.
    pub fn load(&mut self, change: Change, bundle: u32, residuals: &[u32]) -> u32 {
        self.open(change, bundle);
        let (rest, released) = &self.memo.opened[&bundle];
        let (rest, state) = (*rest, &mut self.state);
        state.has_released = !released.is_empty();
        state.fresh.clone_from(released);
        state.residuals.clear();
        state.residuals.extend_from_slice(residuals);
        state.touched.clear();
        state.gaps.clear();
        state.untouched.clear();
        self.memo.first_outcomes.resize(self.residuals.formulas.len(), UNSEEN);
        while let Some(rule) = self.state.fresh.pop() {
            self.sort_out(change, rule);
        }
        // A mask first, since a branch on each residual would mispredict at every touched one.
        for (part, some) in residuals.chunks(64).enumerate() {
            let is_due =
                |own: &u32| u64::from(self.memo.first_outcomes[*own as usize] != UNTOUCHED);
            let mut due = some.iter().rev().fold(0, |later, own| 2 * later + is_due(own));
            while due != 0 {
                let at = due.trailing_zeros() as usize;
                if self.sort_out(change, Formula(some[at])) {
                    self.state.gaps.push(64 * part + at);
                }
                due &= due - 1;
            }
        }
        rest
    }

    pub fn loaded_needs_exact_value(&mut self, choices: &Choices) -> bool {
        choices.deferred.is_some()
            && (0..self.state.touched.len())
                .any(|at| self.needs_exact_value(choices, self.state.touched[at].0))
    }

    /// Whether the change touches `residual`.
    #[inline(always)]
    fn sort_out(&mut self, change: Change, residual: Formula) -> bool {
        let first = &mut self.memo.first_outcomes[residual.index()];
        if *first == UNSEEN {
            self.memo.seen.push(residual);
            *first = UNTOUCHED;
            if self.residuals.touches(change, residual) {
                *first = self.memo.outcomes.len() as u32;
                self.memo
                    .outcomes
                    .resize(self.memo.outcomes.len() + self.memo.labels, Effect::Unknown);
                if !self.strides.is_empty() {
                    self.memo.shifts.resize(self.memo.outcomes.len(), 0);
                }
            }
        }
        if *first != UNTOUCHED {
            self.state.touched.push((residual, *first));
        }
        *first != UNTOUCHED
    }

    /// Works out the loaded state's successor for `label`. False if that breaks a rule.
    #[inline]
    pub fn decide(&mut self, change: Change, label: u32) -> bool {
        (self.state.label, self.state.has_changed) = (label, self.state.has_released);
        for at in 0..self.state.touched.len() {
            let (residual, first) = self.state.touched[at];
            let outcome = (first + label) as usize;
            if let Effect::Unknown = self.memo.outcomes[outcome] {
                self.memo.outcomes[outcome] = self.work_out(change, label, residual, outcome);
            }
            match self.memo.outcomes[outcome] {
                Effect::Broken => return false,
                outcome => self.state.has_changed |= !matches!(outcome, Effect::Same),
            }
        }
        true
    }

    /// What the label that `decide` took has added to the queries that have strides.
    #[inline]
    pub fn shift(&self) -> Int {
        if self.strides.is_empty() {
            return 0;
        }
        let outcomes = self.state.touched.iter().map(|touched| touched.1 + self.state.label);
        outcomes.fold(0, |sum, outcome| sum.wrapping_add(self.memo.shifts[outcome as usize]))
    }

    /// Appends the residuals of the successor that `decide` found, sorted and without repeats.
    #[inline]
    pub fn write(&mut self, successor: &mut Vec<u32>) {
        let Loaded { residuals, has_changed, label, touched, fresh, gaps, untouched, .. } =
            &mut self.state;
        // A vacant cell mostly changes nothing.
        if !*has_changed {
            return successor.extend_from_slice(residuals);
        }
        if untouched.is_empty() {
            let mut start = 0;
            for &gap in gaps.iter().chain([&residuals.len()]) {
                untouched.extend_from_slice(&residuals[start..gap]);
                start = gap + 1;
            }
        }
        fresh.clear();
        for &(residual, first) in touched.iter() {
            match self.memo.outcomes[(first + *label) as usize] {
                Effect::Leaves(start, end) => {
                    (start..end).for_each(|at| fresh.push(self.memo.results[at as usize]))
                }
                _ => fresh.push(residual),
            }
        }
        fresh.sort_unstable();
        fresh.dedup();
        let mut old = &untouched[..];
        for &Formula(fresh) in fresh.iter() {
            let (less, rest) = old.split_at(old.partition_point(|&own| own < fresh));
            successor.extend_from_slice(less);
            successor.push(fresh);
            old = rest.strip_prefix(&[fresh]).unwrap_or(rest);
        }
        successor.extend_from_slice(old);
    }

    #[inline(never)]
    fn work_out(
        &mut self,
        change: Change,
        label: u32,
        residual: Formula,
        outcome: usize,
    ) -> Effect {
        let mut results = std::mem::take(&mut self.memo.results);
        let start = results.len();
        let shift = self.outcome(change, label, residual, &mut results);
        self.memo.results = results;
        let Some(shift) = shift else { return Effect::Broken };
        if shift != 0 {
            self.memo.shifts[outcome] = shift;
        }
        if self.memo.results[start..] == [residual] {
            self.memo.results.truncate(start);
            return Effect::Same;
        }
        Effect::Leaves(start as u32, self.memo.results.len() as u32)
    }
}
