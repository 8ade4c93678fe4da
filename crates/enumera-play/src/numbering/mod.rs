//! The numbers by which a solver knows positions, or classes.
//!
//! Where a table of the whole space fits, they are the space's indices. A game that reaches only a
//! small part of its space is numbered by the [`keys`] of the positions that it meets.

pub mod keys;
pub mod meetings;
pub mod rank_cache;

use std::sync::Arc;

use crate::Result;
use keys::{KeyFormat, KeySet};

/// Stands for a position that has no number.
pub const ABSENT: u64 = u64::MAX;

/// Numbers from 0 without gaps, for positions given as words.
pub trait Numbering: Send + Sync {
    fn len(&self) -> u64;

    /// Replaces `words` with the positions that have these numbers.
    fn positions(&self, numbers: &[u64], words: &mut Vec<u64>) -> Result<()>;

    /// Replaces `numbers` with those of the positions, or [`ABSENT`].
    fn find(&self, words: &[u64], width: usize, numbers: &mut Vec<u64>) -> Result<()>;

    /// The keys in the order of their numbers, unless those are a space's indices.
    fn keys(&self) -> Option<&KeySet> {
        None
    }

    fn bytes(&self) -> usize {
        self.keys().map_or(0, |keys| keys.bytes_for(keys.len()))
    }
}

pub struct KeyNumbering {
    pub format: Arc<KeyFormat>,
    pub keys: KeySet,
}

impl Numbering for KeyNumbering {
    fn len(&self) -> u64 {
        self.keys.len() as u64
    }

    fn positions(&self, numbers: &[u64], words: &mut Vec<u64>) -> Result<()> {
        words.clear();
        for &number in numbers {
            self.format.unpack(self.keys.key(number as usize), words);
        }
        Ok(())
    }

    fn find(&self, words: &[u64], width: usize, numbers: &mut Vec<u64>) -> Result<()> {
        let find = |words| self.format.of_class(words).and_then(|key| self.keys.find(&key));
        numbers.clear();
        numbers.extend(words.chunks(width).map(|words| find(words).unwrap_or(ABSENT)));
        Ok(())
    }

    fn keys(&self) -> Option<&KeySet> {
        Some(&self.keys)
    }
}
