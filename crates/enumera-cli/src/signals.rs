//! Ctrl-C, SIGTERM and SIGHUP, which all mean the same.
//!
//! One of them ends the program at once, and leaves no hidden file or child behind. Only work that
//! has something to save [defers](defer) that: it stops by itself, unless a second signal comes. A
//! signal that the program was started to ignore, as by `nohup`, stays ignored.

use std::ffi::c_int;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// `timeout` and a closing terminal each send their signal twice, which is one request.
const ECHO: Duration = Duration::from_millis(500);

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
/// The signal that asked the work to stop, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);
/// The process group that must not outlive this program, or 0.
static CHILDREN: AtomicU32 = AtomicU32::new(0);

type Signals = Box<dyn Iterator<Item = c_int> + Send>;

pub fn install() {
    let (sender, receiver) = mpsc::channel::<Signals>();
    let listen = move || receiver.recv().map(listen);
    // Without the thread or the handlers, a signal still ends the program.
    if std::thread::Builder::new().stack_size(128 << 10).spawn(listen).is_ok()
        && let Ok(signals) = subscribe()
    {
        let _ = sender.send(signals);
    }
}

/// While this is set, the first signal only makes [`is_pending`] true.
pub fn defer(is_deferred: bool) {
    IS_DEFERRED.store(is_deferred, Relaxed);
}

pub fn is_pending() -> bool {
    PENDING.load(Relaxed) != 0
}

/// What shells report for a program that the pending signal has ended.
pub fn exit_code() -> Option<u8> {
    is_pending().then(|| 128 + PENDING.load(Relaxed) as u8)
}

/// Has [`clean_up`] end the process group that this child leads.
pub fn adopt_children(leader: u32) {
    CHILDREN.store(leader, Relaxed);
}

pub fn kill_children() {
    let _leader = CHILDREN.swap(0, Relaxed);
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(_leader.cast_signed()) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

/// For a program that is about to end without unwinding. It does not allocate.
pub fn clean_up() {
    kill_children();
    enumera::front_end::discard_drafts();
}

fn listen(signals: Signals) {
    let mut first: Option<Instant> = None;
    for signal in signals {
        match first {
            None if IS_DEFERRED.load(Relaxed) => {
                PENDING.store(signal, Relaxed);
                first = Some(Instant::now());
            }
            Some(first) if first.elapsed() < ECHO => {}
            _ => {
                clean_up();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    }
}

#[cfg(unix)]
fn subscribe() -> std::io::Result<Signals> {
    let is_heeded = |&signal: &c_int| {
        // SAFETY: Zeros are a valid `sigaction`, and with no new action the call only reads.
        let action = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action);
            action
        };
        action.sa_sigaction != libc::SIG_IGN
    };
    let heeded = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().filter(is_heeded);
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    Ok(Box::new(std::iter::from_fn(move || signals.forever().next())))
}

/// Windows has only Ctrl-C, and nothing to wait on.
#[cfg(not(unix))]
fn subscribe() -> std::io::Result<Signals> {
    use signal_hook::consts::SIGINT;
    let is_pressed = std::sync::Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, is_pressed.clone())?;
    Ok(Box::new(std::iter::repeat_with(move || {
        while !is_pressed.swap(false, Relaxed) {
            std::thread::sleep(Duration::from_millis(20));
        }
        SIGINT
    })))
}
