//! The options that choose a game from a space, and those that narrow a space to what play reaches.

use clap::Args;
use enumera::{BigUint, Game, Position, Reach, Space, Value};

use crate::failure::{self, Outcome};
use crate::input::PositionReader;
use crate::options::FormatOptions;

#[derive(Args)]
pub struct GameOptions {
    /// Start from this position, in --format, instead of the model's start
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    from: Option<String>,
    /// Give or replace `score`: the points that `me` has at the end. The most points then win
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    score: Option<String>,
    #[command(flatten)]
    pub format: FormatOptions,
}

impl GameOptions {
    pub fn open(&self, space: &Space) -> Outcome<Game> {
        let scored = self.score.as_ref().map(|score| space.model().clone().score(score).space());
        open(scored.transpose()?.as_ref().unwrap_or(space), self.from.as_deref(), &self.format)
    }
}

fn open(space: &Space, from: Option<&str>, format: &FormatOptions) -> Outcome<Game> {
    let mut game = space.game()?;
    if let Some(text) = from {
        let position = PositionReader::new(space, format)?.read(text);
        let started = position.and_then(|position| game.starting_at(&position));
        game = started.map_err(|error| failure::Failure::from(error).at("--from"))?;
    }
    game.warnings()?.iter().for_each(failure::warn);
    Ok(game)
}

#[derive(Args)]
pub struct ReachableOption {
    /// Only what play can reach, in the space's own order and with no gaps
    #[arg(long)]
    reachable: bool,
    /// With --reachable: start from this position instead of the model's start
    #[arg(long, value_name = "POSITION", requires = "reachable", allow_hyphen_values = true)]
    start: Option<String>,
}

/// The positions that a command counts and numbers.
pub enum Members<'a> {
    All(&'a Space),
    Reached(Reach),
}

impl ReachableOption {
    pub fn is_set(&self) -> bool {
        self.reachable
    }

    pub fn members<'a>(&self, space: &'a Space, format: &FormatOptions) -> Outcome<Members<'a>> {
        if !self.reachable {
            return Ok(Members::All(space));
        }
        let reach = open(space, self.start.as_deref(), format)?.reach()?;
        reach.warnings().iter().for_each(failure::warn);
        Ok(Members::Reached(reach))
    }
}

impl Members<'_> {
    pub fn count(&self) -> enumera::Result<BigUint> {
        match self {
            Members::All(space) => space.count(),
            Members::Reached(reach) => Ok(reach.count().into()),
        }
    }

    pub fn count_by(&self, expressions: &[&str]) -> enumera::Result<Vec<(Vec<Value>, BigUint)>> {
        match self {
            Members::All(space) => space.count_by(expressions),
            Members::Reached(reach) => reach.count_by(expressions),
        }
    }

    pub fn rank_many(
        &self,
        positions: &[Position],
        indices: &mut Vec<BigUint>,
    ) -> enumera::Result<()> {
        match self {
            Members::All(space) => space.rank_many(positions, indices),
            Members::Reached(reach) => reach.rank_many(positions, indices),
        }
    }

    pub fn unrank_many(
        &self,
        indices: &[BigUint],
        positions: &mut Vec<Position>,
    ) -> enumera::Result<()> {
        match self {
            Members::All(space) => space.unrank_many(indices, positions),
            Members::Reached(reach) => reach.unrank_many(indices, positions),
        }
    }

    /// Compiles on this thread, before workers need the tables: a limit is then reported once, with
    /// no line to blame, and even if no input comes.
    pub fn build_index(&self) -> Outcome {
        Ok(self.unrank_many(&[], &mut Vec::new())?)
    }
}
