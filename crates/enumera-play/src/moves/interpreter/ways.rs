//! Every way through the steps, legal or not, to find the move that a person means or what forbids it.

use num_rational::BigRational;
use num_traits::One;
use rustc_hash::FxHashSet;

use super::{MoveInterpreter, Objection};
use crate::Result;
use crate::base::budget::Budget;
use crate::model::evaluate::steps::StepMeter;
use crate::model::game::MoveStep;
use crate::moves::row_moves::{RowMove, RowOutcome};

impl MoveInterpreter {
    /// Each way with one of its outcomes, and what that would break. Unlike legal moves, two ways
    /// of an outer `either` stay apart where they end in the same position.
    pub fn ways(&self, row: &[i64]) -> Result<Vec<(RowMove, Option<Objection>)>> {
        let (budget, player) = (Budget::new(&self.limits), self.turn(row)?);
        let (meter, mut ways) = (StepMeter::new(&budget), Vec::new());
        let (mut trial, mut seen) = (self.trial(row, &meter), FxHashSet::default());
        let mut pending =
            Vec::from_iter(self.game().sides[player].moves.iter().copied().enumerate().rev());
        while let Some((entry, step)) = pending.pop() {
            if !seen.insert((entry, step)) {
                continue;
            }
            if let MoveStep::Either(parts) = &self.game().steps[step] {
                pending.extend(parts.iter().rev().map(|&part| (entry, part)));
                continue;
            }
            for option in
                trial.results(step).map_err(|fault| self.blame(fault, row, Some(entry)))?
            {
                let end = self.with_turn_passed(option.example(), player);
                let objection = self.objection(&end.row);
                let (row, chance) = (end.row.to_vec(), BigRational::one());
                let outcomes = vec![RowOutcome { row, points: end.points, again: false, chance }];
                ways.push((RowMove { entry, actions: end.actions.0, outcomes }, objection));
            }
            budget.check(ways.len() * (256 + 8 * row.len()))?;
        }
        Ok(ways)
    }

    /// Like [`describe`](Self::describe), but it names the very condition that this position breaks.
    pub fn describe_on(&self, objection: Objection, row: &[i64]) -> String {
        let side = &self.game().sides[self.turn(row).unwrap_or(0)];
        let mut trial = self.evaluator.trial(row);
        let mut broken = side.conditions.iter().filter(|(_, term)| !trial.holds(*term));
        match (objection, broken.next()) {
            (Objection::Where, Some((name, _))) => name.clone(),
            _ => self.describe(objection),
        }
    }
}
