//! Unrank by runs: a guide table finds the path, whose answers are a ready-made pattern of bits,
//! and whose pool steps are a short list of placements.

use crate::Word;
use crate::base::cpu::{Bits, Cpu, item, with_bits};
use crate::index::bitboards::add;
use crate::index::guide::GuideEntry;
use crate::index::subsets::{LISTED_MASKS, Masks, divide, high_product};

/// How many positions descend side by side, so that their lookups overlap.
pub(super) const LANES: usize = 16;
/// The part of a pattern that holds the spots asked for, in a plan with pools.
pub(super) const TAKEN: usize = 3;

#[derive(Debug)]
pub struct Unranker {
    pub(super) width: usize,
    pub(super) runs: Vec<UnrankRun>,
    pub(super) root: GuideEntry,
    pub(super) fields: Vec<Field>,
    pub(super) placements: Vec<UnrankPlacement>,
    pub(super) masks: Masks,
    /// Every choice of sites is listed, and the count times any `ways` is below 2^63, so that
    /// multiplying by `2^63 / ways`, rounded up, divides exactly.
    pub(super) is_small: bool,
    pub(super) cpu: Cpu,
}

#[derive(Debug, Default)]
pub(super) struct UnrankRun {
    /// For the high bits of an index at an entry, the first edge that can hold it.
    pub guide: Vec<u32>,
    /// Each entry's edges in order, then one that no index reaches.
    pub edges: Vec<UnrankEdge>,
    pub patterns: Vec<Pattern>,
    /// Numbers of placements, in lists that are all padded to one length so that no branch
    /// depends on the path.
    pub lists: Vec<u16>,
    pub list_length: usize,
}

/// A path through a run: its first index, where it leads, and the numbers of what it writes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct UnrankEdge {
    pub offset: u64,
    pub exit: GuideEntry,
    pub pattern: u16,
    pub list: u16,
}

/// The bits that answers set, in all words, packed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(32))]
pub(super) struct Pattern(pub [u64; 4]);

/// Where a word is in a pattern.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub word: usize,
    pub part: usize,
    pub rotation: u32,
    pub mask: u64,
}

/// So many pieces on one pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct UnrankPlacement {
    pub pool: u64,
    pub ways: u64,
    /// `u64::MAX / ways`.
    pub reciprocal: u64,
    pub pieces: u32,
    pub word: u16,
    pub first_site: u16,
}

impl Unranker {
    pub fn bytes(&self) -> usize {
        let run = |run: &UnrankRun| {
            size_of_val(&run.guide[..])
                + size_of_val(&run.edges[..])
                + size_of_val(&run.patterns[..])
                + size_of_val(&run.lists[..])
        };
        self.runs.iter().map(run).sum::<usize>()
            + size_of_val(&self.placements[..])
            + self.masks.bytes()
    }

    /// Each index is below the count, and `W` is wide enough.
    #[inline]
    pub fn unrank<W: Word>(&self, indices: &[u64], words: &mut [W]) {
        with_bits!(self.cpu, |bits| {
            let (batches, rest) = indices.as_chunks::<LANES>();
            let (words, rest_words) = words.split_at_mut(batches.len() * LANES * self.width);
            for (batch, words) in batches.iter().zip(words.chunks_exact_mut(LANES * self.width)) {
                self.descend(bits, *batch, words);
            }
            for (&index, words) in rest.iter().zip(rest_words.chunks_exact_mut(self.width)) {
                self.unrank_one(index, words);
            }
        })
    }

    #[inline]
    pub fn unrank_one<W: Word>(&self, index: u64, words: &mut [W]) {
        with_bits!(self.cpu, |bits| self.descend(bits, [index], words))
    }

    #[inline(always)]
    fn descend<const N: usize, W: Word, B: Bits>(
        &self,
        bits: B,
        mut indices: [u64; N],
        words: &mut [W],
    ) {
        words.fill(W::narrow(0));
        let mut entries = [self.root; N];
        let mut answers = [Pattern::default(); N];
        let mut placed = [0; N];
        let mut lists = [0; N];
        for run in &self.runs {
            let guesses: [_; N] =
                std::array::from_fn(|lane| run.guess(entries[lane], indices[lane]));
            for lane in 0..N {
                let edge = run.find(guesses[lane], indices[lane]);
                let pattern = &run.patterns[edge.pattern as usize].0;
                answers[lane].0 = std::array::from_fn(|part| answers[lane].0[part] | pattern[part]);
                (entries[lane], lists[lane]) = (edge.exit, edge.list as usize);
                indices[lane] -= edge.offset;
            }
            if run.list_length == 0 {
                continue;
            }
            for lane in 0..N {
                let words = &mut words[lane * self.width..][..self.width];
                let list = &run.lists[lists[lane] * run.list_length..][..run.list_length];
                let state = (indices[lane], placed[lane] | answers[lane].0[TAKEN]);
                (indices[lane], placed[lane]) = if self.is_small {
                    self.place::<true, W, B>(bits, list, state, words)
                } else {
                    self.place::<false, W, B>(bits, list, state, words)
                };
            }
        }
        let words = &mut words[..N * self.width];
        for &Field { word, part, rotation, mask } in &self.fields {
            for (lane, answers) in answers.iter().enumerate() {
                // SAFETY: a field's word is below the width.
                let word = unsafe { words.get_unchecked_mut(lane * self.width + word) };
                add(word, (answers.0[part % 4].rotate_right(rotation) & mask).into());
            }
        }
    }

    /// Gives the index and the taken spots after the placements.
    #[inline(always)]
    fn place<const IS_SMALL: bool, W: Word, B: Bits>(
        &self,
        bits: B,
        list: &[u16],
        (mut index, mut taken): (u64, u64),
        words: &mut [W],
    ) -> (u64, u64) {
        let (placements, listed) = (&self.placements[..], self.masks.listed());
        for &placement in list {
            // SAFETY: each list was written with its placements.
            let placement = unsafe { item(placements, placement.into()) };
            let chosen = if IS_SMALL {
                let quotient = high_product(2 * index, (placement.reciprocal >> 1) + 1);
                let number = std::mem::replace(&mut index, quotient) - quotient * placement.ways;
                // SAFETY: masks are listed for as many pieces as any placement has.
                let masks = unsafe { item(listed, placement.pieces as usize) };
                masks[number as usize % LISTED_MASKS]
            } else {
                let number;
                (index, number) = divide(index, placement.ways, placement.reciprocal);
                self.masks.get(number, placement.pieces as usize)
            };
            let pieces = bits.deposit(chosen, placement.pool & !taken);
            taken |= pieces;
            // SAFETY: a placement's word is below the width, which `words` has.
            let word = unsafe { words.get_unchecked_mut(usize::from(placement.word)) };
            add(word, (pieces >> placement.first_site).into());
        }
        (index, taken)
    }
}

impl UnrankRun {
    #[inline(always)]
    fn guess(&self, entry: GuideEntry, index: u64) -> usize {
        let edge = self.guide[entry.bucket(index)] as usize;
        // One step without a branch leaves the search after it rare, and so well predicted.
        edge + usize::from(self.edges[edge + 1].offset <= index)
    }

    #[inline(always)]
    fn find(&self, mut edge: usize, index: u64) -> &UnrankEdge {
        while self.edges[edge + 1].offset <= index {
            edge += 1;
        }
        &self.edges[edge]
    }
}
