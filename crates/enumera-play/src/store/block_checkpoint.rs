//! The checkpoint of a solve by blocks.
//!
//! As a rule each has the whole graph, and replaces the last. A solve by layers saves at the end of
//! every layer, and so only adds the classes that have changed.

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::{BY_BLOCKS, Checkpoints, Placement, afresh};
use super::container::{Container, compress};
use super::values::words_in;
use crate::blocks::graph::Graph;
use crate::blocks::records::{Outline, Stage, Stamp};
use crate::{Error, ErrorKind, Result};

/// A journal is begun anew when it has so many records for each class. Layers that are each gone
/// through once in both directions make two.
const MOST_RECORDS: usize = 4;

pub struct BlockCheckpoints<T> {
    checkpoints: Checkpoints<T>,
    /// That of the last one saved.
    stage: Stage,
    journal: Journal,
}

/// What this run has in its journal.
#[derive(Default)]
struct Journal {
    stamps: Vec<Option<Stamp>>,
    records: usize,
}

/// A checkpoint that is being read. Its parts are oldest first, and there is at least one.
pub struct StoredBlocks(Vec<(Container, Outline)>);

fn compress_words(words: &[u64]) -> Vec<u8> {
    compress(&Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))
}

impl<T: Serialize + DeserializeOwned + PartialEq + Clone> BlockCheckpoints<T> {
    pub fn new(checkpoints: Checkpoints<T>) -> Self {
        let checkpoints = checkpoints.of_version(BY_BLOCKS);
        Self { checkpoints, stage: Stage::default(), journal: Journal::default() }
    }

    /// Whether the solver that takes one position at a time has begun this task.
    pub fn is_another_solvers(&self) -> Result<bool> {
        if self.checkpoints.is_by_blocks() {
            return Ok(false);
        }
        Ok(self.checkpoints.clone().of_version(1).reopen::<serde_json::Map<_, _>>()?.is_some())
    }

    pub fn reopen(&self) -> Result<Option<StoredBlocks>> {
        let mut parts = self.checkpoints.reopen_parts::<Outline>()?;
        parts.iter_mut().rev().skip(1).for_each(|(_, outline)| outline.is_outdated = true);
        Ok((!parts.is_empty()).then_some(StoredBlocks(parts)))
    }

    /// Where memory has run out the other solver has its turn, so nothing is saved for that.
    pub fn between_rounds(&mut self, graph: &Graph, checked: Result<()>) -> Result<()> {
        if checked.as_ref().is_err_and(|error| error.is_out_of_memory()) {
            return checked;
        }
        self.save(graph, checked)
    }

    /// Saves if it is time, or if the work is about to stop for the reason in `checked`.
    pub fn save(&mut self, graph: &Graph, checked: Result<()>) -> Result<()> {
        let Self { checkpoints, stage, journal } = self;
        if graph.goes_by_layers() && *stage != graph.stage() {
            checkpoints.hurry();
        }
        checkpoints.save_if_due(checked, |checkpoints| {
            let is_short = (1..MOST_RECORDS * graph.classes()).contains(&journal.records);
            let placement = match graph.goes_by_layers() {
                true if is_short && checkpoints.is_journal() => Placement::Appended,
                true => Placement::FirstOfJournal,
                false => Placement::Alone,
            };
            let (mut outline, mut saved) = (graph.outline(), std::mem::take(journal));
            match placement {
                Placement::Appended => outline.frames = 0,
                _ => saved = Journal::default(),
            }
            let groups = graph.record_groups(&mut saved.stamps);
            let frames = Vec::from_iter(graph.frames().take(outline.frames));
            let frames = frames.into_par_iter().map(compress_words).collect();
            let records = groups.chunks(16).map(|some| {
                some.par_iter().map(|it| Ok(compress_words(&graph.records(it)?))).collect()
            });
            checkpoints.write_as(placement, &outline, [Ok(frames)].into_iter().chain(records))?;
            saved.records += groups.iter().map(Vec::len).sum::<usize>();
            (*stage, *journal) = (graph.stage(), saved);
            Ok(())
        })
    }

    pub fn remove(&self) {
        self.checkpoints.remove();
    }
}

fn words(file: &Container, block: usize) -> Result<Vec<u64>> {
    file.block(block).map(|bytes| words_in(&bytes)).map_err(afresh)
}

impl StoredBlocks {
    /// That of the latest part.
    pub fn outline(&self) -> &Outline {
        &self.0[self.0.len() - 1].1
    }

    /// The patterns of all the lanes, end to end.
    pub fn patterns(&self) -> Result<Vec<u64>> {
        let (file, outline) = &self.0[0];
        let frames = (0..outline.frames).map(|frame| words(file, frame));
        frames.collect::<Result<Vec<_>>>().map(|frames| frames.concat())
    }

    /// Gives `take` each group of records of the `wanted` parts, the latest part first.
    pub fn for_each(
        &self,
        wanted: impl Fn(&Outline) -> bool,
        mut take: impl FnMut(&Outline, &[u64]) -> Result<()>,
    ) -> Result<()> {
        for (file, outline) in self.0.iter().rev().filter(|(_, outline)| wanted(outline)) {
            let blocks = Vec::from_iter(outline.frames..file.blocks());
            for some in blocks.chunks(2 * rayon::current_num_threads()) {
                for records in some.par_iter().map(|&it| words(file, it)).collect::<Vec<_>>() {
                    take(outline, &records?).map_err(|error| match error.kind() {
                        ErrorKind::Position => self.misfit(),
                        _ => error,
                    })?;
                }
            }
        }
        Ok(())
    }

    pub fn misfit(&self) -> Error {
        afresh(self.0[0].0.damaged("it does not fit this solve"))
    }
}
