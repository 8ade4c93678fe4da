//! What an expression stands for while it is expanded. Only numbers, conditions and vars can depend
//! on the position.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::builtin::Function;
use super::fold::Number;
use crate::model::fault::{Fault, Outcome};
use crate::model::syntax::tree::{Lambda, Word};

/// Values are dropped recursively, so lists and variables may be held within one another this deep.
const MAX_HEIGHT: usize = 512;

#[derive(Clone)]
pub(in crate::model) enum Value {
    Number(Number),
    Condition(Number),
    Text(Word),
    /// A var with named values.
    Named(usize),
    /// The set of a player's pieces, which a var can be compared with even when it is empty.
    Player(usize),
    Set(Sort, Rc<FixedBitSet>),
    /// The union of no sets, which is of either sort.
    Nothing,
    List(Rc<List>),
    Closure(Rc<Closure>),
    Function(Function),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::model) enum Sort {
    Pieces,
    Places,
}

pub(in crate::model) struct List {
    pub items: Vec<Value>,
    height: usize,
}

pub(in crate::model) struct Closure {
    pub lambda: Rc<Lambda>,
    pub locals: Locals,
}

/// The loop and lambda variables in scope, the innermost first.
#[derive(Clone, Default)]
pub(in crate::model) struct Locals(Option<Rc<Binding>>);

struct Binding {
    name: Word,
    value: Value,
    outer: Locals,
    height: usize,
}

fn one_above(height: usize) -> Outcome<usize> {
    if height < MAX_HEIGHT {
        return Ok(height + 1);
    }
    Err(Fault::limit(format!(
        "lists or variables are nested deeper than the limit of {MAX_HEIGHT}"
    )))
}

impl Locals {
    pub fn with(&self, name: Word, value: Value) -> Outcome<Locals> {
        let height = one_above(self.height().max(value.height()))?;
        Ok(Locals(Some(Rc::new(Binding { name, value, outer: self.clone(), height }))))
    }

    pub fn get(&self, name: Word) -> Option<&Value> {
        self.bindings().find(|binding| binding.name == name).map(|binding| &binding.value)
    }

    pub fn names(&self) -> impl Iterator<Item = Word> {
        self.bindings().map(|binding| binding.name)
    }

    pub fn height(&self) -> usize {
        self.0.as_ref().map_or(0, |binding| binding.height)
    }

    fn bindings(&self) -> impl Iterator<Item = &Binding> {
        std::iter::successors(self.0.as_deref(), |binding| binding.outer.0.as_deref())
    }
}

impl Sort {
    pub fn describe(self) -> &'static str {
        match self {
            Sort::Pieces => "a set of pieces",
            Sort::Places => "a set of places",
        }
    }
}

impl Value {
    pub fn integer(value: i64) -> Value {
        Value::Number(Number::Constant(value))
    }

    pub fn list(items: Vec<Value>) -> Outcome<Value> {
        let height = one_above(items.iter().map(Value::height).max().unwrap_or(0))?;
        Ok(Value::List(Rc::new(List { items, height })))
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Value::Set(..) | Value::Player(_) | Value::Nothing)
    }

    fn height(&self) -> usize {
        match self {
            Value::List(list) => list.height,
            Value::Closure(closure) => closure.locals.height(),
            _ => 0,
        }
    }

    /// About how much memory keeping this in a list takes. A list was paid for as it grew.
    pub fn bytes(&self) -> usize {
        const HEAP_OVERHEAD: usize = 80;
        size_of::<Value>()
            + match self {
                Value::Set(_, set) if Rc::strong_count(set) == 1 => HEAP_OVERHEAD + set.len() / 8,
                Value::List(list) if Rc::strong_count(list) == 1 => HEAP_OVERHEAD,
                Value::Closure(closure) => {
                    let held = closure.locals.bindings().map(|binding| match &binding.value {
                        Value::Set(_, set) => 2 * HEAP_OVERHEAD + set.len() / 8,
                        _ => HEAP_OVERHEAD,
                    });
                    HEAP_OVERHEAD + held.sum::<usize>()
                }
                _ => 0,
            }
    }

    pub fn describe(&self) -> &'static str {
        match self {
            Value::Number(_) => "a number",
            Value::Condition(_) => "a condition",
            Value::Text(_) => "a string",
            Value::Named(_) => "a var with named values",
            Value::Player(_) => Sort::Pieces.describe(),
            Value::Set(sort, _) => sort.describe(),
            Value::Nothing => "an empty set",
            Value::List(_) => "a list",
            Value::Closure(_) => "a lambda that is not called",
            Value::Function(_) => "a function that is not called",
        }
    }

    /// The fault for a value that is not `wanted`.
    pub fn expected(&self, wanted: &str) -> Fault {
        let fault = Fault::new(format!("expected {wanted}, found {}", self.describe()));
        match self {
            Value::Closure(_) | Value::Function(_) => fault.help("give it its arguments in `( )`"),
            Value::Named(_) => fault.help("compare it with one of its values, using `==`"),
            _ => fault,
        }
    }

    /// A number, or a condition as 0 or 1.
    pub fn number(&self) -> Outcome<Number> {
        match self {
            Value::Number(number) | Value::Condition(number) => Ok(*number),
            _ if self.is_set() => Err(self.expected("a number").help(
                "`count(pieces, places)` counts pieces, `len(set)` counts a set's members, \
                 and sets combine with `|`, `&` and `-`",
            )),
            _ => Err(self.expected("a number")),
        }
    }

    /// A number that does not depend on the position.
    pub fn constant(&self) -> Outcome<i64> {
        match self.number()? {
            Number::Constant(value) => Ok(value),
            Number::Term(_) => {
                Err(Fault::new("this must be a constant, but it depends on the position"))
            }
        }
    }

    pub fn condition(&self) -> Outcome<Number> {
        let fault = || self.expected("a condition");
        match self {
            Value::Condition(condition) => Ok(*condition),
            Value::Number(_) => Err(fault().help("compare it with something, as in `... > 0`")),
            Value::List(_) => Err(fault().help("put it in `all(...)` or `any(...)`")),
            _ if self.is_set() => Err(fault()
                .help("`has(pieces, places)` asks if a piece is there, and `|` joins two sets")),
            _ => Err(fault()),
        }
    }
}
