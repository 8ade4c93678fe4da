//! What a model's positions are made of, and how one is laid out as a row of numbers.

use std::collections::BTreeMap;

use super::cosmetic::Cosmetic;
use super::grid::Grid;

/// The cells, pieces, piles and vars of a model. Each is numbered from 0 in its declared order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schema {
    pub players: Vec<String>,
    /// In cell order.
    pub cells: Vec<String>,
    pub grid: Option<Grid>,
    /// The edges of a graph board.
    pub edges: Vec<(usize, usize)>,
    /// Declared kinds in order, players within a kind, then the deck in rank-major order, then the
    /// parts of shapes.
    pub pieces: Vec<DeclaredPiece>,
    pub deck: Option<Deck>,
    pub piles: Vec<String>,
    /// Every piece that may enter a pile, sorted by pile and then piece.
    pub slots: Vec<Slot>,
    pub vars: Vec<Var>,
    pub fen: Cosmetic<FenTies>,
    /// The `name` of each kind that has one, as a deck list spells it, and the pieces of that kind.
    pub spelled: Cosmetic<Vec<(String, std::ops::Range<usize>)>>,
    /// For each pile, its size if that is fixed.
    pub pile_sizes: Cosmetic<Vec<Option<i64>>>,
    pub colors: Cosmetic<Colors>,
}

pub type Rgb = [u8; 3];

/// The `color` of each player and piece that has one, by its number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Colors {
    pub players: BTreeMap<usize, Rgb>,
    pub pieces: BTreeMap<usize, Rgb>,
}

/// The vars that FEN's third and fourth fields stand for.
#[derive(Clone, Debug, Default)]
pub struct FenTies {
    /// Each letter and its var, in the order of writing.
    pub castling: Vec<(char, usize)>,
    pub en_passant: Option<usize>,
    /// The rank, from 1, that the first player's double step passes over.
    pub skipped_rank: usize,
}

impl FenTies {
    pub fn holds(&self, var: usize) -> bool {
        self.en_passant == Some(var) || self.castling.iter().any(|right| right.1 == var)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredPiece {
    /// As JSON positions spell it: `white.king`, `queen`, `ace.spades`.
    pub name: String,
    /// The name without its owner.
    pub kind: String,
    pub owner: Option<usize>,
    /// The declared symbol, before any change of case. A card's is its rank's, then its suit's.
    pub symbol: Option<String>,
    /// A card's rank and suit.
    pub card: Option<(usize, usize)>,
    pub promoted_from: Option<usize>,
    pub part: Option<Part>,
}

/// One cell of a shaped piece in one orientation. Those of an orientation follow one another in cell
/// order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// The declared piece.
    pub whole: usize,
    /// The orientation's first part, and the files and ranks from that.
    pub first: usize,
    pub offset: (i64, i64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck {
    /// Names and symbols.
    pub ranks: Vec<(String, String)>,
    pub suits: Vec<(String, String)>,
}

/// The count of one piece in one pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub pile: usize,
    pub piece: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Var {
    pub name: String,
    pub values: VarValues,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VarValues {
    Players,
    Names(Vec<String>),
    Range { min: i64, max: i64 },
}

/// What one number of a position's row says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// 0 if the cell is vacant, or else 1 plus the number of the piece on it.
    Cell(usize),
    /// How many of a piece are in a pile.
    Count {
        /// The pile's number.
        pile: usize,
        /// The piece's number.
        piece: usize,
    },
    /// An integer var's value, or the number of a named value.
    Var(usize),
}

impl Schema {
    /// The columns of a row: the cells, then pile by pile each piece that may enter it, then the
    /// vars.
    pub fn columns(&self) -> impl Iterator<Item = Column> {
        let cells = (0..self.cells.len()).map(Column::Cell);
        let slots = self.slots.iter().map(|&Slot { pile, piece }| Column::Count { pile, piece });
        cells.chain(slots).chain((0..self.vars.len()).map(Column::Var))
    }

    /// How many columns a row has.
    pub fn width(&self) -> usize {
        self.var_column(self.vars.len())
    }

    pub fn slot_column(&self, pile: usize, piece: usize) -> Option<usize> {
        let slot = self.slots.binary_search(&Slot { pile, piece }).ok()?;
        Some(self.cells.len() + slot)
    }

    pub fn var_column(&self, var: usize) -> usize {
        self.cells.len() + self.slots.len() + var
    }

    /// The names of a var's values, or `None` for an integer var.
    pub fn var_values(&self, var: usize) -> Option<&[String]> {
        match &self.vars.get(var)?.values {
            VarValues::Players => Some(&self.players),
            VarValues::Names(names) => Some(names),
            VarValues::Range { .. } => None,
        }
    }
}
