//! The `[vars]` section.

use rustc_hash::FxHashSet;
use unicode_ident::is_xid_continue;

use super::pieces::WHERE_PLAYERS_GO;
use crate::base::fault::{Fault, Outcome, quote};
use crate::language::expand::Scope;
use crate::language::expand::names::Meaning;
use crate::language::text::document::{Content, Entry, Name, Node};
use crate::model::schema::{Var, VarValues};

const SHAPES: &str = "\"players\", a list of value names, or { min = A, max = B }";

/// Claims the names. The values follow in [`read`].
pub(super) fn declare(scope: &mut Scope<'_>, entries: &[Entry<'_>]) -> Outcome<()> {
    for (var, entry) in entries.iter().enumerate() {
        scope.declare(&entry.key, Meaning::Var(var))?;
    }
    Ok(())
}

pub(super) fn read(scope: &mut Scope<'_>, entries: &[Entry<'_>]) -> Outcome<()> {
    for Entry { key, value } in entries {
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
            Content::Table(_) => range(scope, value)?,
            _ => return Err(value.expected(SHAPES)),
        };
        scope.schema.vars.push(Var { name: key.text.to_string(), values });
    }
    Ok(())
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

fn range(scope: &mut Scope<'_>, table: &Node<'_>) -> Outcome<VarValues> {
    let [Some(min), Some(max)] = table.fields("an integer var", ["min", "max"])? else {
        return Err(Fault::new("an integer var needs both `min` and `max`").at(table.span));
    };
    let (min, max) = (scope.integer(min)?, scope.integer(max)?);
    if min > max {
        return Err(Fault::new(format!("the min, {min}, is above the max, {max}")).at(table.span));
    }
    // Later stages number the values from 0 in the same 64 bits.
    max.checked_sub(min).ok_or_else(|| Fault::overflow().at(table.span))?;
    Ok(VarValues::Range { min, max })
}
