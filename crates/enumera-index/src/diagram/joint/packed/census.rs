//! Surveys what a level's rows hold, so that no outcome is worked out for a residual that none has.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::Packed;
use super::alphabet::EVERY_ROW;
use crate::base::parallel;
use crate::diagram::collector::Collector;

/// A bit for each of a step's labels in turn. The top one is kept for `MAY_DEFER`.
pub(super) type LabelSet = u128;

const ROWS_SAMPLED: usize = 512;

/// The flags and the heads that some row of a level has, and what its marks cost.
pub(super) struct Contents {
    pub flags: Vec<u32>,
    pub heads: Vec<bool>,
    /// For each residual, about what share of the rows has it.
    pub shares: Vec<u64>,
    /// What the marks have on the heap, and what an edge from each costs, in all.
    pub heap_bytes: usize,
    pub work: usize,
}

impl<M: Send + Sync> Packed<M> {
    /// Also closes the marks.
    pub(super) fn census<C: Collector<Mark = M>>(&mut self, threads: usize) -> Contents {
        let (width, flag_words) = (self.width(), self.alphabet.flag_words);
        let heads = Vec::from_iter((0..self.alphabet.heads.len()).map(|_| AtomicBool::new(false)));
        let mut parts = vec![(Vec::new(), 0, 0); self.shards.len()];
        parallel::for_each(self.shards.iter_mut().zip(&mut parts), threads, |(shard, part)| {
            let mut flags = vec![0; flag_words];
            for row in shard.rows.chunks_exact(width) {
                flags.iter_mut().zip(&row[1..]).for_each(|(all, own)| *all |= own);
                // Reading first leaves the line shared among the cores.
                if !heads[row[0] as usize].load(Relaxed) {
                    heads[row[0] as usize].store(true, Relaxed);
                }
            }
            let closed = shard.marks.iter_mut().map(C::close);
            let (bytes, work) = closed.fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
            *part = (flags, bytes, work);
        });
        let mut shares = vec![0; self.alphabet.residuals.len()];
        let share = EVERY_ROW / self.sample_rows(ROWS_SAMPLED).count().max(1) as u64;
        let numbers = self.sample_rows(ROWS_SAMPLED).flat_map(|row| self.numbers(row));
        numbers.for_each(|number| shares[number] += share);
        let flags = (0..flag_words).map(|word| parts.iter().fold(0, |all, it| all | it.0[word]));
        Contents {
            flags: flags.collect(),
            heads: heads.into_iter().map(AtomicBool::into_inner).collect(),
            shares,
            heap_bytes: parts.iter().map(|part| part.1).sum(),
            work: parts.iter().map(|part| part.2).sum(),
        }
    }

    /// For each listed residual in turn, the labels that some row with it has `open`.
    pub(super) fn wanted_of_listed(
        &self,
        threads: usize,
        open: impl Fn(&[u32]) -> LabelSet + Sync,
    ) -> Vec<LabelSet> {
        let (list, first) = (1 + self.alphabet.flag_words, 32 * self.alphabet.flag_words);
        let listed = first..self.alphabet.residuals.len();
        let wanted = Vec::from_iter(listed.map(|_| <[AtomicU64; 2]>::default()));
        let shards = if self.longest == 0 { &[] } else { &self.shards[..] };
        parallel::for_each(shards.iter(), threads, |shard| {
            for row in shard.rows.chunks_exact(self.width()).filter(|row| row[list] != 0) {
                let labels = open(row);
                for &number in row[list..].iter().take_while(|&&number| number != 0) {
                    let halves = [labels as u64, (labels >> 64) as u64];
                    for (all, own) in wanted[number as usize - first].iter().zip(halves) {
                        if own & !all.load(Relaxed) != 0 {
                            all.fetch_or(own, Relaxed);
                        }
                    }
                }
            }
        });
        let join = |[low, high]: [AtomicU64; 2]| {
            LabelSet::from(high.into_inner()) << 64 | LabelSet::from(low.into_inner())
        };
        wanted.into_iter().map(join).collect()
    }
}
