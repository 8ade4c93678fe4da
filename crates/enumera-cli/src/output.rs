//! Standard output: plain and tab-separated for programs, aligned and grouped on a terminal.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use enumera::{BigUint, Notation, Position, front_end};

use crate::failure::{Failure, Outcome};
use crate::{guard, progress};

/// Whether standard output carries a file, so that the answer goes to standard error.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// What the command has printed, while that is kept for the row of a table.
    static CAPTURED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`, and keeps back what it prints, in the form that it has in a pipe.
pub fn captured<T>(work: impl FnOnce() -> T) -> (T, String) {
    CAPTURED.set(Some(String::new()));
    (work(), CAPTURED.take().unwrap_or_default())
}

pub fn is_terminal() -> bool {
    let is_terminal = if IS_TAKEN.load(Relaxed) {
        io::stderr().is_terminal()
    } else {
        io::stdout().is_terminal()
    };
    is_terminal && CAPTURED.with_borrow(Option::is_none)
}

/// If `path` is standard output, sends all later text to standard error.
pub fn make_way_for(path: &Path) {
    IS_TAKEN.fetch_or(front_end::is_standard_output(path), Relaxed);
}

/// Writes `text` through to the reader. Bulk commands call this once a batch.
pub fn text(text: &str) -> Outcome {
    if CAPTURED.with_borrow_mut(|kept| kept.as_mut().map(|kept| kept.push_str(text))).is_some() {
        return Ok(());
    }
    progress::clear();
    guard::check_mapped_index();
    let stream: &mut dyn Write =
        if IS_TAKEN.load(Relaxed) { &mut io::stderr() } else { &mut io::stdout().lock() };
    stream.write_all(text.as_bytes()).and_then(|()| stream.flush()).map_err(Failure::writing)
}

pub fn line(line: impl Display) -> Outcome {
    text(&format!("{line}\n"))
}

/// Makes every output refuse to replace this input, until the program ends.
pub fn protect(path: &Path) {
    std::mem::forget(front_end::ProtectedFile::new(path));
}

#[derive(Args)]
pub struct Overwrite {
    /// Replace whatever file is in the way, unless it is an input
    #[arg(long)]
    pub force: bool,
}

impl Overwrite {
    /// Writes the picture that `draw` makes, once it is known that `path` can take it.
    pub fn svg(&self, path: &Path, draw: impl FnOnce() -> Outcome<String>) -> Outcome {
        if front_end::is_standard_output(path) {
            return text(&draw()?);
        }
        let (output, picture) = (front_end::open_svg(path, self.force)?, draw()?);
        guard::check_mapped_index();
        Ok(output.write(|file| file.write_all(picture.as_bytes()))?)
    }
}

/// Rows of a name and a value.
pub fn facts(facts: &[(&str, String)]) -> Outcome {
    let width = facts.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let terminal = is_terminal();
    let rows = facts.iter().map(|(name, value)| match terminal {
        true => format!("{name:width$}  {}\n", field(value)),
        false => format!("{name}\t{}\n", field(value)),
    });
    text(&rows.collect::<String>())
}

/// The user's text as one field of one line: tabs, line breaks and escape codes become a space.
pub fn field(text: &str) -> String {
    if !text.contains(char::is_control) {
        return text.to_owned();
    }
    let parts = text.split(char::is_control).map(str::trim).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}

/// A whole number: in groups of three on a terminal.
pub fn number(number: impl Display) -> String {
    if is_terminal() { grouped(number) } else { number.to_string() }
}

pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// Appends a line for each position, as far as the first that the format cannot hold.
pub fn push_positions(notation: &Notation, positions: &[Position], out: &mut String) -> Outcome {
    positions.iter().try_for_each(|position| Ok(push_position(notation, position, out)?))
}

pub fn push_position(
    notation: &Notation,
    position: &Position,
    out: &mut String,
) -> enumera::Result<()> {
    notation.write(position, out).map(|()| out.push('\n'))
}

/// A position as it stands inside other output.
pub fn spell(notation: &Notation, position: &Position) -> enumera::Result<String> {
    let mut text = String::new();
    notation.write(position, &mut text).map(|()| text)
}

/// Appends an index. Those that fit a machine word take no allocation.
pub fn push_index(index: &BigUint, out: &mut String) {
    use std::fmt::Write;
    let _ = match u128::try_from(index) {
        Ok(wide) => match u64::try_from(wide) {
            Ok(narrow) => write!(out, "{narrow}"),
            Err(_) => write!(out, "{wide}"),
        },
        Err(_) => write!(out, "{index}"),
    };
}

/// `part / whole` in units of `1 / scale`, to the nearest. `part` is at most `whole`.
pub fn share(part: &BigUint, whole: &BigUint, scale: u32) -> u32 {
    if *whole == BigUint::ZERO {
        return 0;
    }
    u32::try_from((part * scale * 2u32 + whole) / (whole * 2u32)).unwrap_or(scale)
}

/// A share that shows as 0% or 100% only when it is exactly that.
pub fn percentage(part: &BigUint, whole: &BigUint) -> String {
    match share(part, whole, 10_000) {
        0 if *part != BigUint::ZERO => "<0.01%".to_owned(),
        10_000 if part != whole => ">99.99%".to_owned(),
        hundredths => format!("{}.{:02}%", hundredths / 100, hundredths % 100),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_group_from_the_right() {
        assert_eq!([0, 999, 1000, 1234567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
    }

    #[test]
    fn a_field_has_no_separator_or_escape_code() {
        assert_eq!(field("a  b"), "a  b");
        assert_eq!(field("a\tb\r\n    c\u{1b}[0m"), "a b c [0m");
    }

    #[test]
    fn percentages_do_not_round_to_all_or_nothing() {
        let of_a_million = |part: u32| percentage(&part.into(), &1_000_000u32.into());
        assert_eq!(
            [0, 1, 123_450, 999_999, 1_000_000].map(of_a_million),
            ["0.00%", "<0.01%", "12.35%", ">99.99%", "100.00%"]
        );
    }
}
