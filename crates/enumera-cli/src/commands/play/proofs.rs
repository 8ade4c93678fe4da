//! How `best` and `solve` show the values of positions, and of several starts.

use clap::Args;
use enumera::{Game, Position, Proof};
use serde_json::{Value, json};

use super::lines_of;
use crate::failure::{self, Outcome};
use crate::options::FormatOptions;
use crate::{json, output};

#[derive(Args)]
pub struct StartOptions {
    /// Print a line for each start, and no tally of them
    #[arg(long)]
    pub each_start: bool,
}

impl StartOptions {
    /// Prints each start, or the tally of them. As JSON, the tally is returned instead.
    pub fn print(
        &self,
        game: &Game,
        starts: &[Position],
        proofs: &[Proof],
        format: &FormatOptions,
    ) -> Outcome<Option<Value>> {
        let shown = game.counted_among(starts, proofs)?;
        if self.each_start {
            let line =
                |at: usize| (&starts[at], to_json(game, proofs[at]), fields(game, proofs[at]));
            return print_each(game, shown.into_iter().map(line), format).map(|()| None);
        }
        if proofs.iter().any(|proof| proof.distance == Some(0)) {
            note_finished(true);
        }
        let tally = Proof::tally(shown.into_iter().map(|at| proofs[at])).into_iter();
        if format.json {
            let row = |(proof, count): (Proof, u64)| {
                let mut row = to_json(game, proof);
                row["count"] = count.to_string().into();
                row
            };
            return Ok(Some(tally.map(row).collect()));
        }
        let row = |(proof, count)| {
            [vec!["starts".into()], fields(game, proof), vec![output::number(count)]].concat()
        };
        output::text(&lines_of(&Vec::from_iter(tally.map(row)))).map(|()| None)
    }
}

/// A line for each position, which comes with its value as JSON and as fields.
pub fn print_each<'a>(
    game: &Game,
    lines: impl Iterator<Item = (&'a Position, Value, Vec<String>)>,
    format: &FormatOptions,
) -> Outcome {
    let notation = super::MoveWriter::new(game.space(), None, format)?.notation;
    for (position, mut line, fields) in lines {
        let position = output::spell(&notation, position)?;
        if format.json {
            line["position"] = json!(json::embed(position));
            json::line(&line)?;
        } else {
            output::text(&format!("{}\t{position}\n", fields.join("\t")))?;
        }
    }
    Ok(())
}

pub fn note_finished(is_start: bool) {
    failure::note(match is_start {
        true => format_args!(
            "note: the game is already over at the start. For how far each position is from its end, \
             run `solve --all --out FILE`, and then `count FILE --by distance`"
        ),
        false => format_args!("note: the game is already over"),
    });
}

fn value(proof: Proof) -> String {
    proof.value.map_or("unknown".into(), |value| value.to_string())
}

pub fn to_json(game: &Game, proof: Proof) -> Value {
    match game.has_verdicts() {
        true => json!({"value": value(proof), "distance": proof.distance}),
        false => json!({"expected": proof.expected}),
    }
}

/// In words on a terminal, and otherwise the value and the distance.
pub fn fields(game: &Game, proof: Proof) -> Vec<String> {
    let or_dash = |number: Option<i64>| number.map_or("-".into(), |number| number.to_string());
    match proof.distance {
        _ if !game.has_verdicts() => vec![or_dash(proof.expected)],
        Some(distance) if output::is_terminal() => vec![format!("{} in {distance}", value(proof))],
        None if output::is_terminal() => vec![value(proof)],
        distance => vec![value(proof), or_dash(distance.map(i64::from))],
    }
}
