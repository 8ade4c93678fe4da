//! Rows go through the fused tables as words, a few at a time.

use super::unranker::LANES;
use super::{MOST_WORDS, Ranker, Unranker};
use crate::base::integer::{Integer, Rows};
use crate::index::bitboards::BitboardLayout;
use crate::index::cpu::{Bits, Job};

impl Ranker {
    /// Ranks `row(0)`, `row(1)` and so on. Stops at the first that is outside the space, and gives
    /// its number.
    #[inline]
    pub fn rank_rows<'a, T: Integer>(
        &self,
        layout: &BitboardLayout,
        row: impl Fn(usize) -> &'a [T],
        indices: &mut [u64],
    ) -> Result<(), usize> {
        self.cpu.run(RankRows { ranker: self, layout, row, indices })
    }
}

struct RankRows<'a, F> {
    ranker: &'a Ranker,
    layout: &'a BitboardLayout,
    row: F,
    indices: &'a mut [u64],
}

impl<'a, T: Integer, F: Fn(usize) -> &'a [T]> Job for RankRows<'_, F> {
    type Output = Result<(), usize>;

    #[inline(always)]
    fn run<B: Bits>(self, _: B) -> Result<(), usize> {
        let Self { ranker, layout, row, indices } = self;
        let width = ranker.width;
        if let [index] = indices {
            let words = &mut [0; MOST_WORDS][..width];
            *index = layout
                .pack(row(0), words)
                .then(|| ranker.rank_one(words))
                .flatten()
                .ok_or(0usize)?;
            return Ok(());
        }
        let mut words = [0; LANES * MOST_WORDS];
        for (first, indices) in (0..).step_by(LANES).zip(indices.chunks_mut(LANES)) {
            let mut packed = 0;
            while packed < indices.len()
                && layout.pack(row(first + packed), &mut words[packed * width..][..width])
            {
                packed += 1;
            }
            let ranked = ranker.rank(&words[..packed * width], &mut indices[..packed]);
            ranked
                .and(if packed < indices.len() { Err(packed) } else { Ok(()) })
                .map_err(|item| first + item)?;
        }
        Ok(())
    }
}

impl Unranker {
    /// Each index is below the count, and the rows' numbers are wide enough.
    #[inline]
    pub fn unrank_rows(&self, layout: &BitboardLayout, indices: &[u64], rows: impl Rows) {
        self.cpu.run(UnrankRows { unranker: self, layout, indices, rows });
    }
}

struct UnrankRows<'a, R> {
    unranker: &'a Unranker,
    layout: &'a BitboardLayout,
    indices: &'a [u64],
    rows: R,
}

impl<R: Rows> Job for UnrankRows<'_, R> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, _: B) {
        let Self { unranker, layout, indices, mut rows } = self;
        let width = unranker.width;
        if let [index] = *indices {
            let words = &mut [0; MOST_WORDS][..width];
            unranker.unrank_one(index, words);
            return layout.unpack(words, rows.row(0));
        }
        let mut words = [0; LANES * MOST_WORDS];
        for (first, indices) in (0..).step_by(LANES).zip(indices.chunks(LANES)) {
            let words = &mut words[..indices.len() * width];
            unranker.unrank(indices, words);
            for (item, words) in (first..).zip(words.chunks_exact(width)) {
                layout.unpack(words, rows.row(item));
            }
        }
    }
}
