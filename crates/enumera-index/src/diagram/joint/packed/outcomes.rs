//! What each label of a step makes of each head and residual of a level, as parts of rows.
//!
//! This is the only part of a packed level that looks at formulas. A row's successor is then the union
//! of the *outcomes* of its head and its residuals, under a label that none of them rules out.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::alphabet::{Alphabet, EVERY_ROW};
use super::census::{Contents, LabelSet};
use super::list::{NOTHING, SortedList};
use super::{Packed, flags_in};
use crate::Result;
use crate::diagram::level::Level;
use crate::diagram::rules::{Choices, Transitions, seen};
use crate::model::words::ones;
use crate::problem::{Formula, Int};

pub const MOST_LABELS: usize = 127;
/// Stays in a row's set unless one of its rules needs the exact value of a cell that could be deferred.
const MAY_DEFER: LabelSet = 1 << MOST_LABELS;

/// The outcomes of one head or residual.
#[derive(Clone, Copy, Default)]
pub(super) struct OutcomeList {
    /// The labels that do not break it.
    pub open: LabelSet,
    /// `varies` is 0 where all labels have one outcome, and otherwise all ones.
    /// The outcome of label number `nth` is `first + (nth & varies)`, with wrapping.
    pub first: u32,
    pub varies: u32,
}

/// The table of outcomes for one level and step.
#[derive(Default)]
pub(super) struct Outcomes {
    pub heads: Vec<OutcomeList>,
    /// For each head, the free sites of a pool step's pool.
    pub rooms: Vec<Option<u32>>,
    pub residuals: Vec<OutcomeList>,
    /// The flags that have an entry, and those that are the same in the next level.
    pub due: Vec<u32>,
    pub kept: Vec<u32>,
    /// Those that rule out some label which a head leaves open.
    binding: Vec<u32>,
    /// For each outcome, a head or 0, and where it ends in `results`. Until the next level has its
    /// alphabet, they are numbered as in `next_heads` and `found`.
    parts: Vec<(u32, u32)>,
    results: Vec<u32>,
    /// For each outcome once it is spelled: its one result, `NOTHING` or `SEVERAL`.
    pub lone: Vec<u32>,
    /// For each label in turn, as many words as `due`: the flags that it leaves as they are.
    unmoved: Vec<u32>,
    /// For each outcome, if the queries have strides.
    pub shifts: Vec<Int>,
    /// The labels that suit a row that needs the exact value, and any other.
    suitable: [LabelSet; 2],
    found: IndexSet<Formula, FxBuildHasher>,
    shares: Vec<u64>,
    next_heads: Level<()>,
    untouched: Vec<usize>,
    /// Room for what one label leaves.
    left: Vec<Formula>,
}

/// Works out formulas for the outcomes. `check` is told how many bytes those hold.
pub(super) struct OutcomeSource<'a, 'b> {
    pub rules: &'a mut Transitions<'b>,
    pub choices: &'a Choices<'a>,
    pub check: &'a mut dyn FnMut(usize) -> Result<()>,
}

const NO_HEAD: u32 = u32::MAX;
pub(super) const SEVERAL: u32 = NOTHING - 1;

impl OutcomeList {
    #[inline(always)]
    pub fn outcome(&self, nth: u32) -> usize {
        self.first.wrapping_add(nth & self.varies) as usize
    }
}

impl Outcomes {
    pub fn new<M: Send + Sync>(
        from: &Packed<M>,
        census: &Contents,
        threads: usize,
        source: &mut OutcomeSource,
    ) -> Result<Self> {
        let (alphabet, choices) = (&from.alphabet, source.choices);
        let suitable = [true, false].map(|needs_exact_value| {
            let labels = choices.labels.iter().rev();
            labels.fold(0, |set, &label| {
                2 * set + LabelSet::from(choices.suits(label, needs_exact_value))
            })
        });
        let mut outcomes = Outcomes {
            residuals: vec![OutcomeList::default(); alphabet.residuals.len()],
            due: vec![0; alphabet.flag_words],
            binding: vec![0; alphabet.flag_words],
            suitable,
            ..Outcomes::default()
        };
        for (number, &is_used) in census.heads.iter().enumerate() {
            let head = alphabet.heads.state(number);
            let entry =
                if is_used { outcomes.learn_head(head, source)? } else { OutcomeList::default() };
            outcomes.heads.push(entry);
            outcomes.rooms.push(choices.room(&head[1..]));
        }
        let mut open = outcomes.heads.iter().fold(0, |all, head| all | head.open);
        let heads = outcomes.heads.iter().filter(|head| head.open != 0);
        if choices.deferred.is_some()
            && heads.fold(MAY_DEFER, |all, head| all & head.open) != 0
            && !alphabet.residuals.iter().any(|&it| source.rules.needs_exact_value(choices, it))
        {
            open = outcomes.labels(open | MAY_DEFER);
            outcomes.heads.iter_mut().for_each(|head| head.open &= open | MAY_DEFER);
        }
        for flag in flags_in(&census.flags) {
            let (residual, share) = (alphabet.residuals[flag], census.shares[flag]);
            if !source.rules.residuals.touches(choices.change, residual) {
                outcomes.untouched.push(flag);
                outcomes.note(residual, share);
                continue;
            }
            let entry = outcomes.learn((&[residual], &[]), open, share, source)?;
            if outcomes.changes_nothing(entry, residual, open) {
                outcomes.untouched.push(flag);
            } else {
                outcomes.due[flag / 32] |= 1 << (flag % 32);
                let binds = (open | MAY_DEFER) & !entry.open != 0;
                outcomes.binding[flag / 32] |= u32::from(binds) << (flag % 32);
                outcomes.residuals[flag] = entry;
            }
        }
        // A listed residual is seldom met, and so only with a few of the labels.
        let wanted = from.wanted_of_listed(threads, |row| outcomes.open_by_flags(row));
        let listed = 32 * alphabet.flag_words;
        let wanted = alphabet.residuals[listed..].iter().zip(wanted);
        let wanted =
            Vec::from_iter(wanted.map(|(&residual, labels)| (residual, labels & !MAY_DEFER)));
        let mut foreseen = &source.rules.foresee(choices, &wanted, threads)[..];
        for (number, (residual, wanted)) in (listed..).zip(wanted).filter(|it| it.1.1 != 0) {
            let known = foreseen.split_off(..wanted.count_ones() as usize).unwrap_or_default();
            let is_touched = known.iter().any(Option::is_some)
                || source.rules.residuals.touches(choices.change, residual);
            outcomes.residuals[number] = match is_touched {
                true => {
                    outcomes.learn((&[residual], known), wanted, census.shares[number], source)?
                }
                false => outcomes.unchanged(residual, census.shares[number]),
            };
        }
        Ok(outcomes)
    }

    pub fn bytes(&self) -> usize {
        size_of::<OutcomeList>() * (self.heads.capacity() + self.residuals.capacity())
            + 4 * (self.results.capacity() + self.lone.capacity() + self.unmoved.capacity())
            + 8 * (self.parts.capacity() + self.rooms.capacity())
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
        entry: &OutcomeList,
        nth: u32,
        front: &mut [u32],
        width: usize,
        list: &mut Vec<u32>,
    ) -> Int {
        let outcome = entry.outcome(nth);
        front[0] |= self.parts[outcome].0;
        for &number in self.results(outcome) {
            match 1 + number as usize / 32 {
                word if word < width => front[word] |= 1 << (number % 32),
                _ => list.add(number),
            }
        }
        self.shifts.get(outcome).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn results(&self, outcome: usize) -> &[u32] {
        let start = outcome.checked_sub(1).map_or(0, |before| self.parts[before].1);
        &self.results[start as usize..self.parts[outcome].1 as usize]
    }

    /// The due flags that label number `nth` leaves as they are, and in their places.
    #[inline(always)]
    pub fn unmoved(&self, nth: u32) -> &[u32] {
        &self.unmoved[nth as usize * self.due.len()..][..self.due.len()]
    }

    /// Whether the next level may be more than a quarter larger, even if no rows were equal.
    pub fn branches_much<M>(&self, from: &Packed<M>) -> bool {
        let labels = from.sample_rows(128).map(|row| self.labels(self.open_by_flags(row)));
        let (rows, edges) = labels.fold((0, 0), |sum, it| (sum.0 + 1, sum.1 + it.count_ones()));
        4 * edges > 5 * rows
    }

    #[inline]
    pub fn open_by_flags(&self, row: &[u32]) -> LabelSet {
        let mut open = self.heads[row[0] as usize].open;
        for (word, (due, own)) in self.binding.iter().zip(&row[1..]).enumerate() {
            let mut due = due & own;
            while due != 0 {
                open &= self.residuals[32 * word + due.trailing_zeros() as usize].open;
                due &= due - 1;
            }
        }
        open
    }

    fn learn_head(&mut self, head: &[u32], source: &mut OutcomeSource) -> Result<OutcomeList> {
        let (choices, free) = (source.choices, &head[1..]);
        let (bundle, released) = source.rules.open(choices.change, head[0]).clone();
        let wanted = choices.within(free).fold(0, |set, nth| set | 1 << nth);
        let entry = self.learn((&released, &[]), wanted, EVERY_ROW / 8, source)?;
        let mut next = Vec::new();
        for nth in choices.within(free).filter(|nth| entry.open >> nth & 1 == 1) {
            next.clear();
            next.push(bundle);
            choices.write_header(free, choices.labels[nth], &mut next);
            self.parts[entry.first.wrapping_add(nth as u32) as usize].0 =
                self.next_heads.insert(&next, || ()) as u32;
        }
        Ok(entry)
    }

    /// The entry for some residuals together, as far as the `wanted` labels go. What those leave may
    /// be `known` in turn.
    fn learn(
        &mut self,
        (residuals, known): (&[Formula], &[Option<Formula>]),
        wanted: LabelSet,
        share: u64,
        OutcomeSource { rules, choices, check }: &mut OutcomeSource,
    ) -> Result<OutcomeList> {
        let mut entry = OutcomeList { open: 0, first: 0, varies: u32::MAX };
        let (start, mut left) = (self.results.len(), std::mem::take(&mut self.left));
        let mut known = known.iter().copied();
        for nth in ones(wanted).take_while(|&nth| nth < choices.labels.len()) {
            left.clear();
            let label = seen(choices.labels[nth]);
            let shift = match known.next().flatten() {
                Some(known) => rules.known_outcome(known, &mut left),
                None => residuals.iter().try_fold(0, |sum: Int, &residual| {
                    Some(sum.wrapping_add(rules.outcome(
                        choices.change,
                        label,
                        residual,
                        &mut left,
                    )?))
                }),
            };
            let Some(shift) = shift else { continue };
            if entry.open == 0 {
                entry.first = (self.parts.len() as u32).wrapping_sub(nth as u32);
            }
            entry.open |= 1 << nth;
            let outcome = entry.first.wrapping_add(nth as u32) as usize;
            self.parts.resize(outcome, (NO_HEAD, self.results.len() as u32));
            for &residual in &left {
                let result = self.note(residual, 0);
                self.results.push(result);
            }
            self.parts.push((NO_HEAD, self.results.len() as u32));
            if rules.has_strides() {
                self.shifts.resize(outcome, 0);
                self.shifts.push(shift);
            }
        }
        self.left = left;
        let share = share / u64::from(entry.open.count_ones().max(1));
        self.results[start..].iter().for_each(|&result| self.shares[result as usize] += share);
        if !residuals.iter().any(|&residual| rules.needs_exact_value(choices, residual)) {
            entry.open |= MAY_DEFER;
        }
        check(self.bytes() + rules.bytes())?;
        Ok(entry)
    }

    /// Whether each of the labels leaves `residual` as it is, as a pawn does the supply of rooks.
    fn changes_nothing(&self, entry: OutcomeList, residual: Formula, labels: LabelSet) -> bool {
        let is_same = |nth: u32| {
            let outcome = entry.first.wrapping_add(nth) as usize;
            matches!(*self.results(outcome), [only] if self.found[only as usize] == residual)
                && self.shifts.get(outcome).is_none_or(|&shift| shift == 0)
        };
        entry.open == labels | MAY_DEFER
            && (0..MOST_LABELS as u32).filter(|nth| labels >> nth & 1 == 1).all(is_same)
    }

    fn unchanged(&mut self, residual: Formula, share: u64) -> OutcomeList {
        let result = self.note(residual, share);
        self.results.push(result);
        self.parts.push((NO_HEAD, self.results.len() as u32));
        OutcomeList { open: LabelSet::MAX, first: self.parts.len() as u32 - 1, varies: 0 }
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
        self.parts
            .iter_mut()
            .for_each(|part| part.0 = heads.get(part.0 as usize).copied().unwrap_or(0));
        self.results.iter_mut().for_each(|result| *result = numbers[*result as usize]);
        self.shifts.resize(if has_strides { self.parts.len() } else { 0 }, 0);
        (self.found, self.next_heads) = Default::default();
        self.lone = Vec::from_iter((0..self.parts.len()).map(|it| match *self.results(it) {
            [] => NOTHING,
            [only] => only,
            _ => SEVERAL,
        }));
        self.unmoved = vec![0; MOST_LABELS * self.due.len()];
        for flag in flags_in(&self.due).filter(|&flag| to.is_flag(flag as u32)) {
            let entry = self.residuals[flag];
            for nth in ones(entry.open & !MAY_DEFER).filter(|_| entry.varies != 0) {
                let outcome = entry.outcome(nth as u32);
                if self.lone[outcome] == flag as u32
                    && self.shifts.get(outcome).is_none_or(|&it| it == 0)
                {
                    self.unmoved[nth * self.due.len() + flag / 32] |= 1 << (flag % 32);
                }
            }
        }
    }
}
