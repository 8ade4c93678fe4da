//! The positions of a game up to its symmetry.

use crate::Result;
use crate::moves::packed::{Images, PackedGame};
use crate::moves::symmetry::SymmetryCheck;

#[derive(Clone, Copy)]
pub struct Classes<'a> {
    pub game: &'a PackedGame,
    pub images: &'a Images,
    /// Where the steps do not show that the symmetry keeps the moves.
    pub check: Option<&'a SymmetryCheck>,
    /// Whether the same player is sure to move in all members of a class.
    pub keeps_players: bool,
}

impl Classes<'_> {
    /// Writes the key of a packed position's class. Files hold such keys.
    #[inline(always)]
    pub fn canonical(&self, words: &[u64], key: &mut [u64]) {
        self.images.canonical(words, key);
    }

    pub fn key_of(&self, row: &[i64]) -> Vec<u64> {
        let words = self.game.layout.pack(row);
        let mut key = words.clone();
        self.canonical(&words, &mut key);
        key
    }

    /// That all members of a class have like moves and results.
    #[inline(always)]
    pub fn check(&self, key: &[u64]) -> Result<()> {
        let Some(check) = self.check else { return Ok(()) };
        let words = self.game.interpreter.layout.words(&self.game.layout.row(key));
        check.first_difference(&words)?.map_or(Ok(()), Err)
    }
}
