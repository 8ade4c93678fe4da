//! A board of files and ranks, of squares or hexagons, on one level or several.

use super::cosmetic::Cosmetic;

/// So many files, ranks and levels.
pub type Offset = [i64; 3];

/// One of each two opposite directions: along the files and ranks, then across them.
const FLAT: [Offset; 4] = [[1, 0, 0], [0, 1, 0], [1, 1, 0], [-1, 1, 0]];
const UP: Offset = [0, 0, 1];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub files: usize,
    pub ranks: usize,
    /// 1 without `levels`.
    pub levels: usize,
    /// Whether the board has the key `levels`, even if that is 1.
    pub has_levels: bool,
    /// This shapes only the terms and moves that a model expands to, and pictures.
    pub is_hex: Cosmetic<bool>,
    /// The file and rank of each cell, from 0.
    pub coordinates: Vec<(usize, usize)>,
    /// The level of each cell, from 0.
    pub level_of: Vec<usize>,
    /// The cell at `(level * ranks + rank) * files + file`, if it was kept.
    pub cell_at: Vec<Option<usize>>,
}

impl Grid {
    /// The file, rank and level of a cell, from 0.
    pub fn point(&self, cell: usize) -> [i64; 3] {
        let (file, rank) = self.coordinates[cell];
        [file, rank, self.level_of[cell]].map(|coordinate| coordinate as i64)
    }

    /// The cell on a file, rank and level, from 0, if the board has one there.
    pub fn cell(&self, [file, rank, level]: [i64; 3]) -> Option<usize> {
        let file = usize::try_from(file).ok().filter(|&file| file < self.files)?;
        let rank = usize::try_from(rank).ok().filter(|&rank| rank < self.ranks)?;
        let level = usize::try_from(level).ok().filter(|&level| level < self.levels)?;
        self.cell_at[(level * self.ranks + rank) * self.files + file]
    }

    /// The cell at an offset, if the board has one there.
    pub fn shift(&self, from: usize, by: Offset) -> Option<usize> {
        let point = self.point(from);
        self.cell([0, 1, 2].map(|axis| point[axis].saturating_add(by[axis])))
    }

    /// The cell so many files and ranks away on the same level, if the board has one there.
    pub fn step(&self, from: usize, (files, ranks): (i64, i64)) -> Option<usize> {
        self.shift(from, [files, ranks, 0])
    }

    /// One of each two opposite steps to the cells `around` a cell, or else `beside` it.
    pub fn directions(&self, around: bool) -> impl Iterator<Item = Offset> + Clone + use<> {
        let flat = match (*self.is_hex, around) {
            (true, _) => &FLAT[..3],
            (false, true) => &FLAT[..],
            (false, false) => &FLAT[..2],
        };
        let slanting = if self.has_levels && around && !*self.is_hex { flat } else { &[] };
        let slanting = slanting.iter().flat_map(|&[x, y, _]| [[x, y, 1], [-x, -y, 1]]);
        flat.iter().copied().chain(self.has_levels.then_some(UP)).chain(slanting)
    }

    /// The cells `around` a cell, or else `beside` it, each once and in no special order.
    pub fn neighbours(&self, cell: usize, around: bool) -> impl Iterator<Item = usize> {
        let steps = self.directions(around).flat_map(|step| [step, step.map(|along| -along)]);
        steps.filter_map(move |step| self.shift(cell, step))
    }
}

/// A file's name: `a` to `z`, then `aa`.
pub fn file_letters(file: usize) -> String {
    let mut letters = if file < 26 { String::new() } else { file_letters(file / 26 - 1) };
    letters.push(char::from(b'a' + (file % 26) as u8));
    letters
}
