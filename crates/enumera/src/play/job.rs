//! What a reach or a solve is to cover, whichever solver does it.

use super::fit::Outlook;
use super::game::Game;
use crate::Result;
use crate::base::budget::Budget;

pub(super) struct Job<'a> {
    pub game: &'a Game,
    pub outlook: Outlook,
    /// Their words, end to end.
    pub starts: Vec<u64>,
    pub covers_all: bool,
    pub solves: bool,
    pub has_distances: bool,
    pub budget: Budget,
}

impl<'a> Job<'a> {
    pub fn reach(game: &'a Game) -> Result<Self> {
        let (starts, budget) = (game.start_words()?, game.budget());
        let outlook = game.outlook(false, 1)?;
        let (covers_all, solves, has_distances) = (false, false, false);
        Ok(Self { game, outlook, starts, covers_all, solves, has_distances, budget })
    }

    /// A game with no start is always solved for `all` positions.
    pub fn solve(game: &'a Game, all: bool, has_distances: bool) -> Result<Self> {
        let (starts, budget) = (game.optional_start_words()?, game.budget());
        let (outlook, covers_all) = (game.outlook(true, 1)?, all || starts.is_empty());
        Ok(Self { game, outlook, starts, covers_all, solves: true, has_distances, budget })
    }
}
