//! Reads a rule under a [`Capacity`]: chooses the limit for it, and carries the two along together.

use super::capacity::{Capacity, FEWEST_THRESHOLDS, Rate, thresholds_in};
use super::residual::{Change, Residuals};
use crate::problem::{Bounds, FALSE, Formula, FormulaNode, Int, TRUE, TallyId};

impl Residuals<'_> {
    /// `rule` under that one of `capacities` which bears on most of it, if any does.
    pub fn under_best(&mut self, capacities: &[Capacity], rule: Formula) -> Formula {
        let (query, body) = match self.formulas[rule] {
            FormulaNode::Query(query, value) => (Some(query), value),
            _ => (None, rule),
        };
        // A sum is better served by leaving its constant to the paths.
        if capacities.is_empty() || matches!(self.formulas[body], FormulaNode::Sum(..)) {
            return rule;
        }
        let thresholds = thresholds_in(&self.formulas, body);
        if thresholds.len() < FEWEST_THRESHOLDS {
            return rule;
        }
        let scored = capacities.iter().map(|&capacity| {
            let is_tight = |&&(tally, threshold): &&(TallyId, Int)| {
                self.rate(tally, capacity.tally)
                    .is_some_and(|rate| capacity.is_tight(rate, threshold))
            };
            (thresholds.iter().filter(is_tight).count(), capacity.condition)
        });
        let Some((FEWEST_THRESHOLDS.., condition)) = scored.max() else { return rule };
        let body = self.formulas.provided(condition, body);
        query.map_or(body, |query| self.formulas.add(FormulaNode::Query(query, body)))
    }

    /// What is left of `body if capacity else 0`.
    pub(super) fn after_under(
        &mut self,
        change: Change,
        label: u32,
        capacity: Capacity,
        body: Formula,
    ) -> (Formula, Bounds) {
        let (condition, holds) = self.after(change, label, capacity.condition);
        if condition == FALSE {
            return (FALSE, holds);
        }
        let added = self.added(change, label, capacity.tally);
        let left = Capacity { room: capacity.room.saturating_sub(added), ..capacity };
        self.under = Some((left, added != 0));
        let (body, bounds) = self.after(change, label, body);
        self.under = None;
        let bounds = if condition == TRUE { bounds } else { bounds.hull(Bounds::exactly(0)) };
        (self.formulas.provided(condition, body), bounds)
    }

    pub(super) fn rate(&mut self, tally: TallyId, limit: TallyId) -> Option<Rate> {
        let rate = || self.undecided.rate(self.problem, tally, limit);
        *self.rates.entry((tally, limit)).or_insert_with(rate)
    }
}
