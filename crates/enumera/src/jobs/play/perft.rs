//! Counts the lines of play. It needs no index.

use rayon::prelude::*;

use super::expansion::BATCH;
use super::game::Game;
use super::keys::KeySet;
use super::legal_moves::LegalMoves;
use super::sliver::Sliver;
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
        let (machinery, width, budget) = (self.machinery()?, self.width(), self.budget());
        let mut counts = vec![0; check_depth(depth)?];
        // The positions still to be expanded at each depth. The deepest go first, so they stay few.
        let mut waiting = vec![self.start_words()?];
        let mut scratch =
            Vec::from_iter((0..4 * rayon::current_num_threads()).map(|_| LegalMoves::default()));
        while let Some(ply) =
            waiting.iter().rposition(|words| !words.is_empty()).filter(|&ply| ply < counts.len())
        {
            waiting.truncate(ply + 1);
            budget.set_ply(ply as u32, false);
            budget.check(waiting.iter().map(|words| 8 * words.capacity()).sum())?;
            let first = waiting[ply].len().saturating_sub(scratch.len() * BATCH * width);
            let positions = waiting[ply].split_off(first);
            let found =
                positions.par_chunks(BATCH * width).zip(&mut scratch).map(|(batch, legal)| {
                    legal.find(&*machinery.mover, batch, width)?;
                    Ok((machinery.count_shown(&legal.moves.words, width), &legal.moves.words[..]))
                });
            let (shown, next): (Vec<u64>, Vec<&[u64]>) = found.collect::<Result<_>>()?;
            counts[ply] += shown.iter().sum::<u64>();
            waiting.extend((ply + 1 < counts.len()).then(|| next.concat()));
        }
        Ok(counts)
    }

    /// How many different positions, or classes, there are after exactly 1 to `depth` moves.
    pub fn perft_distinct(&self, depth: u32) -> Result<Vec<u64>> {
        let budget = self.budget();
        let mut sliver = Sliver::new(self, &budget)?;
        let mut now = sliver.starts()?;
        let layers = (0..check_depth(depth)?).map(|ply| {
            budget.set_ply(ply as u32, false);
            let (_held, mut next) =
                (budget.hold(now.bytes_for(now.len())), KeySet::new(sliver.format.width));
            sliver.expand(Some(&now), 0..now.len(), &mut next)?;
            now = next;
            Ok(sliver.count_shown(&now, 0..now.len()))
        });
        layers.collect()
    }
}
