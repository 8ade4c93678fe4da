//! One end of the Clopper-Pearson interval; the other is the same with the outcomes swapped.
//!
//! The lower end is the chance of success at which this many successes or more have the
//! probability `tail`. It is sought as odds, p / (1 - p), which floating point holds well near both
//! 0 and 1, and then scaled to the count in whole numbers. The binomial terms are summed directly:
//! the usual route through the incomplete beta function loses digits as the samples grow.

use num_traits::float::FloatCore;
use statrs::function::erf::erfc_inv;

use crate::BigUint;

/// With this many of both outcomes, the sums get long and an expansion is as good as they are.
const MANY: u64 = 100_000_000;
/// The odds are lowered by this share, which is more than their error.
const MARGIN: f64 = 1e-10;

/// `count` times the lower end, rounded down. `tail` is in (0, 1/2].
pub(crate) fn lower_bound(count: &BigUint, successes: u64, failures: u64, tail: f64) -> BigUint {
    let odds = match successes {
        0 => return BigUint::ZERO,
        MANY.. if failures >= MANY => expanded_odds(successes, failures, tail),
        _ => summed_odds(successes, failures, tail),
    };
    let (mantissa, exponent, _) = (odds * (1.0 - MARGIN)).integer_decode();
    let (mut wins, mut losses) = (BigUint::from(mantissa), BigUint::from(1u32));
    *(if exponent < 0 { &mut losses } else { &mut wins }) <<= exponent.unsigned_abs();
    count * &wins / (wins + losses)
}

/// Bisects on the bits, which order positive floats as their values do.
fn summed_odds(successes: u64, failures: u64, tail: f64) -> f64 {
    // At the observed odds the tail is at least a half. With no failure it is so by 2n.
    let observed = successes as f64 / (failures as f64).max(0.5);
    let (mut low, mut high) = (0, observed.to_bits());
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        if tail_is_at_most(successes, failures, f64::from_bits(middle), tail) {
            low = middle;
        } else {
            high = middle;
        }
    }
    f64::from_bits(low)
}

/// Whether `successes` or more have a probability of at most `tail`, at odds below those observed.
///
/// Terms are taken relative to the observed outcome's, so only ratios of neighbours are needed.
fn tail_is_at_most(successes: u64, failures: u64, odds: f64, tail: f64) -> bool {
    const NEGLIGIBLE: f64 = 1e-20;
    let (mut term, mut at_least) = (1.0, 1.0);
    for more in 0..failures {
        term *= odds * (failures - more) as f64 / (successes + more + 1) as f64;
        at_least += term;
        if term < NEGLIGIBLE {
            break;
        }
    }
    let needed = at_least * (1.0 - tail) / tail;
    let (mut term, mut below) = (1.0, 0.0);
    for fewer in 0..successes {
        term *= (successes - fewer) as f64 / (odds * (failures + fewer + 1) as f64);
        below += term;
        if below >= needed || term < NEGLIGIBLE {
            break;
        }
    }
    below >= needed
}

/// The lower end is a quantile of Beta(successes, failures + 1), whose log-odds are nearly normal.
/// This corrects for their skew (Cornish-Fisher); what is left is of the order `MANY ** -1.5`.
fn expanded_odds(successes: u64, failures: u64, tail: f64) -> f64 {
    let (a, b) = (successes as f64 - 0.5, failures as f64 + 0.5);
    let z = -std::f64::consts::SQRT_2 * erfc_inv(2.0 * tail);
    let spread = (1.0 / a + 1.0 / b).sqrt();
    let skew = (1.0 / b - 1.0 / a) * (z * z - 1.0) / 6.0;
    a / b * (z * spread + skew).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether, at the chance `wins / whole`, `successes` or more have a probability above 1/40.
    fn exact_tail_is_above(successes: u32, trials: u32, wins: u64, whole: u64) -> bool {
        let (mut choose, mut sum) = (BigUint::from(1u32), BigUint::ZERO);
        for j in 0..=trials {
            if j >= successes {
                let losses = BigUint::from(whole - wins).pow(trials - j);
                sum += &choose * BigUint::from(wins).pow(j) * losses;
            }
            choose = choose * (trials - j) / (j + 1);
        }
        sum * 40u32 > BigUint::from(whole).pow(trials)
    }

    #[test]
    fn the_bound_is_the_last_that_exact_arithmetic_allows() {
        let whole = 1_000_000_000;
        for trials in [1, 2, 7, 30, 100] {
            for successes in 1..=trials {
                let failures = u64::from(trials - successes);
                let bound = lower_bound(&whole.into(), successes.into(), failures, 0.025);
                let bound = u64::try_from(bound).unwrap();
                assert!(!exact_tail_is_above(successes, trials, bound, whole));
                assert!(exact_tail_is_above(successes, trials, bound + 2, whole));
            }
        }
    }

    #[test]
    fn the_expansion_meets_the_sum_within_the_margin() {
        for (successes, failures) in [(MANY, MANY), (MANY, 1 << 60), (1 << 60, MANY)] {
            for tail in [0.5, 0.025, 1e-16] {
                let ratio = expanded_odds(successes, failures, tail)
                    / summed_odds(successes, failures, tail);
                assert!(
                    (ratio - 1.0).abs() < MARGIN / 2.0,
                    "{successes} {failures} {tail}: {ratio}"
                );
            }
        }
    }

    #[test]
    fn one_success_or_no_failure_has_a_closed_form() {
        for trials in [1, 1000, 1 << 40, u64::MAX] {
            let first = (-(-0.025f64).ln_1p() / trials as f64).exp_m1();
            assert!((summed_odds(1, trials - 1, 0.025) / first - 1.0).abs() < 1e-13);
            let all = 1.0 / (-(0.025f64).ln() / trials as f64).exp_m1();
            assert!((summed_odds(trials, 0, 0.025) / all - 1.0).abs() < 1e-13);
        }
    }
}
