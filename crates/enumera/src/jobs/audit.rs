//! A list of positions held against a space. It remembers what it was given and never walks the
//! space, so the space may be of any size.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::{BigUint, Error, ErrorKind, Position, Result, Setting, Space};

/// What stands for a position or its class.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Index(u64),
    /// The digits of a larger index, or the representative's row where classes have no index.
    Words(Box<[u64]>),
}

impl Key {
    fn of_index(index: &BigUint) -> Key {
        u64::try_from(index).map_or_else(|_| Key::Words(index.to_u64_digits().into()), Key::Index)
    }

    /// About the bytes that it takes in a hash table that is growing.
    fn cost(&self) -> u64 {
        let entry = 3 * size_of::<(Key, u64)>() as u64;
        match self {
            Key::Index(_) => entry,
            Key::Words(words) => entry + 16 + 8 * words.len() as u64,
        }
    }
}

/// The positions, or classes, that a list has had so far.
#[derive(Clone)]
pub struct Audit {
    space: Space,
    count: BigUint,
    /// Why there is no index, if there is none.
    unindexed: Option<Error>,
    first_lines: FxHashMap<Key, u64>,
    memory: u64,
}

impl Space {
    /// Starts the audit of a list of positions.
    ///
    /// ```
    /// let space = enumera::Model::built_in("chess960")?.space()?;
    /// let mut audit = space.audit()?;
    /// assert_eq!(audit.add(&space.unrank(440u32)?, 1)?, None);
    /// assert_eq!(audit.add(&space.unrank(440u32)?, 2)?, Some(1));
    /// assert_eq!(audit.missing_count(), 959u32.into());
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn audit(&self) -> Result<Audit> {
        let count = self.count()?;
        let unindexed = match self.unrank(0u32) {
            Err(error) if error.kind() == ErrorKind::Limit => Some(error),
            Err(error) if error.kind() != ErrorKind::Index => return Err(error),
            _ => None,
        };
        Ok(Audit { space: self.clone(), count, unindexed, first_lines: <_>::default(), memory: 0 })
    }
}

impl Audit {
    /// Notes the position on a line. If it or another of its class came before, gives the line on
    /// which it first did. A position outside the space is an [`ErrorKind::Position`] error that
    /// names the rule, after which the audit can go on.
    pub fn add(&mut self, position: &Position, line: u64) -> Result<Option<u64>> {
        let key = if self.unindexed.is_none() {
            Key::of_index(&self.space.rank(position)?)
        } else {
            let representative = self.space.canonical(position)?.position;
            Key::Words(representative.row().iter().map(|value| value.cast_unsigned()).collect())
        };
        let (memory, distinct) = (self.memory + key.cost(), self.distinct());
        match self.first_lines.entry(key) {
            Entry::Occupied(first) => Ok(Some(*first.get())),
            Entry::Vacant(_) if memory > self.space.model().limits.max_memory => {
                let message = format!(
                    "remembering more than {distinct} positions would pass the memory limit"
                );
                Err(Error::new(ErrorKind::Limit, message).about(Setting::MaxMemory))
            }
            Entry::Vacant(entry) => {
                entry.insert(line);
                self.memory = memory;
                Ok(None)
            }
        }
    }

    /// How many different positions or classes of the space the list has had.
    pub fn distinct(&self) -> u64 {
        self.first_lines.len() as u64
    }

    /// How many it has not had.
    pub fn missing_count(&self) -> BigUint {
        &self.count - self.distinct()
    }

    /// Those that it has not had, with their indices, in order. Each is found when it is asked for.
    /// Where the index of classes passes a limit, they can be counted but not listed.
    pub fn missing(&self) -> impl Iterator<Item = Result<(BigUint, Position)>> {
        let (mut index, mut left) = (BigUint::ZERO, self.missing_count());
        std::iter::from_fn(move || {
            if left == BigUint::ZERO {
                return None;
            }
            if let Some(error) = &self.unindexed {
                left = BigUint::ZERO;
                return Some(Err(error.clone()));
            }
            while self.first_lines.contains_key(&Key::of_index(&index)) {
                index += 1u32;
            }
            let found = index.clone();
            index += 1u32;
            left -= 1u32;
            Some(self.space.unrank(found.clone()).map(|position| (found, position)))
        })
    }
}

impl std::fmt::Debug for Audit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Audit").field("distinct", &self.distinct()).finish_non_exhaustive()
    }
}
