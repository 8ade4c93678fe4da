//! Why a request has no answer, in the parts that the page shows.

use std::fmt::Display;

use enumera::{Error, ErrorKind, Setting};
use serde::Serialize;

pub type Reply = Result<serde_json::Value, Failure>;

#[derive(Default, Serialize)]
pub struct Failure {
    message: String,
    help: Option<String>,
    /// Whether a machine with more memory might answer.
    too_large: bool,
    /// Whether the part of the group that keeps the space would do.
    wants_preserved: bool,
    /// Whether the size of a deck would settle it.
    wants_size: bool,
    /// The expression that has the mistake, unless the model has.
    argument: Option<String>,
    /// Bytes of that text.
    bytes: Option<[usize; 2]>,
}

impl Failure {
    pub fn mistake(message: impl Display) -> Failure {
        Failure { message: message.to_string(), ..Failure::default() }
    }

    pub fn too_large(message: impl Display) -> Failure {
        Failure { too_large: true, ..Failure::mistake(message) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let plain = Failure {
            too_large: error.kind() == ErrorKind::Limit
                && error.setting() == Some(Setting::MaxMemory),
            wants_preserved: error.setting() == Some(Setting::UpToPreserved),
            wants_size: error.setting() == Some(Setting::DeckSize),
            ..Failure::mistake(&error)
        };
        let Some(diagnosis) = error.diagnosis().cloned() else { return plain };
        Failure {
            message: diagnosis.title,
            help: diagnosis.help,
            argument: diagnosis.argument,
            bytes: diagnosis.bytes.map(|bytes| [bytes.start, bytes.end]),
            ..plain
        }
    }
}
