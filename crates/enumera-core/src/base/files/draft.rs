//! The hidden file in which an output is written before it takes its name.
//!
//! Its writer holds a lock on it, which the system lifts however the process ends. So a draft that
//! can be locked was left by a kill, and the next writer in that folder removes it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{identity, lock};

const PREFIX: &str = ".enumera-";
const SUFFIX: &str = ".part";

/// The drafts that this process is writing.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(super) struct Draft {
    pub file: File,
    path: PathBuf,
    /// The child of a `fork` must leave its parent's draft alone.
    process: u32,
}

impl Draft {
    /// Under a name of its own, so that several may be written for one target.
    pub fn beside(target: &Path) -> io::Result<Draft> {
        let mut names = tempfile::Builder::new();
        names.prefix(PREFIX).suffix(SUFFIX).disable_cleanup(true);
        Ok(names.make_in(swept_folder(target), Draft::create)?.into_file())
    }

    /// Under a name that follows from the target's, so that there is only one at a time.
    pub fn sole_beside(target: &Path) -> io::Result<Draft> {
        let name = target.file_name().unwrap_or_default().as_encoded_bytes();
        let name = format!("{PREFIX}{:08x}{SUFFIX}", crc32fast::hash(name));
        Draft::create(&swept_folder(target).join(name)).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                io::Error::other("another run is writing it; wait for that, or choose another name")
            }
            _ => error,
        })
    }

    fn create(path: &Path) -> io::Result<Draft> {
        loop {
            let mut unfinished = lock(&UNFINISHED);
            let file = File::create_new(path)?;
            // Where the file system has no locks, nobody else can take one either.
            let _ = file.lock();
            // Until it was locked, another writer may have taken it for abandoned.
            if has_name(&file, path) {
                unfinished.push(path.into());
                return Ok(Draft { file, path: path.into(), process: std::process::id() });
            }
        }
    }

    pub fn rename(&self, target: &Path) -> io::Result<()> {
        let mut unfinished = lock(&UNFINISHED);
        fs::rename(&self.path, target)?;
        unfinished.retain(|path| *path != self.path);
        Ok(())
    }

    /// Gives it a name like the target's that is free.
    pub fn keep_beside(&self, target: &Path) -> io::Result<PathBuf> {
        let mut prefix = target.file_name().unwrap_or_default().to_owned();
        prefix.push(".kept-");
        let (_, kept) =
            tempfile::Builder::new().prefix(&prefix).tempfile_in(folder(target))?.keep()?;
        self.rename(&kept).map(|()| kept)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.process != std::process::id() {
            return;
        }
        let mut unfinished = lock(&UNFINISHED);
        if has_name(&self.file, &self.path) {
            let _ = fs::remove_file(&self.path);
            unfinished.retain(|path| *path != self.path);
        }
    }
}

/// Removes this process's drafts, for a program that is about to end. No draft can be made or
/// finished afterwards. It allocates nothing for a path of a usual length.
pub fn discard_drafts() {
    // The thread that asks may itself hold the lock, if an allocation has failed there.
    for _ in 0..100 {
        if let Ok(unfinished) = UNFINISHED.try_lock() {
            for path in unfinished.iter() {
                let _ = fs::remove_file(path);
            }
            return std::mem::forget(unfinished);
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

fn has_name(file: &File, path: &Path) -> bool {
    match (file.metadata(), path.symlink_metadata()) {
        (Ok(open), Ok(named)) => identity(&open) == identity(&named),
        _ => false,
    }
}

pub(super) fn folder(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// The target's folder, rid of the drafts that nobody is writing.
fn swept_folder(target: &Path) -> &Path {
    for entry in fs::read_dir(folder(target)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft =
            name.to_str().is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(SUFFIX));
        if is_draft && entry.file_type().is_ok_and(|kind| kind.is_file()) {
            let _ = remove_if_abandoned(&entry.path());
        }
    }
    folder(target)
}

fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    // A network file system locks only what is open for writing.
    let file = File::options().append(true).open(path)?;
    match file.try_lock() {
        Ok(()) if has_name(&file, path) => fs::remove_file(path),
        Ok(()) | Err(TryLockError::WouldBlock) => Ok(()),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
