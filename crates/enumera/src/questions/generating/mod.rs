//! Answers questions about a few sums over many dice or copies, by their generating function.
//!
//! The question must read the position only through a few *features*, each a sum to which every one
//! of the `draws` adds: the pips, the red balls, the size of a hand. One draw is then a polynomial
//! with a variable for each feature, and the whole is the product of those. Draws with the same
//! polynomial make a power, which costs little more for a thousand than for ten.

mod binomials;
mod features;
mod forecast;
mod indicators;
mod polynomial;

use std::collections::BTreeMap;
use std::sync::Arc;

use enumera_index::Count;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::draws::{Addends, Draws, Reads, Unit, classify};
use super::linear::{Conjunct, conjuncts};
use super::{Allowance, MISSING, Question, Rows, Summary, terms_under};
use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::model::term::TermId;
use crate::{BigUint, Result};
use features::{Features, MOST_FEATURES, digits, features};
use polynomial::{Base, Digit, Polynomial, Ring};

/// Nanoseconds for reading the question.
const TIME_TO_PLAN: u64 = 50_000_000;
const ROWS_PER_CHECK: usize = 1 << 10;

pub struct GeneratingFunction {
    /// The question's, perhaps with some terms spelled otherwise.
    definition: Arc<Definition>,
    /// Whether the last digit is a number of dice or copies that can be mixed.
    mixes: bool,
    /// Each feature, and its value where its digit is 0.
    features: Vec<(TermId, i128)>,
    digits: Vec<Digit>,
    /// The polynomials of the draws, each with how many have it.
    powers: Vec<(Base, i64)>,
    /// For each query of a heat map, by the number of a power: the polynomials of its draws added
    /// up, with each outcome counted as often as it adds to the query.
    marked: Vec<BTreeMap<usize, BTreeMap<i64, BigUint>>>,
    /// The terms above the features, and the conjuncts among them.
    terms: Vec<TermId>,
    demands: Vec<Conjunct>,
}

impl GeneratingFunction {
    /// `None` unless there is no board, and the question has few features.
    pub fn new(question: &Question, unit: Unit) -> Option<Self> {
        let (schema, weights) = (&question.definition.schema, question.weights.as_ref());
        if !schema.cells.is_empty()
            || unit == Unit::Copy && weights.is_none() && !schema.slots.is_empty()
        {
            return None;
        }
        let mut conjuncts = conjuncts(&question.definition);
        let shared = match unit {
            Unit::Copy => Arc::clone(&question.definition),
            Unit::Count => {
                indicators::with_sums(&question.definition, &mut conjuncts, MOST_FEATURES / 2)
                    .into()
            }
        };
        let definition = &*shared;
        let queries = || definition.queries.iter().map(|query| query.term);
        let roots = conjuncts.iter().map(|it| it.term).chain(queries());
        let all = terms_under(definition, roots, |_| true);
        let reads = classify(definition, &all, unit);

        let (mut bounds, mut demands) = (Vec::new(), Vec::new());
        for &conjunct in &conjuncts {
            match conjunct.as_bound(definition) {
                _ if matches!(reads[conjunct.term.index()], Reads::OneDraw(_)) => {}
                Some(bound) if reads[bound.0.index()] == Reads::Additive => bounds.push(bound),
                _ => demands.push(conjunct),
            }
        }
        let (tabled, summed) =
            queries().partition::<Vec<_>, _>(|_| question.summary == Summary::Table);
        let is_above =
            |term: TermId| matches!(reads[term.index()], Reads::Tangled | Reads::Nothing);
        let roots = demands.iter().map(|it| it.term).chain(tabled);
        let (terms, asked): (Vec<_>, Vec<_>) =
            terms_under(definition, roots, is_above).into_iter().partition(|&it| is_above(it));
        if asked.len() > MOST_FEATURES {
            return None;
        }

        let allowance = &mut Allowance(TIME_TO_PLAN);
        let draws = Draws::new((definition, weights), (&all, reads, unit), &conjuncts, allowance)?;
        let features = features(&draws, &asked, &bounds, allowance)?;
        let digits = digits(&draws, &features)?;
        let marks = summed.into_iter().map(|query| draws.addends(query, allowance));
        let marks = marks.collect::<Option<Vec<_>>>()?;
        let mut function = Self {
            definition: Arc::clone(&shared),
            mixes: !draws.mixed.is_empty(),
            features: features.iter().map(|(&term, feature)| (term, feature.range.0)).collect(),
            digits,
            powers: Vec::new(),
            marked: vec![BTreeMap::new(); marks.len()],
            terms,
            demands,
        };
        function.group(&draws, &features, &marks)?;
        Some(function)
    }

    /// Sorts the draws by their polynomials.
    fn group(&mut self, draws: &Draws, features: &Features, marks: &[Addends]) -> Option<()> {
        let mut powers = IndexMap::<Base, i64, FxBuildHasher>::default();
        for (number, draw) in draws.all.iter().enumerate() {
            let mut keys = vec![0; draw.ways.len()];
            for (feature, digit) in features.values().zip(&self.digits) {
                let Some(gains) = feature.addends.by_draw.get(&number) else { continue };
                let least = draw.ends(gains).0;
                draw.possible()
                    .for_each(|it| keys[it] += (gains[it] - least) as i64 * digit.stride);
            }
            let mut terms = BTreeMap::<i64, BigUint>::new();
            draw.possible().for_each(|it| *terms.entry(keys[it]).or_default() += &draw.ways[it]);
            let is_mixed = draws.mixed.binary_search(&number).is_ok();
            let least = draw.possible().next().filter(|_| is_mixed).unwrap_or(0) as i64;
            let entry = powers.entry(Base { terms: terms.into_iter().collect(), least });
            let power = entry.index();
            let exponent = entry.or_default();
            *exponent = exponent.checked_add(draw.copies)?;
            for (mark, marked) in marks.iter().zip(&mut self.marked) {
                let Some(gains) = mark.by_draw.get(&number) else { continue };
                for it in draw.possible().filter(|&it| gains[it] > 0) {
                    let sum = marked.entry(power).or_default().entry(keys[it]).or_default();
                    *sum += &draw.ways[it] * gains[it] as u128 * draw.copies as u64;
                }
            }
        }
        self.powers = powers.into_iter().collect();
        Some(())
    }

    /// Whether it has one feature, besides those that the rules fix, such as the size of a hand.
    pub fn is_narrow(&self) -> bool {
        self.digits.iter().filter(|digit| digit.low < digit.high).count() <= 1
    }

    /// About how many nanoseconds it takes.
    pub fn cost(&self) -> u64 {
        let (time, rows) = forecast::forecast(&self.powers, &self.digits, self.mixes);
        let products = 1 + self.marked.iter().map(BTreeMap::len).sum::<usize>();
        (products as f64 * (time + rows * (100 + 10 * self.terms.len()) as f64)) as u64
    }

    pub fn run(&self, question: &Question, budget: &Budget) -> Result<Rows> {
        let definition = &*self.definition;
        let whole = self.expand(None, budget)?;
        if question.summary == Summary::Table {
            let queries = Vec::from_iter(definition.queries.iter().map(|query| query.term));
            return self.rows(definition, &queries, whole, budget);
        }
        let total = |polynomial| -> Result<BigUint> {
            let rows = self.rows(definition, &[], polynomial, budget)?;
            Ok(rows.into_iter().map(|row| row.1).sum())
        };
        let mut sums = vec![(Vec::new(), total(whole)?)];
        for marked in &self.marked {
            let parts = marked.iter().map(|marked| total(self.expand(Some(marked), budget)?));
            sums.push((Vec::new(), parts.sum::<Result<_>>()?));
        }
        Ok(sums)
    }

    /// The product of the powers. A `marked` polynomial takes the place of one draw of its power.
    fn expand(
        &self,
        marked: Option<(&usize, &BTreeMap<i64, BigUint>)>,
        budget: &Budget,
    ) -> Result<Polynomial> {
        let mut ring = Ring::new(&self.digits, self.mixes, budget);
        let mut product = match marked {
            Some((&power, terms)) => Polynomial::of(terms, self.powers[power].0.least),
            None => Polynomial { terms: vec![(0, Count::ONE)], least: 0 },
        };
        for (nth, (base, exponent)) in self.powers.iter().enumerate() {
            let held = budget.hold(product.bytes());
            let is_marked = marked.is_some_and(|marked| *marked.0 == nth);
            let power = ring.power(base, exponent - i64::from(is_marked))?;
            drop(held);
            product = ring.product(product, &power, nth + 1 == self.powers.len())?;
        }
        Ok(product)
    }

    /// Adds up the terms that meet the demands, by their answers to `queries`.
    fn rows(
        &self,
        definition: &Definition,
        queries: &[TermId],
        polynomial: Polynomial,
        budget: &Budget,
    ) -> Result<Rows> {
        let _held = budget.hold(polynomial.bytes());
        let mut rows = IndexMap::<Vec<i128>, Count, FxBuildHasher>::default();
        let mut values = vec![None; definition.terms.len()];
        for (nth, (key, count)) in polynomial.terms.into_iter().enumerate() {
            if nth % ROWS_PER_CHECK.div_ceil(1 + self.terms.len() / 64) == 0 {
                budget.check(rows.len() * (100 + 16 * queries.len()))?;
            }
            for (&(term, least), digit) in self.features.iter().zip(&self.digits) {
                values[term.index()] = (least + i128::from(digit.of(key))).try_into().ok();
            }
            for &term in &self.terms {
                values[term.index()] = definition.terms[term].arithmetic(|it| values[it.index()]);
            }
            if self.demands.iter().all(|it| (values[it.term.index()] == Some(1)) == it.holds) {
                let answer = |term: &TermId| values[term.index()].map_or(MISSING, i128::from);
                rows.entry(queries.iter().map(answer).collect()).or_default().add(&count);
            }
        }
        Ok(rows.into_iter().map(|(answers, count)| (answers, count.into())).collect())
    }
}
