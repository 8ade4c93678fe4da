//! The moves of a batch of positions, and the trait of all that generates them.

use crate::Result;
use crate::score::Verdict;

/// The most positions that are expanded at once.
pub const BATCH: usize = 256;

/// One bit for each position of a batch.
pub type Lanes = [u64; BATCH / 64];

/// Four words of a packed position.
pub type Quad = [u64; 4];

/// A move, apart from the position at its other end.
#[derive(Clone, Copy)]
pub struct Link {
    /// The position's place in the batch.
    pub source: u16,
    /// Whether the same player is to move at both ends.
    pub again: bool,
    /// The entry of `[moves]`.
    pub entry: u32,
}

/// A position's result, which may hang on whether any of its moves proves legal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    /// `None` if play goes on.
    pub with_moves: Option<Verdict>,
    pub when_stuck: Verdict,
}

impl Ending {
    pub const OPEN: Ending = Ending { with_moves: None, when_stuck: Verdict::Draw };

    #[inline]
    pub fn verdict(self, has_moves: bool) -> Option<Verdict> {
        if has_moves { self.with_moves } else { Some(self.when_stuck) }
    }
}

#[derive(Default)]
pub struct Expansion {
    /// The position at the other end of each link, end to end. They may repeat.
    pub words: Vec<u64>,
    pub links: Vec<Link>,
    /// One for each position, when going forward.
    pub endings: Vec<Ending>,
    /// One for each link, after [`Mover::foresee`]: the result at its end, if the game is over there.
    pub outcomes: Vec<Option<Verdict>>,
    pub scratch: CircuitScratch,
}

/// What a circuit keeps from one batch to the next.
#[derive(Default)]
pub struct CircuitScratch {
    pub registers: Registers,
    pub sources: Vec<Quad>,
    pub ends: MoveEnds,
    /// Going back: for how many batches finished games are not looked for, as they have been rare.
    pub rest: u32,
}

#[derive(Default)]
pub struct Registers {
    pub values: Vec<u64>,
    pub groups: Vec<u32>,
    pub outputs: Vec<Lanes>,
}

/// The positions that ways lead to.
#[derive(Default)]
pub struct MoveEnds {
    pub packed: Vec<Quad>,
    /// For each, its way times [`BATCH`], plus its source.
    pub labels: Vec<u32>,
    /// The words of the guards that are not 0, each with the label of its lowest bit.
    pub parts: Vec<(u64, u32)>,
}

impl Expansion {
    pub fn clear(&mut self) {
        self.words.clear();
        self.links.clear();
        self.endings.clear();
    }
}

pub trait Mover: Send + Sync {
    /// The moves of at most [`BATCH`] positions in play. Unless `judges_rules`, some may leave the
    /// space, for a rank to find out.
    fn forward(&self, positions: &[u64], judges_rules: bool, out: &mut Expansion) -> Result<()>;

    /// The moves that lead to these positions. Some may start outside play, or where it is over.
    /// False if this mover cannot go back.
    fn backward(&self, _positions: &[u64], _out: &mut Expansion) -> bool {
        false
    }

    /// Whether [`foresee`](Self::foresee) tells of every win and loss at distance 0.
    fn foresees(&self) -> bool {
        false
    }

    /// Fills the outcomes of the links that [`forward`](Self::forward) has just made.
    fn foresee(&self, _out: &mut Expansion) {}
}

/// Finds the links of a batch that lead from one position to one target.
#[derive(Default)]
pub struct Repeats {
    /// For each position, a bit for the hash of each target so far. Most links need no more.
    filters: Vec<[u64; 8]>,
    /// The latest link of each chain, and for each link the one before it. A position has two to the
    /// power of `bits` chains, so that one with hundreds of moves still has short ones.
    latest: Vec<u32>,
    earlier: Vec<u32>,
    bits: u32,
}

impl Repeats {
    pub fn start(&mut self, positions: usize, links: usize) {
        self.filters.clear();
        self.filters.resize(positions, [0; 8]);
        self.latest.clear();
        self.bits = (links / (16 * positions).max(1)).next_power_of_two().ilog2();
        self.latest.resize(positions << self.bits, u32::MAX);
        self.earlier.resize(self.earlier.len().max(links), 0);
    }

    /// The word and the bit of a target in the filter, and its chain.
    #[inline(always)]
    fn places(&self, source: usize, target: u64) -> (usize, u64, usize) {
        let hash = target.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (bit, chain) = ((hash >> 55) as usize, (hash >> 32) as usize & ((1 << self.bits) - 1));
        (bit / 64, 1 << (bit % 64), source << self.bits | chain)
    }

    /// The links of a position that were noted and may have this target.
    #[inline(always)]
    pub fn suspects(&self, source: usize, target: u64) -> impl Iterator<Item = usize> {
        let (word, bit, chain) = self.places(source, target);
        let mut next =
            if self.filters[source][word] & bit != 0 { self.latest[chain] } else { u32::MAX };
        std::iter::from_fn(move || {
            let link = (next != u32::MAX).then_some(next as usize)?;
            next = self.earlier[link];
            Some(link)
        })
    }

    #[inline(always)]
    pub fn note(&mut self, link: usize, source: usize, target: u64) {
        let (word, bit, chain) = self.places(source, target);
        self.filters[source][word] |= bit;
        self.earlier[link] = std::mem::replace(&mut self.latest[chain], link as u32);
    }
}

#[inline(always)]
pub fn lanes_of(lanes: Lanes) -> impl Iterator<Item = usize> {
    (0..lanes.len()).flat_map(move |part| {
        crate::model::words::ones(lanes[part]).map(move |bit| 64 * part + bit)
    })
}

#[inline(always)]
pub fn first_lanes(count: usize) -> Lanes {
    std::array::from_fn(|part| {
        u64::MAX.unbounded_shr((64 * part + 64).saturating_sub(count) as u32)
    })
}
