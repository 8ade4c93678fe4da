//! What `--set` takes: one value for a param, or the values of a table.

type Parsed<T> = Result<T, String>;

/// The most values that one option may list.
const MOST_VALUES: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Param {
    One(String, i64),
    Several(String, Vec<i64>),
}

/// `NAME=N`, or with several values: `4..10`, `4,6,8` or `[4,6,8]`.
pub fn parse(text: &str) -> Parsed<Param> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=N, such as n=8 or n=4..10")?;
    let (name, value) = (name.trim().to_owned(), value.trim());
    if let Some(inside) = value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return Ok(Param::Several(name, list(inside)?));
    }
    // Commas may also set a number's digits in groups.
    let as_list = value.contains(',').then(|| list(value));
    let grouped = range(value).ok().filter(|_| !value.starts_with("0,"));
    match (as_list, grouped) {
        (Some(Ok(_)), Some(_)) => Err(format!(
            "the commas could group digits or set values apart; write {name}={} or {name}=[{value}]",
            value.replace(',', "")
        )),
        (Some(values), None) => Ok(Param::Several(name, values?)),
        _ if value.contains("..") => Ok(Param::Several(name, range(value)?)),
        _ => Ok(Param::One(name, integer(value)?)),
    }
}

fn list(text: &str) -> Parsed<Vec<i64>> {
    let mut values = Vec::new();
    for item in text.split(',').map(str::trim) {
        if item.starts_with('0') && item[1..].starts_with(|it: char| it.is_ascii_digit()) {
            return Err(format!(
                "no value starts with 0, as `{item}` does; in a list, write 1000 for 1,000"
            ));
        }
        values.extend(range(item)?);
        check_length(values.len() as u64)?;
    }
    Ok(values)
}

/// One number, or all from the first to the last, up or down.
fn range(text: &str) -> Parsed<Vec<i64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let (first, last) = (integer(first)?, integer(last.strip_prefix('=').unwrap_or(last))?);
    check_length(first.abs_diff(last).saturating_add(1))?;
    Ok(if first <= last { (first..=last).collect() } else { (last..=first).rev().collect() })
}

fn check_length(values: u64) -> Parsed<()> {
    if values > MOST_VALUES {
        return Err("a param takes at most a million values".into());
    }
    Ok(())
}

fn integer(text: &str) -> Parsed<i64> {
    let text = text.trim();
    let (negative, digits) = match text.strip_prefix('-') {
        Some(digits) => (true, digits),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    let size = enumera::parse_index(digits)
        .map_err(|_| format!("`{text}` is not an integer; several are written 4..10 or 4,6,8"))?;
    i128::try_from(size)
        .ok()
        .and_then(|size| i64::try_from(if negative { -size } else { size }).ok())
        .ok_or_else(|| format!("`{text}` does not fit in 64 bits"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_value_covers_64_bits_and_no_more() {
        for (text, value) in
            [("n = 1_000", 1000), ("n=1,000", 1000), ("n=-9223372036854775808", i64::MIN)]
        {
            assert_eq!(parse(text), Ok(Param::One("n".into(), value)));
        }
        for text in ["n", "n=", "n=x", "n=1.5", "n=--1", "n=9223372036854775808"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn several_values_are_a_range_or_a_list() {
        let cases: [(&str, &[i64]); 9] = [
            ("4..6", &[4, 5, 6]),
            ("1..-1", &[1, 0, -1]),
            ("4,6,8", &[4, 6, 8]),
            ("[50, 100]", &[50, 100]),
            ("[7]", &[7]),
            ("0,100", &[0, 100]),
            ("10,0", &[10, 0]),
            ("1..2,9", &[1, 2, 9]),
            ("1,000..1,001", &[1000, 1001]),
        ];
        for (text, values) in cases {
            assert_eq!(parse(&format!("n={text}")), Ok(Param::Several("n".into(), values.into())));
        }
        assert!(parse("n=50,100").unwrap_err().ends_with("n=50100 or n=[50,100]"));
        for text in ["[]", "4..", "4-6", "4,,6", "[1,000]", "1,000,20", "0..9000000000"] {
            assert!(parse(&format!("n={text}")).is_err(), "{text}");
        }
    }
}
