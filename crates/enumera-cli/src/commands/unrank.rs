//! `unrank`: from indices to positions.

use clap::Args;
use enumera::Space;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::game::ReachableOption;
use crate::input::{Batch, Input, ListOptions};
use crate::options::{FormatOptions, SpaceOptions};
use crate::pbn::PbnOptions;
use crate::pipeline::Scratch;
use crate::{output, pipeline};

#[derive(Args)]
pub struct UnrankCommand {
    /// Indices from 0, or `-` to read them from standard input, one a line
    #[arg(value_name = "INDEX", required = true, allow_negative_numbers = true)]
    indices: Vec<String>,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    file: PbnOptions,
    #[command(flatten)]
    list: ListOptions,
    #[command(flatten)]
    reachable: ReachableOption,
}

impl SpaceCommand for UnrankCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let notation = self.file.writer(&self.format, space)?;
        let input = Input::open(&self.indices, space, None, &self.list)?;
        let members = self.reachable.members(space, &self.format)?;
        members.build_index()?;
        let work = |batch: Outcome<Batch>, Scratch { positions, indices, out }: &mut Scratch| {
            let batch = batch?;
            indices.clear();
            let parsed = batch.texts().enumerate().try_for_each(|(item, text)| {
                indices.push(enumera::parse_index(text).map_err(|error| batch.blame(item, error))?);
                Outcome::Ok(())
            });
            let unranked = members.unrank_many(indices, positions);
            let done = unranked.as_ref().err().map_or(indices.len(), |e| e.item().unwrap_or(0));
            for (item, position) in positions.iter().take(done).enumerate() {
                output::push_position(&notation, position, out)
                    .map_err(|error| batch.blame(item, error))?;
            }
            unranked.map_err(|error| batch.blame_item(error)).and(parsed)
        };
        pipeline::run(input, work, self.file.printer())
    }
}
