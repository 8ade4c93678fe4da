//! `count`: one number, or a table of them by the values of expressions.

use clap::Args;
use enumera::{BigUint, Space, Value};
use serde_json::json;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::json;
use crate::options::SpaceOptions;
use crate::output;

const BAR_WIDTH: u32 = 24;

type Row = (Vec<Value>, BigUint);

#[derive(Args)]
pub struct CountCommand {
    /// Print a row for each value of this expression instead; repeats
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    by: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl SpaceCommand for CountCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        if self.by.is_empty() {
            let count = space.count()?;
            return match self.json {
                true => json::line(&json!({"count": count.to_string()})),
                false => output::line(output::number(count)),
            };
        }
        let expressions: Vec<&str> = self.by.iter().map(String::as_str).collect();
        let rows = space.count_by(&expressions)?;
        if self.json {
            json::line(&as_json(&expressions, &rows))
        } else if output::is_terminal() {
            output::text(&as_chart(&expressions, &rows))
        } else {
            let lines =
                rows.iter().map(|(values, n)| format!("{}\t{n}\n", fields(values).join("\t")));
            output::text(&lines.collect::<String>())
        }
    }
}

fn fields(values: &[Value]) -> Vec<String> {
    values.iter().map(|value| output::field(&value.to_string())).collect()
}

fn total(rows: &[Row]) -> BigUint {
    rows.iter().map(|(_, count)| count).sum()
}

fn as_json(expressions: &[&str], rows: &[Row]) -> serde_json::Value {
    let value = |value: &Value| match value {
        Value::Missing => json!(null),
        Value::Number(number) => json!(number),
        name => json!(name.to_string()),
    };
    let row = |(values, count): &Row| json!({"values": Vec::from_iter(values.iter().map(value)), "count": count.to_string()});
    json!({
        "count": total(rows).to_string(),
        "by": expressions,
        "rows": Vec::from_iter(rows.iter().map(row)),
    })
}

fn as_chart(expressions: &[&str], rows: &[Row]) -> String {
    let total = total(rows);
    let largest = rows.iter().map(|(_, count)| count).max().unwrap_or(&total);

    let mut heading: Vec<String> = expressions.iter().map(|text| output::field(text)).collect();
    heading.extend(["count".to_owned(), "share".to_owned()]);
    let mut lines = vec![(heading, String::new())];
    for (values, count) in rows {
        let mut cells = fields(values);
        cells.extend([output::grouped(count), output::percentage(count, &total)]);
        lines.push((cells, bar(output::share(count, largest, 8 * BAR_WIDTH))));
    }
    let mut last = vec![String::new(); expressions.len() - 1];
    last.extend(["total".to_owned(), output::grouped(&total), String::new()]);
    lines.push((last, String::new()));

    let widths: Vec<usize> = (0..expressions.len() + 2)
        .map(|column| lines.iter().map(|(cells, _)| cells[column].chars().count()).max())
        .map(Option::unwrap_or_default)
        .collect();
    let mut chart = String::new();
    for (cells, bar) in &lines {
        let pad = |(cell, width): (&String, &usize)| {
            " ".repeat(width - cell.chars().count()) + cell + "  "
        };
        let line = cells.iter().zip(&widths).map(pad).collect::<String>() + bar;
        chart += line.trim_end();
        chart.push('\n');
    }
    chart
}

fn bar(eighths: u32) -> String {
    const ENDS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    "█".repeat(eighths as usize / 8) + ENDS[eighths as usize % 8]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_has_shares_bars_and_a_total() {
        let rows = [
            (vec![Value::Missing], BigUint::from(1000u32)),
            (vec![Value::Number(12)], BigUint::from(15000u32)),
        ];
        let expected = [
            "pos(king)   count   share",
            "        -   1,000   6.25%  █▋",
            "       12  15,000  93.75%  ████████████████████████",
            "    total  16,000",
        ];
        assert_eq!(as_chart(&["pos(king)"], &rows).lines().collect::<Vec<_>>(), expected);
    }
}
