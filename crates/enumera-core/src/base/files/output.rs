//! A place to write to, which is checked before the work and again before it is replaced.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use super::draft::{Draft, folder};
use super::identity;
use super::input::is_protected;
use crate::{Error, ErrorKind, Result, Setting};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Says why the file at a path must not be replaced, or `None` if it may be.
type Objection = Box<dyn Fn(&Path) -> Option<String> + Send + Sync>;

/// A file, a pipe, a device or, for `-`, standard output. A link stays a link, and a file keeps its
/// permissions.
pub struct Output {
    path: PathBuf,
    sink: Sink,
    objection: Objection,
}

enum Sink {
    StandardOutput,
    Stream(File),
    /// With the name that the links lead to.
    File(Draft, PathBuf),
}

impl Output {
    /// Fails now if writing would fail after the work. `objection` judges a file that is there and
    /// not empty, unless `force` is set.
    pub fn open(
        path: &Path,
        force: bool,
        objection: impl Fn(&Path) -> Option<String> + Send + Sync + 'static,
    ) -> Result<Output> {
        Output::with(path, force, Box::new(objection), Draft::beside)
    }

    /// The same for long work, during which any other claim on the file is refused.
    pub fn claim(
        path: &Path,
        force: bool,
        objection: impl Fn(&Path) -> Option<String> + Send + Sync + 'static,
    ) -> Result<Output> {
        Output::with(path, force, Box::new(objection), Draft::sole_beside)
    }

    fn with(
        path: &Path,
        force: bool,
        objection: Objection,
        draft: fn(&Path) -> io::Result<Draft>,
    ) -> Result<Output> {
        let sink = Sink::open(path, draft).map_err(|error| cannot_write(path, error))?;
        let objection = if force { Box::new(|_: &Path| None) } else { objection };
        let output = Output { path: path.into(), sink, objection };
        if let Sink::File(_, target) = &output.sink {
            output.check_replaceable(target)?;
        }
        Ok(output)
    }

    /// Whether what is written can be read back, and other files can be kept beside it.
    pub fn is_file(&self) -> bool {
        matches!(self.sink, Sink::File(..))
    }

    /// Refuses a terminal, for bytes that are no text.
    pub fn for_binary(self) -> Result<Output> {
        let is_terminal = match &self.sink {
            Sink::StandardOutput => io::stdout().is_terminal(),
            Sink::Stream(file) => file.is_terminal(),
            Sink::File(..) => false,
        };
        if is_terminal {
            return Err(cannot_write(&self.path, "it is a terminal; name a file, or redirect it"));
        }
        Ok(self)
    }

    /// When this returns, a file is on the disk under its name. If only the last step fails, the
    /// result is kept under another name, which the error gives.
    pub fn write(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let failed = |error| cannot_write(&self.path, error);
        let (draft, target) = match &self.sink {
            Sink::StandardOutput => return write_all(io::stdout().lock(), write).map_err(failed),
            Sink::Stream(file) => return write_all(file, write).map_err(failed),
            Sink::File(draft, target) => (draft, target),
        };
        inherit_rights(&draft.file, target).map_err(failed)?;
        write_all(&draft.file, write).and_then(|()| draft.file.sync_all()).map_err(failed)?;
        // Another file may have come in the meantime.
        let renamed =
            self.check_replaceable(target).and_then(|()| draft.rename(target).map_err(failed));
        if let Err(error) = renamed {
            let Ok(kept) = draft.keep_beside(target) else { return Err(error) };
            let _ = sync_folder(target);
            return Err(error.extended(&format!(".\nThe result is kept as {}", kept.display())));
        }
        sync_folder(target).map_err(failed)
    }

    fn check_replaceable(&self, target: &Path) -> Result<()> {
        if is_protected(target) {
            let cause = "it is an input, which would be lost; choose another name";
            return Err(cannot_write(&self.path, cause));
        }
        // Renaming would get past a file's being read-only, so it is opened to find that out.
        let length = match File::options().append(true).open(target).and_then(|it| it.metadata()) {
            Ok(old) => old.len(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
            Err(error) => return Err(cannot_write(&self.path, error)),
        };
        match (length > 0).then(|| (self.objection)(target)).flatten() {
            Some(cause) => {
                let cause = format!("{cause}, which would be lost; choose another name");
                Err(cannot_write(&self.path, cause).about(Setting::Force))
            }
            None => Ok(()),
        }
    }
}

impl Sink {
    fn open(path: &Path, draft: fn(&Path) -> io::Result<Draft>) -> io::Result<Sink> {
        if is_standard_output(path) {
            return Ok(Sink::StandardOutput);
        }
        match destination(path)? {
            Some(target) => Ok(Sink::File(draft(&target)?, target)),
            None => File::options().append(true).open(path).map(Sink::Stream),
        }
    }
}

/// Whether the path is `-`, or another name for the stream that standard output is.
pub fn is_standard_output(path: &Path) -> bool {
    let names = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
    let pipe = |path: &Path| {
        let file = path.metadata().ok()?;
        identity(&file).filter(|_| is_pipe(&file))
    };
    names.iter().any(|name| path.as_os_str() == *name)
        || pipe(path).is_some_and(|own| Some(own) == pipe(Path::new("/dev/stdout")))
}

fn is_pipe(_file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::FileTypeExt::is_fifo(&_file.file_type());
    #[cfg(not(unix))]
    false
}

/// Whether a file can be read, and opens with these bytes.
pub fn starts_with(path: &Path, start: &[u8]) -> bool {
    let mut found = vec![0; start.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut found)).is_ok() && found == start
}

/// The error for any failure to write a file.
pub fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Model, format!("cannot write {}: {cause}", path.display()))
}

/// The name that the links lead to, or `None` for what cannot be replaced.
fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    if path.metadata().is_ok_and(|file| !file.is_file()) {
        return Ok(None);
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let folder = folder(&path).canonicalize()?;
        // `/dev/fd/3` may lead to a file, but one that another program has open.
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

fn inherit_rights(new: &File, target: &Path) -> io::Result<()> {
    let Some(old) = target.metadata().ok().filter(fs::Metadata::is_file) else { return Ok(()) };
    // Only root may give a file away; for others it becomes their own.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(new, Some(old.uid()), Some(old.gid()));
    }
    new.set_permissions(old.permissions())
}

/// Makes a rename outlast a loss of power, where the system lets a folder be opened and synced.
fn sync_folder(target: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder(target)).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

/// Writes through a buffer, and flushes that.
pub fn write_all(
    sink: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut sink = BufWriter::new(sink);
    write(&mut sink)?;
    sink.flush()
}
