//! Double-double numbers: the unevaluated sum of two floats, good for about 31 digits.
//!
//! A game that lasts a billion moves loses nine digits, which a single float cannot spare. Sums and
//! products err by less than 8 parts in 2^106, and quotients by less than 16.

use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::Real;
use super::bounds::two_sum;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Double {
    head: f64,
    tail: f64,
}

impl Double {
    /// Well above the share by which one operation errs.
    pub const ROUNDING: f64 = 1.0 / (1u128 << 100) as f64;
    /// Values that differ by a smaller share are taken as tied.
    pub const TOLERANCE: f64 = 1024.0 * Self::ROUNDING;

    pub fn float(head: f64) -> Double {
        Double { head, tail: 0.0 }
    }

    /// The nearest float.
    pub fn rounded(self) -> f64 {
        self.head
    }

    pub fn rounded_up(self) -> f64 {
        if self.tail > 0.0 { self.head.next_up() } else { self.head }
    }

    fn sum(a: f64, b: f64) -> Double {
        let (head, tail) = two_sum(a, b);
        Double { head, tail }
    }

    fn integer(number: i128) -> Double {
        let head = number as f64;
        Double { head, tail: (number - head as i128) as f64 }
    }
}

/// The rounded product, and exactly what it lacks (Dekker).
fn two_product(a: f64, b: f64) -> (f64, f64) {
    let halves = |number: f64| {
        let scaled = number * f64::from((1 << 27) + 1);
        let upper = scaled - (scaled - number);
        (upper, number - upper)
    };
    let (product, (a1, a2), (b1, b2)) = (a * b, halves(a), halves(b));
    (product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2)
}

impl Real for Double {
    fn of(fraction: &BigRational) -> Self {
        let head = fraction.to_f64().unwrap_or(f64::NAN);
        let tail = BigRational::from_float(head).and_then(|head| (fraction - head).to_f64());
        Double { head, tail: tail.unwrap_or(0.0) }
    }

    fn ratio(numerator: u64, denominator: u64) -> Self {
        Double::integer(numerator.into()).over(&Double::integer(denominator.into()))
    }

    fn whole(number: i64) -> Self {
        Double::integer(number.into())
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let (heads, tails) =
            (Double::sum(self.head, other.head), Double::sum(self.tail, other.tail));
        let partial = Double::sum(heads.head, heads.tail + tails.head);
        Double::sum(partial.head, partial.tail + tails.tail)
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let (head, tail) = two_product(self.head, other.head);
        Double::sum(head, tail + (self.head * other.tail + self.tail * other.head))
    }

    fn over(&self, other: &Self) -> Self {
        let first = self.head / other.head;
        let rest = self.plus(&other.times(&Double::float(-first)));
        Double::sum(first, rest.head / other.head)
    }

    fn negated(&self) -> Self {
        Double { head: -self.head, tail: -self.tail }
    }

    fn is_nought(&self) -> bool {
        self.head == 0.0
    }

    fn exceeds(&self, other: &Self) -> bool {
        let size = self.head.abs().max(other.head.abs()).max(1.0);
        self.plus(&other.negated()).head > Self::TOLERANCE * size
    }

    fn words(&self) -> usize {
        2
    }

    fn work(&self) -> u64 {
        1
    }
}
