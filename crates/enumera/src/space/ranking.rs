//! Rank and unrank with positions and indices of any size.

use enumera_index::RankResult;

use crate::base::limbs;
use crate::{BigUint, Error, ErrorKind, Position, Result, Space};

impl Space {
    /// The index of a position or, under a symmetry, of its class. A position outside the space
    /// is refused with the rule that it breaks.
    pub fn rank(&self, position: &Position) -> Result<BigUint> {
        let mut indices = Vec::with_capacity(1);
        self.rank_many(std::slice::from_ref(position), &mut indices).map_err(Error::alone)?;
        Ok(indices.swap_remove(0))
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
        let own = positions.iter().take_while(|position| self.row_of(position).is_ok()).count();
        let start = indices.len();
        if index.tables.limbs() > 1 {
            indices.extend(
                positions[..own].iter().map_while(|position| index.rank_wide(position.row())),
            );
        } else {
            let mut narrow = vec![0; own];
            index.find_rows(|item| positions[item].row(), &mut narrow);
            let ranked = narrow.into_iter().take_while(|&index| index != u64::OUTSIDE);
            indices.extend(ranked.map(BigUint::from));
        }
        let item = indices.len() - start;
        positions.get(item).map_or(Ok(()), |position| {
            Err(self
                .row_of(position)
                .map_or_else(|error| error, |row| self.refusal(row))
                .at_item(item))
        })
    }

    /// Replaces the contents of `positions` with the position at each index, reusing their memory.
    /// After an error, those before [`Error::item`] are there.
    pub fn unrank_many(&self, indices: &[BigUint], positions: &mut Vec<Position>) -> Result<()> {
        let index = self.index().inspect_err(|_| positions.clear())?;
        let (count, limbs) = (&index.tables.count, index.tables.limbs().max(1));
        let valid = indices.iter().position(|index| index >= count).unwrap_or(indices.len());
        self.make_room(positions, valid);
        let mut digits = vec![0; valid * limbs];
        digits.chunks_mut(limbs).zip(indices).for_each(|(own, index)| limbs::from_big(index, own));
        index.unrank_rows(&digits, &mut positions[..]);
        indices.get(valid).map_or(Ok(()), |index| Err(out_of_range(index, count).at_item(valid)))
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
