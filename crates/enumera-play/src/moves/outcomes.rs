//! Whether a position is over, and otherwise its moves with their outcomes. The packed form answers
//! where it can, and the interpreter where that declines.

use indexmap::IndexSet;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::packed::{Declined, ListedMove, MoveList, Outcome, PackedGame};
use super::row_moves::RowMove;
use crate::Result;
use crate::base::budget::Budget;
use crate::model::evaluate::steps::StepMeter;
use crate::score::Verdict;

pub type Scores = SmallVec<[i64; 4]>;

pub struct Expander<'a> {
    pub game: &'a PackedGame,
    meter: StepMeter<'a>,
    /// The moves of the position that was last expanded. They may repeat, and so may their outcomes.
    pub list: MoveList,
    /// The chances whose terms do not fit 64 bits. An outcome with one has the total 0, and the
    /// number of its chance as its weight.
    pub large_chances: IndexSet<BigRational>,
}

impl<'a> Expander<'a> {
    pub fn new(game: &'a PackedGame, budget: &'a Budget) -> Self {
        let (list, large_chances) = Default::default();
        Self { game, meter: StepMeter::new(budget), list, large_chances }
    }

    /// The result if the game is over. If it is not, `list` has the moves.
    #[inline]
    pub fn expand(&mut self, words: &[u64], player: usize) -> Result<Option<Verdict>> {
        self.expand_packed(words, player).or_else(|Declined| self.interpret(words))
    }

    #[inline]
    fn expand_packed(&mut self, words: &[u64], player: usize) -> Result<Option<Verdict>, Declined> {
        let game = self.game;
        let when_stuck = || Ok(game.ending(words, player, true)?.unwrap_or(Verdict::Draw));
        let with_moves = game.ending(words, player, false)?;
        if with_moves.is_some() && with_moves == Some(when_stuck()?) {
            return Ok(with_moves);
        }
        game.list_moves(words, player, &mut self.list)?;
        if self.list.moves.is_empty() { when_stuck().map(Some) } else { Ok(with_moves) }
    }

    #[cold]
    fn interpret(&mut self, words: &[u64]) -> Result<Option<Verdict>> {
        let row = self.game.layout.row(words);
        self.meter.samples.set(self.list.samples);
        let (verdict, moves) = self.game.interpreter.moves_within(&row, &self.meter)?;
        self.replace_moves(&moves)?;
        self.list.has_sampled = self.meter.has_sampled.take();
        Ok(verdict)
    }

    /// Makes `list` hold moves of the interpreter.
    fn replace_moves(&mut self, moves: &[RowMove]) -> Result<()> {
        self.list.clear();
        for made in moves {
            let first = self.list.outcomes.len();
            for outcome in &made.outcomes {
                let small = outcome.chance.numer().to_u64().zip(outcome.chance.denom().to_u64());
                let (weight, total) = small.unwrap_or_else(|| {
                    (self.large_chances.insert_full(outcome.chance.clone()).0 as u64, 0)
                });
                let player = self.game.interpreter.turn(&outcome.row)?;
                self.list.outcomes.push(Outcome { weight, total, points: outcome.points, player });
                self.list.words.extend(self.game.layout.pack(&outcome.row));
            }
            let outcomes = first..self.list.outcomes.len();
            self.list.moves.push(ListedMove { entry: made.entry as u32, outcomes });
        }
        Ok(())
    }

    pub fn chance(&self, weight: u64, total: u64) -> BigRational {
        match total {
            0 => self.large_chances[weight as usize].clone(),
            _ => BigRational::new(weight.into(), total.into()),
        }
    }

    /// Each player's `score`, where the game is over. It may overwrite `list`.
    pub fn scores(&mut self, words: &[u64], player: usize) -> Result<Scores> {
        let (game, list) = (self.game, &mut self.list);
        let sides = &game.interpreter.game().sides;
        let all = |is_stuck| {
            (0..sides.len()).map(|owner| game.score(words, player, is_stuck, owner)).collect()
        };
        let mut packed = || -> Result<Scores, Declined> {
            let (with_moves, when_stuck): (Result<Scores, _>, Result<Scores, _>) =
                (all(false), all(true));
            let (with_moves, when_stuck) = (with_moves?, when_stuck?);
            if with_moves != when_stuck {
                game.list_moves(words, player, list)?;
            }
            Ok(if list.moves.is_empty() { when_stuck } else { with_moves })
        };
        match sides[0].score {
            None => Ok(Scores::from_elem(0, sides.len())),
            Some(_) => packed().or_else(|Declined| {
                game.interpreter.scores(&game.layout.row(words)).map(Scores::from_vec)
            }),
        }
    }
}
