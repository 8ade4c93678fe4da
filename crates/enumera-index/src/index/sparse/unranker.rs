//! Unrank by hops. A node's list has its own edges and those that its zero edges lead to, all in
//! index order, so one search finds the next piece however many empty steps come first.

use super::{SpotSet, lanes_of};
use crate::base::integer::Word;
use crate::index::Cpu;
use crate::index::bitboards::add;
use crate::index::cpu::{Bits, Job, item, prefetch};
use crate::index::subsets::{Masks, Subsets, divide};
use crate::index::unrank::nth_free;

const LANES: usize = 32;

#[derive(Debug)]
pub(in crate::index) struct SparseUnranker<M> {
    pub(super) width: usize,
    pub(super) root: HopEntry,
    /// The spots that are asked for on every path from the root.
    pub(super) asked: M,
    /// For the high bits of an index at an entry, the last hop that can hold it.
    pub(super) guide: Vec<u32>,
    pub(super) hops: Vec<Hop>,
    pub(super) actions: Vec<HopAction<M>>,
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
    pub action: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct HopAction<M> {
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
    /// In the guide. 0 if nothing is left to write.
    bucket: usize,
    taken: M,
}

impl HopEntry {
    #[inline(always)]
    fn bucket(self, index: u64) -> usize {
        (self.0 >> 6) as usize + (index >> (self.0 % 64)) as usize
    }
}

impl<M: SpotSet> SparseUnranker<M> {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.guide[..])
            + size_of_val(&self.hops[..])
            + size_of_val(&self.actions[..])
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
        Hopper { index, bucket: self.root.bucket(index), taken: self.asked }
    }

    #[inline(always)]
    fn guess(&self, own: &Hopper<M>) -> usize {
        self.guide[own.bucket] as usize
    }

    #[inline(always)]
    fn hop<W: Word, B: Bits>(
        &self,
        bits: B,
        guess: usize,
        own: &mut Hopper<M>,
        words: &mut [W],
        first_word: usize,
    ) {
        // One step without a branch leaves the search after it rare, and so well predicted.
        // SAFETY: the guide points into a list, and the search ends at its first hop, whose offset is 0.
        let hop = |at: usize| unsafe { item(&self.hops, at) };
        let mut at = guess - usize::from(hop(guess).offset > own.index);
        while hop(at).offset > own.index {
            at -= 1;
        }
        let hop = hop(at);
        // SAFETY: each hop was written with its action.
        let action = unsafe { item(&self.actions, hop.action as usize) };
        let (index, number) = divide(own.index - hop.offset, action.ways, action.reciprocal);
        let pieces = self.place(bits, number, action.pieces.into(), action.pool & !own.taken);
        let written = pieces >> action.first_site.into() | action.bits;
        add(&mut words[first_word + action.word as usize], written.widen());
        *own = Hopper {
            index,
            bucket: hop.exit.bucket(index),
            taken: own.taken | pieces | action.takes,
        };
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
    unranker: &'a SparseUnranker<M>,
    indices: &'a [u64],
    words: &'a mut [W],
}

impl<M: SpotSet, W: Word> Job for HopAll<'_, M, W> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { unranker, indices, words } = self;
        let width = unranker.width;
        let mut lanes = [(unranker.start(0), 0); LANES];
        for (indices, words) in indices.chunks(LANES).zip(words.chunks_mut(LANES * width)) {
            words.fill(W::narrow(0));
            lanes.iter_mut().zip(indices).for_each(|(own, &index)| own.0 = unranker.start(index));
            // A bit for each lane that has more to write.
            let mut moving = (u64::from(unranker.root.0 != 0) << indices.len()).saturating_sub(1);
            while moving != 0 {
                for lane in lanes_of::<LANES>(moving) {
                    let (own, guess) = &mut lanes[lane];
                    *guess = unranker.guess(own);
                    prefetch(unranker.hops.as_ptr().wrapping_add(*guess));
                }
                for lane in lanes_of::<LANES>(moving) {
                    let (own, guess) = &mut lanes[lane];
                    unranker.hop(bits, *guess, own, words, lane * width);
                    prefetch(unranker.guide.as_ptr().wrapping_add(own.bucket));
                    moving ^= u64::from(own.bucket == 0) << lane;
                }
            }
        }
    }
}

struct HopAlone<'a, M, W> {
    unranker: &'a SparseUnranker<M>,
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
        while own.bucket != 0 {
            unranker.hop(bits, unranker.guess(&own), &mut own, words, 0);
        }
    }
}
