//! Chooses between a table by index and keys, before any long work, and says what would fit.

use super::game::Game;
use crate::base::budget::Budget;
use crate::base::limits::Effort;
use crate::base::names::spell_bytes;
use crate::{BigUint, Error, ErrorKind, Indexer, Result, Setting};
use enumera_play::numbering::rank_cache::RankCache;
use enumera_play::numbering::{ABSENT, Numbering};
use enumera_play::retrograde::Retrograde;

/// Rules would have to remove nearly all of a space with so many more bits than a table holds.
const HOPELESS_BITS: u64 = 96;
/// A space whose count takes more work than this has no index worth waiting for.
const MOST_EFFORT: Effort = Effort { checks: 200_000, bytes: u64::MAX, counts_planning: false };

pub(super) enum Fit {
    Table(Indexer),
    /// With the bytes that a table would need, if there could be one.
    Keys(Option<BigUint>),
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
    /// Whether one of so many `parts` of a table by index fits the memory limit.
    pub(super) fn fit(&self, solves: bool, parts: u64) -> Result<Fit> {
        let (space, limit) = (&self.parts.whole, self.budget().max_memory());
        let bytes = |count: &BigUint| count * Retrograde::bytes_for(64, solves) / 64u32 / parts;
        let fits = |count: &BigUint| bytes(count) <= limit.into() && count.bits() < 64;
        let order = space.group().order();
        if !self.interpreter().layout.is_narrow || space.model().tuning.solves_by_keys {
            return Ok(Fit::Keys(None));
        }
        let Some(supplied) = space.count_briefly(false, MOST_EFFORT)? else {
            return Ok(Fit::Keys(None));
        };
        if supplied.bits() > HOPELESS_BITS {
            return Ok(Fit::Keys(None));
        }
        if !fits(&(supplied / order)) {
            match space.count_briefly(true, MOST_EFFORT)?.map(|count| count / order) {
                Some(about) if fits(&about) => {}
                about => return Ok(Fit::Keys(about.as_ref().map(bytes))),
            }
        }
        match space.indexer() {
            Ok(indexer) if fits(&indexer.count().into()) => Ok(Fit::Table(indexer)),
            Ok(indexer) => Ok(Fit::Keys(Some(bytes(&indexer.count().into())))),
            Err(error) if error.is_out_of_memory() => Ok(Fit::Keys(None)),
            Err(error) => Err(error),
        }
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

/// What would do, for an error that says that memory has run out.
pub(super) fn advice(table_bytes: &Option<BigUint>) -> String {
    let Some(bytes) = table_bytes else {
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
pub(super) fn no_table(work: &str, table_bytes: &Option<BigUint>) -> Error {
    let cause = if table_bytes.is_some() {
        "it would pass the memory limit"
    } else {
        "this space is too large for one"
    };
    Error::new(
        ErrorKind::Limit,
        format!("{work} needs a table by index, but {cause}{}", advice(table_bytes)),
    )
    .about(Setting::MaxMemory)
}
