//! The last defence of the limits, for a program that Enumera owns. The stages stop by themselves
//! and say more. This ends the program where something else takes too much, which would otherwise
//! abort it or have it killed.

use std::time::Duration;

use super::memory::{margin, usable};
use crate::base::machine::{Headroom, own_bytes};

/// In this time a thread can fill some 10 MB.
const PAUSE: Duration = Duration::from_millis(5);
/// Other processes fill a container too, so it is measured again after this many pauses.
const LONGEST_WAIT: u64 = 40;
/// Under a small limit, a stage is left to stop by itself and name the rule to blame.
const LEAST_BYTES: u64 = 32 << 20;
/// The batches of a command that streams need this much for each thread, whatever the limit.
const BYTES_PER_THREAD: u64 = 8 << 20;

/// Why the program must end.
#[derive(Clone, Copy, Debug)]
pub enum Overrun {
    Limit,
    Container,
}

/// From now on, calls `end` when the process has grown past `limit` and its margin, or fills its
/// container.
pub fn watch_memory(limit: u64, threads: u64, end: fn(Overrun) -> !) {
    let resident = || own_bytes("RssAnon:");
    let Some(before) = resident() else { return };
    let own = limit.saturating_add(margin(limit)).max(LEAST_BYTES + threads * BYTES_PER_THREAD);
    let own = before.saturating_add(own);
    let watch = move || {
        std::thread::sleep(PAUSE);
        loop {
            let container = Headroom::measure().container.saturating_add(resident().unwrap_or(0));
            let most = own.min(usable(container));
            let mut waited = 0;
            while waited < LONGEST_WAIT {
                let Some(left) = most.checked_sub(resident().unwrap_or(0)) else {
                    end(if most < own { Overrun::Container } else { Overrun::Limit })
                };
                // Far from the limit there is no hurry.
                let pauses = (left / (threads << 25)).clamp(1, LONGEST_WAIT);
                std::thread::sleep(PAUSE * pauses as u32);
                waited += pauses;
            }
        }
    };
    // Where not even a thread fits, allocations soon fail too.
    let _ = std::thread::Builder::new().stack_size(256 << 10).spawn(watch);
}
