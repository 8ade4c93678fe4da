//! The library's errors as Python's exceptions, and Ctrl-C while the GIL is released.
//!
//! Python only notes a signal until somebody asks it to run the handlers. Long work therefore takes
//! the GIL now and then to ask, and ends with whatever a handler raises.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use enumera::{Error, ErrorKind, Setting};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(enumera._errors, FingerprintError);
import_exception!(enumera._errors, LimitError);
import_exception!(enumera._errors, ModelError);
import_exception!(enumera._errors, PositionError);
import_exception!(enumera._errors, RangeError);
import_exception!(enumera._errors, SymmetryError);

mod errors {
    pyo3::import_exception!(enumera._errors, Error);
}

/// Taking the GIL from a busy thread costs 5 ms, so it is not done more often than this.
const LISTEN_EVERY: Duration = Duration::from_millis(100);

thread_local! {
    /// What a handler raised during a compile, kept while the library unwinds.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
    /// On the threads of a pool, which hear no signals: whether the calling thread has heard one.
    pub static STOP: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for enumera::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(&error, None))
    }
}

/// `row` is the item of an array that failed.
#[cold]
pub fn exception(error: &Error, row: Option<usize>) -> PyErr {
    let message = row.map_or_else(|| error.to_string(), |row| format!("row {row}: {error}"));
    exception_saying(&message, error, row)
}

#[cold]
pub fn exception_at_line(error: &Error, line: u64) -> PyErr {
    exception_saying(&format!("line {line}: {error}"), error, None)
}

fn exception_saying(message: &str, error: &Error, row: Option<usize>) -> PyErr {
    let option = match error.setting() {
        Some(Setting::MaxMemory) => "\nThe limit is set with max_memory=.",
        Some(Setting::Timeout) => "\nThe limit is set with timeout=.",
        Some(Setting::Depth) => "\nPass depth=N, for the results within N moves.",
        Some(Setting::Error) => "\nThe error is set with error=, and exact=True gives fractions.",
        Some(Setting::Where) => "\nUse rule= or by= in the place of where=.",
        Some(Setting::Positions) => {
            "\nUse game().playtest() with by= or visits= for the first, or pass positions=True for the second."
        }
        Some(Setting::Force) => "\nTo replace it, pass force=True.",
        Some(Setting::UpTo) => "\nThe symmetries are chosen with up_to=.",
        Some(Setting::UpToPreserved) => "\nFor that, use up_to=\"preserved\".",
        Some(Setting::Format) => "\nThe format is chosen with format=.",
        Some(Setting::Column) => "\nThe column of a table is chosen with read(..., column=).",
        Some(Setting::BestPlan) => "\nLeave out best_plan=.",
        Some(Setting::DeckSize) => "\nThe size is given with size=.",
        _ => "",
    };
    let option = match error.alternative() {
        Some(Setting::BestPlan) => &format!(
            "{option}\nWhat can be counted can mostly be ranked and sampled with best_plan=True."
        ),
        _ => option,
    };
    let details = (message.trim_end().to_owned() + option, error.rule().map(str::to_owned), row);
    match error.kind() {
        ErrorKind::Position => PositionError::new_err(details),
        ErrorKind::Index => RangeError::new_err(details),
        ErrorKind::Symmetry => SymmetryError::new_err(details),
        ErrorKind::Fingerprint => FingerprintError::new_err(details),
        ErrorKind::Limit => LimitError::new_err(details),
        ErrorKind::Interrupted => RAISED.take().unwrap_or_else(|| PyKeyboardInterrupt::new_err(())),
        ErrorKind::Internal => errors::Error::new_err(details),
        _ => ModelError::new_err(details),
    }
}

fn run_signal_handlers() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}

/// The watcher of every compile.
pub fn may_go_on(_: &enumera::Progress) -> bool {
    match STOP.with_borrow(|stop| stop.as_ref().map(|stop| stop.load(Ordering::Relaxed))) {
        Some(is_stopped) => !is_stopped,
        None => run_signal_handlers().map_err(|raised| RAISED.set(Some(raised))).is_ok(),
    }
}

/// Gives an `InputWarning`. False if a filter has made that an exception, which ends the call.
pub fn warn(warning: &str) -> bool {
    let warn = |py: Python<'_>| {
        py.import("enumera._reading")?.call_method1("warn", ([warning],)).map(drop)
    };
    Python::try_attach(warn).unwrap_or(Ok(())).map_err(|raised| RAISED.set(Some(raised))).is_ok()
}

/// Lets Ctrl-C into a loop that runs without the GIL.
pub struct Listener(Instant);

impl Listener {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn listen(&mut self) -> PyResult<()> {
        if self.0.elapsed() >= LISTEN_EVERY {
            run_signal_handlers()?;
            self.0 = Instant::now();
        }
        Ok(())
    }
}
