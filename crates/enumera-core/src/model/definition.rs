//! A model after parsing: what the evaluator, the planner and the compiler read.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::game::GameRules;
use super::schema::Schema;
use super::term::{PlaceSet, TermId, Terms};

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Option<String>,
    pub about: Option<String>,
    pub schema: Arc<Schema>,
    pub order: Order,
    pub layout: u32,
    /// One for each piece.
    pub supplies: Vec<Supply>,
    /// One for each of the schema's slots: the most that supplies and the pile's size allow.
    pub slot_limits: Vec<i64>,
    pub terms: Terms,
    /// All that a position must obey: `on`, supplies and pile sizes, then the declared rules that
    /// were not dropped, then the added ones.
    pub rules: Vec<ModelRule>,
    /// The supplies and pile sizes among the rules.
    pub amounts: Vec<DeclaredAmount>,
    /// Those of the vars that list some value more than once.
    pub faces: Faces,
    /// The expressions that were asked for beside the model, in that order, with lists taken apart.
    pub queries: Vec<Query>,
    /// For each of those expressions, how to put its value together again.
    pub query_shapes: Vec<QueryShape>,
    pub symmetries: Vec<DeclaredSymmetry>,
    /// Whether the model has `[moves]`.
    pub has_moves: bool,
    /// Only if play was asked for, and the model has `[moves]`.
    pub game: Option<GameRules>,
    /// What is allowed but probably not meant, written out for people.
    pub warnings: Vec<String>,
}

/// By var, the number that a row holds for each face of a die, in rising order.
pub type Faces = BTreeMap<usize, Arc<[i64]>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Auto,
    Lex,
}

/// Where a piece may be, how many can exist, and what it attacks.
#[derive(Clone, Debug)]
pub struct Supply {
    pub on: PlaceSet,
    /// The most that `each` and `total` allow, its own and those of the piece it is a form of.
    pub most: Option<i64>,
    /// Already turned for the piece's owner.
    pub captures: Vec<Capture>,
}

impl Supply {
    /// Whether `piece`, whose supply this is, has one copy at most and lives only in piles.
    pub fn is_card(&self, schema: &Schema, piece: usize) -> bool {
        let stays_in_piles = !self.on.contains_any_in_range(..schema.cells.len());
        stays_in_piles
            && schema.parts_of(piece).is_empty()
            && self.most.is_some_and(|most| most <= 1)
    }
}

/// An `each` for one player, a `total`, a card's copies, or a pile's size.
#[derive(Clone, Debug)]
pub struct DeclaredAmount {
    /// Those that it was declared for, then their promoted forms.
    pub pieces: Vec<usize>,
    pub pile: Option<usize>,
    pub min: i64,
    pub max: i64,
}

/// One direction in which a piece captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Capture {
    /// The leap, in files and ranks.
    pub leap: (i32, i32),
    /// How many leaps in a row it may make. `u32::MAX` is no limit.
    pub range: u32,
    pub gait: Gait,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gait {
    /// Every landing before the last must be a vacant cell.
    Plain,
    /// Also, the cells at these offsets from the start of each leap must exist and be vacant.
    /// A leap with one such cell has it twice.
    Lame([(i32, i32); 2]),
    /// Every landing before the last must be a cell, and exactly one of them occupied.
    Hopping,
    /// Like `Hopping`, and the occupied one is the last of them.
    Grasshopper,
}

#[derive(Clone, Debug)]
pub struct ModelRule {
    /// A declared rule's name, an added rule's text, or a key such as `pieces.king.each`.
    pub name: String,
    /// What it demands, for people: the expression, or "white has exactly 1 king".
    pub text: String,
    pub origin: RuleOrigin,
    pub term: TermId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleOrigin {
    /// A piece's `on`.
    Placement,
    /// `each`, `total`, a pile's `size`, or the numbers that a var lists.
    Amount,
    Declared,
    Added,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub text: String,
    pub term: TermId,
    pub kind: QueryKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QueryKind {
    /// The term is a number of which [`DECIMAL_ONE`] make 1.
    Decimal,
    Condition,
    Number,
    /// The term is the number of one of these names.
    Named(Vec<String>),
    /// The same, but rows keep the order of the names.
    Label(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QueryShape {
    One,
    List(Vec<QueryShape>),
}

#[derive(Clone, Debug)]
pub struct DeclaredSymmetry {
    pub name: String,
    /// One renaming, or those that generate an `interchange`.
    pub generators: Vec<Renaming>,
    /// `file:line:column` of the entry, for messages.
    pub location: String,
}

/// Where a symmetry sends each cell, pile, piece and var. Each list is a permutation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Renaming {
    pub cells: Vec<usize>,
    pub piles: Vec<usize>,
    pub pieces: Vec<usize>,
    /// An integer var goes to one with the same range, a named var to one with as many values.
    pub vars: Vec<usize>,
    /// Value `v` of var `i` becomes value `values[i][v]` of var `vars[i]`. Empty for an integer var.
    pub values: Vec<Vec<usize>>,
}

/// 1, as a number with decimals is held.
pub const DECIMAL_ONE: i64 = 1_000_000_000;
