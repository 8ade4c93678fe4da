//! The combinatorial number system, for the ways to choose some of a pool's free sites. The choice
//! of the free sites number `c1 < c2 < ...` has the number `C(c1, 1) + C(c2, 2) + ...`, which is
//! its rank in colexicographic order.

use num_bigint::BigUint;

/// Stands for every binomial from here up.
const TOO_LARGE: u64 = u64::MAX;

/// The bits of a number, below its highest, that the guide goes by.
const GUIDE_BITS: u32 = 5;
const GUIDE_LENGTH: usize = (65 - GUIDE_BITS as usize) << GUIDE_BITS;
/// Enough for every pair of 64 sites.
pub(super) const LISTED_MASKS: usize = 2048;

#[derive(Debug)]
pub(super) struct Subsets {
    /// `C(n, k)` is at `k * stride + n`.
    binomials: Vec<u64>,
    stride: usize,
    most: usize,
    /// For each `k` from 2 and each rough size of a number, the least that its highest site can be.
    guide: Vec<u16>,
}

/// Choices among at most 64 sites, as masks.
#[derive(Debug)]
pub(super) struct Masks {
    subsets: Subsets,
    /// For each number of sites, its first choices.
    listed: Vec<[u64; LISTED_MASKS]>,
}

impl Subsets {
    /// For pools of these sizes, with at most this many pieces placed in one step.
    pub fn new(pools: impl Iterator<Item = (usize, usize)>) -> Self {
        let (size, most) = pools.fold((0, 0), |all, pool| (pool.0.max(all.0), pool.1.max(all.1)));
        let stride = size + 1;
        let mut binomials = vec![0u64; (most + 1) * stride];
        binomials[..stride].fill(1);
        for at in (stride..binomials.len()).filter(|at| at % stride != 0) {
            binomials[at] = binomials[at - 1].saturating_add(binomials[at - 1 - stride]);
        }
        let mut guide = Vec::new();
        for row in binomials.chunks(stride).skip(2) {
            let mut site = 0;
            guide.extend((0..GUIDE_LENGTH).map(|rough| {
                let shift = (rough >> GUIDE_BITS).saturating_sub(1);
                let least = ((rough - (shift << GUIDE_BITS)) as u64) << shift;
                site += row[site + 1..].iter().take_while(|&&below| below <= least).count();
                site as u16
            }));
        }
        Self { binomials, stride, most, guide }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.binomials[..]) + size_of_val(&self.guide[..])
    }

    /// The most sites that can be chosen.
    #[inline(always)]
    pub fn most(&self) -> usize {
        self.most
    }

    /// `u64::MAX` if it is no less.
    #[inline(always)]
    pub fn binomial(&self, free: u32, chosen: usize) -> u64 {
        self.binomials[chosen * self.stride + free as usize]
    }

    /// `None` if it is beyond 64 bits.
    #[inline(always)]
    pub fn ways(&self, free: u32, chosen: usize) -> Option<u64> {
        Some(self.binomial(free, chosen)).filter(|&ways| ways != TOO_LARGE)
    }

    /// For a choice whose `ways` fit.
    #[inline(always)]
    pub fn rank(&self, chosen: &[u32]) -> u64 {
        (1..).zip(chosen).map(|(nth, &site)| self.binomial(site, nth)).sum()
    }

    /// The same for a mask of at most `most` sites.
    #[inline(always)]
    pub fn rank_mask(&self, mut chosen: u64, most: u32) -> u64 {
        // The first two need no table, and no branch on how many there are.
        let first = u64::from(chosen.trailing_zeros() % 64);
        chosen &= chosen.wrapping_sub(1);
        let second = u64::from(chosen.trailing_zeros() % 64);
        let mut number = first + second * second.wrapping_sub(1) / 2;
        if most > 2 {
            for nth in 3..=chosen.count_ones() as usize + 1 {
                chosen &= chosen - 1;
                number += self.binomial(chosen.trailing_zeros(), nth);
            }
        }
        number
    }

    /// The highest site of a choice of at least two, and the number of the rest.
    #[inline(always)]
    fn highest(&self, number: u64, chosen: usize) -> (u32, u64) {
        let shift = (number | 1 << GUIDE_BITS).ilog2() - GUIDE_BITS;
        let rough = (shift << GUIDE_BITS) as usize + (number >> shift) as usize;
        let mut site = u32::from(self.guide[(chosen - 2) * GUIDE_LENGTH + rough]);
        site += u32::from(self.binomial(site + 1, chosen) <= number);
        while self.binomial(site + 1, chosen) <= number {
            site += 1;
        }
        (site, number - self.binomial(site, chosen))
    }

    /// Calls `choose` for each chosen site, from the highest down. There is at least one.
    #[inline(always)]
    pub fn unrank(&self, mut number: u64, chosen: usize, mut choose: impl FnMut(u32)) {
        for nth in (2..chosen + 1).rev() {
            let site;
            (site, number) = self.highest(number, nth);
            choose(site);
        }
        choose(number as u32);
    }
}

impl Masks {
    pub fn new(most: usize) -> Self {
        let list = |chosen: usize| {
            let mut mask = (1u128 << chosen) - 1;
            std::array::from_fn(|_| {
                // Gosper's step to the next larger number with as many bits.
                let carried = mask.wrapping_add(mask & mask.wrapping_neg());
                let next = carried | (mask ^ carried).unbounded_shr(mask.trailing_zeros() + 2);
                std::mem::replace(&mut mask, next) as u64
            })
        };
        Self {
            subsets: Subsets::new([(64, most)].into_iter()),
            listed: (0..=most).map(list).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.subsets.bytes() + size_of_val(&self.listed[..])
    }

    #[inline(always)]
    pub fn listed(&self) -> &[[u64; LISTED_MASKS]] {
        &self.listed
    }

    #[inline(always)]
    pub fn get(&self, mut number: u64, mut chosen: usize) -> u64 {
        let mut mask = 0;
        while number >= LISTED_MASKS as u64 {
            let site;
            (site, number) = self.subsets.highest(number, chosen);
            (mask, chosen) = (mask | 1 << site, chosen - 1);
        }
        mask | self.listed[chosen][number as usize]
    }
}

/// The quotient and the remainder. `reciprocal` is `u64::MAX / ways`, which gives a quotient that
/// is at most 1 too small.
#[inline(always)]
pub(super) fn divide(index: u64, ways: u64, reciprocal: u64) -> (u64, u64) {
    let quotient = high_product(index, reciprocal);
    let remainder = index - quotient * ways;
    let is_short = remainder >= ways;
    let less = remainder.wrapping_sub(ways);
    (quotient + u64::from(is_short), std::hint::select_unpredictable(is_short, less, remainder))
}

#[inline(always)]
pub(super) fn high_product(a: u64, b: u64) -> u64 {
    ((u128::from(a) * u128::from(b)) >> 64) as u64
}

pub(super) fn big_ways(free: u32, chosen: usize) -> BigUint {
    (0..chosen as u32)
        .fold(1u32.into(), |ways: BigUint, done| ways * free.saturating_sub(done) / (done + 1))
}

/// Goes down the free sites, offering each with the number of choices that leave it out.
fn descend(free: u32, chosen: usize, mut is_chosen: impl FnMut(u32, &BigUint) -> bool) {
    let mut left = chosen as u32;
    let mut without = big_ways(free.saturating_sub(1), chosen);
    for site in (0..free).rev() {
        if left == 0 {
            break;
        }
        let chose = is_chosen(site, &without);
        without = without * if chose { left } else { site - left } / site.max(1);
        left -= u32::from(chose);
    }
}

pub(super) fn big_rank(free: u32, chosen: &[u32]) -> BigUint {
    let mut number = BigUint::ZERO;
    descend(free, chosen.len(), |site, without| {
        chosen.binary_search(&site).inspect(|_| number += without).is_ok()
    });
    number
}

pub(super) fn big_unrank(
    mut number: BigUint,
    free: u32,
    chosen: usize,
    mut choose: impl FnMut(u32),
) {
    descend(free, chosen, |site, without| {
        let is_chosen = number >= *without;
        if is_chosen {
            number -= without;
            choose(site);
        }
        is_chosen
    });
}

/// Steps to the next choice. After the last, goes back to the first and gives false.
pub(super) fn advance(chosen: &mut [u32], free: u32) -> bool {
    for nth in 0..chosen.len() {
        if chosen[nth] + 1 < chosen.get(nth + 1).copied().unwrap_or(free) {
            chosen[nth] += 1;
            return true;
        }
        chosen[nth] = nth as u32;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_the_big_numbers_and_the_odometer_agree() {
        let (subsets, masks) = (Subsets::new([(15, 15)].into_iter()), Masks::new(15));
        for size in 1..=15 {
            let mut chosen: Vec<u32> = (0..size as u32).collect();
            let ways = subsets.ways(15, size).unwrap();
            assert_eq!(big_ways(15, size), ways.into());
            for number in 0..ways {
                assert_eq!(subsets.rank(&chosen), number);
                assert_eq!(big_rank(15, &chosen), number.into());
                let mask = chosen.iter().map(|site| 1 << site).sum();
                assert_eq!((masks.get(number, size), subsets.rank_mask(mask, 15)), (mask, number));
                let (mut small, mut big) = (Vec::new(), Vec::new());
                subsets.unrank(number, size, |site| small.insert(0, site));
                big_unrank(number.into(), 15, size, |site| big.insert(0, site));
                assert_eq!((&small, &big), (&chosen, &chosen));
                assert_eq!(advance(&mut chosen, 15), number + 1 < ways);
            }
        }
    }
}
