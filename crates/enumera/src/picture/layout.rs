//! Where the cells go. A graph whose cells are all named like squares (`a7`, `d7`) is laid out as
//! the grid that those names suggest.

use crate::Schema;

/// Larger coordinates in a graph's names are taken for something other than squares.
const LARGEST_IMPLIED_GRID: usize = 26;

pub(super) struct Squares {
    pub files: usize,
    pub ranks: usize,
    /// The file and rank of each cell, from 0.
    pub coordinates: Vec<(usize, usize)>,
}

impl Squares {
    pub fn new(schema: &Schema) -> Option<Squares> {
        if let Some(grid) = &schema.grid {
            let coordinates = grid.coordinates.clone();
            return Some(Squares { files: grid.files, ranks: grid.ranks, coordinates });
        }
        let coordinates: Vec<_> = schema.cells().map(square_named).collect::<Option<_>>()?;
        let files = coordinates.iter().map(|&(file, _)| file + 1).max()?;
        let ranks = coordinates.iter().map(|&(_, rank)| rank + 1).max()?;
        // Names such as `v1`, `v2`, `v3` are a numbering.
        let has_origin = coordinates.iter().any(|&(file, _)| file == 0) && files > 1 && ranks > 1;
        has_origin.then_some(Squares { files, ranks, coordinates })
    }
}

fn square_named(name: &str) -> Option<(usize, usize)> {
    let [file @ b'a'..=b'z', b'1'..=b'9', ..] = name.as_bytes() else { return None };
    let rank = name[1..].parse().ok().filter(|&rank: &usize| rank <= LARGEST_IMPLIED_GRID)?;
    Some((usize::from(file - b'a'), rank - 1))
}

/// `a` to `z`, then `aa`.
pub(super) fn file_name(file: usize) -> String {
    let last = char::from(b'a' + (file % 26) as u8);
    match file / 26 {
        0 => last.to_string(),
        more => format!("{}{last}", file_name(more - 1)),
    }
}
