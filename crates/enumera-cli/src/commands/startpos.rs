//! `startpos`: whole start positions of shuffle chess.

use std::ops::Range;

use clap::Args;
use enumera::{BigUint, Space};
use serde_json::json;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::json;
use crate::options::{self, SpaceOptions};
use crate::pipeline::{self, Scratch};
use crate::{output, quantities};

const BATCH: usize = 1024;

#[derive(Args)]
pub struct StartposCommand {
    /// The position with this number: the standard one if all arrays are Fischer's, or else its index
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["all", "samples", "seed"])]
    id: Option<String>,
    /// Print the number of this position, given as a back rank or as a whole FEN
    #[arg(long, value_name = "POSITION", conflicts_with_all = ["id", "all", "samples", "seed"])]
    find: Option<String>,
    /// Every position, in number order
    #[arg(long, conflicts_with_all = ["samples", "seed"])]
    all: bool,
    /// How many to draw at random [default: 1]
    #[arg(short = 'n', value_name = "N", value_parser = quantities::whole)]
    samples: Option<u64>,
    /// The same seed gives the same positions [default: a fresh one, told on standard error]
    #[arg(long, value_name = "S", value_parser = quantities::whole)]
    seed: Option<u64>,
    /// Write castling rights as file letters (HAha)
    #[arg(long)]
    shredder: bool,
    /// Arrange the two sides independently
    #[arg(long)]
    double: bool,
    /// Print JSON, with each position's number
    #[arg(long)]
    json: bool,
}

impl SpaceCommand for StartposCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let positions = space.start_positions(self.double)?;
        let line = |id: &BigUint| {
            let fen = positions.fen(id, self.shredder)?;
            Outcome::Ok(match self.json {
                true => json::text(&json!({"id": id.to_string(), "fen": fen})) + "\n",
                false => fen + "\n",
            })
        };
        if let Some(text) = &self.find {
            let id = positions.find(text)?;
            return if self.json { output::text(&line(&id)?) } else { output::line(id) };
        }
        if let Some(id) = &self.id {
            return output::text(&line(&enumera::parse_index(id)?)?);
        }
        if self.all {
            let work = |mut ids: Range<BigUint>, scratch: &mut Scratch| {
                while ids.start < ids.end {
                    scratch.out += &line(&positions.nth_id(&ids.start)?)?;
                    ids.start += 1u32;
                }
                Ok(())
            };
            let jobs = pipeline::big_ranges(BigUint::ZERO..positions.count(), BATCH);
            return pipeline::run(jobs, work, output::text);
        }
        let seed = options::seed_or_fresh(self.seed);
        let work = |numbers: Range<u64>, scratch: &mut Scratch| {
            for number in numbers {
                scratch.out += &line(&positions.sample_id(seed, number)?)?;
            }
            Ok(())
        };
        pipeline::run(pipeline::ranges(self.samples.unwrap_or(1), BATCH), work, output::text)
    }
}
