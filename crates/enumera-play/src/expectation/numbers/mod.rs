//! The three kinds of number in which values are worked out, from the quickest to the surest:
//! intervals of floats, double-doubles, and exact fractions.

mod bounds;
mod double;

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

pub use bounds::{Bounds, Mean};
pub use double::Double;

/// What elimination and strategy iteration compute with.
pub trait Real: Clone + PartialOrd {
    fn of(fraction: &BigRational) -> Self;
    fn ratio(numerator: u64, denominator: u64) -> Self;
    fn whole(number: i64) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
    fn negated(&self) -> Self;
    fn is_nought(&self) -> bool;
    /// Whether it is greater by more than rounding could explain.
    fn exceeds(&self, other: &Self) -> bool;
    /// The words that it takes.
    fn words(&self) -> usize;
    /// The work of one operation on it, where that of a [`Double`] is 1.
    fn work(&self) -> u64;
}

impl Real for BigRational {
    fn of(fraction: &BigRational) -> Self {
        fraction.clone()
    }

    fn ratio(numerator: u64, denominator: u64) -> Self {
        BigRational::new(numerator.into(), denominator.into())
    }

    fn whole(number: i64) -> Self {
        BigRational::from_integer(number.into())
    }

    fn plus(&self, other: &Self) -> Self {
        if other.is_zero() { self.clone() } else { self + other }
    }

    fn times(&self, other: &Self) -> Self {
        if self.is_one() { other.clone() } else { self * other }
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn negated(&self) -> Self {
        -self
    }

    fn is_nought(&self) -> bool {
        self.is_zero()
    }

    fn exceeds(&self, other: &Self) -> bool {
        self > other
    }

    fn words(&self) -> usize {
        12 + ((self.numer().bits() + self.denom().bits()) / 64) as usize
    }

    /// Most of it is the greatest common divisor, which takes a pass for each bit.
    fn work(&self) -> u64 {
        let bits = self.numer().bits() + self.denom().bits();
        16 + bits + bits * bits / 4096
    }
}

impl Bounds {
    /// The nearest floats on both sides of a fraction. They are infinite if it is too large.
    pub fn around(fraction: &BigRational) -> Bounds {
        let beyond = if fraction.is_negative() { f64::NEG_INFINITY } else { f64::INFINITY };
        let near = fraction.to_f64().unwrap_or(beyond);
        match BigRational::from_float(near).map(|near| near.cmp(fraction)) {
            Some(std::cmp::Ordering::Equal) => Bounds::exactly(near),
            Some(std::cmp::Ordering::Less) => Bounds { low: near, high: near.next_up() },
            Some(std::cmp::Ordering::Greater) => Bounds { low: near.next_down(), high: near },
            None => Bounds::UNKNOWN,
        }
    }
}
