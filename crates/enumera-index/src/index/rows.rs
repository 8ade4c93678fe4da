//! Rows go through the readers of bitboards as words, a few at a time.

use std::marker::PhantomData;

use super::bitboards::BitboardLayout;
use super::cpu::{Bits, Job};
use super::finding::Finding;
use super::readers::{RankReader, UnrankReader};
use super::source::MOST_WORDS;
use crate::base::integer::{Integer, Rows, Word};

const ROWS: usize = 32;

/// Ranks `row(0)`, `row(1)` and so on, as words of type `W`.
pub(super) struct RankRows<'a, W, R, F> {
    pub reader: &'a RankReader,
    pub layout: &'a BitboardLayout,
    pub row: R,
    pub found: &'a mut [F],
    pub word: PhantomData<W>,
}

impl<'a, W: Word, T: Integer, R: Fn(usize) -> &'a [T], F: Finding> Job for RankRows<'_, W, R, F> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { reader, layout, row, found, .. } = self;
        let width = layout.len();
        if let [found] = found {
            let words = &mut [W::narrow(0); MOST_WORDS][..width];
            let fits = layout.pack(bits, row(0), words);
            return *found = if fits { reader.find_one(words) } else { F::OUTSIDE };
        }
        let (mut words, mut fits) = ([W::narrow(0); ROWS * MOST_WORDS], [true; ROWS]);
        for (first, found) in (0..).step_by(ROWS).zip(found.chunks_mut(ROWS)) {
            let words = &mut words[..found.len() * width];
            for (item, words) in words.chunks_exact_mut(width).enumerate() {
                fits[item] = layout.pack(bits, row(first + item), words);
            }
            reader.find(words, found);
            found.iter_mut().zip(fits).filter(|item| !item.1).for_each(|item| *item.0 = F::OUTSIDE);
        }
    }
}

/// Each index is below the count, and the rows' numbers are wide enough.
pub(super) struct UnrankRows<'a, W, R> {
    pub reader: &'a UnrankReader,
    pub layout: &'a BitboardLayout,
    pub indices: &'a [u64],
    pub rows: R,
    pub word: PhantomData<W>,
}

impl<W: Word, R: Rows> Job for UnrankRows<'_, W, R> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { reader, layout, indices, mut rows, .. } = self;
        let width = layout.len();
        if let [index] = *indices {
            let words = &mut [W::narrow(0); MOST_WORDS][..width];
            reader.unrank_one(index, words);
            return layout.unpack(bits, words, rows.row(0));
        }
        let mut words = [W::narrow(0); ROWS * MOST_WORDS];
        for (first, indices) in (0..).step_by(ROWS).zip(indices.chunks(ROWS)) {
            let words = &mut words[..indices.len() * width];
            reader.unrank(indices, words);
            for (item, words) in (first..).zip(words.chunks_exact(width)) {
                layout.unpack(bits, words, rows.row(item));
            }
        }
    }
}
