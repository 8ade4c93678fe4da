//! From the text of a model file to a [`Definition`].
//!
//! `text` turns the file into keys and values, `declare` reads them section by section, and each
//! string that holds an expression is parsed by `syntax` and run by `expand`, which leaves terms.
//!
//! The method is partial evaluation. A model's expressions are a small part of Python, and all of
//! it that does not depend on the position (params, sets, lists, loops and lambdas) is run here,
//! once. The residue is a graph of terms, which `terms` builds and folds. So the engines never see
//! a name or a loop, and a question is answered by reading the model again with the question's
//! expressions added.

// `enumera` documents what it shows of this crate, and the rest is no interface to keep.
#![allow(missing_docs, clippy::len_without_is_empty, clippy::new_without_default)]

mod deck_list;
mod declare;
mod expand;
mod syntax;
mod terms;
#[cfg(test)]
pub(crate) mod tests;
mod text;

use crate::base::allowance::{Allowance, with_stack};
use crate::base::budget::Budget;
use crate::model::definition::Definition;
pub use declare::clues_rule;
pub use declare::judged::{ExpectedRange, VALUE_LABELS};
use enumera_core::{Diagnosis, Error, ErrorKind, Limits, Result, Schema, base, model};
use expand::Scope;
pub use expand::builtin::usages;
pub use expand::names::JUDGED_NAMES;
pub use text::source::{BuiltIns, Source, Syntax};

/// How the caller changes a model.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub params: Vec<(String, i64)>,
    pub added_rules: Vec<String>,
    pub dropped_rules: Vec<String>,
    /// Also expands `[moves]` and `[play]`.
    pub with_play: bool,
    /// Gives or replaces `score` in `[play]`.
    pub score: Option<String>,
    /// Conditions that are added to `where` in `[play]`.
    pub play_rules: Vec<String>,
    /// The model comes from a saved index or a solution. It must keep the meaning that it was
    /// stored with, so what is refused only as a likely mistake is let through.
    pub is_stored: bool,
    /// Queries may use the [`JUDGED_NAMES`].
    pub is_judged: bool,
    /// They then speak of `expected`, in the place of `value` and `distance`.
    pub expected: Option<ExpectedRange>,
    /// Each query is a set of pieces, and is read as the count of them.
    pub queries_are_pieces: bool,
    /// Where the model comes from a saved file, how many of the added rules came with it. That text
    /// is read as it is, even where a new model would be refused as misleading.
    pub stored_rules: Option<usize>,
    /// Where a chance is asked for, the first added rule that is part of the question.
    pub first_given: Option<usize>,
    /// Nothing is refused as misleading, not even a question. Tests need that for random expressions.
    pub is_verbatim: bool,
}

impl Changes {
    /// Whether the model's own text, or else this added rule, is read as it is.
    fn is_lenient(&self, added_rule: Option<usize>) -> bool {
        let is_stored = |stored| added_rule.is_none_or(|rule| rule < stored);
        self.is_verbatim || self.stored_rules.is_some_and(is_stored)
    }
}

/// The text of the model for a deck list, and a sentence that says what is in its deck.
pub fn read_deck_list(list: &str, size: Option<u64>) -> Result<(String, String)> {
    deck_list::read(list, size, expand::is_built_in_name)
}

/// Reads a model, and `queries` in its scope.
pub fn read(
    source: &Source,
    changes: &Changes,
    queries: &[&str],
    limits: &Limits,
) -> Result<Definition> {
    source.check_size()?;
    let added = changes.added_rules.iter().chain(&changes.score).chain(&changes.play_rules);
    for expression in added.map(String::as_str).chain(queries.iter().copied()) {
        text::source::check_expression_size(expression)?;
    }
    with_stack(|| {
        let mut scope = Scope::new();
        scope.builder.allowance = Allowance::within(Budget::new(limits));
        let definition = declare::model(&mut scope, source, changes, queries);
        definition.map_err(|fault| text::report::report(fault, source, &scope.scripts))
    })
}
