//! The options that say how likely each sample is.

use clap::Args;
use enumera::{Sampler, Space};

#[derive(Args)]
pub struct DealingOptions {
    /// Draw positions as a fair shuffle or roll deals them [default for a model with no board and no
    /// players]
    #[arg(long)]
    pub weighted: bool,
    /// Make all positions equally likely, so that a pair of sixes is as common as a five and a six
    /// [default for other models]
    #[arg(long, conflicts_with = "weighted")]
    uniform: bool,
}

impl DealingOptions {
    pub fn is_weighted(&self, space: &Space) -> bool {
        self.weighted || !self.uniform && space.deals_fairly()
    }

    pub fn sampler(&self, space: &Space, seed: u64) -> enumera::Result<Sampler> {
        let open =
            if self.is_weighted(space) { Space::weighted_sampler } else { Space::uniform_sampler };
        open(space, seed)
    }

    /// `Some(true)` for `--weighted`, and `Some(false)` for `--uniform`.
    pub fn choice(&self) -> Option<bool> {
        (self.weighted || self.uniform).then_some(self.weighted)
    }
}
