//! Rules that only count pieces, on the whole board or in piles, such as supplies.
//!
//! They see no more of a way than which pieces come and go. Thousands of ways agree in that, so the
//! rules are traced once for each such delta.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::counted_terms::{bounds_of, find_counts};
use super::gates::Signal;
use super::numbers::Sliced;
use super::tracer::{GuardedMove, Tracer};
use crate::model::term::TermId;
use crate::moves::interpreter::Objection;

#[derive(Default)]
pub(super) struct CountingRules {
    /// Each with the numbers of its counts.
    rules: Vec<(TermId, Objection, Vec<usize>)>,
    counts: Vec<PieceCount>,
    /// What rules allow of a count, or a sum of counts, by its term.
    bounds: IndexMap<TermId, CountBounds>,
    known: FxHashMap<CountDelta, Rc<[(Signal, Objection)]>>,
}

struct PieceCount {
    term: TermId,
    /// Whether it counts each piece on the board, and then each slot of the piles.
    covers: Vec<bool>,
    before: Sliced,
}

/// The least and the most, each with the rule that says so.
#[derive(Clone, Default)]
struct CountBounds {
    counts: Vec<usize>,
    ends: [Option<(i128, Objection)>; 2],
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct CountDelta {
    /// What each piece on the board, and then each slot of the piles, gains for certain.
    gains: BTreeMap<usize, i128>,
    /// For a cell and a gain of 1 or -1, each piece of which that may be so, and whether it is.
    uncertain: BTreeMap<(usize, i128), Vec<(usize, Signal)>>,
}

impl CountingRules {
    /// False if it is not a rule of this kind.
    pub fn add(&mut self, tracer: &mut Tracer, condition: TermId, objection: Objection) -> bool {
        let definition = &*tracer.interpreter.definition;
        let mut found = IndexMap::new();
        if !find_counts(definition, condition, &mut found) {
            return false;
        }
        let numbers = Vec::from_iter(found.into_iter().map(|(term, covers)| {
            self.counts.iter().position(|count| count.term == term).unwrap_or_else(|| {
                let before = tracer.value(&GuardedMove::new(Signal::ON), term).0;
                self.counts.push(PieceCount { term, covers, before });
                self.counts.len() - 1
            })
        }));
        if let Some((term, ends)) = bounds_of(definition, condition) {
            let own = self.bounds.entry(term).or_default();
            own.counts.clone_from(&numbers);
            for ((old, new), sign) in own.ends.iter_mut().zip(ends).zip([1, -1]) {
                let both = old.iter().copied().chain(new.map(|end| (end, objection)));
                *old = both.max_by_key(|end| sign * end.0);
            }
        }
        self.rules.push((condition, objection, numbers));
        true
    }

    /// Whether each rule holds before any step, in the gates that later questions will have.
    pub fn premises(&self, tracer: &mut Tracer) -> Vec<Signal> {
        let none = CountDelta::default();
        let each = |rule: &(TermId, _, Vec<usize>)| {
            let holds = self.value_after(tracer, rule.0, &rule.2, &none);
            tracer.gates.at_least(&holds, 1)
        };
        self.rules.iter().map(each).collect()
    }

    /// Whether each rule that the way touches holds at its end. `None` if the way adds to a pile
    /// an amount that is not constant.
    pub fn judge(
        &mut self,
        tracer: &mut Tracer,
        way: &GuardedMove,
    ) -> Option<Rc<[(Signal, Objection)]>> {
        if self.rules.is_empty() {
            return Some(Rc::new([]));
        }
        let delta = CountDelta::of(tracer, way)?;
        if let Some(known) = self.known.get(&delta) {
            return Some(known.clone());
        }
        if let Some(objection) = self.objection_in_each_case(tracer, way, &delta) {
            let verdicts = Rc::from([(Signal::OFF, objection)]);
            // What is uncertain was judged by the facts of this way.
            self.known.extend(delta.uncertain.is_empty().then(|| (delta, Rc::clone(&verdicts))));
            return Some(verdicts);
        }
        let touched = self.rules.iter().filter(|(_, _, counts)| {
            counts.iter().any(|&count| delta.touches(&self.counts[count]))
        });
        let each = touched.map(|(condition, objection, counts)| {
            let holds = self.value_after(tracer, *condition, counts, &delta);
            (tracer.gates.at_least(&holds, 1), *objection)
        });
        let verdicts: Rc<[_]> = each.collect();
        self.known.insert(delta, verdicts.clone());
        Some(verdicts)
    }

    fn value_after(
        &self,
        tracer: &mut Tracer,
        term: TermId,
        counts: &[usize],
        delta: &CountDelta,
    ) -> Sliced {
        let given = counts.iter().map(|&count| &self.counts[count]);
        let given = given.map(|count| (count.term, delta.applied_to(count, tracer))).collect();
        tracer.value_given(term, given)
    }

    /// The rule that stops a certain delta everywhere, as that changes a sum by more than its bounds are apart.
    fn objection(&self, tracer: &mut Tracer, delta: &CountDelta) -> Option<Objection> {
        self.bounds.iter().find_map(|(&term, CountBounds { counts, ends })| {
            counts.iter().any(|&count| delta.touches(&self.counts[count])).then_some(())?;
            let [before, after] = [&CountDelta::default(), delta]
                .map(|delta| self.value_after(tracer, term, counts, delta));
            let gain = (before.bits == after.bits).then_some(after.offset - before.offset)?;
            let least = ends[0].map_or(before.offset, |end| end.0);
            let most = ends[1].map_or(before.offset + before.most, |end| end.0);
            ends[usize::from(gain > 0)].filter(|_| gain.abs() > most - least).map(|end| end.1)
        })
    }

    /// The same where the way takes one of several pieces from a cell, as a capture does.
    fn objection_in_each_case(
        &self,
        tracer: &mut Tracer,
        way: &GuardedMove,
        delta: &CountDelta,
    ) -> Option<Objection> {
        let certain = CountDelta { gains: delta.gains.clone(), ..CountDelta::default() };
        let (&(_, gain), pieces) = match delta.uncertain.len() {
            0 => return self.objection(tracer, &certain),
            1 => delta.uncertain.first_key_value()?,
            _ => return None,
        };
        let (mut objection, mut facts, mut may_be_none) = (None, way.facts.clone(), true);
        for &(piece, signal) in pieces {
            let mut case = certain.clone();
            *case.gains.entry(piece).or_default() += gain;
            if way.facts.clone().learn(signal, &tracer.gates, &tracer.premises) {
                objection = Some(self.objection(tracer, &case)?);
            }
            may_be_none = may_be_none && facts.learn(!signal, &tracer.gates, &tracer.premises);
        }
        if may_be_none { self.objection(tracer, &certain) } else { objection }
    }
}

impl CountDelta {
    fn of(tracer: &mut Tracer, way: &GuardedMove) -> Option<Self> {
        let definition = &*tracer.interpreter.definition;
        let (mut delta, cells) = (Self::default(), tracer.cells.len());
        let mut uncertain = Vec::<(usize, i128, (usize, Signal))>::new();
        for (&cell, after) in &way.cells {
            for (gain, occupants) in [(-1, &tracer.cells[cell].clone()), (1, after)] {
                for &(piece, signal) in occupants.iter() {
                    match tracer.settled(way, signal) {
                        Signal::OFF => {}
                        Signal::ON => *delta.gains.entry(piece).or_default() += gain,
                        // What has only gone from one cell to another cancels.
                        _ => match uncertain
                            .iter()
                            .position(|own| (own.1, own.2) == (-gain, (piece, signal)))
                        {
                            Some(at) => drop(uncertain.remove(at)),
                            None => uncertain.push((cell, gain, (piece, signal))),
                        },
                    }
                }
            }
        }
        for (cell, gain, occupant) in uncertain {
            delta.uncertain.entry((cell, gain)).or_default().push(occupant);
        }
        for (&column, after) in way.numbers.range(..definition.schema.var_column(0)) {
            let before = &tracer.numbers[column - cells];
            let gain = (before.bits == after.bits).then_some(after.offset - before.offset)?;
            delta.gains.insert(definition.supplies.len() + column - cells, gain);
        }
        delta.gains.retain(|_, gain| *gain != 0);
        Some(delta)
    }

    fn touches(&self, count: &PieceCount) -> bool {
        let mut maybe = self.uncertain.values().flatten();
        self.certain_gain(count) != 0 || maybe.any(|&(piece, _)| count.covers[piece])
    }

    fn certain_gain(&self, count: &PieceCount) -> i128 {
        self.gains.iter().filter(|gain| count.covers[*gain.0]).map(|gain| gain.1).sum()
    }

    fn applied_to(&self, count: &PieceCount, tracer: &mut Tracer) -> Sliced {
        let chances = self.uncertain.iter().map(|(&(_, gain), pieces)| {
            let counted = pieces.iter().filter(|own| count.covers[own.0]);
            (gain, Sliced::from(tracer.gates.any(counted.map(|own| own.1))))
        });
        let chances = Vec::from_iter(chances);
        let parts = chances.iter().map(|(gain, bit)| (*gain, bit));
        tracer.gates.sum(self.certain_gain(count), [(1, &count.before)].into_iter().chain(parts))
    }
}
