//! How much memory and time the compiler may use. No limit changes a result.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use super::machine::process_cap;
use crate::{Error, Result};

const USUAL_MEMORY: u64 = 4 << 30;

type WarningHandler = Arc<dyn Fn(&str) -> bool + Send + Sync>;
type Watcher = Arc<dyn Fn(&Progress) -> bool + Send + Sync>;

/// Bounds on the compiler's work. The default is no timeout and 4 GiB or, if that is less, half of
/// any cap on the process (`ulimit -v` or `ulimit -d`), since passing the cap would abort it.
/// Whatever the limit, work also stops short of what that cap and a container's quota leave.
#[derive(Clone)]
pub struct Limits {
    pub(crate) max_memory: u64,
    pub(crate) timeout: Option<Duration>,
    pub(crate) threads: Option<usize>,
    pub(crate) watcher: Option<Watcher>,
    warning_handler: Option<WarningHandler>,
    pub(crate) effort: Option<Effort>,
    /// The time spent so far, where the timeout holds for all calls together.
    pub(crate) shared_microseconds: Option<Arc<AtomicU64>>,
}

/// Bounds an attempt that is worth making only if it is quick. Unlike a timeout, it runs out at the
/// same point on every machine, so a result may depend on it.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// How many times the budget may be checked.
    pub checks: u64,
    pub bytes: u64,
    /// Whether planning counts as checks too.
    pub counts_planning: bool,
}

impl Effort {
    /// A few tenths of a second.
    pub const BRIEF: Effort = Effort { checks: 40_001, bytes: 48 << 20, counts_planning: true };
}

/// How far a compile has come.
#[derive(Clone, Copy, Debug, Default)]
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
    /// How many positions a search for one value has looked at. Then nobody wins within `ply` moves.
    pub searched: Option<u64>,
    /// What is going on, if it is neither a compile nor a search by plies.
    pub activity: Option<Activity>,
}

/// Work whose [`Progress`] is counted in its own way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Activity {
    /// Positions get their expected values. `done` have been found, and `total` is only a guess.
    Valuing {
        /// While positions on common cycles are being solved, about the error so far.
        error: Option<f64>,
    },
    /// A playtest has played `done` of its `total` games.
    Playing,
}

impl Default for Limits {
    fn default() -> Self {
        let max_memory = process_cap().map_or(USUAL_MEMORY, |cap| USUAL_MEMORY.min(cap / 2));
        Self {
            max_memory,
            timeout: None,
            threads: None,
            watcher: None,
            warning_handler: None,
            effort: None,
            shared_microseconds: None,
        }
    }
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

    /// The most threads that a large compile takes. The default is one for each core or, within a
    /// rayon pool, as many as that has.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Calls `watcher` several times a second during long work, on a thread that does that
    /// work. Returning `false` stops the compile with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn on_progress(self, watcher: impl Fn(&Progress) -> bool + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Calls `handler` with what the expressions of a question allow but probably do not mean, before
    /// the work on it. Returning `false` stops the call with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn on_warning(self, handler: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { warning_handler: Some(Arc::new(handler)), ..self }
    }

    #[doc(hidden)]
    pub fn warn(&self, warning: &str) -> Result<()> {
        go_on_if(self.warning_handler.as_ref().is_none_or(|handler| handler(warning)))
    }

    /// Makes the timeout hold for all calls together.
    #[doc(hidden)]
    pub fn for_one_run(self) -> Self {
        Self { shared_microseconds: Some(self.shared_microseconds.unwrap_or_default()), ..self }
    }

    /// For an attempt that is worth making only if it is quick.
    #[doc(hidden)]
    pub fn within(self, effort: Effort) -> Self {
        Self { effort: Some(effort), ..self.at_most(effort.bytes) }
    }

    #[doc(hidden)]
    pub fn without_timeout(self) -> Self {
        Self { timeout: None, ..self }
    }

    /// Lowers the memory limit to this, unless it is lower already.
    #[doc(hidden)]
    pub fn at_most(self, bytes: u64) -> Self {
        Self { max_memory: self.max_memory.min(bytes), ..self }
    }

    /// Whether this is an attempt that must stay quick.
    #[doc(hidden)]
    pub fn bounds_effort(&self) -> bool {
        self.effort.is_some()
    }

    /// The memory limit in bytes.
    #[doc(hidden)]
    pub fn bytes(&self) -> u64 {
        self.max_memory
    }

    #[doc(hidden)]
    pub fn report(&self, progress: &Progress) -> Result<()> {
        go_on_if(self.watcher.as_ref().is_none_or(|watcher| watcher(progress)))
    }
}

fn go_on_if(is_wanted: bool) -> Result<()> {
    if is_wanted { Ok(()) } else { Err(Error::interrupted()) }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("max_memory", &self.max_memory)
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
