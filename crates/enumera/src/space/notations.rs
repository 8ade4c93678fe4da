//! A space's positions as text.

use crate::{Format, Notation, Position, Result, Space};

impl Space {
    /// The reader and writer for a format, or an error that says why the format cannot express
    /// this model.
    pub fn notation(&self, format: Format) -> Result<Notation> {
        Ok(Notation::new(&self.definition().schema, format)?.under(&self.0.evaluator))
    }

    /// Reads one position, without judging it by the rules.
    pub fn parse(&self, text: &str, format: Format) -> Result<Position> {
        Notation::recent(&self.definition().schema, format)?.under(&self.0.evaluator).read(text)
    }
}
