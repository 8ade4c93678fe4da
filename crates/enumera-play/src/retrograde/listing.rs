//! When a search lists its moves, in the place of running them backwards.

use rayon::prelude::*;

use super::batch::Worker;
use super::predecessors::{BUCKET, MoveLog, Predecessors};
use super::{Context, Retrograde};
use crate::Result;
use crate::base::budget::Budget;
use crate::moves::expansion::BATCH;
use crate::numbering::rank_cache::RankCache;

/// The list of moves may take so many bytes for each of the table's, and then so many more.
const LISTED_FOR_A_BYTE: u64 = 2;
const LISTED_ANYWAY: u64 = 1 << 30;
/// It is given up with so many drawn games for each that is decided, once so many positions show that.
const MOST_DRAWN: u64 = 32;
const LEAST_EXPANDED: u64 = 1 << 18;
/// It may outgrow its room by about this much before that is noticed.
const LISTED_A_ROUND: u64 = 1 << 26;

impl Retrograde {
    /// Lists the moves on the way forward, as far as there is room. The range is all
    /// the numbers, and the search has not begun.
    pub fn list_moves(&mut self, context: Context, budget: &Budget) {
        let held = (self.bytes() + context.numbering.bytes()) as u64
            + context.rank_cache.map_or(0, RankCache::bytes);
        let spare = budget.max_memory().saturating_sub(held) / 8 * 7;
        let most = (LISTED_FOR_A_BYTE * self.bytes() as u64 + LISTED_ANYWAY).min(spare);
        if self.range.end <= MoveLog::MOST_NUMBERS
            && self.progress.expanded == 0
            && most > LISTED_A_ROUND
        {
            self.most_listed =
                (most - LISTED_A_ROUND).min(MoveLog::MOST_BYTES).try_into().unwrap_or(0);
        }
    }

    pub(super) fn logged(&self) -> usize {
        self.workers.iter().map(|worker| worker.log.bytes()).sum()
    }

    fn take_logs(&mut self) -> Vec<MoveLog> {
        self.most_listed = 0;
        self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.log)).collect()
    }

    /// Cuts the list short if it has grown too large, and gives it up if it would hardly be used.
    pub(super) fn review_logs(&mut self) {
        // Where nearly all games end in a draw, going back has little to do.
        let drawn: u64 = self.workers.iter().map(|worker| worker.drawn).sum();
        let decided: u64 = self.workers.iter().map(|worker| worker.decided).sum();
        while self.logged() > self.most_listed {
            self.listed_below = self.listed_below / 16 * 15 / BUCKET * BUCKET;
            self.workers.iter_mut().for_each(|worker| worker.log.truncate(self.listed_below));
        }
        let is_drawish = drawn > MOST_DRAWN * decided && self.progress.expanded >= LEAST_EXPANDED;
        if self.listed_below == 0 || is_drawish {
            self.take_logs();
        }
    }

    /// Sorts the moves that were logged. If none were and the mover cannot go back, it lists them
    /// now. False if they do not fit.
    pub(super) fn prepare_to_go_back(&mut self, context: Context, budget: &Budget) -> Result<bool> {
        if self.predecessors.is_none()
            && self.listed_below < self.range.end
            && !context.can_go_back()
        {
            self.take_logs();
            self.listed_below = self.range.end;
        }
        if self.predecessors.is_some() || self.most_listed == 0 && context.can_go_back() {
            return Ok(true);
        }
        if self.most_listed > 0 || self.log_open_moves(context, budget)? {
            self.predecessors = Some(Predecessors::new(self.take_logs()));
        }
        Ok(self.predecessors.is_some())
    }

    /// The forward pass has ended, over all the numbers. False if the moves do not fit.
    fn log_open_moves(&mut self, context: Context, budget: &Budget) -> Result<bool> {
        const UNITS_A_ROUND: usize = 64;
        let held = self.bytes() + context.numbering.bytes();
        let bytes = self.progress.moves.saturating_mul(8).saturating_add(self.range.end / 2);
        let fits = self.range.end <= MoveLog::MOST_NUMBERS
            && bytes < MoveLog::MOST_BYTES
            && usize::try_from(bytes)
                .is_ok_and(|bytes| budget.has_room(bytes.saturating_add(held)));
        let (Some(table), true) = (&self.table, fits) else { return Ok(false) };
        self.workers.resize_with(rayon::current_num_threads(), Worker::default);
        let (seen, threads) = (&self.seen, self.workers.len());
        for first in (0..seen.units()).step_by(UNITS_A_ROUND * threads) {
            budget.check(held)?;
            self.workers.par_iter_mut().enumerate().try_for_each(|(at, worker)| {
                let units = (first + at * UNITS_A_ROUND..seen.units()).take(UNITS_A_ROUND);
                let numbers = units.flat_map(|unit| seen.marked(unit));
                let open = Vec::from_iter(numbers.filter(|&it| table.get(it).open_moves() > 0));
                open.chunks(BATCH).try_for_each(|batch| worker.log_moves(context, batch))
            })?;
        }
        Ok(true)
    }
}
