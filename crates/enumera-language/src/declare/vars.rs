//! The `[vars]` section.

use std::ops::Range;

use rustc_hash::FxHashSet;
use unicode_ident::is_xid_continue;

use super::pieces::WHERE_PLAYERS_GO;
use crate::base::fault::{Fault, Locate, Outcome, quote};
use crate::expand::Scope;
use crate::expand::names::Meaning;
use crate::model::schema::{Var, VarValues};
use crate::text::document::{Content, Entry, Name, Node};

const SHAPES: &str = "\"players\", a list of value names, or { min = A, max = B }";

/// The most vars that one entry makes.
const LARGEST_FAMILY: i64 = 1024;

/// Claims the names. The vars get their numbers and values in [`read`].
pub(super) fn declare(scope: &mut Scope<'_>, entries: &[Entry<'_>]) -> Outcome<()> {
    entries.iter().try_for_each(|entry| scope.declare(&entry.key, Meaning::Var(0)).map(drop))
}

pub(super) fn read(scope: &mut Scope<'_>, entries: &[Entry<'_>]) -> Outcome<()> {
    for Entry { key, value } in entries {
        let mut number = None;
        let values = match &value.content {
            Content::Text(text) if text != "players" => {
                let fault = Fault::new(format!("a var is {SHAPES}, not {}", quote(text)));
                return Err(fault.at(value.span).suggest(text, ["players"]));
            }
            Content::Text(_) if scope.schema.players.is_empty() => {
                return Err(Fault::new("the model has no `players`")
                    .at(value.span)
                    .help(WHERE_PLAYERS_GO));
            }
            Content::Text(_) => VarValues::Players,
            Content::List(_) => VarValues::Names(value_names(value)?),
            Content::Table(_) => {
                let [Some(min), Some(max), family] =
                    value.fields("an integer var", ["min", "max", "number"])?
                else {
                    let fault = Fault::new("an integer var needs both `min` and `max`");
                    return Err(fault.at(value.span));
                };
                number = family;
                range(scope, min, max).at(value.span)?
            }
            _ => return Err(value.expected(SHAPES)),
        };
        let meaning = match number {
            Some(number) => Meaning::NumberedVars(family(scope, key, number, &values)?),
            None => {
                scope.schema.vars.push(Var { name: key.text.to_string(), values });
                Meaning::Var(scope.schema.vars.len() - 1)
            }
        };
        if let Some(claimed) = scope.meaning_mut(&key.text) {
            *claimed = meaning;
        }
    }
    Ok(())
}

/// Declares the vars `key1`, `key2` and so on, and gives their numbers.
fn family(
    scope: &mut Scope<'_>,
    key: &Name<'_>,
    number: &Node<'_>,
    values: &VarValues,
) -> Outcome<Range<usize>> {
    let (first, count) = (scope.schema.vars.len(), scope.at_least(1, number, "`number`")?);
    if count > LARGEST_FAMILY {
        return Err(Fault::limit("a family has more vars than the limit of 1,024").at(number.span));
    }
    for ordinal in 1..=count {
        let name = format!("{}{ordinal}", key.text);
        scope.builder.allowance.bytes(4096 + 3 * name.len()).at(number.span)?;
        let meaning = Meaning::Var(scope.schema.vars.len());
        scope.declare(&Name { text: name.as_str().into(), span: key.span }, meaning)?;
        scope.schema.vars.push(Var { name, values: values.clone() });
    }
    Ok(first..scope.schema.vars.len())
}

fn value_names(list: &Node<'_>) -> Outcome<Vec<String>> {
    let names =
        list.names(SHAPES).map_err(|fault| fault.help("an integer var is { min = A, max = B }"))?;
    if names.is_empty() {
        return Err(Fault::new("a var needs at least one value").at(list.span));
    }
    let mut seen = FxHashSet::default();
    for name in &names {
        check_label(name, "value")?;
        if !seen.insert(&name.text) {
            return Err(
                Fault::new(format!("the value {} is given twice", quote(&name.text))).at(name.span)
            );
        }
    }
    Ok(names.into_iter().map(|name| name.text.into_owned()).collect())
}

/// Var values and symmetry names are never bare in an expression, so they may hold `-` or start
/// with a digit. They must still be one word in a position or an option.
pub(super) fn check_label(name: &Name<'_>, noun: &str) -> Outcome<()> {
    if name.text.starts_with(is_xid_continue)
        && name.text.chars().all(|c| c == '-' || is_xid_continue(c))
    {
        return Ok(());
    }
    Err(Fault::new(format!("{} cannot be the name of a {noun}", quote(&name.text)))
        .at(name.span)
        .help("use letters, digits, `_` and, after the start, `-`"))
}

fn range(scope: &mut Scope<'_>, min: &Node<'_>, max: &Node<'_>) -> Outcome<VarValues> {
    let (min, max) = (scope.integer(min)?, scope.integer(max)?);
    if min > max {
        return Err(Fault::new(format!("the min, {min}, is above the max, {max}")));
    }
    // Later stages number the values from 0 in the same 64 bits.
    max.checked_sub(min).ok_or_else(Fault::overflow)?;
    Ok(VarValues::Range { min, max })
}
