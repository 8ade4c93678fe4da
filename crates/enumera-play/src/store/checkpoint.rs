//! The whole state of a solve between two rounds, in a file beside the solution to come.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::container::{self, Container, FileKind};
use super::values::{BLOCK, in_blocks, push_entries, take_standings, words_in};
use crate::base::clock::Instant;
use crate::retrograde::table::TableEntry;
use crate::retrograde::{Pass, Progress, Retrograde};
use crate::{Error, ErrorKind, Result};

const CHECKPOINT: FileKind = FileKind { magic: *b"ENUMSTEP", noun: "checkpoint" };
const PASSES: [Pass; 4] = [Pass::Discover, Pass::Survey, Pass::Backward, Pass::Revisit];
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
/// The wait for a checkpoint is this many times what saving one takes.
const PATIENCE: u32 = 15;
const NUMBERS_SAVED_A_SECOND: u64 = 150_000_000;

pub struct Checkpoints {
    path: PathBuf,
    /// What is being solved.
    task: Json,
    due: Instant,
}

impl Checkpoints {
    pub fn new(out: &Path, task: Json, numbers: u64) -> Self {
        let guess = Duration::from_millis(numbers / (NUMBERS_SAVED_A_SECOND / 1000));
        Self {
            path: out.with_added_extension("checkpoint"),
            task,
            due: Instant::now() + SHORTEST_WAIT.max(PATIENCE * guess),
        }
    }

    /// Saves if it is time, or if the work is about to stop for the reason in `checked`.
    pub fn between_rounds(&mut self, search: &Retrograde, checked: Result<()>) -> Result<()> {
        let started = Instant::now();
        if checked.is_ok() && started < self.due {
            return Ok(());
        }
        self.save(search)?;
        self.due = Instant::now() + SHORTEST_WAIT.max(PATIENCE * started.elapsed());
        let note = |error: Error| {
            error.extended(&format!(". The same solve will go on from {}", self.path.display()))
        };
        checked.map_err(note)
    }

    fn save(&self, search: &Retrograde) -> Result<()> {
        let Progress { by_depth, expanded, unfinished, moves, made, queued } = &search.progress;
        let pass = PASSES.iter().position(|&pass| pass == search.pass);
        let is_wide = search.table.as_ref().is_some_and(|table| table.is_wide());
        let state = json!([
            pass,
            search.ply,
            is_wide,
            search.queued_before,
            by_depth,
            expanded,
            unfinished,
            moves,
            made,
            queued
        ]);
        let blocks = in_blocks(search.range.clone(), BLOCK, |numbers| {
            let (mut bytes, words) =
                (Vec::new(), numbers.start as usize / 64..numbers.end.div_ceil(64) as usize);
            push_entries(search, numbers, |standing| standing, &mut bytes);
            for marks in [&search.seen, &search.now.marks, &search.next.marks] {
                bytes.extend(
                    marks.words()[words.clone()]
                        .iter()
                        .flat_map(|word| word.load(Relaxed).to_le_bytes()),
                );
            }
            bytes
        });
        container::write(
            &self.path,
            CHECKPOINT,
            &json!({ "task": self.task, "state": state, "foresees": search.foresees }),
            blocks.map(Some),
        )
    }

    /// Brings a search that has just begun to where the last checkpoint was, if there is one.
    pub fn resume(&self, search: &mut Retrograde) -> Result<()> {
        if !self.path.exists() {
            return Ok(());
        }
        let afresh = |error: Error| error.extended("; delete it to start afresh");
        let file = Container::open(&self.path, CHECKPOINT).map_err(afresh)?;
        if file.header["task"] != self.task {
            let message = format!(
                "the checkpoint {} is of a solve with another model or other options",
                self.path.display()
            );
            return Err(afresh(Error::new(ErrorKind::Model, message)));
        }
        let misfit = || afresh(file.damaged("it does not fit this solve"));
        let (pass, is_wide, progress): (usize, bool, &mut Progress);
        progress = &mut search.progress;
        (
            pass,
            search.ply,
            is_wide,
            search.queued_before,
            progress.by_depth,
            progress.expanded,
            progress.unfinished,
            progress.moves,
            progress.made,
            progress.queued,
        ) = serde_json::from_value(file.header["state"].clone()).map_err(|_| misfit())?;
        // The counts of open moves must all be of one kind. A checkpoint may be of a search that saw less.
        let foresees = file.header["foresees"] == true;
        if foresees && !search.foresees {
            return Err(misfit());
        }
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
            let (own, marks) = take_standings(&bytes, count)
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

    /// Once the solution is safe. One that stays does no harm.
    pub fn remove(&self) {
        let _ = std::fs::remove_file(&self.path);
    }
}
