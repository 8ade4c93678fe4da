//! Where the cells are in a picture, so that a page can make them clickable.

use super::faces::Faces;
use super::tokens::SQUARE;
use super::{panel, sheet};
use crate::Schema;

impl Schema {
    /// The middle of each cell in [`Position::svg`](crate::Position::svg), and the width of a cell.
    #[doc(hidden)]
    pub fn cell_targets(&self) -> (Vec<(f64, f64)>, f64) {
        let (_, corners) = panel::empty_board(self, Faces::new(self).has_chessmen());
        let inset = sheet::MARGIN + SQUARE / 2.0;
        (corners.into_iter().map(|(x, y)| (x + inset, y + inset)).collect(), SQUARE)
    }
}
