//! The names with which a question speaks of a position's value.
//!
//! Each is one more var, after the model's own, so a row that is judged has their values at its
//! end. Such a definition serves the evaluator alone, and is never compiled.

use crate::base::fault::{Outcome, Span};
use crate::expand::Scope;
use crate::expand::names::{JUDGED_NAMES, Meaning};
use crate::model::schema::{Var, VarValues};
use crate::text::document::Name;

/// The labels of `value`, by their numbers in the row.
pub const VALUE_LABELS: [&str; 4] = ["loss", "draw", "win", "unknown"];

/// What `expected` can be. It takes the column of `value`, and that of `distance` is 1 if it is missing.
#[derive(Clone, Copy, Debug)]
pub struct ExpectedRange {
    /// Its greatest size: in billionths if it has decimals.
    pub largest: i64,
    pub has_decimals: bool,
}

pub(super) fn declare(
    scope: &mut Scope<'_>,
    span: Span,
    expected: Option<ExpectedRange>,
) -> Outcome<()> {
    scope.has_decimals = expected.is_some_and(|it| it.has_decimals);
    for name in expected.map_or(JUDGED_NAMES, |_| ["expected", "", "best_moves"]) {
        let var = scope.schema.vars.len();
        let (values, meaning) = match name {
            "expected" => {
                let max = expected.map_or(0, |it| it.largest);
                (VarValues::Range { min: -max, max }, Meaning::Expected(var))
            }
            "value" => (VarValues::Names(VALUE_LABELS.map(String::from).into()), Meaning::Var(var)),
            _ => (VarValues::Range { min: -1, max: u32::MAX.into() }, Meaning::OptionalVar(var)),
        };
        scope.schema.vars.push(Var { name: name.into(), values });
        if !name.is_empty() && scope.meaning(name).is_none() {
            scope.declare(&Name { text: name.into(), span }, meaning)?;
        }
    }
    Ok(())
}
