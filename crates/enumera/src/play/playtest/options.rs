//! What to ask of a playtest.

use enumera_play::playtest::Player;

/// How [`Game::playtest`](crate::Game::playtest) plays, and what it asks.
#[derive(Clone, Debug)]
#[must_use]
pub struct PlaytestOptions {
    /// `None` for exact figures.
    pub(super) seed: Option<u64>,
    pub(super) games: u64,
    pub(super) max_moves: u64,
    pub(super) players: Vec<Player>,
    pub(super) by: Vec<String>,
    pub(super) visits: Vec<String>,
}

impl PlaytestOptions {
    /// 100,000 games between random players. Game `i` depends on the seed and `i` alone, in one release.
    pub fn seeded(seed: u64) -> Self {
        Self { seed: Some(seed), ..Self::exact() }
    }

    /// No games are played. The figures are exact fractions, for random and perfect players, if every
    /// position that they can reach fits the limits.
    pub fn exact() -> Self {
        let (players, by, visits) = Default::default();
        Self { seed: None, games: 100_000, max_moves: 10_000, players, by, visits }
    }

    /// How many games are played.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// A game that is played for longer is unfinished. The default is 10,000.
    pub fn max_moves(self, max_moves: u64) -> Self {
        Self { max_moves, ..self }
    }

    /// One for each seat, or one for all.
    pub fn players(self, players: impl IntoIterator<Item = Player>) -> Self {
        Self { players: players.into_iter().collect(), ..self }
    }

    /// Adds an expression to the table of the final positions.
    pub fn by(mut self, expression: &str) -> Self {
        self.by.push(expression.into());
        self
    }

    /// Adds an expression to the table of how often a game meets each value.
    pub fn visits(mut self, expression: &str) -> Self {
        self.visits.push(expression.into());
        self
    }
}
