//! Shares out the work of a compile among threads that last only as long as it does.
//!
//! A compile holds a lock, and may be asked for by a job of a pool. Were it to wait in that pool, its
//! thread could take up another job that wants the same lock. A pool also does not outlive `fork`.

use std::sync::Mutex;
use std::thread;

use super::budget::meter;

/// Runs `work` on each item, with at most `threads` threads of which this is one.
pub fn for_each<T: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) + Sync,
) {
    let helpers = threads.min(items.len()).saturating_sub(1);
    if helpers == 0 {
        return items.for_each(work);
    }
    let queue = Mutex::new(items);
    let drain = || {
        let next = || queue.lock().ok()?.next();
        std::iter::from_fn(next).for_each(&work);
    };
    thread::scope(|scope| {
        let help = || {
            drain();
            meter::held_by_thread()
        };
        // A thread that the system refuses leaves its share to the others.
        let start = |_| thread::Builder::new().spawn_scoped(scope, help).ok();
        let helpers: Vec<_> = (0..helpers).filter_map(start).collect();
        drain();
        for helper in helpers {
            meter::adopt(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });
}
