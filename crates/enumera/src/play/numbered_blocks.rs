//! What was found by blocks, under the numbers that the other solver would have given it.
//!
//! Only a file, an array or a list needs those, so they are worked out when one is asked for.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use enumera_play::blocks::graph::Graph;
use enumera_play::numbering::keys::KeySet;
use enumera_play::numbering::{KeyNumbering, Numbering};
use enumera_play::retrograde::packed_entries::PackedEntries;
use enumera_play::retrograde::summary::{StoredSummary, Summary};
use enumera_play::retrograde::table::Marks;
use enumera_play::store::values::{BLOCK, finished_blocks};

use super::fit::{ByIndex, Fit, Outlook, bytes_by_keys};
use super::game::Game;
use super::header::Solved;
use super::solution_file::SolutionFile;
use crate::base::budget::Budget;
use crate::{Indexer, Result};

pub(super) struct NumberedBlocks {
    pub graph: Graph,
    outlook: Outlook,
    /// The classes of positions, and whether they may have keys.
    covered: u64,
    may_have_keys: bool,
    indexer: OnceLock<Option<Indexer>>,
    table: OnceLock<(Box<dyn Numbering>, PackedEntries)>,
}

impl NumberedBlocks {
    pub fn new(graph: Graph, outlook: &Outlook, covered: u64, may_have_keys: bool) -> Self {
        let (outlook, indexer, table) = (outlook.clone(), OnceLock::new(), OnceLock::new());
        Self { graph, outlook, covered, may_have_keys, indexer, table }
    }

    /// An index serves where its table fits, and also where keys do not.
    pub fn indexer(&self, game: &Game) -> Result<Option<&Indexer>> {
        if let Some(indexer) = self.indexer.get() {
            return Ok(indexer.as_ref());
        }
        let bytes = bytes_by_keys(game.key_format()?.width, self.covered);
        let indexer = match game.fit(&self.outlook)? {
            Fit::Table(indexer) => Some(indexer),
            _ if self.may_have_keys && game.budget().has_room(bytes) => None,
            _ if self.outlook.positions().is_none() => None,
            _ => Some(game.parts.whole.indexer()?),
        };
        Ok(self.indexer.get_or_init(|| indexer).as_ref())
    }

    /// How many numbers there are, unless numbering them fails.
    pub fn len(&self, game: &Game) -> u64 {
        self.indexer(game).ok().flatten().map_or(self.covered, Indexer::count)
    }

    /// Fails unless so many bytes fit beside the blocks.
    fn check_room(&self, bytes: u64, budget: &Budget) -> Result<()> {
        let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
        budget.check(bytes.saturating_add(self.graph.bytes()))
    }

    pub fn numbering(&self, game: &Game, budget: &Budget) -> Result<Box<dyn Numbering>> {
        if let Some(indexer) = self.indexer(game)? {
            return Ok(Box::new(ByIndex(indexer.clone())));
        }
        let (format, width) = (game.key_format()?, game.width());
        let mut keys = KeySet::new(format.width);
        self.check_room(
            keys.bytes_for(self.covered.try_into().unwrap_or(usize::MAX)) as u64,
            budget,
        )?;
        let keys_of = |words: &[u64], _: &[_], _| {
            Ok(Vec::from_iter(words.chunks(width).filter_map(|it| format.of_class(it)).flatten()))
        };
        self.graph.visit(
            budget,
            |_| true,
            keys_of,
            |more| {
                more.chunks(format.width).for_each(|key| _ = keys.insert(key));
                Ok(())
            },
        )?;
        keys.sort();
        Ok(Box::new(KeyNumbering { format, keys }))
    }

    /// A mark at the number of each position.
    pub fn marks(&self, numbering: &dyn Numbering, budget: &Budget) -> Result<Marks> {
        self.check_room(numbering.len() / 8, budget)?;
        let marks = Marks::new(numbering.len())?;
        let mark = |words: &[u64], entries: &[_], _| {
            let mut numbers = Vec::new();
            numbering.find(words, words.len() / entries.len(), &mut numbers)?;
            numbers.into_iter().for_each(|number| _ = marks.mark(number));
            Ok(())
        };
        self.graph.visit(budget, |_| true, mark, Ok).map(|()| marks)
    }

    /// `spans` has the least and the greatest number in each class of blocks, once a first pass has
    /// filled it.
    fn entries(
        &self,
        numbering: &dyn Numbering,
        range: Range<u64>,
        spans: &[[AtomicU64; 2]],
        budget: &Budget,
    ) -> Result<PackedEntries> {
        let bytes = PackedEntries::bytes_for(range.end - range.start, self.graph.entry_bits());
        self.check_room(bytes, budget)?;
        let table = PackedEntries::new(range.clone(), self.graph.entry_bits())?;
        let wanted = |class: usize| {
            let span = spans.get(class).filter(|_| range.start > 0);
            span.is_none_or(|[least, most]| {
                least.load(Relaxed) < range.end && most.load(Relaxed) >= range.start
            })
        };
        let enter = |words: &[u64], entries: &[_], class: usize| {
            let mut numbers = Vec::new();
            numbering.find(words, words.len() / entries.len(), &mut numbers)?;
            table.enter(&numbers, entries);
            if let Some([least, most]) = spans.get(class) {
                least.fetch_min(numbers.iter().copied().fold(u64::MAX, u64::min), Relaxed);
                most.fetch_max(numbers.iter().copied().fold(0, u64::max), Relaxed);
            }
            Ok(())
        };
        self.graph.visit(budget, wanted, enter, Ok).map(|()| table)
    }

    /// The whole table. Threads that ask for it at once would each make it, so one asks first.
    pub fn table(&self, game: &Game) -> Result<(&dyn Numbering, &PackedEntries)> {
        let (numbering, entries) = match self.table.get() {
            Some(table) => table,
            None => {
                let budget = game.budget();
                let numbering = self.numbering(game, &budget)?;
                let entries = self.entries(&*numbering, 0..numbering.len(), &[], &budget)?;
                self.table.get_or_init(|| (numbering, entries))
            }
        };
        Ok((&**numbering, entries))
    }

    /// Writes the solution, in as many passes over the blocks as the memory calls for.
    pub fn write(
        &mut self,
        game: &Game,
        file: SolutionFile,
        summary: Summary,
        budget: &Budget,
    ) -> Result<()> {
        let numbering = self.numbering(game, budget)?;
        let (bits, memory) = (self.graph.entry_bits(), budget.max_memory() / 8 * 7);
        let bytes = PackedEntries::bytes_for(numbering.len(), bits);
        self.graph.finish(bytes.min(memory / 8 * 7) as usize, budget)?;
        let room = memory.saturating_sub((self.graph.bytes() + numbering.bytes()) as u64);
        let passes = bytes.div_ceil(room.max(memory / 16).max(1)).max(1);
        let length = numbering.len().div_ceil(passes).next_multiple_of(BLOCK).max(BLOCK);
        let header = file.task.clone().numbered(game, &*numbering)?;
        let classes = if passes > 1 { self.graph.classes() } else { 0 };
        let spans = Vec::from_iter((0..classes).map(|_| [u64::MAX, 0].map(AtomicU64::new)));
        let (this, numbering) = (&*self, &*numbering);
        let ranges = (0..numbering.len().div_ceil(length))
            .map(|it| it * length..numbering.len().min((it + 1) * length));
        let blocks = ranges.flat_map(|range| -> Box<dyn Iterator<Item = _>> {
            match this.entries(numbering, range.clone(), &spans, budget) {
                Err(error) => Box::new([Err(error)].into_iter()),
                Ok(table) => {
                    let blocks =
                        finished_blocks(move |numbers| table.range(numbers), numbering, range);
                    Box::new(blocks.map(|some| budget.check(0).map(|()| some)))
                }
            }
        });
        file.write(&Solved { header, summary: StoredSummary::from(summary) }, blocks)
    }
}
