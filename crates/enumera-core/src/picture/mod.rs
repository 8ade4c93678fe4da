//! Positions drawn for people: a diagram for the terminal, and SVG.
//!
//! Both start from the same two decisions, made once for a schema: what each piece looks like
//! (`faces`) and where each cell goes (`layout`). Pictures may improve between releases.
//!
//! An SVG is built from the inside out. `tokens` draws each piece, `panel` sets them on an empty
//! board with the piles and vars below, and `sheet` arranges the panels with a legend. Each part is
//! a `Canvas`, a fragment with a size, and that is also where users' text is escaped. A graph whose
//! cells have no coordinates is laid out by stress majorization.

mod canvas;
mod clues;
mod empty_board;
mod faces;
mod file;
mod graph;
mod heatmap;
mod labels;
mod layout;
mod outline;
mod palette;
mod panel;
mod reading;
mod sheet;
mod targets;
mod terminal;
mod text_grid;
mod tokens;

use crate::Position;
pub use file::open_svg;
pub use heatmap::Heatmap;
pub use reading::drawn_board_as_text;

impl Position {
    /// A diagram in plain text, for a terminal. Every line ends in a newline.
    pub fn diagram(&self) -> String {
        terminal::diagram(self)
    }

    /// A picture, as a whole SVG document.
    pub fn svg(&self) -> String {
        svg_sheet(std::slice::from_ref(self))
    }
}

/// Pictures of many positions in rows, as one SVG document. They may be of several models.
pub fn svg_sheet(positions: &[Position]) -> String {
    sheet::draw(positions)
}
