//! `compile`: saves the index to a file.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use enumera::Space;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::options::SpaceOptions;

#[derive(Args)]
pub struct CompileCommand {
    /// Where to write the index
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: PathBuf,
}

impl SpaceCommand for CompileCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        Ok(space.save(&self.out)?)
    }
}
