//! The threads that a command takes.
//!
//! Under `ulimit -v` or `-d`, a thread that does not fit aborts the process. The compiler takes half
//! of such a cap, so the threads get a quarter.

use std::error::Error;
use std::num::NonZero;
use std::thread::available_parallelism;

use enumera::front_end::process_cap;

use crate::failure::{Failure, LIMIT, Outcome};

/// More threads than this would only use up the system's.
const MOST_THREADS: u64 = 512;
/// The address space that glibc sets aside for a thread's heap.
const THREAD_BYTES: u64 = 64 << 20;

/// The most threads that there is room for.
fn room() -> u64 {
    process_cap().map_or(MOST_THREADS, |cap| (cap / 4 / THREAD_BYTES).clamp(1, MOST_THREADS))
}

/// Keeps glibc from setting more heaps aside than there is room for. Threads then share them.
pub fn limit_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if process_cap().is_some() {
        // SAFETY: This only sets a number, before any other thread has started.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, room() as libc::c_int) };
    }
}

/// Sizes rayon's global pool. No result depends on it, so there may be fewer threads than `wanted`.
/// Gives their number. The cores are those that a container's quota allows.
pub fn start(wanted: Option<u64>) -> Outcome<u64> {
    let most = room();
    let cores = || available_parallelism().map_or(1, NonZero::get) as u64;
    let threads = match wanted {
        Some(wanted) => wanted.min(most),
        None if most < MOST_THREADS && most < cores() => most,
        None => return Ok(cores()),
    };
    let started = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global();
    // An error with no cause says that there is a pool already, which serves.
    match started.as_ref().err().and_then(Error::source) {
        Some(cause) => {
            let message = format!("cannot start {threads} threads: {cause}; try fewer --threads");
            Err(Failure::new(LIMIT, message))
        }
        None => Ok(threads),
    }
}
