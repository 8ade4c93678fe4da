//! Reads and writes files so that nothing is lost.
//!
//! An [`Output`] is written as a hidden draft beside its place, and then renamed, so a failure
//! leaves the old file whole. It replaces only an empty file or one of its own kind, unless it is
//! forced, and never one of the program's [inputs](ProtectedFile).

mod draft;
mod input;
mod output;
#[cfg(test)]
mod tests;

pub use draft::discard_drafts;
pub use input::{Contents, ProtectedFile, mapped_file_has_changed};
pub use output::{Output, cannot_write, is_standard_output, starts_with, write_all};

use std::fs::Metadata;
use std::sync::{Mutex, MutexGuard, PoisonError};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `None` where the system does not tell.
fn identity(_file: &Metadata) -> Option<(u64, u64)> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        Some((_file.dev(), _file.ino()))
    }
    #[cfg(not(unix))]
    None
}
