//! Writes files so that a failure loses nothing.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, ErrorKind, Result};

/// Writes beside `path` and then renames, so that a failure leaves the old file whole.
#[doc(hidden)]
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let replace = || {
        let mut file = BufWriter::new(tempfile::NamedTempFile::new_in(path.with_file_name(""))?);
        write(&mut file)?;
        let file = file.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    replace().map_err(|error| {
        Error::new(ErrorKind::Model, format!("cannot write {}: {error}", path.display()))
    })
}
