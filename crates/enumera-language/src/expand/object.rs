//! What an expression stands for while it is expanded. Only numbers, conditions and vars can depend
//! on the position.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use crate::base::fault::{Fault, Locate, Outcome, Span};
use crate::model::term::StepId;
use crate::syntax::tree::{Interned, Lambda};
use crate::terms::Number;

/// Values are dropped recursively, so lists and variables may be held within one another this deep.
const MAX_HEIGHT: usize = 512;

#[derive(Clone)]
pub(crate) enum Object {
    Number(Number),
    /// In billionths.
    Decimal(Number),
    Condition(Number),
    Text(Interned),
    Label(Rc<Label>),
    /// A var with named values.
    Named(usize),
    /// The set of a player's pieces, which a var can be compared with even when it is empty.
    Player(usize),
    Set(Sort, Rc<FixedBitSet>),
    /// The union of no sets, which is of either sort.
    Nothing,
    List(Rc<List>),
    /// Whether each cell of a line is filled, which stands for the lengths of its runs.
    Runs(Rc<[Number]>),
    Closure(Rc<Closure>),
    Function(Function),
    Step(StepId),
    /// `weight(n, step)`, on its way to a `chance`.
    Weighted(Number, StepId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    Pieces,
    Places,
}

pub(crate) struct List {
    pub items: Vec<Object>,
    /// It was made by `sorted`.
    pub is_sorted: bool,
    /// Some item depends on the position.
    pub is_open: bool,
    height: usize,
}

/// Strings that the position chooses between.
pub(crate) struct Label {
    /// The value is that of the first condition that holds, or else the extra last one.
    pub conditions: Vec<Number>,
    pub values: Vec<Object>,
    /// In the order of the text.
    pub names: IndexSet<Interned>,
    height: usize,
}

pub(crate) struct Closure {
    pub lambda: Rc<Lambda>,
    pub locals: Locals,
}

/// The loop and lambda variables in scope, the innermost first.
#[derive(Clone, Default)]
pub(crate) struct Locals(Option<Rc<Binding>>);

struct Binding {
    name: Interned,
    value: Object,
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
    pub fn with(&self, name: Interned, value: Object) -> Outcome<Locals> {
        let height = one_above(self.height().max(value.height()))?;
        Ok(Locals(Some(Rc::new(Binding { name, value, outer: self.clone(), height }))))
    }

    pub fn get(&self, name: Interned) -> Option<&Object> {
        self.bindings().find(|binding| binding.name == name).map(|binding| &binding.value)
    }

    pub fn names(&self) -> impl Iterator<Item = Interned> {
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

impl Object {
    pub fn integer(value: i64) -> Object {
        Object::Number(Number::Constant(value))
    }

    pub fn list(items: Vec<Object>) -> Outcome<Object> {
        Object::new_list(items, false)
    }

    pub fn sorted_list(numbers: Vec<Number>) -> Outcome<Object> {
        Object::new_list(numbers.into_iter().map(Object::Number).collect(), true)
    }

    fn new_list(items: Vec<Object>, is_sorted: bool) -> Outcome<Object> {
        let is_open = items.iter().any(Object::depends_on_position);
        let height = one_above(items.iter().map(Object::height).max().unwrap_or(0))?;
        Ok(Object::List(Rc::new(List { items, is_sorted, is_open, height })))
    }

    pub fn label(
        conditions: Vec<Number>,
        values: Vec<Object>,
        names: IndexSet<Interned>,
    ) -> Outcome<Object> {
        let height = one_above(values.iter().map(Object::height).max().unwrap_or(0))?;
        Ok(Object::Label(Rc::new(Label { conditions, values, names, height })))
    }

    pub fn depends_on_position(&self) -> bool {
        match self {
            Object::Number(number) | Object::Condition(number) => matches!(number, Number::Term(_)),
            Object::List(list) => list.is_open,
            Object::Label(_) | Object::Named(_) | Object::Runs(_) => true,
            _ => false,
        }
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Object::Set(..) | Object::Player(_) | Object::Nothing)
    }

    fn height(&self) -> usize {
        match self {
            Object::List(list) => list.height,
            Object::Label(label) => label.height,
            Object::Closure(closure) => closure.locals.height(),
            _ => 0,
        }
    }

    /// About how much memory keeping this in a list takes. A list was paid for as it grew.
    pub fn bytes(&self) -> usize {
        const HEAP_OVERHEAD: usize = 80;
        size_of::<Object>()
            + match self {
                Object::Set(_, set) if Rc::strong_count(set) == 1 => HEAP_OVERHEAD + set.len() / 8,
                Object::List(list) if Rc::strong_count(list) == 1 => HEAP_OVERHEAD,
                Object::Runs(filled) => HEAP_OVERHEAD + size_of_val(&**filled),
                Object::Closure(closure) => {
                    let held = closure.locals.bindings().map(|binding| match &binding.value {
                        Object::Set(_, set) => 2 * HEAP_OVERHEAD + set.len() / 8,
                        _ => HEAP_OVERHEAD,
                    });
                    HEAP_OVERHEAD + held.sum::<usize>()
                }
                _ => 0,
            }
    }

    pub fn describe(&self) -> &'static str {
        match self {
            Object::Number(_) => "a number",
            Object::Decimal(_) => "a number with decimals",
            Object::Condition(_) => "a condition",
            Object::Text(_) => "a string",
            Object::Label(_) => "a label",
            Object::Named(_) => "a var with named values",
            Object::Player(_) => Sort::Pieces.describe(),
            Object::Set(sort, _) => sort.describe(),
            Object::Nothing => "an empty set",
            Object::List(_) => "a list",
            Object::Runs(_) => "the runs of a line",
            Object::Step(_) => "a step of a move",
            Object::Weighted(..) => "a `weight`",
            Object::Closure(_) => "a lambda that is not called",
            Object::Function(_) => "a function that is not called",
        }
    }

    /// The fault for a value that is not `wanted`.
    pub fn expected(&self, wanted: &str) -> Fault {
        let fault = Fault::new(format!("expected {wanted}, found {}", self.describe()));
        match self {
            Object::Closure(_) | Object::Function(_) => {
                fault.help("give it its arguments in `( )`")
            }
            Object::Decimal(_) => fault
                .help("compare it with a number, or make it whole, as in `100 * expected // 1`"),
            Object::Weighted(..) => fault.help(
                "a `weight` is a whole branch of `chance`, as in `chance(weight(3, [s, t]), u)`",
            ),
            Object::Runs(_) => {
                fault.help("compare them with a constant list, as in `runs(...) == [2, 1]`")
            }
            Object::Named(_) | Object::Label(_) => {
                fault.help("compare it with one of its values, using `==`")
            }
            _ => fault,
        }
    }

    /// A number, or a condition as 0 or 1.
    pub fn number(&self) -> Outcome<Number> {
        match self {
            Object::Number(number) | Object::Condition(number) => Ok(*number),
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
            Object::Condition(condition) => Ok(*condition),
            Object::Number(_) => Err(fault().help("compare it with something, as in `... > 0`")),
            Object::Step(_) => Err(fault()
                .help("`can(step)` asks whether it can be carried out, and a list joins steps")),
            Object::List(_) => Err(fault().help("put it in `all(...)` or `any(...)`")),
            _ if self.is_set() => Err(fault()
                .help("`has(pieces, places)` asks if a piece is there, and `|` joins two sets")),
            _ => Err(fault()),
        }
    }
}

/// A value with the text that gave it.
pub(crate) struct Operand {
    pub value: Object,
    pub span: Span,
}

impl Operand {
    pub fn number(&self) -> Outcome<Number> {
        self.value.number().at(self.span)
    }

    pub fn constant(&self) -> Outcome<i64> {
        self.value.constant().at(self.span)
    }

    pub fn condition(&self) -> Outcome<Number> {
        self.value.condition().at(self.span)
    }
}

/// An entry in the table of built-in functions.
#[derive(Clone, Copy)]
pub(crate) struct Function(pub usize);
