//! One bit of 512 games, and the widest instructions that work on it.

use std::ops::{BitAnd, BitOr, BitXor, Not, Range};

use crate::model::words::ones;

const WORDS: usize = 8;

/// One bit of every game of a batch. It is one vector of AVX-512, or two of AVX2.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
#[repr(align(64))]
pub struct Plane(pub [u64; WORDS]);

impl Plane {
    pub const LANES: usize = 64 * WORDS;
    pub const OFF: Plane = Plane([0; WORDS]);
    pub const ON: Plane = Plane([u64::MAX; WORDS]);

    pub fn of_lanes(lanes: Range<usize>) -> Plane {
        let below = |lane: usize, word: usize| {
            u64::MAX.unbounded_shr((64 * word + 64).saturating_sub(lane) as u32)
        };
        Plane(std::array::from_fn(|word| below(lanes.end, word) & !below(lanes.start, word)))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) != 0
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    pub fn lanes(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| ones(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

macro_rules! for_each_word {
    ($trait:ident, $method:ident) => {
        impl $trait for Plane {
            type Output = Plane;

            #[inline(always)]
            fn $method(mut self, other: Plane) -> Plane {
                for word in 0..WORDS {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    };
}
for_each_word!(BitAnd, bitand);
for_each_word!(BitOr, bitor);
for_each_word!(BitXor, bitxor);

impl Not for Plane {
    type Output = Plane;

    #[inline(always)]
    fn not(self) -> Plane {
        self ^ Plane::ON
    }
}
