//! Random boards, each with the ways to name its regions and the maps that keep it.

use super::rng::Rng;
use super::{integer, quoted};

/// Bit `i` is place `i`: the cells, then the piles.
pub type Places = u128;

type Point = (i64, i64);

#[derive(Default)]
pub struct Board {
    pub toml: String,
    pub cells: Vec<String>,
    pub is_grid: bool,
    pub has_neighbours: bool,
    /// Expressions for sets of cells, with what they should mean.
    pub regions: Vec<(String, Places)>,
    /// Expressions for lists of such sets.
    pub lists: Vec<(String, Vec<Places>)>,
    pub maps: Vec<BoardMap>,
}

#[derive(Clone)]
pub struct BoardMap {
    /// The value of the `board` key, or `None` for a map that must be written as cycles.
    pub key: Option<String>,
    pub cells: Vec<usize>,
    /// Neighbours stay neighbours.
    pub is_rigid: bool,
}

pub fn members(places: Places) -> impl Iterator<Item = usize> {
    (0..Places::BITS as usize).filter(move |place| places >> place & 1 == 1)
}

impl Board {
    pub fn all(&self) -> Places {
        (1 << self.cells.len()) - 1
    }

    /// A ring, perhaps with chords, an outer cell on each spoke or a hub, and perhaps without its
    /// edges.
    pub fn graph(rng: &mut Rng) -> Board {
        let has_outer_cells = rng.percent(30);
        let ring = rng.between(3, if has_outer_cells { 4 } else { 7 }) as usize;
        let rim = if has_outer_cells { 2 * ring } else { ring };
        let mut cells: Vec<String> = (0..rim).map(|i| format!("spot{i}")).collect();
        let mut edges: Vec<_> = (0..ring).map(|i| (i, (i + 1) % ring)).collect();
        edges.extend((ring..rim).map(|i| (i - ring, i)));
        if ring > 4 && rng.percent(25) {
            edges.extend((0..ring).map(|i| (i, (i + 2) % ring)));
        }
        if rng.percent(40) {
            cells.push("hub".into());
            edges.extend((0..ring).map(|i| (rim, i)));
        }
        // With the spots out of order, a sweep along the edges differs most from cell order.
        let mut cell_of: Vec<_> = (0..cells.len()).collect();
        if rng.percent(50) {
            let shuffled = rng.some(&cell_of[..rim], rim);
            cell_of[..rim].copy_from_slice(&shuffled);
        }
        edges.iter_mut().for_each(|(a, b)| (*a, *b) = (cell_of[*a], cell_of[*b]));
        let toml = format!("[board]\ncells = {}\n", quoted(&cells));
        let mut board = Board { toml, cells, has_neighbours: rng.percent(75), ..Board::default() };
        board.regions.push(("board".into(), board.all()));
        for _ in 0..3 {
            let some = 1 + rng.below(board.all() as usize) as Places;
            let names: Vec<_> = members(some).map(|cell| board.cells[cell].as_str()).collect();
            board.regions.push((format!("({})", names.join(" | ")), some));
        }
        if board.has_neighbours {
            let pair = |&(a, b): &(usize, usize)| quoted(&[&board.cells[a], &board.cells[b]]);
            let pairs: Vec<_> = edges.iter().map(pair).collect();
            board.toml += &format!("edges = [{}]\n", pairs.join(", "));
            let touching = edges.iter().filter(|&&(a, b)| a == 0 || b == 0);
            let beside = touching.fold(0, |set, (a, b)| set | 1 << (a + b));
            board.regions.push(("beside(spot0)".into(), beside));
        }
        for (factor, offset) in [(1, 1), (ring - 1, 0), (ring - 1, 1)] {
            let mut cells: Vec<_> = (0..board.cells.len()).collect();
            for spot in 0..rim {
                let image = spot / ring * ring + (factor * spot + offset) % ring;
                cells[cell_of[spot]] = cell_of[image];
            }
            board.maps.push(BoardMap { key: None, cells, is_rigid: true });
        }
        board
    }

    pub fn grid(rng: &mut Rng, (files, ranks): Point) -> Board {
        let mut toml = format!("[board]\nfiles = {}\n", integer(rng, files));
        if ranks > 1 || rng.percent(50) {
            toml += &format!("ranks = {}\n", integer(rng, ranks));
        }
        let mut points: Vec<Point> =
            (1..=ranks).flat_map(|y| (1..=files).map(move |x| (x, y))).collect();
        if points.len() >= 6 && rng.percent(25) {
            let (keep, kept) = keep(rng, (files, ranks));
            toml += &format!("keep = \"{keep}\"\n");
            points.retain(|&point| kept(point));
        }
        let grid = Grid { files, ranks, points };
        Board {
            toml,
            cells: grid.points.iter().map(|&point| name(point)).collect(),
            is_grid: true,
            has_neighbours: true,
            regions: grid.regions(rng),
            lists: grid.lists(),
            maps: grid.maps(),
        }
    }
}

fn letter(x: i64) -> char {
    (b'a' + x as u8 - 1) as char
}

fn name((x, y): Point) -> String {
    format!("{}{y}", letter(x))
}

fn keep(rng: &mut Rng, (files, ranks): Point) -> (String, Box<dyn Fn(Point) -> bool>) {
    match rng.below(4) {
        0 => ("board - a1".into(), Box::new(|point| point != (1, 1))),
        1 => ("dark".into(), Box::new(|(x, y)| (x + y) % 2 == 0)),
        2 => {
            let middle = ((files + 1) / 2, (ranks + 1) / 2);
            (format!("board - cell{middle:?}"), Box::new(move |point| point != middle))
        }
        _ => (
            format!(
                "union([c for c in board if x(c) not in [1, {files}] or y(c) not in [1, {ranks}]])"
            ),
            Box::new(move |(x, y)| ![1, files].contains(&x) || ![1, ranks].contains(&y)),
        ),
    }
}

struct Grid {
    files: i64,
    ranks: i64,
    /// The cells that were kept, in cell order.
    points: Vec<Point>,
}

impl Grid {
    fn cell(&self, point: Point) -> Option<usize> {
        self.points.iter().position(|&other| other == point)
    }

    fn select(&self, wanted: impl Fn(i64, i64) -> bool) -> Places {
        let chosen = self.points.iter().enumerate().filter(|&(_, &(x, y))| wanted(x, y));
        chosen.fold(0, |set, (cell, _)| set | 1 << cell)
    }

    fn regions(&self, rng: &mut Rng) -> Vec<(String, Places)> {
        let (a, b) = rng.pick(&self.points);
        let here = name((a, b));
        let (files, ranks) = (self.files, self.ranks);
        let mut regions = vec![
            ("board".into(), self.select(|_, _| true)),
            ("dark".into(), self.select(|x, y| (x + y) % 2 == 0)),
            ("light".into(), self.select(|x, y| (x + y) % 2 == 1)),
            (format!("rank({b})"), self.select(|_, y| y == b)),
            (format!("rank({b}, {ranks})"), self.select(|_, y| y >= b)),
            (format!("file('{}')", letter(a)), self.select(|x, _| x == a)),
            (format!("file(1, {a})"), self.select(|x, _| x <= a)),
            (format!("(board - file({files}))"), self.select(|x, _| x != files)),
            (format!("cell({a}, {b})"), self.select(|x, y| (x, y) == (a, b))),
            ("board[0]".into(), 1),
            (format!("beside({here})"), self.select(|x, y| (x - a).abs() + (y - b).abs() == 1)),
            (format!("around({here})"), self.select(|x, y| (x - a).abs().max((y - b).abs()) == 1)),
            ("shift(board, 1, 0)".into(), self.select(|x, y| self.cell((x - 1, y)).is_some())),
        ];
        regions.retain(|&(_, cells)| cells != 0);
        regions
    }

    fn lists(&self) -> Vec<(String, Vec<Places>)> {
        let level_sets = |level: fn(i64, i64) -> i64| -> Vec<Places> {
            let levels = -self.ranks..=self.files + self.ranks;
            levels.map(|n| self.select(|x, y| level(x, y) == n)).filter(|&set| set != 0).collect()
        };
        let (files, ranks) = (level_sets(|x, _| x), level_sets(|_, y| y));
        let mut lists = vec![
            ("files".into(), files.clone()),
            ("ranks".into(), ranks.clone()),
            ("(files + ranks)".into(), [files, ranks].concat()),
            ("diagonals".into(), [level_sets(|x, y| x + y), level_sets(|x, y| x - y)].concat()),
            ("lines(2)".into(), self.lines(2)),
            ("lines(3)".into(), self.lines(3)),
        ];
        lists.retain(|(_, sets)| (1..=40).contains(&sets.len()));
        lists
    }

    fn lines(&self, length: i64) -> Vec<Places> {
        let line = |(x, y): Point, (dx, dy): Point| {
            (0..length).try_fold(0, |set, i| Some(set | 1 << self.cell((x + i * dx, y + i * dy))?))
        };
        let from = |&start| [(1, 0), (0, 1), (1, 1), (1, -1)].map(|step| line(start, step));
        self.points.iter().flat_map(from).flatten().collect()
    }

    fn maps(&self) -> Vec<BoardMap> {
        let (files, ranks) = (self.files, self.ranks);
        let mut maps = Vec::new();
        let mut offer = |key: &str, is_rigid, image: &dyn Fn(i64, i64) -> Point| {
            let cells: Option<Vec<_>> =
                self.points.iter().map(|&(x, y)| self.cell(image(x, y))).collect();
            if let Some(cells) = cells.filter(|cells| !cells.is_sorted()) {
                maps.push(BoardMap { key: Some(key.into()), cells, is_rigid });
            }
        };
        offer("mirror", true, &|x, y| (files + 1 - x, y));
        offer("flip", true, &|x, y| (x, ranks + 1 - y));
        offer("rotate180", true, &|x, y| (files + 1 - x, ranks + 1 - y));
        if files == ranks {
            offer("rotate90", true, &|x, y| (y, files + 1 - x));
            offer("transpose", true, &|x, y| (y, x));
            let key = format!("lambda x, y: [{0} - y, {0} - x]", files + 1);
            offer(&key, true, &|x, y| (files + 1 - y, files + 1 - x));
        }
        offer("shift_files", false, &|x, y| (x % files + 1, y));
        offer("shift_ranks", false, &|x, y| (x, y % ranks + 1));
        let shear = format!("lambda x, y: [(x + y) % {files} + 1, y]");
        offer(&shear, false, &|x, y| ((x + y) % files + 1, y));
        maps
    }
}
