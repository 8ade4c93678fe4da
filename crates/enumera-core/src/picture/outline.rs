//! A piece that covers several squares, as one outline a little inside its edge.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::canvas::{Canvas, INK, round};
use super::graph::Point;

/// So many squares right and down.
pub(super) type Square = (i64, i64);

/// A square, and the way along one of its sides that keeps it on the right.
type Edge = (Square, Square);

/// Draws the squares, each `size` wide, with the middle of (0, 0) at `origin`. Gives a place for a
/// label.
pub(super) fn draw(
    canvas: &mut Canvas,
    squares: &BTreeSet<Square>,
    origin: Point,
    size: f64,
    style: &str,
) -> Point {
    let point = |(x, y): Point| (round(origin.0 + x * size), round(origin.1 + y * size));
    let ways = [(1, 0), (0, 1), (-1, 0), (0, -1)];
    let sides = squares.iter().flat_map(|&square| ways.map(|way| (square, way)));
    let mut edges: BTreeSet<Edge> =
        sides.filter(|&(square, way)| !squares.contains(&plus(square, left_of(way)))).collect();

    let (mut path, mut islands) = (String::new(), Vec::new());
    while let Some(&start) = edges.first() {
        let (mut edge, mut command, mut right_turns) = (start, 'M', 0);
        while edges.remove(&edge) {
            let (next, turn) = follow(squares, edge);
            if turn != 0 {
                let (x, y) = point(corner(edge, turn));
                _ = write!(path, "{}{x} {y}", std::mem::replace(&mut command, 'L'));
            }
            (edge, right_turns) = (next, right_turns + turn);
        }
        path.push('Z');
        // A hole is gone round the other way.
        islands.extend((right_turns > 0).then(|| point((start.0.0 as f64, start.0.1 as f64))));
    }
    if islands.len() > 1 {
        let line = Vec::from_iter(islands.iter().map(|(x, y)| format!("{x} {y}"))).join("L");
        canvas.add(&format!(r#"<path d="M{line}" fill="none" stroke="{INK}" stroke-width="2"/>"#));
    }
    canvas.add(&format!(r#"<path d="{path}" {style}/>"#));
    point(label_place(squares))
}

fn plus(a: Square, b: Square) -> Square {
    (a.0 + b.0, a.1 + b.1)
}

fn left_of((x, y): Square) -> Square {
    (y, -x)
}

/// The next edge, and 1 for a right turn, -1 for a left one, or 0.
fn follow(squares: &BTreeSet<Square>, (square, way): Edge) -> (Edge, i64) {
    let ahead = plus(square, way);
    let beyond = plus(ahead, left_of(way));
    match (squares.contains(&ahead), squares.contains(&beyond)) {
        (false, _) => ((square, (-way.1, way.0)), 1),
        (true, true) => ((beyond, left_of(way)), -1),
        (true, false) => ((ahead, way), 0),
    }
}

/// Where the outline turns at the end of an edge, in squares.
fn corner((square, way): Edge, turn: i64) -> Point {
    const INSET: f64 = 0.075;
    let (out, along) = (0.5 - INSET, 0.5 - turn as f64 * INSET);
    let place = |at: i64, left: i64, way: i64| at as f64 + out * left as f64 + along * way as f64;
    (place(square.0, left_of(way).0, way.0), place(square.1, left_of(way).1, way.1))
}

/// The centre of the squares if it is well inside them, or else the square that is nearest to it.
fn label_place(squares: &BTreeSet<Square>) -> Point {
    let points = || squares.iter().map(|&(x, y)| (x as f64, y as f64));
    let sum = points().fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
    let (x, y) = (sum.0 / squares.len() as f64, sum.1 / squares.len() as f64);
    let column_is_inside =
        |x: f64| [y.floor(), y.ceil()].iter().all(|&y| squares.contains(&(x as i64, y as i64)));
    if column_is_inside(x.floor()) && column_is_inside(x.ceil()) {
        return (x, y);
    }
    let distance = |point: &Point| (point.0 - x).hypot(point.1 - y);
    points().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or((x, y))
}
