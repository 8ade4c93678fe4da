//! Each piece as SVG. Owners differ in shape and in the case of their letters as well as in colour.

use std::f64::consts::TAU;

use super::canvas::{Canvas, INK, text_width};
use super::faces::{Face, Faces};
use super::graph::Point;
use crate::Schema;
use crate::model::schema::DeclaredPiece;

/// The side of a square, which any piece fits.
pub(super) const SQUARE: f64 = 40.0;
const CENTRE: Point = (SQUARE / 2.0, SQUARE / 2.0);
const GLYPH_FONTS: &str = "font-family=\"'DejaVu Sans','Segoe UI Symbol','Apple Symbols',\
    'Noto Sans Symbols 2','Noto Sans Symbols2',sans-serif\"";
const WHITE: &str = "#ffffff";

/// A name, a fill, and the ink that shows on it. Players and pieces take the colour that they are named for.
const COLOURS: [(&str, &str, &str); 8] = [
    ("white", WHITE, INK),
    ("black", "#30343a", WHITE),
    ("red", "#c4362f", WHITE),
    ("blue", "#2563b0", WHITE),
    ("green", "#2b7d46", WHITE),
    ("yellow", "#f6d23c", INK),
    ("orange", "#f39a3d", INK),
    ("purple", "#7547a3", WHITE),
];
/// For pieces without an owner, in turn.
const TINTS: [&str; 8] =
    ["#a9d3a0", "#fdfbf0", "#f7dc7a", "#eeab8f", "#b9c7dc", "#dcc3e6", "#9fdad6", "#f5c1d3"];

/// A piece in a box of one square.
pub(super) fn on_board(schema: &Schema, faces: &Faces, piece: usize) -> Canvas {
    let mut canvas = Canvas::new(SQUARE, SQUARE);
    let owner = schema.pieces[piece].owner;
    match &faces.faces[piece] {
        Face::Chessman { hollow, solid, is_promoted } => {
            let mut glyph = |glyph: &str, fill: &str| {
                canvas.text(
                    (CENTRE.0, 20.0),
                    38.0,
                    &format!(r#"fill="{fill}" {GLYPH_FONTS}"#),
                    glyph,
                );
            };
            if owner == Some(faces.dark_player) {
                glyph(solid, INK);
            } else {
                // The solid glyph keeps the square from showing through the hollow one.
                glyph(solid, WHITE);
                glyph(hollow, INK);
            }
            if *is_promoted {
                canvas.text((34.0, 6.0), 14.0, r#"font-weight="bold""#, "~");
            }
        }
        Face::Card { rank, suit, is_red } => {
            card(&mut canvas, (6.0, 2.0), (28.0, 36.0), [rank, suit], *is_red);
        }
        Face::Token { label, .. } => {
            let (fill, ink) = colours(schema, faces, piece);
            outline(&mut canvas, owner, faces.is_shogi_like, &edged(fill));
            let size = fitted(label, 18.0, 21.5);
            canvas.text(CENTRE, size, &format!(r#"fill="{ink}" font-weight="bold""#), label);
        }
    }
    canvas
}

/// A piece in a pile, where there is room for a whole card or a name.
pub(super) fn in_pile(schema: &Schema, faces: &Faces, piece: usize) -> Canvas {
    match &faces.faces[piece] {
        Face::Card { rank, suit, is_red } => {
            let width = text_width(rank, 14.0).max(text_width(suit, 14.0)).max(22.0) + 6.0;
            let mut canvas = Canvas::new(width + 2.0, SQUARE);
            card(&mut canvas, (0.5, 0.5), (width, SQUARE - 1.0), [rank, suit], *is_red);
            canvas
        }
        Face::Token { is_made_up: true, .. } => {
            let (name, (fill, ink)) = (&schema.pieces[piece].name, colours(schema, faces, piece));
            let width = text_width(name, 13.0) + 14.0;
            let mut canvas = Canvas::new(width + 4.0, SQUARE);
            canvas.rectangle((0.5, 3.0), (width, 34.0), &format!(r#"rx="5" {}"#, edged(fill)));
            canvas.text((0.5 + width / 2.0, 19.0), 13.0, &format!(r#"fill="{ink}""#), name);
            canvas
        }
        _ => on_board(schema, faces, piece),
    }
}

fn card(canvas: &mut Canvas, corner: Point, size: Point, [rank, suit]: [&str; 2], is_red: bool) {
    canvas.rectangle(corner, size, r##"rx="4" fill="#ffffff" stroke="#7d848c""##);
    let ink = format!(r#"fill="{}""#, if is_red { "#c4211c" } else { INK });
    let at = |share: f64| (corner.0 + size.0 / 2.0, corner.1 + size.1 * share);
    let bold = format!(r#"{ink} font-weight="bold""#);
    canvas.text(at(0.28), fitted(rank, 16.0, size.0 - 6.0), &bold, rank);
    canvas.text(at(0.7), fitted(suit, 18.0, size.0 - 4.0), &format!("{ink} {GLYPH_FONTS}"), suit);
}

/// The size, up to `size`, at which text fits a width.
fn fitted(text: &str, size: f64, width: f64) -> f64 {
    size.min(width / text_width(text, 1.0))
}

fn edged(fill: &str) -> String {
    format!(r#"fill="{fill}" stroke="{INK}" stroke-width="1.3" stroke-linejoin="round""#)
}

fn colours(schema: &Schema, faces: &Faces, piece: usize) -> (&'static str, &'static str) {
    let named = |name: &str| {
        name.split('_').find_map(|word| {
            let word = match word {
                "light" => "white",
                "dark" => "black",
                word => word,
            };
            COLOURS.iter().position(|colour| colour.0 == word)
        })
    };
    let DeclaredPiece { owner, kind, .. } = &schema.pieces[piece];
    let colour = match (*owner, schema.players().map(named).collect::<Option<Vec<usize>>>()) {
        (Some(player), Some(named)) => named[player],
        (Some(player @ 0..2), None) => usize::from(player == faces.dark_player),
        (Some(player), None) => player % COLOURS.len(),
        (None, _) => match named(kind) {
            Some(colour) => colour,
            None if faces.has_chessmen() && schema.players.is_empty() => 0,
            None => return (TINTS[piece % TINTS.len()], INK),
        },
    };
    (COLOURS[colour].1, COLOURS[colour].2)
}

/// A disc for the first player, a square for the second, and other shapes for the rest. Shogi's
/// wedges point at the opponent.
fn outline(canvas: &mut Canvas, owner: Option<usize>, is_shogi_like: bool, style: &str) {
    const WEDGE: [Point; 5] = [(20.0, 2.5), (33.0, 9.0), (36.5, 36.0), (3.5, 36.0), (7.0, 9.0)];
    let regular = |sides: usize, radius: f64, turn: f64| {
        (0..sides).map(move |corner| {
            let angle = TAU * (corner as f64 + turn) / sides as f64;
            (CENTRE.0 + radius * angle.sin(), CENTRE.1 - radius * angle.cos())
        })
    };
    match owner {
        None => canvas.polygon(regular(8, 17.5, 0.5), style),
        Some(0) if is_shogi_like => canvas.polygon(WEDGE, style),
        Some(_) if is_shogi_like => canvas.polygon(WEDGE.map(|(x, y)| (x, SQUARE - y)), style),
        Some(0) => canvas.circle(CENTRE, 16.5, style),
        Some(1) => canvas.rectangle((5.0, 5.0), (30.0, 30.0), &format!(r#"rx="5" {style}"#)),
        Some(player) => canvas.polygon(regular(4 + (player - 2) % 3, 19.0, 0.0), style),
    }
}
