//! Puts together the successors of some rows, sorted by the shard that they belong to.

use super::outcomes::Outcomes;
use super::{Packed, Span};
use crate::problem::formula::Int;

/// Before an edge's row come its hash, and its source in the span above the number of its label.
pub(super) const EDGE_HEADER: usize = 2;
pub(super) const LABEL_BITS: u32 = 8;

/// The edges from one span.
#[derive(Default)]
pub(super) struct Outbox {
    pub span: Span,
    /// For each shard of the next level.
    pub bundles: Vec<EdgeBundle>,
    /// The shard of each edge in turn, if the collector wants them in order.
    pub order: Vec<u8>,
    /// The longest list of a successor. If that is too long, the edges are of no use.
    pub longest: usize,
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
}

impl RowForm {
    pub fn width(self) -> usize {
        1 + self.flag_words + self.slots
    }
}

impl Outbox {
    pub fn bytes(&self) -> usize {
        let bundles = self.bundles.iter();
        bundles.map(|it| 4 * it.words.capacity() + 16 * it.shifts.capacity()).sum::<usize>()
            + self.order.capacity()
    }

    pub fn fill<M>(&mut self, from: &Packed<M>, outcomes: &Outcomes, to: RowForm, in_order: bool) {
        self.bundles.resize_with(to.shards, EdgeBundle::default);
        self.bundles.iter_mut().for_each(|bundle| (bundle.words.clear(), bundle.shifts.clear()).0);
        self.order.clear();
        // With a length that the compiler knows, the head and the flags stay in registers.
        match 1 + to.flag_words {
            ..=2 => self.fill_with(from, outcomes, to, in_order, [0; 2]),
            3 => self.fill_with(from, outcomes, to, in_order, [0; 3]),
            4 => self.fill_with(from, outcomes, to, in_order, [0; 4]),
            5 => self.fill_with(from, outcomes, to, in_order, [0; 5]),
            6 => self.fill_with(from, outcomes, to, in_order, [0; 6]),
            words => self.fill_with(from, outcomes, to, in_order, vec![0; words]),
        }
    }

    #[inline(never)]
    fn fill_with<M>(
        &mut self,
        from: &Packed<M>,
        outcomes: &Outcomes,
        to: RowForm,
        in_order: bool,
        mut front: impl AsMut<[u32]>,
    ) {
        let front = front.as_mut();
        let keys = Vec::from_iter((0..to.width()).map(key));
        let (front_keys, list_keys) = keys.split_at(front.len());
        let (mut entries, mut list) = (Vec::new(), Vec::<u32>::new());
        let mut longest = 0;
        for (source, row) in from.rows(&self.span).enumerate() {
            let (flags, listed) = row[1..].split_at(outcomes.due.len());
            let head = &outcomes.heads[row[0] as usize];
            let mut open = head.open;
            entries.clear();
            entries.push((head.first, head.varies));
            let mut take = |number: usize| {
                let entry = &outcomes.residuals[number];
                open &= entry.open;
                entries.push((entry.first, entry.varies));
            };
            for (word, (due, own)) in outcomes.due.iter().zip(flags).enumerate() {
                let mut due = due & own;
                while due != 0 {
                    take(32 * word + due.trailing_zeros() as usize);
                    due &= due - 1;
                }
            }
            listed.iter().take_while(|&&own| own != 0).for_each(|&own| take(own as usize));

            let mut labels = outcomes.labels(open);
            while labels != 0 {
                let nth = labels.trailing_zeros();
                labels &= labels - 1;
                front[0] = 0;
                for (at, word) in front[1..].iter_mut().enumerate() {
                    *word = outcomes.kept.get(at).map_or(0, |kept| kept & flags[at]);
                }
                list.clear();
                let outcome = |&(first, varies): &(u32, u32)| first.wrapping_add(nth & varies);
                for outcome in entries.iter().map(outcome) {
                    let words = front.len();
                    let part = &outcomes.parts[outcome as usize * (words + 2)..][..words + 2];
                    front.iter_mut().zip(part).for_each(|(word, more)| *word |= more);
                    for at in part[words]..part[words + 1] {
                        insert_sorted(&mut list, outcomes.listed[at as usize]);
                    }
                }
                longest = longest.max(list.len());
                let hash = mix(weigh(front, front_keys).wrapping_add(weigh(&list, list_keys)));
                let shard = hash as usize & (to.shards - 1);
                let bundle = &mut self.bundles[shard];
                bundle
                    .words
                    .extend_from_slice(&[(hash >> 32) as u32, (source as u32) << LABEL_BITS | nth]);
                bundle.words.extend_from_slice(front);
                (0..to.slots).for_each(|at| bundle.words.push(list.get(at).copied().unwrap_or(0)));
                if !outcomes.shifts.is_empty() {
                    let shifts = entries.iter().map(|it| outcomes.shifts[outcome(it) as usize]);
                    bundle.shifts.push(shifts.fold(0, Int::wrapping_add));
                }
                if in_order {
                    self.order.push(shard as u8);
                }
            }
        }
        self.longest = longest;
    }
}

#[inline(always)]
fn insert_sorted(list: &mut Vec<u32>, number: u32) {
    if list.contains(&number) {
        return;
    }
    let mut at = list.len();
    list.push(number);
    while at > 0 && list[at - 1] > number {
        list.swap(at - 1, at);
        at -= 1;
    }
}

/// What the word at this place in a row is multiplied by in its hash.
fn key(place: usize) -> u64 {
    mix(mix(place as u64 + 1)) | 1
}

#[inline(always)]
fn weigh(words: &[u32], keys: &[u64]) -> u64 {
    let products = words.iter().zip(keys).map(|(&word, key)| key.wrapping_mul(word.into()));
    products.fold(0, u64::wrapping_add)
}

#[inline(always)]
fn mix(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
