//! `rank`: from positions to indices.

use clap::Args;
use enumera::Space;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::game::ReachableOption;
use crate::input::{Batch, Input, ListOptions, PositionReader};
use crate::options::{FormatOptions, SpaceOptions};
use crate::pipeline::Scratch;
use crate::{output, pipeline};

#[derive(Args)]
pub struct RankCommand {
    /// Positions, or `-` to read them from standard input, one a line
    #[arg(value_name = "POSITION", required = true, allow_negative_numbers = true)]
    positions: Vec<String>,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    list: ListOptions,
    #[command(flatten)]
    reachable: ReachableOption,
}

impl SpaceCommand for RankCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let reader = PositionReader::new(space, &self.format)?;
        let input = Input::open(&self.positions, space, Some(&reader.notation), &self.list)?;
        let members = self.reachable.members(space, &self.format)?;
        members.build_index()?;
        let (before, after) =
            if self.format.json { ("{\"index\": \"", "\"}\n") } else { ("", "\n") };
        let work = |batch: Outcome<Batch>, Scratch { positions, indices, out }: &mut Scratch| {
            let batch = batch?;
            let read = reader.read_batch(&batch, positions);
            indices.clear();
            let ranked = members.rank_many(positions, indices);
            for index in indices {
                out.push_str(before);
                output::push_index(index, out);
                out.push_str(after);
            }
            ranked.map_err(|error| batch.blame_item(error)).and(read)
        };
        pipeline::run(input, work, output::text)
    }
}
