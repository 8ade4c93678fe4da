//! Pictures.
use crate::Position;
impl Position {
    /// For a terminal; every line ends in a newline.
    pub fn diagram(&self) -> String { todo!() }
    /// A picture.
    pub fn svg(&self) -> String { todo!() }
}
/// Many pictures on one page.
pub fn svg_sheet(_positions: &[Position]) -> String { todo!() }
