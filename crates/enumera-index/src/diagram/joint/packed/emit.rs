//! The first half of a batch: puts together the successors of some rows, and sorts them by the
//! shard of the next level that they belong to. Threads share nothing here but what they read.

use super::outcomes::Outcomes;
use super::patterns::Patterns;
use super::shard::{key, weigh};
use super::{Packed, RowSpan};
use crate::diagram::hashing::mix;
use crate::problem::Int;

/// Before an edge's row come its hash, and its source in the span above the number of its label.
pub(super) const EDGE_HEADER: usize = 2;
pub(super) const LABEL_BITS: u32 = 8;

/// The edges from one span.
#[derive(Default)]
pub(super) struct Outbox {
    pub span: RowSpan,
    /// For each shard of the next level.
    pub bundles: Vec<EdgeBundle>,
    /// The shard of each edge in turn, if the collector wants them in order.
    pub order: Vec<u8>,
    /// The longest list of a successor. If that is too long, the edges are of no use.
    pub longest: usize,
    /// The shard that gets all its edges, unless they are to be merged.
    pub only_shard: Option<usize>,
}

#[derive(Default)]
pub(super) struct EdgeBundle {
    pub words: Vec<u32>,
    pub shifts: Vec<Int>,
}

/// The form of the next level's rows.
#[derive(Clone, Copy)]
pub(super) struct RowForm {
    pub flag_words: usize,
    pub slots: usize,
    /// A power of two.
    pub shards: usize,
    pub in_order: bool,
}

impl Outbox {
    pub fn bytes(&self) -> usize {
        let bundles = self.bundles.iter();
        bundles.map(|it| 4 * it.words.capacity() + 16 * it.shifts.capacity()).sum::<usize>()
            + self.order.capacity()
    }

    pub fn fill<M>(
        &mut self,
        from: &Packed<M>,
        outcomes: &Outcomes,
        patterns: &mut Patterns,
        to: RowForm,
    ) {
        self.bundles.resize_with(to.shards, EdgeBundle::default);
        for bundle in &mut self.bundles {
            bundle.words.clear();
            bundle.shifts.clear();
        }
        self.order.clear();
        let (rows, outcomes) = (from.rows(&self.span), (outcomes, patterns));
        // With a length that the compiler knows, the head and the flags stay in registers.
        match 1 + to.flag_words.max(outcomes.0.due.len()) {
            ..=2 => self.fill_with(rows, outcomes, to, || [0; 2]),
            3 => self.fill_with(rows, outcomes, to, || [0; 3]),
            4 => self.fill_with(rows, outcomes, to, || [0; 4]),
            5 => self.fill_with(rows, outcomes, to, || [0; 5]),
            6 => self.fill_with(rows, outcomes, to, || [0; 6]),
            7..=8 => self.fill_with(rows, outcomes, to, || [0; 8]),
            words => self.fill_with(rows, outcomes, to, || vec![0; words]),
        }
    }

    /// `blank` gives room for the head and the flags of either level.
    #[inline(never)]
    fn fill_with<B: AsMut<[u32]>>(
        &mut self,
        rows: std::slice::ChunksExact<u32>,
        (outcomes, patterns): (&Outcomes, &mut Patterns),
        to: RowForm,
        blank: impl Fn() -> B,
    ) {
        let (mut a, mut b, mut c, mut d, mut e) = (blank(), blank(), blank(), blank(), blank());
        let (due, kept, pattern, rest, front) =
            (a.as_mut(), b.as_mut(), c.as_mut(), d.as_mut(), e.as_mut());
        let words = front.len();
        let old_words = 1 + outcomes.due.len();
        let new_words = 1 + to.flag_words;
        due[0] = u32::MAX;
        due[1..old_words].copy_from_slice(&outcomes.due);
        kept[1..=outcomes.kept.len()].copy_from_slice(&outcomes.kept);
        let keys = Vec::from_iter((0..words + to.slots).map(key));
        let (front_keys, list_keys) = (&keys[..words], &keys[new_words..]);
        let (mut list, mut longest) = (Vec::<u32>::new(), 0);
        for (source, row) in rows.enumerate() {
            for at in 0..words {
                let word = row.get(at).copied().unwrap_or(0);
                (pattern[at], rest[at]) = (word & due[at], word & kept[at]);
            }
            let listed = &row[old_words..];
            let listed = &listed[..listed.iter().position(|&own| own == 0).unwrap_or(listed.len())];
            let entries = || listed.iter().map(|&own| &outcomes.residuals[own as usize]);
            let number = patterns.find(mix(weigh(pattern, front_keys)), pattern, outcomes);
            let open = entries().fold(patterns.open(number), |open, entry| open & entry.open);
            let mut labels = outcomes.labels(open);
            while labels != 0 {
                let nth = labels.trailing_zeros();
                labels &= labels - 1;
                let (part, common, mut shift) =
                    patterns.outcome(number, nth, pattern, outcomes, new_words);
                (0..words).for_each(|at| front[at] = rest[at] | part[at]);
                list.clear();
                common.iter().for_each(|&own| list.push(own));
                for entry in entries() {
                    shift =
                        shift.wrapping_add(outcomes.add(entry, nth, front, new_words, &mut list));
                }
                longest = longest.max(list.len());
                let hash = mix(weigh(front, front_keys).wrapping_add(weigh(&list, list_keys)));
                let shard = self.only_shard.unwrap_or(hash as usize & (to.shards - 1));
                let bundle = &mut self.bundles[shard];
                bundle
                    .words
                    .extend_from_slice(&[(hash >> 32) as u32, (source as u32) << LABEL_BITS | nth]);
                bundle.words.extend_from_slice(front);
                bundle.words.truncate(bundle.words.len() + new_words - words);
                (0..to.slots).for_each(|at| bundle.words.push(list.get(at).copied().unwrap_or(0)));
                if !outcomes.shifts.is_empty() {
                    bundle.shifts.push(shift);
                }
                if to.in_order {
                    self.order.push(shard as u8);
                }
            }
        }
        self.longest = longest;
    }
}
