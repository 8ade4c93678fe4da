//! Why a command ends early, and the exit code that says so.

use std::fmt::Display;
use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use enumera::front_end::printable_lines;
use enumera::{Error, ErrorKind, Setting};

use crate::{progress, terminal};

pub const BAD_POSITION: u8 = 1;
pub const WRONG_CALL: u8 = 2;
pub const LIMIT: u8 = 3;
/// What shells report for a program ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;
/// What a panic gives too.
const INTERNAL: u8 = 101;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub struct Failure {
    pub code: u8,
    /// Empty when there is nothing to say.
    pub message: String,
    /// The rule that the library blamed.
    pub rule: Option<String>,
}

impl Failure {
    pub fn new(code: u8, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), rule: None }
    }

    pub fn wrong_call(message: impl Into<String>) -> Self {
        Self::new(WRONG_CALL, message)
    }

    pub fn quiet(code: u8) -> Self {
        Self::new(code, "")
    }

    /// A reader that has seen enough is no error.
    pub fn writing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::quiet(0),
            _ => Self::wrong_call(format!("cannot write the output: {error}")),
        }
    }

    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Prints the message and gives the exit code.
    pub fn report(self) -> u8 {
        if !self.message.is_empty() {
            labelled("error", AnsiColor::Red, self.message.trim_end());
        }
        self.code
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error.kind() {
            ErrorKind::Position | ErrorKind::Index => BAD_POSITION,
            ErrorKind::Limit => LIMIT,
            ErrorKind::Interrupted => INTERRUPTED,
            ErrorKind::Internal => INTERNAL,
            _ => WRONG_CALL,
        };
        let option = match error.setting() {
            Some(Setting::MaxMemory) => "\nThe limit is set with --max-memory.",
            Some(Setting::Timeout) => "\nThe limit is set with --timeout.",
            Some(Setting::Depth) => "\nAdd --depth N, for the results within N moves.",
            Some(Setting::Error) => "\nThe error is set with --error, and --exact gives fractions.",
            Some(Setting::Where) => "\nUse --rule or --by in the place of --where.",
            Some(Setting::Positions) => {
                "\nUse `enumera playtest` with --by or --visits for the first, or add --positions for the second."
            }
            Some(Setting::Force) => "\nTo replace it, add --force.",
            Some(Setting::UpTo) => "\nThe symmetries are chosen with --up-to.",
            Some(Setting::UpToPreserved) => "\nFor that, use --up-to preserved.",
            Some(Setting::Format) => "\nThe format is chosen with --format.",
            Some(Setting::Column) => "\nThe column of a table is chosen with --column.",
            Some(Setting::BestPlan) => "\nLeave out --best-plan.",
            Some(Setting::DeckSize) => "\nThe size is given with --size N.",
            _ => "",
        };
        let option = match error.alternative() {
            Some(Setting::BestPlan) => &format!(
                "{option}\nWhat can be counted can mostly be ranked and sampled with --best-plan."
            ),
            _ => option,
        };
        Self { code, message: format!("{error}{option}"), rule: error.rule().map(str::to_owned) }
    }
}

/// A line on standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub fn note(message: impl Display) {
    write_line("", message);
}

/// Tells of something that is allowed but probably not meant.
pub fn warn(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, message);
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let is_coloured = terminal::wants_colour(&io::stderr());
    let style = if is_coloured { colour.on_default().bold() } else { Style::new() };
    write_line(&format!("{style}{label}:{style:#} "), message);
}

/// Only the opening may have escape codes: the message may hold users' text.
fn write_line(opening: &str, message: impl Display) {
    progress::clear();
    let line = format!("{opening}{}\n", printable_lines(&message.to_string()));
    let _ = io::stderr().write_all(line.as_bytes());
}
