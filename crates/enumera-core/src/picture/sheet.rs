//! The SVG document: for each model in turn, its panels in even rows and a legend under them.

use super::canvas::{Canvas, INK};
use super::panel::Painter;
use crate::Position;

pub(super) const MARGIN: f64 = 16.0;
const GAP: f64 = 28.0;
const PADDING: f64 = 8.0;
const FRAME: &str = r##"rx="8" fill="#f5f6f7" stroke="#d5d9dd""##;
/// The width over the height that a sheet aims at.
const ASPECT: f64 = 1.8;

pub(super) fn draw(positions: &[Position]) -> String {
    let is_hex = |it: &Position| it.schema.grid.as_ref().map(|grid| *grid.is_hex);
    let models = positions.chunk_by(|a, b| {
        a.schema == b.schema && *a.schema.colors == *b.schema.colors && is_hex(a) == is_hex(b)
    });
    document(&Canvas::stack(models.map(section), GAP))
}

pub(super) fn document(content: &Canvas) -> String {
    let [width, height] = [content.width, content.height].map(|it| (it + 2.0 * MARGIN).ceil());
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">
<rect width="{width}" height="{height}" fill="#ffffff"/>
<g transform="translate({MARGIN} {MARGIN})" font-family="Helvetica,Arial,'DejaVu Sans',sans-serif" fill="{INK}" text-anchor="middle">
{}</g>
</svg>
"##,
        content.elements
    )
}

/// Positions of one model, at least one.
fn section(positions: &[Position]) -> Canvas {
    let painter = Painter::new(&positions[0].schema);
    let panels: Vec<Canvas> = positions.iter().map(|position| painter.panel(position)).collect();
    let across = panels.iter().map(|panel| panel.width).fold(0.0, f64::max) + GAP;
    let down = panels.iter().map(|panel| panel.height).fold(0.0, f64::max) + GAP;
    let columns = columns(panels.len(), across, down);
    // Without a board, nothing else shows where one position ends.
    let is_framed = positions.len() > 1 && positions[0].schema.cells.is_empty();

    let mut table = Canvas::new(columns as f64 * across - GAP, 0.0);
    let mut top = 0.0;
    for row in panels.chunks(columns) {
        let height = row.iter().map(|panel| panel.height).fold(0.0, f64::max);
        for (column, panel) in row.iter().enumerate() {
            let left = column as f64 * across;
            if is_framed {
                let size = (across - GAP + 2.0 * PADDING, height + 2.0 * PADDING);
                table.rectangle((left - PADDING, top - PADDING), size, FRAME);
            }
            table.place((left, top), panel);
        }
        top = table.height + GAP;
    }
    let legend = painter.legend(positions, table.width);
    Canvas::stack([table, legend], 14.0)
}

/// The number of columns that comes nearest to `ASPECT` with the fewest gaps in the last row.
fn columns(panels: usize, across: f64, down: f64) -> usize {
    let badness = |&columns: &usize| {
        let rows = panels.div_ceil(columns);
        let aspect = (columns as f64 * across) / (rows as f64 * down);
        (aspect / ASPECT).ln().abs() + 4.0 * (rows * columns - panels) as f64 / panels as f64
    };
    (1..=panels).min_by(|a, b| badness(a).total_cmp(&badness(b))).unwrap_or(1)
}
