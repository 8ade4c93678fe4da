//! Runs the walks in rounds. Between two rounds the table can grow, and can be saved.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use num_rational::BigRational;

use super::classes::Classes;
use super::forecast::reaches_at_least;
use super::numbers::Bounds;
use super::table::{Found, Table};
use super::valuation::{Bounded, Exact, Valuation};
use super::value::{Goal, Value};
use super::walk::Walk;
use super::work::{Halt, Work, unless_given_up};
use crate::base::budget::Budget;
use crate::base::clock::Instant;
use crate::base::names::spell_bytes;
use crate::base::parallel;
use crate::{Error, ErrorKind, Result, Setting};

/// How many positions a walk enters between two looks at the budget and at the table's load.
const STRIDE: usize = 256;
const FIRST_SLOTS: usize = 1 << 12;
/// Other threads join in once the table has this many slots for each.
const SLOTS_PER_THREAD: usize = 1 << 14;
/// Walks that are within one part would each have to hold all of it, so all but the first then stop.
const DEEPEST_HELPER: usize = 1 << 17;
const LONGEST_ROUND: Duration = Duration::from_millis(500);
const WORTH_FORECASTING: usize = 1 << 19;
/// Where bounds fail, fractions that nobody has asked for get some tens of seconds.
const MOST_UNASKED_WORK: u64 = 1 << 32;

/// The least error that bounds of floats can have.
pub const LEAST_ERROR: f64 = 1e-15;

#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    /// As a share of a value's size, or of 1 if that is more.
    Within(f64),
    Exact,
}

/// The values that have been found so far.
pub struct Values {
    pub table: Table,
    /// How many positions the table has, valued or not.
    pub len: usize,
    /// If there are any, the cells of the table hold their numbers. Otherwise they hold bounds.
    pub fractions: Option<Vec<BigRational>>,
}

impl Values {
    pub fn new(width: usize) -> Result<Values> {
        Ok(Values { table: Table::new(width, FIRST_SLOTS)?, len: 0, fractions: None })
    }

    /// Makes room for `more` positions, and gives how many the table may then have.
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<usize> {
        let (width, Values { table, len, .. }) = (self.table.width, self);
        let (needed, held) = (*len + more, budget.hold(table.bytes()));
        if needed <= table.slots / 4 * 3 {
            return Ok(table.slots / 4 * 3);
        }
        // Twice the slots, or else as many as fit beside the old ones. Last, it is filled more tightly.
        let sizes =
            [16, 14, 12, 10].map(|eighths| (table.slots / 8 * eighths).max(needed / 3 * 4 + 4));
        match sizes.into_iter().find(|&slots| budget.has_room(Table::bytes_for(width, slots))) {
            Some(slots) => table.resize(slots).map(|()| slots / 4 * 3),
            None if needed <= table.slots / 10 * 9 => Ok(table.slots / 10 * 9),
            None => {
                let checked = budget.check(Table::bytes_for(width, sizes[3]));
                drop(held);
                checked.map_err(|error| {
                    error.continued_if_out_of_memory(&format!(" after finding {len} positions"))
                })?;
                table.resize(sizes[3]).map(|()| sizes[3] / 4 * 3)
            }
        }
    }

    #[inline]
    pub fn value_in(&self, cell: [u64; 2]) -> Value {
        let Some(fractions) = &self.fractions else {
            return Value { bounds: Bounds::in_cell(cell), exact: None };
        };
        let exact = usize::try_from(cell[0]).ok().and_then(|number| fractions.get(number));
        exact.cloned().map_or(Value::HOPELESS, Value::exactly)
    }

    /// Adds a value that was found earlier. There must be room for it.
    pub fn insert(&mut self, key: &[u64], cell: [u64; 2]) {
        self.len += usize::from(matches!(self.table.enter(key, 0, 0), Found::New));
        self.table.set(key, cell);
    }
}

/// Is told of the values between two rounds, with the reason why the work must stop, if it must.
pub type Between<'a> = &'a mut dyn FnMut(&Values, Result<()>) -> Result<()>;

pub struct Solver<'a> {
    pub classes: Classes<'a>,
    /// The keys of the positions from which everything is valued.
    pub roots: &'a [u64],
    pub budget: &'a Budget,
}

impl Solver<'_> {
    /// Completes `values`, which may come from a checkpoint. Also gives which entries were made.
    pub fn solve(
        &self,
        mut values: Values,
        precision: Precision,
        between: Between,
    ) -> Result<(Values, Vec<bool>)> {
        let (goal, budget) = (Goal::of(self.classes.game.interpreter.game()), self.budget);
        // With no chance, bounds are exact or fail.
        let error = match precision {
            _ if !goal.has_chance => Some(0.0),
            Precision::Within(error) => Some(error),
            Precision::Exact => None,
        };
        if let Some(error) = error.filter(|_| values.fractions.is_none()) {
            let mut walks =
                Vec::from_iter((0..budget.threads() as u32).map(|it| {
                    Walk::new(it, self.classes, Bounded { goal, error, budget }, budget)
                }));
            let mut between = |values: &mut Values, _: &Bounded, checked| between(values, checked);
            let made = unless_given_up(self.run(&mut values, &mut walks, &mut between));
            if let Some(made) = made.map_err(|halt| self.explain(halt))? {
                return Ok((values, made));
            }
            values = Values::new(values.table.width)?;
        }
        let most = if precision == Precision::Exact { u64::MAX } else { MOST_UNASKED_WORK };
        let fractions = values.fractions.replace(Vec::new()).into_iter().flatten().collect();
        let exact = Exact { goal, fractions, work: Work::new(budget, most, usize::MAX) };
        let mut between = |values: &mut Values, exact: &Exact, checked| {
            let known = values.fractions.get_or_insert_default();
            known.extend(exact.fractions[known.len()..].iter().cloned());
            between(values, checked)
        };
        let made = self.run(
            &mut values,
            &mut vec![Walk::new(0, self.classes, exact, budget)],
            &mut between,
        );
        made.map(|made| (values, made)).map_err(|halt| self.explain(halt))
    }

    /// `between` also hears of the end.
    fn run<V: Valuation + Send>(
        &self,
        values: &mut Values,
        walks: &mut Vec<Walk<V>>,
        between: &mut impl FnMut(&mut Values, &V, Result<()>) -> Result<()>,
    ) -> Result<Vec<bool>, Halt> {
        let (mut made, mut forecast) = (walks[0].made.clone(), None);
        self.budget.set_valuing(0, 0);
        loop {
            let threads = walks.len().min(values.table.slots / SLOTS_PER_THREAD).max(1);
            let ends = (|| {
                if values.len >= WORTH_FORECASTING && forecast.is_none() {
                    forecast = Some(self.forecast(values)?);
                }
                let _stacks = self.budget.hold(walks.iter().map(Walk::bytes).sum());
                values.reserve(2 * STRIDE * threads, self.budget)
            })()
            .map(|most| {
                self.round(
                    values,
                    &mut walks[..threads],
                    most - STRIDE * threads,
                    forecast.unwrap_or(0),
                )
            });
            let mut ends = ends.unwrap_or_else(|error| vec![Some(Err(error.into()))]).into_iter();
            walks.iter().for_each(|walk| {
                made.iter_mut().zip(&walk.made).for_each(|(all, own)| *all |= own)
            });
            let first = ends.next().flatten();
            let checked = match &first {
                Some(Err(Halt::Failed(error))) if error.is_stop() || error.is_out_of_memory() => {
                    Err(error.clone())
                }
                _ => Ok(()),
            };
            between(values, &walks[0].valuation, checked)?;
            match first {
                Some(end) => return end.map(|()| made),
                // What has stopped a helper will stop the first walk too, if it must.
                None => {
                    let mut goes_on = std::iter::once(true).chain(ends.map(|end| end.is_none()));
                    walks.retain(|_| goes_on.next().unwrap_or(true));
                }
            }
        }
    }

    /// For each walk, how it has ended, if it has.
    fn round<V: Valuation + Send>(
        &self,
        values: &mut Values,
        walks: &mut [Walk<V>],
        most: usize,
        forecast: u64,
    ) -> Vec<Option<Result<(), Halt>>> {
        let (len, is_over, started) =
            (AtomicUsize::new(values.len), AtomicBool::new(false), Instant::now());
        let (table, budget, threads) = (&values.table, self.budget, walks.len());
        let (_held, ends) =
            (budget.hold(table.bytes()), Mutex::new(Vec::from_iter((0..threads).map(|_| None))));
        parallel::for_each(walks.iter_mut().enumerate(), threads, |(number, walk)| {
            let mut held = budget.hold(0);
            while !is_over.load(Relaxed) {
                let mut new = 0;
                let advanced = walk.advance(table, self.roots, STRIDE, &mut new);
                let found = len.fetch_add(new, Relaxed) + new;
                drop(std::mem::replace(&mut held, budget.hold(walk.bytes())));
                let end = match advanced {
                    Ok(false) if number > 0 && walk.stack.len() > DEEPEST_HELPER => {
                        Some(Err(Halt::GaveUp))
                    }
                    Ok(false) if number > 0 => None,
                    Ok(false) => {
                        budget.set_valuing(found as u64, forecast);
                        let shown = |error: Error| {
                            error.continued_if_out_of_memory(&format!(
                                " after finding {found} positions"
                            ))
                        };
                        budget.check(0).err().map(|error| Err(shown(error).into()))
                    }
                    ended => Some(ended.map(drop)),
                };
                if found >= most
                    || number == 0 && (end.is_some() || started.elapsed() > LONGEST_ROUND)
                {
                    is_over.store(true, Relaxed);
                }
                if end.is_some() {
                    if let Ok(mut ends) = ends.lock() {
                        ends[number] = end;
                    }
                    return;
                }
            }
        });
        values.len = len.into_inner();
        ends.into_inner().unwrap_or_default()
    }

    /// Fails early if random games show that the positions cannot fit.
    fn forecast(&self, values: &Values) -> Result<u64> {
        let most = self.budget.max_memory() / Table::bytes_for(values.table.width, 1) as u64;
        let at_least = reaches_at_least(self.classes, self.roots, most, self.budget)?;
        let slots = usize::try_from(at_least / 9 * 10).unwrap_or(usize::MAX);
        let bytes = Table::bytes_for(values.table.width, slots);
        let shown = format!(
            ": random games show that play reaches over {at_least} positions, which need over {}",
            spell_bytes((bytes as u64 >> 20) << 20)
        );
        self.budget.check(bytes).map_err(|error| error.continued_if_out_of_memory(&shown))?;
        Ok(at_least)
    }

    fn explain(&self, halt: Halt) -> Error {
        let game = self.classes.game;
        match halt {
            Halt::Failed(error) => error.continued_if_out_of_memory(
                ". Try smaller parameters, a symmetry, or a later start",
            ),
            Halt::GaveUp => {
                let message = "the values cannot be proven that closely with floats, and exact fractions take long here. \
                    Allow a larger error, or ask for exact fractions";
                Error::new(ErrorKind::Limit, message).about(Setting::Error)
            }
            Halt::EndlessPoints { key, entry } => {
                let (entry, position) =
                    (&game.interpreter.game().entries[entry], game.layout.row(&key));
                let message = format!(
                    "play could go on for ever while points are gained or lost, so they have no expected total\n --> {}\n\
                     The move `{}` has points in {}, and the players can make sure to come back there.\n\
                     help: end the game after so many rounds, with a var that counts them",
                    entry.location,
                    entry.name,
                    game.interpreter.describe_row(&position)
                );
                Error::new(ErrorKind::Model, message)
            }
        }
    }
}
