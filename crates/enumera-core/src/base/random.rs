//! Quick random numbers for playing games (SplitMix64). Any number of a stream can be had at once.

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy)]
pub struct Random(u64);

#[inline(always)]
fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Random {
    #[inline]
    pub fn new(seed: u64) -> Random {
        Random(mix(seed))
    }

    /// A stream of its own for each `name`.
    #[inline(always)]
    pub fn branch(self, name: u64) -> Random {
        Random(mix(self.0 ^ mix(name.wrapping_add(GOLDEN))))
    }

    /// The word that would come after so many others.
    #[inline(always)]
    pub fn word_at(self, skipped: u64) -> u64 {
        mix(self.0.wrapping_add(GOLDEN.wrapping_mul(skipped.wrapping_add(1))))
    }

    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }

    /// Exactly uniform (Lemire). `bound` is not 0.
    #[inline(always)]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.word()) * u128::from(bound);
            if product as u64 >= bound || product as u64 >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// The place of one of `weights`, which add up to `total`.
    #[inline(always)]
    pub fn weighted(&mut self, weights: impl IntoIterator<Item = u64>, total: u64) -> usize {
        let mut left = self.below(total);
        let is_passed = |weight: &u64| left.checked_sub(*weight).map(|rest| left = rest).is_some();
        weights.into_iter().take_while(is_passed).count()
    }
}
