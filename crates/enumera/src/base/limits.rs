//! How much memory and time the compiler may use. No limit changes a result.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

const USUAL_MEMORY: u64 = 4 << 30;

type Watcher = Arc<dyn Fn(&Progress) -> bool + Send + Sync>;

/// Bounds on the compiler's work. The default is no timeout and 4 GiB or, if that is less, half of
/// any cap on the process's address space (`ulimit -v`), since passing the cap would abort it.
#[derive(Clone)]
pub struct Limits {
    pub(crate) max_memory: u64,
    pub(crate) timeout: Option<Duration>,
    pub(crate) watcher: Option<Watcher>,
}

/// How far a compile has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Steps done in the current pass. A compile may take several passes.
    pub done: u64,
    /// Steps in the current pass, as far as is known.
    pub total: u64,
    /// Bytes in use.
    pub memory: u64,
    /// The ply that a search of a game is at. `None` while compiling.
    pub ply: Option<u32>,
    /// Whether that search has turned back from the ends of the game, to solve it.
    pub is_backward: bool,
}

impl Default for Limits {
    fn default() -> Self {
        let max_memory = address_space().map_or(USUAL_MEMORY, |cap| USUAL_MEMORY.min(cap / 2));
        Self { max_memory, timeout: None, watcher: None }
    }
}

fn address_space() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    None
}

impl Limits {
    /// The most bytes that a compile may hold.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: bytes, ..self }
    }

    /// The longest that one call may spend compiling.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Calls `watcher` several times a second during a long compile, on the thread that asked
    /// for it. Returning `false` stops the compile with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn on_progress(self, watcher: impl Fn(&Progress) -> bool + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("max_memory", &self.max_memory)
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
