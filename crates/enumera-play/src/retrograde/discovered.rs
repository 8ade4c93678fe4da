//! The positions that a search has found, to be gone through again.

use rayon::prelude::*;

use crate::Result;
use crate::base::budget::Budget;
use crate::moves::CompiledGame;
use crate::moves::expansion::BATCH;
use crate::numbering::Numbering;
use crate::retrograde::table::{Marks, UNIT};

#[derive(Clone, Copy)]
pub struct Discovered<'a> {
    pub compiled: &'a CompiledGame,
    pub numbering: &'a dyn Numbering,
    /// By number less `first`. `None` is every number.
    pub marks: Option<&'a Marks>,
    pub first: u64,
}

impl Discovered<'_> {
    fn units(&self) -> usize {
        self.marks.map_or(self.numbering.len().div_ceil(UNIT) as usize, Marks::units)
    }

    fn numbers(&self, unit: usize, numbers: &mut Vec<u64>) {
        match self.marks {
            Some(marks) => marks.list(unit, self.first, numbers),
            None => numbers
                .extend(unit as u64 * UNIT..self.numbering.len().min((unit as u64 + 1) * UNIT)),
        }
    }

    /// Gives `work` the numbers of those that meet the caller's conditions, a few thousand at a
    /// time on every thread, and their words if it `needs_words`. `keep` gets its results in order.
    pub fn visit<T: Send>(
        &self,
        needs_words: bool,
        budget: &Budget,
        work: impl Fn(&[u64], &[u64]) -> Result<T> + Sync,
        mut keep: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        const UNITS_A_JOB: usize = 16;
        let (shown, units) = (&self.compiled.shown, self.units());
        let job = |&first: &usize| {
            let (mut numbers, mut words) = (Vec::new(), Vec::new());
            (first..units.min(first + UNITS_A_JOB))
                .for_each(|unit| self.numbers(unit, &mut numbers));
            if needs_words || !shown.passes_all() {
                self.numbering.positions(&numbers, &mut words)?;
                shown.retain(&mut words, &mut numbers);
            }
            work(&numbers, &words)
        };
        for round in
            Vec::from_iter((0..units).step_by(UNITS_A_JOB)).chunks(8 * rayon::current_num_threads())
        {
            budget.set_steps(round[0], units);
            budget.check(0)?;
            round
                .par_iter()
                .map(job)
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(|result| keep(result?))?;
        }
        Ok(())
    }

    /// The words of a few, spread over the numbers.
    pub fn some(&self) -> Result<Vec<u64>> {
        let (mut numbers, mut words) = (Vec::new(), Vec::new());
        let (mut stride, mut unit_numbers) = (1, Vec::new());
        for unit in 0..self.units() {
            self.numbers(unit, &mut unit_numbers);
            numbers.extend(unit_numbers.drain(..).step_by(stride));
            if numbers.len() > 8 * BATCH {
                numbers = numbers.into_iter().step_by(2).collect();
                stride = stride.saturating_mul(2);
            }
        }
        self.numbering.positions(&numbers, &mut words).map(|()| words)
    }
}
