//! `attacks` as a choice of target cell, and then of a clear line that leads there.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Lowering;
use crate::Result;
use crate::model::captures::lines;
use crate::model::definition::Capture;
use crate::model::term::{AttackTarget, PieceSet};
use crate::problem::{FALSE, Formula, INFINITY};

/// The cells between attacker and target, and whether one of them must be occupied, and which.
type Between = (Vec<usize>, (bool, Option<usize>));

impl Lowering<'_> {
    pub(super) fn attacks(
        &mut self,
        attackers: &PieceSet,
        target: &AttackTarget,
    ) -> Result<Formula> {
        let schema = &self.input.schema;
        let Some(grid) = &schema.grid else { return Ok(FALSE) };
        let mut anything = PieceSet::with_capacity(schema.pieces.len() + 1);
        let mut by_capture = IndexMap::<Capture, PieceSet>::new();
        for piece in attackers.ones().filter(|&piece| piece < schema.pieces.len()) {
            for &capture in &self.input.supplies[piece].captures {
                by_capture.entry(capture).or_insert_with(|| anything.clone()).insert(piece);
            }
        }
        anything.insert_range(..schema.pieces.len());

        let mut approaches =
            vec![BTreeMap::<Between, BTreeMap<usize, PieceSet>>::new(); schema.cells.len()];
        let mut bytes = 0;
        for (capture, pieces) in &by_capture {
            for from in 0..schema.cells.len() {
                lines(grid, from, capture, |to, between| {
                    let hurdle = capture.gait.hurdle(between);
                    let mut between = between.to_vec();
                    between.sort_unstable();
                    between.dedup();
                    bytes += 400 + size_of_val(&between[..]);
                    let starts = approaches[to].entry((between, hurdle));
                    starts.or_default().entry(from).or_default().union_with(pieces);
                });
                self.budget.check(bytes)?;
            }
        }

        let mut captures = Vec::new();
        for (to, approaches) in approaches.into_iter().enumerate() {
            let is_target = match target {
                AttackTarget::Cells(cells) => Formula(cells.contains(to).into()),
                AttackTarget::Pieces(pieces) => {
                    let count = self.count(pieces, std::iter::once(to));
                    self.problem.formulas.within(count, 1, INFINITY)
                }
            };
            if is_target == FALSE {
                continue;
            }
            let mut open_lines = Vec::new();
            for ((between, (hops, hurdle)), starts) in approaches {
                let starts: Vec<_> = (starts.into_iter())
                    .map(|(from, pieces)| (1, self.count(&pieces, std::iter::once(from))))
                    .collect();
                let ready = self.problem.sum(0, starts);
                let in_the_way = self.count(&anything, between.into_iter());
                let formulas = &mut self.problem.formulas;
                let (low, high) = if hops { (1, 1) } else { (-INFINITY, 0) };
                let line =
                    [formulas.within(ready, 1, INFINITY), formulas.within(in_the_way, low, high)];
                let mut line = formulas.all(&line);
                if let Some(hurdle) = hurdle {
                    let there = self.count(&anything, std::iter::once(hurdle));
                    let is_there = self.problem.formulas.within(there, 1, INFINITY);
                    line = self.problem.formulas.all(&[line, is_there]);
                }
                open_lines.push(line);
            }
            let is_reached = self.problem.formulas.any(&open_lines);
            captures.push(self.problem.formulas.all(&[is_target, is_reached]));
            self.budget.check(bytes + self.problem.bytes())?;
        }
        Ok(self.problem.formulas.any(&captures))
    }
}
