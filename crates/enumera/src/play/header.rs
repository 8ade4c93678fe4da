//! What a solution or a checkpoint says of its game. **Frozen**: every later release reads this.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::game::Game;
use crate::language::{Source, Syntax};
use crate::space::Options;
use crate::{Error, ErrorKind, Limits, Model, Result, Setting};
use enumera_play::numbering::Numbering;

/// All that a solve's result follows from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Task {
    model: String,
    syntax: Syntax,
    #[serde(flatten)]
    options: Options,
    pub from: Option<String>,
    all: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_distance: bool,
    #[serde(flatten)]
    pub moves: Moves,
}

/// Where the moves come from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "moves", rename_all = "lowercase")]
pub(super) enum Moves {
    Model,
    External {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        generator: Option<String>,
    },
}

/// A task, with how its positions are numbered in the file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    #[serde(flatten)]
    pub task: Task,
    /// Of the index, or `None` if the positions have keys.
    pub fingerprint: Option<String>,
    pub numbers: u64,
}

/// The header of a solution, with the totals that its solver keeps.
#[derive(Serialize, Deserialize)]
pub(super) struct Solved<S> {
    #[serde(flatten)]
    pub header: Header,
    pub summary: S,
}

impl Task {
    pub fn new(game: &Game, moves: Moves, all: bool) -> Task {
        let model = game.space().model();
        Task {
            model: model.source().into(),
            syntax: model.source.syntax,
            options: Options { best_plan: false, ..model.chosen_options() },
            from: game.from.as_ref().map(ToString::to_string),
            all,
            no_distance: false,
            moves,
        }
    }

    pub fn keeping_distances(self, has_distances: bool) -> Task {
        Task { no_distance: !has_distances, ..self }
    }

    /// False for a generator with no name, which may differ from run to run.
    pub fn is_identified(&self) -> bool {
        self.moves != Moves::External { generator: None }
    }

    /// Messages point into the file at `path`.
    pub fn model(&self, path: &Path) -> Model {
        let mut source = Source::from_text(&self.model, self.syntax);
        source.origin = format!("the model in {}", path.display());
        Model::from_stored(source, self.options.clone())
    }

    /// The game of the file at `path`.
    pub fn game(&self, path: &Path, limits: Limits) -> Result<Game> {
        let space = self.model(path).limits(limits).space()?;
        let game = match self.moves {
            Moves::Model => space.game()?,
            Moves::External { .. } => Game::without_moves(&space),
        };
        match &self.from {
            Some(from) => game.starting_at(&space.parse_stored(from)?),
            None => Ok(game),
        }
    }

    pub fn numbered(self, game: &Game, numbering: &dyn Numbering) -> Result<Header> {
        let is_indexed = numbering.keys().is_none();
        if is_indexed && game.space().has_free_order() {
            let message =
                "a solution is stored by an index that lasts, so it cannot go with the best plan";
            return Err(Error::new(ErrorKind::Model, message).about(Setting::BestPlan));
        }
        let fingerprint = is_indexed.then(|| game.parts.whole.fingerprint()).transpose()?;
        Ok(Header { task: self, fingerprint, numbers: numbering.len() })
    }
}

/// Whether two tasks are known to have the same result.
impl PartialEq for Task {
    fn eq(&self, other: &Task) -> bool {
        let Task { model, syntax, options, from, all, no_distance, moves } = other;
        self.is_identified()
            && (&self.model, &self.syntax, &self.from) == (model, syntax, from)
            && (&self.all, &self.no_distance, &self.moves) == (all, no_distance, moves)
            && self.options.clone().normalised() == options.clone().normalised()
    }
}
