//! A batch of positions as *columns*: an array for each word or number, with a lane for each position.
//!
//! A loop over the lanes then does one small thing, and has no branch. It either copies entries of a
//! table, or does arithmetic that the compiler makes vector code of.

use std::hint::select_unpredictable as select;

use super::prefix_table::PrefixTable;
use super::word_key::WordKey;
use crate::Word;
use crate::base::cpu::{item, prefetch_later};
use crate::index::finding::RankResult;
use crate::index::subsets::Subsets;
use crate::model::words::ones;

pub(super) const LANES: usize = 64;
pub(super) const MOST_WORDS: usize = 32;

/// `N` positions that the prefix has taken to their starts.
pub(super) struct Batch<const N: usize> {
    pub words: [[u64; N]; MOST_WORDS],
    /// The start is 0 for a position outside the space, and for one that is left.
    pub starts: [u32; N],
    pub members: [u32; N],
    /// Whether a position is left to the rank by stretches.
    pub is_left: [bool; N],
}

/// A rank that goes by columns.
pub(super) trait ColumnRank<const N: usize> {
    /// The indices, with `u64::MAX` for a position outside the space. It may leave more positions.
    fn rank(&mut self, batch: &mut Batch<N>) -> [u64; N];
}

/// Calls `leave` with the number of each position that `method` does not take.
#[inline(always)]
pub(super) fn find<const N: usize, W: Word, F: RankResult>(
    (key, prefix, width): (&WordKey, &PrefixTable, usize),
    mut method: impl ColumnRank<N>,
    words: &[W],
    found: &mut [F],
    mut leave: impl FnMut(usize),
) {
    let (starts, is_left) = ([0; N], [false; N]);
    let mut batch = Batch { words: [[0; N]; MOST_WORDS], starts, members: starts, is_left };
    for (nth, found) in found.chunks_mut(N).enumerate() {
        let (words, mut all) = (&words[nth * N * width..][..found.len() * width], 0);
        for (word, column) in batch.words[..width].iter_mut().enumerate() {
            for (lane, own) in column[..found.len()].iter_mut().enumerate() {
                // SAFETY: there are as many whole positions as lanes, and `word` is below the width.
                let wide = unsafe { item(words, lane * width + word) }.widen();
                (*own, all) = (wide as u64, all | wide);
            }
        }
        for (lane, key) in key.read_columns(&batch.words).into_iter().enumerate() {
            if N > 1 {
                prefetch_later(words.get(lane * width..(lane + 1) * width).unwrap_or_default());
            }
            let known = prefix.sole_member(key as usize).filter(|_| all >> 64 == 0);
            let (start, member) = known.unwrap_or_default();
            (batch.starts[lane], batch.members[lane]) = (start as u32, member as u32);
            batch.is_left[lane] = known.is_none();
        }
        let indices = method.rank(&mut batch);
        for ((found, index), member) in found.iter_mut().zip(indices).zip(batch.members) {
            let inside = F::new(index, || (member, prefix.order as u32));
            *found = select(index == u64::MAX, F::OUTSIDE, inside);
        }
        let left = (0..N).fold(0u64, |all, lane| all | u64::from(batch.is_left[lane]) << lane);
        let left = ones(left).take_while(|&lane| lane < found.len());
        left.for_each(|lane| leave(nth * N + lane));
    }
}

#[inline(always)]
pub(super) fn is_blank(column: &[u64]) -> bool {
    column.iter().fold(0, |all, own| all | own) == 0
}

/// In each lane, the number of the choice of `pieces` among the `open` cells.
#[inline(always)]
pub(super) fn choices<const N: usize>(
    subsets: &Subsets,
    mut pieces: [u64; N],
    open: &[u64; N],
) -> [u64; N] {
    let mut numbers = [0; N];
    for nth in 1..=subsets.most() {
        let mut below = [0; N];
        for lane in 0..N {
            let lower = select(pieces[lane] == 0, 0, !pieces[lane] & pieces[lane].wrapping_sub(1));
            below[lane] = u64::from((open[lane] & lower).count_ones());
            pieces[lane] &= pieces[lane].wrapping_sub(1);
        }
        let lanes = numbers.iter_mut().zip(below);
        match nth {
            1 => numbers = below,
            2 => lanes.for_each(|(sum, own)| *sum += own * own.saturating_sub(1) / 2),
            _ => lanes
                .for_each(|(sum, own)| *sum = sum.wrapping_add(subsets.binomial(own as u32, nth))),
        }
        if is_blank(&pieces) {
            break;
        }
    }
    numbers
}
