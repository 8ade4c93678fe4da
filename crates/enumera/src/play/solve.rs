//! A solve from its start to its file.

use std::path::{Path, PathBuf};

use super::by_blocks::ByBlocks;
use super::fit::{ByIndex, Fit, advice, bytes_by_keys, no_table};
use super::game::Game;
use super::header::{Moves, Solved, Task};
use super::job::Job;
use super::solution::{Scores, Solution};
use super::solution_file::SolutionFile;
use crate::base::budget::Budget;
use crate::{Error, ErrorKind, Position, Result, Space};
use enumera_play::moves::expansion::Mover;
use enumera_play::moves::generator::{Generated, MoveGenerator};
use enumera_play::numbering::keys::KeySet;
use enumera_play::numbering::{KeyNumbering, Numbering};
use enumera_play::retrograde::discovered::Discovered;
use enumera_play::retrograde::summary::{StoredSummary, Summary};
use enumera_play::retrograde::{Context, Pass, Retrograde};
use enumera_play::store::block_checkpoint::BlockCheckpoints;
use enumera_play::store::values::solved_blocks;

/// What [`Game::solve`] covers, and where it writes. By default: what play reaches, and nowhere.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SolveOptions {
    pub(super) all: bool,
    pub(super) out: Option<PathBuf>,
    pub(super) force: bool,
    pub(super) skips_distance: bool,
    pub(super) error: Option<f64>,
    pub(super) exact: bool,
}

impl SolveOptions {
    /// Covers every position in play, as for a game without a start.
    pub fn all(self) -> Self {
        Self { all: true, ..self }
    }

    /// Keeps the values alone. That solution has no distances, and so no [line](Solution::line).
    pub fn no_distance(self) -> Self {
        Self { skips_distance: true, ..self }
    }

    /// Writes the solution to this file. Meanwhile it keeps a checkpoint beside that, from which
    /// the same solve goes on after an interruption, a timeout or a crash. It replaces only an empty
    /// file or a solution of the same task. A pipe works too, and so does `-` for standard output.
    pub fn out(self, path: impl AsRef<Path>) -> Self {
        Self { out: Some(path.as_ref().into()), ..self }
    }

    /// Lets [`out`](Self::out) and its checkpoint replace any file that is not an input.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// For [`Game::solve_expected`]: the most that any value may be off, as a share of its size or of
    /// 1, whichever is more. The default is 1e-9.
    pub fn error(self, error: f64) -> Self {
        Self { error: Some(error), ..self }
    }

    /// For [`Game::solve_expected`]: also finds each value as an exact fraction.
    pub fn exact(self) -> Self {
        Self { exact: true, ..self }
    }

    /// Claims the file, if there is to be one.
    pub(super) fn claim(&self, task: Task) -> Result<Option<SolutionFile>> {
        self.out.as_ref().map(|out| SolutionFile::claim(out, self.force, task)).transpose()
    }
}

impl Game {
    /// The value and distance of every position, for one or two players. It works on the current
    /// rayon pool, and its result does not depend on that.
    pub fn solve(&self, options: &SolveOptions) -> Result<Solution> {
        self.check_players()?;
        self.check_verdicts()?;
        self.solve_by(None, Moves::Model, options)
    }

    /// With no `mover` it takes the model's moves.
    pub(super) fn solve_by(
        &self,
        mover: Option<&dyn Mover>,
        moves: Moves,
        options: &SolveOptions,
    ) -> Result<Solution> {
        let job = Job::solve(self, options.all, !options.skips_distance)?;
        let mut file = options
            .claim(Task::new(self, moves, job.covers_all).keeping_distances(job.has_distances))?;
        let by_blocks = file.as_ref().and_then(|it| it.checkpoints_of(it.task.clone(), 0));
        let mut by_blocks = by_blocks.map(BlockCheckpoints::new);
        let solution = match self.solve_by_blocks(&job, &mut file, &mut by_blocks)? {
            Some(solution) => solution,
            None => self.solve_one_by_one(mover, &job, file)?,
        };
        by_blocks.inspect(BlockCheckpoints::remove);
        Ok(solution)
    }

    /// It takes the file only if it gives a solution.
    fn solve_by_blocks(
        &self,
        job: &Job,
        file: &mut Option<SolutionFile>,
        checkpoints: &mut Option<BlockCheckpoints<Task>>,
    ) -> Result<Option<Solution>> {
        // The other solver says at once whether such a file can be written.
        if file.is_some() && self.space().has_free_order() {
            return Ok(None);
        }
        let by_blocks = ByBlocks::new(job, file.as_ref().and_then(SolutionFile::path));
        let Some((mut blocks, summary)) = by_blocks.solve(checkpoints)? else { return Ok(None) };
        let warnings =
            self.compiled()?.warnings_after(&blocks.graph.made(), || blocks.graph.some())?;
        if let Some(file) = file.take() {
            let written = blocks.write(self, file, summary, &job.budget);
            match checkpoints {
                Some(checkpoints) if written.is_err() => {
                    checkpoints.save(&blocks.graph, written)?
                }
                _ => written?,
            }
        }
        let scores = Scores::Blocks(blocks.into());
        Ok(Some(Solution::new(self.clone(), summary, warnings, scores, job.has_distances)))
    }

    fn solve_one_by_one(
        &self,
        mover: Option<&dyn Mover>,
        job: &Job,
        file: Option<SolutionFile>,
    ) -> Result<Solution> {
        let Job { ref outlook, ref starts, covers_all: all, has_distances, ref budget, .. } = *job;
        let fit = self.while_compiling(|| self.fit(outlook))?;
        let mover = mover.unwrap_or(&*self.compiled()?.mover);
        let numbering = self.number_for_solving(&fit, all, budget)?;
        let rank_cache = self.rank_cache(&*numbering, true, budget)?;
        let context = Context {
            compiled: self.compiled()?,
            mover,
            numbering: &*numbering,
            rank_cache: rank_cache.as_ref(),
            width: self.width(),
        };
        let discovers = !all && numbering.keys().is_none();
        let mut search =
            Retrograde::new(context, 0..numbering.len(), discovers.then_some(&starts[..]), true)?;

        let number =
            |file: SolutionFile| Ok((file.task.clone().numbered(self, &*numbering)?, file));
        let stored = file.map(number).transpose()?;
        let mut checkpoints = stored.as_ref().and_then(|(header, file)| file.checkpoints(header));
        checkpoints.iter().try_for_each(|checkpoints| checkpoints.resume(&mut search))?;
        if self.space().model().tuning.lists_moves {
            search.list_moves(context, budget);
        }
        let mut between = |search: &Retrograde, checked| match &mut checkpoints {
            Some(checkpoints) => checkpoints.between_rounds(search, checked),
            None => checked,
        };
        if matches!(search.pass, Pass::Discover | Pass::Survey) {
            search.finish_pass(context, budget, &mut between)?;
            search.turn_back(context, budget).or_else(|error| between(&search, Err(error)))?;
        }
        search.finish_pass(context, budget, &mut between)?;

        let found = Discovered {
            compiled: self.compiled()?,
            numbering: &*numbering,
            marks: Some(&search.seen),
            first: 0,
        };
        let summary = Summary::of(found, &search, context, starts, budget)
            .or_else(|error| between(&search, Err(error)).map(|()| Summary::default()))?;
        let summary = summary.keeping_distances(has_distances);
        let warnings = self.compiled()?.warnings_after(&search.progress.made, || found.some())?;
        if let Some((header, file)) = stored {
            let blocks = solved_blocks(&search, &*numbering, 0..numbering.len(), has_distances);
            file.write(&Solved { header, summary: StoredSummary::from(summary) }, blocks.map(Ok))?;
        }
        checkpoints.inspect(|checkpoints| checkpoints.remove());
        let table = search.table.expect("a solve has a table");
        Ok(Solution::new(
            self.clone(),
            summary,
            warnings,
            Scores::Held(numbering, table),
            has_distances,
        ))
    }

    fn number_for_solving(
        &self,
        fit: &Fit,
        all: bool,
        budget: &Budget,
    ) -> Result<Box<dyn Numbering>> {
        match fit {
            Fit::Table(indexer) => Ok(Box::new(ByIndex(indexer.clone()))),
            Fit::Keys(table) if all => Err(no_table("solving every position", table)),
            Fit::Keys(table) if self.interpreter().definition.game.is_none() => {
                Err(no_table("a move generator", table))
            }
            Fit::Keys(table) => {
                let mut keyed = self.keyed_reach(budget)?;
                let keyed_width = keyed.format.width;
                let fits = |(keys, _): (KeySet, _)| {
                    budget.check(bytes_by_keys(keyed_width, keys.len() as u64)).map(|()| keys)
                };
                let mut keys = keyed
                    .search(None)
                    .and_then(fits)
                    .map_err(|error| error.continued_if_out_of_memory(&advice(table)))?;
                keys.sort();
                Ok(Box::new(KeyNumbering { format: keyed.format, keys }))
            }
        }
    }
}

impl Space {
    /// Solves this space with a generator's moves, with the solver and the file of
    /// [`Game::solve`]. It covers what `start` reaches, or with none, every position. The
    /// generator must respect the space's symmetries, which is not checked. It needs a
    /// [name](MoveGenerator::name) for a checkpoint.
    pub fn solve_with(
        &self,
        generator: &impl MoveGenerator,
        start: Option<&Position>,
        options: &SolveOptions,
    ) -> Result<Solution> {
        let game = Game::without_moves(self);
        let game = start.map_or(Ok(game.clone()), |start| game.starting_at(start))?;
        if self.count()? == crate::BigUint::ZERO {
            return Err(Error::new(
                ErrorKind::Index,
                "there is nothing to solve: the space is empty",
            ));
        }
        let any = game.interpreter().layout.words(self.unrank(0u32)?.row());
        let moves = Moves::External { generator: generator.name() };
        game.solve_by(Some(&Generated::new(generator, &any)), moves, options)
    }
}
