//! The numbers that one level gives its heads and its residuals. The common residuals get a bit each.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::diagram::level::Level;
use crate::problem::{Formula, TRUE};

/// The share of a residual that every row has.
pub(super) const EVERY_ROW: u64 = 1 << 20;
/// A listed residual takes 32 bits, and more time. So one gets a flag if it is in one row in this
/// many, or if there are only a few in all.
const RARE: u64 = 48;
const FEW: usize = 160;

pub(super) struct Alphabet {
    pub flag_words: usize,
    /// By number: the flags, of which some may be unused, and then the listed ones.
    pub residuals: Vec<Formula>,
    numbers: FxHashMap<Formula, u32>,
    pub heads: Level<()>,
}

impl Alphabet {
    /// For residuals that are expected in these shares of the rows. Those that have a flag in
    /// `earlier` keep it where they can, since they then cost an edge nothing.
    pub fn new(mut shares: Vec<(Formula, u64)>, earlier: Option<&Self>, most_flags: usize) -> Self {
        if shares.len() > FEW {
            shares.retain(|share| share.1 * RARE >= EVERY_ROW);
        }
        shares.sort_unstable_by_key(|&(residual, share)| (Reverse(share), residual));
        shares.truncate(most_flags);
        let flag_words = shares.len().div_ceil(32).max(1);
        let mut residuals = vec![TRUE; 32 * flag_words];
        shares.retain(|&(residual, _)| {
            let old = earlier.and_then(|it| it.find(residual).filter(|&old| it.is_flag(old)));
            let flag = old.and_then(|old| residuals.get_mut(old as usize));
            flag.map(|flag| *flag = residual).is_none()
        });
        let unused = residuals.iter_mut().filter(|flag| **flag == TRUE);
        unused.zip(shares).for_each(|(flag, (residual, _))| *flag = residual);
        let numbers = residuals.iter().copied().zip(0..).filter(|flag| flag.0 != TRUE).collect();
        Self { flag_words, residuals, numbers, heads: Level::default() }
    }

    pub fn bytes(&self) -> usize {
        4 * self.residuals.capacity() + 10 * self.numbers.capacity() + self.heads.bytes()
    }

    #[inline]
    pub fn is_flag(&self, number: u32) -> bool {
        (number as usize) < 32 * self.flag_words
    }

    pub fn has_flag(&self, residual: Formula) -> bool {
        self.find(residual).is_some_and(|number| self.is_flag(number))
    }

    pub fn find(&self, residual: Formula) -> Option<u32> {
        self.numbers.get(&residual).copied()
    }

    /// A residual that is new is listed.
    pub fn number(&mut self, residual: Formula) -> u32 {
        *self.numbers.entry(residual).or_insert_with(|| {
            self.residuals.push(residual);
            self.residuals.len() as u32 - 1
        })
    }

    pub fn head(&mut self, head: &[u32]) -> u32 {
        self.heads.insert(head, || ()) as u32
    }
}
