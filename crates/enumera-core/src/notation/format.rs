//! The formats, by name.

use std::fmt;
use std::str::FromStr;

use crate::base::names::unknown;
use crate::{Error, ErrorKind, Result};

/// A way to write a position on one line. It parses from and displays as its lower-case name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Short, and suits every model: `k3/4/4/K3[Ww] w`, `As Kd | Qh 7c 2d`.
    #[default]
    Text,
    /// One object that names everything. It suits every model.
    Json,
    /// Forsyth-Edwards notation with six fields, for chess and its variants.
    Fen,
    /// The first four fields of FEN.
    Epd,
    /// The shogi form of FEN.
    Sfen,
    /// A bridge deal in Portable Bridge Notation.
    Pbn,
}

impl Format {
    const ALL: [Format; 6] =
        [Format::Text, Format::Json, Format::Fen, Format::Epd, Format::Sfen, Format::Pbn];

    fn name(self) -> &'static str {
        match self {
            Format::Text => "text",
            Format::Json => "json",
            Format::Fen => "fen",
            Format::Epd => "epd",
            Format::Sfen => "sfen",
            Format::Pbn => "pbn",
        }
    }

    pub(super) fn title(self) -> String {
        self.name().to_ascii_uppercase()
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Format> {
        let format = Format::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        format.ok_or_else(|| {
            let names = Format::ALL.into_iter().map(Format::name);
            Error::new(ErrorKind::Model, unknown("format", name, names))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
