//! The numbers that options take. Each parser says what it wanted, and none wraps.

use std::time::Duration;

use enumera::BigUint;

type Parsed<T> = Result<T, String>;

/// A number of any size, perhaps in digit groups.
pub fn index(text: &str) -> Parsed<BigUint> {
    enumera::parse_index(text).map_err(|error| error.to_string())
}

pub fn whole(text: &str) -> Parsed<u64> {
    let number = enumera::parse_index(text)
        .map_err(|_| "expected a whole number, such as 1000000 or 1,000,000")?;
    u64::try_from(number).map_err(|_| format!("the most is {}", u64::MAX))
}

pub fn positive(text: &str) -> Parsed<u64> {
    Some(whole(text)?).filter(|&number| number > 0).ok_or_else(|| "the least is 1".to_owned())
}

pub fn size(text: &str) -> Parsed<u64> {
    enumera::front_end::parse_size(text).map_err(|error| error.to_string())
}

pub fn seconds(text: &str) -> Parsed<Duration> {
    // Longer than any run, and short enough to add to any clock.
    const CENTURY: f64 = 100.0 * 365.0 * 86_400.0;
    match text.trim().parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds.is_finite() => {
            Ok(Duration::from_secs_f64(seconds.min(CENTURY)))
        }
        _ => Err("expected a number of seconds above 0, such as 30 or 0.5".into()),
    }
}

pub fn confidence(text: &str) -> Parsed<f64> {
    match text.trim().parse::<f64>() {
        Ok(level) if level > 0.0 && level < 1.0 => Ok(level),
        _ => Err("expected a number between 0 and 1, such as 0.99 for 99%".into()),
    }
}

/// One of several contiguous parts of a range.
#[derive(Clone, Debug)]
pub struct Shard {
    /// From 1.
    pub number: BigUint,
    pub parts: BigUint,
}

pub fn shard(text: &str) -> Parsed<Shard> {
    const WANTED: &str = "expected K/N with K from 1 to N, such as 3/8";
    let (number, parts) = text.split_once('/').ok_or(WANTED)?;
    match (index(number), index(parts)) {
        (Ok(number), Ok(parts)) if number != BigUint::ZERO && number <= parts => {
            Ok(Shard { number, parts })
        }
        _ => Err(WANTED.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timeouts_are_positive_and_finite() {
        assert_eq!(seconds("0.5"), Ok(Duration::from_millis(500)));
        assert!(std::time::Instant::now().checked_add(seconds("1e300").unwrap()).is_some());
        for text in ["", "0", "-1", "nan", "inf", "5s"] {
            assert!(seconds(text).is_err(), "{text}");
        }
    }
}
