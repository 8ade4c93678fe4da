//! Follows steps on a traced position, forward or back. To go back, a list is reversed, `put` and
//! `take` swap, each old value of a `set` is tried, and conditions are checked where they stand.

use std::rc::Rc;

use super::gates::Signal;
use super::numbers::Sliced;
use super::tracer::{GuardedMove, Tracer};
use crate::base::allowance::with_stack;
use crate::model::game::MoveStep;
use crate::model::term::{StepId, Term, TermId};
use crate::moves::footprint::Footprint;

/// A `move` has a way for each piece that may be moved, so that each makes a constant change.
const MOST_PIECES_TOLD_APART: usize = 16;
/// Merged ways make changes that are not constant, so a few are better left apart.
const MOST_WAYS_LEFT_APART: usize = 32;
const MOST_OLD_VALUES: i128 = 1 << 10;

impl Tracer<'_> {
    pub fn trace(&mut self, id: StepId, way: GuardedMove, is_back: bool) -> Vec<GuardedMove> {
        if !self.spend(2 + way.cells.len()) {
            return Vec::new();
        }
        with_stack(|| {
            let predicated =
                (self.predicates && !is_back).then(|| self.predicated(id, &way)).flatten();
            predicated.unwrap_or_else(|| {
                self.trace_step(&self.interpreter.game().steps[id], way, is_back)
            })
        })
    }

    fn trace_step(
        &mut self,
        step: &MoveStep,
        mut way: GuardedMove,
        is_back: bool,
    ) -> Vec<GuardedMove> {
        match (step, is_back) {
            (MoveStep::Fail(_), _) => Vec::new(),
            (MoveStep::Require(condition), _) => {
                Vec::from_iter(self.require(way, *condition, true))
            }
            (MoveStep::Again, _) => vec![GuardedMove { again: true, ..way }],
            (MoveStep::Either(parts), _) => {
                parts.iter().flat_map(|&part| self.trace(part, way.clone(), is_back)).collect()
            }
            (MoveStep::Sequence(parts), false) => self.trace_in_turn(parts, way, false),
            (MoveStep::Sequence(parts), true) => {
                self.trace_in_turn(&Vec::from_iter(parts.iter().rev().copied()), way, true)
            }
            (&MoveStep::If { condition, then, otherwise }, _) => {
                let mut ways = Vec::new();
                for (branch, holds) in [(then, true), (otherwise, false)] {
                    if is_back {
                        let undone = self.trace(branch, way.clone(), true).into_iter();
                        ways.extend(undone.filter_map(|way| self.require(way, condition, holds)));
                    } else if let Some(way) = self.require(way.clone(), condition, holds) {
                        ways.extend(self.trace(branch, way, false));
                    }
                }
                ways
            }
            (&MoveStep::Put { piece, cell }, false) => Vec::from_iter(self.put(way, piece, cell)),
            (&MoveStep::Put { piece, cell }, true) => {
                Vec::from_iter(self.take(way, cell, |other| other == piece))
            }
            (MoveStep::Take { pieces, cell }, false) => {
                Vec::from_iter(self.take(way, *cell, |piece| pieces[piece]))
            }
            (MoveStep::Take { pieces, cell }, true) => {
                pieces.ones().filter_map(|piece| self.put(way.clone(), piece, *cell)).collect()
            }
            (&MoveStep::Move { from, to }, false)
            | (&MoveStep::Move { from: to, to: from }, true) => self.shift(way, from, to),
            (MoveStep::Cycle(cells), _) => {
                let mut occupants =
                    Vec::from_iter(cells.iter().map(|&cell| self.occupants(&way, cell)));
                if is_back {
                    occupants.rotate_left(1)
                } else {
                    occupants.rotate_right(1)
                }
                way.cells.extend(cells.iter().copied().zip(occupants));
                vec![way]
            }
            (&MoveStep::Stock { column, amount, takes }, _) => {
                self.gates.is_void |= is_back && self.reads(amount, column);
                Vec::from_iter(self.stock(way, column, amount, takes != is_back))
            }
            (&MoveStep::Set { var, value }, false) => {
                let (number, present) = self.read(&way, |tracer, seen| tracer.value(seen, value));
                way.numbers.insert(self.interpreter.definition.schema.var_column(var), number);
                Vec::from_iter(self.assume(way, present))
            }
            (&MoveStep::Set { var, value }, true) => self.unset(way, var, value),
            (&MoveStep::Gain(amount), _) => {
                let (_, present) = self.read(&way, |tracer, seen| tracer.value(seen, amount));
                Vec::from_iter(self.assume(way, present))
            }
            (&MoveStep::AtOnce(inner), false) => {
                let outer = self.frozen.clone();
                self.frozen.get_or_insert_with(|| Rc::new(way.clone()));
                let ways = self.trace(inner, way, false);
                self.frozen = outer;
                ways
            }
            // Going back, the position that `at_once` reads is not known yet. The others can make
            // a move an error, for which a circuit has no output.
            (MoveStep::AtOnce(_), true)
            | (MoveStep::Cost(_), _)
            | (MoveStep::Chance(_) | MoveStep::Roll { .. } | MoveStep::Deal { .. }, _) => {
                self.gates.is_void = true;
                Vec::new()
            }
        }
    }

    /// Works out a term on the position that a step on this way sees.
    pub fn read<T>(
        &mut self,
        way: &GuardedMove,
        work: impl FnOnce(&mut Self, &GuardedMove) -> T,
    ) -> T {
        // The steps of a `can` within the term start afresh.
        let frozen = self.frozen.take();
        let result = work(self, frozen.as_deref().unwrap_or(way));
        self.frozen = frozen;
        result
    }

    pub fn trace_in_turn(
        &mut self,
        parts: &[StepId],
        way: GuardedMove,
        is_back: bool,
    ) -> Vec<GuardedMove> {
        let steps = &self.interpreter.game().steps;
        let is_choice =
            |part: StepId| matches!(steps[part], MoveStep::Either(_) | MoveStep::If { .. });
        let mut to_come = parts.iter().filter(|&&part| is_choice(part)).count();
        let (mut ways, mut past) = (vec![way], 0);
        for &part in parts {
            let would_multiply = to_come > 2 || (past > 1 && ways.len() > MOST_WAYS_LEFT_APART);
            if is_choice(part) && ways.len() > 1 && would_multiply {
                (ways, past) = (self.merge(ways), 1);
            }
            let before = ways.len();
            ways = ways.into_iter().flat_map(|way| self.trace(part, way, is_back)).collect();
            to_come -= usize::from(is_choice(part));
            past += usize::from(ways.len() > before);
        }
        ways
    }

    /// Whether a step can be carried out from a way with no guard.
    pub fn can_take(&mut self, step: StepId, way: GuardedMove) -> Signal {
        let interpreter = self.interpreter;
        let parts = match &interpreter.game().steps[step] {
            _ if !self.spend(1) => return Signal::OFF,
            MoveStep::Either(parts) => {
                let each =
                    parts.iter().map(|&part| with_stack(|| self.can_take(part, way.clone())));
                let each = Vec::from_iter(each);
                return self.any_guard(each);
            }
            MoveStep::Sequence(parts) => &parts[..],
            _ => &[step],
        };
        // A last choice that sees nothing of the steps before need not be tried after each of their ways.
        let footprint = |&part: &StepId| Footprint::of_step(&interpreter.definition, part);
        let is_choice =
            |&part: &StepId| matches!(interpreter.game().steps[part], MoveStep::Either(_));
        let first_choice = parts.iter().position(is_choice).unwrap_or(parts.len());
        let (front, back) = parts.split_at((first_choice + 1).min(parts.len()));
        let is_apart = back.iter().any(is_choice) && {
            let before = Vec::from_iter(front.iter().map(footprint));
            back.iter()
                .map(footprint)
                .all(|own| before.iter().all(|other| other.writes.is_disjoint(&own.reads)))
        };
        let stretches = if is_apart { &[front, back][..] } else { &[parts] };
        stretches.iter().fold(Signal::ON, |so_far, stretch| {
            let ways = self.trace_in_turn(stretch, way.clone(), false);
            let can = self.any_guard(ways.iter().map(|way| way.guard).collect());
            self.gates.and(so_far, can)
        })
    }

    fn require(&mut self, way: GuardedMove, condition: TermId, holds: bool) -> Option<GuardedMove> {
        let signal = self.read(&way, |tracer, seen| tracer.holds(seen, condition)).is(holds);
        self.assume(way, signal)
    }

    fn put(&mut self, way: GuardedMove, piece: usize, cell: usize) -> Option<GuardedMove> {
        let is_vacant = self.is_vacant(&way, cell);
        let mut way = self.assume(way, is_vacant)?;
        way.cells.insert(cell, Rc::new([(piece, Signal::ON)]));
        Some(way)
    }

    fn take(
        &mut self,
        way: GuardedMove,
        cell: usize,
        is_taken: impl Fn(usize) -> bool,
    ) -> Option<GuardedMove> {
        let occupants = self.occupants(&way, cell);
        let is_there = self.gates.any(
            occupants.iter().filter(|occupant| is_taken(occupant.0)).map(|occupant| occupant.1),
        );
        let mut way = self.assume(way, is_there)?;
        way.cells.insert(cell, Rc::new([]));
        Some(way)
    }

    fn shift(&mut self, way: GuardedMove, from: usize, to: usize) -> Vec<GuardedMove> {
        let is_vacant = self.is_vacant(&way, to);
        let Some(mut way) = self.assume(way, is_vacant) else { return Vec::new() };
        let occupants = self.occupants(&way, from);
        if occupants.len() > MOST_PIECES_TOLD_APART {
            way.cells.insert(to, occupants);
            return Vec::from_iter(self.take(way, from, |_| true));
        }
        let moved = occupants.iter().filter_map(|&(piece, _)| {
            let mut way = self.take(way.clone(), from, |other| other == piece)?;
            way.cells.insert(to, Rc::new([(piece, Signal::ON)]));
            Some(way)
        });
        moved.collect()
    }

    fn stock(
        &mut self,
        mut way: GuardedMove,
        column: usize,
        amount: TermId,
        takes: bool,
    ) -> Option<GuardedMove> {
        let (amount, present) = self.read(&way, |tracer, seen| tracer.value(seen, amount));
        let before = self.number(&way, column);
        let after = if takes {
            self.gates.difference(&before, &amount)
        } else {
            self.gates.sum(0, [(1, &before), (1, &amount)])
        };
        let demands = [present, self.gates.at_least(&amount, 0), self.gates.at_least(&after, 0)];
        way.numbers.insert(column, after);
        demands.into_iter().try_fold(way, |way, demand| self.assume(way, demand))
    }

    fn reads(&self, term: TermId, column: usize) -> bool {
        Footprint::of_term(&self.interpreter.definition, term).reads[column]
    }

    fn unset(&mut self, mut way: GuardedMove, var: usize, value: TermId) -> Vec<GuardedMove> {
        let definition = &*self.interpreter.definition;
        let (column, range) = (definition.schema.var_column(var), definition.schema.var_range(var));
        let (least, most) = (i128::from(*range.start()), i128::from(*range.end()));
        let (now, was_guessed) = (self.number(&way, column), way.guessed.contains(&var));
        let is_the_var = |&(weight, part): &(i64, TermId)| {
            weight == 1 && definition.terms[part] == Term::Var(var)
        };
        if let Term::Sum(_, parts) = &definition.terms[value]
            && parts.iter().any(is_the_var)
            && parts.iter().all(|part| is_the_var(part) || !self.reads(part.1, column))
        {
            // The guess left out old values outside the range, and this step may have made one.
            self.gates.is_void |= was_guessed;
            way.numbers.insert(column, Sliced::constant(0));
            let (change, present) = self.value(&way, value);
            way.numbers.insert(column, self.gates.difference(&now, &change));
            return Vec::from_iter(self.assume(way, present));
        }
        self.gates.is_void |= most - least > MOST_OLD_VALUES;
        way.guessed.extend((!was_guessed).then_some(var));
        let mut ways = Vec::new();
        for old in least..=most.min(least + MOST_OLD_VALUES) {
            way.numbers.insert(column, Sliced::constant(old));
            let (new, present) = self.value(&way, value);
            self.gates.is_void |=
                was_guessed && (new.offset < least || new.offset + new.most > most);
            let gap = self.gates.difference(&now, &new);
            let agrees = self.gates.equals(&gap, 0);
            ways.extend(self.assume(way.clone(), agrees).and_then(|way| self.assume(way, present)));
        }
        ways
    }
}
