//! Exactly uniform integers below a bound. Every detail here is promised: seeds are stored.
//!
//! Draw number `i` reads one limb more than the bound has from ChaCha8, at word position
//! `2 * limbs * (i mod 2^32)` of stream `i div 2^32`. The key is the seed, then the attempt, both
//! little-endian, then zeros. The draw is that number modulo the bound, unless it lies in the last,
//! incomplete round of the bound; then the next attempt is made.

use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use smallvec::SmallVec;

use crate::base::limbs;

/// The endless stream of numbers below a bound that a seed gives.
#[derive(Clone, Debug)]
pub struct UniformStream {
    seed: u64,
    bound: BigUint,
    /// The last number in a complete round of the bound.
    last_fair: Vec<u64>,
}

/// Draws consecutive numbers.
pub struct Draws<'a> {
    dice: &'a UniformStream,
    number: u64,
    stream: ChaCha8Rng,
}

impl UniformStream {
    /// `bound` is at least 1.
    pub fn new(seed: u64, bound: BigUint) -> Self {
        let mut last_fair = vec![0; bound.iter_u64_digits().len() + 1];
        let range = BigUint::from(1u32) << (64 * last_fair.len());
        limbs::from_big(&(&range - &range % &bound - 1u32), &mut last_fair);
        Self { seed, bound, last_fair }
    }

    pub fn draws(&self, first: u64) -> Draws<'_> {
        Draws { dice: self, number: first, stream: self.stream(first, 0) }
    }

    fn stream(&self, number: u64, attempt: u64) -> ChaCha8Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        key[8..16].copy_from_slice(&attempt.to_le_bytes());
        let mut stream = ChaCha8Rng::from_seed(key);
        stream.set_stream(number >> 32);
        stream.set_word_pos(2 * self.last_fair.len() as u128 * u128::from(number as u32));
        stream
    }
}

impl Draws<'_> {
    pub fn next(&mut self) -> BigUint {
        limbs::to_big(&self.next_fair()) % &self.dice.bound
    }

    /// The same as `next`, as the bound's number of limbs.
    #[inline]
    pub fn append_next(&mut self, limbs: &mut Vec<u64>) {
        if let Ok(bound) = u64::try_from(&self.dice.bound) {
            return limbs.push(limbs::divide(&mut self.next_fair(), bound));
        }
        let start = limbs.len();
        limbs.resize(start + self.dice.last_fair.len() - 1, 0);
        limbs::from_big(&self.next(), &mut limbs[start..]);
    }

    #[inline]
    fn next_fair(&mut self) -> SmallVec<[u64; 8]> {
        let last_fair = &self.dice.last_fair;
        let read = |stream: &mut ChaCha8Rng| last_fair.iter().map(|_| stream.next_u64()).collect();
        let mut drawn: SmallVec<[u64; 8]> = read(&mut self.stream);
        let mut attempt = 0;
        while !limbs::is_at_least(last_fair, &drawn) {
            attempt += 1;
            drawn = read(&mut self.dice.stream(self.number, attempt));
        }
        self.number = self.number.wrapping_add(1);
        if self.number as u32 == 0 {
            self.stream = self.dice.stream(self.number, 0);
        }
        drawn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_depends_on_its_number_alone() {
        let dice = UniformStream::new(7, 1000u32.into());
        for first in [0, 5, (1 << 32) - 3] {
            let mut in_turn = dice.draws(first);
            for number in first..first + 40 {
                let mut alone = Vec::new();
                dice.draws(number).append_next(&mut alone);
                assert_eq!(in_turn.next(), limbs::to_big(&alone));
            }
        }
    }

    #[test]
    fn an_unfair_number_is_drawn_again() {
        let mut dice = UniformStream::new(7, 1000u32.into());
        assert_eq!((limbs::to_big(&dice.last_fair) + 1u32) % 1000u32, BigUint::ZERO);
        dice.last_fair = vec![0, 1 << 62];
        let mut draws = dice.draws(0);
        assert!((0..100).all(|_| draws.next_fair()[1] < 1 << 62));
    }
}
