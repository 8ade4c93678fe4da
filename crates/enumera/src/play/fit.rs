//! Chooses between a table by index and keys, before any long work, and says what would fit.

use super::game::Game;
use crate::base::budget::{Budget, unless_too_large};
use crate::base::limits::Effort;
use crate::base::names::spell_bytes;
use crate::{BigUint, Error, ErrorKind, Indexer, Result, Setting};
use enumera_play::numbering::keys::KeySet;
use enumera_play::numbering::rank_cache::RankCache;
use enumera_play::numbering::{ABSENT, Numbering};
use enumera_play::retrograde::Retrograde;

/// Rules would have to remove nearly all of a space with so many more bits than a table holds.
const HOPELESS_BITS: u64 = 96;
/// A space whose count takes more work than this has no index worth waiting for.
const MOST_EFFORT: Effort = Effort { checks: 200_000, bytes: u64::MAX, counts_planning: false };

pub(super) enum Fit {
    Table(Indexer),
    /// With what a table would need, if there could be one.
    Keys(Option<TableSize>),
}

#[derive(Clone)]
pub(super) struct TableSize {
    /// About how many classes of positions the space has.
    positions: BigUint,
    bytes: BigUint,
}

/// What a quick count says of a table, before any index is built.
#[derive(Clone)]
pub(super) struct Outlook {
    pub size: Option<TableSize>,
    /// Whether it does not rule one out.
    pub may_fit: bool,
    solves: bool,
    parts: u64,
    limit: u64,
}

impl Outlook {
    /// About the most classes of positions that the space has, if that is known and fits an index.
    pub fn positions(&self) -> Option<u64> {
        (&self.size.as_ref()?.positions).try_into().ok()
    }

    fn given(&self, positions: BigUint) -> Outlook {
        let bytes = &positions * Retrograde::bytes_for(64, self.solves) / 64u32 / self.parts;
        let may_fit = bytes <= self.limit.into() && positions.bits() < 64;
        Outlook { size: Some(TableSize { positions, bytes }), may_fit, ..*self }
    }
}

/// Numbers positions by the space's index.
pub(super) struct ByIndex(pub Indexer);

const _: () = assert!(ABSENT == Indexer::NOT_FOUND);

impl Numbering for ByIndex {
    fn len(&self) -> u64 {
        self.0.count()
    }

    fn positions(&self, numbers: &[u64], words: &mut Vec<u64>) -> Result<()> {
        words.resize(numbers.len() * self.0.words(), 0);
        self.0.unrank_bitboards_batch(numbers, words)
    }

    fn find(&self, words: &[u64], width: usize, numbers: &mut Vec<u64>) -> Result<()> {
        numbers.resize(words.len() / width, ABSENT);
        self.0.find_bitboards_batch(words, numbers)
    }
}

impl Game {
    /// Whether one of so many `parts` of a table by index may fit the memory limit.
    pub(super) fn outlook(&self, solves: bool, parts: u64) -> Result<Outlook> {
        let (space, limit) = (&self.parts.whole, self.budget().max_memory());
        let unknown = Outlook { size: None, may_fit: false, solves, parts, limit };
        if !self.interpreter().layout.is_narrow || space.model().tuning.solves_by_keys {
            return Ok(unknown);
        }
        let (supplied, order) = (space.count_briefly(false, MOST_EFFORT)?, space.group().order());
        let Some(supplied) = supplied.filter(|supplied| supplied.bits() <= HOPELESS_BITS) else {
            return Ok(unknown);
        };
        let by_supplies = unknown.given(supplied / order);
        if by_supplies.may_fit {
            return Ok(by_supplies);
        }
        let count = space.count_briefly(true, MOST_EFFORT)?;
        Ok(count.map(|count| unknown.given(count / order)).unwrap_or(unknown))
    }

    pub(super) fn fit(&self, outlook: &Outlook) -> Result<Fit> {
        if !outlook.may_fit {
            return Ok(Fit::Keys(outlook.size.clone()));
        }
        let Some(indexer) = unless_too_large(self.parts.whole.indexer())? else {
            return Ok(Fit::Keys(None));
        };
        let exact = outlook.given(indexer.count().into());
        Ok(if exact.may_fit { Fit::Table(indexer) } else { Fit::Keys(exact.size) })
    }

    /// Does some work while another thread compiles the moves.
    pub(super) fn while_compiling<T>(&self, work: impl FnOnce() -> T) -> T {
        rayon::in_place_scope(|scope| {
            // An error comes again when the moves are asked for.
            scope.spawn(|_| _ = self.compiled());
            work()
        })
    }

    /// A cache of ranks, if it suits the space and there is plenty of room beside the table.
    pub(super) fn rank_cache(
        &self,
        numbering: &dyn Numbering,
        solves: bool,
        budget: &Budget,
    ) -> Result<Option<RankCache>> {
        let switches = self.switches();
        if !switches.compiles {
            return Ok(None);
        }
        let table_bytes = Retrograde::bytes_for(numbering.len(), solves) as usize;
        RankCache::new(&self.interpreter().definition, numbering, budget, table_bytes, switches.cpu)
    }
}

/// What a solve takes that numbers so many positions by keys of this width.
pub(super) fn bytes_by_keys(width: usize, positions: u64) -> usize {
    let [keys, table] = [positions, Retrograde::bytes_for(positions, true)]
        .map(|it| usize::try_from(it).unwrap_or(usize::MAX));
    KeySet::new(width).bytes_for(keys).saturating_add(table)
}

/// What would do, for an error that says that memory has run out.
pub(super) fn advice(table: &Option<TableSize>) -> String {
    let Some(TableSize { bytes, .. }) = table else {
        return ". Try smaller parameters, a symmetry, or a later start".into();
    };
    // A little more than the table, for the index and the batches.
    let mebibytes = ((bytes * 17u32) >> 24u8) + 32u32;
    let size = spell_bytes(mebibytes << 20u8);
    format!(
        ". A table of the whole space would do, with a limit of {size}; so might a symmetry or smaller parameters"
    )
}

/// For work that only a table can do.
pub(super) fn no_table(work: &str, table: &Option<TableSize>) -> Error {
    let cause = if table.is_some() {
        "it would pass the memory limit"
    } else {
        "this space is too large for one"
    };
    Error::new(
        ErrorKind::Limit,
        format!("{work} needs a table by index, but {cause}{}", advice(table)),
    )
    .about(Setting::MaxMemory)
}
