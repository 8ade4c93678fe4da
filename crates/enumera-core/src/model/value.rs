//! The value of an expression or a var on a position.

use std::fmt;

use super::definition::{DECIMAL_ONE, Query, QueryKind};

/// The value of an expression or a var. Conditions are 0 and 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A `pos` that found nothing. It displays as `-`.
    Missing,
    /// A number.
    Number(i64),
    /// A player, another named value of a var, or a label.
    Name(String),
    /// A list. It displays as `[2, 3]`.
    List(Vec<Value>),
    /// `expected` in a game of chance, in billionths. It displays as `0.25`.
    Decimal(i64),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Missing => f.pad("-"),
            Value::Number(number) => number.fmt(f),
            Value::Decimal(billionths) => {
                let (sign, size) =
                    (if *billionths < 0 { "-" } else { "" }, billionths.unsigned_abs());
                let digits =
                    format!("{sign}{}.{:09}", size / DECIMAL_ONE as u64, size % DECIMAL_ONE as u64);
                f.pad(digits.trim_end_matches('0').trim_end_matches('.'))
            }
            Value::Name(name) => f.pad(name),
            Value::List(items) => {
                let items: Vec<String> = items.iter().map(Value::to_string).collect();
                f.pad(&format!("[{}]", items.join(", ")))
            }
        }
    }
}

impl Query {
    pub fn value(&self, number: Option<i64>) -> Value {
        match (&self.kind, number) {
            (_, None) => Value::Missing,
            (QueryKind::Named(names) | QueryKind::Label(names), Some(number)) => {
                Value::Name(names[number as usize].clone())
            }
            (QueryKind::Decimal, Some(number)) => Value::Decimal(number),
            (_, Some(number)) => Value::Number(number),
        }
    }
}
