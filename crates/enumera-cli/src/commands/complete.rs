//! `complete`: whether clues have no completion, one or several.

use clap::Args;
use enumera::{Clues, Completions, Format, Space};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::value::RawValue;

use super::SpaceCommand;
use crate::failure::{Failure, Outcome};
use crate::input::{Input, ListOptions};
use crate::options::{FormatOptions, SpaceOptions};
use crate::pipeline::Jobs;
use crate::{json, output};

/// Answers are printed after so many lines for each thread.
const LINES_AT_ONCE: usize = 32;

#[derive(Args)]
pub struct CompleteCommand {
    /// A symbol for each cell from the top rank down, with `?` for open and `-` for vacant. A lone
    /// `-` reads clues from each line of standard input [default: all cells are open]
    #[arg(value_name = "CLUES", allow_hyphen_values = true)]
    text: Option<String>,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    list: ListOptions,
}

#[derive(Serialize)]
struct JsonCompletions {
    solutions: String,
    positions: Vec<Box<RawValue>>,
}

impl SpaceCommand for CompleteCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let notation = self.format.writer(space)?;
        if self.text.as_deref() == Some("-") {
            return self.complete_each(space);
        }
        if self.list.has_column() {
            return Err(Failure::wrong_call(
                "`--column` reads a table from standard input: give `- < FILE`",
            ));
        }
        let clues = self.text.as_deref().map(|text| space.parse_clues(text)).transpose()?;
        let found = space.complete(clues.as_ref())?;
        if self.format.json {
            return output::text(&as_json(space, &found)?);
        }
        let mut lines = format!("{found}\n");
        for position in found.positions() {
            if output::is_terminal() && self.format.format.is_none() {
                lines += &format!("\n{}\n", position.diagram());
            }
            output::push_position(&notation, position, &mut lines)?;
        }
        output::text(&lines)
    }
}

impl CompleteCommand {
    fn complete_each(&self, space: &Space) -> Outcome {
        let notation = self.format.format.map(|format| space.notation(format)).transpose()?;
        let answer = |text: &&str| {
            let found = space.complete(Some(&space.parse_clues(text)?))?;
            let position = match (found.positions().first(), &notation) {
                _ if self.format.json => return as_json(space, &found),
                (Some(position), Some(notation)) => output::spell(notation, position)?,
                (Some(position), None) => Clues::of(position).to_string(),
                (None, _) => String::new(),
            };
            Ok(format!("{found}\t{position}\n"))
        };
        let mut input = Input::open(self.text.as_slice(), space, None, &self.list)?;
        let size = LINES_AT_ONCE * rayon::current_num_threads();
        while let Some(batch) = input.next_job(true).transpose()? {
            let texts = Vec::from_iter(batch.texts());
            for (first, texts) in (0..).step_by(size).zip(texts.chunks(size)) {
                let answers: Vec<_> = texts.par_iter().map(answer).collect();
                for (item, line) in (first..).zip(answers) {
                    output::text(&line.map_err(|error| batch.blame(item, error))?)?;
                }
            }
        }
        Ok(())
    }
}

fn as_json(space: &Space, found: &Completions) -> enumera::Result<String> {
    let notation = space.notation(Format::Json)?;
    let positions = found
        .positions()
        .iter()
        .map(|position| output::spell(&notation, position).map(json::embed));
    let positions = positions.collect::<enumera::Result<_>>()?;
    Ok(json::text(&JsonCompletions { solutions: found.to_string(), positions }) + "\n")
}
