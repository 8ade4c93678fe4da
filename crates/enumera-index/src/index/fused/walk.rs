//! The fused diagram for rank: from an entry and a key straight to the edge.
//!
//! Most keys of most entries have no edge, so the entries' rows are slid into one another (row
//! displacement). An edge
//! holds its key, and since no two rows start at one place, that tells whose it is.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::digits::{Digit, sparse_first};
use super::{MOST_BYTES, runs};
use crate::base::cpu::prefetch;
use crate::index::pages::on_large_pages;
use crate::index::source::Source;

#[derive(Debug)]
pub struct Walk {
    edges: Vec<RankEdge>,
    /// Every edge's ways to place its pieces.
    factors: Vec<u64>,
    root: u32,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct RankEdge {
    offset: u64,
    /// Where the next row starts.
    exit: u32,
    key: u16,
    factor: u16,
}

const VACANT: RankEdge = RankEdge { offset: 0, exit: 0, key: u16::MAX, factor: 0 };

/// A position on its way down.
#[derive(Clone, Copy)]
pub(super) struct WalkState {
    pub index: u64,
    scale: u64,
    row: u32,
}

impl Walk {
    /// `None` if some path takes other steps than `digits`, or the table would be too large. Under
    /// a symmetry the order of an orbit's sites depends on the stabiliser, and so does a key's.
    pub(super) fn new(source: Source, runs: &[runs::Run], digits: &[Digit]) -> Option<Self> {
        let in_any_order = !source.has_pools();
        let mut walk = Self { edges: Vec::new(), factors: Vec::new(), root: 0 };
        let mut factors = IndexSet::from([1]);
        let mut exits = FxHashMap::default();
        for run in runs.iter().rev() {
            let digits = &digits[run.steps.clone()];
            let numbers = source.canonical.map(|_| sparse_first(digits));
            let mut rows = FxHashMap::default();
            for &entry in &run.entries {
                let mut row = Vec::new();
                runs::paths(source.tables, entry, digits.len(), |path| {
                    let mut key = (path.labels.len() == digits.len()).then_some(0)?;
                    for (step, &(node, label)) in path.labels.iter().enumerate() {
                        let own = if in_any_order { digits } else { &digits[step..=step] };
                        let digit = match source.canonical {
                            Some(_) => &digits[step],
                            None => own.iter().find(|digit| digit.action == node.action_number)?,
                        };
                        let label =
                            node.site().map_or(Some(label), |site| source.digit_of(site, label))?;
                        key += label as u16 * digit.stride;
                    }
                    let key = numbers.as_ref().map_or(key, |numbers| numbers[key as usize]);
                    let factor = factors.insert_full(path.ways).0.try_into().ok()?;
                    let exit = exits.get(&path.exit).copied().unwrap_or(0);
                    row.push(RankEdge { offset: path.offset, exit, key, factor });
                    Some(())
                })?;
                rows.insert(entry, walk.add_row(&row)?);
            }
            exits = rows;
        }
        // A key without an edge leads into some other row, or past the last.
        let keys =
            runs.iter().map(|run| digits[run.steps.clone()].iter().map(|d| d.radix).product());
        walk.edges.resize(walk.root as usize + keys.fold(1, u32::max) as usize, VACANT);
        walk.edges = on_large_pages(walk.edges);
        walk.factors = factors.into_iter().collect();
        Some(walk)
    }

    /// Until the root's row is added, `root` is where the last one starts.
    fn add_row(&mut self, row: &[RankEdge]) -> Option<u32> {
        let is_free = |at: usize| self.edges.get(at).is_none_or(|edge| edge.key == VACANT.key);
        let fits = |start: &usize| row.iter().all(|edge| is_free(start + edge.key as usize));
        let start = (self.root as usize + 1..MOST_BYTES / 2 / size_of::<RankEdge>()).find(fits)?;
        for edge in row {
            let at = start + edge.key as usize;
            self.edges.resize(self.edges.len().max(at + 1), VACANT);
            self.edges[at] = *edge;
        }
        self.root = start as u32;
        Some(self.root)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.edges[..]) + size_of_val(&self.factors[..])
    }

    /// `number` is the position's among those with its labels.
    #[inline(always)]
    pub(super) fn start(&self, number: u64) -> WalkState {
        WalkState { index: number, scale: 1, row: self.root }
    }

    /// Takes a step with each key, and fetches the edge for the next.
    #[inline(always)]
    pub(super) fn step_all<const HAS_POOLS: bool, const N: usize>(
        &self,
        walkers: &mut [WalkState; N],
        [keys, next]: [&[u16; N]; 2],
        strays: &mut [u16; N],
    ) {
        for (lane, walker) in walkers.iter_mut().enumerate() {
            strays[lane] |= self.step::<HAS_POOLS>(walker, keys[lane]);
            if N > 1 {
                prefetch(
                    self.edges.as_ptr().wrapping_add((walker.row + u32::from(next[lane])) as usize),
                );
            }
        }
    }

    /// Gives 0 if the key has an edge. The arithmetic can wrap only after one that has none.
    #[inline(always)]
    pub(super) fn step<const HAS_POOLS: bool>(&self, walker: &mut WalkState, key: u16) -> u16 {
        let edge = &self.edges[(walker.row + u32::from(key)) as usize];
        walker.row = edge.exit;
        if HAS_POOLS {
            walker.index = walker.index.wrapping_add(walker.scale.wrapping_mul(edge.offset));
            walker.scale = walker.scale.wrapping_mul(self.factors[edge.factor as usize]);
        } else {
            walker.index = walker.index.wrapping_add(edge.offset);
        }
        edge.key ^ key
    }
}
