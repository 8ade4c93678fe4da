//! `reach`: how much play comes to at each depth.

use clap::Args;
use enumera::Space;
use serde_json::json;

use super::lines_of;
use crate::commands::SpaceCommand;
use crate::failure::{self, Outcome};
use crate::game::GameOptions;
use crate::options::SpaceOptions;
use crate::{json, output, quantities};

#[derive(Args)]
pub struct ReachCommand {
    /// The most moves [default: no limit]
    #[arg(long, value_name = "N", value_parser = depth)]
    depth: Option<u32>,
    #[command(flatten)]
    game: GameOptions,
}

pub fn depth(text: &str) -> Result<u32, String> {
    u32::try_from(quantities::whole(text)?).map_err(|_| format!("the most is {}", u32::MAX))
}

pub(super) fn strings(counts: &[u64]) -> Vec<String> {
    counts.iter().map(u64::to_string).collect()
}

pub(super) fn by_depth(first: u32, counts: &[u64]) -> Vec<Vec<String>> {
    (first..)
        .zip(counts)
        .map(|(depth, count)| vec![depth.to_string(), output::number(count)])
        .collect()
}

/// On a terminal, with the counts to the right.
pub(super) fn print(mut rows: Vec<Vec<String>>) -> Outcome {
    let width =
        rows.iter().map(|row| row[1].len()).max().filter(|_| output::is_terminal()).unwrap_or(0);
    rows.iter_mut().for_each(|row| row[1] = format!("{:>width$}", row[1]));
    output::text(&lines_of(&rows))
}

impl SpaceCommand for ReachCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let game = self.game.open(space)?;
        let reach = self.depth.map_or_else(|| game.reach(), |depth| game.reach_within(depth))?;
        reach.warnings().iter().for_each(failure::warn);
        if self.game.format.json {
            return json::line(
                &json!({"count": reach.count().to_string(), "by_depth": strings(reach.by_depth())}),
            );
        }
        print(
            [
                by_depth(0, reach.by_depth()),
                vec![vec!["total".into(), output::number(reach.count())]],
            ]
            .concat(),
        )
    }
}
