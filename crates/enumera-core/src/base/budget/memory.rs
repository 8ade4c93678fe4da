//! Decides whether some more bytes fit, under the caller's limit and the system's caps.

use std::sync::OnceLock;

use super::meter::{self, Meter};
use crate::base::machine::Headroom;
use crate::base::names::spell_bytes;
use crate::{Error, ErrorKind, Setting};

/// Less memory than this is not worth measuring, or asking the system about.
const TRIFLE: u64 = 1 << 20;

/// How far a figure may be off: stacks, the allocator's waste, and room that was never written to.
pub(super) fn margin(bytes: u64) -> u64 {
    bytes / 10
}

pub(super) fn usable(bytes: u64) -> u64 {
    bytes - margin(bytes)
}

pub(super) struct Memory {
    limit: u64,
    meter: Meter,
    /// What the system had left, with what this call held by then.
    pub(super) headroom: OnceLock<Headroom>,
}

pub(super) enum Shortage {
    Limit(u64),
    /// Which cap, and the bytes that it left.
    System(&'static str, u64),
}

impl Memory {
    pub fn new(limit: u64) -> Self {
        Self { limit, meter: Meter::start(), headroom: OnceLock::new() }
    }

    pub fn measured(&self) -> u64 {
        self.meter.read()
    }

    pub fn available(&self) -> u64 {
        let Headroom { process, container, .. } = self.headroom();
        self.limit.min(usable(process)).min(usable(container))
    }

    pub fn shortage(&self, reckoned: u64) -> Option<Shortage> {
        let measured = self.measured();
        if reckoned > self.limit
            || measured.saturating_sub(TRIFLE + margin(self.limit)) > self.limit
        {
            return Some(Shortage::Limit(self.limit));
        }
        let needed = reckoned.max(measured);
        if needed < TRIFLE {
            return None;
        }
        // A table that grows needs its old and its new room at once, and failing would abort.
        let growth = match measured {
            _ if meter::fails_cleanly() => margin(measured),
            0 => reckoned,
            _ => measured,
        };
        let Headroom { process, process_cap, container } = self.headroom();
        [(process_cap, process, growth), ("the container", container, margin(needed))]
            .into_iter()
            .find(|&(_, left, more)| left != u64::MAX && needed.saturating_add(more) > usable(left))
            .map(|(cap, left, _)| Shortage::System(cap, left))
    }

    fn headroom(&self) -> Headroom {
        *self.headroom.get_or_init(|| {
            let (now, own) = (Headroom::measure(), self.measured());
            Headroom {
                process: now.process.saturating_add(own),
                container: now.container.saturating_add(own),
                ..now
            }
        })
    }
}

impl Shortage {
    #[cold]
    pub fn error(self) -> Error {
        let error = match self {
            Shortage::Limit(limit) => Error::new(
                ErrorKind::Limit,
                format!("the memory limit of {} was reached", spell_bytes(limit)),
            ),
            Shortage::System(cap, left) => Error::refused_by_system(format!(
                "the memory limit of {cap} was reached: it left {}",
                spell_bytes(left)
            )),
        };
        error.about(Setting::MaxMemory)
    }
}
