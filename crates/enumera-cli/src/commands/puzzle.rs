//! `puzzle`: clues with exactly one completion, of which none can be left out.

use std::ops::Range;
use std::path::PathBuf;

use clap::Args;
use enumera::front_end::is_standard_output;
use enumera::{Clues, Space};
use rayon::prelude::*;
use serde_json::json;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::options::{self, SpaceOptions};
use crate::output::{self, Overwrite};
use crate::pipeline::{self, Scratch};
use crate::{json, quantities};

#[derive(Args)]
pub struct PuzzleCommand {
    /// How many to make
    #[arg(short = 'n', value_name = "N", default_value = "1", value_parser = quantities::whole)]
    puzzles: u64,
    /// The same seed gives the same puzzles, within one release [default: a fresh one, told on
    /// standard error]
    #[arg(long, value_name = "S", value_parser = quantities::whole)]
    seed: Option<u64>,
    /// Also draw them on a sheet; `-` prints the sheet instead
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl SpaceCommand for PuzzleCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let seed = options::seed_or_fresh(self.seed);
        let Some(path) = &self.svg else {
            let work = |numbers: Range<u64>, scratch: &mut Scratch| {
                scratch.out += &self.spell(&space.puzzle(seed, numbers.start)?);
                Ok(())
            };
            return pipeline::run(pipeline::ranges(self.puzzles, 1), work, output::text);
        };
        super::show::check_sheet_size(self.puzzles)?;
        let mut puzzles = Vec::new();
        self.overwrite.svg(path, || {
            let made = (0..self.puzzles).into_par_iter().map(|number| space.puzzle(seed, number));
            puzzles = made.collect::<enumera::Result<_>>()?;
            Ok(Clues::svg_sheet(&puzzles))
        })?;
        if is_standard_output(path) {
            return Ok(());
        }
        puzzles.iter().try_for_each(|clues| output::text(&self.spell(clues)))
    }
}

impl PuzzleCommand {
    fn spell(&self, clues: &Clues) -> String {
        if self.json {
            json::text(&json!({"clues": clues.to_string()})) + "\n"
        } else if output::is_terminal() {
            format!("{}\n{clues}\n\n", clues.diagram())
        } else {
            format!("{clues}\n")
        }
    }
}
