//! Exact numbers, rounded for people.

use enumera::{BigRational, BigUint};

use crate::output;

const DIGITS: i64 = 4;
/// A number with more digits than this, before or after its point, gets a power of ten instead.
const MOST_PLAIN_DIGITS: i64 = 12;

/// In lowest terms, and with its denominator even if that is 1.
pub fn fraction(ratio: &BigRational) -> String {
    format!("{}/{}", ratio.numer(), ratio.denom())
}

/// With four significant digits. It shows as 0% or 100% only when it is exactly that.
pub fn percentage(part: &BigUint, whole: &BigUint) -> String {
    match rounded(&(part * 100u32), whole).as_str() {
        "100.0" if part != whole => ">99.99%".to_owned(),
        percent => format!("{percent}%"),
    }
}

pub fn one_in(part: &BigUint, whole: &BigUint) -> String {
    match (part.bits() > 0).then(|| (whole / part, whole % part)) {
        None => "never".to_owned(),
        Some((times, rest)) if rest.bits() == 0 && times.bits() < 40 => {
            format!("1 in {}", output::number(times))
        }
        _ => format!("1 in {}", rounded(whole, part)),
    }
}

pub fn decimal(ratio: &BigRational) -> String {
    let sign = if *ratio < BigRational::default() { "-" } else { "" };
    format!("{sign}{}", rounded(ratio.numer().magnitude(), ratio.denom().magnitude()))
}

/// A count in groups of three and, if it is long, also as `4.62e45` and in bits.
pub fn long_count(count: &BigUint) -> String {
    if count.to_string().len() as i64 <= MOST_PLAIN_DIGITS {
        return output::grouped(count);
    }
    let (digits, power) = significant(count, &1u32.into(), 3);
    let dropped = count.bits().saturating_sub(32);
    let top = u32::try_from(count >> dropped).unwrap_or(u32::MAX);
    let bits = f64::from(top).log2() + dropped as f64;
    format!("{}  ({}, {bits:.1} bits)", output::grouped(count), with_power(&digits, power))
}

/// `above / below` with four significant digits, or with all of those before the point.
fn rounded(above: &BigUint, below: &BigUint) -> String {
    if above.bits() == 0 {
        return "0".to_owned();
    }
    let (digits, power) = significant(above, below, DIGITS);
    match power {
        _ if power >= MOST_PLAIN_DIGITS || DIGITS - power > MOST_PLAIN_DIGITS => {
            with_power(&digits, power)
        }
        ..0 => format!("0.{}{digits}", "0".repeat((-power - 1) as usize)),
        0..3 => format!("{}.{}", &digits[..=power as usize], &digits[power as usize + 1..]),
        _ => output::number(nearest(above, below)),
    }
}

fn with_power(digits: &str, power: i64) -> String {
    format!("{}.{}e{power}", &digits[..1], &digits[1..])
}

/// The first `length` digits of a positive quotient, and the power of ten of the first.
fn significant(above: &BigUint, below: &BigUint, length: i64) -> (String, i64) {
    let ten_to = |power: i64| BigUint::from(10u32).pow(power.max(0) as u32);
    // The guess is never too high.
    let mut power = (above.bits() as i64 - below.bits() as i64 - 1) * 30_103 / 100_000 - 2;
    loop {
        let shift = length - 1 - power;
        let digits = nearest(&(above * ten_to(shift)), &(below * ten_to(-shift))).to_string();
        match digits.len() as i64 - length {
            ..=0 => return (digits, power),
            extra => power += (extra - 1).max(1),
        }
    }
}

fn nearest(above: &BigUint, below: &BigUint) -> BigUint {
    (above * 2u32 + below) / (below * 2u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_has_four_significant_digits() {
        let cases: [(u64, u64, &str); 9] = [
            (0, 5, "0%"),
            (5, 5, "100.0%"),
            (1, 2, "50.00%"),
            (192, 4043, "4.749%"),
            (1, 1296, "0.07716%"),
            (99_996, 1_000_000, "10.00%"),
            (99_994, 1_000_000, "9.999%"),
            (999_999, 1_000_000, ">99.99%"),
            (1, 635_013_559_600, "1.575e-10%"),
        ];
        for (part, whole, expected) in cases {
            assert_eq!(percentage(&part.into(), &whole.into()), expected);
        }
    }

    #[test]
    fn one_in_is_whole_only_when_it_is_exact_or_large() {
        let cases = [(0u32, 5u32), (2, 72), (38_962, 97_527), (999_999, 1_000_000)];
        let found = cases.map(|(part, whole)| one_in(&part.into(), &whole.into()));
        assert_eq!(found, ["never", "1 in 36", "1 in 2.503", "1 in 1.000"]);
    }

    #[test]
    fn a_long_count_also_has_a_power_of_ten_and_bits() {
        assert_eq!(long_count(&999_999_999_999u64.into()), "999,999,999,999");
        assert_eq!(long_count(&(1u64 << 50).into()), "1,125,899,906,842,624  (1.13e15, 50.0 bits)");
    }
}
