//! Runs a compiled program on one position: its stages, and the expressions in them.

use std::cell::Cell;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::chance::Chance;
use super::code::Code;
use super::expressions::Expression;
use super::layout::Column;
use super::stage::{Branch, Next, Stage};
use crate::model::evaluate::Evaluator;
use crate::model::words::ones;

/// A move of more stages is left to the interpreter, which takes care of its stack.
const MOST_DEPTH: u32 = 200;

/// Room for one position, off the heap for any usual game.
pub type Words = SmallVec<[u64; 8]>;

/// All that the moves of a game were compiled to.
pub(super) struct Program {
    pub stages: Vec<Stage>,
    pub chances: Vec<Chance>,
    /// By the number of the expression.
    pub codes: Vec<Code>,
    pub columns: Vec<Column>,
    pub evaluator: Evaluator,
}

/// One use of a program.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub program: &'a Program,
    /// The position in which `at_once` began.
    pub frozen: &'a [u64],
    /// Once this is set, no answer of the run may be used.
    pub has_declined: &'a Cell<bool>,
}

/// What the stages of a move so far add up to.
#[derive(Clone, Copy, Default)]
pub(super) struct Trail {
    pub points: i64,
    pub entry: u32,
    pub name: u32,
    pub depth: u32,
    /// Only decisive moves are wanted, and this one is not yet.
    pub must_decide: bool,
}

impl Run<'_> {
    pub fn decline(self) -> ControlFlow<()> {
        self.has_declined.set(true);
        ControlFlow::Break(())
    }

    /// Visits the end of each path from a stage: a finished move or an act of chance.
    pub fn follow<V>(
        self,
        stage: usize,
        from: &[u64],
        trail: Trail,
        visit: &mut V,
    ) -> ControlFlow<()>
    where
        V: FnMut(&[u64], Trail, Next) -> ControlFlow<()>,
    {
        let Stage { classifier, branches, decisive, freezes } = &self.program.stages[stage];
        let run = if *freezes { Run { frozen: from, ..self } } else { self };
        let (mut usual, mut wide) = ([0; 8], Vec::new());
        let to = usual.get_mut(..from.len()).unwrap_or_else(|| {
            wide.resize(from.len(), 0);
            &mut wide[..]
        });
        for (at, block) in classifier.blocks.iter().enumerate() {
            let wanted = if trail.must_decide { decisive[at] } else { u64::MAX };
            for bit in ones(block.matches(from) & wanted) {
                let branch = &branches[64 * at + bit];
                if branch.test.is_some_and(|test| !run.holds(test, from)) {
                    continue;
                }
                run.patch(branch, from, to);
                if branch.check.is_some_and(|check| !run.holds(check, to)) {
                    continue;
                }
                let gain = branch.gain.and_then(|gain| run.value(gain, from)).unwrap_or(0);
                let Some(points) = trail.points.checked_add(gain) else { return run.decline() };
                let name = if trail.name == 0 { branch.name } else { trail.name };
                let trail = Trail {
                    points,
                    entry: trail.entry | branch.entry,
                    name,
                    depth: trail.depth + 1,
                    must_decide: trail.must_decide && !branch.is_decisive,
                };
                match branch.next {
                    Next::Stage(next) if trail.depth < MOST_DEPTH => {
                        run.follow(next, to, trail, visit)?
                    }
                    Next::Stage(_) | Next::Decline => return run.decline(),
                    end => visit(to, trail, end)?,
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn patch(self, branch: &Branch, from: &[u64], to: &mut [u64]) {
        for ((to, from), [stay, add]) in to.iter_mut().zip(from).zip(&branch.patch) {
            *to = (from & stay).wrapping_add(*add);
        }
        for &(source, target) in &branch.copies {
            to[target.word as usize] |= target.placed(source.read(from));
        }
        for &(Column { field, min, .. }, value) in &branch.assignments {
            let offset = self.value(value, from).map_or(0, |value| value.abs_diff(min));
            to[field.word as usize] |= field.placed(offset & field.mask);
        }
    }

    /// Whether a stage that was traced for `can` leads anywhere.
    pub fn can(self, stage: usize, from: &[u64]) -> bool {
        let mut visit = |words: &[u64], _, next| match next {
            Next::Chance(chance) if !self.can_pass(chance, words) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        self.follow(stage, from, Trail::default(), &mut visit).is_break()
    }

    #[inline(always)]
    pub fn holds(&self, condition: Expression, words: &[u64]) -> bool {
        match &self.program.codes[condition.index()] {
            Code::Cubes { cubes, others, outcome } => {
                (cubes.any(words) || !others.is_empty() && self.any_is(others, *outcome, words))
                    == *outcome
            }
            _ => self.value(condition, words) == Some(1),
        }
    }

    #[inline(never)]
    fn any_is(&self, conditions: &[Expression], truth: bool, words: &[u64]) -> bool {
        conditions.iter().any(|&it| self.holds(it, words) == truth)
    }

    /// `None` is missing. Leaves are judged in place, since most expressions are little more.
    #[inline(always)]
    pub fn value(&self, id: Expression, words: &[u64]) -> Option<i64> {
        match &self.program.codes[id.index()] {
            Code::Constant(value) => Some(*value),
            Code::Table(table) => Some(table.get(words)),
            code => self.compute(code, words),
        }
    }

    fn compute(&self, code: &Code, words: &[u64]) -> Option<i64> {
        match code {
            Code::Column(column) => Some(column.value(words)),
            Code::Sum(constant, tables, parts) => {
                // The whole sum is known to be in range, so its parts may wrap.
                let entries = tables.iter().map(|table| table.get(words));
                parts.iter().try_fold(
                    entries.fold(*constant, i64::wrapping_add),
                    |sum, &(weight, part)| {
                        Some(sum.wrapping_add(weight.wrapping_mul(self.value(part, words)?)))
                    },
                )
            }
            Code::Cubes { cubes, others, outcome } => {
                let is_decided = cubes.any(words) || self.any_is(others, *outcome, words);
                Some((is_decided == *outcome).into())
            }
            Code::Board(board) => {
                board.value(&self.program.columns, &self.program.evaluator, words)
            }
            Code::Can(stage) => Some(self.can(*stage, words).into()),
            Code::Frozen(inner) => self.value(*inner, self.frozen),
            Code::Arithmetic(term) => term.arithmetic(|part| self.value(part, words)),
            Code::Constant(_) | Code::Table(..) | Code::Unused => unreachable!("`value` has those"),
        }
    }
}
