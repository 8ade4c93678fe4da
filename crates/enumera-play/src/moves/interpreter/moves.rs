//! The legal moves of a position, and how the game has ended there.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::MoveInterpreter;
use crate::base::budget::Budget;
use crate::model::evaluate::Trial;
use crate::model::evaluate::prospect::{Prospect, Sequel, StepResult, continued};
use crate::model::evaluate::steps::{StepFault, StepMeter};
use crate::moves::expansion::{Ending, Expansion, Link, Mover};
use crate::moves::row_moves::RowMove;
use crate::score::Verdict;
use crate::{Error, ErrorKind, Result};

impl MoveInterpreter {
    /// Where the steps of an entry lead, legal or not: a position for each of the player's options.
    pub fn attempts(&self, row: &[i64], player: usize, entry: usize) -> Result<Vec<Vec<i64>>> {
        let budget = Budget::new(&self.limits);
        let meter = StepMeter::new(&budget);
        let results = self.trial(row, &meter).results(self.game().sides[player].moves[entry]);
        let results = results.map_err(|fault| self.blame(fault, row, Some(entry)))?;
        let end = |option: &Prospect| self.with_turn_passed(option.example(), player).row.to_vec();
        Ok(results.iter().map(end).collect())
    }

    pub(super) fn trial<'a>(&'a self, row: &'a [i64], meter: &'a StepMeter<'a>) -> Trial<'a> {
        let mut trial = self.evaluator.trial(row);
        trial.meter = Some(meter);
        trial
    }

    /// From then on the row alone says who moves, so that results which differ in nothing else merge.
    pub(super) fn with_turn_passed(&self, result: &StepResult, player: usize) -> StepResult {
        let mut end = StepResult { again: false, ..result.clone() };
        if let Some(var) = self.game().turn_var {
            Rc::make_mut(&mut end.row)[self.definition.schema.var_column(var)] =
                self.game().next_player(player, result.again) as i64;
        }
        end
    }

    /// The options of every entry that can end in play, each with its entry.
    fn options(&self, row: &[i64], meter: &StepMeter) -> Result<Vec<(usize, Prospect)>> {
        let (player, mut trial) = (self.turn(row)?, self.trial(row, meter));
        let mut judge = |result: &StepResult| -> Result<_, StepFault> {
            meter.count()?;
            let end = self.with_turn_passed(result, player);
            Ok(Vec::from_iter(self.objection(&end.row).is_none().then_some(Prospect::Sure(end))))
        };
        let mut options = Vec::new();
        for (entry, &step) in self.game().sides[player].moves.iter().enumerate() {
            let legal =
                trial.results(step).and_then(|all| continued(&all, Sequel::Outside, &mut judge));
            let legal = legal.map_err(|fault| self.blame(fault, row, Some(entry)))?;
            options.extend(legal.into_iter().map(|option| (entry, option)));
        }
        Ok(options)
    }

    /// The result if the game is over, and otherwise the legal moves of every entry, which may
    /// repeat one another. In a game of points, every end is a draw here.
    pub fn moves(&self, row: &[i64]) -> Result<(Option<Verdict>, Vec<RowMove>)> {
        self.moves_within(row, &StepMeter::new(&Budget::new(&self.limits)))
    }

    /// Like [`moves`](Self::moves), with each move once, under its first entry.
    pub fn distinct_moves(&self, row: &[i64]) -> Result<(Option<Verdict>, Vec<RowMove>)> {
        let ((verdict, mut moves), mut seen) = (self.moves(row)?, FxHashSet::default());
        moves.retain(|made| seen.insert(made.identity()));
        Ok((verdict, moves))
    }

    /// For many positions that share one budget.
    pub fn moves_within(
        &self,
        row: &[i64],
        meter: &StepMeter,
    ) -> Result<(Option<Verdict>, Vec<RowMove>)> {
        let (player, mut trial) = (self.turn(row)?, self.trial(row, meter));
        let [with_moves, when_stuck] = [false, true].map(|is_stuck| {
            trial.assume_stuck(is_stuck);
            let first =
                self.game().sides[player].endings.iter().position(|&ending| trial.holds(ending));
            first.map(|first| [Verdict::Win, Verdict::Loss, Verdict::Draw][first])
        });
        if let Some(fault) = trial.fault {
            return Err(self.blame(fault, row, None));
        }
        let ending = Ending { with_moves, when_stuck: when_stuck.unwrap_or(Verdict::Draw) };
        let needs_moves = with_moves != Some(ending.when_stuck);
        let options = if needs_moves { self.options(row, meter)? } else { Vec::new() };
        if let Some(verdict) = ending.verdict(!options.is_empty()) {
            return Ok((Some(verdict), Vec::new()));
        }
        let moves = options.iter().map(|(entry, option)| self.settle(row, *entry, option));
        Ok((None, moves.collect::<Result<_>>()?))
    }

    /// Each player's `score` where the game is over, or 0 if it has none.
    pub fn scores(&self, row: &[i64]) -> Result<Vec<i64>> {
        let budget = Budget::new(&self.limits);
        let meter = StepMeter::new(&budget);
        let mut trial = self.trial(row, &meter);
        let [with_moves, when_stuck] = [false, true].map(|is_stuck| {
            trial.assume_stuck(is_stuck);
            let sides = self.game().sides.iter();
            Vec::from_iter(sides.map(|side| side.score.map_or(Some(0), |score| trial.value(score))))
        });
        if let Some(fault) = trial.fault {
            return Err(self.blame(fault, row, None));
        }
        let has_moves = with_moves == when_stuck || !self.options(row, &meter)?.is_empty();
        let scores = if has_moves { with_moves } else { when_stuck };
        scores.into_iter().collect::<Option<_>>().ok_or_else(|| {
            let position = self.describe_row(row);
            Error::new(
                ErrorKind::Model,
                format!("the `score` is missing where the game ends in {position}"),
            )
        })
    }
}

/// A link for each outcome of each move.
impl Mover for MoveInterpreter {
    fn forward(&self, positions: &[u64], _: bool, out: &mut Expansion) -> Result<()> {
        out.clear();
        let budget = Budget::new(&self.limits);
        let meter = StepMeter::new(&budget);
        for (source, words) in (0..).zip(positions.chunks(self.layout.width())) {
            let (verdict, moves) = self.moves_within(&self.layout.row(words), &meter)?;
            out.endings
                .push(Ending { with_moves: verdict, when_stuck: verdict.unwrap_or(Verdict::Draw) });
            for RowMove { entry, outcomes, .. } in moves {
                for outcome in outcomes {
                    self.layout.push(&outcome.row, &mut out.words);
                    out.links.push(Link { source, again: outcome.again, entry: entry as u32 });
                }
            }
        }
        Ok(())
    }
}
