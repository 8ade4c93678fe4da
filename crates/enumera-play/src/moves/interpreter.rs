//! The rules of play on one position at a time, by the direct evaluator. It answers single
//! questions, runs games too large for a circuit, and is the circuit's slow twin.

use std::sync::Arc;

use crate::model::definition::{Definition, RuleOrigin};
use crate::model::evaluate::steps::MOST_RESULTS;
use crate::model::evaluate::{Evaluator, Trial};
use crate::model::game::GameRules;
use crate::model::position::PositionParts;
use crate::model::words::WordLayout;
use crate::moves::expansion::{Ending, Expansion, Link, Mover};
use crate::score::Verdict;
use crate::{Error, ErrorKind, Position, Result};

pub struct MoveInterpreter {
    pub definition: Arc<Definition>,
    pub evaluator: Evaluator,
    pub layout: WordLayout,
}

pub struct RowMove {
    pub entry: usize,
    pub row: Vec<i64>,
    pub again: bool,
}

/// What keeps a position out of play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Objection {
    Rule(usize),
    VarRange(usize),
    Where,
}

impl MoveInterpreter {
    pub fn new(definition: Definition) -> Self {
        let definition = Arc::new(definition);
        Self {
            evaluator: Evaluator::new(definition.clone()),
            layout: WordLayout::new(&definition),
            definition,
        }
    }

    pub fn game(&self) -> &GameRules {
        self.definition.game.as_ref().expect("a interpreter is made only for a game")
    }

    pub fn position(&self, row: Vec<i64>) -> Position {
        Position::new(&self.definition.schema, row)
    }

    fn mover(&self, trial: &mut Trial) -> Option<usize> {
        let turn = usize::try_from(trial.value(self.game().turn)?).ok();
        turn.filter(|&turn| turn < self.game().sides.len())
    }

    /// The number of the player to move.
    pub fn turn(&self, row: &[i64]) -> Result<usize> {
        let mut trial = self.evaluator.trial(row);
        self.mover(&mut trial).ok_or_else(|| {
            let turn = trial.value(self.game().turn).map_or("missing".into(), |turn| turn.to_string());
            let (position, last) = (self.position(row.to_vec()), self.game().sides.len() - 1);
            Error::new(ErrorKind::Model, format!(
                "`turn` in [play] is {turn} on {position}, but the players are numbered from 0 to {last}.\n\
                 Mend `turn`, or keep such positions out with a rule."
            ))
        })
    }

    /// Conditions that the caller added are no objection: they only choose what is shown.
    pub fn objection(&self, row: &[i64]) -> Option<Objection> {
        let Definition { schema, rules, .. } = &*self.definition;
        let is_outside =
            |&var: &usize| !schema.var_range(var).contains(&row[schema.var_column(var)]);
        if let Some(var) = (0..schema.vars.len()).find(is_outside) {
            return Some(Objection::VarRange(var));
        }
        let mut trial = self.evaluator.trial(row);
        let broken = rules
            .iter()
            .position(|rule| rule.origin != RuleOrigin::Added && !trial.holds(rule.term));
        broken.map(Objection::Rule).or_else(|| {
            // Where nobody is to move, only a `where` that is the same for all can object.
            let (sides, mover) = (&self.game().sides, self.mover(&mut trial));
            let is_shared = sides.iter().all(|side| side.in_play == sides[0].in_play);
            let side = &sides[mover.or(is_shared.then_some(0))?];
            (!trial.holds(side.in_play)).then_some(Objection::Where)
        })
    }

    pub fn describe(&self, objection: Objection) -> String {
        match objection {
            Objection::Rule(rule) => {
                let rule = &self.definition.rules[rule];
                format!("the rule `{}` ({})", rule.name, rule.text)
            }
            Objection::VarRange(var) => {
                format!("the range of the var `{}`", self.definition.schema.vars[var].name)
            }
            Objection::Where => "`where` in [play]".into(),
        }
    }

    /// Fails, naming the cause, unless the position is in play.
    pub fn check(&self, row: &[i64]) -> Result<()> {
        let Some(objection) = self.objection(row) else { return self.turn(row).map(drop) };
        let message =
            format!("the position is outside play: it breaks {}", self.describe(objection));
        let error = Error::new(ErrorKind::Position, message);
        Err(match objection {
            Objection::Rule(rule) => error.blaming(&self.definition.rules[rule].name),
            _ => error,
        })
    }

    /// Where the steps of an entry lead, legal or not.
    pub fn attempts(&self, row: &[i64], player: usize, entry: usize) -> Result<Vec<Vec<i64>>> {
        let (game, mut trial) = (self.game(), self.evaluator.trial(row));
        let results = trial.results(game.sides[player].moves[entry]);
        self.check_runaway(&trial, row)?;
        let rows = results.into_iter().map(|result| {
            let mut next = result.row.unwrap_or_else(|| row.to_vec());
            if let Some(var) = game.turn_var {
                next[self.definition.schema.var_column(var)] =
                    game.next_player(player, result.again) as i64;
            }
            next
        });
        Ok(rows.collect())
    }

    fn check_runaway(&self, trial: &Trial, row: &[i64]) -> Result<()> {
        if !trial.has_run_away {
            return Ok(());
        }
        let position = self.position(row.to_vec());
        Err(Error::new(
            ErrorKind::Limit,
            format!("a step has more results than the limit of {MOST_RESULTS} on {position}"),
        ))
    }

    /// The result if the game is over, and otherwise the legal moves of every entry, which may
    /// repeat one another.
    pub fn moves(&self, row: &[i64]) -> Result<(Option<Verdict>, Vec<RowMove>)> {
        let (player, mut trial) = (self.turn(row)?, self.evaluator.trial(row));
        let [with_moves, when_stuck] = [false, true].map(|is_stuck| {
            trial.assume_stuck(is_stuck);
            let first =
                self.game().sides[player].endings.iter().position(|&ending| trial.holds(ending));
            first.map(|first| [Verdict::Win, Verdict::Loss, Verdict::Draw][first])
        });
        self.check_runaway(&trial, row)?;
        let ending = Ending { with_moves, when_stuck: when_stuck.unwrap_or(Verdict::Draw) };
        let mut moves = Vec::new();
        for entry in
            (0..self.game().entries.len()).filter(|_| with_moves != Some(ending.when_stuck))
        {
            for row in self.attempts(row, player, entry)? {
                if self.objection(&row).is_none() {
                    moves.push(RowMove { entry, again: self.turn(&row)? == player, row });
                }
            }
        }
        let verdict = ending.verdict(!moves.is_empty());
        moves.retain(|_| verdict.is_none());
        Ok((verdict, moves))
    }
}

impl Mover for MoveInterpreter {
    fn forward(&self, positions: &[u64], _: bool, out: &mut Expansion) -> Result<()> {
        out.clear();
        for (source, words) in (0..).zip(positions.chunks(self.layout.width())) {
            let (verdict, moves) = self.moves(&self.layout.row(words))?;
            out.endings
                .push(Ending { with_moves: verdict, when_stuck: verdict.unwrap_or(Verdict::Draw) });
            for RowMove { entry, row, again } in moves {
                self.layout.push(&row, &mut out.words);
                out.links.push(Link { source, again, entry: entry as u32 });
            }
        }
        Ok(())
    }
}
