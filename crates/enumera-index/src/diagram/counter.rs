//! Counts paths as the diagram is built. Each state holds the number of paths that reach it and
//! passes that on along its edges, so only the levels at hand are kept.

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use super::collector::{Collector, EdgeFacts};
use super::count::Count;
use super::ways::{EdgeWays, Factor};
use crate::plan::{Decision, StageId};
use crate::problem::{Int, SiteProblem};

/// The paths that reach a state.
pub(super) trait Paths: Default + Send + Sync {
    /// The path of no edges.
    fn start() -> Self;
    /// Adds `others`, each followed by an edge with these ways and this shift.
    fn extend(&mut self, others: &Self, ways: &Count, shift: Int);
    /// The same for an edge of one way.
    fn extend_once(&mut self, others: &Self, shift: Int) {
        self.extend(others, &Count::ONE, shift);
    }
    /// No more will be added.
    fn close(&mut self) {}
    /// How many counts it holds.
    fn counts(&self) -> usize {
        1
    }
    fn heap_bytes(&self) -> usize;
}

impl Paths for Count {
    fn start() -> Self {
        Count::ONE
    }

    #[inline]
    fn extend(&mut self, others: &Count, ways: &Count, _: Int) {
        self.add_product(others, ways);
    }

    #[inline]
    fn extend_once(&mut self, others: &Count, _: Int) {
        self.add(others);
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        Count::heap_bytes(self)
    }
}

/// The number of paths for each sum of shifts: a sparse polynomial.
#[derive(Default)]
pub(super) struct Series {
    pub terms: SmallVec<[(Int, Count); 1]>,
    /// The terms before this are in rising order. Later ones may repeat one another.
    sorted: usize,
    count_bytes: usize,
}

impl Paths for Series {
    fn start() -> Self {
        Series { terms: smallvec![(0, Count::ONE)], sorted: 1, count_bytes: 0 }
    }

    fn extend(&mut self, others: &Series, ways: &Count, shift: Int) {
        let mut at = 0;
        for (key, count) in &others.terms {
            // Only paths that are about to die can wrap.
            let key = key.wrapping_add(shift);
            let rest = &self.terms[at..self.sorted];
            if rest.first().is_some_and(|term| term.0 < key) {
                at += rest.partition_point(|term| term.0 < key);
            }
            let sum = if at < self.sorted && self.terms[at].0 == key {
                at += 1;
                &mut self.terms[at - 1].1
            } else {
                let end = self.terms.len();
                if at == end {
                    (self.sorted, at) = (end + 1, end + 1);
                }
                self.terms.push((key, Count::ZERO));
                &mut self.terms[end].1
            };
            self.count_bytes -= sum.heap_bytes();
            sum.add_product(count, ways);
            self.count_bytes += sum.heap_bytes();
        }
        if self.terms.len() > self.sorted + self.sorted / 2 {
            self.close();
        }
    }

    fn close(&mut self) {
        if self.sorted == self.terms.len() {
            return;
        }
        self.terms.sort_by_key(|term| term.0);
        self.terms.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1.add_product(&next.1, &Count::ONE);
            }
            is_same
        });
        self.sorted = self.terms.len();
        self.count_bytes = self.terms.iter().map(|term| term.1.heap_bytes()).sum();
    }

    fn counts(&self) -> usize {
        self.terms.len()
    }

    fn heap_bytes(&self) -> usize {
        let room = if self.terms.spilled() { self.terms.capacity() } else { 0 };
        room * size_of::<(Int, Count)>() + self.count_bytes
    }
}

pub(super) struct Counter<P> {
    ways: EdgeWays,
    strides: Vec<Int>,
    /// The factors of the stage, and of the node.
    factors: (Factor, Factor),
    paths: P,
    heap_bytes: usize,
    /// By the answers that the ends give.
    pub totals: BTreeMap<Vec<Int>, P>,
}

impl<P: Paths> Counter<P> {
    pub fn new(problem: &SiteProblem, strides: Vec<Int>) -> Self {
        let (factors, paths, heap_bytes, totals) = Default::default();
        Self { ways: EdgeWays::new(problem), strides, factors, paths, heap_bytes, totals }
    }
}

impl<P: Paths> Collector for Counter<P> {
    type Mark = P;

    const IS_SUM: bool = true;

    fn strides(&self) -> Vec<Int> {
        self.strides.clone()
    }

    fn bytes(&self) -> usize {
        self.heap_bytes + self.paths.heap_bytes() + self.ways.bytes() + self.totals.len() * 200
    }

    fn work(&self) -> usize {
        self.paths.counts().max(1)
    }

    fn root(&mut self) -> P {
        P::start()
    }

    fn mark(&mut self) -> P {
        P::default()
    }

    fn stage(&mut self, _: StageId, decision: Decision) {
        self.factors.0 = self.ways.factor(&decision);
    }

    fn node(&mut self, paths: P, free: Option<u32>) {
        self.heap_bytes -= paths.heap_bytes();
        (self.paths, self.factors.1) = (paths, self.factors.0.at(free));
        self.paths.close();
    }

    #[inline]
    fn edge(&mut self, label: u32, shift: Int, to: &mut P) {
        self.heap_bytes -= to.heap_bytes();
        to.extend(&self.paths, self.ways.get(self.factors.1, label), shift);
        self.heap_bytes += to.heap_bytes();
    }

    fn accept(&mut self, answers: Vec<Int>) {
        let total = self.totals.entry(answers).or_default();
        self.heap_bytes -= total.heap_bytes();
        if total.counts() < self.paths.counts() {
            std::mem::swap(total, &mut self.paths);
        }
        total.extend(&self.paths, &Count::ONE, 0);
        self.heap_bytes += total.heap_bytes();
    }

    #[inline]
    fn close(paths: &mut P) -> (usize, usize) {
        let bytes = paths.heap_bytes();
        paths.close();
        (bytes, paths.counts())
    }

    fn prepare(&mut self, free: Option<u32>, label: u32) {
        self.ways.get(self.factors.0.at(free), label);
    }

    #[inline(always)]
    fn add(&self, from: &P, (free, label, shift): EdgeFacts, sum: &mut P) -> isize {
        let before = sum.heap_bytes();
        match self.factors.0.at(free) {
            Factor::One => sum.extend_once(from, shift),
            factor => sum.extend(from, self.ways.known(factor, label), shift),
        }
        sum.heap_bytes() as isize - before as isize
    }

    fn merge(&mut self, mut from: P, into: &mut P) {
        self.heap_bytes -= from.heap_bytes() + into.heap_bytes();
        from.close();
        into.extend_once(&from, 0);
        self.heap_bytes += into.heap_bytes();
    }

    fn account(&mut self, bytes: isize) {
        self.heap_bytes = self.heap_bytes.saturating_add_signed(bytes);
    }
}
