//! What questions about values need of a solution, and its values by the index of the space.

use std::ops::Range;

use enumera_play::expectation::value::Expectation;

use super::ExpectedSolution;
use crate::language::ExpectedRange;
use crate::model::definition::DECIMAL_ONE;
use crate::play::judged::Judgement;
use crate::{Error, ErrorKind, Result};

impl ExpectedSolution {
    /// How many indices [`for_each_index`](Self::for_each_index) ranges over: the count of the space
    /// without added conditions. It is an error if that does not fit 64 bits.
    pub fn indices(&self) -> Result<u64> {
        let count = self.0.game.parts.whole.count()?;
        u64::try_from(&count).map_err(|_| {
            Error::new(
                ErrorKind::Limit,
                format!("the space has {count} positions, too many for an array"),
            )
        })
    }

    /// Visits, in no order, each index that the solve has covered, with its value.
    pub fn for_each_index(&self, mut visit: impl FnMut(u64, Expectation)) -> Result<()> {
        let (game, budget, mut seen) = (&self.0.game, self.0.game.budget(), 0u64);
        self.indices()?;
        self.0.values.for_each(|key, value| {
            let position = game.interpreter().position(game.packed_layout().row(key));
            let index = u64::try_from(game.parts.whole.rank(&position)?).unwrap_or(u64::MAX);
            visit(index, self.goal().expectation(&self.completed(value)));
            seen += 1;
            if seen.is_multiple_of(4096) { budget.check(0) } else { Ok(()) }
        })
    }

    fn unit(&self) -> f64 {
        if self.0.game.has_chance() { DECIMAL_ONE as f64 } else { 1.0 }
    }

    /// Also puts the positions in order, which numbers them.
    pub(in crate::play) fn prepare_questions(&self) -> Result<ExpectedRange> {
        self.0.values.put_in_order(&self.0.game.budget())?;
        let (largest, has_decimals) =
            ((self.0.summary.largest * self.unit()).ceil(), self.0.game.has_chance());
        if largest >= if has_decimals { i64::MAX as f64 / 2.0 } else { (1u64 << 53) as f64 } {
            let message = format!(
                "values up to {:e} are too large for a question about `expected`",
                self.0.summary.largest
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(ExpectedRange { largest: largest as i64, has_decimals })
    }

    pub(in crate::play) fn numbers(&self) -> u64 {
        self.0.values.len
    }

    pub(in crate::play) fn for_each_judgement(
        &self,
        numbers: Range<u64>,
        mut visit: impl FnMut(Judgement),
    ) -> Result<()> {
        let (values, length) = (&self.0.values, self.0.values.block_length());
        for block in numbers.start / length..numbers.end.div_ceil(length) {
            let block_values = &values.block(block)?.values;
            for (_, value) in
                (block * length..).zip(block_values).filter(|(number, _)| numbers.contains(number))
            {
                let expected = self.goal().expectation(value).expected;
                visit(Judgement {
                    expected: Some(
                        expected.is_finite().then(|| (expected * self.unit()).round() as i64),
                    ),
                    ..Judgement::default()
                });
            }
        }
        Ok(())
    }

    /// The positions with these numbers, in the words of an indexer.
    pub(in crate::play) fn words_of(&self, numbers: &[u64]) -> Result<Vec<u64>> {
        let (game, length, mut words) = (&self.0.game, self.0.values.block_length(), Vec::new());
        let layout = game.packed_layout();
        for some in numbers.chunk_by(|a, b| a / length == b / length) {
            let block = self.0.values.block(some[0] / length)?;
            for number in some {
                let key =
                    &block.keys[(number % length) as usize * layout.width()..][..layout.width()];
                game.interpreter().layout.push(&layout.row(key), &mut words);
            }
        }
        Ok(words)
    }

    /// How many legal moves no other is surely better than.
    pub(in crate::play) fn best_moves(&self, row: &[i64]) -> Result<u32> {
        let (game, budget) = (self.0.game.packed()?, self.0.game.budget());
        let value_of = |words: &[u64]| self.value_of_packed(words);
        enumera_play::playtest::best_moves(game, &game.layout.pack(row), &value_of, &budget)
            .map(|count| count as u32)
    }
}
