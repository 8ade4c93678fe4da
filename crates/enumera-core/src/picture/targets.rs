//! What a page needs beyond the pictures: where to click on a cell, and a picture to show small.

use super::empty_board::{self, SQUARE};
use super::panel::Painter;
use super::sheet::{MARGIN, document};
use crate::Position;
use crate::model::view::Schema;

impl Position {
    /// [`svg`](Self::svg) without its legend.
    #[doc(hidden)]
    pub fn thumbnail(&self) -> String {
        document(&Painter::new(&self.schema).panel(self))
    }
}

impl Schema {
    /// The middle of each cell in [`Position::svg`](crate::Position::svg), and the width of a cell.
    #[doc(hidden)]
    pub fn cell_targets(&self) -> (Vec<(f64, f64)>, f64) {
        let (_, middles) = empty_board::draw(&self.0, false);
        (middles.into_iter().map(|(x, y)| (x + MARGIN, y + MARGIN)).collect(), SQUARE)
    }
}
