//! An index as people type it: digits, perhaps in groups.

use super::{MAX_LINE, line_too_long, trim};
use crate::base::names::quoted;
use crate::{BigUint, Error, ErrorKind, Result};

/// Comma, Swiss apostrophes, and the plain, no-break, figure, thin and narrow spaces.
const THOUSANDS_SEPARATORS: [char; 8] =
    [',', '\'', '\u{2019}', ' ', '\u{a0}', '\u{2007}', '\u{2009}', '\u{202f}'];

/// From here on, a number that was once a float may have lost digits.
pub(super) const EXACT_IN_A_FLOAT: u64 = 1 << 53;

/// Drops the `.0` that data frames give a whole number. Three zeros may stand for thousands.
pub(super) fn without_zero_fraction(text: &str) -> &str {
    let is_exact =
        |whole: &&str| whole.parse::<i64>().is_ok_and(|it| it.unsigned_abs() < EXACT_IN_A_FLOAT);
    text.strip_suffix(".0").or(text.strip_suffix(".00")).filter(is_exact).unwrap_or(text)
}

/// Reads an index such as `1000`, `1,000`, `1_000`, `1 000` or `1000.0`.
///
/// What could mean another number is refused with the cause: `1.000`, `1,00`, `1e3`, `-1`.
pub fn parse_index(text: &str) -> Result<BigUint> {
    if text.len() > MAX_LINE {
        return Err(line_too_long());
    }
    let text = without_zero_fraction(trim(text));
    if is_digits(text)
        && let Ok(small) = text.parse::<u64>()
    {
        return Ok(small.into());
    }
    if let Some(fault) = fault(text) {
        let message = format!("{} is not an index: {fault}", quoted(text));
        return Err(Error::new(ErrorKind::Index, message));
    }
    let digits: Vec<u8> = text.bytes().filter(u8::is_ascii_digit).collect();
    Ok(BigUint::parse_bytes(&digits, 10).expect("there are digits, and nothing else"))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn fault(text: &str) -> Option<&'static str> {
    let Some(separator) = text.chars().find(|character| !character.is_ascii_digit()) else {
        return text.is_empty().then_some("it is empty");
    };
    let only_has = |others: &str| {
        text.contains(|it: char| it.is_ascii_digit())
            && text.chars().all(|it| it.is_ascii_digit() || others.contains(it))
    };
    let mut groups = text.split(separator);
    if separator == '_' && only_has("_") {
        (!groups.all(is_digits)).then_some("each `_` must stand between digits")
    } else if THOUSANDS_SEPARATORS.contains(&separator) && only_has(&separator.to_string()) {
        let leads = |first: &str| (1..=3).contains(&first.len()) && !first.starts_with('0');
        let is_grouped = groups.next().is_some_and(leads) && groups.all(|group| group.len() == 3);
        (!is_grouped).then_some(
            "the digits are not in groups of three, so it may be a fraction or several numbers",
        )
    } else if text.starts_with(['-', '\u{2212}']) && only_has("-\u{2212},_. ") {
        Some("indices start at 0 and are never negative")
    } else if text.contains(['e', 'E']) && only_has("eE+-.,") {
        Some("an exponent may hide digits that were rounded away; write them all")
    } else if text.strip_suffix(".0").is_some_and(is_digits) {
        Some("a number this large with a `.0` was a float, which has lost digits")
    } else if text.contains('.') && only_has("., ") {
        Some("a `.` may be a decimal point or stand between thousands; write the digits alone")
    } else if only_has(",_' ") {
        Some("it mixes separators; write the digits alone")
    } else {
        Some("expected decimal digits, such as 1000, 1,000 or 1_000")
    }
}
