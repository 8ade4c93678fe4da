//! From the answers to a definition's queries to the values of the expressions that were asked for.

use std::cmp::Ordering;

use super::definition::{Definition, Query, QueryKind, QueryShape};
use super::value::Value;

/// Sorted: numbers rising, the values of vars by name, and labels as they were written. An answer
/// beyond 64 bits is a missing one.
pub fn rows<T>(definition: &Definition, mut counts: Vec<(Vec<i128>, T)>) -> Vec<(Vec<Value>, T)> {
    let queries = &definition.queries;
    counts.sort_unstable_by(|(a, _), (b, _)| {
        let mut orders = queries.iter().zip(a).zip(b).map(|((query, &a), &b)| match &query.kind {
            QueryKind::Named(names) => names[a as usize].cmp(&names[b as usize]),
            _ => a.cmp(&b),
        });
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
    let rows = counts.into_iter().map(|(answers, count)| {
        let value = |(query, answer): (&Query, i128)| query.value(answer.try_into().ok());
        (gather(&definition.query_shapes, &mut queries.iter().zip(answers).map(value)), count)
    });
    rows.collect()
}

fn gather(shapes: &[QueryShape], values: &mut impl Iterator<Item = Value>) -> Vec<Value> {
    let value = |shape: &QueryShape| match shape {
        QueryShape::One => values.next().unwrap_or(Value::Missing),
        QueryShape::List(items) => Value::List(gather(items, values)),
    };
    shapes.iter().map(value).collect()
}
