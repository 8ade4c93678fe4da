//! What users see of a schema. The other crates need its fields, which must stay free to change.

use ref_cast::{RefCastCustom, ref_cast_custom};

use super::schema::{self, Column};
use crate::Result;

/// The cells, pieces, piles and vars of a model. Each is numbered from 0 in its declared order.
#[derive(Clone, Debug, Default, PartialEq, Eq, RefCastCustom)]
#[repr(transparent)]
pub struct Schema(pub(crate) schema::Schema);

impl schema::Schema {
    pub fn view(&self) -> &Schema {
        Schema::of(self)
    }
}

impl Schema {
    #[ref_cast_custom]
    fn of(schema: &schema::Schema) -> &Self;

    /// The columns of a row: the cells, then pile by pile each piece that may enter it, then the
    /// vars.
    pub fn columns(&self) -> impl Iterator<Item = Column> {
        self.0.columns()
    }

    /// How many columns a row has.
    pub fn width(&self) -> usize {
        self.0.width()
    }

    /// The names of a var's values, or `None` for an integer var.
    pub fn var_values(&self, var: usize) -> Option<&[String]> {
        self.0.var_values(var)
    }

    /// The players, in order.
    pub fn players(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.players()
    }

    /// The cells, in cell order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.cells()
    }

    /// The pieces, as JSON positions spell them: `white.king`, `queen`, `ace.spades`. Then come the
    /// parts of shapes: `ship#2.3` is the third cell of a ship in its second orientation.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.pieces()
    }

    /// The piles, in order.
    pub fn piles(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.piles()
    }

    /// The vars, in order.
    pub fn vars(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.vars()
    }

    /// A cell's place in [`cells`](Self::cells), or an error that suggests the nearest name.
    pub fn cell_number(&self, name: &str) -> Result<usize> {
        self.0.cell_number(name)
    }

    /// A piece's place in [`pieces`](Self::pieces). On a cell, a row holds this number plus 1.
    pub fn piece_number(&self, name: &str) -> Result<usize> {
        self.0.piece_number(name)
    }

    /// A pile's place in [`piles`](Self::piles).
    pub fn pile_number(&self, name: &str) -> Result<usize> {
        self.0.pile_number(name)
    }

    /// A var's place in [`vars`](Self::vars).
    pub fn var_number(&self, name: &str) -> Result<usize> {
        self.0.var_number(name)
    }

    /// The declared piece that `piece` is a part of, or else `piece` itself.
    ///
    /// ```
    /// let space = enumera::Model::load("klotski")?.space()?;
    /// let part = space.schema().piece_number("block#1.4")?;
    /// assert_eq!(space.schema().whole_of(part), space.schema().piece_number("block")?);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn whole_of(&self, piece: usize) -> usize {
        self.0.whole_of(piece)
    }
}
