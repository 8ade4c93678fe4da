//! Enforces [`Limits`] during one call that compiles.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::{Error, ErrorKind, Limits, Progress, Result, Setting};

const REPORT_EVERY: Duration = Duration::from_millis(50);

pub(crate) struct Budget {
    limits: Limits,
    started: Instant,
    reported: Cell<Instant>,
    checks: Cell<u32>,
    steps: Cell<(u64, u64)>,
    ply: Cell<(Option<u32>, bool)>,
    /// Bytes that earlier stages keep while later ones run.
    held: Cell<usize>,
    most_checks: Option<u32>,
}

/// Counts some bytes against the budget until it is dropped.
pub(crate) struct Hold<'a>(&'a Budget, usize);

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        let started = Instant::now();
        Self {
            limits: limits.clone(),
            started,
            reported: Cell::new(started),
            checks: Cell::new(0),
            steps: Cell::new((0, 0)),
            ply: Cell::default(),
            held: Cell::new(0),
            most_checks: None,
        }
    }

    /// Also gives up, as if out of memory, after a fixed amount of work. Unlike a timeout, that
    /// ends the same way on every machine.
    pub fn with_most_checks(self, checks: u32) -> Self {
        Self { most_checks: Some(checks), ..self }
    }

    pub fn hold(&self, bytes: usize) -> Hold<'_> {
        self.held.set(self.held.get() + bytes);
        Hold(self, bytes)
    }

    pub fn set_steps(&self, done: usize, total: usize) {
        self.steps.set((done as u64, total as u64));
    }

    pub fn set_ply(&self, ply: u32, is_backward: bool) {
        self.ply.set((Some(ply), is_backward));
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        bytes.saturating_add(self.held.get()) as u64 <= self.limits.max_memory
    }

    /// Fails if `bytes` more than is held would pass the limit, time is up, or the watcher objects.
    pub fn check(&self, bytes: usize) -> Result<()> {
        if !self.has_room(bytes) || self.most_checks == Some(self.checks.get()) {
            let limit = spell_bytes(self.limits.max_memory);
            let message = format!("the memory limit of {limit} was reached");
            return Err(Error::new(ErrorKind::Limit, message).about(Setting::MaxMemory));
        }
        self.checks.set(self.checks.get().wrapping_add(1));
        if self.limits.timeout.is_some() || self.limits.watcher.is_some() {
            self.check_clock(bytes.saturating_add(self.held.get()) as u64)
        } else {
            Ok(())
        }
    }

    fn check_clock(&self, memory: u64) -> Result<()> {
        let now = Instant::now();
        if let Some(timeout) = self.limits.timeout.filter(|&timeout| now - self.started > timeout) {
            let message = format!("the time limit of {timeout:?} was reached");
            return Err(Error::new(ErrorKind::Limit, message).about(Setting::Timeout));
        }
        if let Some(watcher) = &self.limits.watcher
            && now - self.reported.get() >= REPORT_EVERY
        {
            self.reported.set(now);
            let ((done, total), (ply, is_backward)) = (self.steps.get(), self.ply.get());
            if !watcher(&Progress { done, total, memory, ply, is_backward }) {
                return Err(Error::new(ErrorKind::Interrupted, "the work was interrupted"));
            }
        }
        Ok(())
    }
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
