//! How a path ends: in a position that is in play, in a new stage, or in an act of chance.
//!
//! A move starts in play, so a rule needs judging only where the steps have touched it, and often
//! not even there: a supply holds as before if its count has not grown. What is left of a small
//! rule joins the path's guard. A large one is judged on the position that the move has made.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::expressions::Expression;
use super::path::Path;
use super::stage::Next;
use super::terms::MOST_TERMS_REWRITTEN;
use super::tracer::{Pending, Purpose, Rest, Start, Traced, Tracer};
use crate::model::term::{Comparison, Term};
use crate::moves::footprint::Footprint;

/// Past so many stages for one list of steps, they all share one that is sure of no rule.
const MOST_VARIANTS: usize = 40;

impl Tracer<'_> {
    pub fn end_move(
        &mut self,
        start: &Start,
        mut path: Path,
        player: usize,
        out: &mut Vec<Traced>,
    ) {
        if let Some(var) = self.game.turn_var {
            let next = self.expressions.constant(self.game.next_player(player, path.again) as i64);
            path.changes.insert(self.definition.schema.var_column(var), next);
        }
        let Ok(turn) = self.term(&path, self.game.turn) else {
            return self.end_in_stage(start, path, None, false, out);
        };
        let ranges =
            Vec::from_iter(path.changes.iter().map(|(&column, &value)| self.fits(column, value)));
        let fits = self.expressions.join(true, ranges);
        let Some(mut path) = path.assume(&mut self.expressions, fits) else { return };
        let (mut unsure, clauses) = (start.unsure.clone(), self.clauses.clone());
        for clause in self.touched_clauses(start, &path).ones() {
            match self.demand(&path, clause) {
                Some(demand) => match path.assume(&mut self.expressions, demand) {
                    Some(narrowed) => path = narrowed,
                    None => return,
                },
                None => unsure.insert(clause),
            }
        }
        let is_someones = self.expressions.within(turn, 0, self.game.sides.len() as i64 - 1);
        let is_nobodys = self.expressions.not(is_someones);
        self.decline_where(&path, is_nobodys, out);
        for (next, side) in self.game.sides.iter().enumerate() {
            let is_next = self.expressions.within(turn, next as i64, next as i64);
            let Some(path) = path.clone().assume(&mut self.expressions, is_next) else { continue };
            let own_where = (!clauses.has_shared_where).then_some(side.in_play);
            let terms = unsure.ones().map(|clause| clauses.all[clause].0).chain(own_where);
            let checks = Vec::from_iter(terms.map(|term| self.unchanged_term(Some(next), term)));
            out.push(Traced { path, checks, next: Next::Done { player: next } });
        }
    }

    pub fn end_in_stage(
        &mut self,
        start: &Start,
        path: Path,
        rest: Rest,
        freezes: bool,
        out: &mut Vec<Traced>,
    ) {
        if let Some((path, next)) = self.hand_over(start, path, rest, out) {
            let next = Next::Stage(self.stage(Start { freezes, ..next }));
            out.push(Traced { path, checks: Vec::new(), next });
        }
    }

    pub fn end_in_chance(&mut self, start: &Start, path: Path, list: usize, out: &mut Vec<Traced>) {
        if let Some((path, next)) = self.hand_over(start, path, Some(list), out) {
            let is_frozen = self.lists[list].is_frozen;
            let next = if is_frozen {
                Next::Decline
            } else {
                Next::Chance(self.chances.insert_full(next).0)
            };
            out.push(Traced { path, checks: Vec::new(), next });
        }
    }

    /// The number of the stage that begins so.
    pub fn stage(&mut self, mut start: Start) -> usize {
        if let Some(known) = self.starts.get_index_of(&start) {
            return known;
        }
        let variants = self.variants.entry(start.rest).or_default();
        *variants += 1;
        if *variants > MOST_VARIANTS {
            start.unsure.insert_range(..);
        }
        self.starts.insert_full(start).0
    }

    /// Narrows the path to where its position can be packed, and says what is known of that.
    fn hand_over(
        &mut self,
        start: &Start,
        mut path: Path,
        rest: Rest,
        out: &mut Vec<Traced>,
    ) -> Option<(Path, Start)> {
        if start.purpose == Purpose::CanInPlace {
            out.push(Traced { path, checks: Vec::new(), next: Next::Decline });
            return None;
        }
        let later_writes = self.writes_of(rest);
        for (column, value) in path.changes.clone() {
            let fits = self.fits(column, value);
            // A number that is out of its range for good makes the move illegal. Any other is rare.
            if start.purpose == Purpose::Can || later_writes[column] {
                let overflows = self.expressions.not(fits);
                self.decline_where(&path, overflows, out);
            }
            path = path.assume(&mut self.expressions, fits)?;
        }
        let mut unsure = start.unsure.clone();
        if start.purpose != Purpose::Can {
            for clause in self.touched_clauses(start, &path).ones() {
                let demand = self.demand(&path, clause);
                unsure
                    .set(clause, demand.and_then(|it| self.expressions.as_constant(it)) != Some(1));
            }
        }
        let turn =
            self.term(&path, self.game.turn).ok().and_then(|it| self.expressions.as_constant(it));
        let turn = turn.and_then(|turn| usize::try_from(turn).ok());
        let next =
            Start { rest, purpose: start.purpose, again: path.again, turn, unsure, freezes: false };
        Some((path, next))
    }

    fn fits(&mut self, column: usize, value: Expression) -> Expression {
        let own = self.expressions.layout.columns[column];
        self.expressions.within(value, own.min, own.max())
    }

    /// The clauses that held when the stage began, and that the path may have broken.
    fn touched_clauses(&self, start: &Start, path: &Path) -> FixedBitSet {
        let mut touched = FixedBitSet::with_capacity(self.clauses.len());
        self.clauses.add_readers(path.changes.keys().copied(), &mut touched);
        touched.difference_with(&start.unsure);
        touched
    }

    /// Where a clause that held before the path still does. `None` if it is too large to say.
    fn demand(&mut self, path: &Path, clause: usize) -> Option<Expression> {
        let (term, Footprint { size, .. }) = self.clauses.all[clause];
        if size > MOST_TERMS_REWRITTEN {
            return None;
        }
        if let Term::Compare(comparison, left, right) = self.definition.terms[term]
            && let (Some(left), Some(right)) =
                (self.change_of(path, left), self.change_of(path, right))
        {
            let growth = self.expressions.difference(left, right);
            let growth = path.settled(&mut self.expressions, growth);
            let shrinks = self.expressions.properties(growth).most <= 0;
            match comparison {
                Comparison::Equal => return Some(self.expressions.within(growth, 0, 0)),
                Comparison::Less | Comparison::LessOrEqual if shrinks => {
                    return Some(self.expressions.constant(1));
                }
                _ => {}
            }
        }
        let (before, after) = (self.unchanged_term(path.turn, term), self.term(path, term).ok()?);
        Some(if after == path.settled(&mut self.expressions, before) {
            self.expressions.constant(1)
        } else {
            after
        })
    }

    fn writes_of(&mut self, rest: Rest) -> Rc<FixedBitSet> {
        let (mut unknown, mut list) = (Vec::new(), rest);
        while let Some(own) = list.filter(|own| !self.writes.contains_key(own)) {
            unknown.push(own);
            list = self.lists[own].rest;
        }
        let nothing = || Rc::new(FixedBitSet::with_capacity(self.definition.schema.width()));
        let mut writes = list.map_or_else(nothing, |own| self.writes[&own].clone());
        for own in unknown.into_iter().rev() {
            let Pending { step, .. } = self.lists[own];
            let footprint = Footprint::of_step(self.definition, step);
            self.expressions.work += 20 * footprint.size.min(1000);
            writes = Rc::new(&*writes | &footprint.writes);
            self.writes.insert(own, writes.clone());
        }
        writes
    }
}
