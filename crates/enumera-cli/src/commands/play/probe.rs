//! `probe`: asks a solution file about positions.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use enumera::{Position, Solution};
use serde::Serialize;

use super::{JsonScore, JsonScoredMove, MoveWriter, in_words, lines_of, score_fields};
use crate::failure::{Failure, Outcome};
use crate::game::AfterOption;
use crate::input::{Batch, Input, ListOptions, PositionReader};
use crate::options::{FormatOptions, LimitOptions};
use crate::pipeline::{self, Scratch};
use crate::{json, output};

#[derive(Args)]
pub struct ProbeCommand {
    /// A file that `solve --out` has written
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// A position, or `-` for all those on standard input [default: the start]
    #[arg(allow_negative_numbers = true)]
    position: Option<String>,
    /// The same as POSITION
    #[arg(long, value_name = "POSITION", conflicts_with = "position", allow_hyphen_values = true)]
    from: Option<String>,
    #[command(flatten)]
    after: AfterOption,
    /// Play the best moves to the end, instead of listing the first ones
    #[arg(long)]
    line: bool,
    /// Also draw the line on a sheet; `-` prints the sheet instead
    #[arg(long, value_name = "FILE", requires = "line")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    overwrite: output::Overwrite,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    list: ListOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Serialize)]
struct JsonProbe {
    value: String,
    distance: Option<u32>,
    moves: Vec<JsonScoredMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<JsonScoredMove>>,
}

impl ProbeCommand {
    pub fn run(&self) -> Outcome {
        output::protect(&self.file);
        let solution = Solution::open(&self.file, self.limits.start()?)?;
        let space = solution.space();
        let (reader, writer) = (
            PositionReader::new(space, &self.format)?
                .in_play(solution.game(), self.after.moves.as_deref()),
            MoveWriter::new(space, solution.game(), &self.format)?,
        );
        let position = match (self.position.as_ref().or(self.from.as_ref()), solution.game()) {
            (Some(dash), _) if dash == "-" => return self.stream(&solution, &reader, &writer),
            (Some(text), _) => reader.read(text)?,
            (None, Some(_)) => reader.read_or_start(None)?,
            (None, None) => return Err(Failure::wrong_call("give a position")),
        };
        if let Some(path) = &self.svg {
            let line = solution.line(&position)?.into_iter().map(|(made, _)| made.position);
            let positions = Vec::from_iter([position.clone()].into_iter().chain(line));
            crate::commands::show::check_sheet_size(positions.len() as u64)?;
            self.overwrite.svg(path, || Ok(enumera::svg_sheet(&positions)))?;
            if enumera::front_end::is_standard_output(path) {
                return Ok(());
            }
        }
        output::text(&self.answer(&solution, &writer, &position)?)
    }

    fn answer(
        &self,
        solution: &Solution,
        writer: &MoveWriter,
        position: &Position,
    ) -> enumera::Result<String> {
        let (score, line) =
            (solution.probe(position)?, self.line.then(|| solution.line(position)).transpose()?);
        if self.format.json {
            let (JsonScore { value, distance }, moves) =
                (score.into(), writer.scored_json(&solution.moves(position)?)?);
            let line = line.map(|line| writer.scored_json(&line)).transpose()?;
            return Ok(json::text(&JsonProbe { value, distance, moves, line }) + "\n");
        }
        let heading = score_fields(score).join("\t") + "\n";
        match line {
            Some(line) if output::is_terminal() => {
                let draw = |(number, (made, score)): (usize, &(enumera::Move, _))| {
                    format!(
                        "\n{number}. {} {} ({})\n{}",
                        super::called(made),
                        output::field(&made.change),
                        in_words(*score),
                        made.position.diagram()
                    )
                };
                Ok(heading + &position.diagram() + &(1..).zip(&line).map(draw).collect::<String>())
            }
            Some(line) => Ok(heading + &lines_of(&writer.scored_rows(&line)?)),
            None => Ok(heading + &lines_of(&writer.scored_rows(&solution.moves(position)?)?)),
        }
    }

    /// One line for each position: its score, or the whole answer as JSON.
    fn stream(&self, solution: &Solution, reader: &PositionReader, writer: &MoveWriter) -> Outcome {
        if self.svg.is_some() {
            return Err(Failure::wrong_call("--svg draws the line of one position, not of a list"));
        }
        let input =
            Input::open(&["-".into()], solution.space(), Some(&reader.notation), &self.list)?;
        let work = |batch: Outcome<Batch>, Scratch { positions, out, .. }: &mut Scratch| {
            let batch = batch?;
            let read = reader.read_batch(&batch, positions);
            for (item, position) in positions.iter().enumerate() {
                let answer = match self.format.json || self.line {
                    true => self.answer(solution, writer, position),
                    false => {
                        solution.probe(position).map(|score| score_fields(score).join("\t") + "\n")
                    }
                };
                *out += &answer.map_err(|error| batch.blame(item, error))?;
            }
            read
        };
        pipeline::run(input, work, output::text)
    }
}
