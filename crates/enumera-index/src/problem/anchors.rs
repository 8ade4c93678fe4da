//! Shaped pieces as sites, where no symmetry is in play.
//!
//! A piece is decided at its *anchor*, the first of its cells in the scan. Its other cells have the
//! value 0, as vacant ones do, so that positions which leave the same gaps share a state.

/// Each cell that a piece fills, its anchor first, and the row's number there.
type FilledCells = Box<[(usize, u32)]>;

#[derive(Debug)]
pub struct Anchors {
    pub scan: usize,
    /// The site value for each number that a row's cell can hold, if there is one.
    pub site_values: Vec<Option<u32>>,
    /// By cell and site value. Empty for 0, and where the value is not allowed.
    pub fillings: Vec<Vec<FilledCells>>,
}

impl Anchors {
    /// Turns a row's cells into site values. False unless they make whole pieces, each in its zone.
    pub fn shorten(&self, cells: &mut [u32]) -> bool {
        let value = |number: u32| *self.site_values.get(number as usize)?;
        let (mut filled, mut occupied) = (0, 0);
        for (fillings, &number) in self.fillings.iter().zip(&*cells) {
            let Some(value) = value(number) else { return false };
            let filling = &fillings[value as usize];
            if filling.iter().any(|&(cell, number)| cells[cell] != number) {
                return false;
            }
            (filled, occupied) = (filled + filling.len(), occupied + usize::from(number != 0));
        }
        cells.iter_mut().for_each(|cell| *cell = value(*cell).unwrap_or(0));
        filled == occupied
    }

    /// Each occupied cell of the row, in no particular order, with its number.
    pub fn spread<'a>(&'a self, values: &'a [u32]) -> impl Iterator<Item = (usize, u32)> + 'a {
        let fillings = self.fillings.iter().zip(values);
        fillings.flat_map(|(fillings, &value)| fillings[value as usize].iter().copied())
    }
}
