//! `count`: one number, or a table of them by the values of expressions.

use std::iter::once;

use clap::Args;
use enumera::front_end::AnySolution;
use enumera::{BigUint, Space};
use serde::Serialize;
use serde_json::json;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::game::{Members, ReachableOption};
use crate::options::{FormatOptions, SpaceOptions, fixed_by_solution};
use crate::param_table::RowLayout;
use crate::table::{Each, JsonValues, Row};
use crate::{chances, json, output, table};

#[derive(Args)]
pub struct CountCommand {
    /// Print a row for each value of this expression instead; repeats
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    by: Vec<String>,
    /// Count each position as often as it can be dealt, with every copy of a piece told apart
    #[arg(long, conflicts_with = "reachable")]
    weighted: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reachable: ReachableOption,
}

#[derive(Serialize)]
struct JsonCounts<'a, R> {
    count: String,
    by: &'a [&'a str],
    rows: R,
}

#[derive(Serialize)]
struct JsonCount<'a> {
    values: JsonValues<'a>,
    count: String,
}

impl SpaceCommand for CountCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let members =
            self.reachable.members(space, &FormatOptions { format: None, json: false })?;
        self.print(space, &members)
    }

    fn run_on_solution(&self, solution: &AnySolution, options: &SpaceOptions) -> Outcome {
        if self.weighted {
            return Err(fixed_by_solution("--weighted"));
        }
        self.print(solution.space(), &self.reachable.solved(solution, options, None)?)
    }

    fn row_layout(&self) -> Outcome<RowLayout> {
        Ok(RowLayout::Lines([&self.by[..], &["count".into()]].concat()))
    }

    fn way_round(&self, options: &SpaceOptions, rule: &str) -> Option<String> {
        crate::suggestion::estimate_command(options, rule, None, Some(self.weighted))
    }
}

impl CountCommand {
    fn print(&self, space: &Space, members: &Members) -> Outcome {
        if self.by.is_empty() {
            let count = if self.weighted { space.weighted_count()? } else { members.count()? };
            return match (self.json, output::is_terminal()) {
                (true, _) => json::line(&json!({"count": count.to_string()})),
                (_, true) => output::line(chances::long_count(&count)),
                _ => output::line(count),
            };
        }
        let by: Vec<&str> = self.by.iter().map(String::as_str).collect();
        let rows =
            if self.weighted { space.weighted_count_by(&by)? } else { members.count_by(&by)? };
        let total: BigUint = rows.iter().map(|(_, count)| count).sum();
        if self.json {
            let rows = Each(|| {
                rows.iter()
                    .map(|row| JsonCount { values: JsonValues(&row.0), count: row.1.to_string() })
            });
            json::line(&JsonCounts { count: total.to_string(), by: &by, rows })
        } else if output::is_terminal() {
            let are_chances =
                self.weighted || matches!(members, Members::All(_)) && space.shares_are_chances();
            table::print_chart(|| chart(&by, &rows, &total, are_chances))
        } else {
            table::print_plain(rows.iter().map(|(values, count)| {
                table::fields(values).into_iter().chain([count.to_string()]).collect()
            }))
        }
    }
}

/// It has shares and bars only where those `are_chances`, since that is how people read them.
fn chart<'a>(
    by: &[&str],
    rows: &'a [Row],
    total: &'a BigUint,
    are_chances: bool,
) -> impl Iterator<Item = (Vec<String>, String)> + use<'a> {
    let largest = rows.iter().map(|(_, count)| count).max().unwrap_or(total);
    let heading = by
        .iter()
        .chain(&["count"])
        .chain(are_chances.then_some(&"share"))
        .map(|text| output::field(text))
        .collect();
    let lines = rows.iter().map(move |(values, count)| {
        let mut cells = table::fields(values);
        cells.push(output::grouped(count));
        if !are_chances {
            return (cells, String::new());
        }
        cells.push(output::percentage(count, total));
        (cells, table::bar(count, largest))
    });
    let mut last = vec![String::new(); by.len() - 1];
    last.extend(["total".to_owned(), output::grouped(total)]);
    once((heading, String::new())).chain(lines).chain([(last, String::new())])
}

#[cfg(test)]
mod tests {
    use enumera::Value;

    use super::*;

    #[test]
    fn a_chart_has_a_total_and_only_shares_that_are_chances() {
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
        let total = 16000u32.into();
        assert_eq!(
            Vec::from_iter(table::aligned(|| chart(&["pos(king)"], &rows, &total, true))),
            expected
        );
        let bare = Vec::from_iter(table::aligned(|| chart(&["pos(king)"], &rows, &total, false)));
        assert_eq!(bare[..2], ["pos(king)   count", "        -   1,000"]);
    }
}
