//! The whole state of a solve between two rounds, in a file beside the solution to come.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::container::{self, Container, FileKind, Writer};
use super::journal;
use super::values::{BLOCK, entries_of, in_blocks, push_entries, take_entries, words_in};
use crate::base::clock::Instant;
use crate::base::files::Output;
use crate::retrograde::table::TableEntry;
use crate::retrograde::{Pass, Progress, Retrograde};
use crate::{Error, ErrorKind, Result, Setting};

pub(super) const BY_BLOCKS: u32 = 3;
/// A journal of checkpoints by blocks.
const BY_LAYERS: u32 = 4;
const CHECKPOINT: FileKind =
    FileKind { magic: *b"ENUMSTEP", version: 1, latest: BY_LAYERS, noun: "checkpoint" };
const PASSES: [Pass; 4] = [Pass::Discover, Pass::Survey, Pass::Backward, Pass::Revisit];
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
/// The wait for a checkpoint is this many times what saving one takes.
const PATIENCE: u32 = 15;
const NUMBERS_SAVED_A_SECOND: u64 = 150_000_000;

/// **Frozen**: every later release reads this.
#[derive(Serialize, Deserialize)]
struct Header<T, S> {
    task: T,
    #[serde(flatten)]
    saved: S,
}

/// What a retrograde analysis has in the header. **Frozen**.
#[derive(Serialize, Deserialize)]
struct Saved {
    state: State,
    #[serde(default)]
    foresees: bool,
}

/// A file may also have these as an array, so the fields keep their order.
#[derive(Serialize, Deserialize)]
struct State {
    /// A place in `PASSES`.
    pass: usize,
    ply: u32,
    is_wide: bool,
    queued_before: u64,
    by_depth: Vec<u64>,
    expanded: u64,
    unfinished: u64,
    moves: u64,
    made: Vec<bool>,
    queued: u64,
}

/// The checkpoints of one solve, which has claimed its output, so that no other writes them.
#[derive(Clone)]
pub struct Checkpoints<T> {
    path: PathBuf,
    kind: FileKind,
    /// What is being solved. A checkpoint serves only an equal task.
    task: T,
    /// Whether to replace a checkpoint that does not serve.
    force: bool,
    saved_at: Instant,
    /// How long after that the next is due.
    wait: Duration,
}

/// How a checkpoint goes into its file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Alone,
    FirstOfJournal,
    Appended,
}

impl<T: Serialize + DeserializeOwned + PartialEq> Checkpoints<T> {
    pub fn new(out: &Path, task: T, numbers: u64, force: bool) -> Self {
        let guess = Duration::from_millis(numbers / (NUMBERS_SAVED_A_SECOND / 1000));
        Self {
            path: out.with_added_extension("checkpoint"),
            kind: CHECKPOINT,
            task,
            force,
            saved_at: Instant::now(),
            wait: PATIENCE * guess,
        }
    }

    pub fn of_version(self, version: u32) -> Self {
        Self { kind: FileKind { version, ..CHECKPOINT }, ..self }
    }

    pub(super) fn is_by_blocks(&self) -> bool {
        self.has_version(BY_BLOCKS) || self.is_journal()
    }

    pub(super) fn is_journal(&self) -> bool {
        self.has_version(BY_LAYERS)
    }

    fn has_version(&self, version: u32) -> bool {
        FileKind { version, ..CHECKPOINT }.is_exactly_at(&self.path)
    }

    /// Lets the next checkpoint come as soon as any may.
    pub(super) fn hurry(&mut self) {
        self.wait = Duration::ZERO;
    }

    pub fn between_rounds(&mut self, search: &Retrograde, checked: Result<()>) -> Result<()> {
        self.save_if_due(checked, |checkpoints| checkpoints.save(search))
    }

    /// Saves if it is time, or if the work is about to stop for the reason in `checked`.
    pub fn save_if_due(
        &mut self,
        checked: Result<()>,
        save: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        let started = Instant::now();
        if checked.is_ok() && started < self.saved_at + self.wait.max(SHORTEST_WAIT) {
            return Ok(());
        }
        save(self)?;
        (self.saved_at, self.wait) = (Instant::now(), PATIENCE * started.elapsed());
        let note = |error: Error| {
            error.extended(&format!(". The same solve will go on from {}", self.path.display()))
        };
        checked.map_err(note)
    }

    fn save(&self, search: &Retrograde) -> Result<()> {
        let Progress { by_depth, expanded, unfinished, moves, made, queued } =
            search.progress.clone();
        let state = State {
            pass: PASSES.iter().take_while(|&&pass| pass != search.pass).count(),
            ply: search.ply,
            is_wide: search.table.as_ref().is_some_and(|table| table.is_wide()),
            queued_before: search.queued_before,
            by_depth,
            expanded,
            unfinished,
            moves,
            made,
            queued,
        };
        let blocks = in_blocks(search.range.clone(), BLOCK, |numbers| {
            let (mut bytes, words) =
                (Vec::new(), numbers.start as usize / 64..numbers.end.div_ceil(64) as usize);
            push_entries(&entries_of(search, numbers), &mut bytes);
            for marks in [&search.seen, &search.now.marks, &search.next.marks] {
                bytes.extend(
                    marks.words()[words.clone()]
                        .iter()
                        .flat_map(|word| word.load(Relaxed).to_le_bytes()),
                );
            }
            bytes
        });
        self.write(&Saved { state, foresees: search.foresees }, blocks)
    }

    /// `saved` has the keys of the header beside the task.
    pub fn write(
        &self,
        saved: &impl Serialize,
        blocks: impl Iterator<Item = Vec<Vec<u8>>>,
    ) -> Result<()> {
        self.write_as(Placement::Alone, saved, blocks.map(Ok))
    }

    pub(super) fn write_as(
        &self,
        placement: Placement,
        saved: &impl Serialize,
        blocks: impl Iterator<Item = Result<Vec<Vec<u8>>>>,
    ) -> Result<()> {
        let objection =
            |old: &Path| (!CHECKPOINT.is_at(old)).then(|| "it is a file of another kind".into());
        let output = || Output::open(&self.path, self.force, objection);
        let place = |write: Writer| match placement {
            Placement::Alone => output()?.write(write),
            Placement::FirstOfJournal => {
                journal::begin(output()?, FileKind { version: BY_LAYERS, ..CHECKPOINT }, write)
            }
            Placement::Appended => journal::append(&self.path, write),
        };
        container::write_through(place, self.kind, &Header { task: &self.task, saved }, blocks)
    }

    /// The checkpoint, if it is of this task. Only a journal has more than one part.
    fn open<S: DeserializeOwned>(&self) -> Result<Vec<(Container, S)>> {
        let parts = match self.kind.version == BY_BLOCKS && self.is_journal() {
            true => journal::open(&self.path, self.kind)?,
            false => vec![Container::open(&self.path, self.kind)?],
        };
        let with_header = |file: Container| {
            let header: Header<T, S> = file.header()?;
            if header.task != self.task {
                let message = format!(
                    "the checkpoint {} is of a solve with another model or other options",
                    self.path.display()
                );
                return Err(Error::new(ErrorKind::Model, message));
            }
            Ok((file, header.saved))
        };
        parts.into_iter().map(with_header).collect()
    }

    /// The checkpoint to go on from, if there is one.
    pub fn reopen<S: DeserializeOwned>(&self) -> Result<Option<(Container, S)>> {
        Ok(self.reopen_parts()?.pop())
    }

    /// The same as its parts, oldest first.
    pub(super) fn reopen_parts<S: DeserializeOwned>(&self) -> Result<Vec<(Container, S)>> {
        match if self.path.exists() { self.open() } else { Ok(Vec::new()) } {
            Err(_) if self.force => Ok(Vec::new()),
            opened => opened.map_err(|error| afresh(error).about(Setting::Force)),
        }
    }

    /// Brings a search that has just begun to where the last checkpoint was, if there is one.
    pub fn resume(&self, search: &mut Retrograde) -> Result<()> {
        // Blocks have had their turn by now, and have found that their checkpoint is of this task.
        if !self.path.exists() || self.is_by_blocks() {
            return Ok(());
        }
        let Some((file, Saved { state, foresees })) = self.reopen()? else {
            return self.save(search);
        };
        let misfit = || afresh(file.damaged("it does not fit this solve"));
        // The counts of open moves must all be of one kind. A checkpoint may be of a search that saw less.
        if foresees && !search.foresees {
            return Err(misfit());
        }
        let State {
            pass,
            ply,
            is_wide,
            queued_before,
            by_depth,
            expanded,
            unfinished,
            moves,
            made,
            queued,
        } = state;
        search.progress = Progress { by_depth, expanded, unfinished, moves, made, queued };
        search.ply = ply;
        search.queued_before = queued_before;
        search.foresees = foresees;
        search.pass = *PASSES.get(pass).ok_or_else(misfit)?;
        let table = search.table.as_mut().ok_or_else(misfit)?;
        if is_wide {
            table.widen()?;
        }
        (0..search.now.marks.units()).for_each(|unit| search.now.clear(unit));
        let len = search.range.end;
        (0..len.div_ceil(BLOCK)).into_par_iter().try_for_each(|block| {
            let (bytes, first) = (file.block(block as usize).map_err(afresh)?, block * BLOCK);
            let count = (len - first).min(BLOCK) as usize;
            let (own, marks) = take_entries(&bytes, count)
                .filter(|(_, marks)| marks.len() == 24 * count.div_ceil(64))
                .ok_or_else(misfit)?;
            (first..)
                .zip(own)
                .filter(|(_, own)| *own != TableEntry::ABSENT)
                .for_each(|(number, own)| table.set(number, own));
            let (marks, words) = (words_in(marks), count.div_ceil(64));
            for (at, word) in (first as usize / 64..).take(words).enumerate() {
                search.seen.words()[word].store(marks[at], Relaxed);
                search.now.add_word(word, marks[words + at]);
                search.next.add_word(word, marks[2 * words + at]);
            }
            Ok(())
        })?;
        search.resume_ply();
        Ok(())
    }

    /// Removes this task's checkpoint, once the solution is safe. One that stays does no harm.
    pub fn remove(&self) {
        if self.open::<serde_json::Map<_, _>>().is_ok() {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

pub(super) fn afresh(error: Error) -> Error {
    error.extended("; delete it to start afresh")
}
