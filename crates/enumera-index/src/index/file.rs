//! The container of a saved index. **Frozen**: every later release reads what this one writes.
//!
//! All numbers are little-endian. After `MAGIC` come the version and the number of sections (4
//! bytes each); for each section its tag, its CRC-32 (4 each) and its length (8); and the CRC-32 of
//! all that (8). Then come the sections, each padded with zeros to 8 bytes, which its checksum
//! covers. A reader must know a section whose tag opens with a capital, and may skip any other.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;

use crate::base::files::Contents;
use crate::{Error, ErrorKind, Result};

const MAGIC: &[u8; 16] = b"\x89Enumera index\r\n";
const VERSION: u32 = 1;
const ENTRY: usize = 16;

pub type SectionTag = [u8; 4];

/// A mapped file whose checksums are right.
#[derive(Debug)]
pub struct IndexFile {
    map: Arc<Contents>,
    sections: Vec<(SectionTag, Range<usize>)>,
}

/// The words of the tables, on the heap or in a mapped file.
#[derive(Debug)]
pub(super) struct TableWords {
    /// Borrows from `_owner`. Ranking asks for it at every step, so it is kept at hand.
    words: &'static [u64],
    _owner: Arc<dyn std::fmt::Debug + Send + Sync + std::panic::RefUnwindSafe>,
}

pub fn write_sections(out: &mut dyn Write, sections: &[(SectionTag, &[u8])]) -> io::Result<()> {
    let padding = |bytes: &[u8]| &[0; 8][..bytes.len().next_multiple_of(8) - bytes.len()];
    let mut head =
        [&MAGIC[..], &VERSION.to_le_bytes(), &(sections.len() as u32).to_le_bytes()].concat();
    for (tag, bytes) in sections {
        let mut checksum = crc32fast::Hasher::new();
        [bytes, padding(bytes)].into_iter().for_each(|part| checksum.update(part));
        head.extend([*tag, checksum.finalize().to_le_bytes()].as_flattened());
        head.extend((bytes.len() as u64).to_le_bytes());
    }
    head.extend(u64::from(crc32fast::hash(&head)).to_le_bytes());
    out.write_all(&head)?;
    sections.iter().flat_map(|own| [own.1, padding(own.1)]).try_for_each(|part| out.write_all(part))
}

pub fn damaged(path: &Path, how: &str) -> Error {
    let message = format!("the saved index {} {how}; copy or compile it again", path.display());
    Error::new(ErrorKind::Model, message)
}

pub fn too_new(path: &Path, what: &str) -> Error {
    let message =
        format!("the saved index {} needs a later release of Enumera: {what}", path.display());
    Error::new(ErrorKind::Model, message)
}

impl IndexFile {
    /// `None` if the path is not of a saved index. A stream is left unread.
    pub fn open(path: &Path, known: &[SectionTag]) -> Result<Option<Self>> {
        let Some(file) = open_if_saved(path) else { return Ok(None) };
        let map = Contents::of(file).map_err(|error| {
            Error::new(ErrorKind::Model, format!("cannot read {}: {error}", path.display()))
        })?;
        let sections = sections(&map, path)?;
        if sections.iter().any(|(tag, _)| tag[0].is_ascii_uppercase() && !known.contains(tag)) {
            return Err(too_new(path, "it has a section that this one cannot read"));
        }
        Ok(Some(Self { map: Arc::new(map), sections }))
    }

    pub fn section(&self, tag: SectionTag) -> Option<&[u8]> {
        self.sections.iter().find(|own| own.0 == tag).map(|own| &self.map[own.1.clone()])
    }

    pub(super) fn words(&self, tag: SectionTag) -> Option<TableWords> {
        let words: &[u64] = bytemuck::try_cast_slice(self.section(tag)?).ok()?;
        // SAFETY: the map stays where it is for as long as `_owner` holds it.
        Some(TableWords { words: unsafe { &*std::ptr::from_ref(words) }, _owner: self.map.clone() })
    }
}

pub fn is_saved_index(path: &Path) -> bool {
    open_if_saved(path).is_some()
}

/// The file, if it opens as a saved index does, give or take some damage.
fn open_if_saved(path: &Path) -> Option<File> {
    if !path.is_file() {
        return None;
    }
    let (file, mut start) = (File::open(path).ok()?, Vec::new());
    (&file).take(MAGIC.len() as u64).read_to_end(&mut start).ok()?;
    let alike = start.iter().zip(MAGIC).filter(|(a, b)| a == b).count();
    // A model may open with `#Enumera index`.
    let is_text = str::from_utf8(&start).is_ok() && start.first() == Some(&b'#');
    (alike > start.len() * 3 / 4 && !is_text).then_some(file)
}

fn sections(file: &[u8], path: &Path) -> Result<Vec<(SectionTag, Range<usize>)>> {
    let bytes = |at: usize, length: usize| {
        let bytes = file.get(at..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| damaged(path, "is cut short"))
    };
    let number = |at, length| {
        Ok(bytes(at, length)?.iter().rev().fold(0, |high, &low| high << 8 | u64::from(low)))
    };
    let size = |number: u64| usize::try_from(number).unwrap_or(usize::MAX).min(file.len());
    let first_entry = MAGIC.len() + 8;
    let head = first_entry + ENTRY * size(number(MAGIC.len() + 4, 4)?).min(1 << 16);
    if number(head, 8)? != u64::from(crc32fast::hash(&file[..head])) || !file.starts_with(MAGIC) {
        return Err(damaged(path, "is damaged: its header has a wrong checksum"));
    }
    let version = number(MAGIC.len(), 4)?;
    if version != u64::from(VERSION) {
        return Err(too_new(path, &format!("its format has the version {version}")));
    }
    let (mut sections, mut start) = (Vec::new(), head + 8);
    for entry in (first_entry..head).step_by(ENTRY) {
        let length = size(number(entry + 8, 8)?);
        let padded = bytes(start, length.next_multiple_of(8))?;
        if number(entry + 4, 4)? != u64::from(crc32fast::hash(padded)) {
            return Err(damaged(path, "is damaged: its contents have a wrong checksum"));
        }
        sections.push(((number(entry, 4)? as u32).to_le_bytes(), start..start + length));
        start += padded.len();
    }
    if start != file.len() {
        return Err(damaged(path, "is damaged: there are bytes after its end"));
    }
    Ok(sections)
}

impl From<Vec<u64>> for TableWords {
    fn from(words: Vec<u64>) -> Self {
        let owner = Arc::new(words);
        // SAFETY: nothing changes the vector, and it lives for as long as `_owner` holds it.
        Self { words: unsafe { &*std::ptr::from_ref(&owner[..]) }, _owner: owner }
    }
}

impl Deref for TableWords {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        self.words
    }
}
