//! A space's positions as text.

use crate::picture::drawn_board_as_text;
use crate::{Format, Notation, Position, Result, Space};

impl Space {
    /// The reader and writer for a format, or an error that says why the format cannot express
    /// this model.
    pub fn notation(&self, format: Format) -> Result<Notation> {
        Ok(self.reading(Notation::new(&self.definition().schema, format)?))
    }

    /// Reads one position, without judging it by the rules.
    pub fn parse(&self, text: &str, format: Format) -> Result<Position> {
        self.reading(Notation::recent(&self.definition().schema, format)?).read(text)
    }

    /// Reads the `text` that a model, a file or a link has stored.
    #[doc(hidden)]
    pub fn parse_stored(&self, text: &str) -> Result<Position> {
        self.reading(Notation::of_stored(&self.definition().schema)?).read(text)
    }

    fn reading(&self, notation: Notation) -> Notation {
        notation.under(&self.0.evaluator).or_drawn(drawn_board_as_text)
    }
}
