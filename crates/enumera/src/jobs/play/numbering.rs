//! The numbers by which a search knows positions, or classes: their indices, or their keys' ranks.

use std::sync::Arc;

use super::keys::{KeyFormat, KeySet};
use crate::{Indexer, Result};

pub(super) const ABSENT: u64 = Indexer::NOT_FOUND;

pub(super) enum Numberer {
    Index(Indexer),
    Keys(Arc<KeyFormat>, KeySet),
}

impl Numberer {
    pub fn len(&self) -> u64 {
        match self {
            Numberer::Index(indexer) => indexer.count(),
            Numberer::Keys(_, keys) => keys.len() as u64,
        }
    }

    pub fn bytes(&self) -> usize {
        if let Numberer::Keys(_, keys) = self { keys.bytes_for(keys.len()) } else { 0 }
    }

    /// Replaces `words` with the positions that have these numbers.
    pub fn positions(&self, numbers: &[u64], words: &mut Vec<u64>) -> Result<()> {
        match self {
            Numberer::Index(indexer) => {
                words.resize(numbers.len() * indexer.words(), 0);
                indexer.unrank_bitboards_batch(numbers, words)
            }
            Numberer::Keys(format, keys) => {
                words.clear();
                numbers.iter().for_each(|&number| format.unpack(keys.key(number as usize), words));
                Ok(())
            }
        }
    }

    /// Replaces `numbers` with those of the positions, or [`ABSENT`].
    pub fn find(&self, words: &[u64], width: usize, numbers: &mut Vec<u64>) -> Result<()> {
        numbers.resize(words.len() / width, ABSENT);
        match self {
            Numberer::Index(indexer) => indexer.find_bitboards_batch(words, numbers),
            Numberer::Keys(format, keys) => {
                for (number, words) in numbers.iter_mut().zip(words.chunks(width)) {
                    *number =
                        format.of_class(words).and_then(|key| keys.find(&key)).unwrap_or(ABSENT);
                }
                Ok(())
            }
        }
    }
}
