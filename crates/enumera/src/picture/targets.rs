//! Where the cells are in a picture, so that a page can make them clickable.

use super::empty_board::{self, SQUARE};
use super::sheet::MARGIN;
use crate::Schema;

impl Schema {
    /// The middle of each cell in [`Position::svg`](crate::Position::svg), and the width of a cell.
    #[doc(hidden)]
    pub fn cell_targets(&self) -> (Vec<(f64, f64)>, f64) {
        let (_, middles) = empty_board::draw(self, false);
        (middles.into_iter().map(|(x, y)| (x + MARGIN, y + MARGIN)).collect(), SQUARE)
    }
}
