//! Positions as lines of text, in and out.

use std::fmt;
use std::io::BufRead;
use std::str::FromStr;

use crate::{BigUint, Error, Position, Result, Space};

/// A way to write a position on one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Short, and suits every model.
    #[default]
    Text,
    /// One object.
    Json,
    /// Six fields.
    Fen,
    /// Four fields.
    Epd,
    /// Shogi.
    Sfen,
    /// Bridge.
    Pbn,
}
impl FromStr for Format {
    type Err = Error;
    fn from_str(_name: &str) -> Result<Format> { todo!() }
}
impl fmt::Display for Format {
    fn fmt(&self, _f: &mut fmt::Formatter<'_>) -> fmt::Result { todo!() }
}

/// Reads and writes one model's positions in one format. Cheap to clone, `Send + Sync`.
#[derive(Clone, Debug)]
pub struct Notation {}
impl Notation {
    /// The format.
    pub fn format(&self) -> Format { todo!() }
    /// Reads a position.
    pub fn read(&self, _text: &str) -> Result<Position> { todo!() }
    /// Reads without allocating.
    pub fn read_into(&self, _text: &str, _position: &mut Position) -> Result<()> { todo!() }
    /// Appends, with no line end. On an error `out` is as it was.
    pub fn write(&self, _position: &Position, _out: &mut String) -> Result<()> { todo!() }
    /// Whether a line of a list holds no position.
    pub fn is_blank(&self, _line: &str) -> bool { todo!() }
    /// A `LineReader` for a list of positions, which also empties PBN's many-line commentary.
    pub fn lines<R: BufRead>(&self, input: R) -> LineReader<R> { LineReader::new(input) }
}

impl Space {
    /// A `Model` error if the format cannot express the model.
    pub fn notation(&self, _format: Format) -> Result<Notation> { todo!() }
    /// Reads one position.
    pub fn parse(&self, _text: &str, _format: Format) -> Result<Position> { todo!() }
    /// Shuffle-chess start positions.
    pub fn start_positions(&self, _double: bool) -> Result<StartPositions> { todo!() }
}
impl Position {
    /// Writes one position.
    pub fn to_notation(&self, _format: Format) -> Result<String> { todo!() }
    /// For a terminal; every line ends in a newline.
    pub fn diagram(&self) -> String { todo!() }
    /// A picture.
    pub fn svg(&self) -> String { todo!() }
}
impl fmt::Display for Position {
    fn fmt(&self, _f: &mut fmt::Formatter<'_>) -> fmt::Result { todo!() }
}
impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { self.row.fmt(f) }
}
/// Many pictures on one page.
pub fn svg_sheet(_positions: &[Position]) -> String { todo!() }

/// The lines of a list. For positions, get one from `Notation::lines`.
pub struct LineReader<R>(R);
impl<R: BufRead> LineReader<R> {
    /// For a list of indices.
    pub fn new(input: R) -> Self { Self(input) }
    /// The next line's number, from 1, and its trimmed text. Blank lines come too; `#` comments
    /// come as empty lines. An error does not name its line: see `line_number`.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> { todo!() }
    /// The number of the line last read or refused.
    pub fn line_number(&self) -> u64 { todo!() }
    /// Whether `next_line` can answer without waiting for input.
    pub fn is_ready(&self) -> bool { todo!() }
}
/// An index as people type it.
pub fn parse_index(_text: &str) -> Result<BigUint> { todo!() }

/// Whole start positions. `Send + Sync`.
#[derive(Clone)]
pub struct StartPositions {}
impl StartPositions {
    /// How many ids there are.
    pub fn count(&self) -> BigUint { todo!() }
    /// X-FEN or Shredder.
    pub fn fen(&self, _id: &BigUint, _shredder: bool) -> Result<String> { todo!() }
    /// A uniform id.
    pub fn sample_id(&self, _seed: u64, _number: u64) -> Result<BigUint> { todo!() }
}
