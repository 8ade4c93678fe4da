//! A file of compressed, checksummed blocks and a header, in which any block can be read alone.
//!
//! ```text
//! magic (8), version (4), the blocks, each block's length and checksum (4 + 4), the header as JSON,
//! the number of blocks (8), the header's length (8), the checksum of all but the blocks (4)
//! ```

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::files::{Output, starts_with};
use crate::{Error, ErrorKind, Result};

/// This version holds expected values, and the others wins and distances.
const OF_EXPECTED_VALUES: u64 = 2;
pub(super) const OPENING: u64 = 12;
const CLOSING: u64 = 20;
/// No block is written that is nearly this long.
const MOST_BLOCK_BYTES: usize = 1 << 26;

/// What a file is for.
#[derive(Clone, Copy)]
pub struct FileKind {
    pub magic: [u8; 8],
    pub version: u32,
    /// The last version that this release knows.
    pub latest: u32,
    pub noun: &'static str,
}

impl FileKind {
    /// Whether the file at `path` is meant to be of this kind, damaged or not.
    pub fn is_at(self, path: &Path) -> bool {
        starts_with(path, &self.magic)
    }

    /// Whether it is also of this version.
    pub fn is_exactly_at(self, path: &Path) -> bool {
        starts_with(path, &opening(self))
    }

    /// In the version that the file at `path` has, if this release knows that.
    pub fn as_at(self, path: &Path) -> FileKind {
        let mut kinds = (1..=self.latest).map(|version| FileKind { version, ..self });
        kinds.find(|kind| kind.is_exactly_at(path)).unwrap_or(self)
    }
}

pub struct Container {
    header: Vec<u8>,
    path: PathBuf,
    kind: FileKind,
    file: Arc<File>,
    /// Where it starts in the file, which may hold several.
    pub(super) start: u64,
    /// Each block's offset, length and checksum.
    blocks: Vec<(u64, u32, u32)>,
}

pub fn compress(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(bytes, 1)
}

pub(super) fn opening(kind: FileKind) -> Vec<u8> {
    [&kind.magic[..], &kind.version.to_le_bytes()].concat()
}

/// `blocks` gives compressed blocks, a few at a time. Its first error leaves no file, and is returned.
pub fn write(
    output: Output,
    kind: FileKind,
    header: &impl Serialize,
    blocks: impl Iterator<Item = Result<Vec<Vec<u8>>>>,
) -> Result<()> {
    write_through(|write| output.write(write), kind, header, blocks)
}

/// What writes a container's bytes.
pub(super) type Writer<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// The same for a `place` that puts the bytes where it wants.
pub(super) fn write_through(
    place: impl FnOnce(Writer) -> Result<()>,
    kind: FileKind,
    header: &impl Serialize,
    blocks: impl Iterator<Item = Result<Vec<Vec<u8>>>>,
) -> Result<()> {
    let mut failure = None;
    let written = place(Box::new(|file| {
        let mut summed = opening(kind);
        file.write_all(&summed)?;
        for some in blocks {
            for block in
                some.map_err(|error| io::Error::other(failure.insert(error).to_string()))?
            {
                file.write_all(&block)?;
                summed.extend(
                    [block.len() as u32, crc32fast::hash(&block)]
                        .into_iter()
                        .flat_map(u32::to_le_bytes),
                );
            }
        }
        let (count, header) = ((summed.len() as u64 - OPENING) / 8, serde_json::to_string(header)?);
        summed.extend(
            header
                .bytes()
                .chain([count, header.len() as u64].into_iter().flat_map(u64::to_le_bytes)),
        );
        file.write_all(&summed[OPENING as usize..])?;
        file.write_all(&crc32fast::hash(&summed).to_le_bytes())
    }));
    failure.map_or(written, Err)
}

/// Fewer bytes at the file's end. It leaves the file's own offset alone, which threads and the
/// children of a `fork` share.
fn read_at(file: &File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let length = length.min(file.metadata()?.len().saturating_sub(offset));
    let (mut bytes, mut filled) = (vec![0; length as usize], 0);
    while filled < bytes.len() {
        match read_some_at(file, &mut bytes[filled..], offset + filled as u64) {
            Ok(0) => bytes.truncate(filled),
            Ok(more) => filled += more,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(bytes)
}

fn read_some_at(_file: &File, _bytes: &mut [u8], _offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(_file, _bytes, _offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(_file, _bytes, _offset);
    #[cfg(not(any(unix, windows)))]
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte))
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::new(ErrorKind::Model, format!("cannot read {}: {error}", path.display()))
}

impl Container {
    pub fn open(path: &Path, kind: FileKind) -> Result<Self> {
        let (whole, length) = Self::unread(path, kind)?;
        whole.check_opening()?;
        let container = whole.ending_at(length)?;
        if container.start > 0 {
            return Err(container.damaged("its blocks do not add up to its length"));
        }
        Ok(container)
    }

    /// One with no blocks yet, and the length of its file.
    pub(super) fn unread(path: &Path, kind: FileKind) -> Result<(Self, u64)> {
        let file = Arc::new(File::open(path).map_err(|error| unreadable(path, error))?);
        let length = file.metadata().map_err(|error| unreadable(path, error))?.len();
        let (header, blocks) = (Vec::new(), Vec::new());
        Ok((Self { header, path: path.into(), kind, file, start: 0, blocks }, length))
    }

    fn check_opening(&self) -> Result<()> {
        let Self { path, kind, .. } = self;
        let found = self.read(0, OPENING)?;
        if !found.starts_with(&kind.magic) {
            return Err(Error::new(
                ErrorKind::Model,
                format!("{} is not a {} that Enumera wrote", path.display(), kind.noun),
            ));
        }
        if found.len() as u64 == OPENING && found != opening(*kind) {
            let version = number(&found[8..]);
            if (1..=kind.latest.into()).contains(&version) {
                let [has, wanted] = [version, kind.version.into()].map(|it| {
                    if it == OF_EXPECTED_VALUES { "expected values" } else { "wins and losses" }
                });
                let message =
                    format!("the {} {} holds {has}, not {wanted}", kind.noun, path.display());
                return Err(Error::new(ErrorKind::Model, message));
            }
            return Err(self.damaged(&format!(
                "or it is of format version {version}, which needs a later release"
            )));
        }
        Ok(())
    }

    /// The container that ends at this offset of the same file.
    pub(super) fn ending_at(&self, length: u64) -> Result<Self> {
        let cut_short = || self.damaged("it is cut short, or its end is overwritten");
        let end = length.checked_sub(OPENING + CLOSING).ok_or_else(cut_short)? + OPENING;
        let closing: [u8; CLOSING as usize] =
            self.read(end, CLOSING)?.try_into().map_err(|_| cut_short())?;
        let (directory_bytes, header_bytes) =
            (number(&closing[..8]).saturating_mul(8), number(&closing[8..16]));
        let end_of_blocks = end
            .checked_sub(directory_bytes.saturating_add(header_bytes))
            .filter(|&end_of_blocks| end_of_blocks >= OPENING)
            .ok_or_else(cut_short)?;
        let mut summed = opening(self.kind);
        summed.extend(self.read(end_of_blocks, end + 16 - end_of_blocks)?);
        if u64::from(crc32fast::hash(&summed)) != number(&closing[16..]) {
            return Err(self.damaged("the checksum of its header is wrong"));
        }
        let (directory, rest) = summed[OPENING as usize..].split_at(directory_bytes as usize);
        let entries = directory.chunks(8).map(|entry| (number(&entry[..4]), number(&entry[4..])));
        let start = end_of_blocks
            .checked_sub(OPENING + entries.clone().map(|(length, _)| length).sum::<u64>())
            .ok_or_else(|| self.damaged("its blocks do not add up to its length"))?;
        let mut offset = start + OPENING;
        let blocks = entries.map(|(length, checksum)| {
            offset += length;
            (offset - length, length as u32, checksum as u32)
        });
        Ok(Self {
            header: rest[..header_bytes as usize].to_vec(),
            path: self.path.clone(),
            kind: self.kind,
            file: self.file.clone(),
            start,
            blocks: blocks.collect(),
        })
    }

    /// The header, or the part of it that `H` has fields for.
    pub fn header<H: DeserializeOwned>(&self) -> Result<H> {
        serde_json::from_slice(&self.header).map_err(|_| self.damaged("its header is incomplete"))
    }

    pub(super) fn read(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        read_at(&self.file, offset, length).map_err(|error| unreadable(&self.path, error))
    }

    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    pub fn block(&self, block: usize) -> Result<Vec<u8>> {
        let wrong = || self.damaged(&format!("block {block} does not match its checksum"));
        let &(offset, length, checksum) = self.blocks.get(block).ok_or_else(wrong)?;
        let bytes = Some(self.read(offset, length.into())?)
            .filter(|bytes| crc32fast::hash(bytes) == checksum)
            .ok_or_else(wrong)?;
        miniz_oxide::inflate::decompress_to_vec_with_limit(&bytes, MOST_BLOCK_BYTES)
            .map_err(|_| wrong())
    }

    pub fn damaged(&self, how: &str) -> Error {
        Error::new(
            ErrorKind::Model,
            format!("the {} {} is damaged: {how}", self.kind.noun, self.path.display()),
        )
    }
}
