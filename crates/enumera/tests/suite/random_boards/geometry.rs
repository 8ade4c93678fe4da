//! A random grid, with its geometry worked out from the manual's definitions.

use crate::random_model::Rng;

/// A bit for each cell.
pub type Cells = u64;
type Point = [i64; 3];
type Map<'a> = &'a dyn Fn(Point) -> Point;

pub fn each(cells: Cells) -> impl Iterator<Item = usize> + Clone {
    (0..64).filter(move |cell| cells >> cell & 1 == 1)
}

pub fn mask(cells: impl IntoIterator<Item = usize>) -> Cells {
    cells.into_iter().fold(0, |set, cell| set | 1 << cell)
}

/// Which cells are neighbours.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Beside,
    Around,
    /// Two files apart, or one rank.
    Strides,
}

pub struct Board {
    pub toml: String,
    pub is_hex: bool,
    pub has_levels: bool,
    size: Point,
    /// From 1, in cell order.
    pub points: Vec<Point>,
}

impl Board {
    pub fn random(rng: &mut Rng, is_hex: bool) -> Board {
        let has_levels = rng.percent(30);
        let levels = if has_levels { rng.pick(&[1, 2, 2, 2, 3]) } else { 1 };
        let side =
            (is_hex && rng.percent(40)).then(|| if levels > 1 { 2 } else { rng.between(2, 3) });
        let files = side.map_or(rng.between(2, 5 - levels.min(2)), |side| 2 * side - 1);
        let ranks = if side.is_some() || rng.percent(55) { files } else { rng.between(1, 4) };
        let mut toml = match side {
            Some(side) => format!("[board]\nhexagon = {side}\n"),
            None if is_hex => format!("[board]\ngrid = 'hex'\nfiles = {files}\nranks = {ranks}\n"),
            None => format!("[board]\nfiles = {files}\nranks = {ranks}\n"),
        };
        toml.extend(has_levels.then(|| format!("levels = {levels}\n")));
        let point = |n: i64| [n % files + 1, n / files % ranks + 1, n / files / ranks + 1];
        let mut points = Vec::from_iter((0..files * ranks * levels).map(point));
        points.retain(|[x, y, _]| side.is_none_or(|side| (x - y).abs() < side));
        let mut board = Board { toml, is_hex, has_levels, size: [files, ranks, levels], points };
        if board.points.len() > 2 * levels as usize && rng.percent(20) {
            let (cell, is_whole_stack) = (rng.below(board.points.len()), rng.percent(50));
            let (name, hole) = (board.name(cell), board.points[cell]);
            let name = if is_whole_stack { &name[..2] } else { &name };
            board.toml += &format!("keep = 'board - {name}'\n");
            board.points.retain(|it| it[..2] != hole[..2] || !is_whole_stack && it[2] != hole[2]);
        }
        board
    }

    pub fn name(&self, cell: usize) -> String {
        let [x, y, z] = self.points[cell];
        let level = if self.has_levels { format!("_{z}") } else { String::new() };
        format!("{}{y}{level}", char::from(b'a' + x as u8 - 1))
    }

    pub fn listed(&self, cells: Cells) -> String {
        let names = Vec::from_iter(each(cells).map(|cell| self.name(cell)));
        if cells == 0 { "(board - board)".into() } else { format!("({})", names.join(" | ")) }
    }

    pub fn at(&self, point: Point) -> Option<usize> {
        self.points.iter().position(|&other| other == point)
    }

    pub fn those(&self, is_wanted: impl Fn(Point) -> bool) -> Cells {
        mask((0..self.points.len()).filter(|&cell| is_wanted(self.points[cell])))
    }

    pub fn shifted(&self, cells: Cells, by: Point) -> Cells {
        mask(
            each(cells).filter_map(|cell| self.at([0, 1, 2].map(|n| self.points[cell][n] + by[n]))),
        )
    }

    fn is_step(&self, [x, y, z]: Point, reach: Reach) -> bool {
        let (sum, most) = (x.abs() + y.abs() + z.abs(), x.abs().max(y.abs()).max(z.abs()));
        match reach {
            Reach::Strides => z == 0 && [(2, 0), (0, 1)].contains(&(x.abs(), y.abs())),
            _ if self.is_hex => sum == 1 || most == 1 && x == y && z == 0,
            Reach::Beside => sum == 1,
            Reach::Around => most == 1,
        }
    }

    pub fn near(&self, cells: Cells, reach: Reach) -> Cells {
        let from = |cell: usize, to: Point| [0, 1, 2].map(|n| to[n] - self.points[cell][n]);
        self.those(|to| each(cells).any(|cell| self.is_step(from(cell, to), reach)))
    }

    pub fn lines(&self, length: i64) -> Vec<Cells> {
        let steps = (0..27).map(|n| [n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1]);
        let mut lines = Vec::new();
        for step in steps.filter(|&step| self.is_step(step, Reach::Around)) {
            for start in &self.points {
                let line = (0..length).map(|k| self.at([0, 1, 2].map(|n| start[n] + k * step[n])));
                lines.extend(line.collect::<Option<Vec<_>>>().map(mask));
            }
        }
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    /// An expression for some cells, and those cells.
    pub fn region(&self, rng: &mut Rng) -> (String, Cells) {
        let cell = rng.below(self.points.len());
        let (name, [x, y, z]) = (self.name(cell), self.points[cell]);
        match rng.below(if self.has_levels { 13 } else { 8 }) {
            0 => ("board".into(), self.those(|_| true)),
            1 => (format!("rank({y})"), self.those(|it| it[1] == y)),
            2 => (format!("file({x})"), self.those(|it| it[0] == x)),
            3 => (format!("beside({name})"), self.near(1 << cell, Reach::Beside)),
            4 => (format!("around({name})"), self.near(1 << cell, Reach::Around)),
            5 => ("dark".into(), self.those(|it| (it[0] + it[1]) % 2 == 0)),
            6 => (format!("cell({x}, {y})"), self.those(|it| it[..2] == [x, y])),
            7 => ("shift(board, 1, 1)".into(), self.shifted(self.those(|_| true), [1, 1, 0])),
            8 => (format!("level({z})"), self.those(|it| it[2] == z)),
            9 => (format!("cell({x}, {y}, {z})"), 1 << cell),
            10 => (name[..2].into(), self.those(|it| it[..2] == [x, y])),
            11 => {
                ("union(c for c in board if z(c) == x(c))".into(), self.those(|it| it[2] == it[0]))
            }
            _ => {
                let moved = self.shifted(self.those(|it| it[1] == y), [1, 0, -1]);
                (format!("shift(rank({y}), 1, 0, -1)"), moved)
            }
        }
    }

    /// The values of `board` in a symmetry that map the cells onto themselves, with their images.
    pub fn maps(&self) -> Vec<(String, Vec<usize>)> {
        let [files, ranks, levels] = self.size;
        let overturn = format!("lambda x, y, z: [x, y, {} - z]", levels + 1);
        let maps: [(&str, bool, Map<'_>); 9] = [
            ("mirror", !self.is_hex, &|[x, y, z]| [files + 1 - x, y, z]),
            ("flip", !self.is_hex, &|[x, y, z]| [x, ranks + 1 - y, z]),
            ("rotate90", !self.is_hex, &|[x, y, z]| [y, files + 1 - x, z]),
            ("rotate180", true, &|[x, y, z]| [files + 1 - x, ranks + 1 - y, z]),
            ("transpose", true, &|[x, y, z]| [y, x, z]),
            ("shift_files", files == 3, &|[x, y, z]| [x % files + 1, y, z]),
            ("rotate60", self.is_hex, &|[x, y, z]| [x - y + (files + 1) / 2, x, z]),
            (&overturn, self.has_levels, &|[x, y, z]| [x, y, levels + 1 - z]),
            ("lambda x, y, z: [y, z, x]", self.has_levels, &|[x, y, z]| [y, z, x]),
        ];
        let with_images = maps.into_iter().filter(|map| map.1).filter_map(|(name, _, map)| {
            let images = self.points.iter().map(|&point| self.at(map(point)));
            Some((name.to_owned(), images.collect::<Option<_>>()?))
        });
        with_images.collect()
    }
}
