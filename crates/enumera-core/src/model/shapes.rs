//! Pieces that cover several cells.
//!
//! Each cell of each orientation of a shape is a *part*. Parts follow the declared pieces in the
//! schema, so a cell of a row says which part covers it, and a symmetry only renames parts. The
//! declared piece itself is only ever in a pile.

use std::ops::Range;

use super::schema::Schema;
use super::term::PieceSet;

impl Schema {
    /// The declared piece that `piece` is a part of, or else `piece` itself.
    pub fn whole_of(&self, piece: usize) -> usize {
        self.pieces.get(piece).and_then(|it| it.part).map_or(piece, |part| part.whole)
    }

    /// How many pieces there are before the parts.
    pub fn declared_pieces(&self) -> usize {
        self.pieces.partition_point(|piece| piece.part.is_none())
    }

    pub fn has_shapes(&self) -> bool {
        self.pieces.last().is_some_and(|piece| piece.part.is_some())
    }

    pub fn parts_of(&self, piece: usize) -> Range<usize> {
        let before = |end: usize| {
            self.pieces.partition_point(|it| it.part.is_none_or(|part| part.whole < end))
        };
        before(piece)..before(piece + 1)
    }

    /// The parts that are laid together with `part`, and itself.
    pub fn orientation(&self, part: usize) -> Range<usize> {
        let first = self.pieces[part].part.map_or(part, |own| own.first);
        let later = self.pieces[first + 1..].iter();
        first
            ..first + 1 + later.take_while(|it| it.part.is_some_and(|it| it.first == first)).count()
    }

    /// The first part of each of a piece's orientations.
    pub fn first_parts(&self, piece: usize) -> impl Iterator<Item = usize> {
        self.parts_of(piece)
            .filter(|&part| self.pieces[part].part.is_some_and(|it| it.first == part))
    }

    /// Where `other` lies when `part`, of the same orientation, is on `cell`.
    pub fn cell_of_part(&self, cell: usize, part: usize, other: usize) -> Option<usize> {
        let (from, to) = (self.pieces[part].part?.offset, self.pieces[other].part?.offset);
        self.grid.as_ref()?.step(cell, (to.0 - from.0, to.1 - from.1))
    }

    /// Each cell and part, in cell order, of the piece that has `part` on `cell`, if it is all on
    /// the board.
    pub fn placement(&self, cell: usize, part: usize) -> Option<Vec<(usize, usize)>> {
        let lay = |other| Some((self.cell_of_part(cell, part, other)?, other));
        self.orientation(part).map(lay).collect()
    }

    /// What the cells that `pieces` cover can hold.
    pub fn with_parts(&self, mut pieces: PieceSet) -> PieceSet {
        for part in self.declared_pieces()..self.pieces.len() {
            if pieces[self.whole_of(part)] {
                pieces.insert(part);
            }
        }
        pieces
    }
}
