//! Names a quicker way while `list` or `sample` waits for the usual index. Each is tried first, so
//! that what is named works.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use enumera::{ErrorKind, Limits, Space};

use crate::failure::{self, Failure, Outcome};

/// An index that takes longer than this is slow.
const PATIENCE: Duration = Duration::from_secs(2);
/// A way is quick if it takes no more than this.
const TRIAL: Duration = Duration::from_secs(1);
const MOST_BYTES: u64 = 256 << 20;

/// Runs `build`, which makes the index of `space`. The advice comes during a long wait, or else with
/// the error of a limit.
pub fn with_advice<T>(space: &Space, build: impl FnOnce() -> enumera::Result<T>) -> Outcome<T> {
    let (working, done) = mpsc::channel::<()>();
    let watched = space.clone();
    let watch = move || {
        if done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout)
            && let Some(advice) = advice(&watched, TRIAL)
            && done.try_recv() == Err(mpsc::TryRecvError::Empty)
        {
            failure::note(format!("note: the index is slow to build. {advice}"));
        }
    };
    // Without a thread there is only no advice.
    let _ = std::thread::Builder::new().spawn(watch);
    let built = build();
    drop(working);
    built.map_err(|error| {
        let advice = (error.kind() == ErrorKind::Limit).then(|| advice(space, TRIAL / 4)).flatten();
        let mut failure = Failure::from(error);
        failure.message.extend(advice.map(|advice| format!("\n{advice}")));
        failure
    })
}

fn advice(space: &Space, time: Duration) -> Option<String> {
    let quick = || {
        let limits = Limits::default()
            .timeout(time)
            .max_memory(MOST_BYTES.min(space.available_memory() / 2));
        space.model().clone().limits(limits.threads(1).for_one_run())
    };
    let completes = quick().space().and_then(|space| space.complete(None)).is_ok();
    let has_plan = !space.model().chosen_options().best_plan
        && quick().best_plan().space().and_then(|space| space.sampler(0)).is_ok();
    let ways = [
        has_plan.then_some(
            "With --best-plan it is quick, in an order that may change with the release.",
        ),
        completes.then_some("`enumera complete` finds a position or two at once, with no index."),
    ];
    Some(Vec::from_iter(ways.into_iter().flatten()).join(" ")).filter(|advice| !advice.is_empty())
}
