//! A value that is compiled on first use, once, whichever thread asks.
//!
//! A thread that waits for another's compile holds no lock. So it can still be interrupted, and the
//! child of a `fork`, where that other thread does not exist, can take the work over.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crate::{Limits, Progress, Result};

const NOBODY: u32 = 0;
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

pub(crate) struct Lazy<T> {
    value: OnceLock<Result<T>>,
    /// The process in which a thread is compiling.
    compiling: AtomicU32,
    limits: Limits,
}

/// Ends a thread's turn to compile, also if it panics.
struct CompilingTurn<'a>(&'a AtomicU32);

impl Drop for CompilingTurn<'_> {
    fn drop(&mut self) {
        self.0.store(NOBODY, Ordering::Release);
    }
}

impl<T> Lazy<T> {
    pub fn new(limits: &Limits) -> Self {
        Self { value: OnceLock::new(), compiling: AtomicU32::new(NOBODY), limits: limits.clone() }
    }

    pub fn peek(&self) -> Option<&T> {
        self.value.get()?.as_ref().ok()
    }

    /// A failure is remembered too, unless another try may succeed.
    #[inline]
    pub fn get(&self, compile: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.peek() {
            return Ok(value);
        }
        let _turn = self.wait_for_turn()?;
        let result = match self.value.get() {
            Some(result) => result,
            None => match compile() {
                Err(error) if error.is_transient() => return Err(error),
                result => self.value.get_or_init(|| result),
            },
        };
        result.as_ref().map_err(Clone::clone)
    }

    /// `None` if the value came meanwhile.
    fn wait_for_turn(&self) -> Result<Option<CompilingTurn<'_>>> {
        let process = if cfg!(unix) { std::process::id() } else { 1 };
        let mut pause = Duration::from_micros(50);
        while self.value.get().is_none() {
            if self.compiling.swap(process, Ordering::Acquire) != process {
                return Ok(Some(CompilingTurn(&self.compiling)));
            }
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause + pause / 2);
            if pause == LONGEST_PAUSE {
                self.limits.report(&Progress::default())?;
            }
        }
        Ok(None)
    }
}
