//! The moves of a batch of positions, and the trait of all that generates them.

use super::score::Verdict;
use crate::Result;

/// The most positions that are expanded at once.
pub(super) const BATCH: usize = 256;

/// One bit for each position of a batch.
pub(super) type Lanes = [u64; BATCH / 64];

/// A move, apart from the position at its other end.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The position's place in the batch.
    pub source: u16,
    /// Whether the same player is to move at both ends.
    pub again: bool,
    /// The entry of `[moves]`.
    pub entry: u32,
}

/// A position's result, which may hang on whether any of its moves proves legal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Ending {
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
pub(super) struct Expansion {
    /// The position at the other end of each link, end to end. They may repeat.
    pub words: Vec<u64>,
    pub links: Vec<Link>,
    /// One for each position, when going forward.
    pub endings: Vec<Ending>,
    pub registers: Vec<Lanes>,
}

impl Expansion {
    pub fn clear(&mut self) {
        self.words.clear();
        self.links.clear();
        self.endings.clear();
    }
}

pub(super) trait Mover: Send + Sync {
    /// The moves of at most [`BATCH`] positions in play. Unless `judges_rules`, some may leave the
    /// space, for a rank to find out.
    fn forward(&self, positions: &[u64], judges_rules: bool, out: &mut Expansion) -> Result<()>;

    /// The moves that lead to these positions. Some may start outside play, or where it is over.
    /// False if this mover cannot go back.
    fn backward(&self, _positions: &[u64], _out: &mut Expansion) -> bool {
        false
    }
}

/// Finds the links of a batch that lead from one position to one target.
#[derive(Default)]
pub(super) struct Repeats {
    /// For each position, a bit for the hash of each target so far. Most links need no more.
    filters: Vec<[u64; 4]>,
    /// For each position its latest link, and for each link the one before it.
    latest: Vec<u32>,
    earlier: Vec<u32>,
}

impl Repeats {
    pub fn start(&mut self, positions: usize, links: usize) {
        self.filters.clear();
        self.filters.resize(positions, [0; 4]);
        self.latest.clear();
        self.latest.resize(positions, u32::MAX);
        self.earlier.resize(self.earlier.len().max(links), 0);
    }

    #[inline(always)]
    fn bit(target: u64) -> (usize, u64) {
        let hash = (target.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize;
        (hash / 64, 1 << (hash % 64))
    }

    /// The links of a position that were noted and may have this target.
    #[inline(always)]
    pub fn suspects(&self, source: usize, target: u64) -> impl Iterator<Item = usize> {
        let (word, bit) = Self::bit(target);
        let mut next =
            if self.filters[source][word] & bit != 0 { self.latest[source] } else { u32::MAX };
        std::iter::from_fn(move || {
            let link = (next != u32::MAX).then_some(next as usize)?;
            next = self.earlier[link];
            Some(link)
        })
    }

    #[inline(always)]
    pub fn note(&mut self, link: usize, source: usize, target: u64) {
        let (word, bit) = Self::bit(target);
        self.filters[source][word] |= bit;
        self.earlier[link] = std::mem::replace(&mut self.latest[source], link as u32);
    }
}

#[inline(always)]
pub(super) fn lanes_of(lanes: Lanes) -> impl Iterator<Item = usize> {
    (0..lanes.len())
        .flat_map(move |part| super::words::ones(lanes[part]).map(move |bit| 64 * part + bit))
}
