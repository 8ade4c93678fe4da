//! One position as SVG: its board, then its piles, then its vars.

use std::ops::RangeInclusive;

use super::canvas::{Canvas, FAINT_INK, INK, escape};
use super::empty_board::{self, SQUARE};
use super::faces::{Faces, PileFaces};
use super::graph::Point;
use super::tokens;
use crate::model::position::PositionParts;
use crate::notation::whole_pieces;
use crate::{Position, Schema};

/// Piles wrap at the board's width, or at this where there is no board.
const PILES_WIDTH: f64 = 6.0 * COLUMN;
const COLUMN: f64 = 72.0;
/// So many piles and no board are a track or a row of pits. Each keeps its place, even when empty.
const PILES_AS_BOARD: RangeInclusive<usize> = 7..=48;

/// What the panels of one model share.
pub(super) struct Painter<'a> {
    schema: &'a Schema,
    faces: Faces,
    empty_board: Canvas,
    /// The middle of each cell.
    middles: Vec<Point>,
}

impl<'a> Painter<'a> {
    pub fn new(schema: &'a Schema) -> Painter<'a> {
        let faces = Faces::new(schema);
        let (empty_board, middles) = empty_board::draw(schema, faces.has_chessmen());
        Painter { schema, faces, empty_board, middles }
    }

    fn board(&self, position: &Position) -> Canvas {
        let (schema, mut board) = (self.schema, self.empty_board.clone());
        let mut is_drawn = vec![false; self.middles.len()];
        for (piece, cells) in whole_pieces(schema, &position.row) {
            let Some(first) = position.occupant(cells[0]) else { continue };
            let squares = tokens::squares(schema, first);
            tokens::shape(&mut board, &self.faces, piece, &squares, self.middles[cells[0]], SQUARE);
            cells.into_iter().for_each(|cell| is_drawn[cell] = true);
        }
        for (cell, &(x, y)) in self.middles.iter().enumerate().filter(|it| !is_drawn[it.0]) {
            if let Some(piece) = position.occupant(cell) {
                let token = tokens::on_board(schema, &self.faces, schema.whole_of(piece));
                board.place((x - SQUARE / 2.0, y - SQUARE / 2.0), &token);
            }
        }
        board
    }

    pub fn panel(&self, position: &Position) -> Canvas {
        let board = self.board(position);
        let width =
            if self.middles.is_empty() { PILES_WIDTH } else { board.width.max(4.0 * SQUARE) };
        let piles = self.piles(position, width);
        let var =
            |(var, name)| Canvas::label(&format!("{name}: {}", position.var_value(var)), 13.0, INK);
        let vars: Vec<Canvas> = self.schema.vars().enumerate().map(var).collect();

        let mut panel = Canvas::stack([board, piles, Canvas::flow(&vars, width, (14.0, 2.0))], 6.0);
        panel
            .elements
            .insert_str(0, &format!("<title>{}</title>\n", escape(&position.to_string())));
        panel
    }

    fn piles(&self, position: &Position, width: f64) -> Canvas {
        let filled = self.faces.piles(position);
        if !self.middles.is_empty() || !PILES_AS_BOARD.contains(&self.schema.piles.len()) {
            let piles: Vec<Canvas> = filled.iter().map(|pile| self.pile(pile, width)).collect();
            return Canvas::flow(&piles, width, (14.0, 6.0));
        }
        let in_columns = |number: usize| {
            let empty = (number, Vec::new());
            let contents = filled.iter().find(|pile| pile.0 == number).unwrap_or(&empty);
            let mut pile = self.pile(contents, width);
            pile.width = (pile.width / COLUMN).ceil() * COLUMN;
            pile
        };
        let piles: Vec<Canvas> = (0..self.schema.piles.len()).map(in_columns).collect();
        Canvas::flow(&piles, width, (0.0, 6.0))
    }

    fn pile(&self, (pile, contents): &PileFaces, width: f64) -> Canvas {
        let item = |&(piece, count): &(usize, i64)| {
            let mut item = tokens::in_pile(self.schema, &self.faces, piece);
            if count > 1 {
                let times = Canvas::label(&format!("×{count}"), 13.0, INK);
                item.place((item.width - 2.0, 18.0), &times);
                item.width += 4.0;
            }
            item
        };
        let mut items: Vec<Canvas> = contents.iter().map(item).collect();
        if items.is_empty() {
            let mut nothing = Canvas::new(SQUARE, SQUARE);
            let dashed = r##"rx="4" fill="none" stroke="#b4b9bf" stroke-dasharray="3 3""##;
            nothing.rectangle((0.5, 3.0), (28.0, 34.0), dashed);
            items.push(nothing);
        }
        let name = Canvas::label(&self.schema.piles[*pile], 12.0, FAINT_INK);
        Canvas::stack([name, Canvas::flow(&items, width, (0.0, 2.0))], 1.0)
    }

    /// Says whose pieces are whose, and what the letters stand for.
    pub fn legend(&self, shown: &[Position], width: f64) -> Canvas {
        let entry = |(piece, name)| {
            let token = tokens::on_board(self.schema, &self.faces, piece);
            let mut entry = Canvas::new(0.0, 0.6 * SQUARE);
            entry.add(&format!("<g transform=\"scale(0.6)\">\n{}</g>", token.elements));
            entry.place((0.6 * SQUARE + 4.0, 4.0), &Canvas::label(name, 12.0, FAINT_INK));
            entry
        };
        let entries: Vec<Canvas> =
            self.faces.legend(self.schema, shown).into_iter().map(entry).collect();
        Canvas::flow(&entries, width, (14.0, 2.0))
    }
}
