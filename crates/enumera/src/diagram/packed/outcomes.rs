//! What each label of a step makes of each head and residual of a level, as parts of rows.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::alphabet::{Alphabet, EVERY_ROW};
use super::census::{Contents, LabelSet};
use super::{Packed, ones};
use crate::Result;
use crate::diagram::choices::{Choices, seen};
use crate::diagram::transition::Transitions;
use crate::problem::formula::{Formula, Int};

pub(in crate::diagram) const MOST_LABELS: usize = 127;
/// Stays in a row's set unless one of its rules needs a sifted cell decided outright.
const INCURIOUS: LabelSet = 1 << MOST_LABELS;

/// The outcomes of one head or residual.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// The labels that do not break it.
    pub open: LabelSet,
    /// The outcome of label number `nth` is `first + (nth & varies)`, with wrapping.
    pub first: u32,
    pub varies: u32,
}

#[derive(Default)]
pub(super) struct Outcomes {
    pub heads: Vec<Entry>,
    /// For each head, the free sites of a pool step's pool.
    pub rooms: Vec<Option<u32>>,
    pub residuals: Vec<Entry>,
    /// The flags that have an entry, and those that are the same in the next level.
    pub due: Vec<u32>,
    pub kept: Vec<u32>,
    /// For each outcome: a head or 0, flags, and a range of `listed`.
    pub parts: Vec<u32>,
    pub listed: Vec<u32>,
    /// For each outcome, if the queries have strides.
    pub shifts: Vec<Int>,
    /// The labels that suit a curious row, and any other.
    suitable: [LabelSet; 2],
    /// Until the next level has its alphabet, an outcome is a head and where it ends in `results`.
    drafts: Vec<(u32, u32)>,
    results: Vec<u32>,
    found: IndexSet<Formula, FxBuildHasher>,
    shares: Vec<u64>,
    next_heads: crate::diagram::level::Level<()>,
    untouched: Vec<usize>,
}

/// Works out formulas for the outcomes. `check` is told how many bytes those hold.
pub(super) struct Learner<'a, 'b> {
    pub rules: &'a mut Transitions<'b>,
    pub choices: &'a Choices<'a>,
    pub check: &'a mut dyn FnMut(usize) -> Result<()>,
}

const NO_HEAD: u32 = u32::MAX;

impl Outcomes {
    pub fn new<M: Send + Sync>(
        from: &Packed<M>,
        census: &Contents,
        threads: usize,
        learner: &mut Learner,
    ) -> Result<Self> {
        let (alphabet, choices) = (&from.alphabet, learner.choices);
        let suitable = [true, false].map(|is_curious| {
            let labels = choices.labels.iter().rev();
            labels.fold(0, |set, &label| 2 * set + LabelSet::from(choices.suits(label, is_curious)))
        });
        let mut outcomes = Outcomes {
            residuals: vec![Entry::default(); alphabet.residuals.len()],
            due: vec![0; alphabet.flag_words],
            suitable,
            ..Outcomes::default()
        };
        for (number, &is_used) in census.heads.iter().enumerate() {
            let head = alphabet.heads.state(number);
            let entry =
                if is_used { outcomes.learn_head(head, learner)? } else { Entry::default() };
            outcomes.heads.push(entry);
            outcomes.rooms.push(choices.room(&head[1..]));
        }
        let open = outcomes.heads.iter().fold(0, |all, head| all | head.open);
        for flag in ones(&census.flags) {
            let (residual, share) = (alphabet.residuals[flag], census.shares[flag]);
            if learner.rules.residuals.touches(choices.change, residual) {
                outcomes.due[flag / 32] |= 1 << (flag % 32);
                outcomes.residuals[flag] = outcomes.learn(&[residual], open, share, learner)?;
            } else {
                outcomes.untouched.push(flag);
                outcomes.note(residual, share);
            }
        }
        // A listed residual is seldom met, and so only with a few of the labels.
        let wanted = from.wanted_of_listed(threads, |row| outcomes.open_by_flags(row));
        for (number, wanted) in (32 * alphabet.flag_words..).zip(wanted) {
            let (residual, share) = (alphabet.residuals[number], census.shares[number]);
            outcomes.residuals[number] = if wanted & !INCURIOUS == 0 {
                continue;
            } else if learner.rules.residuals.touches(choices.change, residual) {
                outcomes.learn(&[residual], wanted, share, learner)?
            } else {
                outcomes.unchanged(residual, share)
            };
        }
        Ok(outcomes)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Entry>() * (self.heads.capacity() + self.residuals.capacity())
            + 4 * (self.parts.capacity() + self.listed.capacity() + self.results.capacity())
            + 8 * (self.drafts.capacity() + self.rooms.capacity())
            + 16 * self.shifts.capacity()
            + 40 * self.found.capacity()
            + self.next_heads.bytes()
    }

    /// The labels of a row, given those that all its entries have open.
    #[inline(always)]
    pub fn labels(&self, open: LabelSet) -> LabelSet {
        open & self.suitable[(open >> MOST_LABELS) as usize]
    }

    /// Adds an entry's outcome to the first `width` words of `front` and to a sorted `list`, and
    /// gives its shift.
    #[inline(always)]
    pub fn add(
        &self,
        entry: &Entry,
        nth: u32,
        front: &mut [u32],
        width: usize,
        list: &mut Vec<u32>,
    ) -> Int {
        let outcome = entry.first.wrapping_add(nth & entry.varies) as usize;
        let (part, range) = self.parts[outcome * (width + 2)..][..width + 2].split_at(width);
        for (at, word) in front.iter_mut().enumerate() {
            *word |= part.get(at).copied().unwrap_or(0);
        }
        for &number in &self.listed[range[0] as usize..range[1] as usize] {
            if list.last().is_none_or(|&last| last < number) {
                list.push(number);
            } else if let Err(at) = list.binary_search(&number) {
                list.insert(at, number);
            }
        }
        self.shifts.get(outcome).copied().unwrap_or(0)
    }

    /// Whether the next level may be more than a quarter larger, even if no rows were equal.
    pub fn branches_much<M>(&self, from: &Packed<M>) -> bool {
        let labels = from.sample_rows(128).map(|row| self.labels(self.open_by_flags(row)));
        let (rows, edges) = labels.fold((0, 0), |sum, it| (sum.0 + 1, sum.1 + it.count_ones()));
        4 * edges > 5 * rows
    }

    #[inline]
    fn open_by_flags(&self, row: &[u32]) -> LabelSet {
        let mut open = self.heads[row[0] as usize].open;
        for (word, (due, own)) in self.due.iter().zip(&row[1..]).enumerate() {
            let mut due = due & own;
            while due != 0 {
                open &= self.residuals[32 * word + due.trailing_zeros() as usize].open;
                due &= due - 1;
            }
        }
        open
    }

    fn learn_head(&mut self, head: &[u32], learner: &mut Learner) -> Result<Entry> {
        let (choices, free) = (learner.choices, &head[1..]);
        let (bundle, released) = learner.rules.open(choices.change, head[0]).clone();
        let wanted = choices.within(free).fold(0, |set, nth| set | 1 << nth);
        let entry = self.learn(&released, wanted, EVERY_ROW / 8, learner)?;
        let mut next = Vec::new();
        for nth in choices.within(free).filter(|nth| entry.open >> nth & 1 == 1) {
            next.clear();
            next.push(bundle);
            choices.write_header(free, choices.labels[nth], &mut next);
            self.drafts[entry.first.wrapping_add(nth as u32) as usize].0 =
                self.next_heads.insert(&next, || ()) as u32;
        }
        Ok(entry)
    }

    /// The entry for some residuals together, as far as the `wanted` labels go.
    fn learn(
        &mut self,
        residuals: &[Formula],
        wanted: LabelSet,
        share: u64,
        Learner { rules, choices, check }: &mut Learner,
    ) -> Result<Entry> {
        let mut entry = Entry { open: 0, first: 0, varies: u32::MAX };
        let (start, mut left) = (self.results.len(), Vec::new());
        for (nth, &label) in choices.labels.iter().enumerate() {
            if wanted >> nth & 1 == 0 {
                continue;
            }
            left.clear();
            let mut shifts = residuals
                .iter()
                .map(|&residual| rules.outcome(choices.change, seen(label), residual, &mut left));
            let Some(shift) = shifts.try_fold(0, |sum: Int, own| Some(sum.wrapping_add(own?)))
            else {
                continue;
            };
            if entry.open == 0 {
                entry.first = (self.drafts.len() as u32).wrapping_sub(nth as u32);
            }
            entry.open |= 1 << nth;
            let outcome = entry.first.wrapping_add(nth as u32) as usize;
            self.drafts.resize(outcome, (NO_HEAD, self.results.len() as u32));
            for &residual in &left {
                let result = self.note(residual, 0);
                self.results.push(result);
            }
            self.drafts.push((NO_HEAD, self.results.len() as u32));
            if rules.has_strides() {
                self.shifts.resize(outcome, 0);
                self.shifts.push(shift);
            }
        }
        let share = share / u64::from(entry.open.count_ones().max(1));
        self.results[start..].iter().for_each(|&result| self.shares[result as usize] += share);
        if !residuals.iter().any(|&residual| rules.is_curious(choices, residual)) {
            entry.open |= INCURIOUS;
        }
        check(self.bytes() + rules.bytes())?;
        Ok(entry)
    }

    fn unchanged(&mut self, residual: Formula, share: u64) -> Entry {
        let result = self.note(residual, share);
        self.results.push(result);
        self.drafts.push((NO_HEAD, self.results.len() as u32));
        Entry { open: LabelSet::MAX, first: self.drafts.len() as u32 - 1, varies: 0 }
    }

    fn note(&mut self, residual: Formula, share: u64) -> u32 {
        let number = self.found.insert_full(residual).0;
        self.shares.resize(self.found.len(), 0);
        self.shares[number] += share;
        number as u32
    }

    /// An alphabet for the next level, if that has none yet.
    pub fn alphabet(&self, from: &Alphabet, most_flags: usize) -> Alphabet {
        let shares = self.shares.iter().map(|&share| share.min(EVERY_ROW));
        Alphabet::new(self.found.iter().copied().zip(shares).collect(), Some(from), most_flags)
    }

    /// Writes the outcomes in the next level's alphabet.
    pub fn spell(&mut self, from: &Alphabet, to: &mut Alphabet, has_strides: bool) {
        self.kept = vec![0; to.flag_words.min(from.flag_words)];
        for flag in std::mem::take(&mut self.untouched) {
            let residual = from.residuals[flag];
            if to.find(residual) == Some(flag as u32) && to.is_flag(flag as u32) {
                self.kept[flag / 32] |= 1 << (flag % 32);
            } else {
                self.due[flag / 32] |= 1 << (flag % 32);
                self.residuals[flag] = self.unchanged(residual, 0);
            }
        }
        let numbers = Vec::from_iter(self.found.iter().map(|&residual| to.number(residual)));
        let heads = (0..self.next_heads.len()).map(|head| to.head(self.next_heads.state(head)));
        let heads: Vec<_> = heads.collect();
        self.parts = vec![0; self.drafts.len() * (to.flag_words + 3)];
        let mut start = 0;
        for (part, &(head, end)) in self.parts.chunks_mut(to.flag_words + 3).zip(&self.drafts) {
            part[0] = heads.get(head as usize).copied().unwrap_or(0);
            part[to.flag_words + 1] = self.listed.len() as u32;
            for &result in &self.results[std::mem::replace(&mut start, end) as usize..end as usize]
            {
                match numbers[result as usize] {
                    flag if to.is_flag(flag) => part[1 + flag as usize / 32] |= 1 << (flag % 32),
                    number => self.listed.push(number),
                }
            }
            part[to.flag_words + 2] = self.listed.len() as u32;
        }
        self.shifts.resize(if has_strides { self.drafts.len() } else { 0 }, 0);
        (self.drafts, self.results, self.found, self.next_heads) = Default::default();
    }
}
