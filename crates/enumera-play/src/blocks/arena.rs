//! The words of all the blocks, in chunks that can wait on disk while others are worked on.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use crate::zeroed::Zeroed;
use crate::{Error, ErrorKind, Result};

/// A number of a chunk times its length, plus a word within it.
pub type Address = u64;

pub struct Arena {
    /// The words in a chunk are 2 to this.
    shift: u32,
    chunks: Vec<Chunk>,
    /// Where the next block goes, if its chunk is in memory and has room.
    end: Address,
    held: usize,
    /// Counts the calls of [`load`](Self::load).
    clock: u64,
    folder: Option<PathBuf>,
    /// It has no name, so it is gone with the process.
    file: Option<Mutex<File>>,
}

struct Chunk {
    words: Option<Zeroed<AtomicU64>>,
    used_at: u64,
}

impl Arena {
    /// No allocation is longer than `longest`. Without a `folder` all stays in memory.
    pub fn new(longest: usize, memory: u64, folder: Option<PathBuf>) -> Self {
        // A chunk is a few large pages, unless that is a good part of the memory.
        let length = ((memory >> 10).clamp(1 << 6, 1 << 20) as usize).max(4 * longest);
        Self {
            shift: length.ilog2(),
            chunks: Vec::new(),
            end: 0,
            held: 0,
            clock: 0,
            folder,
            file: None,
        }
    }

    fn chunk_bytes(&self) -> usize {
        8 << self.shift
    }

    /// Those in memory.
    pub fn bytes(&self) -> usize {
        self.held * self.chunk_bytes()
    }

    /// With those on disk.
    pub fn all_bytes(&self) -> u64 {
        self.chunks.len() as u64 * self.chunk_bytes() as u64
    }

    pub fn has_folder(&self) -> bool {
        self.folder.is_some()
    }

    fn is_whole(&self) -> bool {
        self.held == self.chunks.len()
    }

    /// So many zeros, within one chunk.
    pub fn allocate(&mut self, length: usize) -> Result<Address> {
        let room = ((self.chunks.len() as u64) << self.shift) - self.end;
        if room < length as u64 || self.chunks.last().is_none_or(|last| last.words.is_none()) {
            self.end += room;
            let words = Some(Zeroed::new(1 << self.shift)?);
            self.chunks.push(Chunk { words, used_at: self.clock });
            self.held += 1;
        }
        self.end += length as u64;
        Ok(self.end - length as u64)
    }

    /// They are in memory.
    #[inline(always)]
    pub fn words(&self, address: Address, length: usize) -> &[AtomicU64] {
        let chunk = self.chunks[(address >> self.shift) as usize].words.as_ref();
        let within = (address & ((1 << self.shift) - 1)) as usize;
        &chunk.expect("a block is loaded before it is used").items()[within..][..length]
    }

    /// A copy, from wherever they are.
    pub fn read(&self, address: Address, length: usize) -> Result<Vec<u64>> {
        if self.chunks[(address >> self.shift) as usize].words.is_some() {
            return Ok(self.words(address, length).iter().map(|word| word.load(Relaxed)).collect());
        }
        let mut words = vec![0; length];
        self.at(address, |file| file.read_exact(bytemuck::cast_slice_mut(&mut words)))?;
        Ok(words)
    }

    /// Brings the chunks of these addresses into memory. While more than `most` bytes are there,
    /// and there is a folder, others go to disk.
    pub fn load(&mut self, addresses: impl Iterator<Item = Address>, most: usize) -> Result<()> {
        if self.is_whole() && (self.bytes() <= most || self.folder.is_none()) {
            return Ok(());
        }
        self.clock += 1;
        addresses.for_each(|it| self.chunks[(it >> self.shift) as usize].used_at = self.clock);
        let numbers = 0..self.chunks.len();
        let (needed, mut idle): (Vec<_>, Vec<_>) =
            numbers.partition(|&chunk| self.chunks[chunk].used_at == self.clock);
        let missing =
            Vec::from_iter(needed.into_iter().filter(|&it| self.chunks[it].words.is_none()));
        idle.retain(|&chunk| self.chunks[chunk].words.is_some());
        idle.sort_by_key(|&chunk| self.chunks[chunk].used_at);
        let excess = (self.held + missing.len()).saturating_sub(most / self.chunk_bytes());
        idle.into_iter().take(excess).try_for_each(|chunk| self.put_away(chunk))?;
        for chunk in missing {
            let words = Zeroed::<AtomicU64>::new(1 << self.shift)?;
            let stored = self.read((chunk as u64) << self.shift, 1 << self.shift)?;
            words.items().iter().zip(stored).for_each(|(word, stored)| word.store(stored, Relaxed));
            self.chunks[chunk].words = Some(words);
            self.held += 1;
        }
        Ok(())
    }

    fn put_away(&mut self, chunk: usize) -> Result<()> {
        if let (None, Some(folder)) = (&self.file, &self.folder) {
            self.file = Some(tempfile::tempfile_in(folder).map_err(|it| self.failure(it))?.into());
        }
        let address = (chunk as u64) << self.shift;
        let words = self.read(address, 1 << self.shift)?;
        self.at(address, |file| file.write_all(bytemuck::cast_slice(&words)))?;
        self.chunks[chunk].words = None;
        self.held -= 1;
        Ok(())
    }

    fn at(&self, address: Address, work: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let file = self.file.as_ref().ok_or_else(|| Error::internal("a block has no file"))?;
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        let done = file.seek(SeekFrom::Start(8 * address)).and_then(|_| work(&mut file));
        done.map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Error {
        let folder = self.folder.clone().unwrap_or_default();
        let message = format!(
            "cannot keep the layers that do not fit the memory in {}: {error}",
            folder.display()
        );
        Error::new(ErrorKind::Model, message)
    }
}
