//! Reaches and solves by blocks of positions, where that is faster. Otherwise, or if it proves not
//! to be, the work is left to the solver that takes one position at a time.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use enumera_play::blocks::choice::{Choice, Chooser};
use enumera_play::blocks::discovery::{Discovery, Patience};
use enumera_play::blocks::graph::{Between, Graph, MOST_LIMITS};
use enumera_play::blocks::plan::{Plan, Setting};
use enumera_play::blocks::records::Outline;
use enumera_play::blocks::survey::Survey;
use enumera_play::blocks::trial::Aim;
use enumera_play::blocks::values::Valuation;
use enumera_play::numbering::Numbering;
use enumera_play::retrograde::summary::Summary;
use enumera_play::store::block_checkpoint::{BlockCheckpoints, StoredBlocks};
use num_integer::Integer;
use rayon::prelude::*;

use super::fit::{ByIndex, advice};
use super::header::Task;
use super::job::Job;
use super::numbered_blocks::NumberedBlocks;
use crate::base::budget::unless_too_large;
use crate::tuning::Blocks;
use crate::{Error, Result};

/// A game with fewer positions is over before blocks are planned.
const LEAST_POSITIONS: u64 = 1 << 16;
const LEAST_REACHED: usize = 1 << 12;
/// How many positions of the space are looked at together, for their lanes and their blocks.
const SCATTERED: u64 = 1 << 16;
/// Blocks that may not fit take this much before random games are asked how many positions there are.
const BYTES_BEFORE_FORECAST: usize = 1 << 27;

pub(super) struct ByBlocks<'a> {
    job: &'a Job<'a>,
    /// The file of the solution, beside which layers may wait.
    out: Option<&'a Path>,
    /// What the other solver would say too, after as long a search.
    refusal: OnceLock<Error>,
}

/// What blocks are planned from.
struct Seeds {
    /// Positions from whose blocks the search sets out.
    words: Vec<u64>,
    /// That of all the positions, whatever the symmetry, if all is covered.
    index: Option<ByIndex>,
    /// The most classes of positions that there can be, if that is known.
    positions: Option<u64>,
}

/// A plan, and what may still end the search that follows it.
struct Chosen {
    plan: Plan,
    patience: Option<Patience>,
    needs_forecast: bool,
}

/// A search that has not begun.
struct Prepared {
    discovery: Discovery,
    index: Option<ByIndex>,
    /// Whether random games are yet to say if it can fit.
    needs_forecast: bool,
}

impl<'a> ByBlocks<'a> {
    pub fn new(job: &'a Job, out: Option<&'a Path>) -> Self {
        Self { job, out, refusal: OnceLock::new() }
    }

    /// What play reaches, with how many are shown at each depth.
    pub fn reach(&self) -> Result<Option<Discovery>> {
        self.attempt(|| {
            let Some(mut prepared) = self.prepare(None)? else { return Ok(None) };
            prepared.discovery.by_depth = Some(Vec::new());
            let mut discovery = self.discover(prepared, &mut |_, checked| checked)?;
            discovery.graph.finish(0, &self.job.budget)?;
            Ok(Some(discovery))
        })
    }

    /// The values with their summary.
    pub fn solve(
        &self,
        checkpoints: &mut Option<BlockCheckpoints<Task>>,
    ) -> Result<Option<(NumberedBlocks, Summary)>> {
        if checkpoints.as_ref().map_or(Ok(false), BlockCheckpoints::is_another_solvers)? {
            return Ok(None);
        }
        let stored = checkpoints.as_ref().map(BlockCheckpoints::reopen).transpose()?.flatten();
        let mut save = |graph: &Graph, checked| match checkpoints {
            Some(checkpoints) => checkpoints.between_rounds(graph, checked),
            None => checked,
        };
        let budget = &self.job.budget;
        self.attempt(|| {
            let Some(prepared) = self.prepare(stored.as_ref())? else { return Ok(None) };
            let valued = stored.as_ref().filter(|stored| stored.outline().has_values());
            // Until the values are back, the checkpoint has more than the graph.
            let mut save_if_ahead = |graph: &Graph, checked| {
                if valued.is_some() { checked } else { save(graph, checked) }
            };
            let graph = self.discover(prepared, &mut save_if_ahead)?.graph;
            let mut valuation =
                Valuation::new(graph, self.job.has_distances, budget, &mut save_if_ahead)?;
            if let Some(stored) = valued {
                stored.for_each(Outline::has_values, |part, records| {
                    valuation.restore(part, records, budget)
                })?;
                valuation.resume(stored.outline());
            }
            valuation.run(budget, &mut save)?;
            let Valuation { mut graph, totals, .. } = valuation;
            let summed = graph.summary(&self.job.starts, budget);
            save(&graph, summed.as_ref().map(drop).map_err(Error::clone))?;
            let (mut summary, covered) = summed?;
            (summary.unfinished, summary.moves) = (totals.unfinished, totals.moves);
            graph.finish(0, budget)?;
            let blocks =
                NumberedBlocks::new(graph, &self.job.outlook, covered, !self.job.covers_all);
            Ok(Some((blocks, summary.keeping_distances(self.job.has_distances))))
        })
    }

    fn attempt<T>(&self, work: impl FnOnce() -> Result<Option<T>>) -> Result<Option<T>> {
        let tuning = self.job.game.space().model().tuning;
        let done = unless_too_large(work())?.flatten();
        self.refusal.get().map_or(Ok(()), |refusal| Err(refusal.clone()))?;
        match (done, tuning.blocks) {
            (None, Blocks::Forced(_)) => tuning.refusal().map_or(Ok(None), Err),
            (done, _) => Ok(done),
        }
    }

    fn prepare(&self, stored: Option<&StoredBlocks>) -> Result<Option<Prepared>> {
        let Job { game, covers_all, ref starts, ref budget, .. } = *self.job;
        let blocks = game.space().model().tuning.blocks;
        let Some(seeds) = self.seeds(blocks == Blocks::WhereFaster && stored.is_none())? else {
            return Ok(None);
        };
        let patterns = stored.map(StoredBlocks::patterns).transpose()?;
        let (interpreter, format) = (game.interpreter(), &game.key_format()?);
        let setting = Setting { interpreter, format, covers_all, cpu: game.switches().cpu };
        let chooser = || Chooser::new(setting, starts, patterns.as_ref().unwrap_or(&seeds.words));
        let forced = |plan| Chosen { plan, patience: None, needs_forecast: false };
        let chosen = match (stored, blocks) {
            (Some(stored), _) => {
                let Outline { inner, by_counts, .. } = stored.outline();
                let Some(mut chooser) = chooser() else { return Ok(None) };
                Some(forced(chooser.plan(inner, *by_counts).ok_or_else(|| stored.misfit())?))
            }
            (None, Blocks::Forced(seed)) => {
                chooser().and_then(|mut it| it.any_plan(seed)).map(forced)
            }
            (None, _) => self.choose(&seeds, chooser)?,
        };
        let Some(Chosen { plan, patience, needs_forecast }) = chosen else { return Ok(None) };
        let mut discovery = Discovery::new(Graph::new(plan, self.folder(), budget), patience);
        match stored {
            Some(stored) if !discovery.graph.frames().flatten().eq(patterns.iter().flatten()) => {
                return Err(stored.misfit());
            }
            Some(stored) => {
                stored.for_each(
                    |_| true,
                    |part, records| discovery.announce(part, records, budget),
                )?;
                stored
                    .for_each(|_| true, |part, records| discovery.restore(part, records, budget))?;
                discovery.resume(stored.outline());
            }
            None => discovery.add(&seeds.words, budget)?,
        }
        Ok(Some(Prepared { discovery, index: seeds.index, needs_forecast }))
    }

    /// `None` if blocks cannot serve, or if they are `optional` and the game is small.
    fn seeds(&self, is_optional: bool) -> Result<Option<Seeds>> {
        let Job { game, covers_all, ref budget, .. } = *self.job;
        let mut positions = self.job.outlook.positions();
        let is_small = |positions: Option<u64>| {
            is_optional && positions.is_some_and(|it| it < LEAST_POSITIONS)
        };
        if game.space().model().tuning.blocks == Blocks::Never
            || game.interpreter().definition.game.is_none()
            || is_small(positions)
        {
            return Ok(None);
        }
        let order = game.space().group().order() as u64;
        let has_index =
            covers_all && positions.is_some_and(|it| it / 4 <= budget.max_memory() / order);
        let index = has_index
            .then(|| game.while_compiling(|| game.parts.whole.without_symmetry()?.indexer()));
        let (index, compiled) = (index.transpose()?.map(ByIndex), game.compiled()?);
        positions = index.as_ref().map(|index| index.len() / order).or(positions);
        let is_usable = match &index {
            _ if compiled.circuit.is_none() || compiled.symmetry_check().is_some() => false,
            Some(index) => index.len() > 0 && !is_small(positions),
            None if covers_all => false,
            None => !(is_optional && game.keyed_reach(budget)?.ends_within(LEAST_REACHED)?),
        };
        if !is_usable {
            return Ok(None);
        }
        let more = index.as_ref().map(|index| scattered(index, 0)).transpose()?;
        let words = [&self.job.starts[..], &more.unwrap_or_default()].concat();
        Ok(Some(Seeds { words, index, positions }))
    }

    /// The best plan if it beats the other solver.
    fn choose<'b>(
        &self,
        seeds: &Seeds,
        chooser: impl FnOnce() -> Option<Chooser<'b>>,
    ) -> Result<Option<Chosen>> {
        let Job { covers_all, solves, ref outlook, ref budget, .. } = *self.job;
        let (survey, positions) = (self.survey(&seeds.words)?, seeds.positions);
        let is_vast =
            survey.is_vast && positions.is_none_or(|it| it / 4 / MOST_LIMITS > budget.max_memory());
        if is_vast {
            self.check_size()?;
        }
        let aim = Aim { positions, solves, is_keyed: !outlook.may_fit && !covers_all };
        let choice = chooser().map(|mut it| it.choose(&survey, aim, budget)).transpose()?;
        let Some(Choice { plan, patience, bytes }) = choice.flatten() else { return Ok(None) };
        let has_layers = survey.is_one_way && self.folder().is_some();
        let room = budget.max_memory().saturating_mul(if has_layers { MOST_LIMITS } else { 1 });
        let fits = positions.is_some_and(|it| (it / 1000).saturating_mul(bytes) <= room);
        Ok((fits || !covers_all).then_some(Chosen {
            plan,
            patience,
            needs_forecast: !fits && !is_vast,
        }))
    }

    /// Fails if random games show that the keys of all that play reaches would not fit.
    fn check_size(&self) -> Result<()> {
        self.job.game.keyed_reach(&self.job.budget)?.check_size().inspect_err(|error| {
            if error.is_out_of_memory() && !self.job.outlook.may_fit {
                let advice = advice(&self.job.outlook.size);
                self.refusal.get_or_init(|| error.clone().continued_if_out_of_memory(&advice));
            }
        })
    }

    fn survey(&self, seeds: &[u64]) -> Result<Survey> {
        let (compiled, width) = (self.job.game.compiled()?, self.job.game.width());
        if !self.job.covers_all {
            return Survey::by_walks(compiled, &self.job.starts);
        }
        let mut samples = Vec::from_iter(seeds.rchunks(width).take(1024).flatten().copied());
        let mut numbers = vec![0; samples.len() / width];
        compiled.keep_in_play(&mut samples, &mut numbers)?;
        Survey::of_samples(compiled, &samples)
    }

    /// Where layers wait that do not fit the memory. Distances need them all at once.
    fn folder(&self) -> Option<PathBuf> {
        let may_wait =
            !self.job.has_distances && !self.job.covers_all && !cfg!(target_family = "wasm");
        let beside_out = || std::path::absolute(self.out?).ok()?.parent().map(PathBuf::from);
        may_wait.then(|| beside_out().unwrap_or_else(std::env::temp_dir))
    }

    fn discover(&self, prepared: Prepared, between: Between) -> Result<Discovery> {
        let Prepared { mut discovery, index, mut needs_forecast } = prepared;
        let (budget, most) = (&self.job.budget, self.job.outlook.positions().unwrap_or(0));
        let between = &mut |graph: &Graph, checked: Result<()>| {
            if needs_forecast && checked.is_ok() && graph.bytes() > BYTES_BEFORE_FORECAST {
                needs_forecast = false;
                return between(graph, self.check_size());
            }
            between(graph, checked)
        };
        discovery.run(most, budget, between)?;
        let Some(index) = index else { return Ok(discovery) };
        // No move leads to some blocks. The count of the space says when the last has been found.
        let mut rounds = (0..index.len()).step_by(SCATTERED as usize);
        while discovery.graph.in_space != index.len() {
            let firsts = Vec::from_iter(rounds.by_ref().take(rayon::current_num_threads()));
            if firsts.is_empty() {
                return Err(Error::internal("the blocks do not add up to the space"));
            }
            let unknown =
                firsts.into_par_iter().map(|it| Ok(discovery.unknown(&scattered(&index, it)?)));
            discovery.add(&unknown.collect::<Result<Vec<_>>>()?.concat(), budget)?;
            discovery.run(most, budget, between)?;
            between(&discovery.graph, budget.check(discovery.graph.bytes()))?;
        }
        Ok(discovery)
    }
}

/// A stretch of the positions, in an order that has each once and is spread evenly from the start.
fn scattered(index: &ByIndex, first: u64) -> Result<Vec<u64>> {
    let count = u128::from(index.len());
    let golden = (count * 0x9e37_79b9_7f4a_7c15) >> 64;
    let stride = (golden..).find(|stride| stride.gcd(&count) == 1).unwrap_or(1);
    let places = first..index.len().min(first + SCATTERED);
    let numbers = Vec::from_iter(places.map(|at| (u128::from(at) * stride % count) as u64));
    let mut words = Vec::new();
    index.positions(&numbers, &mut words).map(|()| words)
}
