//! Counts a small space by looking at every position, however tangled the question is.
//!
//! The `candidates` are the paths of a `graph` that keeps to the linear rules. A `sweep` brings them
//! before a `judge`, which is a circuit for the other rules and the queries. Where it is other rules
//! that make the space small, as with tilings, the candidates come from its index instead.

mod candidates;
mod dealing;
mod graph;
mod judge;
mod sites;
mod spare;
mod sweep;

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use enumera_play::moves::expansion::BATCH;
use num_traits::One;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::linear::conjuncts;
use super::{Allowance, Question};
use super::{MISSING, Rows};
use crate::base::budget::Budget;
use crate::base::parallel;
use crate::model::evaluate::Evaluator;
use crate::model::position::PositionParts;
use crate::{BigUint, Position, Result};
pub use candidates::Candidates;
use dealing::Dealing;
use judge::{Batch, Judge};
use spare::SpareVar;
use sweep::Sweep;

/// More positions than this are never few.
const MOST_POSITIONS: u64 = 1 << 40;
/// A thread takes about so many nanoseconds of work at a time, and so many times that in a round.
const SHARE: u64 = 1_000_000;
const SHARES_IN_A_ROUND: usize = 16;
/// About how many nanoseconds the direct evaluator takes for a term, and an index for a column.
const TERM_COST: u64 = 12;
const COLUMN_COST: u64 = 12;

pub enum Enumeration {
    Swept(Box<Sweep>, Judge),
    /// For numbers too large for a circuit, and as its slow twin.
    Evaluated(Box<Candidates>),
    Listed(Listing, Judge),
}

/// The rows of a space that has all the positions of a question, by index.
pub struct Listing {
    pub count: u64,
    pub visit: Box<RowSource>,
}

/// Fails unless there is time left, and room for each thread to keep so many rows.
type MayKeep<'a> = dyn Fn(usize) -> Result<()> + Sync + 'a;
type RowSource = dyn Fn(Range<u64>, &mut RowVisitor) -> Result<()> + Send + Sync;
type RowVisitor<'a> = dyn FnMut(&[i64]) + 'a;

impl Enumeration {
    /// `None` if the candidates are too many, or finding them would pass the allowance.
    pub fn new(question: &Question, uses_circuit: bool, allowance: &mut Allowance) -> Option<Self> {
        let definition = &*question.definition;
        let (conjuncts, columns) = (conjuncts(definition), 0..definition.schema.width());
        let spare = uses_circuit.then(|| SpareVar::find(question, &conjuncts)).flatten();
        let chosen = Vec::from_iter(
            columns
                .clone()
                .filter(|&column| spare.as_ref().is_none_or(|spare| spare.column != column)),
        );
        let candidates =
            Candidates::new(definition, question.weights.as_ref(), &conjuncts, &chosen, allowance)?;
        if candidates.graph.paths() > MOST_POSITIONS {
            return None;
        }
        if !uses_circuit {
            return Some(Self::Evaluated(Box::new(candidates)));
        }
        let is_fixed =
            |&column: &usize| candidates.graph.sites.iter().all(|site| site.column != column);
        let fixed =
            Vec::from_iter(columns.filter(is_fixed).map(|column| (column, candidates.row[column])));
        match Judge::new(
            definition,
            &candidates.unchecked,
            &fixed,
            spare.as_ref(),
            question.summary,
        ) {
            Some(judge) => Some(Self::Swept(Box::new(Sweep::new(candidates.graph, &judge)), judge)),
            None => Self::new(question, false, allowance),
        }
    }

    /// `None` if the circuit would be too large.
    pub fn listed(question: &Question, listing: Listing) -> Option<Self> {
        let definition = &*question.definition;
        Some(Self::Listed(
            listing,
            Judge::new(definition, &conjuncts(definition), &[], None, question.summary)?,
        ))
    }

    /// About how many nanoseconds one thread would take.
    pub fn cost(&self, question: &Question) -> u64 {
        let (terms, width) =
            (question.definition.terms.len() as u64, question.definition.schema.width() as u64);
        match self {
            Self::Swept(sweep, _) => sweep.cost,
            Self::Evaluated(candidates) => {
                candidates.graph.paths().saturating_mul(200 + TERM_COST * terms)
            }
            Self::Listed(listing, judge) => listing
                .count
                .saturating_mul(100 + COLUMN_COST * width + judge.cost() / BATCH as u64),
        }
    }

    pub fn run(&self, question: &Question, budget: &Budget) -> Result<Rows> {
        let cost = self.cost(question);
        // Ranges of about one share each.
        let ranges = |count: u64| {
            let size = (SHARE / (cost / count.max(1)).max(1))
                .next_multiple_of(BATCH as u64)
                .max(BATCH as u64);
            (0..count)
                .step_by(size as usize)
                .map(move |start| (start..count.min(start + size), SHARE))
        };
        match self {
            Self::Swept(sweep, judge) => {
                let work = |tasks: &[sweep::Task], may_keep: &MayKeep| {
                    let mut batch = Batch::new(judge);
                    for task in tasks {
                        sweep.run(task, &mut batch);
                        may_keep(batch.rows())?;
                    }
                    Ok(batch.into_totals())
                };
                Ok(judge.rows(add_up(sweep.tasks(judge), cost, work, budget)?))
            }
            Self::Listed(listing, judge) => {
                let work = |ranges: &[Range<u64>], _: &MayKeep| {
                    list(question, listing, judge, ranges[0].clone())
                };
                Ok(judge.rows(add_up(ranges(listing.count), cost, work, budget)?))
            }
            Self::Evaluated(candidates) => {
                let evaluator = Evaluator::new(Arc::clone(&question.definition));
                let work = |ranges: &[Range<u64>], _: &MayKeep| {
                    Ok(evaluate(question, &evaluator, candidates, ranges[0].clone()))
                };
                let totals = add_up(ranges(candidates.graph.paths()), cost, work, budget)?;
                Ok(question.summarise(totals.into_iter().collect()))
            }
        }
    }
}

fn evaluate(
    question: &Question,
    evaluator: &Evaluator,
    candidates: &Candidates,
    paths: Range<u64>,
) -> FxHashMap<Vec<i128>, BigUint> {
    let mut totals = FxHashMap::<_, BigUint>::default();
    candidates.for_each(paths, |row, weight| {
        let mut trial = evaluator.trial(row);
        if candidates.unchecked.iter().all(|it| trial.holds(it.term) == it.holds) {
            let answers = question
                .definition
                .queries
                .iter()
                .map(|query| trial.value(query.term).map_or(MISSING, i128::from));
            *totals.entry(answers.collect()).or_default() += weight;
        }
    });
    totals
}

fn list(
    question: &Question,
    listing: &Listing,
    judge: &Judge,
    indices: Range<u64>,
) -> Result<judge::Totals> {
    let definition = &*question.definition;
    let dealing = question.weights.as_ref().map(|weights| Dealing::new(definition, weights));
    let (least, one) = (Position::blank(&definition.schema).into_row(), BigUint::one());
    let (mut batch, mut lane) = (Batch::new(judge), 0);
    (listing.visit)(indices, &mut |row| {
        let offsets = || row.iter().zip(&least).map(|(number, least)| number - least);
        for (column, offset) in offsets().enumerate().filter(|own| own.1 != 0) {
            for register in judge.program.registers_of(column, offset) {
                batch.inputs[register as usize][lane / 64] |= 1 << (lane % 64);
            }
        }
        batch.add(
            lane,
            dealing.as_ref().map(|dealing| dealing.weight(offsets())).as_ref().unwrap_or(&one),
        );
        lane = (lane + 1) % BATCH;
        if lane == 0 {
            batch.judge(&one);
            batch.clear();
        }
    })?;
    batch.judge(&one);
    Ok(batch.into_totals())
}

/// Does the tasks on all threads, given the cost of each and of all, and adds up what they find.
/// It goes in rounds, between which the caller's thread reports the progress.
fn add_up<T: Send, K: Hash + Eq + Send>(
    mut tasks: impl Iterator<Item = (T, u64)>,
    cost: u64,
    work: impl Fn(&[T], &MayKeep) -> Result<HashMap<K, BigUint, FxBuildHasher>> + Sync,
    budget: &Budget,
) -> Result<FxHashMap<K, BigUint>> {
    const BYTES_PER_ROW: usize = 200;
    let mut done = 0u64;
    let rows = AtomicUsize::new(0);
    let may_keep =
        |own: usize| budget.check((rows.load(Relaxed) + own * budget.threads()) * BYTES_PER_ROW);
    let mut totals = Mutex::new(Ok(FxHashMap::<K, BigUint>::default()));
    loop {
        let mut round = Vec::new();
        for _ in 0..SHARES_IN_A_ROUND * budget.threads() {
            let (mut share, end) = (Vec::new(), done + SHARE);
            while done < end
                && let Some((task, own)) = tasks.next()
            {
                share.push(task);
                done += own;
            }
            round.extend((!share.is_empty()).then_some(share));
        }
        if round.is_empty() {
            return totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        }
        parallel::for_each(round.into_iter(), budget.threads(), |share| {
            let found = may_keep(0).and_then(|()| work(&share, &may_keep));
            let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
            match (&mut *totals, found) {
                (Ok(totals), Ok(found)) => {
                    found.into_iter().for_each(|(key, own)| *totals.entry(key).or_default() += own)
                }
                (_, Err(error)) => *totals = Err(error),
                (Err(_), _) => {}
            }
            rows.store(totals.as_ref().map_or(0, HashMap::len), Relaxed);
        });
        totals.get_mut().unwrap_or_else(PoisonError::into_inner).as_ref().map_err(Clone::clone)?;
        budget.set_steps((done.min(cost) / SHARE) as usize, (cost / SHARE) as usize);
        may_keep(0)?;
    }
}
