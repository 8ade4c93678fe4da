//! Progress bars on standard error: only on a terminal, and only once the work has proved long.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use enumera::front_end::spell_bytes;
use enumera::{Activity, Limits};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::signals;

const PATIENCE: Duration = Duration::from_millis(500);
const COMPILING: &str = "compiling {wide_bar} {percent:>3}% {msg}";
const REACHING: &str = "reaching {wide_bar} {msg}, at most {eta} left";
const SOLVING: &str = "solving {wide_bar} {msg}, at most {eta} left";
const SEARCHING: &str = "searching {human_pos} positions, {per_sec:0}, {msg}";
const VALUING: &str = "solving: {human_pos} positions in {elapsed}, {msg}";
const PLAYING: &str = "playing {wide_bar} {human_pos}/{human_len} games, {eta} left";
const SAMPLING: &str = "sampling {wide_bar} {human_pos}/{human_len}, {msg}, {eta} left";
const SELECTING: &str = "sampling {wide_bar} {human_pos}/{human_len} found, {msg}";

struct Showing {
    since: Instant,
    template: &'static str,
    bar: Option<ProgressBar>,
}

/// There is one line for a bar, which every writer clears first.
static LINE: Mutex<Option<Showing>> = Mutex::new(None);
/// A selection reports to the watcher of compiles too, but has a bar of its own.
static IS_SELECTING: AtomicBool = AtomicBool::new(false);

/// Whether a search keeps a checkpoint, and so has work to save at a signal.
static HAS_CHECKPOINT: AtomicBool = AtomicBool::new(false);

fn line() -> MutexGuard<'static, Option<Showing>> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn show(template: &'static str, done: u64, total: u64, message: String) {
    let mut line = line();
    let showing =
        line.get_or_insert_with(|| Showing { since: Instant::now(), template, bar: None });
    if std::mem::replace(&mut showing.template, template) != template {
        showing.bar.take().inspect(ProgressBar::finish_and_clear);
    }
    if showing.since.elapsed() < PATIENCE {
        return;
    }
    let bar = showing.bar.get_or_insert_with(|| {
        let style = ProgressStyle::with_template(template).expect("the templates are constants");
        ProgressBar::new(total).with_style(style).with_position(done).with_message(message.clone())
    });
    bar.set_length(total);
    bar.set_position(done);
    bar.set_message(message);
}

/// Takes the bar off the screen, if there is one.
pub fn clear() {
    if let Some(bar) = line().take().and_then(|showing| showing.bar) {
        bar.finish_and_clear();
    }
}

pub fn watch_compiles(limits: Limits) -> Limits {
    let is_shown = io::stderr().is_terminal();
    limits.on_progress(
        move |&enumera::Progress {
                  done,
                  total,
                  memory,
                  ply,
                  is_backward,
                  searched,
                  activity,
                  ..
              }| {
            if HAS_CHECKPOINT.load(Ordering::Relaxed) {
                signals::defer(ply.is_some());
            }
            match (activity, ply) {
                _ if !is_shown || IS_SELECTING.load(Ordering::Relaxed) => {}
                (_, Some(depth)) if let Some(searched) = searched => {
                    let proven = if depth > 0 {
                        format!("no win within {depth} moves, ")
                    } else {
                        String::new()
                    };
                    show(SEARCHING, searched, 0, proven + &spell_bytes(memory))
                }
                (Some(Activity::Valuing { error }), _) => {
                    let bound =
                        error.map_or(String::new(), |error| format!(", within {error:.0e} so far"));
                    show(VALUING, done, total, format!("{}{bound}", spell_bytes(memory)))
                }
                (Some(_), _) => show(PLAYING, done, total, String::new()),
                (_, Some(ply)) => show(
                    if is_backward { SOLVING } else { REACHING },
                    done,
                    total,
                    format!("ply {ply}, {}", spell_bytes(memory)),
                ),
                (_, None) => show(COMPILING, done, total, spell_bytes(memory)),
            }
            !signals::is_pending()
        },
    )
}

/// Once a search is under way, the first signal will let it save its work.
pub fn save_search_at_signal() {
    HAS_CHECKPOINT.store(true, Ordering::Relaxed);
}

pub fn sampling(accepted: u64, done: u64, total: u64) {
    if io::stderr().is_terminal() {
        let percent = 100.0 * accepted as f64 / done.max(1) as f64;
        show(SAMPLING, done, total, format!("{percent:.2}% pass"));
    }
}

pub fn selecting(found: u64, wanted: u64, tried: u64) {
    IS_SELECTING.store(true, Ordering::Relaxed);
    if io::stderr().is_terminal() {
        show(SELECTING, found, wanted, format!("{} tried", HumanCount(tried)));
    }
}
