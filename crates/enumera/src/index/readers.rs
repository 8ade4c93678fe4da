//! Chooses, by the structure of the diagram, how bitboards are ranked and unranked.

use super::finding::Finding;
use super::fused::{Ranker, Unranker};
use super::legs::{LegRanker, LegUnranker};
use super::source::{Obstacle, Unfused};
use super::{fused, legs};
use crate::base::integer::Word;

/// Which readers a space may get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Readers {
    Any,
    OnlyRuns,
    OnlyLegs,
    OnlyWideLegs,
    Plain(Obstacle),
}

const NO_ROOM: Obstacle = "the memory limit leaves no room";

impl Readers {
    /// Those that may be built if `has_room` says whether so many more bytes fit.
    pub fn within(has_room: impl Fn(usize) -> bool) -> Self {
        match (has_room(2 * legs::MOST_BYTES), has_room(2 * fused::MOST_BYTES)) {
            (true, _) => Self::Any,
            (_, true) => Self::OnlyRuns,
            _ => Self::Plain(NO_ROOM),
        }
    }
}

/// A reader, or why the plain tables must do.
pub(super) type Chosen<T> = Result<T, Obstacle>;

/// `Legs` also say why runs would not do.
pub(super) enum Reading<Runs, Legs, WideLegs> {
    Runs(Runs),
    Legs(Legs, Obstacle),
    WideLegs(WideLegs, Obstacle),
}

pub(super) type RankReader = Reading<Ranker, LegRanker<u64>, LegRanker<u128>>;
pub(super) type UnrankReader = Reading<Unranker, LegUnranker<u64>, LegUnranker<u128>>;

macro_rules! each {
    ($reading:expr, $reader:ident => $work:expr) => {
        match $reading {
            Reading::Runs($reader) => $work,
            Reading::Legs($reader, _) => $work,
            Reading::WideLegs($reader, _) => $work,
        }
    };
}

impl<Runs, Legs, WideLegs> Reading<Runs, Legs, WideLegs> {
    fn choose(
        source: Unfused,
        readers: Readers,
        runs: fn(Unfused) -> Chosen<Runs>,
        legs: fn(Unfused) -> Chosen<Legs>,
        wide_legs: fn(Unfused) -> Chosen<WideLegs>,
    ) -> Chosen<Self> {
        source.check()?;
        let obstacle = match readers {
            Readers::Plain(obstacle) => return Err(obstacle),
            Readers::OnlyRuns => return runs(source).map(Self::Runs).or(Err(NO_ROOM)),
            Readers::Any => match runs(source) {
                Ok(runs) => return Ok(Self::Runs(runs)),
                Err(obstacle) => obstacle,
            },
            _ => "that is switched off",
        };
        if readers == Readers::OnlyWideLegs || source.words.bits > 64 || source.tables.spots > 64 {
            return Ok(Self::WideLegs(wide_legs(source)?, obstacle));
        }
        Ok(Self::Legs(legs(source)?, obstacle))
    }

    fn describe(chosen: &Chosen<Self>) -> String {
        match chosen {
            Ok(Self::Runs(_)) => "by runs of steps".into(),
            Ok(Self::Legs(_, obstacle) | Self::WideLegs(_, obstacle)) => {
                format!("piece by piece (not by runs: {obstacle})")
            }
            Err(obstacle) => format!("step by step (not by runs or pieces: {obstacle})"),
        }
    }
}

/// How a space is ranked and unranked, for people.
pub(super) fn describe(rank: &Chosen<RankReader>, unrank: &Chosen<UnrankReader>) -> [String; 2] {
    let shortcut = if let Ok(Reading::Legs(legs, _)) = rank { legs.shortcut() } else { None };
    [shortcut.map_or_else(|| Reading::describe(rank), String::from), Reading::describe(unrank)]
}

impl RankReader {
    pub fn new(source: Unfused, readers: Readers) -> Chosen<Self> {
        Self::choose(source, readers, Ranker::new, LegRanker::new, LegRanker::new)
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
        Self::choose(source, readers, Unranker::new, LegUnranker::new, LegUnranker::new)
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
