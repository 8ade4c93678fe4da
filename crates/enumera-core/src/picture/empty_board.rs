//! A board with nothing on it as SVG: squares, hexagons or a graph.

use std::f64::consts::TAU;

use super::canvas::{Canvas, FAINT_INK, round, text_width};
use super::graph::{self, Point};
use super::layout::Squares;
use crate::Schema;
use crate::model::grid::file_letters;

/// The width of a cell, which any piece fits.
pub(super) const SQUARE: f64 = 40.0;
/// From the middle of a hexagon to a corner.
pub(super) const HEX_RADIUS: f64 = SQUARE / 1.732_050_807_568_877;

const LIGHT_SQUARE: &str = "#f0e2c6";
const DARK_SQUARE: &str = "#c9a577";
const BETWEEN: &str = "#ddc49e";
const PLAIN_SQUARE: &str = r##"fill="#e9d3a6" stroke="#9c8355""##;
const SMALL_PRINT: f64 = 11.0;
/// Levels go on in a new row beyond this.
const WIDEST_ROW: f64 = 1200.0;
const BETWEEN_LEVELS: f64 = 20.0;

/// The board, and the middle of each cell.
pub(super) fn draw(schema: &Schema, is_checkered: bool) -> (Canvas, Vec<Point>) {
    let levels = Squares::levels(schema);
    if levels.is_empty() {
        return network(schema);
    }
    let (mut board, mut middles) = (Canvas::default(), Vec::new());
    let (mut left, mut top) = (0.0, 0.0);
    for squares in &levels {
        let (level, own) = level(schema, squares, is_checkered);
        if left > 0.0 && left + level.width > WIDEST_ROW {
            (left, top) = (0.0, board.height + BETWEEN_LEVELS);
        }
        board.place((left, top), &level);
        middles.extend(own.into_iter().map(|(x, y)| (left + x, top + y)));
        left += level.width + BETWEEN_LEVELS;
    }
    (board, middles)
}

/// Fills a cell with a style.
pub(super) fn cell(canvas: &mut Canvas, schema: &Schema, (x, y): Point, style: &str) {
    match &schema.grid {
        Some(grid) if *grid.is_hex => hexagon(canvas, (x, y), HEX_RADIUS, style),
        Some(_) => canvas.rectangle((x - SQUARE / 2.0, y - SQUARE / 2.0), (SQUARE, SQUARE), style),
        None => canvas.circle((x, y), SQUARE / 2.0 - 0.5, style),
    }
}

pub(super) fn hexagon(canvas: &mut Canvas, (x, y): Point, radius: f64, style: &str) {
    let angles = (0..6).map(|corner| TAU * f64::from(corner) / 6.0);
    canvas.polygon(angles.map(|angle| (x + radius * angle.sin(), y - radius * angle.cos())), style);
}

/// Cells with the files and ranks named along their sides. A graph has points in their place.
fn level(schema: &Schema, squares: &Squares, is_checkered: bool) -> (Canvas, Vec<Point>) {
    let margin = text_width(&squares.ranks.to_string(), SMALL_PRINT).ceil() + 7.0;
    let top = if squares.title.is_some() { 20.0 } else { 0.0 };
    let (reach, pitch) =
        if squares.is_hex { (HEX_RADIUS, 1.5 * HEX_RADIUS) } else { (SQUARE / 2.0, SQUARE) };
    let leftmost = squares.leftmost();
    let middle = |(file, rank): (usize, usize)| {
        let halves = squares.halves(file as i64, rank as i64) - leftmost + 1;
        let above = (squares.ranks - 1 - rank) as f64;
        (margin + halves as f64 * SQUARE / 2.0, top + reach + above * pitch)
    };
    let places = || squares.cells.iter().map(|&(_, place)| place);
    let middles = Vec::from_iter(places().map(middle));
    let right = match squares.is_hex {
        true => middles.iter().map(|middle| middle.0).fold(0.0, f64::max),
        false => middle((squares.files - 1, 0)).0,
    };
    let bottom = middle((0, 0)).1 + reach;
    let mut canvas = Canvas::new(right + SQUARE / 2.0, bottom + 17.0);

    if schema.grid.is_some() {
        let shades = [DARK_SQUARE, LIGHT_SQUARE, BETWEEN];
        for ((file, rank), &middle) in places().zip(&middles) {
            let shade = shades[(file + rank) % if squares.is_hex { 3 } else { 2 }];
            let checkered = format!(r#"fill="{shade}""#);
            cell(&mut canvas, schema, middle, if is_checkered { &checkered } else { PLAIN_SQUARE });
        }
    } else {
        let size = (canvas.width - margin, bottom);
        canvas.rectangle((margin, 0.0), size, &format!(r#"rx="6" fill="{LIGHT_SQUARE}""#));
        points_and_edges(&mut canvas, schema, &middles, 6.0);
    }

    // Among hexagons a name stands next to the first cell of its file or rank, in line with it.
    let faint = format!(r#"fill="{FAINT_INK}""#);
    let first = |is_on: &dyn Fn(&(usize, usize)) -> bool, edge| match squares.is_hex {
        true => places().find(is_on).map(middle),
        false => Some(middle(edge)),
    };
    for file in 0..squares.files {
        let Some((x, y)) = first(&|place| place.0 == file, (file, 0)) else { continue };
        let at = if squares.is_hex { (x + 15.0, y + 27.0) } else { (x, y + reach + 9.0) };
        canvas.text(at, SMALL_PRINT, &faint, &file_letters(file));
    }
    for rank in 0..squares.ranks {
        let Some((x, y)) = first(&|place| place.1 == rank, (0, rank)) else { continue };
        let at = (x - (SQUARE + margin) / 2.0 - 2.0, y);
        canvas.text(at, SMALL_PRINT, &faint, &(rank + 1).to_string());
    }
    if let Some(title) = &squares.title {
        canvas.text(((margin + canvas.width) / 2.0, 7.0), 12.0, &faint, title);
    }
    (canvas, middles)
}

/// A graph, with each cell's name under it.
fn network(schema: &Schema) -> (Canvas, Vec<Point>) {
    let box_width = schema.cells().map(|name| text_width(name, SMALL_PRINT)).fold(SQUARE, f64::max);
    let room = if schema.edges.is_empty() { 8.0 } else { 36.0 };
    let (across, down) = (box_width + room, SQUARE + 12.0 + room);
    let middle = |(x, y): Point| (x * across + box_width / 2.0, y * down + SQUARE / 2.0);
    let middles: Vec<Point> =
        graph::place(schema.cells.len(), &schema.edges).into_iter().map(middle).collect();

    let mut canvas = Canvas::default();
    points_and_edges(&mut canvas, schema, &middles, 19.5);
    for (name, &(x, y)) in schema.cells().zip(&middles) {
        let under = (x, y + SQUARE / 2.0 + 7.0);
        // A halo keeps the name readable where an edge runs under it.
        let halo = r##"fill="#ffffff" stroke="#ffffff" stroke-width="4" stroke-linejoin="round""##;
        canvas.text(under, SMALL_PRINT, halo, name);
        canvas.text(under, SMALL_PRINT, &format!(r#"fill="{FAINT_INK}""#), name);
        canvas.width = canvas.width.max(x + box_width / 2.0);
        canvas.height = canvas.height.max(under.1 + 8.0);
    }
    (canvas, middles)
}

fn points_and_edges(canvas: &mut Canvas, schema: &Schema, middles: &[Point], radius: f64) {
    for &(a, b) in &schema.edges {
        let [x1, y1, x2, y2] = [middles[a].0, middles[a].1, middles[b].0, middles[b].1].map(round);
        canvas.add(&format!(
            r##"<path d="M{x1} {y1}L{x2} {y2}" stroke="#9c8355" stroke-width="2"/>"##
        ));
    }
    for &middle in middles {
        canvas.circle(middle, radius, PLAIN_SQUARE);
    }
}
