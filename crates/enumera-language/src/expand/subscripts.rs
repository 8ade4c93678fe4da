//! `list[i]` and `list[a:b]`.
//!
//! An index that depends on the position becomes a balanced tree of choices. Rules may use it, so
//! stored indices and fingerprints rest on the shape of that tree.

use super::Scope;
use super::object::{Object, Operand, Sort};
use crate::base::fault::{Fault, Locate, Outcome};
use crate::model::term::{Comparison, Term};
use crate::terms::Number;

impl Scope<'_> {
    /// `base[i][j]...`. They are taken together, so that the rows of a table may differ in length.
    pub(super) fn subscript(&mut self, base: &Operand, indices: &[Operand]) -> Outcome<Object> {
        self.pick(base, indices, true).map(|found| found.unwrap_or(Object::Nothing))
    }

    /// `None` for a constant index that is out of range, unless that `is_fault`.
    fn pick(
        &mut self,
        base: &Operand,
        indices: &[Operand],
        is_fault: bool,
    ) -> Outcome<Option<Object>> {
        let Some((index, rest)) = indices.split_first() else {
            return Ok(Some(base.value.clone()));
        };
        let mut members = self.members(base)?;
        if let Object::Set(Sort::Places, _) = index.value {
            let help = "`has(king, a1)` asks what is on a cell";
            return Err(index.value.expected("a number").at(index.span).help(help));
        }
        let (len, span) = (members.len(), base.span.to(index.span));
        let wanted = match index.number()? {
            Number::Constant(wanted) => wanted,
            number => {
                self.builder.allowance.terms(len)?;
                let items = members.map(|value| {
                    self.deeper(|scope| scope.pick(&Operand { value, span }, rest, false))
                });
                let items = items.collect::<Outcome<Vec<_>>>()?;
                return self.select(number, &items).map(Some).at(index.span);
            }
        };
        let from_start = if wanted < 0 { wanted + len as i64 } else { wanted };
        match usize::try_from(from_start).ok().and_then(|n| members.nth(n)) {
            Some(value) => {
                self.deeper(|scope| scope.pick(&Operand { value, span }, rest, is_fault))
            }
            None if is_fault => {
                Err(Fault::new(format!("index {wanted} is out of range for a length of {len}"))
                    .at(index.span)
                    .help("indices start at 0"))
            }
            None => Ok(None),
        }
    }

    /// The item at an index that depends on the position. Among lists, that is a list of such items.
    fn select(&mut self, index: Number, items: &[Option<Object>]) -> Outcome<Object> {
        if let Some(Object::List(first)) = items.iter().flatten().next() {
            let column = |at: usize| {
                let cell = |item: &Option<Object>| match item {
                    None => Ok(None),
                    Some(Object::List(row)) if row.items.len() == first.items.len() => {
                        Ok(Some(row.items[at].clone()))
                    }
                    Some(_) => Err(unlike_rows()),
                };
                items.iter().map(cell).collect::<Outcome<Vec<_>>>()
            };
            let is_longer = |it: &Object| !matches!(it, Object::List(row) if row.items.is_empty());
            if first.items.is_empty() && items.iter().flatten().any(is_longer) {
                return Err(unlike_rows());
            }
            let mut selected = Vec::new();
            for at in 0..first.items.len() {
                let item = self.deeper(|scope| scope.select(index, &column(at)?))?;
                self.push(&mut selected, item)?;
            }
            return Object::list(selected);
        }
        let missing = self.missing()?;
        let number = |item: &Object| {
            item.number().map_err(|_| {
                let found = item.describe();
                Fault::new(format!(
                    "an index that depends on the position needs a list of numbers, but this has {found}"
                ))
                .help("go through the list: `any(i == k and ... for k in ...)`, or in a move `either([i == k, ...] for k in ...)`")
            })
        };
        let numbers = items.iter().map(|item| item.as_ref().map_or(Ok(missing), number));
        let chosen = self.number_at(index, &numbers.collect::<Outcome<Vec<_>>>()?, missing)?;
        let is_condition = |item: &Object| matches!(item, Object::Condition(_));
        if !items.is_empty() && items.iter().flatten().all(is_condition) {
            return self.builder.is_positive(chosen).map(Object::Condition);
        }
        Ok(Object::Number(chosen))
    }

    fn number_at(&mut self, index: Number, numbers: &[Number], missing: Number) -> Outcome<Number> {
        if numbers.is_empty() {
            return Ok(missing);
        }
        // Negative indices come first, as a second copy of the list.
        let len = numbers.len() as i64;
        let from_end = self.halves(index, -len, numbers)?;
        let from_start = self.halves(index, 0, numbers)?;
        // A missing index is below nothing, so it ends up outside the list too.
        let mut chosen = missing;
        for (bound, below) in [(len, from_start), (0, from_end), (-len, missing)] {
            let is_below =
                self.builder.compare(Comparison::Less, index, Number::Constant(bound))?;
            chosen = self.builder.choose(is_below, below, chosen)?;
        }
        Ok(chosen)
    }

    /// The item for an `index` that lies within `numbers`, of which the first has the index `first`.
    fn halves(&mut self, index: Number, first: i64, numbers: &[Number]) -> Outcome<Number> {
        if let [only] = numbers {
            return Ok(*only);
        }
        let (low, high) = numbers.split_at(numbers.len() / 2);
        let middle = first + low.len() as i64;
        let is_low = self.builder.compare(Comparison::Less, index, Number::Constant(middle))?;
        let (low, high) = (self.halves(index, first, low)?, self.halves(index, middle, high)?);
        self.builder.choose(is_low, low, high)
    }

    /// The number that is always missing: the cell of no piece.
    pub(super) fn missing(&mut self) -> Outcome<Number> {
        let pieces = self.bits(Sort::Pieces, []);
        self.builder.add(Term::Pos { pieces, nth: 0 }, (0, 0)).map(Number::Term)
    }

    /// As in Python, a negative bound counts from the end, and none is out of range.
    pub(super) fn slice(
        &mut self,
        base: &Operand,
        bounds: [Option<Operand>; 2],
    ) -> Outcome<Object> {
        let members = self.members(base)?;
        let len = members.len() as i64;
        let place = |bound: &Option<Operand>, default: i64| {
            let bound = bound.as_ref().map_or(Ok(default), Operand::constant)?;
            Ok((if bound < 0 { bound + len } else { bound }).clamp(0, len) as usize)
        };
        let (start, stop): (Outcome<_>, Outcome<_>) =
            (place(&bounds[0], 0), place(&bounds[1], len));
        let (start, mut items) = (start?, Vec::new());
        self.builder.allowance.steps(start / 8)?;
        for item in members.take(stop?).skip(start) {
            self.push(&mut items, item)?;
        }
        Object::list(items)
    }
}

fn unlike_rows() -> Fault {
    Fault::new("the position can choose between lists only if they have the same length")
        .help("give both indices at once, as in `table[i][j]`")
}
