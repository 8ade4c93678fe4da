//! Unrank by hops. A node's list has its own edges and those that its zero edges lead to, all in
//! index order, so one search finds the next piece however many empty steps come first.

use super::SpotSet;
use super::first_hops::FirstHops;
use super::hop::{Hop, HopAction};
use crate::Word;
use crate::base::cpu::{Bits, Cpu, item, prefetch, with_bits};
use crate::index::bitboards::add;
use crate::index::subsets::{Masks, Subsets, divide};
use crate::index::unrank::nth_free;

const LANES: usize = 128;
/// How many lanes ahead a hop is fetched into the cache.
const AHEAD: usize = 16;

#[derive(Debug)]
pub struct SparseUnranker<M> {
    pub(super) width: usize,
    pub(super) first_hops: FirstHops<M>,
    /// For the high bits of an index at an entry, the last hop that can hold it.
    pub(super) guide: Vec<u32>,
    pub(super) hops: Vec<Hop>,
    pub(super) actions: Vec<HopAction<M>>,
    pub(super) masks: Masks,
    pub(super) subsets: Subsets,
    pub(super) cpu: Cpu,
}

#[derive(Clone, Copy, Default)]
struct UnrankState<M> {
    index: u64,
    /// In the guide. 0 if nothing is left to write.
    bucket: usize,
    taken: M,
}

impl<M: SpotSet> SparseUnranker<M> {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.guide[..])
            + size_of_val(&self.hops[..])
            + size_of_val(&self.actions[..])
            + self.first_hops.bytes()
            + self.masks.bytes()
            + self.subsets.bytes()
    }

    /// Each index is below the count, and `W` is wide enough.
    #[inline]
    pub fn unrank<W: Word>(&self, indices: &[u64], words: &mut [W]) {
        with_bits!(self.cpu, |bits| self.hop_together(bits, indices, words))
    }

    #[inline]
    pub fn unrank_one<W: Word>(&self, index: u64, words: &mut [W]) {
        with_bits!(self.cpu, |bits| {
            words.fill(W::narrow(0));
            let mut own = self.start(index, words);
            while own.bucket != 0 {
                let hop = self.search(self.guess(&own), &own);
                self.hop(bits, hop, &mut own, words, 0);
            }
        })
    }

    #[inline(always)]
    fn start<W: Word>(&self, index: u64, words: &mut [W]) -> UnrankState<M> {
        let path = self.first_hops.find(index);
        for (&word, bits) in path.words.iter().zip(path.bits) {
            add(&mut words[usize::from(word)], bits.widen());
        }
        let index = index - path.offset;
        UnrankState { index, bucket: path.exit.bucket(index), taken: path.taken }
    }

    #[inline(always)]
    fn guess(&self, own: &UnrankState<M>) -> usize {
        self.guide[own.bucket] as usize
    }

    #[inline(always)]
    fn search(&self, guess: usize, own: &UnrankState<M>) -> Hop {
        // One step without a branch leaves the search after it rare, and so well predicted.
        // SAFETY: the guide points into a list, and the search ends at its first hop, whose offset is 0.
        let hop = |at: usize| unsafe { item(&self.hops, at) };
        let mut at = guess - usize::from(hop(guess).offset > own.index);
        while hop(at).offset > own.index {
            at -= 1;
        }
        *hop(at)
    }

    #[inline(always)]
    fn hop<W: Word, B: Bits>(
        &self,
        bits: B,
        hop: Hop,
        own: &mut UnrankState<M>,
        words: &mut [W],
        first_word: usize,
    ) {
        // SAFETY: each hop was written with its action.
        let action = unsafe { item(&self.actions, hop.action as usize) };
        let (index, number) = divide(own.index - hop.offset, action.ways, action.reciprocal);
        let pieces = self.place(bits, number, action.pieces.into(), action.pool & !own.taken);
        let written = pieces >> action.first_site.into() | action.bits;
        add(&mut words[first_word + action.word as usize], written.widen());
        *own = UnrankState {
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

    /// Each stage fetches what the next one needs, while other positions take their turns.
    #[inline(always)]
    fn hop_together<W: Word, B: Bits>(&self, bits: B, indices: &[u64], words: &mut [W]) {
        let width = self.width;
        let mut lanes = [UnrankState::default(); LANES];
        let (mut guesses, mut hops) = ([0; LANES], [Hop::default(); LANES]);
        for (indices, words) in indices.chunks(LANES).zip(words.chunks_mut(LANES * width)) {
            words.fill(W::narrow(0));
            // The lanes that have more to write.
            let (mut moving, mut count) = ([0u8; LANES], 0);
            for (lane, (own, &index)) in lanes.iter_mut().zip(indices).enumerate() {
                *own = self.start(index, &mut words[lane * width..]);
                prefetch(self.guide.as_ptr().wrapping_add(own.bucket));
                moving[count % LANES] = lane as u8;
                count += usize::from(own.bucket != 0);
            }
            while count > 0 {
                let (round, all) = (moving, std::mem::take(&mut count));
                let round = &round[..all];
                for nth in 0..all + AHEAD {
                    if let Some(&lane) = round.get(nth) {
                        let guess = self.guess(&lanes[usize::from(lane) % LANES]);
                        prefetch(self.hops.as_ptr().wrapping_add(guess));
                        prefetch(self.hops.as_ptr().wrapping_add(guess).wrapping_sub(1));
                        guesses[nth % LANES] = guess;
                    }
                    let nth = nth.wrapping_sub(AHEAD);
                    if let Some(&lane) = round.get(nth) {
                        let hop =
                            self.search(guesses[nth % LANES], &lanes[usize::from(lane) % LANES]);
                        prefetch(self.actions.as_ptr().wrapping_add(hop.action as usize));
                        hops[nth % LANES] = hop;
                    }
                }
                for (&lane, &hop) in round.iter().zip(&hops) {
                    let own = &mut lanes[usize::from(lane) % LANES];
                    self.hop(bits, hop, own, words, usize::from(lane) * width);
                    prefetch(self.guide.as_ptr().wrapping_add(own.bucket));
                    moving[count % LANES] = lane;
                    count += usize::from(own.bucket != 0);
                }
            }
        }
    }
}
