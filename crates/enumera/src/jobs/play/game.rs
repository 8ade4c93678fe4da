//! A space with its moves, and the parts of it that are compiled on demand.

use std::sync::Arc;

use super::circuit::{Circuit, Sieve, in_play};
use super::expansion::{BATCH, Mover};
use super::keys::KeyFormat;
use super::referee::Referee;
use super::symmetry::{SymmetryCheck, is_proved};
use crate::base::budget::Budget;
use crate::language::Changes;
use crate::model::definition::RuleOrigin;
use crate::model::game::Start;
use crate::space::lazy::Lazy;
use crate::{Error, ErrorKind, Format, Position, Result, Setting, Space, Tuning};

/// A model with `[moves]`. See [`Space::game`]. Clones share what is compiled.
#[derive(Clone)]
pub struct Game {
    pub(super) parts: Arc<GameParts>,
    /// Replaces the model's start.
    pub(super) from: Option<Position>,
}

pub(super) struct GameParts {
    /// As the caller chose it, and without the caller's conditions, which forbid no move.
    pub chosen: Space,
    pub whole: Space,
    pub referee: Arc<Referee>,
    engine: Lazy<Machinery>,
    format: Lazy<Arc<KeyFormat>>,
}

/// What works on batches.
pub(super) struct Machinery {
    /// `None` where the referee serves instead.
    pub circuit: Option<Arc<Circuit>>,
    pub mover: Arc<dyn Mover>,
    /// The caller's conditions.
    pub shown: Sieve,
    in_play: Arc<Sieve>,
    check: Option<Arc<SymmetryCheck>>,
}

impl Space {
    /// The game that the model's `[moves]` and `[play]` describe. Conditions added with
    /// [`Model::require`](crate::Model::require) forbid no move: they choose what is counted or listed.
    ///
    /// ```
    /// let game = enumera::Model::load("tic-tac-toe")?.up_to("all").space()?.game()?;
    /// assert_eq!(game.reach()?.count(), 765);
    /// assert_eq!(game.solve(&Default::default())?.summary().wins, 390);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn game(&self) -> Result<Game> {
        let model = self.model();
        let definition =
            self.read_changed(&Changes { with_play: true, ..model.changes.clone() }, &[])?;
        if definition.game.is_none() {
            let message = format!("{} has no [moves], so it is not a game", model.source.origin);
            return Err(Error::new(ErrorKind::Model, message));
        }
        let whole = self.without_conditions()?;
        if whole.group().order() != self.group().order() {
            let message = "the added conditions preserve other symmetries than the game does; name the symmetries";
            return Err(Error::new(ErrorKind::Symmetry, message).about(Setting::UpTo));
        }
        Ok(Game::new(self, whole, Referee::new(definition)))
    }
}

impl Game {
    pub(super) fn new(chosen: &Space, whole: Space, referee: Referee) -> Game {
        let limits = &chosen.model().limits;
        let (engine, format) = (Lazy::new(limits), Lazy::new(limits));
        Game {
            parts: Arc::new(GameParts {
                chosen: chosen.clone(),
                whole,
                referee: Arc::new(referee),
                engine,
                format,
            }),
            from: None,
        }
    }

    /// For a move generator of the caller's.
    pub(super) fn without_moves(space: &Space) -> Game {
        Game::new(space, space.clone(), Referee::new(space.definition().clone()))
    }

    /// The space that this game came from.
    pub fn space(&self) -> &Space {
        &self.parts.chosen
    }

    /// The same game with another start.
    pub fn starting_at(&self, position: &Position) -> Result<Game> {
        let row = self.row_in_play(position)?.to_vec();
        Ok(Game { parts: self.parts.clone(), from: Some(self.referee().position(row)) })
    }

    /// The positions in which play starts. There may be none.
    pub fn starts(&self) -> Result<Vec<Position>> {
        let (referee, whole) = (self.referee(), &self.parts.whole);
        let blame = |what: &str, location: &str, error: Error| match error.kind() {
            ErrorKind::Position => Error::new(
                ErrorKind::Model,
                format!("{what} in [play] is wrong: {error}\n --> {location}"),
            ),
            _ => error,
        };
        match (&self.from, referee.definition.game.as_ref().map(|game| &game.start)) {
            (Some(position), _) => Ok(vec![position.clone()]),
            (None, None | Some(Start::None)) => Ok(Vec::new()),
            (None, Some(Start::Positions(texts))) => {
                let read = |text: &str| {
                    whole
                        .parse(text, Format::Text)
                        .and_then(|position| referee.check(position.row()).map(|()| position))
                };
                texts
                    .iter()
                    .map(|(text, location)| {
                        read(text).map_err(|error| blame("`start`", location, error))
                    })
                    .collect()
            }
            (None, Some(Start::Where(condition, location))) => {
                let mut model = whole.model().clone().require(condition);
                (model.up_to, model.expected) = (Vec::new(), None);
                let (space, budget) = (model.space()?, self.budget());
                let each =
                    size_of::<Position>() + 8 * (referee.layout.width() + space.schema().width());
                let bytes = usize::try_from(space.count()? * each).unwrap_or(usize::MAX);
                budget.check(bytes).map_err(|error| {
                    error.continued(" by listing the positions that meet `start_where`")
                })?;
                let rows = space
                    .list(..)?
                    .map(|position| position.row)
                    .filter(|row| referee.objection(row).is_none());
                let starts = Vec::from_iter(rows.map(|row| referee.position(row)));
                if starts.is_empty() {
                    return Err(blame(
                        "`start_where`",
                        location,
                        Error::new(ErrorKind::Position, self.why_no_start(&space)?),
                    ));
                }
                Ok(starts)
            }
        }
    }

    fn why_no_start(&self, starts: &Space) -> Result<String> {
        if starts.count()? != crate::BigUint::ZERO {
            return Ok("no position that meets it also meets `where`".into());
        }
        let conflict = starts
            .explain()
            .find_map(|step| step.conflict)
            .map_or(Vec::new(), |conflict| conflict.rules);
        let own = &starts.model().changes.added_rules;
        let names = Vec::from_iter(
            conflict
                .iter()
                .filter(|rule| !own.contains(&rule.name))
                .map(|rule| format!("`{}`", rule.name)),
        );
        let because = if names.is_empty() {
            String::new()
        } else {
            format!(", as it conflicts with {}", names.join(" and "))
        };
        Ok(format!("no position of the space meets it{because}"))
    }

    pub(super) fn check_players(&self) -> Result<()> {
        match self.space().schema().players().len() {
            0..=2 => Ok(()),
            players => Err(Error::new(
                ErrorKind::Model,
                format!("a solve takes at most two players, and this game has {players}"),
            )),
        }
    }

    pub(super) fn optional_start_words(&self) -> Result<Vec<u64>> {
        let mut words = Vec::new();
        self.starts()?.iter().for_each(|start| self.referee().layout.push(start.row(), &mut words));
        Ok(words)
    }

    pub(super) fn start_words(&self) -> Result<Vec<u64>> {
        let words = self.optional_start_words()?;
        if words.is_empty() {
            let message = "the game has no start: give [play] a `start` or a `start_where`, or name a position to start from";
            return Err(Error::new(ErrorKind::Model, message));
        }
        Ok(words)
    }

    pub(super) fn referee(&self) -> &Arc<Referee> {
        &self.parts.referee
    }

    pub(super) fn width(&self) -> usize {
        self.referee().layout.width()
    }

    pub(super) fn budget(&self) -> Budget {
        Budget::new(&self.space().model().limits)
    }

    pub(super) fn row_in_play<'a>(&self, position: &'a Position) -> Result<&'a [i64]> {
        let row = position.row_in(&self.parts.whole.definition().schema)?;
        match self.referee().definition.game {
            Some(_) => self.referee().check(row)?,
            None => self.parts.whole.check(position)?,
        }
        Ok(row)
    }

    pub(super) fn key_format(&self) -> Result<Arc<KeyFormat>> {
        self.parts
            .format
            .get(|| {
                KeyFormat::new(self.referee(), self.space().group(), &self.budget()).map(Arc::new)
            })
            .cloned()
    }

    pub(super) fn machinery(&self) -> Result<&Machinery> {
        self.parts.engine.get(|| Machinery::new(self))
    }
}

impl Machinery {
    fn new(game: &Game) -> Result<Self> {
        let (referee, tuning, group) =
            (game.referee(), game.space().model().tuning, game.space().group());
        let has_moves = referee.definition.game.is_some();
        let circuit = (has_moves && tuning != Tuning::Unfused)
            .then(|| Circuit::new(referee, tuning))
            .flatten()
            .map(Arc::new);
        let mover: Arc<dyn Mover> = circuit.clone().map_or(referee.clone(), |circuit| circuit);
        let added = referee
            .definition
            .rules
            .iter()
            .filter(|rule| has_moves && rule.origin == RuleOrigin::Added);
        let shown = Sieve::new(referee, added.map(|rule| (rule.term, None)).collect(), tuning);
        let in_play = Arc::new(Sieve::new(
            referee,
            if has_moves { in_play(referee) } else { Vec::new() },
            tuning,
        ));
        if !has_moves || is_proved(referee, &group.generators) {
            return Ok(Self { circuit, mover, shown, in_play, check: None });
        }
        let (referee, format) = (referee.clone(), game.key_format()?);
        let check = Arc::new(SymmetryCheck {
            referee,
            mover,
            in_play: in_play.clone(),
            format,
            group: group.clone(),
        });
        Ok(Self { circuit, mover: check.clone(), shown, in_play, check: Some(check) })
    }

    /// Keeps those of a batch that meet `where`, each with its number.
    pub fn keep_in_play(&self, words: &mut Vec<u64>, numbers: &mut Vec<u64>) -> Result<()> {
        self.check.iter().try_for_each(|check| check.check_where(words))?;
        self.in_play.retain(words, numbers);
        Ok(())
    }

    /// How many of the positions meet the caller's conditions.
    pub fn count_shown(&self, words: &[u64], width: usize) -> u64 {
        if self.shown.passes_all() {
            return (words.len() / width) as u64;
        }
        let mut registers = Default::default();
        let passed =
            words.chunks(BATCH * width).flat_map(|batch| self.shown.judge(batch, &mut registers));
        passed.map(|lanes| u64::from(lanes.count_ones())).sum()
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game").field("space", self.space()).field("from", &self.from).finish()
    }
}
