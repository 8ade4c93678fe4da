//! The `[rules]` section, the rules that a caller adds, and queries.

use super::no_such;
use crate::model::Changes;
use crate::model::definition::{Query, QueryKind, Rule, RuleOrigin};
use crate::model::expand::Scope;
use crate::model::expand::names::Role;
use crate::model::expand::value::Value;
use crate::model::fault::{Locate, Outcome};
use crate::model::syntax::tree::Word;
use crate::model::text::document::{Entry, Node, composed, section};

pub(super) const SHAPE: &str =
    "each rule has a name: write [rules], then lines such as one_king = \"count(king) == 1\"";

/// Declares every rule's name, and gives the rules that are not dropped.
pub(super) fn declare<'d>(
    scope: &mut Scope<'_>,
    rules: Option<&'d Node<'d>>,
    changes: &Changes,
) -> Outcome<Vec<(Word, &'d Entry<'d>)>> {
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
    declared: &[(Word, &Entry<'_>)],
    changes: &'a Changes,
    rules: &mut Vec<Rule>,
) -> Outcome<()> {
    for &(word, Entry { key, value }) in declared {
        let term = scope.global(word).and_then(|value| scope.folder.id(value.condition()?));
        let term = term.map_err(|fault| fault.at(value.span).in_rule(&key.text))?;
        let text = value.text("a condition")?.split_whitespace().collect::<Vec<_>>().join(" ");
        rules.push(Rule { name: key.text.to_string(), text, origin: RuleOrigin::Declared, term });
    }
    for text in &changes.added_rules {
        let term = scope
            .expand_argument(text)
            .and_then(|(value, span)| scope.folder.id(value.condition().at(span)?));
        let term = term.map_err(|fault| fault.in_rule(text))?;
        rules.push(Rule {
            name: text.clone(),
            text: text.clone(),
            origin: RuleOrigin::Added,
            term,
        });
    }
    Ok(())
}

pub(super) fn query<'a>(scope: &mut Scope<'a>, text: &'a str) -> Outcome<Query> {
    let (number, kind) = match scope.expand_argument(text)? {
        (Value::Condition(condition), _) => (condition, QueryKind::Condition),
        (Value::Number(number), _) => (number, QueryKind::Number),
        (Value::Named(var), _) => {
            let names = scope.schema.var_values(var).unwrap_or_default().to_vec();
            (scope.var_term(var)?, QueryKind::Named(names))
        }
        (other, span) => return Err(other.expected("a number, a condition or a var").at(span)),
    };
    Ok(Query { text: text.into(), term: scope.folder.id(number)?, kind })
}
