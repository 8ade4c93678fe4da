//! Expands expressions into terms. Sets, lists, loops and lambdas never depend on the position, so
//! they are simply run, and what is left is arithmetic over counts.

mod builtin;
mod compare;
mod evaluation;
pub(super) mod fold;
mod geometry;
mod logic;
pub(super) mod names;
mod operators;
mod sets;
mod tally;
pub(super) mod value;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::budget::Stack;
use super::fault::{Fault, Locate, Outcome, Span};
use super::schema::Schema;
use super::syntax::parser;
use super::syntax::tree::{Expr, Word, Words};
use super::term::PlaceSet;
use super::text::document::{Content, Node};
use super::text::report::Script;
use fold::Folder;
use names::{Formula, Meaning};
use value::{Locals, Sort, Value};

/// How much of the model is known. The board's size may be an expression, and so on down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Pieces,
    Board,
    Piles,
    Position,
}

/// A model as far as it has been read, in which expressions can be expanded.
pub(super) struct Scope<'a> {
    pub schema: Schema,
    /// The pieces that have `moves`.
    pub movers: FixedBitSet,
    pub slot_limits: Vec<i64>,
    pub folder: Folder,
    pub words: Words,
    /// Indexed by [`Span::script`].
    pub scripts: Vec<Script<'a>>,
    declared: FxHashMap<Word, (Meaning, Span)>,
    formulas: Vec<Formula>,
    /// The values of names, at this stage.
    known: FxHashMap<Word, Value>,
    /// Every use of a name outside `formulas`, for the final check of branches never taken.
    mentions: Vec<(Word, Span)>,
    stage: Stage,
    stack: Stack,
    depth: usize,
}

impl<'a> Scope<'a> {
    pub fn new(stack: Stack) -> Self {
        Scope {
            schema: Schema::default(),
            movers: FixedBitSet::new(),
            slot_limits: Vec::new(),
            folder: Folder::new(),
            words: Words::default(),
            scripts: Vec::new(),
            declared: FxHashMap::default(),
            formulas: Vec::new(),
            known: FxHashMap::default(),
            mentions: Vec::new(),
            stage: Stage::Pieces,
            stack,
            depth: 0,
        }
    }

    /// Says that `stage` has been declared. Cells may have been renumbered since the last call.
    pub fn advance(&mut self, stage: Stage) {
        self.stage = stage;
        self.known.clear();
    }

    fn require(&self, stage: Stage) -> Outcome<()> {
        if self.stage >= stage {
            return Ok(());
        }
        Err(Fault::new(match stage {
            Stage::Pieces | Stage::Board => "the size of the board cannot depend on its cells",
            Stage::Piles => "the board and the number of piles cannot depend on the piles",
            Stage::Position => "only a rule or a `let` can depend on the position",
        }))
    }

    /// Gives the number for spans within a script.
    pub fn add_script(&mut self, script: Script<'a>) -> u32 {
        self.scripts.push(script);
        self.scripts.len() as u32 - 1
    }

    fn parse(&mut self, text: &str, script: Script<'a>) -> Outcome<Expr> {
        let script = self.add_script(script);
        parser::parse(text, script, &mut self.words, self.stack)
    }

    fn expand_script(&mut self, text: &str, script: Script<'a>) -> Outcome<(Value, Span)> {
        let expr = self.parse(text, script)?;
        self.mentions.extend(expr.free_names());
        Ok((self.evaluate(&expr, &Locals::default())?, expr.span))
    }

    /// The value of an expression in the file.
    pub fn expand(&mut self, node: &Node<'_>, wanted: &str) -> Outcome<(Value, Span)> {
        self.expand_script(node.text(wanted)?, Script::Quoted(node.span))
    }

    /// The value of an added rule or a query.
    pub fn expand_argument(&mut self, text: &'a str) -> Outcome<(Value, Span)> {
        self.expand_script(text, Script::Argument(text))
    }

    /// An integer, or a string that holds a constant expression.
    pub fn integer(&mut self, node: &Node<'_>) -> Outcome<i64> {
        if let Content::Integer(value) = node.content {
            return Ok(value);
        }
        let (value, span) = self.expand(node, "an integer")?;
        value.constant().at(span)
    }

    /// An integer that is at least `least`. `what` is its name in a message.
    pub fn at_least(&mut self, least: i64, node: &Node<'_>, what: &str) -> Outcome<i64> {
        match self.integer(node)? {
            value if value >= least => Ok(value),
            value => {
                Err(Fault::new(format!("{what} must be at least {least}, not {value}"))
                    .at(node.span))
            }
        }
    }

    /// A string that holds a set of places.
    pub fn places(&mut self, node: &Node<'_>) -> Outcome<PlaceSet> {
        let (value, span) = self.expand(node, "places in quotes, such as \"a1 | rank(2)\"")?;
        Ok(FixedBitSet::clone(&*self.set_of(Sort::Places, &value).at(span)?))
    }

    /// Runs `work` one level deeper, if the stack allows.
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.stack.check_depth(self.depth)?;
        self.folder.budget.steps(1)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }
}
