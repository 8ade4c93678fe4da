//! Numbers the ways to choose some of a pool's free sites, in colexicographic order: the choice
//! of the free sites number `c1 < c2 < ...` has the number `C(c1, 1) + C(c2, 2) + ...`.

use num_bigint::BigUint;

/// Stands for every binomial from here up.
const TOO_LARGE: u64 = u64::MAX;

#[derive(Debug)]
pub(super) struct Subsets {
    /// `C(n, k)` is at `k * stride + n`.
    binomials: Vec<u64>,
    stride: usize,
}

impl Subsets {
    /// For pools of these sizes, with at most this many pieces placed in one step.
    pub fn new(pools: impl Iterator<Item = (usize, usize)>) -> Self {
        let (size, most) = pools.fold((0, 0), |all, pool| (pool.0.max(all.0), pool.1.max(all.1)));
        let stride = size + 1;
        let mut binomials = vec![1u64; stride];
        for _ in 0..most {
            binomials.push(0);
            for _ in 0..size {
                let before = binomials.len() - 1;
                binomials.push(binomials[before].saturating_add(binomials[before - stride]));
            }
        }
        Self { binomials, stride }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.binomials[..])
    }

    /// `None` if it is beyond 64 bits.
    #[inline(always)]
    pub fn ways(&self, free: u32, chosen: usize) -> Option<u64> {
        Some(self.binomials[chosen * self.stride + free as usize]).filter(|&ways| ways != TOO_LARGE)
    }

    /// For a choice whose `ways` fit.
    #[inline(always)]
    pub fn rank(&self, chosen: &[u32]) -> u64 {
        (1..)
            .zip(chosen)
            .map(|(nth, &site)| self.binomials[nth * self.stride + site as usize])
            .sum()
    }

    /// Calls `choose` for each chosen site, from the highest down.
    #[inline(always)]
    pub fn unrank(&self, mut number: u64, free: u32, chosen: usize, mut choose: impl FnMut(u32)) {
        for nth in (2..=chosen).rev() {
            let row = &self.binomials[nth * self.stride..][..free as usize];
            let site = row.partition_point(|&below| below <= number) - 1;
            number -= row[site];
            choose(site as u32);
        }
        choose(number as u32);
    }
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
        let subsets = Subsets::new([(9, 9)].into_iter());
        for size in 1..=9 {
            let mut chosen: Vec<u32> = (0..size as u32).collect();
            let ways = subsets.ways(9, size).unwrap();
            assert_eq!(big_ways(9, size), ways.into());
            for number in 0..ways {
                assert_eq!(subsets.rank(&chosen), number);
                assert_eq!(big_rank(9, &chosen), number.into());
                let (mut small, mut big) = (Vec::new(), Vec::new());
                subsets.unrank(number, 9, size, |site| small.insert(0, site));
                big_unrank(number.into(), 9, size, |site| big.insert(0, site));
                assert_eq!((&small, &big), (&chosen, &chosen));
                assert_eq!(advance(&mut chosen, 9), number + 1 < ways);
            }
        }
    }
}
