//! The one error type of the library.

use super::names::printable_lines;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A position is unreadable or outside the space.
    Position,
    /// An index is out of range, or there is nothing to sample.
    Index,
    /// The model or the call is wrong.
    Model,
    /// A symmetry does not keep the space, or an expression differs within a class.
    Symmetry,
    /// The index is not the one with the expected fingerprint.
    Fingerprint,
    /// A limit on size, memory or time was reached.
    Limit,
    /// The progress callback asked to stop.
    Interrupted,
    /// A fault in Enumera, which is worth a report.
    Internal,
}

/// A choice of the caller's that bears on an error. Messages name no option, since the command line,
/// Rust and Python each spell them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// [`Limits::max_memory`](crate::Limits::max_memory).
    MaxMemory,
    /// [`Limits::timeout`](crate::Limits::timeout).
    Timeout,
    /// [`Model::up_to`](crate::Model::up_to).
    UpTo,
    /// [`Model::up_to`](crate::Model::up_to) with `preserved` would do.
    UpToPreserved,
    /// The [`Format`](crate::Format) of positions.
    Format,
    /// [`LineReader::in_column`](crate::LineReader::in_column).
    Column,
    /// [`Model::best_plan`](crate::Model::best_plan).
    BestPlan,
    /// The size that is given to `DeckList::read`.
    DeckSize,
    /// Forcing would replace the file: `SolveOptions::force`, or `Space::save_over`.
    Force,
    /// The depth of a search, as in `Sampler::select_by_search`.
    Depth,
    /// `SolveOptions::error`, and `SolveOptions::exact`.
    Error,
    /// [`Model::require`](crate::Model::require) in a playtest.
    Where,
    /// `Model::positions` would ask about a position that is drawn at random, and not about play.
    Positions,
}

/// A failure, with a message that names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<ErrorDetails>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct ErrorDetails {
    kind: ErrorKind,
    origin: Origin,
    message: String,
    item: Option<usize>,
    rule: Option<String>,
    setting: Option<Setting>,
    alternative: Option<Setting>,
    diagnosis: Option<Box<Diagnosis>>,
}

/// What has set a limit that was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    Call,
    /// The bound on a quick attempt.
    Effort,
    /// The system, which may have more to give later.
    System,
}

/// The parts of the message about a mistake in a model or an expression, for an editor.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnosis {
    pub title: String,
    pub help: Option<String>,
    /// The expression that has the mistake, unless the model's text has.
    pub argument: Option<String>,
    /// The stretch of that text.
    pub bytes: Option<std::ops::Range<usize>>,
    /// All that may stand there, if that is a fixed set of words.
    pub choices: Vec<String>,
}

impl Error {
    #[cold]
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorDetails {
            kind,
            origin: Origin::Call,
            message: printable_lines(&message.into()),
            item: None,
            rule: None,
            setting: None,
            alternative: None,
            diagnosis: None,
        }))
    }

    /// Two routes to one result have disagreed. Stopping is better than a wrong number.
    #[cold]
    #[doc(hidden)]
    pub fn internal(fault: &str) -> Self {
        let message = format!("internal error: {fault}. Please report this, with the model");
        Self::new(ErrorKind::Internal, message)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "the work was interrupted")
    }

    pub(crate) fn effort_spent() -> Self {
        Self::new(ErrorKind::Limit, "a quick attempt took too long").set_by(Origin::Effort)
    }

    #[doc(hidden)]
    pub fn refused_by_system(message: String) -> Self {
        Self::new(ErrorKind::Limit, message).set_by(Origin::System)
    }

    fn set_by(mut self, origin: Origin) -> Self {
        self.0.origin = origin;
        self
    }

    pub(crate) fn is_effort_spent(&self) -> bool {
        self.0.origin == Origin::Effort
    }

    /// Whether the work was cut short and nothing was wrong, so that what it has proven holds.
    #[doc(hidden)]
    pub fn is_stop(&self) -> bool {
        matches!(self.0.kind, ErrorKind::Limit | ErrorKind::Interrupted)
    }

    /// Whether the same call may succeed another time.
    #[doc(hidden)]
    pub fn is_transient(&self) -> bool {
        self.0.kind == ErrorKind::Interrupted
            || self.0.setting == Some(Setting::Timeout)
            || self.0.origin == Origin::System
    }

    #[doc(hidden)]
    pub fn is_out_of_memory(&self) -> bool {
        self.0.kind == ErrorKind::Limit
            && self.0.setting != Some(Setting::Timeout)
            && !self.is_effort_spent()
    }

    /// Says what running out of memory has prevented, and what still works.
    #[doc(hidden)]
    pub fn within(mut self, failure: &str, advice: &str) -> Self {
        if self.is_out_of_memory() {
            self.0.message = printable_lines(&format!("{failure}: {}.\n{advice}", self.0.message));
        }
        self
    }

    /// The error of a batch of one, as that of a single call.
    #[cold]
    #[doc(hidden)]
    pub fn alone(mut self) -> Self {
        self.0.item = None;
        self
    }

    /// Adds to the message of a limit that was reached; other errors are complete as they are.
    #[doc(hidden)]
    pub fn continued(self, more: &str) -> Self {
        if self.0.kind == ErrorKind::Limit { self.extended(more) } else { self }
    }

    #[doc(hidden)]
    pub fn continued_if_out_of_memory(self, more: &str) -> Self {
        if self.is_out_of_memory() { self.extended(more) } else { self }
    }

    #[doc(hidden)]
    pub fn extended(mut self, more: &str) -> Self {
        self.0.message.push_str(&printable_lines(more));
        self
    }

    #[doc(hidden)]
    pub fn at_item(mut self, item: usize) -> Self {
        self.0.item = Some(item);
        self
    }

    #[doc(hidden)]
    pub fn blaming(mut self, rule: impl Into<String>) -> Self {
        self.0.rule = Some(rule.into());
        self
    }

    #[doc(hidden)]
    pub fn about(mut self, setting: Setting) -> Self {
        self.0.setting = Some(setting);
        self
    }

    #[doc(hidden)]
    pub fn diagnosed(mut self, message: &str, diagnosis: Diagnosis) -> Self {
        self.0.message = printable_lines(message);
        self.0.diagnosis = Some(Box::new(diagnosis));
        self
    }

    #[doc(hidden)]
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.0.diagnosis.as_deref()
    }

    /// The setting to change, if that may help.
    pub fn setting(&self) -> Option<Setting> {
        self.0.setting
    }

    /// Where a limit was reached, a setting with which the work may stay within it.
    pub fn alternative(&self) -> Option<Setting> {
        self.0.alternative
    }

    #[doc(hidden)]
    pub fn or_use(mut self, setting: Setting) -> Self {
        self.0.alternative = (self.0.kind == ErrorKind::Limit).then_some(setting);
        self
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// In a batch call, the first item that failed, from 0. The items before it have their results.
    pub fn item(&self) -> Option<usize> {
        self.0.item
    }

    /// The rule that a position breaks, or that grew the work past a limit: its name, or the text
    /// of a condition added with [`Model::require`](crate::Model::require).
    pub fn rule(&self) -> Option<&str> {
        self.0.rule.as_deref()
    }
}
