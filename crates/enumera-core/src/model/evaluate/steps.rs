//! Carries out the steps of a move on one position, just as the manual words them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Trial;
use crate::base::allowance::with_stack;
use crate::model::game::MoveStep;
use crate::model::term::StepId;

/// More results of one step than this are taken as a runaway.
pub const MOST_RESULTS: usize = 100_000;

/// Where some steps have led. The position may be outside the space.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct StepResult {
    /// `None` if nothing has changed.
    pub row: Option<Vec<i64>>,
    pub again: bool,
}

impl Trial<'_> {
    /// The different results of a step, in the order in which it is written.
    pub fn results(&mut self, id: StepId) -> Vec<StepResult> {
        let Some(game) = &self.model.definition.game else { return Vec::new() };
        with_stack(|| match &game.steps[id] {
            MoveStep::Require(condition) => {
                Vec::from_iter(self.holds(*condition).then(StepResult::default))
            }
            MoveStep::Again => vec![StepResult { row: None, again: true }],
            MoveStep::If { condition, then, otherwise } => {
                let taken = if self.holds(*condition) { then } else { otherwise };
                self.results(*taken)
            }
            MoveStep::Either(parts) => self.gather(parts, |trial, &part| trial.results(part)),
            MoveStep::Sequence(parts) => {
                let mut so_far = vec![StepResult::default()];
                for &part in parts {
                    so_far =
                        self.gather(&so_far, |trial, before| trial.results_after(before, part));
                    if so_far.is_empty() {
                        break;
                    }
                }
                so_far
            }
            change => Vec::from_iter(
                self.changed(change).map(|row| StepResult { row: Some(row), again: false }),
            ),
        })
    }

    fn gather<T>(
        &mut self,
        items: &[T],
        results: impl Fn(&mut Self, &T) -> Vec<StepResult>,
    ) -> Vec<StepResult> {
        if let [only] = items {
            return results(self, only);
        }
        let mut all = IndexSet::<StepResult, FxBuildHasher>::default();
        for item in items {
            all.extend(results(self, item));
            self.has_run_away |= all.len() > MOST_RESULTS;
            if self.has_run_away {
                return Vec::new();
            }
        }
        all.into_iter().collect()
    }

    fn results_after(&mut self, before: &StepResult, step: StepId) -> Vec<StepResult> {
        let mut results = match &before.row {
            None => self.results(step),
            Some(row) => {
                let mut later = Trial::new(self.model, row);
                let results = later.results(step);
                self.has_run_away |= later.has_run_away;
                results
            }
        };
        for result in &mut results {
            result.row = result.row.take().or_else(|| before.row.clone());
            result.again |= before.again;
        }
        results
    }

    fn changed(&mut self, step: &MoveStep) -> Option<Vec<i64>> {
        let row = self.row;
        let with = |changes: &[(usize, i64)]| {
            let mut changed = row.to_vec();
            changes.iter().for_each(|&(column, number)| changed[column] = number);
            changed
        };
        match *step {
            MoveStep::Put { piece, cell } => {
                (row[cell] == 0).then(|| with(&[(cell, piece as i64 + 1)]))
            }
            MoveStep::Take { ref pieces, cell } => {
                (row[cell] != 0 && pieces[row[cell] as usize - 1]).then(|| with(&[(cell, 0)]))
            }
            MoveStep::Stock { column, amount, takes } => {
                let amount = self.value(amount).filter(|&amount| amount >= 0)?;
                let count = row[column].checked_add(if takes { -amount } else { amount })?;
                (count >= 0).then(|| with(&[(column, count)]))
            }
            MoveStep::Move { from, to } => {
                (row[from] != 0 && row[to] == 0).then(|| with(&[(from, 0), (to, row[from])]))
            }
            MoveStep::Cycle(ref cells) => {
                let arrivals = cells.iter().zip(cells.iter().cycle().skip(1));
                Some(with(&Vec::from_iter(arrivals.map(|(&from, &to)| (to, row[from])))))
            }
            MoveStep::Set { var, value } => {
                Some(with(&[(self.model.definition.schema.var_column(var), self.value(value)?)]))
            }
            _ => None,
        }
    }
}
