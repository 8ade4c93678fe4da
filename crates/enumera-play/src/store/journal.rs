//! A file that grows by whole containers, so that adding to it puts nothing earlier at risk.
//!
//! ```text
//! magic (8), version (4), the length that counts (8), and the containers, oldest first
//! ```
//!
//! A length of 0 stands for that of the file. It is raised only when a new container is on the
//! disk, so whatever a kill or a full disk leaves beyond it is never read.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use super::container::{Container, FileKind, OPENING, Writer, number, opening};
use crate::Result;
use crate::base::files::{Output, cannot_write, write_all};

const FIRST_CONTAINER: u64 = OPENING + 8;

/// Replaces the file with a journal of one container.
pub fn begin(output: Output, kind: FileKind, write: Writer) -> Result<()> {
    output.write(|file| {
        file.write_all(&opening(kind))?;
        file.write_all(&0u64.to_le_bytes())?;
        write(file)
    })
}

/// Adds a container to a journal that has nothing beyond the length that counts.
pub fn append(path: &Path, write: Writer) -> Result<()> {
    let append = || {
        let mut file = File::options().write(true).open(path)?;
        let length = file.metadata()?.len();
        commit(&file, length)?;
        file.seek(SeekFrom::Start(length))?;
        match write_all(&file, write).and_then(|()| file.sync_data()) {
            Ok(()) => commit(&file, file.metadata()?.len()),
            // This gives the room back, on a disk that is likely to be full.
            Err(error) => file.set_len(length).and(Err(error)),
        }
    };
    append().map_err(|error| cannot_write(path, error))
}

fn commit(mut file: &File, length: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(OPENING))?;
    file.write_all(&length.to_le_bytes())?;
    file.sync_data()
}

/// The containers of a journal, which are of this `kind`. There is at least one.
pub fn open(path: &Path, kind: FileKind) -> Result<Vec<Container>> {
    let (file, length) = Container::unread(path, kind)?;
    let committed = number(&file.read(OPENING, 8)?);
    let mut containers = vec![file.ending_at(if committed == 0 { length } else { committed })?];
    while let Some(last) = containers.last().filter(|last| last.start != FIRST_CONTAINER) {
        containers.push(file.ending_at(last.start)?);
    }
    containers.reverse();
    Ok(containers)
}
