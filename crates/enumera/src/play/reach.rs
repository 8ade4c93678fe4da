//! What play can reach, and a gapless index of that.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::by_blocks::ByBlocks;
use super::fit::{ByIndex, Fit, advice};
use super::game::Game;
use super::job::Job;
use super::numbered_blocks::NumberedBlocks;
use super::subset::Subset;
use crate::model::evaluate::Evaluator;
use crate::{BigUint, Error, ErrorKind, Position, Result, Space, Value};
use enumera_index::MISSING;
use enumera_play::blocks::discovery::Discovery;
use enumera_play::numbering::{KeyNumbering, Numbering};
use enumera_play::retrograde::discovered::Discovered;
use enumera_play::retrograde::table::Marks;
use enumera_play::retrograde::{Context, Retrograde};

/// The positions, or classes, that play can reach. See [`Game::reach`].
///
/// Their index has no gaps, and keeps the order of the space's own. It is built when first needed.
#[derive(Clone)]
pub struct Reach(Arc<ReachParts>);

struct ReachParts {
    game: Game,
    /// Those that were found by blocks are numbered when first needed.
    blocks: Option<NumberedBlocks>,
    numbered: OnceLock<(Box<dyn Numbering>, Option<Marks>)>,
    by_depth: Vec<u64>,
    warnings: Vec<String>,
    members: OnceLock<ReachedIndices>,
}

/// Indices of the caller's space.
enum ReachedIndices {
    Marked(Subset),
    Sorted(Vec<BigUint>),
}

impl ReachedIndices {
    fn rank(&self, in_space: &BigUint) -> Option<u64> {
        match self {
            Self::Sorted(indices) => indices.binary_search(in_space).ok().map(|rank| rank as u64),
            Self::Marked(subset) => subset.rank(in_space.try_into().ok()?),
        }
    }

    fn unrank(&self, rank: u64) -> Option<BigUint> {
        match self {
            Self::Sorted(indices) => indices.get(usize::try_from(rank).ok()?).cloned(),
            Self::Marked(subset) => subset.unrank(rank).map(BigUint::from),
        }
    }
}

impl Game {
    /// Everything that play can reach from the start, finished games included. Under a symmetry,
    /// the classes that have such a member. It works on the current rayon pool.
    pub fn reach(&self) -> Result<Reach> {
        self.reach_to(None)
    }

    /// What at most `depth` moves can reach.
    pub fn reach_within(&self, depth: u32) -> Result<Reach> {
        self.reach_to(Some(depth))
    }

    fn reach_to(&self, depth: Option<u32>) -> Result<Reach> {
        let (job, compiled) = (Job::reach(self)?, self.compiled()?);
        let Job { outlook, starts, budget, .. } = &job;
        // Near the start few of a block's lanes are reached.
        if let Some(Discovery { graph, by_depth, found, .. }) =
            depth.map_or_else(|| ByBlocks::new(&job, None).reach(), |_| Ok(None))?
        {
            return Ok(Reach(Arc::new(ReachParts {
                game: self.clone(),
                warnings: compiled.warnings_after(&graph.made(), || graph.some())?,
                blocks: Some(NumberedBlocks::new(graph, outlook, found, true)),
                numbered: OnceLock::new(),
                by_depth: by_depth.unwrap_or_default(),
                members: OnceLock::new(),
            })));
        }
        let (numbering, marks, by_depth, made) = match self.fit(outlook)? {
            Fit::Table(indexer) => {
                let numbering: Box<dyn Numbering> = Box::new(ByIndex(indexer));
                let rank_cache = self.rank_cache(&*numbering, false, budget)?;
                let context = Context {
                    compiled,
                    mover: &*compiled.mover,
                    numbering: &*numbering,
                    rank_cache: rank_cache.as_ref(),
                    width: self.width(),
                };
                let mut search = Retrograde::new(context, 0..numbering.len(), Some(starts), false)?;
                search.last_ply = depth;
                search.finish_pass(context, budget, |_, checked| checked)?;
                (numbering, Some(search.seen), search.progress.by_depth, search.progress.made)
            }
            Fit::Keys(table) => {
                let mut keyed = self.keyed_reach(budget)?;
                let (keys, by_depth) = keyed
                    .search(depth)
                    .map_err(|error| error.continued_if_out_of_memory(&advice(&table)))?;
                (
                    Box::new(KeyNumbering { format: keyed.format, keys }) as _,
                    None,
                    by_depth,
                    keyed.made,
                )
            }
        };
        let found = Discovered {
            compiled: self.compiled()?,
            numbering: &*numbering,
            marks: marks.as_ref(),
            first: 0,
        };
        let warnings = if depth.is_none() {
            self.compiled()?.warnings_after(&made, || found.some())?
        } else {
            Vec::new()
        };
        Ok(Reach(Arc::new(ReachParts {
            game: self.clone(),
            blocks: None,
            numbered: (numbering, marks).into(),
            by_depth,
            warnings,
            members: OnceLock::new(),
        })))
    }
}

impl Reach {
    /// How many there are.
    pub fn count(&self) -> u64 {
        self.0.by_depth.iter().sum()
    }

    /// How many need 0 moves, 1 move and so on.
    pub fn by_depth(&self) -> &[u64] {
        &self.0.by_depth
    }

    /// The entries of `[moves]` that a rule always stops, written out for people.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// As [`Space::rank_many`]. A position that play does not reach is an error.
    pub fn rank_many(&self, positions: &[Position], indices: &mut Vec<BigUint>) -> Result<()> {
        let (members, mut in_space) = (self.members()?, Vec::new());
        let ranked = self.space().rank_many(positions, &mut in_space);
        for (item, index) in in_space.iter().enumerate() {
            let unreached = || {
                Error::new(ErrorKind::Position, "play does not reach this position").at_item(item)
            };
            indices.push(members.rank(index).ok_or_else(unreached)?.into());
        }
        ranked
    }

    /// As [`Space::unrank_many`].
    pub fn unrank_many(&self, indices: &[BigUint], positions: &mut Vec<Position>) -> Result<()> {
        let members = self.members().inspect_err(|_| positions.clear())?;
        let in_space = Vec::from_iter(
            indices.iter().map_while(|index| members.unrank(index.try_into().ok()?)),
        );
        self.space().unrank_many(&in_space, positions)?;
        if in_space.len() < indices.len() {
            let message =
                format!("the index is out of range: play reaches {} positions", self.count());
            return Err(Error::new(ErrorKind::Index, message).at_item(in_space.len()));
        }
        Ok(())
    }

    /// The indices of these samples in a seed's stream, which are exactly uniform.
    pub fn sample_indices(&self, seed: u64, numbers: Range<u64>) -> Result<Vec<BigUint>> {
        self.0.game.draw_indices(self.count(), seed, numbers, "play reaches no such position")
    }

    /// As [`Space::count_by`], among these positions.
    pub fn count_by(&self, expressions: &[&str]) -> Result<Vec<(Vec<Value>, BigUint)>> {
        let (definition, budget) =
            (Arc::new(self.space().with_queries(expressions)?), self.0.game.budget());
        let evaluator = Evaluator::new(definition.clone());
        let answers = |row: Vec<i64>| {
            let mut trial = evaluator.trial(&row);
            Vec::from_iter(
                definition
                    .queries
                    .iter()
                    .map(|query| trial.value(query.term).map_or(MISSING, i128::from)),
            )
        };
        let (layout, mut counts) = (&self.0.game.interpreter().layout, BTreeMap::<_, u64>::new());
        let tally = |_: &[u64], words: &[u64]| {
            let mut counts = rustc_hash::FxHashMap::<_, u64>::default();
            words
                .chunks(layout.width())
                .for_each(|words| *counts.entry(answers(layout.row(words))).or_default() += 1);
            Ok(counts)
        };
        self.found()?.visit(true, &budget, tally, |more| {
            more.into_iter()
                .for_each(|(answers, count)| *counts.entry(answers).or_default() += count);
            budget.check(counts.len() * 256)
        })?;
        Ok(crate::model::queries::rows(
            &definition,
            counts.into_iter().map(|(answers, count)| (answers, count.into())).collect(),
        ))
    }

    fn space(&self) -> &Space {
        self.0.game.space()
    }

    fn found(&self) -> Result<Discovered<'_>> {
        let ReachParts { game, blocks, numbered, .. } = &*self.0;
        if let (Some(blocks), None) = (blocks, numbered.get()) {
            let budget = game.budget();
            let numbering = blocks.numbering(game, &budget)?;
            let marks = numbering.keys().is_none().then(|| blocks.marks(&*numbering, &budget));
            let _ = numbered.set((numbering, marks.transpose()?));
        }
        let (numbering, marks) = numbered.wait();
        Ok(Discovered {
            compiled: game.compiled()?,
            numbering: &**numbering,
            marks: marks.as_ref(),
            first: 0,
        })
    }

    fn members(&self) -> Result<&ReachedIndices> {
        if let Some(members) = self.0.members.get() {
            return Ok(members);
        }
        let members =
            if self.found()?.marks.is_some() { self.mark_members() } else { self.sort_members() }?;
        Ok(self.0.members.get_or_init(|| members))
    }

    fn mark_members(&self) -> Result<ReachedIndices> {
        let (indexer, game) = (self.space().indexer()?, &self.0.game);
        let (marks, has_own_index) =
            (Marks::new(indexer.count())?, !game.compiled()?.shown.passes_all());
        let mark = |numbers: &[u64], words: &[u64]| {
            let mut indices = numbers.to_vec();
            if has_own_index {
                indexer.rank_bitboards_batch(words, &mut indices)?;
            }
            indices.into_iter().for_each(|index| _ = marks.mark(index));
            Ok(())
        };
        self.found()?.visit(has_own_index, &game.budget(), mark, Ok)?;
        Ok(ReachedIndices::Marked(Subset::new(marks)))
    }

    fn sort_members(&self) -> Result<ReachedIndices> {
        let (space, interpreter, budget) =
            (self.space(), self.0.game.interpreter(), self.0.game.budget());
        // Compiles on this thread, which hears of progress and interruptions.
        space.rank_many(&[], &mut Vec::new())?;
        budget.check(
            self.found()?.numbering.bytes()
                + self.count() as usize * (56 + space.count()?.bits() as usize / 8),
        )?;
        let rank = |_: &[u64], words: &[u64]| {
            let positions = Vec::from_iter(
                words
                    .chunks(interpreter.layout.width())
                    .map(|words| interpreter.position(interpreter.layout.row(words))),
            );
            let mut indices = Vec::new();
            space.rank_many(&positions, &mut indices).map(|()| indices)
        };
        let mut indices = Vec::new();
        self.found()?.visit(true, &budget, rank, |more| {
            indices.extend(more);
            Ok(())
        })?;
        indices.sort_unstable();
        Ok(ReachedIndices::Sorted(indices))
    }
}

impl std::fmt::Debug for Reach {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reach").field("by_depth", &self.0.by_depth).finish_non_exhaustive()
    }
}
