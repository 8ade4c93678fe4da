//! A reach or a solve that one process of a cluster does alone. By blocks it is done long before
//! all of them could rank and exchange the moves.

use enumera_play::retrograde::summary::StoredSummary;
use enumera_play::store::values::{block_length, finished_blocks};

use super::by_blocks::ByBlocks;
use super::game::Game;
use super::header::{Moves, Solved, Task};
use super::job::Job;
use super::numbered_blocks::NumberedBlocks;
use super::shard::ShardTask;
use crate::base::budget::unless_too_large;
use crate::{Error, Result};

/// It answers as a [`Shard`](super::Shard) does that has all the parts and has done its work.
#[doc(hidden)]
pub struct WholeShard {
    game: Game,
    by_depth: Vec<u64>,
    /// With the solution's header.
    solved: Option<(NumberedBlocks, String)>,
}

#[allow(missing_docs)]
impl WholeShard {
    /// `None` unless blocks suit the game and fit the memory.
    pub fn attempt(game: &Game, task: ShardTask) -> Result<Option<WholeShard>> {
        let shard = |by_depth, solved| WholeShard { game: game.clone(), by_depth, solved };
        let (all, has_distances) = match task {
            ShardTask::Reach { depth: Some(_) } => return Ok(None),
            ShardTask::Reach { depth: None } => {
                let found = ByBlocks::new(&Job::reach(game)?, None).reach()?;
                return Ok(found.map(|found| shard(found.by_depth.unwrap_or_default(), None)));
            }
            ShardTask::Solve { all, has_distances } => (all, has_distances),
        };
        game.check_players()?;
        game.check_verdicts()?;
        let job = Job::solve(game, all, has_distances)?;
        let Some((blocks, summary)) = ByBlocks::new(&job, None).solve(&mut None)? else {
            return Ok(None);
        };
        let Some((numbering, _)) = unless_too_large(blocks.table(game))? else { return Ok(None) };
        let task = Task::new(game, Moves::Model, job.covers_all).keeping_distances(has_distances);
        let (header, summary) = (task.numbered(game, numbering)?, StoredSummary::from(summary));
        let report = serde_json::json!(Solved { header, summary }).to_string();
        Ok(Some(shard(Vec::new(), Some((blocks, report)))))
    }

    pub fn by_depth(&self) -> &[u64] {
        &self.by_depth
    }

    pub fn report(&self) -> Result<(String, u64)> {
        let (blocks, report) = self.solved()?;
        let (numbering, _) = blocks.table(&self.game)?;
        Ok((report.clone(), numbering.len().div_ceil(block_length(numbering.keys().is_some()))))
    }

    pub fn blocks(&self, first: u64, count: u64) -> Result<Vec<Vec<u8>>> {
        let (numbering, table) = self.solved()?.0.table(&self.game)?;
        let length = block_length(numbering.keys().is_some());
        let [start, end] = [first, first + count].map(|it| numbering.len().min(it * length));
        Ok(finished_blocks(|numbers| table.range(numbers), numbering, start..end)
            .flatten()
            .collect())
    }

    fn solved(&self) -> Result<&(NumberedBlocks, String)> {
        self.solved.as_ref().ok_or_else(|| Error::internal("a reach has no solution"))
    }
}
