//! Counts a space of independent parts, such as dice, at the cost of the sums and not of the product.
//!
//! A *factor* covers some of the `parts`. It is a table of all that the rest of the question needs to
//! know of them: the value of each term that they settle, and the running total of each sum, `all`,
//! `any`, `min` or `max` that they begin. Two factors `merge` into one, in which rows that have
//! become alike are added up. That is variable elimination, on terms in the place of variables. The
//! smallest terms go first, so four dice become one score before it meets another.

mod merge;
mod parts;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::enumeration::Candidates;
use super::linear::{Conjunct, conjuncts};
use super::{Allowance, Question};
use super::{MISSING, Rows};
use crate::Result;
use crate::base::budget::Budget;
use crate::model::evaluate::Evaluator;
use crate::model::position::PositionParts;
use crate::model::term::TermId;
use enumera_index::Count;
use merge::{ABSENT, Merge};
use parts::Parts;

/// A part with more ways than this is left to the other plans.
const MOST_WAYS: u64 = 1 << 22;
/// Nanoseconds for finding the ways of one part.
const TIME_FOR_A_PART: u64 = 5_000_000;
/// The budget is checked after so many rows.
const ROWS_AT_ONCE: u64 = 1 << 12;

#[derive(Default)]
struct Factor {
    /// The term of each column of the table.
    terms: Vec<TermId>,
    table: IndexMap<Box<[i64]>, Count, FxBuildHasher>,
}

pub struct Convolution {
    parts: Parts,
    /// For each part, its ways until they have become a factor.
    candidates: Vec<Option<Candidates>>,
    /// A factor is numbered like its first part.
    factors: Vec<Option<Factor>>,
    factor_of: Vec<usize>,
    /// The conjuncts that read several parts.
    demands: Vec<Conjunct>,
    next: Option<Merge>,
    /// A number has been too large for a table.
    has_failed: bool,
}

impl Convolution {
    /// `None` unless the space falls into several small parts.
    pub fn new(question: &Question) -> Option<Self> {
        let definition = &*question.definition;
        let conjuncts = conjuncts(definition);
        let parts = Parts::new(definition, &conjuncts);
        if parts.columns.len() < 2 {
            return None;
        }
        let factor_of = Vec::from_iter(0..parts.columns.len());
        let homes = parts.homes(definition, &factor_of);
        let (mut own, mut demands) = (vec![Vec::new(); factor_of.len()], Vec::new());
        for conjunct in conjuncts {
            match homes[conjunct.term.index()] {
                parts::Home::Factor(part) => own[part].push(conjunct),
                parts::Home::Nowhere => own[0].push(conjunct),
                parts::Home::Several => demands.push(conjunct),
            }
        }
        let mut candidates = Vec::new();
        for (columns, own) in parts.columns.iter().zip(&own) {
            let allowance = &mut Allowance(TIME_FOR_A_PART);
            let found =
                Candidates::new(definition, question.weights.as_ref(), own, columns, allowance)?;
            candidates.push(Some(Some(found).filter(|found| found.graph.paths() <= MOST_WAYS)?));
        }
        let factors = factor_of.iter().map(|_| None).collect();
        let mut convolution =
            Self { parts, candidates, factors, factor_of, demands, next: None, has_failed: false };
        convolution.plan(question);
        Some(convolution)
    }

    /// About how many nanoseconds the next step takes.
    pub fn next_cost(&self) -> u64 {
        let Some(merge) = self.next.as_ref().filter(|_| !self.has_failed) else { return u64::MAX };
        let rows =
            |factor: usize| self.factors[factor].as_ref().map_or(0, |it| it.table.len() as u64);
        let planning = 30 * self.parts.terms.len() as u64;
        let work = match merge.sources {
            (part, None) => self.candidates[part].as_ref().map_or(0, |it| it.graph.paths() * 4),
            (first, Some(second)) => rows(first).saturating_mul(rows(second)),
        };
        work.saturating_mul(merge.cost()).saturating_add(planning)
    }

    /// Takes one step, and gives the rows after the last.
    pub fn advance(
        &mut self,
        question: &Question,
        evaluator: &Evaluator,
        budget: &Budget,
    ) -> Result<Option<Rows>> {
        let Some(merge) = self.next.take() else { return Ok(None) };
        let mut made = Factor { terms: merge.kept_terms(), ..Factor::default() };
        let held: usize = self.factors.iter().flatten().map(Factor::bytes).sum();
        let mut scratch = merge.scratch();
        let mut fits = true;
        match merge.sources {
            (part, None) => {
                let candidates = self.candidates[part].take().expect("a part is read once");
                for start in (0..candidates.graph.paths()).step_by(ROWS_AT_ONCE as usize) {
                    candidates.for_each(start..start + ROWS_AT_ONCE, |row, weight| {
                        let mut trial = evaluator.trial(row);
                        if candidates.unchecked.iter().all(|it| trial.holds(it.term) == it.holds) {
                            fits &= merge.read_leaves(&mut trial, &mut scratch);
                            fits &= merge.apply(
                                &question.definition,
                                &mut scratch,
                                [&weight.into(), &Count::ONE],
                                &mut made,
                            );
                        }
                    });
                    budget.check(held + made.bytes())?;
                }
            }
            (first, Some(second)) => {
                let [first, second] =
                    [first, second].map(|it| self.factors[it].take().unwrap_or_default());
                let pairs =
                    first.table.iter().flat_map(|a| second.table.iter().map(move |b| (a, b)));
                for (number, (a, b)) in (0..).zip(pairs) {
                    merge.read_rows(a.0, b.0, &mut scratch);
                    fits &= merge.apply(&question.definition, &mut scratch, [a.1, b.1], &mut made);
                    if number % ROWS_AT_ONCE == 0 {
                        budget.check(held + made.bytes())?;
                    }
                }
            }
        }
        self.has_failed = !fits;
        let (number, absorbed) = merge.sources;
        for own in self.factor_of.iter_mut().filter(|own| Some(**own) == absorbed) {
            *own = number;
        }
        if fits && self.factor_of.iter().all(|&own| own == number) {
            return Ok(Some(question.summarise(made.rows(question, evaluator))));
        }
        self.factors[number] = Some(made);
        self.plan(question);
        Ok(None)
    }

    fn plan(&mut self, question: &Question) {
        let definition = &*question.definition;
        let sources = match self.candidates.iter().position(Option::is_some) {
            Some(part) => (part, None),
            None => {
                let Some((first, second)) = self.parts.next_pair(definition, &self.factor_of)
                else {
                    return;
                };
                (first, Some(second))
            }
        };
        let terms_of =
            |factor: usize| self.factors[factor].as_ref().map_or(&[][..], |it| &it.terms[..]);
        let known = [terms_of(sources.0), sources.1.map_or(&[], terms_of)];
        self.next = Some(Merge::new(
            definition,
            &self.parts,
            &self.demands,
            &self.factor_of,
            sources,
            known,
        ));
    }
}

impl Factor {
    fn bytes(&self) -> usize {
        self.table.len() * (150 + 8 * self.terms.len())
    }

    /// Of the factor that covers all the parts. A query that it lacks reads none of them.
    fn rows(self, question: &Question, evaluator: &Evaluator) -> Rows {
        let definition = &*question.definition;
        let blank = crate::Position::blank(&definition.schema);
        let columns = definition.queries.iter().map(|query| {
            let column = self.terms.iter().position(|&term| term == query.term);
            column.ok_or_else(|| {
                evaluator.trial(blank.row()).value(query.term).map_or(MISSING, i128::from)
            })
        });
        let columns = Vec::from_iter(columns);
        let row = |(values, count): (Box<[i64]>, Count)| {
            let answer = |column: &Result<usize, i128>| match *column {
                Ok(column) if values[column] == ABSENT => MISSING,
                Ok(column) => values[column].into(),
                Err(constant) => constant,
            };
            (columns.iter().map(answer).collect(), count.into())
        };
        self.table.into_iter().map(row).collect()
    }
}
