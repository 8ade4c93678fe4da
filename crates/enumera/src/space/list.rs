//! Every position in index order.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use enumera_index::{Cursor, Index};

use crate::model::position::PositionParts;
use crate::{BigUint, Error, ErrorKind, Position, Result, Space};

/// Positions in index order, in constant memory. See [`Space::list`].
pub struct Positions {
    index: Arc<Index>,
    position: Position,
    /// Stands at the first position until that has been given.
    cursor: Option<Cursor>,
    has_started: bool,
    /// How many are left is `left + more`, so that counting down is a machine subtraction.
    left: u64,
    more: BigUint,
}

impl Space {
    /// The positions, or representatives, with indices in `range`. Stepping to the next one is
    /// several times cheaper than unranking it. A range that passes the count is an error.
    ///
    /// ```
    /// let space = enumera::Model::load("queens")?.space()?;
    /// assert_eq!(space.list(..)?.count(), 92);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn list(&self, range: impl RangeBounds<BigUint>) -> Result<Positions> {
        let index = self.index()?.clone();
        let count = &index.tables.count;
        let start = match range.start_bound() {
            Bound::Included(start) => start.clone(),
            Bound::Excluded(before) => before + 1u32,
            Bound::Unbounded => BigUint::ZERO,
        };
        let end = match range.end_bound() {
            Bound::Included(last) => last + 1u32,
            Bound::Excluded(end) => end.clone(),
            Bound::Unbounded => count.clone(),
        };
        if start > *count || end > *count {
            let message = format!("the range from {start} to {end} passes the count, {count}");
            return Err(Error::new(ErrorKind::Index, message));
        }
        let mut position = self.blank();
        let cursor = (start < end).then(|| Cursor::new(&index.tables, &start));
        cursor
            .iter()
            .for_each(|cursor| index.encoding.decode(&cursor.values, position.parts_mut().1));
        let more = if start < end { end - start } else { BigUint::ZERO };
        Ok(Positions { index, position, cursor, has_started: false, left: 0, more })
    }
}

impl Positions {
    /// Like [`next`](Iterator::next), but lends the position instead of allocating one.
    #[inline]
    pub fn advance(&mut self) -> Option<&Position> {
        if self.left == 0 {
            self.left = u64::try_from(&self.more).unwrap_or(u64::MAX);
            self.more -= self.left;
        }
        self.left = self.left.checked_sub(1)?;
        let cursor = self.cursor.as_mut()?;
        if std::mem::replace(&mut self.has_started, true) {
            cursor.advance(&self.index.tables);
            let (encoding, row) = (&self.index.encoding, self.position.parts_mut().1);
            if encoding.anchors.is_some() {
                encoding.decode(&cursor.values, row);
            } else {
                for &(site, old) in &cursor.changes {
                    encoding.update(site, old, &cursor.values, row);
                }
            }
        }
        Some(&self.position)
    }
}

impl Iterator for Positions {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        self.advance().cloned()
    }
}

impl fmt::Debug for Positions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Positions").field("left", &(&self.more + self.left)).finish_non_exhaustive()
    }
}
