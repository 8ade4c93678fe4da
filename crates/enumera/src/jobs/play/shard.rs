//! One range of a search that is spread over several processes. The Python package drives these:
//! in each ply every shard works until it is done, and its news goes to the others.

use std::path::Path;

use serde_json::Value as Json;

use super::found::Discovered;
use super::game::Game;
use super::numbering::Numberer;
use super::room::{Fit, no_table};
use super::search::{Arena, Pass, Search};
use super::store::standings::{BLOCK, SOLUTION, solved_blocks};
use super::store::{container, header};
use super::summary::Summary;
use crate::{Error, ErrorKind, Result};

/// What shards do together.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ShardTask {
    Reach { depth: Option<u32> },
    Solve { all: bool },
}

#[doc(hidden)]
pub struct Shard {
    game: Game,
    numbering: Numberer,
    search: Search,
    starts: Vec<u64>,
    all: bool,
    parts: u64,
    /// The indices in each part, a whole number of blocks.
    part_length: u64,
}

fn arena<'a>(game: &'a Game, numbering: &'a Numberer) -> Result<Arena<'a>> {
    let machinery = game.machinery()?;
    Ok(Arena {
        machinery,
        mover: &*machinery.mover,
        numbering,
        directory: None,
        width: game.width(),
    })
}

#[allow(missing_docs)]
impl Shard {
    pub fn new(game: &Game, task: ShardTask, part: u64, parts: u64) -> Result<Shard> {
        let (starts, all, solves) = match task {
            ShardTask::Reach { .. } => (game.start_words()?, false, false),
            ShardTask::Solve { all } => {
                game.check_players()?;
                let starts = game.optional_start_words()?;
                (starts.clone(), all || starts.is_empty(), true)
            }
        };
        let numbering = match game.fit(solves, parts.max(1))? {
            Fit::Table(indexer) => Numberer::Index(indexer),
            Fit::Keys(table_bytes) => return Err(no_table("work on a cluster", &table_bytes)),
        };
        let arena = arena(game, &numbering)?;
        if solves && !arena.mover.backward(&[], &mut Default::default()) {
            let message = "this game's steps are too many to run backwards, which a solve on a cluster needs; solve it in one process";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let part_length = numbering.len().div_ceil(parts.max(1)).next_multiple_of(BLOCK).max(BLOCK);
        let [start, end] =
            [part, part + 1].map(|part| part.saturating_mul(part_length).min(numbering.len()));
        let mut search = Search::new(arena, start..end, (!all).then_some(&starts[..]), solves)?;
        search.last_ply = if let ShardTask::Reach { depth } = task { depth } else { None };
        Ok(Shard { game: game.clone(), numbering, search, starts, all, parts, part_length })
    }

    /// Works for a moment. Gives whether this ply is done here, and the news for each part.
    pub fn work(&mut self) -> Result<(bool, Vec<Vec<u64>>)> {
        let mut news = self.search.round(arena(&self.game, &self.numbering)?)?;
        if self.search.pass == Pass::Discover {
            news.sort_unstable();
            news.dedup();
        }
        let mut by_part = vec![Vec::new(); self.parts as usize];
        news.into_iter()
            .for_each(|item| by_part[(item / 2 / self.part_length) as usize].push(item));
        Ok((self.search.is_ply_done(), by_part))
    }

    pub fn deliver(&mut self, news: &[u64]) {
        self.search.deliver(news);
    }

    /// Once all news of a ply is delivered. False if this part has nothing to do in the next.
    pub fn next_ply(&mut self) -> Result<bool> {
        self.search.next_ply(&self.game.budget())
    }

    pub fn turn_back(&mut self) -> Result<()> {
        self.search.turn_back(arena(&self.game, &self.numbering)?);
        Ok(())
    }

    pub fn by_depth(&self) -> &[u64] {
        &self.search.census.by_depth
    }

    /// The solution's header with this part's summary, and how many blocks the part has.
    pub fn report(&self) -> Result<(String, u64)> {
        let Self { game, numbering, search, starts, .. } = self;
        let found =
            Discovered { game, numbering, marks: Some(&search.seen), first: search.range.start };
        let mut header = header::describe(game, numbering, self.all)?;
        header["summary"] =
            Summary::of(found, search, arena(game, numbering)?, starts, &game.budget())?.to_json();
        Ok((header.to_string(), (search.range.end - search.range.start).div_ceil(BLOCK)))
    }

    /// So many of this part's blocks, from its block `first`.
    pub fn blocks(&self, first: u64, count: u64) -> Result<Vec<Vec<u8>>> {
        let range = &self.search.range;
        let [start, end] =
            [first, first + count].map(|block| (range.start + block * BLOCK).min(range.end));
        Ok(solved_blocks(&self.search, &self.numbering, start..end).flatten().collect())
    }

    pub fn check_writable(path: &Path) -> Result<()> {
        container::check_writable(path)
    }

    /// Writes the solution from every part's header, and all their blocks in order.
    pub fn join(
        path: &Path,
        headers: &[String],
        blocks: impl Iterator<Item = Option<Vec<Vec<u8>>>>,
    ) -> Result<()> {
        let (mut header, mut summary) = (Json::Null, Summary::default());
        for part in headers {
            header = serde_json::from_str(part).unwrap_or_default();
            summary.add(
                Summary::from_json(&header["summary"])
                    .ok_or_else(|| Error::internal("a shard's report is unreadable"))?,
            );
        }
        header["summary"] = summary.to_json();
        container::write(path, SOLUTION, &header, blocks)
    }
}
