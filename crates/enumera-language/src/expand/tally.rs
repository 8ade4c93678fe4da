//! The terms that read the position: `count`, `has`, `pos`, `attacks` and vars.

use std::rc::Rc;

use super::object::{Object, Operand, Sort};
use super::{Phase, Scope};
use crate::base::fault::{Fault, Outcome};
use crate::model::schema::VarValues;
use crate::model::term::Comparison;
use crate::model::term::{AttackTarget, PieceSet, PlaceSet, Term, TermId};
use crate::terms::Number;

impl Scope<'_> {
    pub(super) fn var(&mut self, var: usize) -> Outcome<Object> {
        self.require(Phase::Position)?;
        match self.schema.vars[var].values {
            VarValues::Range { .. } => self.var_term(var).map(Object::Number),
            _ => Ok(Object::Named(var)),
        }
    }

    pub(super) fn optional_var(&mut self, var: usize) -> Outcome<Object> {
        let (number, missing) = (self.var_term(var)?, self.missing()?);
        let is_missing = self.builder.compare(Comparison::Less, number, Number::Constant(0))?;
        self.builder.choose(is_missing, missing, number).map(Object::Number)
    }

    pub fn var_term(&mut self, var: usize) -> Outcome<Number> {
        let interval = match self.schema.vars[var].values {
            VarValues::Range { min, max } => (min.into(), max.into()),
            _ => (0, self.schema.var_values(var).unwrap_or_default().len() as i128 - 1),
        };
        self.builder.add(Term::Var(var), interval).map(Number::Term)
    }

    /// A `Count` term as it is, even of nothing.
    pub fn count_term(&mut self, pieces: PieceSet, places: PlaceSet) -> Outcome<TermId> {
        let cells = self.schema.cells.len();
        let mut most = places.count_ones(..cells) as i128;
        let piles = places.count_ones(cells..);
        if piles > 0 {
            self.builder.allowance.steps(piles * pieces.count_ones(..))?;
            for pile in (0..self.schema.piles.len()).filter(|pile| places[cells + pile]) {
                let columns =
                    pieces.ones().filter_map(|piece| self.schema.slot_column(pile, piece));
                most += columns
                    .map(|column| i128::from(self.slot_limits[column - cells]))
                    .sum::<i128>();
            }
        }
        self.builder.add(Term::Count(pieces, places), (0, most))
    }

    /// A `Count` term of a set of pieces and their parts in all places, even of none.
    pub fn count_everywhere(&mut self, pieces: &Object) -> Outcome<TermId> {
        let pieces = Rc::unwrap_or_clone(self.set_of(Sort::Pieces, pieces)?);
        self.count_term(
            self.schema.with_parts(pieces),
            self.bits(Sort::Places, 0..self.width(Sort::Places)),
        )
    }

    /// With `by_cell`, a shaped piece counts for each of its cells.
    fn tally(&mut self, by_cell: bool, arguments: &[Operand]) -> Outcome<Number> {
        self.require(Phase::Position)?;
        let pieces =
            self.set_argument(Sort::Pieces, &arguments[0]).map_err(|fault| {
                match arguments[0].value {
                    Object::Set(Sort::Places, _) => {
                        fault.help("the pieces come first, as in `count(pieces, places)`")
                    }
                    _ => fault,
                }
            })?;
        let places = match arguments.get(1) {
            Some(places) => Rc::unwrap_or_clone(self.set_argument(Sort::Places, places)?),
            None => self.bits(Sort::Places, 0..self.width(Sort::Places)),
        };
        if pieces.is_clear() || places.is_clear() {
            return Ok(Number::Constant(0));
        }
        let pieces = Rc::unwrap_or_clone(pieces);
        match by_cell {
            true => self.count_term(self.schema.with_parts(pieces), places).map(Number::Term),
            false => self.count_pieces(pieces, places),
        }
    }

    pub(super) fn count(&mut self, arguments: &[Operand]) -> Outcome<Object> {
        self.tally(false, arguments).map(Object::Number)
    }

    pub(super) fn has(&mut self, arguments: &[Operand]) -> Outcome<Object> {
        let is_present = self.is_present(arguments)?;
        self.check_has(arguments)?;
        Ok(Object::Condition(is_present))
    }

    pub(super) fn is_present(&mut self, arguments: &[Operand]) -> Outcome<Number> {
        let count = self.tally(true, arguments)?;
        self.builder.is_positive(count)
    }

    pub(super) fn pos(&mut self, arguments: &[Operand]) -> Outcome<Object> {
        self.require(Phase::Position)?;
        let cells = self.schema.cells.len();
        if cells == 0 {
            return Err(Fault::new("`pos` needs a [board]"));
        }
        let pieces = Rc::unwrap_or_clone(self.set_argument(Sort::Pieces, &arguments[0])?);
        let pieces = self.by_first_cell(pieces);
        let nth = arguments.get(1).map_or(Ok(0), Operand::constant)?;
        if nth < 0 {
            let message = format!("`pos` numbers the pieces from 0, so there is no piece {nth}");
            return Err(Fault::new(message).at(arguments[1].span));
        }
        // Every number from `cells` up is missing alike.
        let nth = nth.min(cells as i64) as usize;
        let term = self.builder.add(Term::Pos { pieces, nth }, (0, cells as i128 - 1))?;
        Ok(Object::Number(Number::Term(term)))
    }

    pub(super) fn attacks(&mut self, attackers: &Operand, target: &Operand) -> Outcome<Object> {
        self.require(Phase::Position)?;
        self.grid()?;
        let mut movers = Rc::unwrap_or_clone(self.set_argument(Sort::Pieces, attackers)?);
        movers.intersect_with(&self.movers);
        if movers.is_clear() {
            let fault = Fault::new("none of these pieces has `moves`, so they attack nothing");
            return Err(fault
                .at(attackers.span)
                .help("give a piece Betza moves, as in `moves = \"K\"`"));
        }
        let target = match target.value {
            Object::Set(Sort::Places, _) => {
                AttackTarget::Cells(Rc::unwrap_or_clone(self.cells_argument(target)?))
            }
            _ => {
                let pieces = Rc::unwrap_or_clone(self.set_argument(Sort::Pieces, target)?);
                AttackTarget::Pieces(self.schema.with_parts(pieces))
            }
        };
        if matches!(&target, AttackTarget::Pieces(set) | AttackTarget::Cells(set) if set.is_clear())
        {
            return Ok(Object::Condition(false.into()));
        }
        let term = self.builder.add(Term::Attacks { attackers: movers, target }, (0, 1))?;
        Ok(Object::Condition(Number::Term(term)))
    }
}
