//! Lets enumeration, convolution and generating functions race the decision diagram.
//!
//! Nobody can tell how long a diagram will take, but its rivals know the cost of what they would do
//! next. So the diagram runs, and each time that it reports progress they may spend about as much as
//! it has. No answer then takes more than a few times as long as the best of them, and most
//! counts are over before a rival is even planned. All are exact, so the clock changes no result.

use std::sync::{Arc, Mutex, PoisonError};

use crate::base::budget::{Budget, unless_too_large};
use crate::base::clock::Instant;
use crate::base::limits::Effort;
use crate::model::evaluate::Evaluator;
use crate::questions::convolution::Convolution;
use crate::questions::draws::Unit;
use crate::questions::enumeration::{Enumeration, Listing};
use crate::questions::generating::GeneratingFunction;
use crate::questions::pooling::pooled;
use crate::questions::{Allowance, Question, Rows, Summary};
use crate::tuning::Rival;
use crate::{BigUint, Limits, Result, Space};

/// All times here are in nanoseconds.
const MILLISECOND: u64 = 1_000_000;
/// A question of so many terms is likely to be tangled, and the rivals start with credit for each.
const MANY_TERMS: u64 = 500;
const CREDIT_FOR_A_TERM: u64 = 50_000;
const MOST_HEAD_START: u64 = 150 * MILLISECOND;
/// The credit at which a brief try at an index is worth making, and that once the diagram has failed.
const CREDIT_FOR_A_LISTING: u64 = 1_000 * MILLISECOND;
const LAST_CREDIT: u64 = 120_000 * MILLISECOND;
const MOST_PLANNING: u64 = 300 * MILLISECOND;
/// A generating function that takes no longer than this does not wait for the diagram. With few
/// features it may take longer, as the diagram can then hardly do less.
const AT_ONCE: u64 = MILLISECOND / 2;
const AT_ONCE_IF_NARROW: u64 = 50 * MILLISECOND;

struct Rivals {
    space: Space,
    question: Question,
    /// Their timeout holds for all plans together.
    limits: Limits,
    /// The cheapest so far, and how long it would take on all threads.
    enumeration: Option<(Enumeration, u64)>,
    /// What the last try at planning one was allowed.
    planning: u64,
    has_listed: bool,
    /// `None` until it has been tried.
    convolution: Option<Option<(Convolution, Evaluator)>>,
    convolving: u64,
    /// It stays until it is run.
    function: Option<GeneratingFunction>,
    /// The time of all turns so far, which is not the diagram's.
    turns: u64,
    winner: Option<Winner>,
}

enum Winner {
    /// It runs once the diagram has let go of its memory.
    Enumeration(Box<Enumeration>),
    Done(Result<Rows>),
}

impl Space {
    /// The answer to `question`, which is about this space, perhaps with more rules. `by_diagram` must
    /// give the same.
    pub(super) fn race(
        &self,
        question: Question,
        by_diagram: impl FnOnce(&Budget) -> Result<Rows>,
    ) -> Result<Rows> {
        let (limits, tuning) = (&self.0.model.limits.clone().for_one_run(), self.0.model.tuning);
        let terms = question.definition.terms.len() as u64;
        let mut rivals = Rivals::new(self.clone(), question, limits.clone());
        if let Some(rival) = tuning.rival {
            rivals.force(rival);
            if let Some(result) = rivals.finish().or(tuning.refusal().map(Err)) {
                return result;
            }
        }
        if tuning.method.is_some() || tuning.rival.is_some() || limits.bounds_effort() {
            return by_diagram(&Budget::new(limits));
        }
        let head_start =
            if terms >= MANY_TERMS { MOST_HEAD_START.min(terms * CREDIT_FOR_A_TERM) } else { 0 };
        rivals.plan_function(Unit::Copy);
        let is_narrow = rivals.function.as_ref().is_some_and(GeneratingFunction::is_narrow);
        if let Some(rows) = rivals.generate(if is_narrow { AT_ONCE_IF_NARROW } else { AT_ONCE })? {
            return Ok(rows);
        }
        let allowance = &mut Allowance(MOST_PLANNING.min(limits.bytes() / 8));
        if self.0.model.up_to.is_empty()
            && let Some(pooled) = pooled(&rivals.question, allowance)
        {
            return self.weigh_queries(&Arc::new(pooled));
        }
        if head_start > 0 {
            rivals.take_turn(head_start);
        }
        if let Some(result) = rivals.finish() {
            return result;
        }

        let (rivals, started) = (Arc::new(Mutex::new(rivals)), Instant::now());
        let (shared, outer) = (Arc::clone(&rivals), limits.clone());
        let racing = limits.clone().on_progress(move |progress| {
            let mut rivals = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let credit = head_start + nanoseconds_since(started).saturating_sub(rivals.turns);
            // A diagram that is past its middle is likely to end soon.
            let credit = if progress.done > progress.total / 2 { credit / 2 } else { credit };
            outer.report(progress).is_ok() && !rivals.take_turn(credit)
        });
        let result = by_diagram(&Budget::new(&racing));
        let mut rivals = rivals.lock().unwrap_or_else(PoisonError::into_inner);
        match result {
            Ok(rows) => Ok(rows),
            Err(error) => {
                if error.is_out_of_memory() {
                    rivals.take_turn(LAST_CREDIT);
                }
                rivals.finish().unwrap_or(Err(error))
            }
        }
    }

    /// The positions, or classes, if a brief try builds their index.
    fn listing(&self, keeps_added_rules: bool, limits: &Limits) -> Result<Option<Listing>> {
        let mut model = self.0.model.clone().limits(limits.clone().within(Effort::BRIEF));
        model.expected = None;
        if !keeps_added_rules {
            model.changes.added_rules.clear();
        }
        let indexed =
            model.space().and_then(|space| space.index().map(drop).map(|()| space.clone()));
        // Without its added rules, a space may lack the symmetry or have more of it.
        let indexed = if indexed.as_ref().is_err_and(|error| !error.is_stop()) {
            None
        } else {
            unless_too_large(indexed)?
        };
        let Some(space) = indexed.filter(|space| space.symmetries().eq(self.symmetries())) else {
            return Ok(None);
        };
        let Ok(count) = u64::try_from(space.count()?) else { return Ok(None) };
        let visit = move |indices: std::ops::Range<u64>, visit: &mut (dyn FnMut(&[i64]) + '_)| {
            let mut positions = space.list(BigUint::from(indices.start)..indices.end.into())?;
            while let Some(position) = positions.advance() {
                visit(position.row());
            }
            Ok(())
        };
        Ok(Some(Listing { count, visit: Box::new(visit) }))
    }
}

fn nanoseconds_since(start: Instant) -> u64 {
    start.elapsed().as_nanos() as u64
}

impl Rivals {
    fn new(space: Space, question: Question, limits: Limits) -> Self {
        let (enumeration, convolution, winner) = Default::default();
        Self {
            function: None,
            space,
            question,
            limits,
            enumeration,
            planning: 0,
            has_listed: false,
            convolution,
            convolving: 0,
            turns: 0,
            winner,
        }
    }

    fn budget(&self) -> Budget {
        Budget::new(&self.limits)
    }

    /// Spends about `credit` in all turns together, and says whether the diagram should stop.
    fn take_turn(&mut self, credit: u64) -> bool {
        let started = Instant::now();
        if self.winner.is_none() {
            self.winner = self.play(credit).unwrap_or_else(|error| Some(Winner::Done(Err(error))));
        }
        self.turns += nanoseconds_since(started).max(1);
        self.winner.is_some()
    }

    fn play(&mut self, credit: u64) -> Result<Option<Winner>> {
        // This unit takes longer to plan, so it waits for the first turn.
        if self.turns == 0 {
            self.plan_function(Unit::Count);
        }
        if let Some(rows) = self.generate(credit.saturating_mul(4))? {
            return Ok(Some(Winner::Done(Ok(rows))));
        }
        let allowance = (credit / 8).min(MOST_PLANNING).min(self.limits.bytes() / 8);
        if self.enumeration.is_none() && allowance / 4 > self.planning {
            self.planning = allowance;
            self.enumerate(true, allowance);
        }
        // Where the diagram would have won, this wastes at most twice its time.
        let is_due =
            |rivals: &Self| rivals.enumeration.as_ref().is_some_and(|it| it.1 / 2 <= credit);
        let is_instant = self.enumeration.as_ref().is_some_and(|it| it.1 <= 5 * MILLISECOND);
        if !is_instant && let Some(rows) = self.convolve(credit)? {
            return Ok(Some(Winner::Done(Ok(rows))));
        }
        if !is_due(self)
            && credit >= CREDIT_FOR_A_LISTING
            && !std::mem::replace(&mut self.has_listed, true)
        {
            self.list()?;
        }
        let is_due = is_due(self);
        Ok(self.enumeration.take_if(|_| is_due).map(|it| Winner::Enumeration(Box::new(it.0))))
    }

    fn offer(&mut self, enumeration: Option<Enumeration>) {
        let Some(enumeration) = enumeration else { return };
        let time = enumeration.cost(&self.question) / self.budget().threads() as u64;
        if self.enumeration.as_ref().is_none_or(|known| time < known.1) {
            self.enumeration = Some((enumeration, time));
        }
    }

    /// Only an index knows which positions stand for their classes.
    fn enumerate(&mut self, uses_circuit: bool, allowance: u64) {
        if !self.space.has_classes() {
            self.offer(Enumeration::new(&self.question, uses_circuit, &mut Allowance(allowance)));
        }
    }

    /// An index helps only where it leaves out some of the question.
    fn list(&mut self) -> Result<()> {
        let (asked, own) = (&self.question.definition, &self.space.0.definition);
        // Dice that have been pooled are no longer the space's vars.
        if asked.schema != own.schema {
            return Ok(());
        }
        let asks_more = !asked.queries.is_empty() || asked.rules.len() > own.rules.len();
        let mut listing = if asks_more { self.space.listing(true, &self.limits)? } else { None };
        if listing.is_none() && !self.space.0.model.changes.added_rules.is_empty() {
            listing = self.space.listing(false, &self.limits)?;
        }
        self.offer(listing.and_then(|listing| Enumeration::listed(&self.question, listing)));
        Ok(())
    }

    /// Keeps the cheaper of those that have been planned.
    fn plan_function(&mut self, unit: Unit) {
        if !self.space.has_classes() {
            let known = self.function.take().into_iter();
            self.function = known
                .chain(GeneratingFunction::new(&self.question, unit))
                .min_by_key(GeneratingFunction::cost);
        }
    }

    fn generate(&mut self, credit: u64) -> Result<Option<Rows>> {
        let Some(function) = self.function.take_if(|function| function.cost() <= credit) else {
            return Ok(None);
        };
        unless_too_large(function.run(&self.question, &self.budget()))
    }

    fn convolve(&mut self, credit: u64) -> Result<Option<Rows>> {
        let budget = self.budget();
        let Self { space, question, convolution, convolving, .. } = self;
        let applies = !space.has_classes() && question.summary == Summary::Table;
        let state = convolution.get_or_insert_with(|| {
            let convolution = applies.then(|| Convolution::new(question)).flatten()?;
            Some((convolution, Evaluator::new(Arc::clone(&question.definition))))
        });
        while let Some((convolution, evaluator)) = state
            && convolution.next_cost() <= credit.saturating_sub(*convolving)
        {
            *convolving += convolution.next_cost();
            match unless_too_large(convolution.advance(question, evaluator, &budget))? {
                Some(None) => {}
                Some(rows) => return Ok(rows),
                None => *state = None,
            }
        }
        Ok(None)
    }

    fn force(&mut self, rival: Rival) {
        let outcome = match rival {
            Rival::Convolution => self.convolve(LAST_CREDIT),
            Rival::PowersOfCopies | Rival::PowersOfCounts => {
                self.plan_function(if rival == Rival::PowersOfCopies {
                    Unit::Copy
                } else {
                    Unit::Count
                });
                self.generate(LAST_CREDIT)
            }
            Rival::Listing => self.list().map(|()| None),
            _ => {
                self.enumerate(rival == Rival::Enumeration, MOST_PLANNING);
                Ok(None)
            }
        };
        let enumeration = self
            .enumeration
            .take()
            .filter(|it| it.1 <= LAST_CREDIT)
            .map(|it| Winner::Enumeration(Box::new(it.0)));
        self.winner = outcome.transpose().map(Winner::Done).or(enumeration);
    }

    fn finish(&mut self) -> Option<Result<Rows>> {
        Some(match self.winner.take()? {
            Winner::Enumeration(enumeration) => enumeration.run(&self.question, &self.budget()),
            Winner::Done(result) => result,
        })
    }
}
