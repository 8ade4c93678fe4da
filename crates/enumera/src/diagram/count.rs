//! Counts of any size that stay off the heap while they can.

use num_bigint::BigUint;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    Small(u128),
    /// Above `u128::MAX`.
    Big(BigUint),
}

impl Default for Count {
    fn default() -> Self {
        Count::Small(0)
    }
}

impl Count {
    pub const ONE: Count = Count::Small(1);

    #[inline]
    pub fn add_product(&mut self, a: &Count, b: &Count) {
        if let (Count::Small(sum), Count::Small(a), Count::Small(b)) = (&mut *self, a, b)
            && let Some(new) = a.checked_mul(*b).and_then(|product| product.checked_add(*sum))
        {
            *sum = new;
            return;
        }
        self.add_big_product(a, b);
    }

    fn add_big_product(&mut self, a: &Count, b: &Count) {
        let mut sum = BigUint::from(std::mem::take(self));
        match (a, b) {
            (Count::Big(big), Count::Small(1)) | (Count::Small(1), Count::Big(big)) => sum += big,
            (Count::Big(big), Count::Small(small)) | (Count::Small(small), Count::Big(big)) => {
                sum += big * small
            }
            (Count::Big(a), Count::Big(b)) => sum += a * b,
            (Count::Small(a), Count::Small(b)) => sum += BigUint::from(*a) * b,
        }
        *self = sum.into();
    }

    /// How many 64-bit limbs it takes: at least one.
    pub fn limbs(&self) -> usize {
        match self {
            Count::Small(small) => 1 + usize::from(small >> 64 != 0),
            Count::Big(big) => big.iter_u64_digits().len(),
        }
    }

    /// Appends exactly `limbs` limbs, the least significant first.
    pub fn write(&self, limbs: usize, out: &mut Vec<u64>) {
        let end = out.len() + limbs;
        match self {
            Count::Small(small) => out.extend([*small as u64, (small >> 64) as u64]),
            Count::Big(big) => out.extend(big.iter_u64_digits()),
        }
        out.resize(end, 0);
    }

    pub fn heap_bytes(&self) -> usize {
        if let Count::Big(_) = self { 8 * self.limbs() + 24 } else { 0 }
    }
}

impl From<BigUint> for Count {
    fn from(big: BigUint) -> Self {
        u128::try_from(&big).map_or(Count::Big(big), Count::Small)
    }
}

impl From<Count> for BigUint {
    fn from(count: Count) -> Self {
        match count {
            Count::Small(small) => small.into(),
            Count::Big(big) => big,
        }
    }
}

/// The number of ways to choose `chosen` of `free` sites, worked out when first needed.
#[derive(Default)]
pub(crate) struct Binomials(Vec<Vec<Count>>);

impl Binomials {
    #[inline]
    pub fn get(&mut self, free: u32, chosen: u32) -> &Count {
        let (free, chosen) = (free as usize, chosen as usize);
        if self.0.len() <= free {
            self.0.resize(free + 1, vec![Count::ONE]);
        }
        let row = &mut self.0[free];
        while row.len() <= chosen {
            let last = BigUint::from(row[row.len() - 1].clone());
            row.push((last * (free + 1).saturating_sub(row.len()) / row.len()).into());
        }
        &row[chosen]
    }
}
