//! The moves of a game, listed by where they lead, for a mover that cannot go back.
//!
//! Without the list, every ply would have to look at all open positions again, which is quadratic
//! in the length of the game.

use rayon::prelude::*;

use super::{Context, Retrograde};
use crate::Result;
use crate::base::budget::Budget;
use crate::moves::expansion::{BATCH, Expansion};
use crate::numbering::ABSENT;

const UNITS_A_ROUND: usize = 64;

/// Each move of an open position: its target, and its source doubled, plus 1 if the turn stays.
/// They are sorted, and each pair of numbers stands once.
pub struct Predecessors(Vec<[u64; 2]>);

impl Predecessors {
    /// `None` if they do not fit the memory. The forward pass has ended, over all the numbers.
    pub fn new(search: &Retrograde, context: Context, budget: &Budget) -> Result<Option<Self>> {
        let (Some(table), Ok(count)) = (&search.table, usize::try_from(search.progress.moves))
        else {
            return Ok(None);
        };
        let held = search.bytes() + context.numbering.bytes();
        if !budget.has_room(count.saturating_mul(size_of::<[u64; 2]>()).saturating_add(held)) {
            return Ok(None);
        }
        let list = |unit: usize| {
            let open = Vec::from_iter(
                search.seen.marked(unit).filter(|&it| table.get(it).open_moves() > 0),
            );
            let (mut words, mut targets, mut moves) = (Vec::new(), Vec::new(), Vec::new());
            let mut expansion = Expansion::default();
            for batch in open.chunks(BATCH) {
                context.numbering.positions(batch, &mut words)?;
                context.mover.forward(&words, context.is_keyed(), &mut expansion)?;
                context.numbering.find(&expansion.words, context.width, &mut targets)?;
                let legal =
                    expansion.links.iter().zip(&targets).filter(|(_, target)| **target != ABSENT);
                moves.extend(legal.map(|(link, &target)| {
                    [target, 2 * batch[usize::from(link.source)] + u64::from(link.again)]
                }));
            }
            moves.sort_unstable();
            moves.dedup();
            Ok(moves)
        };
        let mut moves = Vec::with_capacity(count);
        for first in (0..search.seen.units()).step_by(UNITS_A_ROUND) {
            budget.check(held + size_of_val(&moves[..]))?;
            let units = first..search.seen.units().min(first + UNITS_A_ROUND);
            moves.extend(
                units.into_par_iter().map(list).collect::<Result<Vec<_>>>()?.into_iter().flatten(),
            );
        }
        moves.par_sort_unstable();
        Ok(Some(Self(moves)))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// The positions from which a move leads to `target`, and whether the turn stays.
    pub fn of(&self, target: u64) -> impl Iterator<Item = (u64, bool)> {
        let moves = &self.0[self.0.partition_point(|made| made[0] < target)..];
        moves
            .iter()
            .take_while(move |made| made[0] == target)
            .map(|made| (made[1] / 2, made[1] % 2 == 1))
    }
}
