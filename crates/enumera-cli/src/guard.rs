//! Ends the program with a message where it would otherwise abort, crash or be killed.

use std::io::{self, Write};
use std::sync::{Once, mpsc};
use std::time::Duration;

use enumera::front_end::{self, Overrun};
use signal_hook::low_level::exit;

use crate::failure::{LIMIT, WRONG_CALL};
use crate::signals;

fn end(code: u8, message: &str) -> ! {
    let _ = io::stderr().write_all(message.as_bytes());
    signals::clean_up();
    exit(code.into())
}

/// Makes the system's own limits end the program with a message.
pub fn install() {
    front_end::on_allocation_failure(|| {
        end(
            LIMIT,
            "error: the system has no more memory to give; `ulimit -v`, `ulimit -d` or a quota may be the cause\n",
        )
    });
    // With a handler, a write past `ulimit -f` fails like any other.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

/// From now on, ends the program when it has grown past `limit`, or fills its container.
pub fn watch_memory(limit: u64, threads: u64) {
    front_end::watch_memory(limit, threads, |overrun| {
        let message = match overrun {
            Overrun::Container => "error: the memory limit of the container was reached\n",
            Overrun::Limit => {
                "error: the memory limit was reached\nThe limit is set with --max-memory, or else is 4G or half of `ulimit -v`.\n"
            }
        };
        end(LIMIT, message)
    });
}

/// Ends the program if a mapped index was written to. Any answer since then may be wrong, so this
/// comes before every output.
pub fn check_mapped_index() {
    if front_end::mapped_file_has_changed() {
        end(
            WRONG_CALL,
            "error: the saved index was changed while it was in use; replace one by renaming, as `mv` does, not by copying over it\n",
        );
    }
}

/// Tables that change under a reader can make it panic, crash or go round in circles. From now on
/// each of those ends in the message of [`check_mapped_index`].
pub fn watch_mapped_index() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(start_watching);
}

fn start_watching() {
    const PAUSE: Duration = Duration::from_millis(200);
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        check_mapped_index();
        usual(panic);
    }));
    let _ = std::thread::Builder::new().stack_size(128 << 10).spawn(|| {
        loop {
            std::thread::sleep(PAUSE);
            check_mapped_index();
        }
    });
    #[cfg(unix)]
    for signal in [libc::SIGBUS, libc::SIGSEGV] {
        extern "C" fn on_fault(signal: libc::c_int) {
            check_mapped_index();
            // SAFETY: This is allowed in a handler. The fault then comes again, and is fatal.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        // SAFETY: The handler does not allocate, and ends the process or leaves all as it was.
        unsafe { libc::signal(signal, on_fault as *const () as libc::sighandler_t) };
    }
}

/// Ends the program if `work`, which cannot be stopped and writes nothing, takes longer than `time`.
pub fn within<T>(time: Option<Duration>, work: impl FnOnce() -> T) -> T {
    let (_working, done) = mpsc::channel::<()>();
    if let Some(time) = time {
        let _ = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
            if done.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
                end(LIMIT, "error: the time limit was reached\nThe limit is set with --timeout.\n");
            }
        });
    }
    work()
}
