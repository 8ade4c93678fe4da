//! `compile`: saves the index to a file.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use enumera::Space;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::options::SpaceOptions;
use crate::output;

#[derive(Args)]
pub struct CompileCommand {
    /// Where to write the index; `-` is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: PathBuf,
    #[command(flatten)]
    overwrite: output::Overwrite,
}

impl SpaceCommand for CompileCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let save = if self.overwrite.force { Space::save_over } else { Space::save };
        Ok(save(space, &self.out)?)
    }
}
