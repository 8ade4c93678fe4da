//! A graph of blocks as a checkpoint has it. The edges are left out, and found again.
//!
//! **Frozen**: every later release reads this. The file's first blocks have the patterns of each
//! frame's lanes, in order. The others have records, of 64-bit words:
//!
//! ```text
//! the outer part, the frame, the layer, 1 if the moves of some lanes are still to be followed,
//! and then as planes: the positions, the wins, the losses, and each bit of the distances
//! ```
//!
//! In a journal only the first part has patterns, and the latest record of a class holds. A class
//! whose moves are still to be followed is in the latest part.

use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::discovery::Discovery;
use super::graph::{Class, Graph, VOID};
use super::lanes::has_any;
use super::states::{TO_LOST, TO_PENDING, TO_WON};
use super::values::Valuation;
use crate::base::budget::Budget;
use crate::{Error, ErrorKind, Result};

#[derive(Serialize, Deserialize)]
pub struct Outline {
    /// A bit for each of the inner part.
    pub inner: Vec<u64>,
    pub by_counts: bool,
    pub frames: usize,
    ply: u32,
    is_going_back: bool,
    distance_bits: usize,
    /// Going back, no class of this layer or a later one has anything new to look at.
    #[serde(default)]
    settled_from: Option<u32>,
    /// Whether a later part of the journal follows.
    #[serde(skip)]
    pub is_outdated: bool,
}

/// It changes whenever a layer is done.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stage {
    ply: u32,
    settled_from: Option<u32>,
}

/// It changes whenever the record of a class that is not waiting does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    layer: u32,
    decided_at: u32,
}

struct Record<'a> {
    key: &'a [u64],
    layer: u32,
    is_waiting: bool,
    planes: Vec<&'a [u64]>,
}

/// Whoever has the file says which it is.
fn misfit() -> Error {
    Error::new(ErrorKind::Position, "a record does not fit this solve")
}

impl Graph {
    pub fn outline(&self) -> Outline {
        Outline {
            inner: self.plan.inner.bits.clone(),
            by_counts: self.plan.by_counts,
            frames: self.plan.lanes.frames.len(),
            ply: self.ply,
            is_going_back: self.is_going_back,
            distance_bits: self.distances.len(),
            settled_from: self.settled_from,
            is_outdated: false,
        }
    }

    pub fn stage(&self) -> Stage {
        Stage { ply: self.ply, settled_from: self.settled_from }
    }

    fn stamp(&self, class: u32) -> Stamp {
        let own = self.class(class);
        Stamp { layer: own.layer.unwrap_or(self.ply), decided_at: own.decided_at }
    }

    /// The patterns of each frame's lanes.
    pub fn frames(&self) -> impl Iterator<Item = &[u64]> {
        let lanes = &self.plan.lanes;
        (0..lanes.frames.len() as u32).map(|frame| lanes.used_patterns_of(frame))
    }

    /// The classes for each block of the file. It leaves out those that were saved with the `stamps`
    /// that they still have, and brings those up to date.
    pub fn record_groups(&self, stamps: &mut Vec<Option<Stamp>>) -> Vec<Vec<u32>> {
        stamps.resize(self.classes.len(), None);
        let mut classes = self.stored_classes();
        classes.retain(|&class| {
            let (own, stamp) = (self.class(class), Some(self.stamp(class)));
            let is_unfinished = own.is_waiting.load(Relaxed) || own.is_in_front;
            if !is_unfinished && own.layer.is_none() {
                return false;
            }
            let has_changed = std::mem::replace(&mut stamps[class as usize], stamp) != stamp;
            has_changed || is_unfinished
        });
        self.rounds(&classes, false).into_iter().map(Vec::from).collect()
    }

    pub fn records(&self, classes: &[u32]) -> Result<Vec<u64>> {
        let mut records = Vec::new();
        for &class in classes {
            let (own, mut failure) = (self.class(class), Ok(()));
            let (words, is_waiting) = (own.words as usize, own.is_waiting.load(Relaxed));
            let mut contents = self.contents(class, 0, words)?;
            if is_waiting {
                // What is pending in an image is not in the first block yet.
                contents.present = self.fold(class, |slot| {
                    let read = self.arena.read(slot.address, words);
                    read.map_err(|error| failure = Err(error)).unwrap_or(vec![0; words])
                });
                failure?;
            }
            if has_any(&contents.present) {
                records.extend(self.keys.key(own.slots.start as usize));
                records.extend([
                    self.stamp(class).layer.into(),
                    u64::from(is_waiting || own.is_in_front),
                ]);
                records.extend([contents.present, contents.wins, contents.losses].concat());
                records.extend(contents.distances.into_iter().flatten().map(|it| it.load(Relaxed)));
            }
        }
        Ok(records)
    }

    fn parse<'a>(&self, outline: &Outline, mut words: &'a [u64]) -> Result<Vec<Record<'a>>> {
        let (width, mut records) = (self.plan.width(), Vec::new());
        while !words.is_empty() {
            let head = words.split_off(..width + 3).ok_or_else(misfit)?;
            let frame = self.plan.lanes.frames.get(head[width] as usize).ok_or_else(misfit)?;
            let planes = (0..3 + outline.distance_bits).map(|_| words.split_off(..frame.len()));
            records.push(Record {
                key: &head[..=width],
                layer: head[width + 1] as u32,
                is_waiting: head[width + 2] == 1 && !outline.is_outdated,
                planes: planes.collect::<Option<_>>().ok_or_else(misfit)?,
            });
        }
        Ok(records)
    }

    /// The classes of some records, whose blocks are there and are the first of their classes.
    fn classes_of(&self, records: &[Record]) -> Result<Vec<u32>> {
        let slot = |record: &Record| Some(self.slots[self.keys.find(record.key)? as usize]);
        let slots =
            records.iter().map(|it| slot(it).filter(|it| it.member == 0 && it.address != VOID));
        slots.map(|slot| slot.map(|slot| slot.class).ok_or_else(misfit)).collect()
    }
}

impl Discovery {
    /// Every record comes here before any is [restored](Self::restore), so that each is the first
    /// block of its class again.
    pub fn announce(&mut self, outline: &Outline, words: &[u64], budget: &Budget) -> Result<()> {
        for record in self.graph.parse(outline, words)? {
            self.graph.intern(record.key)?;
        }
        self.graph.is_layered = !self.graph.plan.covers_all;
        self.graph.load(&[], false, 0, budget)?;
        self.judge_new_classes(budget)?;
        budget.check(self.graph.bytes())
    }

    /// Takes the positions of some records as found, unless a later record has been taken.
    pub fn restore(&mut self, outline: &Outline, words: &[u64], budget: &Budget) -> Result<()> {
        if self.graph.plan.covers_all {
            return Ok(());
        }
        let records = self.graph.parse(outline, words)?;
        let is_new = |class: &Class| class.layer.is_none() && !class.is_waiting.load(Relaxed);
        let each = self.graph.classes_of(&records)?.into_iter().zip(records);
        let (classes, records): (Vec<_>, Vec<_>) =
            each.filter(|(class, _)| is_new(self.graph.class(*class))).unzip();
        let mut done = Vec::new();
        self.graph.load(&classes, false, 0, budget)?;
        for (&class, record) in classes.iter().zip(&records) {
            self.graph.set_in_slot(self.graph.first_slot(class), record.planes[0], TO_PENDING);
            if record.is_waiting { self.wait_for(class) } else { done.push(class) }
        }
        let fronts = self.take_fronts(&done)?;
        self.find_moves(&fronts, budget)?;
        for (&class, record) in classes.iter().zip(&records).filter(|it| !it.1.is_waiting) {
            let class = &mut self.graph.classes[class as usize];
            (class.layer, class.is_in_front) = (Some(record.layer), false);
        }
        budget.check(self.graph.bytes())
    }

    /// Goes on where the latest part of a checkpoint has left off.
    pub fn resume(&mut self, outline: &Outline) {
        if !outline.is_going_back && !self.graph.plan.covers_all {
            self.graph.ply = outline.ply;
        }
    }
}

impl Outline {
    /// Whether the records have values that [`Valuation::restore`] should take.
    pub fn has_values(&self) -> bool {
        self.is_going_back
    }
}

impl Valuation {
    pub fn restore(&mut self, outline: &Outline, words: &[u64], budget: &Budget) -> Result<()> {
        let longest =
            u32::MAX.unbounded_shr(u32::BITS.saturating_sub(outline.distance_bits as u32));
        self.make_room_for(longest, budget)?;
        let graph = &mut self.graph;
        let records = graph.parse(outline, words)?;
        let classes = graph.classes_of(&records)?;
        graph.load(&classes, false, 0, budget)?;
        for (&class, record) in classes.iter().zip(&records) {
            graph.set(class, record.planes[1], TO_WON);
            graph.set(class, record.planes[2], TO_LOST);
            for (plane, stored) in graph.distances.iter().zip(&record.planes[3..]) {
                let words = &plane.items()[graph.class(class).first_word as usize..];
                words.iter().zip(*stored).for_each(|(word, &stored)| word.store(stored, Relaxed));
            }
        }
        budget.check(graph.bytes())
    }

    /// Goes on where the latest part of a checkpoint has left off.
    pub fn resume(&mut self, outline: &Outline) {
        self.graph.ply = outline.ply;
        outline.settled_from.inspect(|&layer| self.settle_from(layer));
    }
}
