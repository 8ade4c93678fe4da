//! The `[rules]` section, and the rules that a caller adds.

use super::{clues, no_such};
use crate::Changes;
use crate::base::fault::{Locate, Outcome};
use crate::expand::Scope;
use crate::expand::names::Role;
use crate::model::definition::{ModelRule, RuleOrigin};
use crate::syntax::tree::Interned;
use crate::text::document::{Entry, Node, composed, section};

pub(super) const SHAPE: &str =
    "each rule has a name: write [rules], then lines such as one_king = \"count(king) == 1\"";

/// Declares every rule's name, and gives the rules that are not dropped.
pub(super) fn declare<'d>(
    scope: &mut Scope<'_>,
    rules: Option<&'d Node<'d>>,
    changes: &Changes,
) -> Outcome<Vec<(Interned, &'d Entry<'d>)>> {
    let entries = section(rules, "a table of named rules").map_err(|fault| fault.help(SHAPE))?;
    let dropped: Vec<_> = changes.dropped_rules.iter().map(composed).collect();
    if let Some(name) =
        dropped.iter().find(|&name| entries.iter().all(|entry| entry.key.text != *name))
    {
        return Err(no_such("rule", name, entries));
    }
    let mut kept = Vec::new();
    for entry in entries {
        let name = scope.declare_formula(entry, Role::Rule)?;
        if !dropped.contains(&entry.key.text) {
            kept.push((name, entry));
        }
    }
    Ok(kept)
}

pub(super) fn expand<'a>(
    scope: &mut Scope<'a>,
    declared: &[(Interned, &Entry<'_>)],
    changes: &'a Changes,
    rules: &mut Vec<ModelRule>,
) -> Outcome<()> {
    for &(word, Entry { key, value }) in declared {
        let term = scope.global(word).and_then(|value| scope.builder.id(value.condition()?));
        let term = term.map_err(|fault| fault.at(value.span).in_rule(&key.text))?;
        let text = value.text("a condition")?.split_whitespace().collect::<Vec<_>>().join(" ");
        rules.push(ModelRule {
            name: key.text.to_string(),
            text,
            origin: RuleOrigin::Declared,
            term,
        });
    }
    for (number, text) in changes.added_rules.iter().enumerate() {
        scope.is_lenient = changes.is_lenient(Some(number));
        let is_chance = changes.first_given.is_some_and(|first| number >= first);
        let term = clues::read(scope, text).unwrap_or_else(|| {
            let (value, span) = scope.expand_argument(text)?;
            let condition = value.condition().at(span)?;
            scope.check_reads_position(&value, span, is_chance)?;
            scope.builder.id(condition)
        });
        let term = term.map_err(|fault| fault.in_rule(text))?;
        rules.push(ModelRule {
            name: text.clone(),
            text: text.clone(),
            origin: RuleOrigin::Added,
            term,
        });
    }
    Ok(())
}
