//! Shows expected values, and the `solve` of a game that has them.

use enumera::{Expectation, ExpectedSolution, Game, Position};
use serde::Serialize;
use serde_json::Value as Json;

use super::{Worth, called, lines_of};
use crate::chances::fraction;
use crate::failure::Outcome;
use crate::options::FormatOptions;
use crate::{json, output};

const MOST_DECIMALS: i32 = 12;

#[derive(Serialize, PartialEq)]
pub struct JsonExpectation {
    expected: Json,
    error: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<String>,
}

#[derive(Serialize)]
struct JsonSolved {
    count: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<JsonExpectation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    starts: Vec<JsonStarts>,
}

#[derive(Serialize)]
struct JsonStarts {
    #[serde(flatten)]
    value: JsonExpectation,
    count: String,
}

/// A whole number is written as one, and one that is not finite as `null`.
pub fn json_number(number: f64) -> Json {
    let whole = number as i64;
    if whole as f64 == number && whole.unsigned_abs() < 1 << 53 {
        whole.into()
    } else {
        number.into()
    }
}

impl From<&Expectation> for JsonExpectation {
    fn from(value: &Expectation) -> Self {
        Self {
            expected: json_number(value.expected),
            error: json_number(value.error),
            exact: value.exact.as_ref().map(fraction),
        }
    }
}

impl Worth for Expectation {
    type Json = JsonExpectation;

    fn json(&self) -> JsonExpectation {
        self.into()
    }

    fn fields(&self) -> Vec<String> {
        fields(self)
    }
}

/// The value with the digits that mean something, and a bound that covers their rounding too.
fn rounded(value: &Expectation) -> [String; 2] {
    let Expectation { expected, error, .. } = *value;
    if !expected.is_finite() {
        return ["-".into(), "0".into()];
    }
    let decimals = ((-(2.0 * error).log10()).floor() as i32).clamp(0, MOST_DECIMALS) as usize;
    let text = format!("{expected:.decimals$}");
    let text =
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    let shown: f64 = text.parse().unwrap_or(expected);
    let error = match error + (shown - expected).abs() {
        0.0 => "0".into(),
        // One digit, rounded up.
        error => format!("{:.0e}", error + 0.501 * 10f64.powf(error.log10().floor())),
    };
    [if shown == 0.0 { "0".into() } else { text.into() }, error]
}

/// For people on a terminal, and otherwise the value, its bound and perhaps its fraction.
fn fields(value: &Expectation) -> Vec<String> {
    let ([expected, error], exact) = (rounded(value), value.exact.as_ref().map(fraction));
    match (output::is_terminal(), exact) {
        (false, exact) => [expected, error].into_iter().chain(exact).collect(),
        _ if value.expected.is_infinite() => vec!["never sure to win".into()],
        _ if error == "0" => vec![expected],
        (_, Some(exact)) => vec![format!("{expected} ({exact})")],
        _ => vec![format!("{expected} ± {error}")],
    }
}

pub fn print_solved(
    solution: &ExpectedSolution,
    each_start: bool,
    format: &FormatOptions,
) -> Outcome {
    let (game, count, is_json) = (solution.game(), solution.count(), format.json);
    let starts = game.starts()?;
    let mut values =
        starts.iter().map(|start| solution.probe(start)).collect::<enumera::Result<Vec<_>>>()?;
    let counted = game.counted_among(&starts, &vec![Default::default(); starts.len()])?;
    if each_start {
        let line = |at: usize| {
            (
                &starts[at],
                serde_json::json!(JsonExpectation::from(&values[at])),
                fields(&values[at]),
            )
        };
        return super::proofs::print_each(game, counted.into_iter().map(line), format);
    } else if starts.len() > 1 {
        values = counted.into_iter().map(|at| values[at].clone()).collect();
    }
    values.sort_by(|a, b| {
        if game.has_costs() {
            a.expected.total_cmp(&b.expected)
        } else {
            b.expected.total_cmp(&a.expected)
        }
    });
    let (start, several) =
        if let [start] = &values[..] { (Some(start), &[][..]) } else { (None, &values[..]) };
    let tally = several.chunk_by(|a, b| a == b);
    if is_json {
        let starts = tally
            .map(|same| JsonStarts { value: (&same[0]).into(), count: same.len().to_string() })
            .collect();
        return json::line(&JsonSolved {
            count: count.to_string(),
            start: start.map(Into::into),
            starts,
        });
    }
    let mut rows = vec![vec!["count".into(), output::number(count)]];
    rows.extend(tally.map(|same| {
        [vec!["starts".into()], fields(&same[0]), vec![output::number(same.len())]].concat()
    }));
    match start {
        Some(value) if output::is_terminal() => {
            return output::text(&(opening(solution, &starts[0], value)? + &lines_of(&rows)));
        }
        Some(value) => rows.extend(
            ["expected", "error", "exact"]
                .into_iter()
                .zip(fields(value))
                .map(|(name, field)| vec![name.into(), field]),
        ),
        None => {}
    }
    output::text(&lines_of(&rows))
}

/// What the start is worth, and each first move.
fn opening(solution: &ExpectedSolution, start: &Position, value: &Expectation) -> Outcome<String> {
    let first = solution.moves(start)?.into_iter().map(|(made, value)| {
        [fields(&value), vec![called(&made), output::field(&made.change)]].concat()
    });
    Ok(format!(
        "{}\n\n{}\n",
        headline(solution.game(), start, value)?,
        lines_of(&Vec::from_iter(first))
    ))
}

fn headline(game: &Game, start: &Position, value: &Expectation) -> Outcome<String> {
    let (worth, mean) =
        (fields(value).concat(), if game.has_chance() { " on average" } else { "" });
    let mover = game.player_to_move(start)?.filter(|_| game.space().schema().players().len() == 2);
    Ok(match mover {
        _ if value.expected.is_infinite() => "No way to play is sure to reach the goal.".into(),
        _ if game.has_costs() => format!("Best play costs {worth}{mean}."),
        None if game.has_points() => format!("Best play gains {worth} points{mean}."),
        None => format!("Best play wins with the chance {worth}."),
        Some(mover) if game.has_points() => {
            format!("{mover} moves first, and with best play ends {worth} points ahead{mean}.")
        }
        Some(mover) => format!(
            "{mover} moves first, and with best play wins with the chance {worth}. A draw counts half."
        ),
    })
}
