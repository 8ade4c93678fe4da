//! Why a file may not be TOML or JSON, where the parser's own message would not say.

use super::source::Syntax;
use crate::base::fault::Fault;

pub(super) const SAVE_AS_UTF8: &str = "the file may be in Latin-1 or damaged; save it as UTF-8";

/// Adds help to the fault of a file that cannot be parsed at `offset`.
pub(super) fn with_hint(fault: Fault, syntax: Syntax, text: &str, offset: usize) -> Fault {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let start = before.rsplit('\n').next().unwrap_or_default();
    let line = [start, after.split('\n').next().unwrap_or_default()].concat();
    let hint = of_typing(&line).or_else(|| match syntax {
        Syntax::Toml => of_toml(&line, &before[..before.len() - start.len()], after),
        Syntax::Json => of_json(before.trim_end(), after.trim_start()),
    });
    match hint {
        Some(hint) => fault.help(hint),
        None => fault,
    }
}

/// What word processors and web pages do to text.
fn of_typing(line: &str) -> Option<&'static str> {
    if line.trim_start().starts_with("```") {
        Some("this line is a Markdown fence, and no part of the model; delete it")
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("use straight quotes (\"), not curly ones")
    } else if line.split('#').next().is_some_and(|code| code.contains('\u{fffd}')) {
        Some(SAVE_AS_UTF8)
    } else if line.contains('\u{a0}') {
        Some("this line has a no-break space; type an ordinary one")
    } else {
        None
    }
}

fn of_toml(line: &str, lines_above: &str, after: &str) -> Option<&'static str> {
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    let table = lines_above.lines().rev().map(str::trim_start).find(|line| line.starts_with('['));
    let is_in_rules = table.is_some_and(|table| table.starts_with("[rules]"));
    let is_quoted = value.trim_start().starts_with(['"', '\'']) || key.starts_with('[');
    if line.trim_end_matches('\r').contains('\r') {
        Some("lines must end in LF or CRLF, not in CR alone")
    } else if [line, after].iter().any(|text| text.trim_start().starts_with("//")) {
        Some("a comment starts with `#`")
    } else if is_in_rules && !is_quoted {
        Some("a rule is a name and a condition in quotes: one_king = \"count(king) == 1\"")
    } else if !key.is_ascii() && !key.contains('"') {
        Some("a key with accents goes in quotes: \"éléphant\" = { ... }")
    } else {
        None
    }
}

fn of_json(before: &str, after: &str) -> Option<&'static str> {
    if before.is_empty() && after.is_empty() {
        Some("the file is empty")
    } else if after.starts_with(['/', '#']) {
        Some("JSON has no comments; put the text in \"about\", or write the model in TOML")
    } else if before.ends_with(',') && after.starts_with(['}', ']']) {
        Some("JSON takes no comma after the last item")
    } else if after.starts_with('\'') {
        Some("JSON takes double quotes only")
    } else {
        None
    }
}
