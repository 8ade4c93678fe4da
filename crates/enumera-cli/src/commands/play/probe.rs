//! `probe`: asks a solution file about positions.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use enumera::front_end::AnySolution;
use enumera::{
    Expectation, ExpectedSolution, Game, Move, Position, Score, Solution, SolveOptions, Space,
};
use serde::Serialize;

use super::{JsonScoredMove, MoveWriter, Worth, lines_of};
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
    /// In a game of chance: also give exact fractions. Unless the file has them, the position is solved anew
    #[arg(long)]
    exact: bool,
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
struct JsonProbe<J> {
    #[serde(flatten)]
    worth: J,
    moves: Vec<JsonScoredMove<J>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<JsonScoredMove<J>>>,
}

type Moves<W> = enumera::Result<Vec<(Move, W)>>;

/// Either kind of solution.
trait Solved: Sync + Clone {
    type Worth: Worth;

    fn space(&self) -> &Space;
    fn game(&self) -> Option<&Game>;
    fn probe(&self, position: &Position) -> enumera::Result<Self::Worth>;
    fn moves(&self, position: &Position) -> Moves<Self::Worth>;
    fn line(&self, position: &Position) -> Moves<Self::Worth>;

    /// A solution whose values from this position on are exact.
    fn exact_from(&self, _: &Position) -> enumera::Result<Self> {
        Ok(self.clone())
    }
}

impl Solved for Solution {
    type Worth = Score;

    fn space(&self) -> &Space {
        self.space()
    }

    fn game(&self) -> Option<&Game> {
        self.game()
    }

    fn probe(&self, position: &Position) -> enumera::Result<Score> {
        self.probe(position)
    }

    fn moves(&self, position: &Position) -> Moves<Score> {
        self.moves(position)
    }

    fn line(&self, position: &Position) -> Moves<Score> {
        self.line(position)
    }
}

impl Solved for ExpectedSolution {
    type Worth = Expectation;

    fn space(&self) -> &Space {
        self.space()
    }

    fn game(&self) -> Option<&Game> {
        Some(self.game())
    }

    fn probe(&self, position: &Position) -> enumera::Result<Expectation> {
        self.probe(position)
    }

    fn moves(&self, position: &Position) -> Moves<Expectation> {
        self.moves(position)
    }

    fn line(&self, position: &Position) -> Moves<Expectation> {
        self.line(position)
    }

    fn exact_from(&self, position: &Position) -> enumera::Result<Self> {
        match self.is_exact() {
            true => Ok(self.clone()),
            false => {
                self.game().starting_at(position)?.solve_expected(&SolveOptions::default().exact())
            }
        }
    }
}

impl ProbeCommand {
    pub fn run(&self) -> Outcome {
        output::protect(&self.file);
        match AnySolution::open(&self.file, self.limits.start()?)? {
            AnySolution::Verdicts(solution) => self.run_on(solution),
            AnySolution::Expected(solution) => self.run_on(solution),
        }
    }

    fn asked<S: Solved>(&self, solution: &S, position: &Position) -> enumera::Result<S> {
        if self.exact { solution.exact_from(position) } else { Ok(solution.clone()) }
    }

    fn run_on(&self, solution: impl Solved) -> Outcome {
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
        solution: &impl Solved,
        writer: &MoveWriter,
        position: &Position,
    ) -> enumera::Result<String> {
        let solution = self.asked(solution, position)?;
        let (score, line) =
            (solution.probe(position)?, self.line.then(|| solution.line(position)).transpose()?);
        if self.format.json {
            let moves = writer.scored_json(&solution.moves(position)?)?;
            let line = line.map(|line| writer.scored_json(&line)).transpose()?;
            return Ok(json::text(&JsonProbe { worth: score.json(), moves, line }) + "\n");
        }
        let heading = score.fields().join("\t") + "\n";
        match line {
            Some(line) if output::is_terminal() => {
                let draw = |(number, (made, score)): (usize, &(enumera::Move, _))| {
                    format!(
                        "\n{number}. {} {} ({})\n{}",
                        super::called(made),
                        output::field(&made.change),
                        Worth::fields(score).concat(),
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
    fn stream(
        &self,
        solution: &impl Solved,
        reader: &PositionReader,
        writer: &MoveWriter,
    ) -> Outcome {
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
                    false => self
                        .asked(solution, position)
                        .and_then(|it| it.probe(position))
                        .map(|score| score.fields().join("\t") + "\n"),
                };
                *out += &answer.map_err(|error| batch.blame(item, error))?;
            }
            read
        };
        pipeline::run(input, work, output::text)
    }
}
