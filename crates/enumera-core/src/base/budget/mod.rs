//! The one account of memory, time and effort that a call keeps, which enforces its [`Limits`].
//!
//! Long work calls [`Budget::check`] every millisecond or so, and passes any error up. Threads may
//! share a budget: they reserve bytes from the same total, and once time is up, the watcher objects
//! or one of them calls [`Budget::stop`], every later check fails on all of them. A job that has
//! proven something by then, such as a bound, may return it in place of an error for which
//! [`Error::is_stop`] holds.
//!
//! Memory is known in two ways. Each stage *reckons* what it holds, which works under any allocator
//! and is the same on every machine. The [`meter`] *measures* what was allocated, which catches what
//! no stage reckons. `memory` holds the larger against the limit and against what the [`machine`]
//! has left, and has the only margin. Where Enumera owns the process, a [`watchdog`] is the last
//! defence.

mod memory;
pub mod meter;
#[cfg(test)]
mod tests;
pub mod watchdog;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::clock::Instant;
use super::limits::{Activity, Effort};
use super::machine;
use crate::{Error, ErrorKind, Limits, Progress, Result, Setting};
use memory::Memory;

const REPORT_EVERY: Duration = Duration::from_millis(50);

pub struct Budget {
    limits: Limits,
    started: Instant,
    /// The time that earlier calls have taken of a limit that they share.
    spent_before: Duration,
    memory: Memory,
    /// Bytes that some stages or threads keep while others run.
    held: AtomicUsize,
    /// The effort so far. It is counted only where it is bounded.
    checks: AtomicU64,
    /// The microseconds from the start after which the watcher is next called.
    next_report: AtomicU64,
    progress: Mutex<Progress>,
    stopped_by: OnceLock<Error>,
}

/// Counts some bytes against the budget until it is dropped.
pub struct Hold<'a> {
    budget: &'a Budget,
    bytes: usize,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        let spent = limits.shared_microseconds.as_ref().map_or(0, |spent| spent.load(Relaxed));
        Self {
            limits: limits.clone(),
            started: Instant::now(),
            spent_before: Duration::from_micros(spent),
            memory: Memory::new(limits.max_memory),
            held: AtomicUsize::new(0),
            checks: AtomicU64::new(0),
            next_report: AtomicU64::new(REPORT_EVERY.as_micros() as u64),
            progress: Mutex::default(),
            stopped_by: OnceLock::new(),
        }
    }

    /// The result of `work`, or `None` if it takes more effort or memory than it may. Its time is
    /// this budget's.
    pub fn attempt<T>(
        &self,
        effort: Effort,
        work: impl FnOnce(&Budget) -> Result<T>,
    ) -> Result<Option<T>> {
        let budget = Budget {
            started: self.started,
            spent_before: self.spent_before,
            ..Budget::new(&self.limits.clone().within(effort))
        };
        unless_too_large(work(&budget))
    }

    /// Planning a branch makes few checks, and takes longer the larger the problem is.
    pub fn note_planning(&self, problem_bytes: usize) {
        if self.limits.effort.is_some_and(|effort| effort.counts_planning) {
            self.checks.fetch_add((problem_bytes >> 10) as u64, Relaxed);
        }
    }

    /// The most bytes that a stage could ask for at once, were nothing held.
    pub fn max_memory(&self) -> u64 {
        self.memory.available()
    }

    /// The memory limit as it was set, which is the same on every machine.
    pub fn limit(&self) -> u64 {
        self.limits.max_memory
    }

    pub fn threads(&self) -> usize {
        self.limits.threads.unwrap_or_else(machine::usual_threads)
    }

    /// Counts bytes that are taken already.
    pub fn hold(&self, bytes: usize) -> Hold<'_> {
        self.held.fetch_add(bytes, Relaxed);
        Hold { budget: self, bytes }
    }

    /// Counts bytes that are about to be taken, if they fit. Of threads that reserve at the same
    /// time, none overlooks another.
    pub fn reserve(&self, bytes: usize) -> Result<Hold<'_>> {
        // This keeps an absurd request from overflowing the sum.
        self.check(bytes)?;
        let hold = self.hold(bytes);
        self.check(0)?;
        Ok(hold)
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        self.memory.shortage(self.reckoned(bytes)).is_none()
    }

    /// What the thread that made this budget has allocated since, and not freed.
    pub fn measured(&self) -> u64 {
        self.memory.measured()
    }

    pub fn set_steps(&self, done: usize, total: usize) {
        let mut progress = self.progress();
        (progress.done, progress.total) = (done as u64, total as u64);
    }

    pub fn set_ply(&self, ply: u32, is_backward: bool) {
        let mut progress = self.progress();
        progress.is_backward = is_backward;
        // The start of a search is reported at once.
        if progress.ply.replace(ply).is_none() {
            self.next_report.store(0, Relaxed);
        }
    }

    pub fn set_searched(&self, depth: u32, positions: u64) {
        self.progress().searched = Some(positions);
        self.set_ply(depth, false);
    }

    /// `forecast` is how many positions there may be.
    pub fn set_valuing(&self, found: u64, forecast: u64) {
        self.set_ply(0, true);
        let mut progress = self.progress();
        (progress.done, progress.total) = (found, forecast.max(found));
        progress.activity = Some(Activity::Valuing { error: None });
    }

    pub fn set_bound(&self, error: f64) {
        self.progress().activity =
            Some(Activity::Valuing { error: error.is_finite().then_some(error) });
    }

    pub fn set_playing(&self, played: u64, games: u64) {
        let mut progress = self.progress();
        (progress.done, progress.total, progress.activity) =
            (played, games, Some(Activity::Playing));
    }

    /// Makes every later check fail, on any thread: for one that has the answer which others seek.
    pub fn stop(&self) {
        let _ = self.stopped_by.set(Error::interrupted());
    }

    /// Whether a check has found that the work must end, or [`stop`](Budget::stop) was called. It is
    /// one load, so an inner loop can ask between checks.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped_by.get().is_some()
    }

    /// Fails if `bytes` more than is held would pass the limit, the effort is spent, time is up, or
    /// the work was stopped. Only a lack of memory can pass again.
    pub fn check(&self, bytes: usize) -> Result<()> {
        if let Some(error) = self.stopped_by.get() {
            return Err(error.clone());
        }
        let reckoned = self.reckoned(bytes);
        if let Some(shortage) = self.memory.shortage(reckoned) {
            return Err(shortage.error());
        }
        let checked = self.check_effort().and_then(|()| self.check_clock(reckoned));
        checked.map_err(|error| self.stopped_by.get_or_init(|| error).clone())
    }

    fn reckoned(&self, more: usize) -> u64 {
        more.saturating_add(self.held.load(Relaxed)) as u64
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check_effort(&self) -> Result<()> {
        match self.limits.effort {
            Some(effort) if self.checks.fetch_add(1, Relaxed) >= effort.checks => {
                Err(Error::effort_spent())
            }
            _ => Ok(()),
        }
    }

    fn check_clock(&self, reckoned: u64) -> Result<()> {
        if self.limits.timeout.is_none() && self.limits.watcher.is_none() {
            return Ok(());
        }
        let elapsed = self.started.elapsed();
        let spent = self.spent_before + elapsed;
        if let Some(shared) = &self.limits.shared_microseconds {
            shared.fetch_max(spent.as_micros() as u64, Relaxed);
        }
        if let Some(timeout) = self.limits.timeout.filter(|&timeout| spent > timeout) {
            let message = format!("the time limit of {timeout:?} was reached");
            return Err(Error::new(ErrorKind::Limit, message).about(Setting::Timeout));
        }
        let (now, next) = (elapsed.as_micros() as u64, (elapsed + REPORT_EVERY).as_micros() as u64);
        // Of the threads that find a report due, only one makes it.
        if self
            .next_report
            .try_update(Relaxed, Relaxed, |due| (due <= now).then_some(next))
            .is_err()
        {
            return Ok(());
        }
        let progress = Progress { memory: self.measured().max(reckoned), ..*self.progress() };
        self.limits.report(&progress)
    }
}

/// `None` in place of an error that says that memory or effort has run out.
pub fn unless_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_out_of_memory() || error.is_effort_spent() => Ok(None),
        result => result.map(Some),
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.budget.held.fetch_sub(self.bytes, Relaxed);
    }
}
