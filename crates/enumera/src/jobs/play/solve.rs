//! A solve from its start to its file.

use std::path::{Path, PathBuf};

use super::expansion::Mover;
use super::found::Discovered;
use super::game::Game;
use super::numbering::Numberer;
use super::room::{Fit, advice, no_table};
use super::search::{Arena, Pass, Search};
use super::sliver::Sliver;
use super::solution::{Scores, Solution};
use super::store::checkpoint::Checkpoints;
use super::store::standings::{SOLUTION, solved_blocks};
use super::store::{container, header};
use super::summary::Summary;
use crate::Result;
use crate::base::budget::Budget;

/// What [`Game::solve`] covers, and where it writes. By default: what play reaches, and nowhere.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SolveOptions {
    pub(super) all: bool,
    pub(super) out: Option<PathBuf>,
}

impl SolveOptions {
    /// Covers every position in play, as for a game without a start.
    pub fn all(self) -> Self {
        Self { all: true, ..self }
    }

    /// Writes the solution to this file. Meanwhile it keeps a checkpoint beside that, from which
    /// the same solve goes on after an interruption, a timeout or a crash.
    pub fn out(self, path: impl AsRef<Path>) -> Self {
        Self { out: Some(path.as_ref().into()), ..self }
    }
}

impl Game {
    /// The value and distance of every position, for one or two players. It works on the current
    /// rayon pool, and its result does not depend on that.
    pub fn solve(&self, options: &SolveOptions) -> Result<Solution> {
        self.check_players()?;
        self.solve_by(&*self.machinery()?.mover, options)
    }

    pub(super) fn solve_by(&self, mover: &dyn Mover, options: &SolveOptions) -> Result<Solution> {
        options.out.iter().try_for_each(|out| container::check_writable(out))?;
        let (starts, budget) = (self.optional_start_words()?, self.budget());
        let all = options.all || starts.is_empty();
        let numbering = self.number_for_solving(all, &budget)?;
        let directory = self.directory(&numbering, true, &budget)?;
        let arena = Arena {
            machinery: self.machinery()?,
            mover,
            numbering: &numbering,
            directory: directory.as_ref(),
            width: self.width(),
        };
        let discovers = !all && matches!(numbering, Numberer::Index(_));
        let mut search =
            Search::new(arena, 0..numbering.len(), discovers.then_some(&starts[..]), true)?;

        let task = options
            .out
            .as_ref()
            .map(|out| header::describe(self, &numbering, all).map(|task| (out, task)))
            .transpose()?;
        let mut checkpoints =
            task.as_ref().map(|(out, task)| Checkpoints::new(out, task.clone(), numbering.len()));
        checkpoints.iter().try_for_each(|checkpoints| checkpoints.resume(&mut search))?;
        let mut between = |search: &Search, checked| match &mut checkpoints {
            Some(checkpoints) => checkpoints.between_rounds(search, checked),
            None => checked,
        };
        if matches!(search.pass, Pass::Discover | Pass::Survey) {
            search.finish_pass(arena, &budget, &mut between)?;
            search.turn_back(arena);
        }
        search.finish_pass(arena, &budget, &mut between)?;

        let found =
            Discovered { game: self, numbering: &numbering, marks: Some(&search.seen), first: 0 };
        let summary = Summary::of(found, &search, arena, &starts, &budget)
            .or_else(|error| between(&search, Err(error)).map(|()| Summary::default()))?;
        let warnings = self.warnings_after(&search.census.made, || found.some())?;
        if let Some((out, mut header)) = task {
            header["summary"] = summary.to_json();
            container::write(
                out,
                SOLUTION,
                &header,
                solved_blocks(&search, &numbering, 0..numbering.len()).map(Some),
            )?;
        }
        checkpoints.iter().for_each(Checkpoints::remove);
        let standings = search.standings.expect("a search that solves has standings");
        Ok(Solution::new(self.clone(), summary, warnings, Scores::Held(numbering, standings)))
    }

    fn number_for_solving(&self, all: bool, budget: &Budget) -> Result<Numberer> {
        match self.fit(true, 1)? {
            Fit::Table(indexer) => Ok(Numberer::Index(indexer)),
            Fit::Keys(table_bytes) if all => Err(no_table("solving every position", &table_bytes)),
            Fit::Keys(table_bytes) if self.referee().definition.game.is_none() => {
                Err(no_table("a move generator", &table_bytes))
            }
            Fit::Keys(table_bytes) => {
                let mut sliver = Sliver::new(self, budget)?;
                let fits = |(keys, _): (super::keys::KeySet, _)| {
                    budget
                        .check(
                            keys.bytes_for(keys.len())
                                + Search::bytes_for(keys.len() as u64, true) as usize,
                        )
                        .map(|()| keys)
                };
                let mut keys = sliver
                    .search(None)
                    .and_then(fits)
                    .map_err(|error| error.continued_if_out_of_memory(&advice(&table_bytes)))?;
                keys.sort();
                Ok(Numberer::Keys(sliver.format, keys))
            }
        }
    }
}
