//! A list of positions held against a space. It remembers what it was given and never walks the
//! space, so the space may be of any size.

use super::duplicates::{Duplicates, Key};
use crate::{BigUint, ErrorKind, Position, Result, Space};

/// The positions, or classes, that a list has had so far, and the count of the whole space.
#[derive(Clone)]
pub struct Audit {
    seen: Duplicates,
    count: BigUint,
}

impl Duplicates {
    /// Counts the space, to say what is missing.
    pub fn into_audit(self) -> Result<Audit> {
        let count = self.count.clone().map_or_else(|| self.space.count(), Ok)?;
        Ok(Audit { seen: self, count })
    }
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
        let indexed = match self.unrank(0u32) {
            Err(error) if error.kind() == ErrorKind::Limit => None,
            Err(error) if error.kind() != ErrorKind::Index => return Err(error),
            _ => Some(self.clone()),
        };
        Duplicates::new(self, indexed, Some(count)).into_audit()
    }
}

impl Audit {
    /// Notes the position on a line. If it or another of its class came before, gives the line on
    /// which it first did. A position outside the space is an [`ErrorKind::Position`] error that
    /// names the rule, after which the audit can go on.
    pub fn add(&mut self, position: &Position, line: u64) -> Result<Option<u64>> {
        self.seen.add(position, line)
    }

    /// How many different positions or classes the list has had.
    pub fn distinct(&self) -> u64 {
        self.seen.distinct()
    }

    /// How many it has not had.
    pub fn missing_count(&self) -> BigUint {
        &self.count - self.seen.first_lines.len()
    }

    /// Those that it has not had, with their indices, in order. Each is found when it is asked for.
    /// Where the index of classes passes a limit, they can be counted but not listed.
    pub fn missing(&self) -> impl Iterator<Item = Result<(BigUint, Position)>> {
        let (mut index, mut left) = (BigUint::ZERO, self.missing_count());
        let Duplicates { space, indexed, first_lines, .. } = &self.seen;
        let ranked = indexed.as_ref().unwrap_or(space);
        let mut next_missing = move || loop {
            let found = index.clone();
            index += 1u32;
            let key = match indexed {
                Some(_) => Key::of_index(&found),
                None => Key::of_row(ranked.unrank(found.clone())?.row()),
            };
            if !first_lines.contains_key(&key) {
                return Ok((found.clone(), ranked.unrank(found)?));
            }
        };
        std::iter::from_fn(move || {
            let found: Result<_> = (left != BigUint::ZERO).then(&mut next_missing)?;
            left = if found.is_ok() { &left - 1u32 } else { BigUint::ZERO };
            Some(found)
        })
    }
}

impl std::fmt::Debug for Audit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Audit").field("distinct", &self.distinct()).finish_non_exhaustive()
    }
}
