//! Rank by stretches. A *stretch* is up to 62 steps that lie ahead. Each piece of the
//! representative is sent to its step, and then only the steps that got a piece are looked up, in
//! order.

use super::SpotSet;
use super::codes::{CodeList, CodeReader};
use super::prefix_table::PrefixTable;
use crate::Word;
use crate::base::cpu::{Bits, item, prefetch};
use crate::index::finding::RankResult;
use crate::index::subsets::Subsets;

/// The places after a stretch's steps: the exit to the next stretch, and where the other pieces are sent.
pub(super) const EXIT: usize = 62;
const IGNORED: usize = 63;
pub(super) const NO_STOP: u16 = (IGNORED as u16) << 8;

#[derive(Debug)]
pub(super) struct StretchTables<M> {
    /// The edge of each start, and the spots that the prefix has taken.
    pub starts: Vec<(StretchEdge, M)>,
    /// For each member and code, a code.
    pub images: Vec<u16>,
    /// For each code.
    pub spots: Vec<M>,
    /// For each stretch and code, its step, above what the label there has beside 1 for each spot.
    pub stops: Vec<u16>,
    /// For each chain and step up to `EXIT`, where the labels count from of the node that zero
    /// edges lead to. Every label is within the edges from there.
    pub jumps: Vec<u32>,
    pub edges: Vec<StretchEdge>,
    /// The first is of a position that is refused.
    pub effects: Vec<EdgeEffect<M>>,
    pub subsets: Subsets,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct StretchEdge {
    pub offset: u64,
    pub chain: u32,
    /// The label is the low byte.
    pub effect_and_label: u32,
}

/// All of an edge but its offset and its child. Many edges share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct EdgeEffect<M> {
    pub pool: M,
    pub ways: u64,
    pub pieces: u8,
    /// Whether zero edges lead from the child to the end.
    pub ends: bool,
    /// The rest is for an edge into another stretch, which is then not 0.
    pub stretch: u32,
    pub has_exit: bool,
    /// The spots that the old stretch would still have asked for, and those that the new one does.
    pub opens: M,
    pub closes: M,
}

/// A position on its way down.
#[derive(Clone, Copy, Default)]
pub(super) struct RankState<M> {
    index: u64,
    scale: u64,
    /// The steps of this stretch that have pieces and are still to come.
    steps: u64,
    /// Of the last edge.
    chain: u32,
    effect: u32,
    /// The next edge, and the label and the pieces that it should have.
    edge: usize,
    label: u32,
    pieces: M,
    occupied: M,
    /// The spots that no pool can have: taken, or asked for in this stretch.
    closed: M,
    /// The member, and the size of the class.
    class: (u32, u32),
}

/// A position's codes, and what has been sent to each step. `spots` is blank again when it is done.
#[derive(Clone, Copy)]
pub(super) struct Scratchpad<M> {
    list: CodeList,
    extras: [u8; 64],
    spots: [M; 64],
}

impl<M: SpotSet> Scratchpad<M> {
    #[inline(always)]
    pub fn blank() -> Self {
        // The edge at `EXIT` has the label 1.
        Self { list: CodeList::EMPTY, extras: [1; 64], spots: [M::zero(); 64] }
    }

    #[inline(always)]
    fn wipe(&mut self, mut steps: u64) {
        while steps != 0 {
            (self.spots[steps.trailing_zeros() as usize], steps) = (M::zero(), steps & (steps - 1));
        }
    }
}

impl<M: SpotSet> RankState<M> {
    #[inline(always)]
    pub fn is_moving(&self) -> bool {
        self.steps != 0
    }

    #[inline(always)]
    fn give_up(&mut self, pad: &mut Scratchpad<M>) {
        pad.wipe(self.steps);
        (self.steps, self.effect) = (0, 0);
    }
}

impl<M: SpotSet> StretchTables<M> {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..])
            + size_of_val(&self.images[..])
            + size_of_val(&self.stops[..])
            + size_of_val(&self.jumps[..])
            + size_of_val(&self.edges[..])
            + size_of_val(&self.effects[..])
            + self.subsets.bytes()
    }

    /// Reads a position, and takes it past the prefix.
    #[inline(always)]
    pub fn start<W: Word>(
        &self,
        reader: &CodeReader,
        prefix: &PrefixTable,
        words: &[W],
        pad: &mut Scratchpad<M>,
    ) -> RankState<M> {
        let list = &mut pad.list;
        let entry = if reader.read(words, list) { prefix.entry(list.codes()) } else { 0 };
        let (start, class) = prefix.open(entry, reader, list.codes());
        let (StretchEdge { offset, chain, effect_and_label }, closed) = self.starts[start];
        let effect = effect_and_label >> 8;
        RankState { index: offset, scale: 1, chain, effect, closed, class, ..RankState::default() }
    }

    #[inline(always)]
    fn effect(&self, own: &RankState<M>) -> &EdgeEffect<M> {
        // SAFETY: a state has 0 or an edge's effect, and each edge was written with its own.
        unsafe { item(&self.effects, own.effect as usize) }
    }

    /// Sends the pieces that are not taken to the steps of the stretch that the last edge leads into.
    #[inline(always)]
    pub fn enter(&self, own: &mut RankState<M>, pad: &mut Scratchpad<M>) {
        if own.effect == 0 {
            return;
        }
        let (effect, codes) = (self.effect(own), self.spots.len());
        let images = &self.images[own.class.0 as usize * codes..][..codes];
        let stops = &self.stops[effect.stretch as usize..][..codes];
        let (mut steps, mut occupied) = (0, M::zero());
        for &code in pad.list.codes() {
            // SAFETY: only a position that was read has an effect, and an image is a code too.
            let (spot, [step, extra]) = unsafe {
                let code = usize::from(*item(images, code.into()));
                (*item(&self.spots, code), item(stops, code).to_be_bytes())
            };
            let is_taken = spot & own.closed != M::zero();
            let step = std::hint::select_unpredictable(is_taken, IGNORED, step.into()) % 64;
            (pad.extras[step], pad.spots[step]) = (extra, pad.spots[step] | spot);
            (steps, occupied) = (steps | 1 << step, occupied | spot);
        }
        own.steps = steps & !(1 << IGNORED) | u64::from(effect.has_exit) << EXIT;
        (own.occupied, own.closed) = (occupied, own.closed | effect.closes);
        if occupied.count_ones() != u32::from(pad.list.pieces) {
            own.give_up(pad);
        }
    }

    #[inline(always)]
    pub fn prefetch_jump(&self, own: &RankState<M>) {
        let jump = own.chain as usize + own.steps.trailing_zeros() as usize;
        prefetch(self.jumps.as_ptr().wrapping_add(jump));
    }

    /// Finds the edge of the next step, which must exist.
    #[inline(always)]
    pub fn look(&self, own: &mut RankState<M>, pad: &mut Scratchpad<M>) {
        let step = own.steps.trailing_zeros() as usize % 64;
        own.pieces = std::mem::take(&mut pad.spots[step]);
        own.label = own.pieces.count_ones() + u32::from(pad.extras[step]);
        // SAFETY: every chain has a jump for each step up to `EXIT`.
        let base = unsafe { *item(&self.jumps, own.chain as usize + step) };
        own.edge = base as usize + own.label as usize;
        prefetch(self.edges.as_ptr().wrapping_add(own.edge));
    }

    /// Takes the edge that `look` has found.
    #[inline(always)]
    pub fn follow<B: Bits>(&self, bits: B, own: &mut RankState<M>, pad: &mut Scratchpad<M>) {
        // SAFETY: the edges are padded for any label.
        let edge = unsafe { item(&self.edges, own.edge) };
        (own.chain, own.effect) = (edge.chain, edge.effect_and_label >> 8);
        own.steps &= own.steps.wrapping_sub(1);
        let (effect, pieces) = (self.effect(own), own.pieces);
        if edge.effect_and_label % 256 != own.label
            || pieces.count_ones() != u32::from(effect.pieces)
        {
            return own.give_up(pad);
        }
        let number = self.placement(bits, pieces, effect.pool & !own.closed, effect.pieces);
        // The arithmetic can wrap only for a position that is refused later.
        own.index =
            own.index.wrapping_add(own.scale.wrapping_mul(edge.offset.wrapping_add(number)));
        own.scale = own.scale.wrapping_mul(effect.ways);
        if effect.stretch == 0 {
            own.closed = own.closed | pieces;
        } else {
            own.closed = own.closed & !effect.opens | pieces;
            pad.wipe(own.steps);
            self.enter(own, pad);
        }
    }

    #[inline(always)]
    fn placement<B: Bits>(&self, bits: B, pieces: M, open: M, count: u8) -> u64 {
        if M::BITS == 64 {
            let chosen = bits.extract(pieces.widen() as u64, open.widen() as u64);
            return self.subsets.rank_mask(chosen, count.into());
        }
        let (mut rest, open, mut number) = ((pieces & open).widen(), open.widen(), 0u64);
        for nth in 1..=rest.count_ones() as usize {
            let below = (open & (rest - 1) & !rest).count_ones();
            number = number.wrapping_add(self.subsets.binomial(below, nth));
            rest &= rest - 1;
        }
        number
    }

    /// A piece that no step has claimed stands where it may not, or is one too many.
    #[inline(always)]
    pub fn finding<F: RankResult>(&self, own: &RankState<M>) -> F {
        let is_member = self.effect(own).ends & (own.occupied & !own.closed == M::zero());
        std::hint::select_unpredictable(is_member, F::new(own.index, || own.class), F::OUTSIDE)
    }
}
