//! `odds`: the exact chance of an event, or of each value of some expressions.

use std::iter::once;

use clap::Args;
use enumera::{BigUint, Distribution, Odds, Space, Value};
use serde::Serialize;
use serde_json::json;

use super::SpaceCommand;
use crate::chances::{decimal, fraction, one_in, percentage};
use crate::failure::Outcome;
use crate::options::SpaceOptions;
use crate::param_table::RowLayout;
use crate::table::{self, Each, JsonValues};
use crate::{json, output};

#[derive(Args)]
pub struct OddsCommand {
    /// The condition whose chance is wanted
    #[arg(required_unless_present = "by", conflicts_with = "by")]
    event: Option<String>,
    /// Print the chance of each value of this expression instead; repeats
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    by: Vec<String>,
    #[command(flatten)]
    given: Given,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Given {
    /// What is known: chances are among the positions that meet it; repeats
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    given: Vec<String>,
    /// In a model with [moves]: ask about a position drawn at random. For play, see `playtest`
    #[arg(long)]
    positions: bool,
}

#[derive(Serialize)]
struct JsonChances<'a, R> {
    total: String,
    by: &'a [&'a str],
    rows: R,
    mean: Option<String>,
}

#[derive(Serialize)]
struct JsonChance<'a> {
    values: JsonValues<'a>,
    ways: String,
    chance: String,
}

impl Given {
    /// The space to ask.
    pub fn space(&self, space: &Space) -> Outcome<Space> {
        Ok(if self.positions { space.model().clone().positions().space()? } else { space.clone() })
    }

    pub fn conditions(&self) -> Vec<&str> {
        self.given.iter().map(String::as_str).collect()
    }
}

impl SpaceCommand for OddsCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let space = &self.given.space(space)?;
        let asked: Vec<&str> = self.by.iter().map(String::as_str).collect();
        let given = self.given.conditions();
        if let Some(event) = &self.event {
            return self.print_one(&space.odds(event, &given)?);
        }
        let found = space.odds_by(&asked, &given)?;
        if self.json {
            let rows = Each(|| {
                found.rows.iter().zip(found.chances()).map(|((values, ways), chance)| JsonChance {
                    values: JsonValues(values),
                    ways: ways.to_string(),
                    chance: fraction(&chance),
                })
            });
            let (total, mean) = (found.total.to_string(), found.mean().as_ref().map(fraction));
            return json::line(&JsonChances { total, by: &asked, rows, mean });
        }
        let mean =
            found.mean().map(|mean| vec!["mean".to_owned(), fraction(&mean), decimal(&mean)]);
        if output::is_terminal() {
            table::print_chart(|| chart(&asked, &found))?;
            return mean
                .map_or(Ok(()), |mean| output::line(format!("mean {} ({})", mean[2], mean[1])));
        }
        let lines = found.rows.iter().zip(found.chances()).zip(percentages(&found));
        let lines = lines.map(|(((values, _), chance), percentages)| {
            table::fields(values)
                .into_iter()
                .chain([fraction(&chance)])
                .chain(percentages)
                .collect()
        });
        table::print_plain(lines.chain(mean))
    }

    fn row_layout(&self) -> Outcome<RowLayout> {
        let columns = if self.by.is_empty() {
            &["chance", "", ""][..]
        } else {
            &["chance", "", "or above", "or below"]
        };
        Ok(RowLayout::Lines(
            self.by.iter().cloned().chain(columns.iter().map(|&it| it.into())).collect(),
        ))
    }

    fn way_round(&self, _: &SpaceOptions, _: &str) -> Option<String> {
        None
    }
}

impl OddsCommand {
    fn print_one(&self, odds @ Odds { ways, total, .. }: &Odds) -> Outcome {
        let chance = fraction(&odds.chance());
        if self.json {
            return json::line(
                &json!({"chance": chance, "ways": ways.to_string(), "total": total.to_string()}),
            );
        }
        let gap = if output::is_terminal() { "   " } else { "\t" };
        output::line([chance, percentage(ways, total), one_in(ways, total)].join(gap))
    }
}

/// For each row, its own chance, that of it or an earlier one, and that of it or a later one.
fn percentages(
    Distribution { rows, total, .. }: &Distribution,
) -> impl Iterator<Item = [String; 3]> {
    rows.iter().scan(BigUint::ZERO, move |so_far, (_, ways)| {
        let from_here = total - &*so_far;
        *so_far += ways;
        Some([ways, so_far, &from_here].map(|part| percentage(part, total)))
    })
}

fn chart(by: &[&str], found: &Distribution) -> impl Iterator<Item = (Vec<String>, String)> {
    let Distribution { rows, total, .. } = found;
    let largest = rows.iter().map(|(_, ways)| ways).max().unwrap_or(total);
    let columns = match rows.iter().all(|(values, _)| matches!(values[..], [Value::Number(_)])) {
        true => &["chance", "", "or less", "or more"],
        false => &["chance", "", "or above", "or below"],
    };
    let heading = by.iter().chain(columns).map(|text| output::field(text)).collect();
    let lines =
        rows.iter().zip(percentages(found)).map(move |((values, ways), [own, above, below])| {
            let mut cells = table::fields(values);
            cells.extend([own, one_in(ways, total), above, below]);
            (cells, table::bar(ways, largest))
        });
    once((heading, String::new())).chain(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_has_cumulative_chances_and_bars() {
        let coins = enumera::Model::built_in("dice").unwrap().set("n", 2).set("sides", 2);
        let found = coins.space().unwrap().odds_by(&["pips"], &[]).unwrap();
        let expected = [
            "pips  chance          or less  or more",
            "   2  25.00%  1 in 4   25.00%   100.0%  ████████████",
            "   3  50.00%  1 in 2   75.00%   75.00%  ████████████████████████",
            "   4  25.00%  1 in 4   100.0%   25.00%  ████████████",
        ];
        assert_eq!(Vec::from_iter(table::aligned(|| chart(&["pips"], &found))), expected);
    }
}
