//! A var that is declared by a list: of names or of numbers, in which a value may be repeated as on
//! the faces of a die.

use indexmap::IndexSet;

use super::label::check_label;

use crate::base::fault::{Fault, Locate, Outcome};
use crate::expand::Scope;
use crate::model::definition::{Faces, ModelRule, RuleOrigin};
use crate::model::schema::VarValues;
use crate::model::term::Comparison;
use crate::terms::Number;
use crate::text::document::{Content, Node};

/// The var's values, and the number that a row holds for each face, in rising order.
pub(super) fn read(scope: &mut Scope<'_>, list: &Node<'_>) -> Outcome<(VarValues, Vec<i64>)> {
    let Content::List(items) = &list.content else { return Err(list.expected("a list of faces")) };
    if items.is_empty() {
        return Err(Fault::new("a var needs at least one value").at(list.span));
    }
    if items.iter().any(|item| matches!(item.content, Content::Integer(_))) {
        let help = "the faces of a var are all numbers, or all names in quotes";
        let number = |item| scope.integer(item).map_err(|fault| fault.help(help));
        let mut faces = items.iter().map(number).collect::<Outcome<Vec<_>>>()?;
        faces.sort_unstable();
        return Ok((span(faces[0], faces[faces.len() - 1]).at(list.span)?, faces));
    }
    let (mut names, mut faces) = (IndexSet::new(), Vec::new());
    for name in list.names("a list of names or of numbers")? {
        check_label(&name, "value")?;
        faces.push(names.insert_full(name.text.into_owned()).0 as i64);
    }
    faces.sort_unstable();
    Ok((VarValues::Names(names.into_iter().collect()), faces))
}

/// A var of numbers runs from its least face to its greatest, so a rule keeps it out of the gaps.
pub(super) fn demand(
    scope: &mut Scope<'_>,
    faces: &Faces,
    rules: &mut Vec<ModelRule>,
) -> Outcome<()> {
    for (&var, listed) in faces {
        if listed.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1) {
            continue;
        }
        let mut values = listed.to_vec();
        values.dedup();
        let number = scope.var_term(var)?;
        let is = |&value: &i64| {
            scope.builder.compare(Comparison::Equal, number, Number::Constant(value))
        };
        let cases = values.iter().map(is).collect::<Outcome<Vec<_>>>()?;
        let is_a_face = scope.builder.any(&cases)?;
        let name = &scope.schema.vars[var].name;
        rules.push(ModelRule {
            name: format!("vars.{name}"),
            text: format!("{name} in {values:?}"),
            origin: RuleOrigin::Amount,
            term: scope.builder.id(is_a_face)?,
        });
    }
    Ok(())
}

/// The values of a var of numbers.
pub(super) fn span(min: i64, max: i64) -> Outcome<VarValues> {
    if min > max {
        return Err(Fault::new(format!("the min, {min}, is above the max, {max}")));
    }
    // Later stages number the values from 0 in the same 64 bits.
    max.checked_sub(min).ok_or_else(Fault::overflow)?;
    Ok(VarValues::Range { min, max })
}
