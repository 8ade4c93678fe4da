//! Where the cells go. A graph whose cells are all named like squares (`a7`, `d7`) is laid out as
//! the grid that those names suggest.

use crate::Schema;

/// Larger coordinates in a graph's names are taken for something other than squares.
const LARGEST_IMPLIED_GRID: usize = 26;

/// One level of a grid.
pub(super) struct Squares {
    pub files: usize,
    pub ranks: usize,
    pub is_hex: bool,
    /// `level 2`, on a board with levels.
    pub title: Option<String>,
    /// Each cell with its file and rank, from 0.
    pub cells: Vec<(usize, (usize, usize))>,
}

impl Squares {
    /// The levels that have cells, from the first up. There is none if the cells are not a grid.
    pub fn levels(schema: &Schema) -> Vec<Squares> {
        let Some(grid) = &schema.grid else { return Vec::from_iter(Squares::implied(schema)) };
        let cells = Vec::from_iter(grid.coordinates.iter().copied().enumerate());
        let level = |cells: &[(usize, (usize, usize))]| Squares {
            files: grid.files,
            ranks: grid.ranks,
            is_hex: *grid.is_hex,
            title: grid.has_levels.then(|| format!("level {}", grid.level_of[cells[0].0] + 1)),
            cells: cells.to_vec(),
        };
        cells.chunk_by(|a, b| grid.level_of[a.0] == grid.level_of[b.0]).map(level).collect()
    }

    fn implied(schema: &Schema) -> Option<Squares> {
        let coordinates: Vec<_> = schema.cells().map(square_named).collect::<Option<_>>()?;
        let files = coordinates.iter().map(|&(file, _)| file + 1).max()?;
        let ranks = coordinates.iter().map(|&(_, rank)| rank + 1).max()?;
        // Names such as `v1`, `v2`, `v3` are a numbering.
        let has_origin = coordinates.iter().any(|&(file, _)| file == 0) && files > 1 && ranks > 1;
        let cells = Vec::from_iter(coordinates.into_iter().enumerate());
        has_origin.then_some(Squares { files, ranks, is_hex: false, title: None, cells })
    }

    /// How far right a file and rank are, in halves of a cell. Each rank of hexagons lies half a
    /// cell left of the one below, so that a cell touches the one a file and a rank on.
    pub fn halves(&self, file: i64, rank: i64) -> i64 {
        2 * file - if self.is_hex { rank } else { 0 }
    }

    /// The [`halves`](Self::halves) of the left edge.
    pub fn leftmost(&self) -> i64 {
        let cells = self.cells.iter().map(|&(_, (x, y))| self.halves(x as i64, y as i64));
        cells.min().filter(|_| self.is_hex).unwrap_or(0)
    }
}

fn square_named(name: &str) -> Option<(usize, usize)> {
    let [file @ b'a'..=b'z', b'1'..=b'9', ..] = name.as_bytes() else { return None };
    let rank = name[1..].parse().ok().filter(|&rank: &usize| rank <= LARGEST_IMPLIED_GRID)?;
    Some((usize::from(file - b'a'), rank - 1))
}
