//! Long work on threads of its own, since rayon's global pool would not survive a `fork`. Only the
//! calling thread hears Ctrl-C, so it waits, listens, and tells the others to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pyo3::prelude::*;

use crate::failure::{LimitError, OrRaise, STOP};

const LISTEN_EVERY: Duration = Duration::from_millis(50);

pub fn on_threads<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce() -> enumera::Result<T> + Send,
) -> PyResult<T> {
    on_threads_until(py, threads, |py| py.check_signals(), work)
}

/// The work is stopped if `listen` raises.
pub fn on_threads_until<T: Send>(
    py: Python<'_>,
    threads: usize,
    listen: impl Fn(Python<'_>) -> PyResult<()> + Sync,
    work: impl FnOnce() -> enumera::Result<T> + Send,
) -> PyResult<T> {
    let stop = Arc::new(AtomicBool::new(false));
    let shared = stop.clone();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .start_handler(move |_| STOP.set(Some(shared.clone())));
    let pool = pool
        .build()
        .map_err(|error| LimitError::new_err(format!("cannot start {threads} threads: {error}")))?;
    let (mut result, mut heard) = (None, Ok(()));
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel::<()>();
            scope.spawn(|_| {
                result = Some(work().or_raise());
                drop(sender);
            });
            while heard.is_ok()
                && receiver.recv_timeout(LISTEN_EVERY) == Err(mpsc::RecvTimeoutError::Timeout)
            {
                heard = Python::attach(&listen);
            }
            stop.store(true, Ordering::Relaxed);
        });
    });
    heard?;
    result.expect("the scope has waited for the work")
}
