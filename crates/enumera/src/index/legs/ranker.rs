//! Rank by legs. A *leg* is up to 62 steps that lie ahead. Each piece of the representative is sent
//! to its step, and then only the steps that got a piece are looked up, in order.

use super::codes::{CodeList, CodeReader};
use super::openers::Openers;
use super::{LANES, SpotSet};
use crate::base::integer::Word;
use crate::index::Cpu;
use crate::index::cpu::{Bits, Job, prefetch};
use crate::index::finding::Finding;
use crate::index::subsets::Subsets;

/// The places after a leg's steps: the way into the next leg, and where the other pieces are sent.
pub(super) const EXIT: usize = 62;
pub(super) const IGNORED: usize = 63;

#[derive(Debug)]
pub(in crate::index) struct LegRanker<M> {
    pub(super) width: usize,
    pub(super) reader: CodeReader,
    pub(super) openers: Openers,
    /// The edge of each start, and the spots that the openers have taken.
    pub(super) starts: Vec<(LegEdge, M)>,
    /// For each member and code.
    pub(super) images: Vec<u16>,
    /// For each code.
    pub(super) spots: Vec<M>,
    /// For each leg and code, its step and what it adds to the label there.
    pub(super) stops: Vec<[u8; 2]>,
    /// For each chain and step, where the edges are of the node that zero edges lead to.
    pub(super) jumps: Vec<u32>,
    pub(super) edges: Vec<LegEdge>,
    pub(super) effects: Vec<Effect<M>>,
    /// The most pieces of one step.
    pub(super) most: u32,
    pub(super) subsets: Subsets,
    pub(super) cpu: Cpu,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct LegEdge {
    pub offset: u64,
    pub chain: u32,
    /// The label is the low byte.
    pub effect_and_label: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Effect<M> {
    pub pool: M,
    pub ways: u64,
    pub pieces: u8,
    /// Whether zero edges lead from the child to the end.
    pub ends: bool,
    /// The rest is for an edge into another leg, which is then not 0.
    pub leg: u32,
    pub has_exit: bool,
    /// The spots that the old leg would still have asked for, and those that the new one does.
    pub opens: M,
    pub closes: M,
}

/// A position on its way down.
#[derive(Clone, Copy, Default)]
struct Traveller<M> {
    index: u64,
    scale: u64,
    /// The steps of this leg that have pieces and are still to come.
    steps: u64,
    chain: u32,
    is_member: bool,
    occupied: M,
    /// The spots that no pool can have: taken, or asked for in this leg.
    closed: M,
    /// The member, and the size of the class.
    class: (u32, u32),
}

/// What has been sent to each step. It is blank again when a position is done.
#[derive(Clone, Copy)]
struct Slate<M> {
    labels: [u8; 64],
    spots: [M; 64],
}

impl<M: SpotSet> Slate<M> {
    #[inline(always)]
    fn blank() -> Self {
        Self { labels: [0; 64], spots: [M::zero(); 64] }
    }

    #[inline(always)]
    fn wipe(&mut self, mut steps: u64) {
        while steps != 0 {
            let step = steps.trailing_zeros() as usize;
            (self.labels[step], self.spots[step], steps) = (0, M::zero(), steps & (steps - 1));
        }
    }
}

impl<M: SpotSet> LegRanker<M> {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..])
            + size_of_val(&self.images[..])
            + size_of_val(&self.stops[..])
            + size_of_val(&self.jumps[..])
            + size_of_val(&self.edges[..])
            + size_of_val(&self.effects[..])
            + self.openers.bytes()
            + self.subsets.bytes()
    }

    #[inline]
    pub fn find<W: Word, F: Finding>(&self, words: &[W], found: &mut [F]) {
        if found.len() < LANES / 2 {
            let positions = found.iter_mut().zip(words.chunks_exact(self.width));
            return positions.for_each(|(found, words)| *found = self.find_one(words));
        }
        self.cpu.run(Travel { ranker: self, words, found });
    }

    #[inline]
    pub fn find_one<W: Word, F: Finding>(&self, words: &[W]) -> F {
        let mut found = F::OUTSIDE;
        self.cpu.run(TravelAlone { ranker: self, words, found: &mut found });
        found
    }

    /// Reads a position, and gives its entry among the openers.
    #[inline(always)]
    fn read<W: Word>(&self, words: &[W], list: &mut CodeList) -> u32 {
        if self.reader.read(words, list) { self.openers.entry(list.codes()) } else { 0 }
    }

    #[inline(always)]
    fn start(&self, entry: u32, list: &CodeList, slate: &mut Slate<M>) -> Traveller<M> {
        if entry == 0 {
            return Traveller::default();
        }
        let (start, class) = self.openers.open(entry, &self.reader, list.codes());
        let (edge, taken) = self.starts[start];
        let effect = &self.effects[(edge.effect_and_label >> 8) as usize];
        let mut own = Traveller {
            index: edge.offset,
            scale: 1,
            chain: edge.chain,
            is_member: effect.ends,
            closed: taken,
            class,
            ..Traveller::default()
        };
        self.enter(&mut own, effect, list, slate);
        own
    }

    /// Sends the pieces that are not taken to the steps of a new leg.
    #[inline(always)]
    fn enter(
        &self,
        own: &mut Traveller<M>,
        effect: &Effect<M>,
        list: &CodeList,
        slate: &mut Slate<M>,
    ) {
        let codes = self.spots.len();
        let images = &self.images[own.class.0 as usize * codes..][..codes];
        let stops = &self.stops[effect.leg as usize..][..codes];
        let (mut steps, mut occupied, mut shared) = (0, M::zero(), M::zero());
        for &code in list.codes() {
            let code = images[code as usize] as usize;
            let (spot, [step, label]) = (self.spots[code], stops[code]);
            (shared, occupied) = (shared | occupied & spot, occupied | spot);
            let is_taken = spot & own.closed != M::zero();
            let step = std::hint::select_unpredictable(is_taken, IGNORED, step as usize % 64);
            slate.labels[step] = slate.labels[step].wrapping_add(label);
            slate.spots[step] = slate.spots[step] | spot;
            steps |= 1 << step;
        }
        slate.labels[EXIT] = 1;
        own.steps = steps & !(1 << IGNORED) | u64::from(effect.has_exit) << EXIT;
        (own.occupied, own.closed) = (occupied, own.closed | effect.closes);
        if shared != M::zero() {
            own.give_up(slate);
        }
    }

    /// Where the edge of the next step is.
    #[inline(always)]
    fn look(&self, own: &Traveller<M>, slate: &Slate<M>) -> usize {
        let step = own.steps.trailing_zeros() as usize % 64;
        self.jumps[own.chain as usize + step] as usize + slate.labels[step] as usize
    }

    #[inline(always)]
    fn follow<B: Bits>(
        &self,
        bits: B,
        edge: usize,
        own: &mut Traveller<M>,
        list: &CodeList,
        slate: &mut Slate<M>,
    ) {
        let step = own.steps.trailing_zeros() as usize % 64;
        let (label, pieces) = (slate.labels[step], slate.spots[step]);
        (slate.labels[step], slate.spots[step]) = (0, M::zero());
        own.steps &= own.steps.wrapping_sub(1);
        let edge = &self.edges[edge];
        let effect = &self.effects[(edge.effect_and_label >> 8) as usize];
        if edge.effect_and_label as u8 != label || pieces.count_ones() != u32::from(effect.pieces) {
            return own.give_up(slate);
        }
        let number = self.placement(bits, pieces, effect.pool & !own.closed);
        // The arithmetic can wrap only for a position that is refused later.
        own.index =
            own.index.wrapping_add(own.scale.wrapping_mul(edge.offset.wrapping_add(number)));
        own.scale = own.scale.wrapping_mul(effect.ways);
        (own.chain, own.is_member) = (edge.chain, effect.ends);
        if effect.leg == 0 {
            own.closed = own.closed | pieces;
        } else {
            own.closed = own.closed & !effect.opens | pieces;
            slate.wipe(own.steps);
            self.enter(own, effect, list, slate);
        }
    }

    #[inline(always)]
    fn placement<B: Bits>(&self, bits: B, pieces: M, open: M) -> u64 {
        if M::BITS == 64 {
            let chosen = bits.extract(pieces.widen() as u64, open.widen() as u64);
            return self.subsets.rank_mask(chosen, self.most);
        }
        let (mut rest, open, mut number) = ((pieces & open).widen(), open.widen(), 0u64);
        for nth in 1..=rest.count_ones() as usize {
            let below = (open & (rest - 1) & !rest).count_ones();
            number = number.wrapping_add(self.subsets.binomial(below, nth));
            rest &= rest - 1;
        }
        number
    }
}

impl<M: SpotSet> Traveller<M> {
    #[inline(always)]
    fn give_up(&mut self, slate: &mut Slate<M>) {
        slate.wipe(self.steps);
        (self.steps, self.is_member) = (0, false);
    }

    /// A piece that no step has claimed stands where it may not, or is one too many.
    #[inline(always)]
    fn finding<F: Finding>(&self) -> F {
        let is_member = self.is_member & (self.occupied & !self.closed == M::zero());
        std::hint::select_unpredictable(is_member, F::new(self.index, || self.class), F::OUTSIDE)
    }
}

struct Travel<'a, M, W, F> {
    ranker: &'a LegRanker<M>,
    words: &'a [W],
    found: &'a mut [F],
}

impl<M: SpotSet, W: Word, F: Finding> Job for Travel<'_, M, W, F> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { ranker, words, found } = self;
        let (mut lists, mut slates) = ([CodeList::EMPTY; LANES], [Slate::blank(); LANES]);
        let mut travellers = [Traveller::default(); LANES];
        let (mut entries, mut edges, mut moving) = ([0; LANES], [0; LANES], [0; LANES]);
        for (words, found) in words.chunks(LANES * ranker.width).zip(found.chunks_mut(LANES)) {
            for (lane, words) in (0..LANES).zip(words.chunks_exact(ranker.width)) {
                entries[lane] = ranker.read(words, &mut lists[lane]);
            }
            let mut count = 0;
            for lane in 0..found.len().min(LANES) {
                travellers[lane] = ranker.start(entries[lane], &lists[lane], &mut slates[lane]);
                moving[count % LANES] = lane;
                count += usize::from(travellers[lane].steps != 0);
            }
            while count > 0 {
                for at in 0..count.min(LANES) {
                    let lane = moving[at] % LANES;
                    edges[at] = ranker.look(&travellers[lane], &slates[lane]);
                    prefetch(ranker.edges.as_ptr().wrapping_add(edges[at]));
                }
                for at in 0..std::mem::take(&mut count).min(LANES) {
                    let lane = moving[at] % LANES;
                    let own = &mut travellers[lane];
                    ranker.follow(bits, edges[at], own, &lists[lane], &mut slates[lane]);
                    moving[count % LANES] = lane;
                    count += usize::from(own.steps != 0);
                }
            }
            found.iter_mut().zip(&travellers).for_each(|(found, own)| *found = own.finding());
        }
    }
}

struct TravelAlone<'a, M, W, F> {
    ranker: &'a LegRanker<M>,
    words: &'a [W],
    found: &'a mut F,
}

impl<M: SpotSet, W: Word, F: Finding> Job for TravelAlone<'_, M, W, F> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { ranker, words, found } = self;
        let (mut list, mut slate) = (CodeList::EMPTY, Slate::blank());
        let entry = ranker.read(words, &mut list);
        let mut own = ranker.start(entry, &list, &mut slate);
        while own.steps != 0 {
            ranker.follow(bits, ranker.look(&own, &slate), &mut own, &list, &mut slate);
        }
        *found = own.finding();
    }
}
