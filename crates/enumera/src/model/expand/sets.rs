//! Sets of pieces or places: making, combining and walking them.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::Scope;
use super::evaluation::Operand;
use super::value::{List, Sort, Value};
use crate::model::fault::{Fault, Locate, Outcome};
use crate::model::schema::Piece;
use crate::model::syntax::tree::Operator;

type Bits = Rc<FixedBitSet>;

/// The items of a list, or the members of a set as sets of one.
pub(super) enum Members {
    List(Rc<List>, std::ops::Range<usize>),
    Set { sort: Sort, width: usize, rest: std::vec::IntoIter<usize> },
}

impl Iterator for Members {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        self.nth(0)
    }

    fn nth(&mut self, n: usize) -> Option<Value> {
        match self {
            Members::List(list, rest) => Some(list.items[rest.nth(n)?].clone()),
            Members::Set { sort, width, rest } => {
                Some(Value::Set(*sort, bits(*width, [rest.nth(n)?])))
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Members::List(_, rest) => rest.size_hint(),
            Members::Set { rest, .. } => rest.size_hint(),
        }
    }
}

impl ExactSizeIterator for Members {}

fn bits(width: usize, members: impl IntoIterator<Item = usize>) -> Bits {
    let mut set = FixedBitSet::with_capacity(width);
    members.into_iter().for_each(|member| set.insert(member));
    Rc::new(set)
}

impl Scope<'_> {
    /// All sets of one sort have this many bits, so that equal sets compare equal.
    pub fn width(&self, sort: Sort) -> usize {
        match sort {
            Sort::Pieces => self.schema.pieces.len() + 1,
            Sort::Places => self.schema.cells.len() + self.schema.piles.len(),
        }
    }

    pub fn bits(&self, sort: Sort, members: impl IntoIterator<Item = usize>) -> FixedBitSet {
        Rc::unwrap_or_clone(bits(self.width(sort), members))
    }

    pub(super) fn set(&self, sort: Sort, members: impl IntoIterator<Item = usize>) -> Value {
        Value::Set(sort, bits(self.width(sort), members))
    }

    pub(super) fn pieces_where(&self, wanted: impl Fn(&Piece) -> bool) -> Value {
        let pieces = &self.schema.pieces;
        self.set(Sort::Pieces, (0..pieces.len()).filter(|&piece| wanted(&pieces[piece])))
    }

    fn owned_by(&self, player: usize) -> Bits {
        // The owned pieces come kind by kind, so a player's are found without looking at the deck.
        let pieces = self.schema.pieces.iter().take_while(|piece| piece.card.is_none());
        let owned = pieces.enumerate().filter(|(_, piece)| piece.owner == Some(player));
        bits(self.width(Sort::Pieces), owned.map(|(number, _)| number))
    }

    /// The player whose pieces these are, all of them and no others.
    pub(super) fn owner_of_exactly(&self, pieces: &FixedBitSet) -> Option<usize> {
        let player = self.schema.pieces.get(pieces.minimum()?)?.owner?;
        (*self.owned_by(player) == *pieces).then_some(player)
    }

    fn sort_of(value: &Value) -> Outcome<Option<Sort>> {
        let fault = || value.expected("a set");
        match value {
            Value::Set(sort, _) => Ok(Some(*sort)),
            Value::Player(_) => Ok(Some(Sort::Pieces)),
            Value::Nothing => Ok(None),
            Value::Condition(_) => Err(fault().help("join conditions with `and` and `or`")),
            Value::Number(_) => {
                Err(fault().help("`|` and `&` are for sets; join conditions with `and` and `or`"))
            }
            Value::List(_) => Err(fault().help("`union(list)` makes a set of a list of sets")),
            _ => Err(fault()),
        }
    }

    pub(super) fn set_of(&mut self, sort: Sort, value: &Value) -> Outcome<Bits> {
        self.folder.budget.steps(1 + self.width(sort) / 512)?;
        let fault = || value.expected(sort.describe());
        match value {
            Value::Set(found, set) if *found == sort => Ok(Rc::clone(set)),
            Value::Player(player) if sort == Sort::Pieces => {
                self.folder.budget.steps(self.width(sort) / 16)?;
                Ok(self.owned_by(*player))
            }
            Value::Nothing => Ok(bits(self.width(sort), [])),
            Value::List(_) => Err(fault().help("`union(list)` makes a set of a list of sets")),
            Value::Text(_) => Err(fault().help("the names of pieces and places take no quotes")),
            Value::Named(_) => Err(fault().help(
                "sets never depend on the position; write `all(turn != p or ... for p in players)`",
            )),
            _ => Err(fault()),
        }
    }

    pub(super) fn set_argument(&mut self, sort: Sort, operand: &Operand) -> Outcome<Bits> {
        self.set_of(sort, &operand.value).at(operand.span)
    }

    /// A set of places with no pile in it.
    pub(super) fn cells_argument(&mut self, operand: &Operand) -> Outcome<Bits> {
        let places = self.set_argument(Sort::Places, operand)?;
        match places.maximum() {
            Some(last) if last >= self.schema.cells.len() => {
                Err(Fault::new("expected cells, but this set holds a pile").at(operand.span))
            }
            _ => Ok(places),
        }
    }

    /// Two sets of one sort.
    pub(super) fn alike(
        &mut self,
        left: &Value,
        right: &Value,
    ) -> Outcome<(Option<Sort>, Bits, Bits)> {
        let sort = match (Self::sort_of(left)?, Self::sort_of(right)?) {
            (Some(a), Some(b)) if a != b => {
                let help = "`has(pieces, places)` and `count(pieces, places)` ask where pieces are";
                return Err(Fault::new("sets of pieces and sets of places do not mix").help(help));
            }
            (a, b) => a.or(b),
        };
        let either = sort.unwrap_or(Sort::Pieces);
        Ok((sort, self.set_of(either, left)?, self.set_of(either, right)?))
    }

    /// `|`, `&` or `-`.
    pub(super) fn combine(
        &mut self,
        operator: Operator,
        left: &Operand,
        right: &Operand,
    ) -> Outcome<Value> {
        for side in [left, right] {
            Self::sort_of(&side.value).at(side.span)?;
        }
        let (sort, left, right) = self.alike(&left.value, &right.value)?;
        let mut set = Rc::unwrap_or_clone(left);
        match operator {
            Operator::Union => set.union_with(&right),
            Operator::Intersection => set.intersect_with(&right),
            _ => set.difference_with(&right),
        }
        Ok(sort.map_or(Value::Nothing, |sort| Value::Set(sort, Rc::new(set))))
    }

    pub(super) fn members(&mut self, whole: &Operand) -> Outcome<Members> {
        let sort = match &whole.value {
            Value::List(list) => return Ok(Members::List(Rc::clone(list), 0..list.items.len())),
            Value::Set(sort, _) => *sort,
            Value::Player(_) | Value::Nothing => Sort::Pieces,
            other => return Err(other.expected("a list or a set").at(whole.span)),
        };
        let members: Vec<usize> = self.set_argument(sort, whole)?.ones().collect();
        self.folder.budget.steps(members.len() / 8)?;
        Ok(Members::Set { sort, width: self.width(sort), rest: members.into_iter() })
    }
}
