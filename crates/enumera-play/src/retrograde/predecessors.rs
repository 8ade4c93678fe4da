//! The moves of a game, listed by where they lead.
//!
//! With the list, going back needs no moves and no ranks, which are most of its work. A mover that
//! cannot go back would otherwise have to look at all open positions again in every ply.

use std::ops::Range;

use rayon::prelude::*;

use crate::base::cpu::prefetch;

/// The numbers whose predecessors are sorted together, and those among them that are searched together.
pub const BUCKET: u64 = 1 << 16;
const GROUP: usize = 16;
const PAGE: usize = 256;

/// A move: its target within the bucket, and its source doubled, plus 1 if the turn stays.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(2))]
struct Listed {
    target: u16,
    source: u32,
}

/// It grows by pages, since doubling would waste a third of a large list.
#[derive(Default)]
struct Bucket {
    #[expect(clippy::vec_box, reason = "a page stays where it is while the list grows")]
    pages: Vec<Box<[Listed; PAGE]>>,
    len: usize,
    /// Once it is sorted: where each group's moves start.
    starts: Vec<u32>,
}

/// The moves that one thread has come across. Each pair of numbers stands once.
#[derive(Default)]
pub struct MoveLog {
    buckets: Vec<Bucket>,
    pages: usize,
}

pub struct Predecessors(MoveLog);

impl Bucket {
    #[inline(always)]
    fn get(&self, at: usize) -> Listed {
        self.pages[at / PAGE][at % PAGE]
    }

    /// Puts the moves of several in one, in the order of their targets.
    fn merge(parts: Vec<Bucket>) -> Bucket {
        let (mut moves, mut pages) = (Vec::new(), Vec::new());
        for mut part in parts {
            moves.extend(part.pages.iter().flat_map(|page| &page[..]).take(part.len));
            pages.append(&mut part.pages);
        }
        let last = moves.iter().map(|made: &Listed| usize::from(made.target) + 1).max();
        let mut places = vec![0u32; last.unwrap_or(0).next_multiple_of(GROUP) + 1];
        moves.iter().for_each(|made| places[usize::from(made.target)] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        let starts = places.iter().step_by(GROUP).copied().collect();
        pages.truncate(moves.len().div_ceil(PAGE));
        for made in &moves {
            let place = &mut places[usize::from(made.target)];
            pages[*place as usize / PAGE][*place as usize % PAGE] = *made;
            *place += 1;
        }
        Bucket { pages, len: moves.len(), starts }
    }
}

impl MoveLog {
    /// Sources take 31 bits. A bucket's moves are counted in 32, which so few moves cannot pass.
    pub const MOST_NUMBERS: u64 = 1 << 31;
    pub const MOST_BYTES: u64 = u32::MAX as u64 * size_of::<Listed>() as u64;

    #[inline(always)]
    pub fn add(&mut self, source: u64, target: u64, again: bool) {
        let bucket = (target / BUCKET) as usize;
        if bucket >= self.buckets.len() {
            self.buckets.resize_with(bucket + 1, Bucket::default);
        }
        let own = &mut self.buckets[bucket];
        if own.len.is_multiple_of(PAGE) {
            own.pages.push(Box::new([Listed::default(); PAGE]));
            self.pages += 1;
        }
        let source = 2 * source as u32 + u32::from(again);
        own.pages[own.len / PAGE][own.len % PAGE] = Listed { target: target as u16, source };
        own.len += 1;
    }

    /// Drops the moves to this target and all after it. It starts a bucket.
    pub fn truncate(&mut self, target: u64) {
        self.buckets.truncate((target / BUCKET) as usize);
        self.pages = self.buckets.iter().map(|bucket| bucket.pages.len()).sum();
    }

    /// With what sorting adds.
    pub fn bytes(&self) -> usize {
        self.pages * (size_of::<[Listed; PAGE]>() + 32)
            + self.buckets.len() * (4 * BUCKET as usize / GROUP)
    }
}

impl Predecessors {
    pub fn new(logs: Vec<MoveLog>) -> Self {
        let length = logs.iter().map(|log| log.buckets.len()).max().unwrap_or(0);
        let mut parts = Vec::from_iter((0..length).map(|_| Vec::new()));
        for log in logs {
            parts.iter_mut().zip(log.buckets).for_each(|(parts, own)| parts.push(own));
        }
        let buckets: Vec<_> = parts.into_par_iter().map(Bucket::merge).collect();
        Self(MoveLog { pages: buckets.iter().map(|bucket| bucket.pages.len()).sum(), buckets })
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// The bucket of a target, and the moves in that which lead to its group.
    #[inline(always)]
    fn group(&self, target: u64) -> Option<(&Bucket, Range<usize>)> {
        let bucket = self.0.buckets.get((target / BUCKET) as usize)?;
        let ends = bucket.starts.get(usize::from(target as u16) / GROUP..)?.first_chunk::<2>()?;
        Some((bucket, ends[0] as usize..ends[1] as usize))
    }

    #[inline(always)]
    pub fn prefetch(&self, target: u64) {
        if let Some((bucket, moves)) = self.group(target).filter(|(_, moves)| !moves.is_empty()) {
            let likely =
                moves.start + moves.len() * (2 * (target as usize % GROUP) + 1) / (2 * GROUP);
            for at in [moves.start + moves.len() / 2, likely] {
                prefetch(&raw const bucket.pages[at / PAGE][at % PAGE]);
            }
        }
    }

    /// Visits the positions from which a move leads to `target`, and whether the turn stays.
    #[inline(always)]
    pub fn for_each(&self, target: u64, mut visit: impl FnMut(u64, bool)) {
        let Some((bucket, moves)) = self.group(target) else { return };
        let (mut first, mut length) = (moves.start, moves.len());
        while length > 1 {
            let is_before = bucket.get(first + length / 2 - 1).target < target as u16;
            first += std::hint::select_unpredictable(is_before, length / 2, 0);
            length -= length / 2;
        }
        let moves = (first..moves.end).map(|at| bucket.get(at));
        let own = moves
            .skip_while(|it| it.target < target as u16)
            .take_while(|it| it.target == target as u16);
        own.for_each(|Listed { source, .. }| visit(u64::from(source / 2), source % 2 == 1));
    }
}
