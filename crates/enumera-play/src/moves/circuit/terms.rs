//! The model's terms as gates, on the position that a guarded move has made so far.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::gates::Signal;
use super::numbers::Sliced;
use super::tracer::{GuardedMove, Tracer};
use crate::base::allowance::with_stack;
use crate::model::captures::lines;
use crate::model::definition::Capture;
use crate::model::term::{AttackTarget, Comparison, PieceSet, PlaceSet, StepId, Term, TermId};
use crate::moves::footprint::Footprint;

/// A count over more cells than this is worked out once, and then corrected for each change.
pub(super) const FEW_CELLS: usize = 8;

/// A number, and whether it is present.
type Traced = (Sliced, Signal);
pub(super) type Memo = FxHashMap<TermId, Traced>;

impl Tracer<'_> {
    pub fn holds(&mut self, way: &GuardedMove, condition: TermId) -> Signal {
        self.condition(way, condition, &mut Memo::default())
    }

    pub fn value(&mut self, way: &GuardedMove, term: TermId) -> Traced {
        self.term(way, term, &mut Memo::default())
    }

    /// A term that reads no more than the `given` values of its counts.
    pub fn value_given(&mut self, term: TermId, given: Vec<(TermId, Sliced)>) -> Sliced {
        let mut memo = Memo::from_iter(given.into_iter().map(|(id, own)| (id, (own, Signal::ON))));
        self.term(&GuardedMove::new(Signal::ON), term, &mut memo).0
    }

    pub fn is_to_move(&mut self, way: &GuardedMove, player: usize) -> Signal {
        let (turn, present) = self.value(way, self.interpreter.game().turn);
        let is_theirs = self.gates.equals(&turn, player as i128);
        self.gates.and(is_theirs, present)
    }

    fn condition(&mut self, way: &GuardedMove, condition: TermId, memo: &mut Memo) -> Signal {
        let (number, _) = self.term(way, condition, memo);
        self.gates.at_least(&number, 1)
    }

    pub(super) fn term(&mut self, way: &GuardedMove, id: TermId, memo: &mut Memo) -> Traced {
        if let Some(known) = memo.get(&id) {
            return known.clone();
        }
        let traced = match self.spend(1) {
            true => with_stack(|| self.compute(way, id, memo)),
            false => (Sliced::constant(0), Signal::ON),
        };
        memo.insert(id, traced.clone());
        traced
    }

    fn compute(&mut self, way: &GuardedMove, id: TermId, memo: &mut Memo) -> Traced {
        let definition = &*self.interpreter.definition;
        let signal = match &definition.terms[id] {
            Term::Constant(value) => return (Sliced::constant((*value).into()), Signal::ON),
            Term::Count(pieces, places) => {
                return (self.count(way, id, pieces, places), Signal::ON);
            }
            Term::Var(var) => {
                return (self.number(way, definition.schema.var_column(*var)), Signal::ON);
            }
            Term::Pos { pieces, .. } if pieces.is_clear() => {
                return (Sliced::constant(0), Signal::OFF);
            }
            Term::Pos { pieces, nth } => return self.position(way, pieces, *nth),
            Term::If { condition, then, otherwise } => {
                let condition = self.condition(way, *condition, memo);
                let [then, otherwise] = [then, otherwise].map(|&part| self.term(way, part, memo));
                return (
                    self.gates.choose_number(condition, &then.0, &otherwise.0),
                    self.gates.choose(condition, then.1, otherwise.1),
                );
            }
            Term::Compare(comparison, left, right) => {
                self.compare(way, *comparison, [*left, *right], memo)
            }
            Term::Not(part) => !self.condition(way, *part, memo),
            Term::All(parts) => self.join(way, true, parts, memo),
            Term::Any(parts) => self.join(way, false, parts, memo),
            Term::Attacks { attackers, target } => self.attacks(way, attackers, target),
            Term::Groups(term) => return (self.groups(way, term), Signal::ON),
            Term::Whole(piece) => self.is_whole(way, *piece),
            Term::Can(step) => self.can(way, *step),
            Term::Stuck => self.is_stuck.into(),
            arithmetic => return self.arithmetic(way, arithmetic, memo),
        };
        (self.settled(way, signal).into(), Signal::ON)
    }

    /// Where the way has changed nothing that the step reads, the answer serves all such ways.
    fn can(&mut self, way: &GuardedMove, step: StepId) -> Signal {
        let (footprint, known) = self
            .cans
            .entry(step)
            .or_insert_with(|| (Footprint::of_step(&self.interpreter.definition, step), None));
        let is_shared = !way.changes(footprint);
        if let Some(known) = known.filter(|_| is_shared) {
            return known;
        }
        let start = if is_shared {
            GuardedMove::new(Signal::ON)
        } else {
            GuardedMove { guard: Signal::ON, ..way.clone() }
        };
        let can = self.can_take(step, start);
        self.cans.entry(step).and_modify(|(_, known)| *known = known.or(is_shared.then_some(can)));
        can
    }

    fn join(&mut self, way: &GuardedMove, all: bool, parts: &[TermId], memo: &mut Memo) -> Signal {
        let mut so_far = Signal::ON;
        for &part in parts {
            let signal = self.condition(way, part, memo).is(all);
            so_far = self.gates.and(so_far, signal);
            if so_far == Signal::OFF {
                break;
            }
        }
        so_far.is(all)
    }

    fn arithmetic(&mut self, way: &GuardedMove, term: &Term, memo: &mut Memo) -> Traced {
        let (mut parts, mut present) = (Vec::new(), Signal::ON);
        term.for_each_part(|part| {
            let (number, is_present) = self.term(way, part, memo);
            present = self.gates.and(present, is_present);
            parts.push(number);
        });
        let gates = &mut self.gates;
        let number = match term {
            Term::Sum(constant, weighted) => {
                gates.sum((*constant).into(), weighted.iter().map(|part| part.0.into()).zip(&parts))
            }
            Term::Product(..) => gates.product(&parts[0], &parts[1]),
            Term::Quotient(_, divisor) => gates.divide(&parts[0], (*divisor).into()).0,
            Term::Remainder(_, divisor) => gates.divide(&parts[0], (*divisor).into()).1,
            Term::Abs(_) => {
                let negated = gates.sum(0, [(-1, &parts[0])]);
                gates.extreme(true, &parts[0], &negated)
            }
            Term::Min(_) | Term::Max(_) => {
                let greatest = matches!(term, Term::Max(_));
                parts[1..]
                    .iter()
                    .fold(parts[0].clone(), |best, part| gates.extreme(greatest, &best, part))
            }
            _ => {
                gates.is_void = true;
                Sliced::constant(0)
            }
        };
        (number, present)
    }

    fn compare(
        &mut self,
        way: &GuardedMove,
        comparison: Comparison,
        sides: [TermId; 2],
        memo: &mut Memo,
    ) -> Signal {
        let is_counted = |&side: &TermId| {
            matches!(self.interpreter.definition.terms[side], Term::Count(..))
                && memo.contains_key(&side)
        };
        if !sides.iter().any(is_counted)
            && let Some(signal) = self.compare_without_counting(way, comparison, sides)
        {
            return signal;
        }
        let [(left, has_left), (right, has_right)] = sides.map(|side| self.term(way, side, memo));
        // The side with the bits stays positive, so that they pass through as they are.
        let is_swapped = left.bits.is_empty();
        let lead = if is_swapped {
            self.gates.difference(&right, &left)
        } else {
            self.gates.difference(&left, &right)
        };
        let holds = match comparison {
            Comparison::Equal | Comparison::NotEqual => {
                self.gates.equals(&lead, 0).is(comparison == Comparison::Equal)
            }
            _ => self
                .gates
                .at_least(&lead, ((comparison == Comparison::Less) == is_swapped).into())
                .is(is_swapped),
        };
        self.gates.all([holds, has_left, has_right])
    }

    /// A count of cells against a constant, where that only asks for none or all of them.
    fn compare_without_counting(
        &mut self,
        way: &GuardedMove,
        comparison: Comparison,
        sides: [TermId; 2],
    ) -> Option<Signal> {
        let (pieces, places, constant, is_swapped) =
            match sides.map(|side| &self.interpreter.definition.terms[side]) {
                [Term::Count(pieces, places), &Term::Constant(constant)] => {
                    (pieces, places, constant, false)
                }
                [&Term::Constant(constant), Term::Count(pieces, places)] => {
                    (pieces, places, constant, true)
                }
                _ => return None,
            };
        let holds = |count: i64| {
            if is_swapped {
                comparison.holds(constant, count)
            } else {
                comparison.holds(count, constant)
            }
        };
        let cells = places.count_ones(..) as i64;
        let asks_for_none = (1..=cells).all(|count| holds(count) != holds(0));
        let asks_for_all = (0..cells).all(|count| holds(count) != holds(cells));
        if places.maximum()? >= self.cells.len() || !(asks_for_none || asks_for_all) {
            return None;
        }
        self.spend(cells as usize);
        let each: Vec<_> =
            places.ones().map(|cell| self.is_on(way, pieces, cell).is(!asks_for_none)).collect();
        Some(self.gates.all(each).is(holds(if asks_for_none { 0 } else { cells })))
    }

    fn count(
        &mut self,
        way: &GuardedMove,
        id: TermId,
        pieces: &PieceSet,
        places: &PlaceSet,
    ) -> Sliced {
        let (schema, cells) = (&self.interpreter.definition.schema, self.cells.len());
        let on_board = || places.ones().take_while(|&place| place < cells);
        let mut parts: Vec<(i128, Sliced)> = Vec::new();
        if places.count_ones(..cells) <= FEW_CELLS {
            parts.extend(on_board().map(|cell| (1, self.is_on(way, pieces, cell).into())));
        } else {
            if !self.counts.contains_key(&id) {
                let each = Vec::from_iter(
                    on_board().map(|cell| self.is_among(&self.cells[cell].clone(), pieces).into()),
                );
                self.counts.insert(id, self.gates.sum(0, each.iter().map(|one| (1, one))));
            }
            parts.push((1, self.counts[&id].clone()));
            let (mut gained, mut lost) = (Vec::new(), Vec::new());
            for &cell in way.cells.keys().filter(|&&cell| places[cell]) {
                let before = self.is_among(&self.cells[cell].clone(), pieces);
                lost.push(self.settled(way, before));
                gained.push(self.is_on(way, pieces, cell));
            }
            // What has only gone from one cell to another cancels.
            gained.retain(|signal| {
                lost.iter()
                    .position(|other| other == signal)
                    .map(|at| lost.swap_remove(at))
                    .is_none()
            });
            if gained.is_empty() && lost.is_empty() && places.maximum() < Some(cells) {
                return parts.swap_remove(0).1;
            }
            for (weight, signals) in [(1, gained), (-1, lost)] {
                parts.extend(signals.into_iter().map(|signal| (weight, signal.into())));
            }
        }
        if places.maximum() >= Some(cells) {
            let slots = (cells..)
                .zip(&schema.slots)
                .filter(|(_, slot)| places[cells + slot.pile] && pieces[slot.piece]);
            parts.extend(slots.map(|(column, _)| (1, self.number(way, column))));
        }
        self.spend(parts.len());
        self.gates.sum(0, parts.iter().map(|(weight, part)| (*weight, part)))
    }

    fn position(&mut self, way: &GuardedMove, pieces: &PieceSet, nth: usize) -> Traced {
        // Whether exactly so many of the pieces stand on the cells so far.
        let mut seen = vec![Signal::OFF; nth + 1];
        seen[0] = Signal::ON;
        let (mut number, mut present) = (Sliced::constant(0), Signal::OFF);
        for cell in 0..self.cells.len() {
            let is_here = self.is_on(way, pieces, cell);
            let is_it = self.gates.and(is_here, seen[nth]);
            number = self.gates.choose_number(is_it, &Sliced::constant(cell as i128), &number);
            present = self.gates.or(present, is_it);
            for count in (0..=nth).rev() {
                let one_fewer = count.checked_sub(1).map_or(Signal::OFF, |fewer| seen[fewer]);
                seen[count] = self.gates.choose(is_here, one_fewer, seen[count]);
            }
            self.spend(nth + 1);
        }
        (number, present)
    }

    fn attacks(
        &mut self,
        way: &GuardedMove,
        attackers: &PieceSet,
        target: &AttackTarget,
    ) -> Signal {
        let definition = &*self.interpreter.definition;
        let Some(grid) = &definition.schema.grid else { return Signal::OFF };
        let mut by_capture = IndexMap::<Capture, PieceSet>::new();
        for (piece, supply) in
            definition.supplies.iter().enumerate().filter(|&(piece, _)| attackers[piece])
        {
            for &capture in &supply.captures {
                by_capture
                    .entry(capture)
                    .or_insert_with(|| PieceSet::with_capacity(attackers.len()))
                    .insert(piece);
            }
        }
        let cells = 0..self.cells.len();
        let vacant = Vec::from_iter(cells.clone().map(|cell| self.is_vacant(way, cell)));
        let targets = Vec::from_iter(cells.clone().map(|cell| match target {
            AttackTarget::Cells(cells) => cells[cell].into(),
            AttackTarget::Pieces(pieces) => self.is_on(way, pieces, cell),
        }));
        let mut reached = vec![Signal::OFF; cells.len()];
        for (capture, pieces) in &by_capture {
            for from in cells.clone() {
                let is_there = self.is_on(way, pieces, from);
                lines(grid, from, capture, |to, between| {
                    if targets[to] == Signal::OFF || !self.spend(1) {
                        return;
                    }
                    // With no piece in the way so far, and with exactly one.
                    let (mut clear, mut screened) = (is_there, Signal::OFF);
                    let (hops, hurdle) = capture.gait.hurdle(between);
                    for &cell in between {
                        if hops {
                            screened = self.gates.choose(vacant[cell], screened, clear);
                        }
                        clear = self.gates.and(clear, vacant[cell]);
                    }
                    screened =
                        self.gates.and(screened, hurdle.map_or(Signal::ON, |cell| !vacant[cell]));
                    reached[to] = self.gates.or(reached[to], if hops { screened } else { clear });
                });
            }
        }
        let hits = Vec::from_iter(
            reached
                .into_iter()
                .zip(targets)
                .map(|(reached, target)| self.gates.and(reached, target)),
        );
        self.gates.any(hits)
    }
}
