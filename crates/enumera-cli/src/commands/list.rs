//! `list`: a range of indices as positions, streamed.

use std::ops::Range;

use clap::Args;
use enumera::front_end::AnySolution;
use enumera::{BigUint, Notation, Space};

use super::SpaceCommand;
use crate::failure::{BAD_POSITION, Failure, Outcome};
use crate::game::{Members, ReachableOption};
use crate::options::{FormatOptions, SpaceOptions};
use crate::pbn::PbnOptions;
use crate::pipeline::{self, Scratch};
use crate::quantities::{self, Shard};
use crate::{output, slow_index};

#[derive(Args)]
pub struct ListCommand {
    /// The first index [default: 0]
    #[arg(long, value_name = "I", value_parser = quantities::index)]
    from: Option<BigUint>,
    /// The index to stop before [default: the count]
    #[arg(long, value_name = "J", value_parser = quantities::index)]
    to: Option<BigUint>,
    /// Only part K, from 1, of N contiguous parts of the range
    #[arg(long, value_name = "K/N", value_parser = quantities::shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    file: PbnOptions,
    #[command(flatten)]
    reachable: ReachableOption,
}

impl ListCommand {
    fn range(&self, count: BigUint) -> Outcome<Range<BigUint>> {
        for (flag, index) in [("--from", &self.from), ("--to", &self.to)] {
            if let Some(index) = index.as_ref().filter(|&index| *index > count) {
                let message = format!("`{flag} {index}` is out of range: the count is {count}");
                return Err(Failure::new(BAD_POSITION, message));
            }
        }
        let (from, to) = (self.from.clone().unwrap_or_default(), self.to.clone().unwrap_or(count));
        if from > to {
            return Err(Failure::wrong_call(format!("`--from {from}` is after `--to {to}`")));
        }
        let Some(Shard { number, parts }) = &self.shard else { return Ok(from..to) };
        let boundary = |part: &BigUint| &from + (&to - &from) * part / parts;
        Ok(boundary(&(number - 1u32))..boundary(number))
    }
}

impl SpaceCommand for ListCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let notation = self.file.writer(&self.format, space)?;
        let members = self.reachable.members(space, &self.format)?;
        if !self.reachable.is_set() {
            slow_index::with_advice(space, || space.list(..).map(drop))?;
        }
        self.print(space, &members, &notation)
    }

    fn run_on_solution(&self, solution: &AnySolution, options: &SpaceOptions) -> Outcome {
        let notation = self.file.writer(&self.format, solution.space())?;
        self.print(solution.space(), &self.reachable.solved(solution, options, None)?, &notation)
    }
}

impl ListCommand {
    fn print(&self, space: &Space, members: &Members, notation: &Notation) -> Outcome {
        members.build_index()?;
        let range = self.range(members.count()?)?;
        // Listing keeps no positions, so its batches can be longer.
        let jobs = pipeline::big_ranges(range, 4 * pipeline::batch_size(space.schema()));
        let work = |range: Range<BigUint>, scratch: &mut Scratch| {
            if !matches!(members, Members::All(_)) {
                let indices = Vec::from_iter(pipeline::big_ranges(range, 1).map(|one| one.start));
                members.unrank_many(&indices, &mut scratch.positions)?;
                return output::push_positions(notation, &scratch.positions, &mut scratch.out);
            }
            let mut positions = space.list(range)?;
            while let Some(position) = positions.advance() {
                output::push_position(notation, position, &mut scratch.out)?;
            }
            Ok(())
        };
        pipeline::run(jobs, work, self.file.printer())
    }
}
