//! Unrank by hops. A node's list has its own edges and those that its zero edges lead to, all in
//! index order, so one search finds the next piece however many empty steps come first.

use super::{LANES, SpotSet};
use crate::base::integer::Word;
use crate::index::Cpu;
use crate::index::bitboards::add;
use crate::index::cpu::{Bits, Job, prefetch};
use crate::index::subsets::{Masks, Subsets, divide};
use crate::index::unrank::nth_free;

#[derive(Debug)]
pub(in crate::index) struct LegUnranker<M> {
    pub(super) width: usize,
    pub(super) root: HopEntry,
    /// The spots that are asked for on every path from the root.
    pub(super) asked: M,
    /// For the high bits of an index at an entry, the last hop that can hold it.
    pub(super) guide: Vec<u32>,
    pub(super) hops: Vec<Hop>,
    pub(super) deeds: Vec<Deed<M>>,
    pub(super) masks: Masks,
    pub(super) subsets: Subsets,
    pub(super) cpu: Cpu,
}

/// Where a node's part of the guide starts, above six bits for the shift of an index. 0 if nothing
/// is left to write.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct HopEntry(pub u32);

#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct Hop {
    pub offset: u64,
    pub exit: HopEntry,
    pub deed: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Deed<M> {
    pub pool: M,
    pub ways: u64,
    /// `u64::MAX / ways`.
    pub reciprocal: u64,
    /// What an answer sets in the word, and the spots that it takes from the pools.
    pub bits: M,
    pub takes: M,
    pub word: u8,
    pub pieces: u8,
    pub first_site: u8,
}

#[derive(Clone, Copy)]
struct Hopper<M> {
    index: u64,
    entry: HopEntry,
    taken: M,
}

impl<M: SpotSet> LegUnranker<M> {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.guide[..])
            + size_of_val(&self.hops[..])
            + size_of_val(&self.deeds[..])
            + self.masks.bytes()
            + self.subsets.bytes()
    }

    /// Each index is below the count, and `W` is wide enough.
    #[inline]
    pub fn unrank<W: Word>(&self, indices: &[u64], words: &mut [W]) {
        self.cpu.run(HopAll { unranker: self, indices, words });
    }

    #[inline]
    pub fn unrank_one<W: Word>(&self, index: u64, words: &mut [W]) {
        self.cpu.run(HopAlone { unranker: self, index, words });
    }

    #[inline(always)]
    fn start(&self, index: u64) -> Hopper<M> {
        Hopper { index, entry: self.root, taken: self.asked }
    }

    #[inline(always)]
    fn guess(&self, &Hopper { index, entry: HopEntry(entry), .. }: &Hopper<M>) -> usize {
        self.guide[(entry >> 6) as usize + (index >> (entry % 64)) as usize] as usize
    }

    #[inline(always)]
    fn hop<W: Word, B: Bits>(&self, bits: B, guess: usize, own: &mut Hopper<M>, words: &mut [W]) {
        // One step without a branch leaves the search after it rare, and so well predicted.
        let mut at = guess - usize::from(self.hops[guess].offset > own.index);
        while self.hops[at].offset > own.index {
            at -= 1;
        }
        let hop = &self.hops[at];
        let deed = &self.deeds[hop.deed as usize];
        let (index, number) = divide(own.index - hop.offset, deed.ways, deed.reciprocal);
        let pieces = self.place(bits, number, deed.pieces.into(), deed.pool & !own.taken);
        let written = pieces >> deed.first_site.into() | deed.bits;
        add(&mut words[deed.word as usize], written.widen());
        *own = Hopper { index, entry: hop.exit, taken: own.taken | pieces | deed.takes };
    }

    #[inline(always)]
    fn place<B: Bits>(&self, bits: B, number: u64, pieces: usize, open: M) -> M {
        let open = open.widen();
        if M::BITS == 64 {
            return M::narrow(bits.deposit(self.masks.get(number, pieces), open as u64).into());
        }
        let (halves, mut placed) = ([open as u64, (open >> 64) as u64], 0);
        if pieces > 0 {
            self.subsets
                .unrank(number, pieces, |nth| placed |= 1 << nth_free(bits, &halves, &[0; 2], nth));
        }
        M::narrow(placed)
    }
}

struct HopAll<'a, M, W> {
    unranker: &'a LegUnranker<M>,
    indices: &'a [u64],
    words: &'a mut [W],
}

impl<M: SpotSet, W: Word> Job for HopAll<'_, M, W> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { unranker, indices, words } = self;
        let width = unranker.width;
        let (mut hoppers, mut guesses) = ([unranker.start(0); LANES], [0; LANES]);
        for (indices, words) in indices.chunks(LANES).zip(words.chunks_mut(LANES * width)) {
            words.fill(W::narrow(0));
            hoppers.iter_mut().zip(indices).for_each(|(own, &index)| *own = unranker.start(index));
            let mut moving: [usize; LANES] = std::array::from_fn(|lane| lane);
            let mut count = if unranker.root.0 == 0 { 0 } else { indices.len() };
            while count > 0 {
                for at in 0..count.min(LANES) {
                    guesses[at] = unranker.guess(&hoppers[moving[at] % LANES]);
                    prefetch(unranker.hops.as_ptr().wrapping_add(guesses[at]));
                }
                for at in 0..std::mem::take(&mut count).min(LANES) {
                    let lane = moving[at] % LANES;
                    unranker.hop(bits, guesses[at], &mut hoppers[lane], &mut words[lane * width..]);
                    moving[count % LANES] = lane;
                    count += usize::from(hoppers[lane].entry.0 != 0);
                }
            }
        }
    }
}

struct HopAlone<'a, M, W> {
    unranker: &'a LegUnranker<M>,
    index: u64,
    words: &'a mut [W],
}

impl<M: SpotSet, W: Word> Job for HopAlone<'_, M, W> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { unranker, index, words } = self;
        words.fill(W::narrow(0));
        let mut own = unranker.start(index);
        while own.entry.0 != 0 {
            unranker.hop(bits, unranker.guess(&own), &mut own, words);
        }
    }
}
