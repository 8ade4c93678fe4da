//! One position as SVG: its board, then its piles, then its vars.

use std::ops::RangeInclusive;

use super::canvas::{Canvas, FAINT_INK, INK, escape, round, text_width};
use super::faces::{Faces, PileFaces};
use super::graph::Point;
use super::layout::{Squares, file_name};
use super::tokens::SQUARE;
use super::{graph, tokens};
use crate::{Position, Schema};

const LIGHT_SQUARE: &str = "#f0e2c6";
const DARK_SQUARE: &str = "#c9a577";
const PLAIN_SQUARE: &str = r##"fill="#e9d3a6" stroke="#9c8355""##;
const SMALL_PRINT: f64 = 11.0;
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
    /// The top left corner of each cell's square.
    corners: Vec<Point>,
}

impl<'a> Painter<'a> {
    pub fn new(schema: &'a Schema) -> Painter<'a> {
        let faces = Faces::new(schema);
        let (empty_board, corners) = empty_board(schema, faces.has_chessmen());
        Painter { schema, faces, empty_board, corners }
    }

    pub fn panel(&self, position: &Position) -> Canvas {
        let mut board = self.empty_board.clone();
        for (cell, &corner) in self.corners.iter().enumerate() {
            if let Some(piece) = position.occupant(cell) {
                board.place(corner, &tokens::on_board(self.schema, &self.faces, piece));
            }
        }
        let width =
            if self.corners.is_empty() { PILES_WIDTH } else { board.width.max(4.0 * SQUARE) };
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
        if !self.corners.is_empty() || !PILES_AS_BOARD.contains(&self.schema.piles.len()) {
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

/// The board with nothing on it, and the top left corner of each cell's square.
pub(super) fn empty_board(schema: &Schema, is_checkered: bool) -> (Canvas, Vec<Point>) {
    match Squares::new(schema) {
        Some(squares) => grid(schema, &squares, is_checkered),
        None => network(schema),
    }
}

/// Squares with the files and ranks named along their sides. A graph has points in their place.
fn grid(schema: &Schema, squares: &Squares, is_checkered: bool) -> (Canvas, Vec<Point>) {
    let margin = text_width(&squares.ranks.to_string(), SMALL_PRINT).ceil() + 7.0;
    let corner = |(file, rank): (usize, usize)| {
        (margin + file as f64 * SQUARE, (squares.ranks - 1 - rank) as f64 * SQUARE)
    };
    let corners: Vec<Point> = squares.coordinates.iter().copied().map(corner).collect();
    let bottom = squares.ranks as f64 * SQUARE;
    let mut canvas = Canvas::new(margin + squares.files as f64 * SQUARE, bottom + 17.0);

    if schema.grid.is_some() {
        for (&(file, rank), &corner) in squares.coordinates.iter().zip(&corners) {
            let shade = if (file + rank) % 2 == 0 { DARK_SQUARE } else { LIGHT_SQUARE };
            let checkered = format!(r#"fill="{shade}""#);
            let style = if is_checkered { &checkered } else { PLAIN_SQUARE };
            canvas.rectangle(corner, (SQUARE, SQUARE), style);
        }
    } else {
        let size = (canvas.width - margin, bottom);
        canvas.rectangle((margin, 0.0), size, &format!(r#"rx="6" fill="{LIGHT_SQUARE}""#));
        points_and_edges(&mut canvas, schema, &corners, 6.0);
    }
    let faint = format!(r#"fill="{FAINT_INK}""#);
    for file in 0..squares.files {
        let x = corner((file, 0)).0 + SQUARE / 2.0;
        canvas.text((x, bottom + 9.0), SMALL_PRINT, &faint, &file_name(file));
    }
    for rank in 0..squares.ranks {
        let y = corner((0, rank)).1 + SQUARE / 2.0;
        canvas.text((margin / 2.0 - 2.0, y), SMALL_PRINT, &faint, &(rank + 1).to_string());
    }
    (canvas, corners)
}

/// A graph, with each cell's name under it.
fn network(schema: &Schema) -> (Canvas, Vec<Point>) {
    let box_width = schema.cells().map(|name| text_width(name, SMALL_PRINT)).fold(SQUARE, f64::max);
    let room = if schema.edges.is_empty() { 8.0 } else { 36.0 };
    let (across, down) = (box_width + room, SQUARE + 12.0 + room);
    let corner = |(x, y): Point| (x * across + (box_width - SQUARE) / 2.0, y * down);
    let corners: Vec<Point> =
        graph::place(schema.cells.len(), &schema.edges).into_iter().map(corner).collect();

    let mut canvas = Canvas::default();
    points_and_edges(&mut canvas, schema, &corners, 19.5);
    for (name, &(x, y)) in schema.cells().zip(&corners) {
        let middle = (x + SQUARE / 2.0, y + SQUARE + 7.0);
        // A halo keeps the name readable where an edge runs under it.
        let halo = r##"fill="#ffffff" stroke="#ffffff" stroke-width="4" stroke-linejoin="round""##;
        canvas.text(middle, SMALL_PRINT, halo, name);
        canvas.text(middle, SMALL_PRINT, &format!(r#"fill="{FAINT_INK}""#), name);
        canvas.width = canvas.width.max(middle.0 + box_width / 2.0);
        canvas.height = canvas.height.max(middle.1 + 8.0);
    }
    (canvas, corners)
}

fn points_and_edges(canvas: &mut Canvas, schema: &Schema, corners: &[Point], radius: f64) {
    let centre = |cell: usize| (corners[cell].0 + SQUARE / 2.0, corners[cell].1 + SQUARE / 2.0);
    for &(a, b) in &schema.edges {
        let [x1, y1, x2, y2] = [centre(a).0, centre(a).1, centre(b).0, centre(b).1].map(round);
        canvas.add(&format!(
            r##"<path d="M{x1} {y1}L{x2} {y2}" stroke="#9c8355" stroke-width="2"/>"##
        ));
    }
    for cell in 0..corners.len() {
        canvas.circle(centre(cell), radius, PLAIN_SQUARE);
    }
}
