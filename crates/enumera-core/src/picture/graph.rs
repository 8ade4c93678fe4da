//! Places the cells of a graph so that distances on the page are near those along its edges.
//!
//! This is stress majorization: starting from a ring, each cell moves in turn to the weighted mean
//! of where the others would have it. Where that leaves cells on top of each other, the ring stays.

use std::collections::VecDeque;
use std::f64::consts::TAU;

pub(super) type Point = (f64, f64);

const ROUNDS: usize = 120;
/// Cells closer than this many edges' lengths are too close to draw apart.
const CROWDED: f64 = 0.3;

/// A point for each cell, none negative, and no two less than 1 apart.
pub(super) fn place(cells: usize, edges: &[(usize, usize)]) -> Vec<Point> {
    if edges.is_empty() {
        let columns = cells.isqrt().max(8);
        return (0..cells).map(|cell| ((cell % columns) as f64, (cell / columns) as f64)).collect();
    }
    let angle = |cell: usize| TAU * cell as f64 / cells as f64;
    let ring: Vec<Point> = (0..cells).map(|cell| (angle(cell).sin(), -angle(cell).cos())).collect();
    let relaxed = relax(ring.clone(), &hops(cells, edges));
    let points = if closest(&relaxed) < CROWDED { ring } else { relaxed };

    let scale = closest(&points).min(1.0);
    let left = points.iter().map(|point| point.0).fold(f64::INFINITY, f64::min);
    let top = points.iter().map(|point| point.1).fold(f64::INFINITY, f64::min);
    points.iter().map(|(x, y)| ((x - left) / scale, (y - top) / scale)).collect()
}

/// The number of edges between each two cells. Separate parts count as fairly far.
fn hops(cells: usize, edges: &[(usize, usize)]) -> Vec<Vec<f64>> {
    let mut neighbours = vec![Vec::new(); cells];
    for &(a, b) in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let from = |start: usize| {
        let mut hops = vec![None; cells];
        let mut queue = VecDeque::from([(start, 0_u32)]);
        hops[start] = Some(0);
        while let Some((cell, distance)) = queue.pop_front() {
            for &next in &neighbours[cell] {
                if hops[next].is_none() {
                    hops[next] = Some(distance + 1);
                    queue.push_back((next, distance + 1));
                }
            }
        }
        hops
    };
    let table: Vec<Vec<Option<u32>>> = (0..cells).map(from).collect();
    let apart = table.iter().flatten().flatten().max().map_or(1, |farthest| farthest / 2 + 1);
    table.iter().map(|row| row.iter().map(|it| f64::from(it.unwrap_or(apart))).collect()).collect()
}

fn relax(mut points: Vec<Point>, hops: &[Vec<f64>]) -> Vec<Point> {
    for cell in (0..points.len()).cycle().take(ROUNDS * points.len()) {
        let (x, y) = points[cell];
        let (mut sum_x, mut sum_y, mut weights) = (0.0, 0.0, 0.0);
        for (&other, &wanted) in points.iter().zip(&hops[cell]).filter(|&(_, &it)| it > 0.0) {
            let stretch = wanted / distance((x, y), other).max(1e-9);
            let weight = 1.0 / (wanted * wanted);
            sum_x += weight * (other.0 + stretch * (x - other.0));
            sum_y += weight * (other.1 + stretch * (y - other.1));
            weights += weight;
        }
        if weights > 0.0 {
            points[cell] = (sum_x / weights, sum_y / weights);
        }
    }
    points
}

fn distance(a: Point, b: Point) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

fn closest(points: &[Point]) -> f64 {
    let to_earlier = |(at, &a): (usize, &Point)| points[..at].iter().map(move |&b| distance(a, b));
    points.iter().enumerate().flat_map(to_earlier).fold(f64::INFINITY, f64::min)
}
