//! The positions that a walk has entered and not yet valued, with their moves.

use std::ops::Range;

use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::numbers::Real;

/// A value in two words, as a valuation writes it. The second is a float that is not NaN.
pub type Cell = [u64; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Unknown,
    /// A position on the stack.
    Open(u32),
    Valued(Cell),
}

#[derive(Clone, Copy)]
pub struct Outcome {
    /// Its chance, as an [`Expander`](crate::moves::outcomes::Expander) gives it.
    pub weight: u64,
    pub total: u64,
    pub points: i64,
    pub again: bool,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub struct Move {
    pub entry: u32,
    /// Where its outcomes end.
    pub end: usize,
}

#[derive(Default)]
pub struct Stack {
    /// The words of a key.
    pub width: usize,
    /// For each position, its key and where its moves end.
    pub keys: Vec<u64>,
    pub ends: Vec<usize>,
    pub moves: Vec<Move>,
    pub outcomes: Vec<Outcome>,
    pub outcome_keys: Vec<u64>,
    pub large_chances: Vec<BigRational>,
}

impl Stack {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn key(&self, position: usize) -> &[u64] {
        &self.keys[position * self.width..][..self.width]
    }

    #[inline]
    pub fn outcome_key(&self, outcome: usize) -> &[u64] {
        &self.outcome_keys[outcome * self.width..][..self.width]
    }

    #[inline]
    fn first_move(&self, position: usize) -> usize {
        position.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    #[inline]
    fn first_outcome(&self, made: usize) -> usize {
        made.checked_sub(1).map_or(0, |before| self.moves[before].end)
    }

    #[inline]
    pub fn moves_of(&self, position: usize) -> Range<usize> {
        self.first_move(position)..self.ends[position]
    }

    #[inline]
    pub fn outcomes_of(&self, made: usize) -> &[Outcome] {
        &self.outcomes[self.first_outcome(made)..self.moves[made].end]
    }

    /// The outcomes of all its moves.
    #[inline]
    pub fn outcomes_from(&self, position: usize) -> Range<usize> {
        let moves = self.moves_of(position);
        self.first_outcome(moves.start)..self.first_outcome(moves.end)
    }

    /// Forgets all but the first positions.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        let moves = self.first_move(len);
        let outcomes = self.first_outcome(moves);
        self.keys.truncate(len * self.width);
        self.ends.truncate(len);
        self.moves.truncate(moves);
        self.outcomes.truncate(outcomes);
        self.outcome_keys.truncate(outcomes * self.width);
    }

    #[inline]
    pub fn float_chance(&self, outcome: &Outcome) -> f64 {
        match outcome.total {
            0 => self.large_chances[outcome.weight as usize].to_f64().unwrap_or(0.0),
            total => outcome.weight as f64 / total as f64,
        }
    }

    pub fn chance<T: Real>(&self, outcome: &Outcome) -> T {
        match outcome.total {
            0 => T::of(&self.large_chances[outcome.weight as usize]),
            total => T::ratio(outcome.weight, total),
        }
    }

    pub fn bytes(&self) -> usize {
        let words = self.keys.len() + self.ends.len() + self.outcome_keys.len();
        8 * words + size_of_val(&self.moves[..]) + size_of_val(&self.outcomes[..])
    }
}
