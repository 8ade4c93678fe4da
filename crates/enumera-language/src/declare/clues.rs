//! Clues as an added rule. Its text starts with a mark that no expression can start with, so clues
//! go wherever an added rule does, also into a saved file, and no declared name can get in their way.

use crate::base::fault::{Fault, Outcome};
use crate::expand::Scope;
use crate::expand::object::Sort;
use crate::model::term::TermId;
use crate::terms::Number;
use enumera_core::notation::ClueNotation;

const MARK: &str = "clues: ";

/// The text of the added rule that a position fits these clues.
pub fn clues_rule(clues: &str) -> String {
    format!("{MARK}{}", Vec::from_iter(clues.trim().lines().map(str::trim)).join("/"))
}

/// `None` if the rule is an expression.
pub(super) fn read(scope: &mut Scope<'_>, rule: &str) -> Option<Outcome<TermId>> {
    rule.strip_prefix(MARK).map(|clues| condition(scope, clues))
}

fn condition(scope: &mut Scope<'_>, text: &str) -> Outcome<TermId> {
    let clues = ClueNotation::new(&scope.schema)
        .read(text)
        .map_err(|error| Fault::new(error.to_string()))?;
    let (empty, mut each) = (scope.schema.pieces.len(), Vec::new());
    for (cell, clue) in clues.into_iter().enumerate() {
        let Some(value) = clue else { continue };
        let piece = (value as usize).checked_sub(1).unwrap_or(empty);
        let pieces = scope.schema.with_parts(scope.bits(Sort::Pieces, [piece]));
        let count = scope.count_term(pieces, scope.bits(Sort::Places, [cell]))?;
        each.push(scope.builder.is_positive(Number::Term(count))?);
    }
    let all = scope.builder.all(&each)?;
    scope.builder.id(all)
}
