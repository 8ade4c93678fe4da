//! Counts, ranks and unranks the rows of a numbered problem.

use std::num::NonZero;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use lru::LruCache;
use smallvec::{SmallVec, smallvec};

use super::numbered::Numbered;
use super::search;
use crate::{BigUint, ErrorKind, Indexer, Model, Result, Space};

const CACHED_PROBLEMS: NonZero<usize> = NonZero::new(8).unwrap();

type Row = SmallVec<[i64; 16]>;

pub(super) struct Solver {
    squares: usize,
    count: BigUint,
    source: Backing,
}

enum Backing {
    Engine {
        space: Space,
        /// Made on first use, since a count needs no tables.
        indexer: OnceLock<Result<Indexer>>,
    },
    /// Every row, in order and end to end.
    Listed(Arc<[i64]>),
}

impl Solver {
    pub fn new(problem: &Numbered) -> Result<Solver> {
        let squares = problem.squares;
        if squares == 0 || problem.kinds == 0 {
            return Ok(Solver {
                squares,
                count: BigUint::ZERO,
                source: Backing::Listed([].into()),
            });
        }
        let (count, source) = match Model::from_toml(&problem.model()).space() {
            Ok(space) => (space.count()?, Backing::Engine { space, indexer: OnceLock::new() }),
            // A problem may be past the limits of a model. Any other error is a fault to report.
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            Err(error) => {
                let rows = search::arrangements(problem).ok_or(error)?;
                ((rows.len() / squares).into(), Backing::Listed(rows.into()))
            }
        };
        Ok(Solver { squares, count, source })
    }

    /// A problem's fields are public, so it has nowhere to keep a solver of its own.
    pub fn cached(problem: Numbered) -> Result<Arc<Solver>> {
        static RECENT: LazyLock<Mutex<LruCache<Numbered, Arc<Solver>>>> =
            LazyLock::new(|| Mutex::new(LruCache::new(CACHED_PROBLEMS)));
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = recent().get(&problem) {
            return Ok(known.clone());
        }
        // Other threads need not wait for this compile.
        let solver = Arc::new(Solver::new(&problem)?);
        recent().put(problem, solver.clone());
        Ok(solver)
    }

    /// Builds the tables now, so that no later call can reach a limit.
    pub fn prepare(&self) -> Result<()> {
        self.unrank_small(0).map(drop)
    }

    pub fn count(&self) -> &BigUint {
        &self.count
    }

    pub fn rows(&self) -> Result<Box<dyn Iterator<Item = Row> + Send>> {
        Ok(match &self.source {
            Backing::Engine { space, .. } => {
                let mut positions = space.list(..)?;
                Box::new(std::iter::from_fn(move || {
                    Some(Row::from_slice(positions.advance()?.row()))
                }))
            }
            Backing::Listed(rows) => {
                let (rows, squares) = (rows.clone(), self.squares);
                let starts = (0..rows.len()).step_by(squares.max(1));
                Box::new(starts.map(move |start| Row::from_slice(&rows[start..][..squares])))
            }
        })
    }

    /// Like `unrank`, and without allocating where the count fits a `u64`.
    pub fn unrank_small(&self, index: u64) -> Result<Option<Row>> {
        match (&self.source, u64::try_from(&self.count)) {
            (Backing::Engine { space, indexer }, Ok(count)) if index < count => {
                let indexer = indexer.get_or_init(|| space.indexer());
                let mut row: Row = smallvec![0; self.squares];
                indexer.as_ref().map_err(Clone::clone)?.unrank(index, &mut row[..])?;
                Ok(Some(row))
            }
            _ => self.unrank(&index.into()),
        }
    }

    pub fn unrank(&self, index: &BigUint) -> Result<Option<Row>> {
        Ok(match &self.source {
            _ if *index >= self.count => None,
            Backing::Engine { space, .. } => {
                Some(Row::from_slice(space.unrank(index.clone())?.row()))
            }
            Backing::Listed(rows) => {
                let row = index.try_into().ok().and_then(|i| rows.chunks(self.squares).nth(i));
                row.map(Row::from_slice)
            }
        })
    }

    pub fn rank(&self, row: &[i64]) -> Result<Option<BigUint>> {
        match &self.source {
            _ if row.len() != self.squares || row.is_empty() => Ok(None),
            Backing::Engine { space, .. } => {
                match space.position(row).and_then(|p| space.rank(&p)) {
                    Err(error) if error.kind() == ErrorKind::Position => Ok(None),
                    ranked => ranked.map(Some),
                }
            }
            Backing::Listed(rows) => {
                Ok(rows.chunks(self.squares).position(|other| other == row).map(BigUint::from))
            }
        }
    }

    pub fn sample(&self, seed: u64) -> Result<Option<Row>> {
        match &self.source {
            _ if self.count == BigUint::ZERO => Ok(None),
            Backing::Engine { space, .. } => Ok(Some(space.sampler(seed)?.get(0)?.row().into())),
            // A var that ranges over the indices borrows the engine's pinned sampler.
            Backing::Listed(_) => {
                let model = format!("vars.index = {{ min = 0, max = {} }}", &self.count - 1u8);
                let drawn = Model::from_toml(&model).space()?.sampler(seed)?.get(0)?;
                self.unrank_small(drawn.row()[0] as u64)
            }
        }
    }
}
