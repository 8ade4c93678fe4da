//! Counts the lines of play. It needs no index.

use enumera_play::moves::perft::perft;
use enumera_play::numbering::keys::KeySet;

use super::game::Game;
use crate::{Error, ErrorKind, Result, Setting};

const MOST_DEPTH: u32 = 1_000_000;

fn check_depth(depth: u32) -> Result<usize> {
    match depth {
        0..=MOST_DEPTH => Ok(depth as usize),
        _ => Err(Error::new(ErrorKind::Limit, "the depth is above the limit of 1,000,000")),
    }
}

impl Game {
    /// How many lines of play there are of each length from 1 to `depth`. It takes no symmetry.
    pub fn perft(&self, depth: u32) -> Result<Vec<u64>> {
        if !self.space().model().up_to.is_empty() {
            let message =
                "lines of play cannot be counted up to symmetry; the distinct positions can";
            return Err(Error::new(ErrorKind::Model, message).about(Setting::UpTo));
        }
        perft(self.compiled()?, self.start_words()?, check_depth(depth)?, &self.budget())
    }

    /// How many different positions, or classes, there are after exactly 1 to `depth` moves.
    pub fn perft_distinct(&self, depth: u32) -> Result<Vec<u64>> {
        let budget = self.budget();
        let mut keyed = self.keyed_reach(&budget)?;
        let mut now = keyed.starts();
        let layers = (0..check_depth(depth)?).map(|ply| {
            budget.set_ply(ply as u32, false);
            let (_held, mut next) =
                (budget.hold(now.bytes_for(now.len())), KeySet::new(keyed.format.width));
            keyed.expand(Some(&now), 0..now.len(), &mut next)?;
            now = next;
            Ok(keyed.count_shown(&now, 0..now.len()))
        });
        layers.collect()
    }
}
