//! A whole start position in FEN, for a model of one back rank.

use super::unreadable;
use crate::{Result, Schema};

/// The back ranks of a board that has only those, pawns before them, and vacant ranks between.
pub struct BackRanks<'a> {
    pub white: &'a str,
    pub black: &'a str,
    /// What follows the board.
    pub fields: &'a str,
}

impl BackRanks<'_> {
    /// `None` if the model has more than one rank, or the text has no whole board.
    pub fn of<'a>(schema: &Schema, text: &'a str) -> Result<Option<BackRanks<'a>>> {
        let Some(grid) = schema.grid.as_ref().filter(|grid| grid.ranks == 1 && !grid.has_levels)
        else {
            return Ok(None);
        };
        let (board, fields) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        if !board.contains('/') || schema.players.len() > 1 || schema.width() > schema.cells.len() {
            return Ok(None);
        }
        let ranks: Vec<&str> = board.split('/').collect();
        let [black, black_pawns, ref middle @ .., white_pawns, white] = ranks[..] else {
            return Ok(None);
        };
        let files = grid.files;
        if black_pawns != "p".repeat(files)
            || white_pawns != "P".repeat(files)
            || middle.iter().any(|rank| rank.parse() != Ok(files))
            || white.contains(|it: char| it.is_lowercase())
            || black.contains(|it: char| it.is_uppercase())
        {
            return Err(unreadable(format!(
                "the model has one rank, so a whole board must be a start position: \
                 {files} pawns before each side's back rank, and nothing between"
            )));
        }
        Ok(Some(BackRanks { white, black, fields }))
    }

    pub fn are_alike(&self) -> Result<()> {
        if self.white.eq_ignore_ascii_case(self.black) {
            return Ok(());
        }
        Err(unreadable("the two sides' back ranks differ, and the model has one rank for both"))
    }
}

/// One side's rank in the letter case of the model's own symbols.
pub fn as_in_model(schema: &Schema, rank: &str) -> String {
    let symbols =
        || schema.pieces.iter().filter_map(|piece| piece.symbol.as_ref()?.parse::<char>().ok());
    let own = |letter: char| {
        let exact = symbols().find(|&symbol| symbol == letter);
        exact
            .or_else(|| symbols().find(|symbol| symbol.eq_ignore_ascii_case(&letter)))
            .unwrap_or(letter)
    };
    rank.chars().map(own).collect()
}
