//! Enforces [`Limits`] during one call.
//!
//! Each stage says what it holds or is about to take. That, and what the allocator has measured,
//! must stay within the limit and within what the system has left.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::clock::Instant;
use super::machine::Headroom;
use super::meter;
use crate::{Error, ErrorKind, Limits, Progress, Result, Setting};

const REPORT_EVERY: Duration = Duration::from_millis(50);
/// Less memory than this is not worth measuring, or asking the system about.
const TRIFLE: u64 = 1 << 20;

pub struct Budget {
    limits: Limits,
    started: Instant,
    /// The time that earlier calls have taken of a limit that they share.
    spent_before: Duration,
    held_before: isize,
    /// What the system had left, with what this call held by then.
    headroom: OnceCell<Headroom>,
    reported: Cell<Instant>,
    checks: Cell<u32>,
    most_checks: Option<u32>,
    /// The time spent planning, as a number of checks.
    planning: Cell<u64>,
    steps: Cell<(u64, u64)>,
    ply: Cell<(Option<u32>, bool)>,
    /// Bytes that earlier stages keep while later ones run.
    held: Cell<usize>,
}

/// Counts some bytes against the budget until it is dropped.
pub struct Hold<'a>(&'a Budget, usize);

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        let started = Instant::now();
        let spent =
            limits.shared_microseconds.as_ref().map_or(0, |spent| spent.load(Ordering::Relaxed));
        Self {
            limits: limits.clone(),
            started,
            spent_before: Duration::from_micros(spent),
            held_before: meter::held_by_thread(),
            headroom: OnceCell::new(),
            reported: Cell::new(started),
            checks: Cell::new(0),
            most_checks: None,
            planning: Cell::new(0),
            steps: Cell::new((0, 0)),
            ply: Cell::default(),
            held: Cell::new(0),
        }
    }

    /// Also gives up, as if out of memory, after a fixed amount of work. Unlike a timeout, that
    /// ends the same way on every machine.
    pub fn with_most_checks(self, checks: u32) -> Self {
        Self { most_checks: Some(checks), ..self }
    }

    /// Planning a branch makes few checks, and takes longer the larger the problem is.
    pub fn note_planning(&self, problem_bytes: usize) {
        self.planning.set(self.planning.get() + (problem_bytes >> 10) as u64);
    }

    /// For a [brief](Limits::brief) attempt within this call.
    pub fn brief(&self) -> Budget {
        let (started, spent_before) = (self.started, self.spent_before);
        Budget { started, spent_before, ..Budget::new(&self.limits.clone().brief()) }
    }

    /// The most bytes that a stage could ask for at once, were nothing held.
    pub fn max_memory(&self) -> u64 {
        let Headroom { address_space, container } = self.headroom();
        self.limits.max_memory.min(usable(address_space)).min(usable(container))
    }

    /// The memory limit as it was set, which is the same on every machine.
    pub fn limit(&self) -> u64 {
        self.limits.max_memory
    }

    pub fn threads(&self) -> usize {
        self.limits.threads.unwrap_or_else(super::crew::usual_size)
    }

    pub fn hold(&self, bytes: usize) -> Hold<'_> {
        self.held.set(self.held.get() + bytes);
        Hold(self, bytes)
    }

    pub fn set_steps(&self, done: usize, total: usize) {
        self.steps.set((done as u64, total as u64));
    }

    pub fn set_ply(&self, ply: u32, is_backward: bool) {
        let (before, _) = self.ply.replace((Some(ply), is_backward));
        // The start of a search is reported at once.
        if let (None, Some(due)) = (before, self.started.checked_sub(REPORT_EVERY)) {
            self.reported.set(due);
        }
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        self.shortage(bytes).is_none()
    }

    /// Fails if `bytes` more than is held would pass the limit, time is up, or the watcher objects.
    pub fn check(&self, bytes: usize) -> Result<()> {
        let effort = u64::from(self.checks.get()) + self.planning.get();
        let is_spent = self.most_checks == Some(self.checks.get())
            || self.limits.most_effort.is_some_and(|most| effort > most);
        if let Some(shortage) = self.shortage(bytes).or(is_spent.then_some(Shortage::Limit)) {
            let message = match shortage {
                Shortage::Limit => format!(
                    "the memory limit of {} was reached",
                    spell_bytes(self.limits.max_memory)
                ),
                Shortage::System(cap, bytes) => {
                    format!("the memory limit of {cap} was reached: it left {} MiB", bytes >> 20)
                }
            };
            return Err(Error::new(ErrorKind::Limit, message).about(Setting::MaxMemory));
        }
        self.checks.set(self.checks.get().wrapping_add(1));
        if self.limits.timeout.is_some() || self.limits.watcher.is_some() {
            self.check_clock(self.measured().max(bytes.saturating_add(self.held.get()) as u64))
        } else {
            Ok(())
        }
    }

    /// What this call has allocated and not freed.
    pub fn measured(&self) -> u64 {
        meter::held_by_thread().wrapping_sub(self.held_before).max(0) as u64
    }

    fn headroom(&self) -> Headroom {
        *self.headroom.get_or_init(|| {
            let Headroom { address_space, container } = Headroom::measure();
            let [address_space, container] =
                [address_space, container].map(|it| it.saturating_add(self.measured()));
            Headroom { address_space, container }
        })
    }

    fn shortage(&self, bytes: usize) -> Option<Shortage> {
        let (reckoned, measured) = (bytes.saturating_add(self.held.get()) as u64, self.measured());
        // The allocator also counts room that has not been written to, which costs nothing yet.
        let limit = self.limits.max_memory;
        if reckoned > limit || measured.saturating_sub(TRIFLE + limit / 10) > limit {
            return Some(Shortage::Limit);
        }
        let needed = reckoned.max(measured);
        if needed < TRIFLE {
            return None;
        }
        let Headroom { address_space, container } = self.headroom();
        // A table that grows needs its old and its new room at once, and failing would abort.
        let growth = match measured {
            _ if meter::fails_cleanly() => measured / 8,
            0 => reckoned,
            _ => measured,
        };
        if needed.saturating_add(growth) > usable(address_space) && address_space != u64::MAX {
            return Some(Shortage::System("the address space (`ulimit -v`)", address_space));
        }
        (needed.saturating_add(needed / 8) > usable(container) && container != u64::MAX)
            .then_some(Shortage::System("the container", container))
    }

    fn check_clock(&self, memory: u64) -> Result<()> {
        let now = Instant::now();
        let spent = self.spent_before + (now - self.started);
        if let Some(shared) = &self.limits.shared_microseconds {
            shared.fetch_max(spent.as_micros() as u64, Ordering::Relaxed);
        }
        if let Some(timeout) = self.limits.timeout.filter(|&timeout| spent > timeout) {
            let message = format!("the time limit of {timeout:?} was reached");
            return Err(Error::new(ErrorKind::Limit, message).about(Setting::Timeout));
        }
        if now - self.reported.get() < REPORT_EVERY {
            return Ok(());
        }
        self.reported.set(now);
        let ((done, total), (ply, is_backward)) = (self.steps.get(), self.ply.get());
        self.limits.report(&Progress { done, total, memory, ply, is_backward })
    }
}

enum Shortage {
    Limit,
    /// Which cap, and the bytes that it left.
    System(&'static str, u64),
}

/// Stacks and the allocator's own waste need the rest.
fn usable(bytes: u64) -> u64 {
    bytes - bytes / 16
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.0.held.set(self.0.held.get() - self.1);
    }
}

fn spell_bytes(bytes: u64) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.iter().find(|(shift, _)| bytes > 0 && bytes.trailing_zeros() >= *shift) {
        Some((shift, unit)) => format!("{} {unit}", bytes >> shift),
        None => format!("{bytes} bytes"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_systems_caps_hold_whatever_the_limit() {
        for (address_space, container, fits, cap) in
            [(100 << 20, u64::MAX, 45, "ulimit -v"), (u64::MAX, 100 << 20, 80, "container")]
        {
            let headroom = OnceCell::from(Headroom { address_space, container });
            let budget = Budget { headroom, ..Budget::new(&Limits::default().max_memory(1 << 30)) };
            assert_eq!(budget.check(fits << 20), Ok(()));
            let error = budget.check((fits + 5) << 20).unwrap_err();
            assert!(error.is_out_of_memory() && error.to_string().contains(cap), "{error}");
        }
    }

    #[test]
    fn the_calls_of_one_run_share_its_time() {
        let limits = Limits::default().timeout(Duration::from_secs(1000)).for_one_run();
        let earlier = Budget { spent_before: Duration::from_secs(1001), ..Budget::new(&limits) };
        assert_eq!(Budget::new(&limits).check(0), Ok(()));
        assert!(earlier.check(0).is_err());
        assert_eq!(Budget::new(&limits).check(0).unwrap_err().setting(), Some(Setting::Timeout));
    }
}
