//! Chooses, by the structure of the diagram, how bitboards are ranked and unranked.

use super::finding::Finding;
use super::fused::{Ranker, Unranker};
use super::source::{Hindrance, Unfused};
use super::sparse::{SparseRanker, SparseUnranker};
use super::{fused, sparse};
use crate::base::integer::Word;

/// Which readers a space may get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readers {
    Any,
    OnlyRuns,
    OnlySparse,
    OnlyWideSparse,
    Plain(Hindrance),
}

const NO_ROOM: Hindrance = "the memory limit leaves no room";

impl Readers {
    /// Those that may be built if `has_room` says whether so many more bytes fit.
    pub fn within(has_room: impl Fn(usize) -> bool) -> Self {
        match (has_room(2 * sparse::MOST_BYTES), has_room(2 * fused::MOST_BYTES)) {
            (true, _) => Self::Any,
            (_, true) => Self::OnlyRuns,
            _ => Self::Plain(NO_ROOM),
        }
    }
}

/// A reader, or why the plain tables must do.
pub(super) type Chosen<T> = Result<T, Hindrance>;

/// `Sparse` also say why runs would not do.
pub(super) enum Reading<Runs, Sparse, WideSparse> {
    Runs(Runs),
    Sparse(Sparse, Hindrance),
    WideSparse(WideSparse, Hindrance),
}

pub(super) type RankReader = Reading<Ranker, SparseRanker<u64>, SparseRanker<u128>>;
pub(super) type UnrankReader = Reading<Unranker, SparseUnranker<u64>, SparseUnranker<u128>>;

macro_rules! each {
    ($reading:expr, $reader:ident => $work:expr) => {
        match $reading {
            Reading::Runs($reader) => $work,
            Reading::Sparse($reader, _) => $work,
            Reading::WideSparse($reader, _) => $work,
        }
    };
}

impl<Runs, Sparse, WideSparse> Reading<Runs, Sparse, WideSparse> {
    fn choose(
        source: Unfused,
        readers: Readers,
        runs: fn(Unfused) -> Chosen<Runs>,
        sparse: fn(Unfused) -> Chosen<Sparse>,
        wide_sparse: fn(Unfused) -> Chosen<WideSparse>,
    ) -> Chosen<Self> {
        source.check()?;
        let hindrance = match readers {
            Readers::Plain(hindrance) => return Err(hindrance),
            Readers::OnlyRuns => return runs(source).map(Self::Runs).or(Err(NO_ROOM)),
            Readers::Any => match runs(source) {
                Ok(runs) => return Ok(Self::Runs(runs)),
                Err(hindrance) => hindrance,
            },
            _ => "that is switched off",
        };
        if readers == Readers::OnlyWideSparse || source.words.bits > 64 || source.tables.spots > 64
        {
            return Ok(Self::WideSparse(wide_sparse(source)?, hindrance));
        }
        Ok(Self::Sparse(sparse(source)?, hindrance))
    }

    fn describe(chosen: &Chosen<Self>) -> String {
        match chosen {
            Ok(Self::Runs(_)) => "by runs of steps".into(),
            Ok(Self::Sparse(_, hindrance) | Self::WideSparse(_, hindrance)) => {
                format!("piece by piece (not by runs: {hindrance})")
            }
            Err(hindrance) => format!("step by step (not by runs or pieces: {hindrance})"),
        }
    }
}

/// How a space is ranked and unranked, for people.
pub(super) fn describe(rank: &Chosen<RankReader>, unrank: &Chosen<UnrankReader>) -> [String; 2] {
    let shortcut = if let Ok(Reading::Sparse(sparse, _)) = rank { sparse.shortcut() } else { None };
    [shortcut.map_or_else(|| Reading::describe(rank), String::from), Reading::describe(unrank)]
}

impl RankReader {
    pub fn new(source: Unfused, readers: Readers) -> Chosen<Self> {
        Self::choose(source, readers, Ranker::new, SparseRanker::new, SparseRanker::new)
    }

    pub fn bytes(&self) -> usize {
        each!(self, reader => reader.bytes())
    }

    #[inline]
    pub fn find<W: Word, F: Finding>(&self, words: &[W], found: &mut [F]) {
        each!(self, reader => reader.find(words, found))
    }

    #[inline]
    pub fn find_one<W: Word, F: Finding>(&self, words: &[W]) -> F {
        each!(self, reader => reader.find_one(words))
    }
}

impl UnrankReader {
    pub fn new(source: Unfused, readers: Readers) -> Chosen<Self> {
        Self::choose(source, readers, Unranker::new, SparseUnranker::new, SparseUnranker::new)
    }

    pub fn bytes(&self) -> usize {
        each!(self, reader => reader.bytes())
    }

    /// Each index is below the count, and `W` is wide enough.
    #[inline]
    pub fn unrank<W: Word>(&self, indices: &[u64], words: &mut [W]) {
        each!(self, reader => reader.unrank(indices, words))
    }

    #[inline]
    pub fn unrank_one<W: Word>(&self, index: u64, words: &mut [W]) {
        each!(self, reader => reader.unrank_one(index, words))
    }
}
