//! Turns an option into a move, and words what can be wrong with one.

use num_rational::BigRational;
use num_traits::One;

use super::MoveInterpreter;
use crate::model::evaluate::dice::MOST_DICE;
use crate::model::evaluate::prospect::{MOST_RESULTS, Prospect, Sequel, StepResult};
use crate::model::evaluate::steps::StepFault;
use crate::moves::row_moves::{RowMove, RowOutcome};
use crate::{Error, ErrorKind, Result};

impl MoveInterpreter {
    /// The move that an option comes to, once each of its ends has been judged. It is an error if
    /// chance has left a choice, or an outcome that is not in play.
    pub(super) fn settle(&self, row: &[i64], entry: usize, option: &Prospect) -> Result<RowMove> {
        let certain = BigRational::one();
        let ends = match option {
            Prospect::Sure(result) => vec![(&certain, result)],
            Prospect::Chance(branches) => {
                let ends = branches.iter().map(|branch| match &branch.sequel {
                    Sequel::Options(options) if options.len() == 1 => {
                        Ok((&branch.chance, options[0].example()))
                    }
                    flawed => Err(self.flaw(row, entry, &branch.chance, flawed)),
                });
                ends.collect::<Result<_>>()?
            }
        };
        let mut actions = ends[0].1.actions.0.clone();
        for (_, result) in &ends[1..] {
            actions
                .truncate(actions.iter().zip(&*result.actions).take_while(|(a, b)| a == b).count());
        }
        let player = self.turn(row)?;
        let outcomes = ends.into_iter().map(|(chance, StepResult { row, points, .. })| {
            let again = self.turn(row)? == player;
            Ok(RowOutcome { row: row.to_vec(), points: *points, again, chance: chance.clone() })
        });
        Ok(RowMove { entry, actions, outcomes: outcomes.collect::<Result<_>>()? })
    }

    fn flaw(&self, row: &[i64], entry: usize, chance: &BigRational, sequel: &Sequel) -> Error {
        let show = |result: &StepResult| self.describe_row(&result.row);
        let (problem, outcome, help) = match sequel {
            Sequel::Options(options) => (
                "leaves a choice after chance has acted",
                format!(
                    "could go on to {} or to {}",
                    show(options[0].example()),
                    show(options[options.len() - 1].example())
                ),
                "keep the throw in a var, and choose in the next move, with `again` to keep the turn",
            ),
            Sequel::Failed(result) => (
                "fails after only some outcomes of chance",
                format!("comes to {}, where a later step fails", show(result)),
                "say what happens then, as in `prefer(step, [])`; or put that step within `chance`, which leaves such outcomes out",
            ),
            Sequel::Outside(result) => (
                "ends outside play after only some outcomes of chance",
                match self.objection(&result.row) {
                    Some(objection) => {
                        format!(
                            "ends in {}, which breaks {}",
                            show(result),
                            self.describe(objection)
                        )
                    }
                    None => "deals a piece to a pile that its `on` does not have".into(),
                },
                "say what happens then, as in `set(x, min(x + k, top))` or `step if condition else []`; \
                 or put a condition within `chance`, which leaves such outcomes out",
            ),
        };
        let (entry, position) = (&self.game().entries[entry], self.describe_row(row));
        let message = format!(
            "the move `{}` {problem}\n --> {}\nFrom {position}, an outcome with the chance {chance} {outcome}.\nhelp: {help}",
            entry.name, entry.location
        );
        Error::new(ErrorKind::Model, message)
    }

    /// `entry` is that of the move in which it has come about, unless that was in `[play]`.
    pub(super) fn blame(&self, fault: StepFault, row: &[i64], entry: Option<usize>) -> Error {
        let (kind, problem) = match fault {
            StepFault::Stopped(error) => return error,
            StepFault::TooManyResults => (
                ErrorKind::Limit,
                format!("a step has more results than the limit of {MOST_RESULTS}"),
            ),
            StepFault::TooManyDice(dice) => (
                ErrorKind::Limit,
                format!("a step rolls or deals {dice} pieces, more than the limit of {MOST_DICE},"),
            ),
            StepFault::PointsOverflow => (ErrorKind::Limit, "the points overflow 64 bits".into()),
            StepFault::NegativeWeight(weight) => {
                (ErrorKind::Model, format!("a weight cannot be negative, but one is {weight}"))
            }
            StepFault::NegativeCost(cost) => {
                (ErrorKind::Model, format!("a cost cannot be negative, but one is {cost}"))
            }
        };
        let place = entry.map_or(String::new(), |entry| {
            let entry = &self.game().entries[entry];
            format!(", in the move `{}`\n --> {}", entry.name, entry.location)
        });
        Error::new(kind, format!("{problem} on {}{place}", self.describe_row(row)))
    }

    /// A row as text, even if a var has left its range.
    pub fn describe_row(&self, row: &[i64]) -> String {
        format!("`{}`", self.position(row.to_vec()))
    }
}
