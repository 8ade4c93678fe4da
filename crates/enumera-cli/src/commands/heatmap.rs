//! `heatmap`: the mean number of some pieces in every place.

use std::path::PathBuf;

use clap::Args;
use enumera::Space;
use serde::{Serialize, Serializer};

use super::SpaceCommand;
use super::odds::Given;
use crate::chances::fraction;
use crate::failure::{Failure, Outcome};
use crate::options::SpaceOptions;
use crate::{json, output};

#[derive(Args)]
pub struct HeatmapCommand {
    /// A set of pieces, such as `mine`, `queen.spades` or `ace | king`
    pieces: String,
    #[command(flatten)]
    given: Given,
    /// Also draw it in this file; `-` prints the picture instead
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    overwrite: output::Overwrite,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct JsonHeatmap<'a> {
    #[serde(serialize_with = "in_order")]
    places: &'a enumera::Heatmap,
}

fn in_order<S: Serializer>(heatmap: &&enumera::Heatmap, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(heatmap.places().map(|(place, mean)| (place, fraction(mean))))
}

impl SpaceCommand for HeatmapCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let prints_picture =
            self.svg.as_deref().is_some_and(enumera::front_end::is_standard_output);
        if prints_picture && self.json {
            return Err(Failure::wrong_call("`--svg -` and `--json` cannot both be printed"));
        }
        let heatmap = self.given.space(space)?.heatmap(&self.pieces, &self.given.conditions())?;
        if let Some(path) = &self.svg {
            self.overwrite.svg(path, || Ok(heatmap.svg()))?;
        }
        match (prints_picture, self.json) {
            (true, _) => Ok(()),
            (_, true) => json::line(&JsonHeatmap { places: &heatmap }),
            _ => output::text(&heatmap.diagram()),
        }
    }

    fn way_round(&self, _: &SpaceOptions, _: &str) -> Option<String> {
        None
    }
}
