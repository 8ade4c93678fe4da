//! Expands expressions into terms, by partial evaluation.
//!
//! An interpreter walks the syntax tree and gives each expression an `Object`. Sets, lists, strings
//! and lambdas never depend on the position, so loops and calls are simply run. Where a value does
//! depend on it, as `count(king)` does, the object holds a term, and operators build larger terms
//! instead of computing. What is left is arithmetic over counts, cells and vars. The steps of a
//! move are built in the same way. Every operation is paid for from a fixed supply, so any
//! expansion ends.
//!
//! **Frozen**: stored indices and fingerprints rest on the shape and the order of the terms that a
//! rule expands to. An expression that a release has accepted must keep giving the same ones.

mod advice;
pub(super) mod builtin;
mod chance;
mod compare;
mod decimals;
mod doubts;
mod evaluation;
mod geometry;
mod groups;
mod hands;
mod labels;
pub(super) mod names;
pub(super) mod object;
mod operators;
mod ordered_steps;
mod play;
mod recursion;
mod runs;
mod sets;
mod shapes;
mod shorthand;
mod spelled;
mod steps;
mod subscripts;
mod tally;

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::syntax::parser;
use super::syntax::tree::{Expr, Interned, Interner};
use super::text::document::{Content, Node};
use super::text::report::{Script, report};
use super::text::source::Source;
use crate::base::allowance::{MAX_DEPTH, with_stack};
use crate::base::fault::{Fault, Locate, Outcome, Span};
use crate::model::schema::Schema;
use crate::model::term::{PlaceSet, TermId};
use crate::terms::{Number, TermBuilder};
use names::{Meaning, NamedExpr};
use object::{Locals, Object, Sort};
use play::PlayScope;
use recursion::Recursion;

pub(super) fn is_built_in_name(name: &str) -> bool {
    builtin::names().any(|known| known == name)
}

/// How much of the model is known. The board's size may be an expression, and so on down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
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
    /// Where each piece and part may be.
    pub zones: Vec<PlaceSet>,
    pub play: PlayScope,
    /// Whether numbers may have [`decimals`].
    pub has_decimals: bool,
    pub builder: TermBuilder,
    /// What is being expanded was stored earlier, or is used by nothing, so doubts are no refusal.
    pub is_lenient: bool,
    /// No index will rest on the terms from here on, so they may take any shape.
    pub is_unindexed: bool,
    /// For each item of a `sorted` list, the numbers and how many of them it is the least of.
    kth_largest: FxHashMap<TermId, (Rc<[Number]>, i64)>,
    /// The sets that `cards` has made.
    written_cards: Vec<Rc<FixedBitSet>>,
    /// The last set of pieces whose `len` was taken.
    measured_pieces: Option<Span>,
    pub words: Interner,
    /// Indexed by [`Span::script`].
    pub scripts: Vec<Script<'a>>,
    declared: FxHashMap<Interned, (Meaning, Span)>,
    formulas: Vec<NamedExpr>,
    /// The values of names, at this stage.
    known: FxHashMap<Interned, Object>,
    recursion: Recursion,
    /// Every use of a name outside `formulas`, for the final check of branches never taken.
    mentions: Vec<(Interned, Span)>,
    warnings: Vec<Fault>,
    /// The text of each script that is an expression.
    texts: FxHashMap<u32, String>,
    /// For each comparison so far, the warning that it still deserves.
    comparisons: IndexMap<Span, Option<Fault>, FxBuildHasher>,
    /// Those of the question at hand that hold a condition against a number.
    miscounts: Vec<Span>,
    stage: Phase,
    depth: usize,
}

impl<'a> Scope<'a> {
    pub fn new() -> Self {
        Scope {
            schema: Schema::default(),
            movers: FixedBitSet::new(),
            slot_limits: Vec::new(),
            zones: Vec::new(),
            play: PlayScope::default(),
            has_decimals: false,
            builder: TermBuilder::new(),
            is_lenient: false,
            is_unindexed: false,
            kth_largest: FxHashMap::default(),
            written_cards: Vec::new(),
            measured_pieces: None,
            words: Interner::default(),
            scripts: Vec::new(),
            declared: FxHashMap::default(),
            formulas: Vec::new(),
            known: FxHashMap::default(),
            recursion: Recursion::default(),
            mentions: Vec::new(),
            warnings: Vec::new(),
            texts: FxHashMap::default(),
            comparisons: IndexMap::default(),
            miscounts: Vec::new(),
            stage: Phase::Pieces,
            depth: 0,
        }
    }

    /// Says that `stage` has been declared. Cells may have been renumbered since the last call.
    pub fn advance(&mut self, stage: Phase) {
        self.stage = stage;
        self.forget_values();
    }

    fn forget_values(&mut self) {
        self.known.clear();
        self.recursion.forget_values();
    }

    fn require(&self, stage: Phase) -> Outcome<()> {
        if self.stage >= stage {
            return Ok(());
        }
        Err(Fault::new(match stage {
            Phase::Pieces | Phase::Board => "the size of the board cannot depend on its cells",
            Phase::Piles => "the board and the number of piles cannot depend on the piles",
            Phase::Position => "only a rule or a `let` can depend on the position",
        }))
    }

    /// Notes what is allowed but probably not meant. A place in the text is warned of once.
    pub fn warn(&mut self, warning: Fault) {
        const MOST: usize = 50;
        let is_new = |known: &Fault| warning.0.span.is_none() || known.0.span != warning.0.span;
        if self.warnings.len() < MOST && self.warnings.iter().all(is_new) {
            self.warnings.push(warning);
        }
    }

    pub fn take_warnings(&mut self, source: &Source) -> Vec<String> {
        std::mem::take(&mut self.comparisons).into_values().flatten().for_each(|it| self.warn(it));
        let written = |warning| report(warning, source, &self.scripts).to_string();
        self.warnings.drain(..).map(written).collect()
    }

    /// Gives the number for spans within a script.
    pub fn add_script(&mut self, script: Script<'a>) -> u32 {
        self.scripts.push(script);
        self.scripts.len() as u32 - 1
    }

    fn parse(&mut self, text: &str, script: Script<'a>) -> Outcome<Expr> {
        let script = self.add_script(script);
        self.texts.insert(script, text.to_owned());
        parser::parse(text, script, &mut self.words, self.has_decimals)
    }

    fn expand_script(&mut self, text: &str, script: Script<'a>) -> Outcome<(Object, Span)> {
        let expr = self.parse(text, script)?;
        self.mentions.extend(expr.free_names());
        Ok((self.evaluate(&expr, &Locals::default())?, expr.span))
    }

    /// The value of an expression in the file.
    pub fn expand(&mut self, node: &Node<'_>, wanted: &str) -> Outcome<(Object, Span)> {
        self.expand_script(node.text(wanted)?, Script::Quoted(node.span))
    }

    /// Parses an expression and has its names checked, without expanding it.
    pub fn mention(&mut self, node: &Node<'_>, wanted: &str) -> Outcome<()> {
        let expr = self.parse(node.text(wanted)?, Script::Quoted(node.span))?;
        self.mentions.extend(expr.free_names());
        Ok(())
    }

    /// The value of an added rule or a query.
    pub fn expand_argument(&mut self, text: &'a str) -> Outcome<(Object, Span)> {
        let expanded = self.expand_script(text, Script::Argument(text))?;
        self.refuse_miscounts()?;
        Ok(expanded)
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

    /// Runs `work` one level deeper, if the limit allows.
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.depth >= MAX_DEPTH {
            if let Some(fault) = self.too_deep_a_recursion() {
                return Err(fault);
            }
            return Err(Fault::limit("calls and loops are nested deeper than the limit of 4,096")
                .help("a lambda that is applied to itself may never end; use a comprehension"));
        }
        self.builder.allowance.steps(1)?;
        self.depth += 1;
        let result = with_stack(|| work(self));
        self.depth -= 1;
        result
    }
}
