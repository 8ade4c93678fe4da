//! The expressions that are asked for beside a model. A list is one query for each of its items.

use crate::Changes;
use crate::base::allowance::with_stack;
use crate::base::fault::{Locate, Outcome};
use crate::expand::Scope;
use crate::expand::object::Object;
use crate::model::definition::{Query, QueryKind, QueryShape};
use crate::terms::Number;

pub(super) fn read<'a>(
    scope: &mut Scope<'a>,
    texts: &[&'a str],
    changes: &Changes,
) -> Outcome<(Vec<Query>, Vec<QueryShape>)> {
    let (mut queries, mut shapes) = (Vec::new(), Vec::new());
    scope.is_lenient = changes.is_verbatim;
    for text in texts {
        let (mut value, span) = scope.expand_argument(text)?;
        if changes.queries_are_pieces {
            value = Object::Number(Number::Term(scope.count_everywhere(&value).at(span)?));
        }
        shapes.push(add(scope, text, &value, &mut queries).at(span)?);
        if changes.first_given.is_some() || matches!(value, Object::Condition(_)) {
            scope.check_reads_position(&value, span, changes.first_given.is_some())?;
        }
    }
    Ok((queries, shapes))
}

fn add(
    scope: &mut Scope<'_>,
    text: &str,
    value: &Object,
    queries: &mut Vec<Query>,
) -> Outcome<QueryShape> {
    scope.builder.allowance.bytes(size_of::<Query>() + text.len())?;
    let (number, kind) = match value {
        Object::Condition(condition) => (*condition, QueryKind::Condition),
        Object::Number(number) => (*number, QueryKind::Number),
        Object::Decimal(number) => (*number, QueryKind::Decimal),
        &Object::Named(var) => {
            let names = scope.schema.var_values(var).unwrap_or_default().to_vec();
            (scope.var_term(var)?, QueryKind::Named(names))
        }
        Object::Text(name) => {
            (Number::Constant(0), QueryKind::Label(vec![scope.words[*name].to_owned()]))
        }
        Object::Label(label) => {
            let (number, names) = scope.numbered_label(label)?;
            (number, QueryKind::Label(names))
        }
        Object::List(list) => {
            let items =
                list.items.iter().map(|item| with_stack(|| add(scope, text, item, queries)));
            return items.collect::<Outcome<_>>().map(QueryShape::List);
        }
        other => {
            return Err(other.expected("a number, a condition, a var, a label or a list of those"));
        }
    };
    queries.push(Query { text: text.into(), term: scope.builder.id(number)?, kind });
    Ok(QueryShape::One)
}
