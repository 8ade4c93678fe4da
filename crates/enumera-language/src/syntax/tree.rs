//! An expression as it was written. A chain of operators is one node, however long.

use std::ops::Index;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::fault::Span;

/// A name or a string, by its number in [`Interner`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interned(usize);

#[derive(Default)]
pub(crate) struct Interner(IndexSet<Box<str>, FxBuildHasher>);

impl Interner {
    pub fn add(&mut self, text: &str) -> Interned {
        self.find(text).unwrap_or_else(|| Interned(self.0.insert_full(text.into()).0))
    }

    pub fn find(&self, text: &str) -> Option<Interned> {
        self.0.get_index_of(text).map(Interned)
    }
}

impl Index<Interned> for Interner {
    type Output = str;

    fn index(&self, word: Interned) -> &str {
        &self.0[word.0]
    }
}

pub(crate) struct Expr {
    pub span: Span,
    pub form: Form,
}

pub(crate) enum Form {
    Integer(i64),
    /// In billionths.
    Decimal(i64),
    Truth(bool),
    Text(Interned),
    Name(Interned),
    List(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Clause>),
    Lambda(Rc<Lambda>),
    /// `a if c else b if d else e`: each value with its condition, then the last value.
    Choice(Vec<(Expr, Expr)>, Box<Expr>),
    /// Operators of one precedence.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// One or more of `not`, and whether they are odd in number.
    Not(bool, Box<Expr>),
    /// One or more signs, and whether they negate.
    Sign(bool, Box<Expr>),
    /// Each suffix comes with the span from the start of the expression to its own end.
    Suffixed(Box<Expr>, Vec<(Suffix, Span)>),
}

pub(crate) struct Lambda {
    pub parameters: Vec<Interned>,
    pub body: Expr,
}

pub(crate) enum Clause {
    For(Interned, Expr),
    If(Expr),
}

pub(crate) enum Suffix {
    Call(Vec<Expr>),
    Index(Expr),
    /// `[start:stop]`
    Slice(Box<[Option<Expr>; 2]>),
    /// `.name`
    Member(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    In,
    NotIn,
    Union,
    Intersection,
    Plus,
    Minus,
    Times,
    Quotient,
    Remainder,
    Power,
}

/// From the loosest to the tightest, as in Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Union,
    Intersection,
    Sum,
    Product,
    Sign,
    Power,
}

impl Operator {
    pub fn precedence(self) -> Precedence {
        use Operator::*;
        match self {
            Or => Precedence::Or,
            And => Precedence::And,
            Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual | In | NotIn => {
                Precedence::Comparison
            }
            Union => Precedence::Union,
            Intersection => Precedence::Intersection,
            Plus | Minus => Precedence::Sum,
            Times | Quotient | Remainder => Precedence::Product,
            Power => Precedence::Power,
        }
    }
}

impl Expr {
    /// Each use of a name that no loop or lambda of the expression binds.
    pub fn free_names(&self) -> Vec<(Interned, Span)> {
        let mut search = FreeNames::default();
        search.visit(self);
        search.found
    }
}

#[derive(Default)]
struct FreeNames {
    /// How many enclosing loops and lambdas bind each name.
    bound: FxHashMap<Interned, isize>,
    found: Vec<(Interned, Span)>,
}

impl FreeNames {
    fn bind(&mut self, name: Interned, change: isize) {
        *self.bound.entry(name).or_default() += change;
    }

    fn visit(&mut self, expr: &Expr) {
        match &expr.form {
            Form::Integer(_) | Form::Decimal(_) | Form::Truth(_) | Form::Text(_) => {}
            Form::Name(name) => {
                if self.bound.get(name).is_none_or(|&binders| binders == 0) {
                    self.found.push((*name, expr.span));
                }
            }
            Form::List(items) => items.iter().for_each(|item| self.visit(item)),
            Form::Comprehension(item, clauses) => self.visit_comprehension(item, clauses),
            Form::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|&name| self.bind(name, 1));
                self.visit(&lambda.body);
                lambda.parameters.iter().for_each(|&name| self.bind(name, -1));
            }
            Form::Choice(branches, last) => {
                for (value, condition) in branches {
                    self.visit(value);
                    self.visit(condition);
                }
                self.visit(last);
            }
            Form::Chain(first, rest) => {
                self.visit(first);
                rest.iter().for_each(|(_, operand)| self.visit(operand));
            }
            Form::Not(_, operand) | Form::Sign(_, operand) => self.visit(operand),
            Form::Suffixed(base, suffixes) => {
                self.visit(base);
                for (suffix, _) in suffixes {
                    match suffix {
                        Suffix::Call(arguments) => arguments.iter().for_each(|a| self.visit(a)),
                        Suffix::Index(part) | Suffix::Member(part) => self.visit(part),
                        Suffix::Slice(bounds) => {
                            bounds.iter().flatten().for_each(|it| self.visit(it))
                        }
                    }
                }
            }
        }
    }

    fn visit_comprehension(&mut self, item: &Expr, clauses: &[Clause]) {
        for clause in clauses {
            let (Clause::For(_, part) | Clause::If(part)) = clause;
            self.visit(part);
            if let Clause::For(name, _) = clause {
                self.bind(*name, 1);
            }
        }
        self.visit(item);
        for clause in clauses {
            if let Clause::For(name, _) = clause {
                self.bind(*name, -1);
            }
        }
    }
}
