//! The files that the program reads, which it must not replace and others may.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use memmap2::{Mmap, MmapOptions};

use super::lock;

/// A file up to this size is read whole, which takes a few milliseconds.
const MOST_BYTES_READ: u64 = 16 << 20;

static PROTECTED: Mutex<Vec<Weak<PathBuf>>> = Mutex::new(Vec::new());
static MAPPED: Mutex<Vec<Weak<MappedFile>>> = Mutex::new(Vec::new());

/// Lists `item` for as long as the result lives.
fn enlist<T>(list: &Mutex<Vec<Weak<T>>>, item: T) -> Arc<T> {
    let item = Arc::new(item);
    let mut list = lock(list);
    list.retain(|known| known.strong_count() > 0);
    list.push(Arc::downgrade(&item));
    item
}

/// An input, which no output replaces while this or a clone lives.
#[derive(Clone, Debug)]
pub struct ProtectedFile {
    _path: Option<Arc<PathBuf>>,
}

impl ProtectedFile {
    /// A path that leads to no file protects nothing.
    pub fn new(path: &Path) -> ProtectedFile {
        ProtectedFile { _path: path.canonicalize().ok().map(|path| enlist(&PROTECTED, path)) }
    }
}

pub(super) fn is_protected(path: &Path) -> bool {
    let Ok(real) = path.canonicalize() else { return false };
    lock(&PROTECTED).iter().filter_map(Weak::upgrade).any(|input| *input == real)
}

#[derive(Debug)]
struct MappedFile {
    file: File,
    stamp: (u64, SystemTime),
}

fn stamp(file: &File) -> io::Result<(u64, SystemTime)> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

/// The bytes of a file, aligned for any integer. A small file is copied, so that nothing that
/// happens to it matters. A large one is mapped, so that processes share it.
#[derive(Debug)]
pub struct Contents {
    bytes: Mmap,
    _mapped: Option<Arc<MappedFile>>,
}

impl Contents {
    pub fn of(mut file: File) -> io::Result<Contents> {
        let stamp = stamp(&file)?;
        if stamp.0 <= MOST_BYTES_READ {
            let mut bytes = MmapOptions::new().len(stamp.0 as usize).populate().map_anon()?;
            io::Seek::rewind(&mut file)?;
            io::Read::read_exact(&mut file, &mut bytes)?;
            return Ok(Contents { bytes: bytes.make_read_only()?, _mapped: None });
        }
        // SAFETY: A large file must not be changed in place while it is open, as the manual says.
        // An `Output` never does that, and the command line ends if another program does.
        let bytes = unsafe { Mmap::map(&file) }?;
        Ok(Contents { bytes, _mapped: Some(enlist(&MAPPED, MappedFile { file, stamp })) })
    }
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Whether some mapped file was written to, so that nothing read from it can be trusted. It neither
/// waits nor allocates, so a signal handler may ask.
pub fn mapped_file_has_changed() -> bool {
    // Threads that ask at the same time hold the lock only for a moment.
    const TRIES: usize = 1 << 20;
    let Some(files) = (0..TRIES).find_map(|_| MAPPED.try_lock().ok()) else { return false };
    let has_changed = |it: Arc<MappedFile>| stamp(&it.file).is_ok_and(|now| now != it.stamp);
    files.iter().filter_map(Weak::upgrade).any(has_changed)
}
