//! The built-in names, and the functions among them that Python has too.

use super::object::{Function, Object, Operand, Sort};
use super::{Phase, Scope};
use crate::base::allowance::{MAX_TERMS, too_many_terms};
use crate::base::fault::{Fault, Locate, Outcome};
use crate::syntax::tree::{Interned, Operator};
use crate::terms::Number;

type Body = fn(&mut Scope<'_>, &[Operand]) -> Outcome<Object>;

/// The name, the least and most arguments, how it is called, and what it does.
const FUNCTIONS: &[(&str, usize, usize, &str, Body)] = &[
    ("count", 1, 2, "`count(pieces)` or `count(pieces, places)`", |s, a| s.count(a)),
    ("has", 1, 2, "`has(pieces)` or `has(pieces, places)`", |s, a| s.has(a)),
    ("pos", 1, 2, "`pos(pieces)` or `pos(pieces, number)`", |s, a| s.pos(a)),
    ("attacks", 2, 2, "`attacks(pieces, pieces or cells)`", |s, a| s.attacks(&a[0], &a[1])),
    ("rank", 1, 2, "`rank(a)` or `rank(first, last)`", |s, a| s.band(1, a)),
    ("file", 1, 2, "`file(a)` or `file(first, last)`", |s, a| s.band(0, a)),
    ("level", 1, 2, "`level(a)` or `level(first, last)`", |s, a| s.band(2, a)),
    ("x", 1, 1, "`x(cell)`", |s, a| s.coordinate(0, &a[0])),
    ("y", 1, 1, "`y(cell)`", |s, a| s.coordinate(1, &a[0])),
    ("z", 1, 1, "`z(cell)`", |s, a| s.coordinate(2, &a[0])),
    ("cell", 2, 3, "`cell(x, y)`, or with levels `cell(x, y, z)`", |s, a| s.cell(a)),
    ("shift", 3, 4, "`shift(cells, dx, dy)`, with levels also `dz`", |s, a| {
        s.shift(&a[0], &a[1..])
    }),
    ("beside", 1, 1, "`beside(cells)`", |s, a| s.beside(&a[0])),
    ("around", 1, 1, "`around(cells)`", |s, a| s.neighbours(&a[0], true)),
    ("lines", 1, 1, "`lines(length)`", |s, a| s.lines(&a[0])),
    ("all", 1, 1, "`all(conditions)`, with a list or a loop", |s, a| s.join(true, &a[0])),
    ("any", 1, 1, "`any(conditions)`, with a list or a loop", |s, a| s.join(false, &a[0])),
    ("sum", 1, 2, "`sum(numbers)`, with a list or a loop", |s, a| s.sum(&a[0], a.get(1))),
    ("min", 1, usize::MAX, "`min(numbers)` or `min(a, b, ...)`", |s, a| s.extreme(false, a)),
    ("max", 1, usize::MAX, "`max(numbers)` or `max(a, b, ...)`", |s, a| s.extreme(true, a)),
    ("abs", 1, 1, "`abs(number)`", |s, a| s.map_number(&a[0], |builder, it| builder.abs(it))),
    ("len", 1, 1, "`len(list or set)`", |s, a| s.length(&a[0])),
    ("range", 1, 3, "`range(stop)` or `range(start, stop, step)`", |s, a| s.range(a)),
    ("union", 1, 1, "`union(sets)`, with a list or a loop", |s, a| s.union(&a[0])),
    ("sorted", 1, 1, "`sorted(numbers)`, with a list or a loop", |s, a| s.sorted(&a[0])),
    ("runs", 2, 2, "`runs(pieces, cells) == [2, 1]`", |s, a| s.runs(&a[0], &a[1])),
    ("cards", 1, 1, "`cards('As Kd')`", |s, a| s.cards(&a[0])),
    ("card", 1, 1, "`card(\"Lightning Bolt\")`", |s, a| s.card(&a[0])),
    ("has_all", 1, 2, "`has_all(pieces)` or `has_all(pieces, places)`", |s, a| s.has_all(a)),
    ("put", 2, 3, "`put(piece, places)` or `put(piece, piles, n)`", |s, a| s.place(false, a)),
    ("take", 2, 3, "`take(pieces, places)` or `take(piece, piles, n)`", |s, a| s.place(true, a)),
    ("move", 2, 2, "`move(from, to)`", |s, a| s.move_piece(&a[0], &a[1])),
    ("cycle", 1, 1, "`cycle([a, b, c])`", |s, a| s.cycle_step(&a[0])),
    ("set", 2, 2, "`set(var, value)`", |s, a| s.set_var(&a[0], &a[1])),
    ("either", 1, usize::MAX, "`either(steps)` or `either(s, t, ...)`", |s, a| s.either(a)),
    ("can", 1, 1, "`can(step)`", |s, a| s.can(&a[0])),
    ("can_move", 3, 3, "`can_move(pieces, from, to)`", |s, a| s.can_go(false, a)),
    ("can_capture", 3, 3, "`can_capture(pieces, from, to)`", |s, a| s.can_go(true, a)),
    ("placements", 1, 1, "`placements(piece)`", |s, a| s.placements(&a[0])),
    ("groups", 1, 2, "`groups(pieces)` or `groups(pieces, around)`", |s, a| s.groups(a)),
    ("joins", 3, 4, "`joins(pieces, cells, cells)`, perhaps with `around`", |s, a| s.joins(a)),
    ("enclosed", 2, 3, "`enclosed(pieces, others)`, perhaps with `around`", |s, a| s.enclosed(a)),
    ("base", 1, 1, "`base(pieces)`", |s, a| s.base(&a[0])),
    ("prefer", 1, usize::MAX, "`prefer(steps)` or `prefer(s, t, ...)`", |s, a| s.prefer(a)),
    ("at_once", 1, usize::MAX, "`at_once(steps)`, with a list or a loop", |s, a| s.at_once(a)),
    ("chance", 1, usize::MAX, "`chance(steps)` or `chance(s, t, ...)`", |s, a| s.chance(a)),
    ("weight", 2, 2, "`weight(n, step)`, within `chance`", |s, a| s.weight(&a[0], &a[1])),
    ("roll", 2, 3, "`roll(pieces, pile, n)`", |s, a| s.roll(a)),
    ("deal", 2, 3, "`deal(from_pile, to_pile, n)`", |s, a| s.deal(a)),
    ("gain", 1, 1, "`gain(points)`", |s, a| s.gain(&a[0])),
    ("cost", 1, 1, "`cost(amount)`", |s, a| s.cost(&a[0])),
];

type Constructor = fn(&mut Scope<'_>) -> Outcome<Object>;

const CONSTANTS: &[(&str, Constructor)] = &[
    ("pieces", |s| Ok(s.pieces_where(|_| true))),
    ("empty", |s| Ok(s.set(Sort::Pieces, [s.schema.pieces.len()]))),
    ("board", |s| s.require(Phase::Board).map(|()| s.set(Sort::Places, 0..s.schema.cells.len()))),
    ("piles", |s| s.all_piles()),
    ("light", |s| s.colour(1)),
    ("dark", |s| s.colour(0)),
    ("players", |s| s.players()),
    ("suits", |s| s.cards_by(|(_, suit)| suit)),
    ("card_ranks", |s| s.cards_by(|(rank, _)| rank)),
    ("files", |s| s.files()),
    ("ranks", |s| s.ranks()),
    ("diagonals", |s| s.diagonals()),
    ("me", |s| s.side(true)),
    ("you", |s| s.side(false)),
    ("again", |s| s.again()),
    ("stuck", |s| s.stuck()),
];

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    function_names().chain(CONSTANTS.iter().map(|constant| constant.0))
}

/// Each built-in name and, for a function, how it is called.
pub fn usages() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    let functions = FUNCTIONS.iter().map(|function| (function.0, Some(function.3)));
    functions.chain(CONSTANTS.iter().map(|constant| (constant.0, None)))
}

pub(super) fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    FUNCTIONS.iter().map(|function| function.0)
}

impl Scope<'_> {
    pub(super) fn is_built_in(&self, name: Interned) -> bool {
        let text = &self.words[name];
        names().any(|known| known == text) || self.is_on_grid(text)
    }

    pub(super) fn built_in(&mut self, name: Interned) -> Outcome<Option<Object>> {
        let text = &self.words[name];
        if let Some(function) = FUNCTIONS.iter().position(|function| function.0 == text) {
            return Ok(Some(Object::Function(Function(function))));
        }
        match CONSTANTS.iter().find(|constant| constant.0 == text) {
            Some((_, make)) => make(self).map(Some),
            None => Ok(self.grid_cells(text)?.map(|cells| self.set(Sort::Places, cells))),
        }
    }

    pub(super) fn call_function(
        &mut self,
        function: Function,
        arguments: &[Operand],
    ) -> Outcome<Object> {
        let (name, least, most, usage, body) = FUNCTIONS[function.0];
        if !(least..=most).contains(&arguments.len()) {
            let (given, plural) = (arguments.len(), if arguments.len() == 1 { "" } else { "s" });
            let fault = Fault::new(format!("`{name}` does not take {given} argument{plural}"));
            return Err(fault.help(format!("write {usage}")));
        }
        body(self, arguments)
    }

    fn all_piles(&self) -> Outcome<Object> {
        self.require(Phase::Piles)?;
        Ok(self.set(Sort::Places, self.schema.cells.len()..self.width(Sort::Places)))
    }

    fn players(&self) -> Outcome<Object> {
        match self.schema.players.len() {
            0 => Err(Fault::new("the model has no `players`")),
            players => Object::list((0..players).map(Object::Player).collect()),
        }
    }

    /// The cards, grouped by their rank or their suit.
    fn cards_by(&self, part: fn((usize, usize)) -> usize) -> Outcome<Object> {
        let deck =
            self.schema.deck.as_ref().ok_or_else(|| Fault::new("the model has no [deck]"))?;
        let groups = 0..part((deck.ranks.len(), deck.suits.len()));
        let group = |number| self.pieces_where(|piece| piece.card.map(part) == Some(number));
        Object::list(groups.map(group).collect())
    }

    /// Each member of a list or set, converted.
    fn each<T>(&mut self, whole: &Operand, convert: fn(&Object) -> Outcome<T>) -> Outcome<Vec<T>> {
        let members = self.members(whole)?;
        self.builder.allowance.steps(members.len())?;
        members.map(|member| convert(&member)).collect::<Outcome<_>>().at(whole.span)
    }

    fn length(&mut self, whole: &Operand) -> Outcome<Object> {
        if matches!(whole.value, Object::Set(Sort::Pieces, _) | Object::Player(_)) {
            self.measured_pieces = Some(whole.span);
        }
        Ok(Object::integer(self.members(whole)?.len() as i64))
    }

    fn join(&mut self, all: bool, conditions: &Operand) -> Outcome<Object> {
        let conditions = self.each(conditions, Object::condition)?;
        self.builder.join(all, &conditions).map(Object::Condition)
    }

    fn sum(&mut self, addends: &Operand, start: Option<&Operand>) -> Outcome<Object> {
        if let Some(Object::List(start)) = start.map(|start| &start.value) {
            let mut items = Vec::new();
            self.append(&mut items, &start.items)?;
            for addend in self.each(addends, |addend| Ok(addend.clone()))? {
                let Object::List(list) = &addend else {
                    return Err(addend.expected("a list to join").at(addends.span));
                };
                self.append(&mut items, &list.items)?;
            }
            return Object::list(items);
        }
        let start = start.map(Operand::number).transpose()?;
        let addends = start.into_iter().chain(self.each(addends, Object::number)?);
        self.builder.sum(addends.map(|addend| (1, addend))).map(Object::Number)
    }

    fn extreme(&mut self, greatest: bool, arguments: &[Operand]) -> Outcome<Object> {
        let numbers: Vec<Number> = match arguments {
            [list] => self.each(list, Object::number)?,
            _ => arguments.iter().map(Operand::number).collect::<Outcome<_>>()?,
        };
        if numbers.is_empty() {
            let name = if greatest { "max" } else { "min" };
            return Err(Fault::new(format!("`{name}` of an empty list has no value")));
        }
        self.builder.extreme(greatest, &numbers).map(Object::Number)
    }

    fn range(&mut self, arguments: &[Operand]) -> Outcome<Object> {
        let argument = |index: usize| arguments[index].constant().map(i128::from);
        let (start, stop) =
            if arguments.len() == 1 { (0, argument(0)?) } else { (argument(0)?, argument(1)?) };
        let step = if arguments.len() == 3 { argument(2)? } else { 1 };
        if step == 0 {
            return Err(Fault::new("the step of a `range` cannot be 0"));
        }
        let len = ((stop - start + step - step.signum()) / step).max(0);
        if len > MAX_TERMS as i128 {
            return Err(too_many_terms());
        }
        self.builder.allowance.bytes(len as usize * size_of::<Object>())?;
        Object::list(
            (0..len as i64)
                .map(|n| Object::integer((start + i128::from(n) * step) as i64))
                .collect(),
        )
    }

    fn union(&mut self, sets: &Operand) -> Outcome<Object> {
        let mut union = Operand { value: Object::Nothing, span: sets.span };
        for value in self.members(sets)? {
            union.value =
                self.combine(Operator::Union, &union, &Operand { value, span: sets.span })?;
        }
        Ok(union.value)
    }
}
