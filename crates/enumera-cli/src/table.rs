//! Rows by the values of expressions: as JSON, as lines for programs, and as a chart for people.

use enumera::front_end::is_exact_in_json;
use enumera::{BigUint, Value};
use serde::{Serialize, Serializer};

use crate::failure::Outcome;
use crate::output;

const BAR_WIDTH: u32 = 24;
const LINES_AT_ONCE: usize = 4096;

pub type Row = (Vec<Value>, BigUint);

/// Values as a JSON array.
pub struct JsonValues<'a>(pub &'a [Value]);

/// A JSON array whose items are made as they are written, since there may be millions.
pub struct Each<F>(pub F);

impl Serialize for JsonValues<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.iter().map(JsonValue))
    }
}

struct JsonValue<'a>(&'a Value);

impl Serialize for JsonValue<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Missing => out.serialize_none(),
            Value::Number(number) if is_exact_in_json(*number) => out.serialize_i64(*number),
            Value::Decimal(billionths) => out.serialize_f64(*billionths as f64 / 1e9),
            Value::List(items) => JsonValues(items).serialize(out),
            other => out.collect_str(other),
        }
    }
}

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0())
    }
}

pub fn fields(values: &[Value]) -> Vec<String> {
    values.iter().map(|value| output::field(&value.to_string())).collect()
}

/// Prints lines of fields with tabs between.
pub fn print_plain(lines: impl Iterator<Item = Vec<String>>) -> Outcome {
    let mut lines = lines.map(|fields| fields.join("\t") + "\n").peekable();
    while lines.peek().is_some() {
        output::text(&lines.by_ref().take(LINES_AT_ONCE).collect::<String>())?;
    }
    Ok(())
}

/// Prints lines of cells, aligned to the right, each with a bar after it. They are made twice.
pub fn print_chart<I: Iterator<Item = (Vec<String>, String)>>(lines: impl Fn() -> I) -> Outcome {
    print_plain(aligned(lines).map(|line| vec![line]))
}

pub fn aligned<I: Iterator<Item = (Vec<String>, String)>>(
    lines: impl Fn() -> I,
) -> impl Iterator<Item = String> {
    let mut widths = Vec::new();
    for (cells, _) in lines() {
        widths.resize(widths.len().max(cells.len()), 0);
        widths
            .iter_mut()
            .zip(cells)
            .for_each(|(width, cell)| *width = cell.chars().count().max(*width));
    }
    lines().map(move |(cells, bar)| {
        let pad = |(cell, width): (&String, &usize)| {
            " ".repeat(width - cell.chars().count()) + cell + "  "
        };
        (cells.iter().zip(&widths).map(pad).collect::<String>() + &bar).trim_end().to_owned()
    })
}

/// A bar for `count`, where the longest stands for `largest`.
pub fn bar(count: &BigUint, largest: &BigUint) -> String {
    const ENDS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = output::share(count, largest, 8 * BAR_WIDTH) as usize;
    "█".repeat(eighths / 8) + ENDS[eighths % 8]
}
