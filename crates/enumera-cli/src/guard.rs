//! The last defence of the limits. The library's stages stop by themselves and say more; this ends
//! the program where something else takes too much, which would otherwise abort or be killed.

use std::io::{self, Write};
use std::sync::mpsc;
use std::time::Duration;

use enumera::{Headroom, MeteredAllocator};
use signal_hook::low_level::exit;

use crate::failure::LIMIT;

/// In this time a thread can fill some 10 MB.
const PAUSE: Duration = Duration::from_millis(5);
/// Under a small limit, a stage is left to stop by itself and name the rule to blame.
const LEAST_BYTES: u64 = 32 << 20;
/// The batches of a command that streams need this much for each thread, whatever the limit.
const BYTES_PER_THREAD: u64 = 8 << 20;

fn end(message: &str) -> ! {
    let _ = io::stderr().write_all(message.as_bytes());
    exit(LIMIT.into())
}

/// Makes the system's own limits end the program with a message.
pub fn install() {
    MeteredAllocator::on_failure(|| {
        end(
            "error: the system has no more memory to give; `ulimit -v` or a quota may be the cause\n",
        )
    });
    // With a handler, a write past `ulimit -f` fails like any other.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

/// The memory in use that is no file's, on Linux.
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

/// From now on, ends the program when it has grown a twelfth past `limit`, or fills its container.
pub fn watch_memory(limit: u64, threads: u64) {
    let Some(before) = resident_bytes() else { return };
    let watch = move || {
        std::thread::sleep(PAUSE);
        let own = limit.saturating_add(limit / 12).max(LEAST_BYTES + threads * BYTES_PER_THREAD);
        let container = Headroom::measure().container.saturating_add(resident_bytes().unwrap_or(0));
        let most = before.saturating_add(own).min(container - container / 16);
        while let Some(left) = most.checked_sub(resident_bytes().unwrap_or(0)) {
            // Far from the limit there is no hurry.
            std::thread::sleep(PAUSE * (left / (threads << 25)).clamp(1, 40) as u32);
        }
        end(match most < before.saturating_add(own) {
            true => "error: the memory limit of the container was reached\n",
            false => {
                "error: the memory limit was reached\nThe limit is set with --max-memory, or else is 4G or half of `ulimit -v`.\n"
            }
        })
    };
    // Where not even a thread fits, allocations soon fail too.
    let _ = std::thread::Builder::new().stack_size(256 << 10).spawn(watch);
}

/// Ends the program if `work`, which cannot be stopped and writes nothing, takes longer than `time`.
pub fn within<T>(time: Option<Duration>, work: impl FnOnce() -> T) -> T {
    let (_working, done) = mpsc::channel::<()>();
    if let Some(time) = time {
        let _ = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
            if done.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
                end("error: the time limit was reached\nThe limit is set with --timeout.\n");
            }
        });
    }
    work()
}
