//! Sets of pieces or places: making, combining and walking them.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::Scope;
use super::object::{List, Object, Operand, Sort};
use crate::base::fault::{Fault, Locate, Outcome};
use crate::model::schema::DeclaredPiece;
use crate::syntax::tree::Operator;

type SharedSet = Rc<FixedBitSet>;

/// The items of a list, or the members of a set as sets of one.
pub(super) enum Members {
    List(Rc<List>, std::ops::Range<usize>),
    Set { sort: Sort, width: usize, rest: std::vec::IntoIter<usize> },
}

impl Iterator for Members {
    type Item = Object;

    fn next(&mut self) -> Option<Object> {
        self.nth(0)
    }

    fn nth(&mut self, n: usize) -> Option<Object> {
        match self {
            Members::List(list, rest) => Some(list.items[rest.nth(n)?].clone()),
            Members::Set { sort, width, rest } => {
                Some(Object::Set(*sort, bits(*width, [rest.nth(n)?])))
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

fn bits(width: usize, members: impl IntoIterator<Item = usize>) -> SharedSet {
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

    pub(super) fn set(&self, sort: Sort, members: impl IntoIterator<Item = usize>) -> Object {
        Object::Set(sort, bits(self.width(sort), members))
    }

    pub(super) fn pieces_where(&self, wanted: impl Fn(&DeclaredPiece) -> bool) -> Object {
        let pieces = &self.schema.pieces;
        self.set(
            Sort::Pieces,
            (0..self.schema.declared_pieces()).filter(|&piece| wanted(&pieces[piece])),
        )
    }

    fn owned_by(&self, player: usize) -> SharedSet {
        // The owned pieces come kind by kind, so a player's are found without looking at the deck.
        let pieces =
            self.schema.pieces.iter().take_while(|it| it.card.is_none() && it.part.is_none());
        let owned = pieces.enumerate().filter(|(_, piece)| piece.owner == Some(player));
        bits(self.width(Sort::Pieces), owned.map(|(number, _)| number))
    }

    /// The player whose pieces these are, all of them and no others.
    pub(super) fn owner_of_exactly(&self, pieces: &FixedBitSet) -> Option<usize> {
        let player = self.schema.pieces.get(pieces.minimum()?)?.owner?;
        (*self.owned_by(player) == *pieces).then_some(player)
    }

    fn sort_of(value: &Object) -> Outcome<Option<Sort>> {
        let fault = || value.expected("a set");
        match value {
            Object::Set(sort, _) => Ok(Some(*sort)),
            Object::Player(_) => Ok(Some(Sort::Pieces)),
            Object::Nothing => Ok(None),
            Object::Condition(_) => Err(fault().help("join conditions with `and` and `or`")),
            Object::Number(_) => {
                Err(fault().help("`|` and `&` are for sets; join conditions with `and` and `or`"))
            }
            Object::List(_) => Err(fault().help("`union(list)` makes a set of a list of sets")),
            _ => Err(fault()),
        }
    }

    pub(super) fn set_of(&mut self, sort: Sort, value: &Object) -> Outcome<SharedSet> {
        self.builder.allowance.steps(1 + self.width(sort) / 512)?;
        let fault = || value.expected(sort.describe());
        match value {
            Object::Set(found, set) if *found == sort => Ok(Rc::clone(set)),
            Object::Player(player) if sort == Sort::Pieces => {
                self.builder.allowance.steps(self.width(sort) / 16)?;
                Ok(self.owned_by(*player))
            }
            Object::Nothing => Ok(bits(self.width(sort), [])),
            Object::List(_) => Err(fault().help("`union(list)` makes a set of a list of sets")),
            Object::Text(_) => Err(fault().help("the names of pieces and places take no quotes")),
            Object::Named(_) => Err(fault().help(
                "sets never depend on the position; write `all(turn != p or ... for p in players)`",
            )),
            _ => Err(fault()),
        }
    }

    pub(super) fn set_argument(&mut self, sort: Sort, operand: &Operand) -> Outcome<SharedSet> {
        self.set_of(sort, &operand.value).at(operand.span)
    }

    /// A set of places with no pile in it.
    pub(super) fn cells_argument(&mut self, operand: &Operand) -> Outcome<SharedSet> {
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
        left: &Object,
        right: &Object,
    ) -> Outcome<(Option<Sort>, SharedSet, SharedSet)> {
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
    ) -> Outcome<Object> {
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
        Ok(sort.map_or(Object::Nothing, |sort| Object::Set(sort, Rc::new(set))))
    }

    pub(super) fn members(&mut self, whole: &Operand) -> Outcome<Members> {
        let sort = match &whole.value {
            Object::List(list) => return Ok(Members::List(Rc::clone(list), 0..list.items.len())),
            Object::Set(sort, _) => *sort,
            Object::Player(_) | Object::Nothing => Sort::Pieces,
            other => return Err(other.expected("a list or a set").at(whole.span)),
        };
        let members: Vec<usize> = self.set_argument(sort, whole)?.ones().collect();
        self.builder.allowance.steps(members.len() / 8)?;
        Ok(Members::Set { sort, width: self.width(sort), rest: members.into_iter() })
    }
}
