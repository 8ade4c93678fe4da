//! `show`: positions as diagrams or pictures.

use std::path::PathBuf;

use clap::Args;
use enumera::{Format, Position, Space};

use super::SpaceCommand;
use crate::failure::{Failure, LIMIT, Outcome};
use crate::game::AfterOption;
use crate::input::{Input, ListOptions, PositionReader};
use crate::options::{FormatOptions, SpaceOptions};
use crate::output;
use crate::pipeline::Jobs;

const MOST_ON_A_SHEET: u64 = 10_000;

#[derive(Args)]
pub struct ShowCommand {
    /// A position, or `-` for all those on standard input
    #[arg(
        required_unless_present_any = ["index", "after"],
        conflicts_with = "index",
        allow_negative_numbers = true
    )]
    position: Option<String>,
    /// Show the position at this index
    #[arg(long, value_name = "I", allow_negative_numbers = true)]
    index: Option<String>,
    #[command(flatten)]
    after: AfterOption,
    /// Draw it in this file instead; `-` prints the picture
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    overwrite: output::Overwrite,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    list: ListOptions,
}

pub fn check_sheet_size(positions: u64) -> Outcome {
    if positions > MOST_ON_A_SHEET {
        let most = output::grouped(MOST_ON_A_SHEET);
        return Err(Failure::new(LIMIT, format!("a sheet holds at most {most} positions")));
    }
    Ok(())
}

impl SpaceCommand for ShowCommand {
    fn run(&self, space: &Space, options: &SpaceOptions) -> Outcome {
        if let Some(path) = &self.svg {
            let mut positions = Vec::new();
            self.for_each_position(space, |position| {
                positions.push(position.clone());
                check_sheet_size(positions.len() as u64)
            })?;
            let draw = || match &positions[..] {
                [position] => position.svg(),
                several => enumera::svg_sheet(several),
            };
            let timeout = options.limits.timeout;
            return self.overwrite.svg(path, || Ok(crate::guard::within(timeout, draw)));
        }
        if self.format.json {
            let json = space.notation(Format::Json)?;
            return self.for_each_position(space, |one| output::line(output::spell(&json, one)?));
        }
        let mut gap = "";
        self.for_each_position(space, |position| {
            output::text(&format!("{}{}", std::mem::replace(&mut gap, "\n"), position.diagram()))
        })
    }
}

impl ShowCommand {
    fn for_each_position(
        &self,
        space: &Space,
        mut show: impl FnMut(&Position) -> Outcome,
    ) -> Outcome {
        let after = self.after.moves.as_deref();
        if let Some(index) = &self.index {
            let position = space.unrank(enumera::parse_index(index)?)?;
            let Some(moves) = after else { return show(&position) };
            return show(&space.game()?.after(&position, moves)?);
        }
        let reader = PositionReader::new(space, &self.format)?.in_play(None, after);
        if self.position.is_none() {
            return show(&reader.read_or_start(None)?);
        }
        let mut input =
            Input::open(self.position.as_slice(), space, Some(&reader.notation), &self.list)?;
        let mut positions = Vec::new();
        while let Some(batch) = input.next_job(true).transpose()? {
            let read = reader.read_batch(&batch, &mut positions);
            for (item, position) in positions.iter().enumerate() {
                space.check(position).map_err(|error| batch.blame(item, error))?;
                show(position)?;
            }
            read?;
        }
        Ok(())
    }
}
