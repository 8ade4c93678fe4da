//! Positions as lines of text, in and out.
//!
//! Each format is a [`Codec`]: tables worked out once from the schema, so that a line costs no
//! search and, if it is tidy and not JSON, no allocation. The formats share their parts: how a piece is
//! spelled, the ranks of a board, and a pocket. docs/notations.md has the grammars.
//!
//! A file passes through three stages, in bounded memory: `decoding` turns bytes into text, `lines`
//! cuts that into items (lines, the cells of a column, the items of a JSON array or the deals of a
//! PBN file), and a `Normaliser` tidies each item before a codec reads it into a row. Reading checks
//! only that the row is well formed. Whether it keeps the rules is for the space to judge.

mod board;
mod castling;
mod clues;
mod decoding;
mod fen;
mod format;
mod index;
mod json;
mod json_list;
mod json_tree;
mod lines;
mod lookup;
mod normaliser;
mod pbn;
mod pbn_export;
mod pbn_file;
mod pile_list;
mod pocket;
mod rights;
mod run_of_pieces;
mod sfen;
mod shapes;
mod size;
mod small_board;
mod spelling;
mod start_position;
mod table;
mod text;
mod unheld;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::{self, Write};
use std::io::BufRead;
use std::sync::Arc;

use crate::model::evaluate::Evaluator;
use crate::model::position::PositionParts;
use crate::{Error, ErrorKind, Position, Result, Schema};
pub use clues::{ClueNotation, Clues};
pub use fen::without_command;
pub use format::Format;
pub use index::parse_index;
pub use json::is_exact_in_json;
pub use lines::LineReader;
use normaliser::Normaliser;
pub use pbn_export::{pbn_file, pbn_game};
pub use pile_list::listing_order;
pub use shapes::whole_pieces;
pub use size::parse_size;
pub use spelling::Spelling;
pub use start_position::{BackRanks, as_in_model};
pub use unheld::carry_rights;

/// The most bytes in a line.
const MAX_LINE: usize = 1 << 20;

const MOVES_NEED_PLAY: &str = "moves are not played here; give the position that they lead to";

/// One format for one schema.
trait Codec: Send + Sync {
    /// Reads a trimmed line into a row that is blank.
    fn read(&self, schema: &Schema, text: &str, row: &mut [i64]) -> Result<()>;
    fn write(&self, schema: &Schema, row: &[i64], out: &mut String) -> Result<()>;

    fn takes_for_fen(&self, _text: &str) -> bool {
        false
    }
}

/// What the reader of a file has found and not yet handed on.
#[derive(Default)]
struct Found {
    /// The text of positions, each with its line.
    items: VecDeque<(u64, Result<String>)>,
    warnings: Vec<String>,
}

impl Found {
    fn warn(&mut self, line: u64, place: &str) {
        self.note(line, &format!("a deal is passed over, as it is in {place}"));
    }

    fn note(&mut self, line: u64, warning: &str) {
        // A caller need not take them.
        if self.warnings.len() < 1000 {
            self.warnings.push(format!("line {line}: {warning}"));
        }
    }
}

/// Why a format cannot express a model.
type Unsupported = String;

/// Reads and writes one model's positions in one format. Cheap to clone, `Send + Sync`.
///
/// ```
/// use enumera::{Format, Model};
///
/// let space = Model::built_in("tinyhouse")?.space()?;
/// let fen = space.notation(Format::Fen)?;
/// let position = fen.read("k3/4/4/K3/Ww b")?;
/// let mut line = String::new();
/// fen.write(&position, &mut line)?;
/// assert_eq!(line, "k3/4/4/K3[Ww] b - - 0 1");
/// # Ok::<(), enumera::Error>(())
/// ```
#[derive(Clone)]
pub struct Notation {
    format: Format,
    blank: Arc<Position>,
    codec: Arc<dyn Codec>,
    /// Reads the lines that are JSON objects, if that was asked for.
    json: Option<Arc<dyn Codec>>,
    drawn: Option<fn(&Position, &str) -> Option<String>>,
    normaliser: Normaliser,
    /// Only where the model has an en passant var, which the rules may have to clear.
    rules: Option<Evaluator>,
}

impl Notation {
    #[doc(hidden)]
    pub fn new(schema: &Arc<Schema>, format: Format) -> Result<Notation> {
        let codec = Self::codec(schema, format).map_err(|obstacle| {
            let name = format.title();
            let message = format!("{name} cannot express this model: {obstacle}; use text or json");
            Error::new(ErrorKind::Model, message)
        })?;
        let (blank, normaliser) =
            (Arc::new(Position::blank(schema)), Normaliser::new(schema, format));
        Ok(Notation { format, blank, codec, json: None, drawn: None, normaliser, rules: None })
    }

    /// Lets reading consult the rules of a space.
    #[doc(hidden)]
    pub fn under(self, rules: &Evaluator) -> Notation {
        Notation { rules: self.schema().fen.en_passant.map(|_| rules.clone()), ..self }
    }

    /// Also reads the lines that are JSON objects, which no other format has.
    #[doc(hidden)]
    #[must_use]
    pub fn or_json(self) -> Notation {
        Notation { json: Some(Arc::new(json::Json::new(self.schema()))), ..self }
    }

    /// Lets `text` fall back on another way to write a board, which gives the usual one.
    #[doc(hidden)]
    #[must_use]
    pub fn or_drawn(self, as_text: fn(&Position, &str) -> Option<String>) -> Notation {
        Notation { drawn: Some(as_text).filter(|_| self.format == Format::Text), ..self }
    }

    /// The `text` of a model's own `start` and of stored positions, where `w` is always the first
    /// player and `b` the second, whatever their names.
    #[doc(hidden)]
    pub fn of_stored(schema: &Arc<Schema>) -> Result<Notation> {
        let text = Notation::recent(schema, Format::Text)?;
        Ok(Notation { codec: Self::text_codec(schema, fen::Style::Stored), ..text })
    }

    fn text_codec(schema: &Schema, style: fen::Style) -> Arc<dyn Codec> {
        match fen::Fen::new(schema, style) {
            Ok(fen) if !fen.has_ties() => Arc::new(fen),
            fen => Arc::new(text::Text::new(schema, fen.ok())),
        }
    }

    fn codec(schema: &Schema, format: Format) -> Result<Arc<dyn Codec>, Unsupported> {
        Ok(match format {
            Format::Text => Self::text_codec(schema, fen::Style::Text),
            Format::Json => Arc::new(json::Json::new(schema)),
            Format::Fen => Arc::new(fen::Fen::new(schema, fen::Style::Fen)?),
            Format::Epd => Arc::new(fen::Fen::new(schema, fen::Style::Epd)?),
            Format::Sfen => Arc::new(sfen::Sfen::new(schema)?),
            Format::Pbn => Arc::new(pbn::Pbn::new(schema)?),
        })
    }

    /// Like `new`, but keeps the last few that this thread made, so that printing positions one
    /// by one does not build the tables each time.
    #[doc(hidden)]
    pub fn recent(schema: &Arc<Schema>, format: Format) -> Result<Notation> {
        const KEPT: usize = 4;
        thread_local!(static RECENT: RefCell<Vec<Notation>> = const { RefCell::new(Vec::new()) });
        let find_or_make = |recent: &RefCell<Vec<Notation>>| {
            let mut recent = recent.borrow_mut();
            let fits = |it: &&Notation| it.format == format && Arc::ptr_eq(it.schema(), schema);
            if let Some(notation) = recent.iter().find(fits) {
                return Ok(notation.clone());
            }
            let notation = Notation::new(schema, format)?;
            recent.truncate(KEPT - 1);
            recent.insert(0, notation.clone());
            Ok(notation)
        };
        RECENT.try_with(find_or_make).unwrap_or_else(|_| Notation::new(schema, format))
    }

    fn schema(&self) -> &Arc<Schema> {
        &self.blank.schema
    }

    /// The format that this reads and writes.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Reads a position. It may break rules: [`Space::check`] and [`Space::rank`] judge those.
    pub fn read(&self, text: &str) -> Result<Position> {
        let mut position = Position::clone(&self.blank);
        self.read_into(text, &mut position)?;
        Ok(position)
    }

    /// Like [`read`](Self::read), in the memory of another position. After an error that holds
    /// whatever part was read.
    pub fn read_into(&self, text: &str, position: &mut Position) -> Result<()> {
        if text.len() > MAX_LINE {
            return Err(line_too_long());
        }
        let text = &*self.normaliser.tidy(text);
        if text.is_empty() {
            return Err(unreadable("expected a position, but the text is empty"));
        }
        if !Arc::ptr_eq(&position.schema, self.schema()) {
            position.schema = Arc::clone(self.schema());
        }
        position.parts_mut().1.clone_from(&self.blank.row);
        if let Some(json) = self.json.as_ref().filter(|_| json_list::is_object(text)) {
            return json.read(self.schema(), text, &mut position.row);
        }
        let Err(error) = self.read_tidy(text, position) else { return Ok(()) };
        match self.drawn.and_then(|as_text| as_text(&self.blank, text)) {
            Some(text) => {
                position.row.clone_from(&self.blank.row);
                self.read_tidy(&text, position)
            }
            None => Err(normaliser::with_likelier_cause(self.format, text, error)),
        }
    }

    fn read_tidy(&self, text: &str, position: &mut Position) -> Result<()> {
        self.codec.read(self.schema(), text, &mut position.row)?;
        if self.codec.takes_for_fen(text) {
            if let Some(rules) = &self.rules {
                rights::drop_idle_en_passant(self.schema(), rules, &mut position.row);
            }
            position.unheld_rights = unheld::unheld_rights(self.schema(), text).map(Arc::new);
        }
        Ok(())
    }

    /// Appends a position to `out`, with no line end. A position that the format cannot hold is
    /// an error, which leaves `out` as it was.
    pub fn write(&self, position: &Position, out: &mut String) -> Result<()> {
        if position.schema != *self.schema() {
            return Err(Error::new(ErrorKind::Model, "the position belongs to another model"));
        }
        let start = out.len();
        self.codec.write(self.schema(), &position.row, out).inspect_err(|_| out.truncate(start))?;
        if let (Some(unheld), Format::Fen | Format::Epd) = (&position.unheld_rights, self.format) {
            let line = out.split_off(start);
            let mut fields = Vec::from_iter(line.split(' '));
            for (field, unheld) in fields[2..].iter_mut().zip(&**unheld).filter(|it| it.1 != "-") {
                *field = unheld;
            }
            out.push_str(&fields.join(" "));
        }
        Ok(())
    }

    /// Whether a line of a list holds no position: it is empty or a comment or, in PBN, it is
    /// another tag, a comment, or a line of the auction, the play or a table.
    pub fn is_blank(&self, line: &str) -> bool {
        let line = trim(line);
        line.is_empty()
            || (self.format != Format::Pbn
                && lines::is_comment(line, self.normaliser.comment_marks))
            || (self.format == Format::Pbn && pbn_file::holds_no_deal(line))
    }

    /// The lines of a list of positions. Unlike [`LineReader::new`] it knows the format, and so
    /// finds the deals in a PBN file. Every line that holds no position comes as an empty one.
    pub fn lines<R: BufRead>(&self, input: R) -> LineReader<R> {
        LineReader::of_format(input, self.format, self.normaliser.comment_marks)
    }
}

impl fmt::Debug for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Notation").field("format", &self.format).finish_non_exhaustive()
    }
}

impl Position {
    /// This position as one line in a format.
    pub fn to_notation(&self, format: Format) -> Result<String> {
        let mut line = String::new();
        Notation::recent(&self.schema, format)?.write(self, &mut line)?;
        Ok(line)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_notation(Format::Text).expect("text holds every position"))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Position").field(&self.to_string()).finish()
    }
}

#[cold]
fn unreadable(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Position, message)
}

#[cold]
fn line_too_long() -> Error {
    Error::new(ErrorKind::Limit, "the line is longer than the limit of 1 MiB")
}

/// Drops white space and byte-order marks, which files that were joined have on any line.
fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
}

/// Splits off the digits that `text` starts with, if any. A number past `i64` is an error.
fn take_number(text: &str) -> Result<(Option<i64>, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    if digits.is_empty() {
        return Ok((None, rest));
    }
    let too_large = |_| unreadable(format!("{} is too large", crate::base::names::quoted(digits)));
    Ok((Some(digits.parse().map_err(too_large)?), rest))
}

fn push_number(out: &mut String, number: i64) {
    match number {
        0..=9 => out.push(char::from(b'0' + number as u8)),
        _ => write!(out, "{number}").expect("a string takes any text"),
    }
}
