//! Writes files so that a failure loses nothing.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::{Error, ErrorKind, Result};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

static PROTECTED: Mutex<Vec<Weak<PathBuf>>> = Mutex::new(Vec::new());

/// An input, which [`write_file`] refuses to replace while this or a clone lives.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct ProtectedFile {
    _path: Option<Arc<PathBuf>>,
}

impl ProtectedFile {
    /// A path that leads to no file protects nothing.
    pub fn new(path: &Path) -> ProtectedFile {
        let path = path.canonicalize().ok().map(Arc::new);
        let mut paths = protected();
        paths.retain(|known| known.strong_count() > 0);
        paths.extend(path.iter().map(Arc::downgrade));
        ProtectedFile { _path: path }
    }
}

fn protected() -> MutexGuard<'static, Vec<Weak<PathBuf>>> {
    PROTECTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes beside `path` and then renames, so that a failure leaves the old file whole. A link stays
/// a link, and a file keeps its permissions. A device or a pipe is written to as it is.
#[doc(hidden)]
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = destination(path).and_then(|target| match target {
        Some(target) => replace(&target, write),
        None => write_all(&OpenOptions::new().append(true).open(path)?, write),
    });
    written.map_err(|error| {
        Error::new(ErrorKind::Model, format!("cannot write {}: {error}", path.display()))
    })
}

/// The name that the links lead to, or `None` for what cannot be replaced.
fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    if path.metadata().is_ok_and(|file| !file.is_file()) {
        return Ok(None);
    }
    if let Ok(real) = path.canonicalize()
        && protected().iter().filter_map(Weak::upgrade).any(|input| *input == real)
    {
        return Err(io::Error::other("it is an input, which would be lost; choose another name"));
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        // `/dev/stdout` may lead to a file, but one that another program has open.
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("its links form a loop"))
}

fn replace(target: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Renaming would get past a file's being read-only, so it is opened to find that out.
    let old = match OpenOptions::new().append(true).open(target) {
        Ok(file) => Some(file.metadata()?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let folder = target.parent().unwrap_or(target);
    let new = tempfile::Builder::new()
        .prefix(".enumera")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        // Only root may give a file away; for others it becomes their own.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    write_all(new.as_file(), write)?;
    new.as_file().sync_all()?;
    new.persist(target).map(drop).map_err(io::Error::from)
}

fn write_all(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut file = BufWriter::new(file);
    write(&mut file)?;
    file.flush()
}
