//! Counts of any size that stay off the heap while they can, and grow in place when they cannot.

use num_bigint::BigUint;

use crate::base::limbs;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    Small(Halves),
    /// At least three limbs, the least significant first, and the last not 0.
    Big(Vec<u64>),
}

/// A `u128` that is aligned like a `u64`, which saves a quarter of a count's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Halves([u64; 2]);

impl Halves {
    const fn of(whole: u128) -> Self {
        Self([whole as u64, (whole >> 64) as u64])
    }

    fn get(self) -> u128 {
        u128::from(self.0[1]) << 64 | u128::from(self.0[0])
    }
}

impl Default for Count {
    fn default() -> Self {
        Count::ZERO
    }
}

impl Count {
    pub const ZERO: Count = Count::small(0);
    pub const ONE: Count = Count::small(1);

    pub const fn small(count: u128) -> Count {
        Count::Small(Halves::of(count))
    }

    pub fn product(a: &Count, b: &Count) -> Count {
        let mut product = Count::ZERO;
        product.add_product(a, b);
        product
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Count::Small(Halves([0, 0])))
    }

    #[inline]
    pub fn add_product(&mut self, a: &Count, b: &Count) {
        if let (Count::Small(sum), Count::Small(a), Count::Small(b)) = (&mut *self, a, b)
            && let Some(new) = a.get().checked_mul(b.get()).and_then(|it| it.checked_add(sum.get()))
        {
            *sum = Halves::of(new);
        } else if !a.is_zero() && !b.is_zero() {
            self.add_big_product(a, b);
        }
    }

    #[inline]
    pub fn add(&mut self, other: &Count) {
        if let (Count::Small(sum), Count::Small(other)) = (&mut *self, other)
            && let Some(new) = sum.get().checked_add(other.get())
        {
            *sum = Halves::of(new);
        } else if !other.is_zero() {
            self.add_big_product(other, &Count::ONE);
        }
    }

    fn add_big_product(&mut self, a: &Count, b: &Count) {
        let (mut small_a, mut small_b) = ([0; 2], [0; 2]);
        let (a, b) = (a.digits(&mut small_a), b.digits(&mut small_b));
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        let length = short.len() + long.len();
        let mut sum = match std::mem::take(self) {
            Count::Big(sum) => sum,
            small => {
                let mut sum = Vec::with_capacity(length.max(3));
                small.write(2, &mut sum);
                sum
            }
        };
        sum.resize(sum.len().max(length), 0);
        for (shift, &factor) in short.iter().enumerate() {
            let (low, high) = sum[shift..].split_at_mut(long.len());
            let mut carry = 0;
            for (limb, &digit) in low.iter_mut().zip(long) {
                (*limb, carry) = digit.carrying_mul_add(factor, *limb, carry);
            }
            for limb in high {
                let overflows;
                (*limb, overflows) = limb.overflowing_add(carry);
                carry = overflows.into();
            }
            sum.extend((carry > 0).then_some(carry));
        }
        while sum.last() == Some(&0) {
            sum.pop();
        }
        *self = Count::Big(sum);
    }

    /// The least significant first.
    #[inline]
    pub(super) fn digits<'a>(&'a self, room: &'a mut [u64; 2]) -> &'a [u64] {
        match self {
            Count::Small(small) => {
                *room = small.0;
                &room[..self.limbs()]
            }
            Count::Big(big) => big,
        }
    }

    pub(super) fn bits(&self) -> usize {
        64 * self.limbs() - self.digits(&mut [0; 2])[self.limbs() - 1].leading_zeros() as usize
    }

    /// How many 64-bit limbs it takes: at least one.
    pub fn limbs(&self) -> usize {
        match self {
            Count::Small(small) => 1 + usize::from(small.0[1] != 0),
            Count::Big(big) => big.len(),
        }
    }

    /// The count that [`write`](Self::write) wrote.
    #[inline]
    pub fn read(limbs: &[u64]) -> Count {
        match limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1)] {
            [] => Count::ZERO,
            [low] => Count::Small(Halves([low, 0])),
            [low, high] => Count::Small(Halves([low, high])),
            ref limbs => Count::Big(limbs.to_vec()),
        }
    }

    /// Appends exactly `limbs` limbs, the least significant first.
    pub fn write(&self, limbs: usize, out: &mut Vec<u64>) {
        let end = out.len() + limbs;
        out.extend_from_slice(self.digits(&mut [0; 2]));
        out.resize(end, 0);
    }

    pub fn heap_bytes(&self) -> usize {
        if let Count::Big(big) = self { 8 * big.capacity() + 16 } else { 0 }
    }
}

impl From<&BigUint> for Count {
    fn from(big: &BigUint) -> Self {
        u128::try_from(big).map_or_else(|_| Count::Big(big.to_u64_digits()), Count::small)
    }
}

impl From<Count> for BigUint {
    fn from(count: Count) -> Self {
        match count {
            Count::Small(small) => small.get().into(),
            Count::Big(big) => limbs::to_big(&big),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_add_up_as_big_integers_do() {
        let powers =
            [0, 1, 63, 64, 127, 128, 129, 192, 320].map(|bits| BigUint::from(1u32) << bits);
        let numbers: Vec<BigUint> = powers.into_iter().flat_map(|it| [&it - 1u32, it]).collect();
        for start in &numbers {
            for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
                let mut sum = Count::from(start);
                sum.add_product(&a.into(), &b.into());
                assert_eq!(sum, Count::from(&(start + a * b)));
                sum.add(&a.into());
                let mut limbs = Vec::new();
                sum.write(12, &mut limbs);
                assert_eq!(Count::read(&limbs), Count::from(&(start + a * b + a)));
            }
        }
    }
}
