//! The few operations that a wide index needs, in place on its 64-bit limbs, lowest first.
//! An index shrinks as it descends, and a general big integer would allocate at every step.

use num_bigint::BigUint;

#[inline]
pub fn to_big(limbs: &[u64]) -> BigUint {
    match *limbs {
        [low] => low.into(),
        _ => BigUint::new(
            limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect(),
        ),
    }
}

/// `big` must fit.
#[inline]
pub fn from_big(big: &BigUint, limbs: &mut [u64]) {
    let mut digits = big.iter_u64_digits();
    limbs.iter_mut().for_each(|limb| *limb = digits.next().unwrap_or(0));
}

/// Both have the same length.
#[inline(always)]
pub fn is_at_least(a: &[u64], b: &[u64]) -> bool {
    !a.iter().zip(b).fold(false, |borrow, (a, b)| a.borrowing_sub(*b, borrow).1)
}

#[inline(always)]
pub fn subtract(a: &mut [u64], b: &[u64]) {
    let mut borrow = false;
    a.iter_mut().zip(b).for_each(|(a, b)| (*a, borrow) = a.borrowing_sub(*b, borrow));
}

/// `a = a * factor + small + b`, where both have the same length and the result fits.
#[inline(always)]
pub fn multiply_add(a: &mut [u64], factor: u64, small: u64, b: &[u64]) {
    let mut carry = small;
    a.iter_mut().zip(b).for_each(|(a, b)| (*a, carry) = a.carrying_mul_add(factor, *b, carry));
}

/// Divides `a` and gives the remainder.
#[inline(always)]
pub fn divide(a: &mut [u64], divisor: u64) -> u64 {
    let mut remainder = 0;
    if let Some((top, rest)) = a.split_last_mut() {
        (*top, remainder) = (*top / divisor, *top % divisor);
        for limb in rest.iter_mut().rev() {
            let dividend = u128::from(remainder) << 64 | u128::from(*limb);
            *limb = (dividend / u128::from(divisor)) as u64;
            remainder = (dividend as u64).wrapping_sub(limb.wrapping_mul(divisor));
        }
    }
    remainder
}
