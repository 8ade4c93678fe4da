//! The repeats in a list of positions. That needs neither the count nor the index of the space.

use std::collections::hash_map::Entry;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::budget::{Budget, unless_too_large};
use crate::base::limits::Effort;
use crate::model::position::PositionParts;
use crate::model::schema::Slot;
use crate::{BigUint, Position, Result, Space};

/// The search for missing positions starts from this many of the list, and makes this many tries.
const MOST_STARTS: usize = 64;
const MOST_TRIES: usize = 30_000;

/// What stands for a position or its class.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Index(u64),
    /// A larger index, or the representative's row where there is no index.
    Bytes(Box<[u8]>),
}

impl Key {
    pub fn of_index(index: &BigUint) -> Key {
        u64::try_from(index).map_or_else(|_| Key::Bytes(index.to_bytes_le().into()), Key::Index)
    }

    pub fn of_row(row: &[i64]) -> Key {
        let mut bytes = Vec::with_capacity(row.len());
        for value in row {
            match u8::try_from(*value) {
                Ok(small) if small != u8::MAX => bytes.push(small),
                _ => bytes.extend([u8::MAX].into_iter().chain(value.to_le_bytes())),
            }
        }
        Key::Bytes(bytes.into())
    }
}

/// The positions, or classes, that a list has had so far.
#[derive(Clone)]
pub struct Duplicates {
    pub(super) space: Space,
    /// The same space with its index, if the keys are indices.
    pub(super) indexed: Option<Space>,
    pub(super) count: Option<BigUint>,
    pub(super) first_lines: FxHashMap<Key, u64>,
    /// Positions with rights that the model cannot hold. No symmetry is known to keep those.
    with_rights: FxHashMap<Key, u64>,
    /// The keys in `first_lines` that only such positions have had.
    only_with_rights: FxHashSet<Key>,
    key_bytes: usize,
    /// The memory that is known to be within the limits.
    allowed_bytes: usize,
    starts: Vec<Position>,
}

impl Space {
    /// Starts to look for the repeats in a list. Unlike [`audit`](Self::audit), this is quick even
    /// where the space cannot be counted.
    ///
    /// ```
    /// let space = enumera::Model::built_in("chess960")?.space()?;
    /// let mut seen = space.duplicates()?;
    /// assert_eq!(seen.add(&space.unrank(440u32)?, 1)?, None);
    /// assert_eq!(seen.add(&space.unrank(440u32)?, 2)?, Some(1));
    /// assert_eq!(seen.into_audit()?.missing_count(), 959u32.into());
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn duplicates(&self) -> Result<Duplicates> {
        let mut model = self.model().clone();
        (model.limits, model.expected) = (model.limits.within(Effort::BRIEF), None);
        let counted = unless_too_large(model.space().and_then(|it| Ok((it.count()?, it))))?;
        let (count, brief) = counted.unzip();
        let indexed = brief.filter(|space| space.unrank(0u32).is_ok());
        Ok(Duplicates::new(self, indexed, count))
    }
}

impl Duplicates {
    pub(super) fn new(space: &Space, indexed: Option<Space>, count: Option<BigUint>) -> Duplicates {
        let (first_lines, with_rights, only_with_rights, key_bytes, allowed_bytes, starts) =
            Default::default();
        Duplicates {
            space: space.clone(),
            indexed,
            count,
            first_lines,
            with_rights,
            only_with_rights,
            key_bytes,
            allowed_bytes,
            starts,
        }
    }

    fn key(&self, position: &Position) -> Result<Key> {
        Ok(match &self.indexed {
            Some(space) => Key::of_index(&space.rank(position)?),
            None => {
                let without_rights =
                    Position::new(position.shared_schema(), position.row().to_vec());
                Key::of_row(self.space.canonical(&without_rights)?.position.row())
            }
        })
    }

    /// Notes the position on a line. If it or another of its class came before, gives the line on
    /// which it first did. A position outside the space is an [`ErrorKind::Position`] error that
    /// names the rule, after which the list can go on.
    pub fn add(&mut self, position: &Position, line: u64) -> Result<Option<u64>> {
        let key = self.key(position)?;
        let exact = position.unheld_rights().map(|rights| {
            Key::of_row(&Vec::from_iter(
                position.row().iter().copied().chain(rights.bytes().map(i64::from)),
            ))
        });
        let first = match &exact {
            Some(exact) => self.with_rights.get(exact),
            None => self.first_lines.get(&key).filter(|_| !self.only_with_rights.contains(&key)),
        };
        if let Some(&first) = first {
            return Ok(Some(first));
        }
        let distinct =
            self.first_lines.len() + self.with_rights.len() + self.only_with_rights.len();
        let size = |key: &Key| if let Key::Bytes(bytes) = key { 16 + bytes.len() } else { 0 };
        let key_bytes =
            self.key_bytes + size(&key) + exact.as_ref().map_or(0, |it| size(it) + size(&key));
        // While a table grows, it has room for three and a half times its entries.
        let bytes = key_bytes + (distinct + 1) * (size_of::<(Key, u64)>() + 1) * 7 / 2;
        if bytes > self.allowed_bytes {
            let limits = self.space.model().limits.clone().without_timeout();
            let more = bytes + bytes / 32;
            Budget::new(&limits).check(more).map_err(|error| {
                error.continued(&format!(" by remembering more than {distinct} positions"))
            })?;
            self.allowed_bytes = more;
        }
        if let Some(exact) = exact {
            self.with_rights.insert(exact, line);
            if let Entry::Vacant(entry) = self.first_lines.entry(key) {
                self.only_with_rights.insert(entry.key().clone());
                entry.insert(line);
            }
        } else {
            self.only_with_rights.remove(&key);
            self.first_lines.insert(key, line);
        }
        self.key_bytes = key_bytes;
        if self.starts.len() < MOST_STARTS {
            self.starts.push(position.clone());
        }
        Ok(None)
    }

    /// How many different positions or classes the list has had. Positions that differ in
    /// [rights that the model cannot hold](Position::unheld_rights) are different.
    pub fn distinct(&self) -> u64 {
        (self.first_lines.len() + self.with_rights.len() - self.only_with_rights.len()) as u64
    }

    /// Whether the space was quick to count.
    #[doc(hidden)]
    pub fn is_counted(&self) -> bool {
        self.count.is_some()
    }

    /// Whether small changes to the list's positions soon give more than `most` that it lacks.
    #[doc(hidden)]
    pub fn plainly_lacks_more_than(&self, most: u64) -> bool {
        let (mut known, mut lacking) = (self.starts.clone(), FxHashSet::default());
        let mut dice = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..if known.is_empty() { 0 } else { MOST_TRIES } {
            let mut position = known[dice.next_u32() as usize % known.len()].clone();
            change_a_little(&mut position, &mut dice);
            let Ok(key) = self.key(&position) else { continue };
            if !self.first_lines.contains_key(&key) && lacking.insert(key) {
                if lacking.len() as u64 > most {
                    return true;
                }
                known.extend((known.len() < 4 * MOST_STARTS).then_some(position));
            }
        }
        false
    }
}

/// Exchanges what two cells hold, or a piece each between two piles, or the value of a var.
fn change_a_little(position: &mut Position, dice: &mut ChaCha8Rng) {
    let (schema, row) = position.parts_mut();
    let mut below = |end: usize| dice.next_u32() as usize % end.max(1);
    let (cells, column) = (schema.cells.len(), below(row.len()));
    if column < cells {
        row.swap(column, below(cells));
    } else if let Some(var) = column.checked_sub(schema.var_column(0)).filter(|_| !row.is_empty()) {
        let range = schema.var_range(var);
        row[column] = range.start().saturating_add(below(4) as i64).min(*range.end());
    } else {
        let held = Vec::from_iter((0..schema.slots.len()).filter(|slot| row[cells + slot] > 0));
        let mut pick =
            || held.get(below(held.len())).map(|&slot| (cells + slot, schema.slots[slot]));
        let (Some((from, one)), Some((other_from, other))) = (pick(), pick()) else { return };
        let column = |to: Slot, of: Slot| schema.slot_column(to.pile, of.piece);
        if let (Some(to), Some(other_to)) = (column(other, one), column(one, other)) {
            for (column, change) in [(to, 1), (other_to, 1), (from, -1), (other_from, -1)] {
                row[column] = row[column].saturating_add(change);
            }
        }
    }
}

impl std::fmt::Debug for Duplicates {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Duplicates").field("distinct", &self.distinct()).finish_non_exhaustive()
    }
}
