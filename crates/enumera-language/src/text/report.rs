//! Writes a fault out with its file, line and column, and a caret under the text.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::source::Source;
use crate::base::fault::{Fault, Span};
use crate::{Diagnosis, Error};

/// Where the text of an expression came from.
#[derive(Clone, Copy)]
pub(crate) enum Script<'a> {
    /// A string in the file, with its quotes.
    Quoted(Span),
    /// An added rule or a query.
    Argument(&'a str),
}

/// A stretch of the file or of an argument, within one line.
struct Excerpt<'a> {
    origin: &'a str,
    text: &'a str,
    bytes: Range<usize>,
}

pub(crate) fn report(fault: Fault, source: &Source, scripts: &[Script<'_>]) -> Error {
    let fault = *fault.0;
    let title = fault.error.to_string();
    let mut group = Group::with_title(Level::ERROR.no_name().primary_title(&title));
    let mut marks = Vec::new();
    marks.extend(fault.span.map(|span| (span, AnnotationKind::Primary, None)));
    marks.extend(fault.related.map(|(span, label)| (span, AnnotationKind::Context, Some(label))));
    for (span, kind, label) in marks {
        let Excerpt { origin, text, bytes } = excerpt(span, source, scripts);
        let mark = kind.span(bytes).label(label);
        group = group.element(Snippet::source(text).path(origin).annotation(mark));
    }
    if let Some(help) = &fault.help {
        group = group.element(Level::HELP.message(help));
    }
    let message = Renderer::plain().render(&[group]);
    let argument = match fault.span.and_then(|span| scripts.get(span.script as usize)) {
        Some(&Script::Argument(text)) => Some(text.into()),
        _ => None,
    };
    let diagnosis = Diagnosis {
        title,
        help: fault.help,
        argument,
        bytes: fault.span.map(|span| excerpt(span, source, scripts).bytes),
        choices: fault.choices,
    };
    fault.error.diagnosed(&message, diagnosis)
}

fn excerpt<'a>(span: Span, source: &'a Source, scripts: &[Script<'a>]) -> Excerpt<'a> {
    let (origin, text, bytes) = match scripts.get(span.script as usize) {
        None => (&*source.origin, &*source.text, span.bytes()),
        Some(Script::Argument(text)) => ("<expression>", *text, span.bytes()),
        Some(Script::Quoted(string)) => {
            let literal = &source.text[string.bytes()];
            let place = |offset| string.bytes().start + offset_in_literal(literal, offset);
            let Range { start, end } = span.bytes();
            (&*source.origin, &*source.text, place(start)..place(end))
        }
    };
    let start = text.floor_char_boundary(bytes.start);
    let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
    Excerpt {
        origin,
        text,
        bytes: start..text.ceil_char_boundary(bytes.end.clamp(start, line_end)),
    }
}

/// Where byte `offset` of a string's value is written in its TOML or JSON literal.
fn offset_in_literal(literal: &str, offset: usize) -> usize {
    let has_escapes = literal.starts_with('"');
    let long = literal.len() >= 6 && (literal.starts_with("\"\"\"") || literal.starts_with("'''"));
    let mut rest = &literal[if long { 3 } else { 1 }..];
    if long {
        rest = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).unwrap_or(rest);
    }
    let mut decoded = 0;
    while let Some(next) = rest.chars().next() {
        let (written, meant) = match next {
            '\\' if has_escapes => escape_lengths(rest),
            _ => (next.len_utf8(), next.len_utf8()),
        };
        if decoded + meant > offset {
            break;
        }
        decoded += meant;
        rest = rest.get(written..).unwrap_or_default();
    }
    literal.len() - rest.len()
}

/// How many bytes the escape that opens `text` takes, and how many it stands for.
fn escape_lengths(text: &str) -> (usize, usize) {
    let digits = match text.as_bytes().get(1) {
        Some(b'x') => 2,
        Some(b'u') => 4,
        Some(b'U') => 8,
        Some(b' ' | b'\t' | b'\r' | b'\n') => {
            return (text.len() - text[1..].trim_ascii_start().len(), 0);
        }
        _ => return (2, 1),
    };
    let code = text.get(2..2 + digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
    // Each half of a surrogate pair stands for half of four bytes.
    (2 + digits, code.and_then(char::from_u32).map_or(2, char::len_utf8))
}

/// Gives `file:line:column` for places that come in the order of the file, in one pass over it.
pub(crate) struct Locator<'a> {
    source: &'a Source,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a Source) -> Self {
        Locator { source, offset: 0, line: 1, column: 1 }
    }

    pub fn locate(&mut self, span: Span) -> String {
        let start = span.bytes().start.max(self.offset);
        for passed in self.source.text[self.offset..start].chars() {
            (self.line, self.column) =
                if passed == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = start;
        format!("{}:{}:{}", self.source.origin, self.line, self.column)
    }
}
