//! Makes a row of a new factor, from a row of each of two factors or from one way to fill a part.
//!
//! What to do is the same for every row, so it is worked out once, as steps over a list of numbers.
//! That list starts with the rows that come in.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::Factor;
use super::parts::{Home, Parts};
use crate::model::definition::Definition;
use crate::model::evaluate::Trial;
use crate::model::term::{Comparison, Term, TermId};
use crate::questions::linear::Conjunct;
use enumera_index::Count;

/// A missing number.
pub const ABSENT: i64 = i64::MIN;
/// Beyond every number, and small enough to add up.
const ENDLESS: i128 = 1 << 80;

pub struct Merge {
    /// A part alone, or two factors.
    pub sources: (usize, Option<usize>),
    /// The list as it starts, with its constants.
    numbers: Vec<i64>,
    /// What the direct evaluator gives for a part, and where it goes.
    leaves: Vec<(TermId, usize)>,
    steps: Vec<Step>,
    /// Places that must hold 1, or else 0.
    demands: Vec<(usize, bool)>,
    /// The new factor's terms, and their places. The list ends with room for a row of them.
    kept: Vec<(TermId, usize)>,
}

struct Step {
    term: TermId,
    /// Weights and places.
    operands: Vec<(i64, usize)>,
    place: usize,
    /// A running sum beyond these ends fares as one at the end does.
    ends: (i64, i64),
}

/// Whether a term can take in its operands one by one.
fn is_running(term: &Term) -> bool {
    matches!(
        term,
        Term::Sum(..) | Term::Count(..) | Term::Min(_) | Term::Max(_) | Term::All(_) | Term::Any(_)
    )
}

fn weighted_operands(term: &Term) -> Vec<(i64, TermId)> {
    if let Term::Sum(_, parts) = term {
        return parts.clone();
    }
    let mut operands = Vec::new();
    term.for_each_part(|operand| operands.push((1, operand)));
    operands
}

impl Merge {
    /// `known` are the terms of the two factors.
    pub fn new(
        definition: &Definition,
        parts: &Parts,
        demands: &[Conjunct],
        factor_of: &[usize],
        sources: (usize, Option<usize>),
        known: [&[TermId]; 2],
    ) -> Self {
        let (terms, here) = (&definition.terms, Home::Factor(sources.0));
        let merged = Vec::from_iter(
            factor_of.iter().map(|&own| if Some(own) == sources.1 { sources.0 } else { own }),
        );
        let (before, after) =
            (parts.homes(definition, factor_of), parts.homes(definition, &merged));
        let is_new = |term: TermId| {
            after[term.index()] == here
                && (sources.1.is_none() || before[term.index()] == Home::Several)
        };
        let cares = cares(definition, parts);

        let (leaves, steps, kept) = Default::default();
        let numbers = vec![0; known[0].len() + known[1].len()];
        let mut merge = Merge { sources, numbers, leaves, steps, demands: Vec::new(), kept };
        // A running term may have a place in both factors.
        let mut places = FxHashMap::<TermId, Vec<usize>>::default();
        for (place, &term) in known[0].iter().chain(known[1]).enumerate() {
            places.entry(term).or_default().push(place);
        }
        let mut is_wanted = vec![false; terms.len()];
        for &id in &parts.terms {
            let (term, home) = (&terms[id], after[id.index()]);
            let operands = weighted_operands(term);
            if home == Home::Several && !is_running(term) {
                operands.iter().for_each(|operand| is_wanted[operand.1.index()] = true);
                continue;
            }
            if !(is_new(id) || home == Home::Several || home == Home::Nowhere) {
                continue;
            }
            if operands.is_empty() && (home == Home::Nowhere || sources.1.is_none()) {
                let reads_here = parts.read_by[id.index()].contains(&sources.0);
                if home == Home::Nowhere {
                    let constant = match term {
                        Term::Constant(value) => *value,
                        Term::Pos { .. } => ABSENT,
                        _ => 0,
                    };
                    places.insert(id, vec![merge.add(constant)]);
                } else if reads_here {
                    let place = merge.add(0);
                    merge.leaves.push((id, place));
                    places.insert(id, vec![place]);
                }
                continue;
            }
            let is_settled = home != Home::Several;
            // A running term takes in each operand once: when that is settled or, for a constant, last.
            let comes_in = |operand: TermId| {
                !is_running(term)
                    || is_new(operand)
                    || is_settled && after[operand.index()] == Home::Nowhere
            };
            let so_far = places.get(&id).into_iter().flatten().map(|&place| (1, place));
            let fresh = operands
                .iter()
                .filter(|it| comes_in(it.1))
                .map(|&(weight, operand)| (weight, places[&operand][0]));
            let mut inputs = Vec::from_iter(so_far.chain(fresh));
            let mut ends = (i64::MIN, i64::MAX);
            if let Term::Sum(constant, _) = term {
                if is_settled {
                    inputs.push((1, merge.add(*constant)));
                } else {
                    let rest = operands.iter().filter(|it| after[it.1.index()] != here);
                    ends = ends_of_running_sum(definition, cares[id.index()], *constant, rest);
                }
            }
            if !inputs.is_empty() {
                let place = merge.add(0);
                merge.steps.push(Step { term: id, operands: inputs, place, ends });
                places.insert(id, vec![place]);
            }
        }
        definition.queries.iter().for_each(|query| is_wanted[query.term.index()] = true);
        for &id in &parts.terms {
            let home = after[id.index()];
            if home == Home::Several || home == here && is_wanted[id.index()] {
                merge.kept.extend(places.get(&id).map(|places| (id, places[0])));
            }
        }
        merge.demands = demands
            .iter()
            .filter(|it| is_new(it.term))
            .map(|it| (places[&it.term][0], it.holds))
            .collect();
        merge
    }

    fn add(&mut self, number: i64) -> usize {
        self.numbers.push(number);
        self.numbers.len() - 1
    }

    /// About how many nanoseconds a row takes.
    pub fn cost(&self) -> u64 {
        (60 + 6 * self.steps.len() + 2 * self.kept.len() + 20 * self.leaves.len()) as u64
    }

    pub fn kept_terms(&self) -> Vec<TermId> {
        self.kept.iter().map(|kept| kept.0).collect()
    }

    pub fn scratch(&self) -> Vec<i64> {
        [&self.numbers[..], &vec![0; self.kept.len()]].concat()
    }

    pub fn read_rows(&self, first: &[i64], second: &[i64], numbers: &mut [i64]) {
        numbers[..first.len()].copy_from_slice(first);
        numbers[first.len()..][..second.len()].copy_from_slice(second);
    }

    /// The trial's row has nothing outside the part, so a count there is the part's share of it.
    /// False if a number is too large.
    pub fn read_leaves(&self, trial: &mut Trial, numbers: &mut [i64]) -> bool {
        self.leaves.iter().all(|&(term, place)| store(trial.value(term), &mut numbers[place]))
    }

    /// Adds the product of `counts` to the row that the numbers lead to. False if a number is too large.
    pub fn apply(
        &self,
        definition: &Definition,
        numbers: &mut [i64],
        counts: [&Count; 2],
        made: &mut Factor,
    ) -> bool {
        for step in &self.steps {
            let value = step.value(&definition.terms[step.term], numbers);
            if !store(value, &mut numbers[step.place]) {
                return false;
            }
        }
        if self.demands.iter().all(|&(place, holds)| (numbers[place] == 1) == holds) {
            let (numbers, row) = numbers.split_at_mut(self.numbers.len());
            row.iter_mut().zip(&self.kept).for_each(|(own, kept)| *own = numbers[kept.1]);
            match made.table.get_mut(&*row) {
                Some(count) => count.add_product(counts[0], counts[1]),
                None => _ = made.table.insert((*row).into(), Count::product(counts[0], counts[1])),
            }
        }
        true
    }
}

fn store(value: Option<i64>, place: &mut i64) -> bool {
    *place = value.unwrap_or(ABSENT);
    value != Some(ABSENT)
}

impl Step {
    /// No part of a term can pass 64 bits on a position that keeps to its supplies.
    fn value(&self, term: &Term, numbers: &[i64]) -> Option<i64> {
        let number = |place: usize| Some(numbers[place]).filter(|&number| number != ABSENT);
        let operand = |nth: usize| number(self.operands[nth].1);
        let mut each = self.operands.iter();
        Some(match term {
            Term::Sum(..) | Term::Count(..) => {
                let sum =
                    each.try_fold(0, |sum, &(weight, place)| Some(sum + weight * number(place)?))?;
                sum.clamp(self.ends.0, self.ends.1)
            }
            Term::Min(_) | Term::All(_) => {
                each.try_fold(i64::MAX, |min, it| Some(min.min(number(it.1)?)))?
            }
            Term::Max(_) | Term::Any(_) => {
                each.try_fold(i64::MIN, |max, it| Some(max.max(number(it.1)?)))?
            }
            Term::Product(..) => operand(0)? * operand(1)?,
            Term::Quotient(_, divisor) => Integer::div_floor(&operand(0)?, divisor),
            Term::Remainder(_, divisor) => operand(0)?.mod_floor(divisor),
            Term::Abs(_) => operand(0)?.abs(),
            Term::Not(_) => 1 - operand(0)?,
            Term::If { .. } => operand(if operand(0) == Some(1) { 1 } else { 2 })?,
            Term::Compare(comparison, ..) => {
                operand(0).zip(operand(1)).is_some_and(|(a, b)| comparison.holds(a, b)).into()
            }
            _ => unreachable!("a term with no operands is a leaf"),
        })
    }
}

/// By term, the ends beyond which its value makes no difference, as it is only held against constants.
fn cares(definition: &Definition, parts: &Parts) -> Vec<(i128, i128)> {
    let mut cares = vec![(ENDLESS, -ENDLESS); definition.terms.len()];
    let mut widen = |term: TermId, (low, high): (i128, i128)| {
        let own = &mut cares[term.index()];
        *own = (own.0.min(low), own.1.max(high));
    };
    definition.queries.iter().for_each(|query| widen(query.term, (-ENDLESS, ENDLESS)));
    for &id in &parts.terms {
        let constant = |term| {
            if let Term::Constant(value) = definition.terms[term] {
                Some(i128::from(value))
            } else {
                None
            }
        };
        match definition.terms[id] {
            Term::Compare(comparison, left, right)
                if constant(left).or(constant(right)).is_some() =>
            {
                let (term, bound, is_left) = match constant(right) {
                    Some(bound) => (left, bound, true),
                    None => (right, constant(left).unwrap_or(0), false),
                };
                // The two values between which the outcome changes, or all three for an equality.
                let ends = match (comparison, is_left) {
                    (Comparison::Less, true) | (Comparison::LessOrEqual, false) => {
                        (bound - 1, bound)
                    }
                    (Comparison::Less, false) | (Comparison::LessOrEqual, true) => {
                        (bound, bound + 1)
                    }
                    _ => (bound - 1, bound + 1),
                };
                widen(term, ends);
            }
            ref term => term.for_each_part(|operand| widen(operand, (-ENDLESS, ENDLESS))),
        }
    }
    cares
}

/// Past these ends, a running sum ends up beyond its `care` whatever the `rest` adds.
fn ends_of_running_sum<'a>(
    definition: &Definition,
    care: (i128, i128),
    constant: i64,
    rest: impl Iterator<Item = &'a (i64, TermId)>,
) -> (i64, i64) {
    let (mut least, mut most) = (i128::from(constant), i128::from(constant));
    for &(weight, operand) in rest {
        let (low, high) = match &definition.terms[operand] {
            Term::Compare(..) | Term::Not(_) | Term::All(_) | Term::Any(_) => (0, 1),
            Term::Var(var) => definition.schema.var_range(*var).into_inner(),
            _ => return (i64::MIN, i64::MAX),
        };
        let [a, b] = [low, high].map(|end| i128::from(weight) * i128::from(end));
        (least, most) = (least + a.min(b).min(0), most + a.max(b).max(0));
    }
    // A sum is only ever moved towards 0. So it cannot overflow, and where the rest has been moved
    // too, that is still within the range that was reckoned with, which includes 0.
    let narrow = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    (narrow((care.0 - most).min(0)), narrow((care.1 - least).max(0)))
}
