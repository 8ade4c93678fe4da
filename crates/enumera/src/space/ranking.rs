//! Rank and unrank with positions and indices of any size.

use super::index::Index;
use crate::tables::Tables;
use crate::{BigUint, Error, ErrorKind, Position, Result, Space};

impl Space {
    /// The index of a position or, under a symmetry, of its class. A position outside the space
    /// is refused with the rule that it breaks.
    pub fn rank(&self, position: &Position) -> Result<BigUint> {
        let index = self.index()?;
        self.rank_in(index, position, &mut index.scratch())
    }

    /// The position at an index or, under a symmetry, the representative of the class there.
    ///
    /// ```
    /// let space = enumera::Model::load("chess960")?.space()?;
    /// assert_eq!(space.unrank(440u32)?.to_string(), "RNBQKBNR");
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn unrank(&self, index: impl Into<BigUint>) -> Result<Position> {
        let mut positions = Vec::with_capacity(1);
        self.unrank_many(&[index.into()], &mut positions).map_err(Error::alone)?;
        Ok(positions.swap_remove(0))
    }

    /// Appends the index of each position to `indices`. After an error, those before
    /// [`Error::item`] are there.
    pub fn rank_many(&self, positions: &[Position], indices: &mut Vec<BigUint>) -> Result<()> {
        let index = self.index()?;
        let mut values = index.scratch();
        for (item, position) in positions.iter().enumerate() {
            indices.push(
                self.rank_in(index, position, &mut values).map_err(|error| error.at_item(item))?,
            );
        }
        Ok(())
    }

    /// Replaces the contents of `positions` with the position at each index, reusing their memory.
    /// After an error, those before [`Error::item`] are there.
    pub fn unrank_many(&self, indices: &[BigUint], positions: &mut Vec<Position>) -> Result<()> {
        let index = self.index().inspect_err(|_| positions.clear())?;
        let count = &index.tables.count;
        let valid = indices.iter().position(|index| index >= count).unwrap_or(indices.len());
        self.make_room(positions, valid);
        let mut values = index.scratch();
        for (number, position) in indices.iter().zip(positions) {
            index.tables.unrank(number, &mut values);
            index.encoding.decode(&values, &mut position.row);
        }
        indices.get(valid).map_or(Ok(()), |index| Err(out_of_range(index, count).at_item(valid)))
    }

    #[inline]
    fn rank_in(&self, index: &Index, position: &Position, values: &mut [u32]) -> Result<BigUint> {
        let row = self.row_of(position)?;
        let fits = index.encoding.encode(row, values);
        fits.then(|| index.with_representative(values, Tables::rank))
            .flatten()
            .ok_or_else(|| self.refusal(row))
    }
}

#[cold]
pub(super) fn out_of_range(index: &BigUint, count: &BigUint) -> Error {
    // An index may be a megabyte long.
    let index = if index.bits() > count.bits() + 256 {
        "the index".into()
    } else {
        format!("index {index}")
    };
    let message = if *count == BigUint::ZERO {
        format!("{index} is out of range: the space is empty")
    } else {
        format!("{index} is out of range: the indices are 0 to {}", count - 1u32)
    };
    Error::new(ErrorKind::Index, message)
}
