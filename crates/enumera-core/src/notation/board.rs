//! A board as FEN writes it: ranks from the top down with `/` between, and a number for each run
//! of vacant squares. A hole in a grid counts as vacant, and a graph is one rank in cell order.
//! Levels follow one another from the first up, with `//` between.

use super::small_board::{HOLE, ShortBoard};
use super::spelling::Spelling;
use super::{push_number, unreadable};
use crate::{Error, Result, Schema};

pub(super) struct Board {
    files: usize,
    ranks: usize,
    levels: usize,
    /// The cell on each square, in the order of writing.
    squares: Vec<u32>,
    small: Option<ShortBoard>,
}

impl Board {
    pub fn new(schema: &Schema, spelling: &Spelling) -> Option<Board> {
        let (files, squares): (usize, Vec<u32>) = match &schema.grid {
            Some(grid) => {
                let levels = grid.cell_at.chunks(grid.files * grid.ranks);
                let squares = levels.flat_map(|level| level.rchunks(grid.files)).flatten();
                (grid.files, squares.map(|cell| cell.map_or(HOLE, |cell| cell as u32)).collect())
            }
            None if schema.cells.is_empty() => return None,
            None => (schema.cells.len(), (0..schema.cells.len() as u32).collect()),
        };
        let levels = schema.grid.as_ref().map_or(1, |grid| grid.levels);
        let is_plain = levels == 1 && !schema.has_shapes();
        let small = is_plain.then(|| ShortBoard::new(files, &squares, spelling)).flatten();
        Some(Board { files, ranks: squares.len() / files / levels, levels, squares, small })
    }

    /// What stands before a rank other than the first, counting through all levels.
    fn mark_before(&self, rank: usize) -> &'static str {
        if rank.is_multiple_of(self.ranks) { "//" } else { "/" }
    }

    pub fn write(&self, spelling: &Spelling, row: &[i64], out: &mut String) {
        if let Some(small) = &self.small {
            return small.write(row, out);
        }
        self.write_with(spelling, row, out, |_, _| {});
    }

    /// `after` may add to the piece on a cell.
    pub fn write_with(
        &self,
        spelling: &Spelling,
        row: &[i64],
        out: &mut String,
        after: impl Fn(usize, &mut String),
    ) {
        for (number, rank) in self.squares.chunks_exact(self.files).enumerate() {
            if number > 0 {
                out.push_str(self.mark_before(number));
            }
            let mut vacant = 0;
            for &cell in rank {
                match row.get(cell as usize) {
                    None | Some(0) => vacant += 1,
                    Some(&value) => {
                        if vacant > 0 {
                            push_number(out, vacant);
                            vacant = 0;
                        }
                        spelling.push(value as usize - 1, out);
                        after(cell as usize, out);
                    }
                }
            }
            if vacant > 0 {
                push_number(out, vacant);
            }
        }
    }

    /// Reads the ranks that `text` starts with, and returns what follows them.
    pub fn read<'a>(&self, spelling: &Spelling, text: &'a str, row: &mut [i64]) -> Result<&'a str> {
        if let Some(length) = self.small.as_ref().and_then(|it| it.read(text.as_bytes(), row)) {
            return Ok(&text[length..]);
        }
        self.read_with(spelling, text, row, |_, _, _| 0)
    }

    /// `after` is given a cell, its piece and the text that follows, and says how many bytes of
    /// that belong to the piece.
    pub fn read_with<'a>(
        &self,
        spelling: &Spelling,
        text: &'a str,
        row: &mut [i64],
        mut after: impl FnMut(Option<usize>, usize, &str) -> usize,
    ) -> Result<&'a str> {
        let mut at = 0;
        for above in 0..self.ranks * self.levels {
            if above > 0 {
                let (mark, rest) = (self.mark_before(above), &text[at..]);
                if !rest.starts_with(mark)
                    || self.levels > 1 && mark == "/" && rest.starts_with("//")
                {
                    return Err(self.wrong_height(above, text));
                }
                at += mark.len();
            }
            let files = self.read_rank(spelling, text, &mut at, above, row, &mut after)?;
            if files != self.files {
                return Err(self.wrong_width(above, files));
            }
        }
        if self.levels > 1 && text[at..].starts_with('/') {
            return Err(self.wrong_height(0, text));
        }
        Ok(&text[at..])
    }

    /// Returns how many squares the text has in this rank, which may be too few or too many.
    #[inline]
    fn read_rank(
        &self,
        spelling: &Spelling,
        text: &str,
        at: &mut usize,
        above: usize,
        row: &mut [i64],
        after: &mut impl FnMut(Option<usize>, usize, &str) -> usize,
    ) -> Result<usize> {
        let bytes = text.as_bytes();
        let squares = &self.squares[above * self.files..][..self.files];
        let mut file = 0_usize;
        loop {
            match bytes.get(*at) {
                Some(b'1'..=b'9') => {
                    let mut vacant = 0_usize;
                    while let Some(digit @ b'0'..=b'9') = bytes.get(*at) {
                        vacant =
                            vacant.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
                        *at += 1;
                    }
                    file = file.saturating_add(vacant);
                    continue;
                }
                None | Some(b'/' | b'[' | b' ') => return Ok(file),
                // Variant engines write a square that is walled off in this way.
                Some(b'*') if squares.get(file) == Some(&HOLE) => *at += 1,
                Some(byte)
                    if !byte.is_ascii_graphic() && text[*at..].starts_with(char::is_whitespace) =>
                {
                    return Ok(file);
                }
                Some(_) => {
                    let piece = spelling.take(text, at)?;
                    match squares.get(file) {
                        Some(&HOLE) => return Err(on_a_hole(file + 1, &self.rank_name(above))),
                        Some(&cell) => row[cell as usize] = piece as i64 + 1,
                        None => {}
                    }
                    *at += after(squares.get(file).map(|&cell| cell as usize), piece, &text[*at..]);
                }
            }
            file = file.saturating_add(1);
        }
    }

    /// The rank that is written after so many others.
    fn rank_name(&self, above: usize) -> String {
        let rank = self.ranks - above % self.ranks;
        match self.levels {
            1 => format!("rank {rank}"),
            _ => format!("rank {rank} of level {}", above / self.ranks + 1),
        }
    }

    #[cold]
    fn wrong_height(&self, found: usize, text: &str) -> Error {
        let Board { ranks, levels, .. } = *self;
        if levels == 1 {
            return unreadable(format!(
                "the board has {ranks} ranks, but the position gives {found}"
            ));
        }
        let board = text.split_whitespace().next().unwrap_or(text);
        let heights = Vec::from_iter(board.split("//").map(|level| level.split('/').count()));
        unreadable(match heights.iter().position(|&height| height != ranks) {
            Some(level) if heights.len() == levels => format!(
                "level {} has {ranks} ranks, but the position gives {}",
                level + 1,
                heights[level]
            ),
            _ => format!(
                "the board has {levels} levels with `//` between, but the position gives {}",
                heights.len()
            ),
        })
    }

    #[cold]
    fn wrong_width(&self, above: usize, found: usize) -> Error {
        let is_whole = self.ranks * self.levels == 1;
        let part = if is_whole { "the board".to_owned() } else { self.rank_name(above) };
        let found = if found == usize::MAX { "far more".to_owned() } else { found.to_string() };
        unreadable(format!("{part} has {} squares, but the position gives {found}", self.files))
    }
}

#[cold]
fn on_a_hole(file: usize, rank: &str) -> Error {
    let message = format!("a piece is on file {file} of {rank}, which `board.keep` leaves out");
    unreadable(message).blaming("board.keep")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::grid::Grid;
    use crate::model::schema::DeclaredPiece;

    /// Four pieces on these cells of a board of two files and two ranks.
    fn schema(coordinates: Vec<(usize, usize)>) -> Schema {
        let piece = |symbol: &str| DeclaredPiece {
            name: symbol.into(),
            kind: symbol.into(),
            owner: None,
            symbol: Some(symbol.into()),
            card: None,
            promoted_from: None,
            part: None,
        };
        let cell_at = |at: usize| coordinates.iter().position(|&own| own == (at % 2, at / 2));
        let grid = Grid {
            files: 2,
            ranks: 2,
            levels: 1,
            has_levels: false,
            is_hex: Default::default(),
            level_of: vec![0; coordinates.len()],
            cell_at: (0..4).map(cell_at).collect(),
            coordinates,
        };
        Schema {
            cells: grid.coordinates.iter().map(|cell| format!("{cell:?}")).collect(),
            grid: Some(grid),
            pieces: ["A", "+A", "A~", "+b~"].map(piece).into(),
            ..Schema::default()
        }
    }

    /// Every text of up to six characters, on boards with and without a hole.
    #[test]
    fn the_fast_path_agrees_with_the_general_code() {
        const ALPHABET: &[u8] = b"12/Ab+~ ";
        for cells in [vec![(0, 0), (1, 0), (0, 1), (1, 1)], vec![(0, 0), (1, 0), (1, 1)]] {
            let schema = &schema(cells);
            let spelling = Spelling::new(schema);
            let general = Board { small: None, ..Board::new(schema, &spelling).unwrap() };
            let small = ShortBoard::new(2, &general.squares, &spelling).unwrap();
            let mut accepted = 0;
            for number in 0..ALPHABET.len().pow(6) {
                let character =
                    |place| ALPHABET[number / ALPHABET.len().pow(place) % ALPHABET.len()];
                let text: String = (0..6).map(character).map(char::from).collect();
                let width = schema.width();
                let (mut row, mut expected) = (vec![0; width], vec![0; width]);
                let Some(length) = small.read(text.as_bytes(), &mut row) else { continue };
                assert_eq!(general.read(&spelling, &text, &mut expected), Ok(&text[length..]));
                assert_eq!(row, expected, "{text}");
                let (mut fast, mut slow) = (String::new(), String::new());
                small.write(&row, &mut fast);
                general.write(&spelling, &row, &mut slow);
                assert_eq!((fast.as_str(), slow.as_str()), (&text[..length], &text[..length]));
                accepted += 1;
            }
            assert!(accepted > 100);
        }
    }
}
