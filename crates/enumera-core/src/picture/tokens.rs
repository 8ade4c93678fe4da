//! Each piece as SVG.

use std::collections::BTreeSet;

use super::canvas::{Canvas, INK, round, text_width};
use super::empty_board::{HEX_RADIUS, SQUARE, hexagon};
use super::faces::{Face, Faces};
use super::graph::Point;
use super::outline::{self, Square};
use super::palette::{Paint, WHITE, css};
use crate::Schema;

const CENTRE: Point = (SQUARE / 2.0, SQUARE / 2.0);
const GLYPH_FONTS: &str = "font-family=\"'DejaVu Sans','Segoe UI Symbol','Apple Symbols',\
    'Noto Sans Symbols 2','Noto Sans Symbols2',sans-serif\"";
const DISC: f64 = 16.5;
/// The width of a cell of a shape in a pile.
const SMALL_SQUARE: f64 = 18.0;

/// A declared piece in a box of one square.
pub(super) fn on_board(schema: &Schema, faces: &Faces, piece: usize) -> Canvas {
    let mut canvas = Canvas::new(SQUARE, SQUARE);
    let (owner, paint) = (schema.pieces[piece].owner, &faces.paints[piece]);
    let pen = |usual: &str| {
        let colour = if paint.is_given { css(paint.fill) } else { usual.to_owned() };
        format!(r#"fill="none" stroke="{colour}" stroke-width="4.5" stroke-linecap="round""#)
    };
    match &faces.faces[piece] {
        Face::Chessman { hollow, solid, is_promoted } => {
            let mut glyph = |glyph: &str, fill: &str| {
                canvas.text(CENTRE, 38.0, &format!(r#"fill="{fill}" {GLYPH_FONTS}"#), glyph);
            };
            let own = paint.is_given.then(|| css(paint.fill));
            if owner == Some(faces.dark_player) && paint.ink() == WHITE {
                glyph(solid, own.as_deref().unwrap_or(INK));
            } else {
                // The solid glyph keeps the square from showing through the hollow one.
                let is_dark = owner == Some(faces.dark_player);
                glyph(solid, &if is_dark { css(paint.fill) } else { own.unwrap_or(WHITE.into()) });
                glyph(hollow, INK);
            }
            if *is_promoted {
                canvas.text((34.0, 6.0), 14.0, r#"font-weight="bold""#, "~");
            }
        }
        Face::Card { rank, suit, is_red } => {
            card(&mut canvas, (6.0, 2.0), (28.0, 36.0), [rank, suit], *is_red, paint);
        }
        Face::Stone(_) => disc(&mut canvas, paint),
        Face::Cross => canvas.add(&format!(r#"<path d="M10 10L30 30M30 10L10 30" {}/>"#, pen(INK))),
        Face::Nought => canvas.circle(CENTRE, 11.5, &pen("#b02a24")),
        Face::Token { label, .. } => {
            const WEDGE: [Point; 5] =
                [(20.0, 2.5), (33.0, 9.0), (36.5, 36.0), (3.5, 36.0), (7.0, 9.0)];
            let (style, is_tile) = (edged(paint), faces.is_tile[piece]);
            match owner {
                _ if is_tile && schema.has_shapes() => {
                    outline::draw(&mut canvas, &[(0, 0)].into(), CENTRE, SQUARE, &style);
                }
                _ if is_tile => hexagon(&mut canvas, CENTRE, HEX_RADIUS - 1.5, &style),
                // Shogi's wedges point at the opponent.
                Some(0) if faces.is_shogi_like => canvas.polygon(WEDGE, &style),
                Some(_) if faces.is_shogi_like => {
                    canvas.polygon(WEDGE.map(|(x, y)| (x, SQUARE - y)), &style);
                }
                _ => disc(&mut canvas, paint),
            }
            letter(&mut canvas, CENTRE, SQUARE, paint, label);
        }
    }
    canvas
}

/// The squares of the orientation that starts with the part `first`.
pub(super) fn squares(schema: &Schema, first: usize) -> BTreeSet<Square> {
    let parts = schema.orientation(first).filter_map(|part| schema.pieces[part].part);
    parts.map(|part| (part.offset.0, -part.offset.1)).collect()
}

/// A shaped piece on squares of a `size`, with the middle of its first at `origin`.
pub(super) fn shape(
    canvas: &mut Canvas,
    faces: &Faces,
    piece: usize,
    squares: &BTreeSet<Square>,
    origin: Point,
    size: f64,
) {
    let paint = &faces.paints[piece];
    let place = outline::draw(canvas, squares, origin, size, &edged(paint));
    if let Face::Token { label, .. } = &faces.faces[piece] {
        letter(canvas, place, size, paint, label);
    }
    ring(canvas, place, size, paint);
}

fn shape_in_pile(schema: &Schema, faces: &Faces, piece: usize, first: usize) -> Canvas {
    let squares = squares(schema, first);
    let span = |axis: fn(&Square) -> i64| {
        let (least, most) = (squares.iter().map(axis).min(), squares.iter().map(axis).max());
        let (least, most) = (least.unwrap_or(0) as f64, most.unwrap_or(0) as f64);
        ((0.5 - least) * SMALL_SQUARE, (most - least + 1.0) * SMALL_SQUARE)
    };
    let ((x, width), (y, height)) = (span(|square| square.0), span(|square| square.1));
    let mut canvas = Canvas::new(width + 6.0, height.max(SQUARE));
    let origin = (x, y + (canvas.height - height) / 2.0);
    shape(&mut canvas, faces, piece, &squares, origin, SMALL_SQUARE);
    canvas
}

fn disc(canvas: &mut Canvas, paint: &Paint) {
    canvas.circle(CENTRE, DISC, &edged(paint));
    ring(canvas, CENTRE, SQUARE, paint);
}

fn ring(canvas: &mut Canvas, middle: Point, size: f64, paint: &Paint) {
    if paint.needs_ring {
        canvas.circle(
            middle,
            round(size / 3.0),
            &format!(r#"fill="none" stroke="{}""#, paint.ink()),
        );
    }
}

/// A label on a cell of a `size`.
fn letter(canvas: &mut Canvas, middle: Point, size: f64, paint: &Paint, label: &str) {
    let style = format!(r#"fill="{}" font-weight="bold""#, paint.ink());
    canvas.text(middle, fitted(label, 0.35 * size + 4.0, 0.6 * size), &style, label);
}

/// A piece in a pile, where there is room for a whole card or a name.
pub(super) fn in_pile(schema: &Schema, faces: &Faces, piece: usize) -> Canvas {
    if let Some(first) = schema.first_parts(piece).next() {
        return shape_in_pile(schema, faces, piece, first);
    }
    let paint = &faces.paints[piece];
    match &faces.faces[piece] {
        Face::Card { rank, suit, is_red } => {
            let width = text_width(rank, 14.0).max(text_width(suit, 14.0)).max(22.0) + 6.0;
            let mut canvas = Canvas::new(width + 2.0, SQUARE);
            card(&mut canvas, (0.5, 0.5), (width, SQUARE - 1.0), [rank, suit], *is_red, paint);
            canvas
        }
        Face::Token { is_made_up: true, .. } => {
            let (name, ink) = (&schema.pieces[piece].name, paint.ink());
            let width = text_width(name, 13.0) + 14.0;
            let mut canvas = Canvas::new(width + 4.0, SQUARE);
            canvas.rectangle((0.5, 3.0), (width, 34.0), &format!(r#"rx="5" {}"#, edged(paint)));
            canvas.text((0.5 + width / 2.0, 19.0), 13.0, &format!(r#"fill="{ink}""#), name);
            canvas
        }
        _ => on_board(schema, faces, piece),
    }
}

fn card(
    canvas: &mut Canvas,
    corner: Point,
    size: Point,
    [rank, suit]: [&str; 2],
    is_red: bool,
    paint: &Paint,
) {
    canvas.rectangle(
        corner,
        size,
        &format!(r##"rx="4" fill="{}" stroke="#7d848c""##, css(paint.fill)),
    );
    let ink = format!(r#"fill="{}""#, if is_red { "#c4211c" } else { paint.ink() });
    let at = |share: f64| (corner.0 + size.0 / 2.0, corner.1 + size.1 * share);
    let bold = format!(r#"{ink} font-weight="bold""#);
    canvas.text(at(0.28), fitted(rank, 16.0, size.0 - 6.0), &bold, rank);
    canvas.text(at(0.7), fitted(suit, 18.0, size.0 - 4.0), &format!("{ink} {GLYPH_FONTS}"), suit);
}

/// The size, up to `size`, at which text fits a width.
fn fitted(text: &str, size: f64, width: f64) -> f64 {
    size.min(width / text_width(text, 1.0))
}

fn edged(paint: &Paint) -> String {
    let (edge, width) = paint.rim.map_or((INK.to_owned(), 1.3), |rim| (css(rim), 4.0));
    let fill = css(paint.fill);
    format!(r#"fill="{fill}" stroke="{edge}" stroke-width="{width}" stroke-linejoin="round""#)
}
