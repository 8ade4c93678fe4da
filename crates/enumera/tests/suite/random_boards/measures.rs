//! Random numbers that a position has, each as an expression and as a function of a layout.

use super::geometry::{Board, Cells, Reach, each, mask};
use super::renaming::Renaming;
use super::stock::{Layout, Stock};
use crate::random_model::Rng;

pub const LETS: &str = "[let]
strides = 'lambda c: union(shift(c, 2 * d, 0) | shift(c, 0, d) for d in [1, -1])'
run = 'lambda p, c: 0 if len(c) == 0 else (1 + onward(p, c) if has(p, c) else 0)'
onward = 'lambda p, c: run(p, shift(c, 1, 0))'
";

/// A bit for each piece, and the top one for `empty`.
pub type Pieces = u64;
const EMPTY: Pieces = 1 << 63;

#[derive(Clone, Copy, PartialEq)]
enum Function {
    Count,
    Has,
    Same,
    Pos(usize),
    Groups,
    Joins,
    Enclosed,
    FullLines(i64),
    Run,
    Filled,
    Attacks,
    Dice,
}

/// Each function uses what it needs of the arguments.
#[derive(Clone)]
pub struct Measure {
    function: Function,
    pieces: [Pieces; 2],
    regions: [(String, Cells); 2],
    reach: Reach,
}

pub fn random_pieces(rng: &mut Rng, stock: &Stock) -> Pieces {
    let all = Vec::from_iter(0..stock.pieces.len());
    match rng.below(10) {
        0 | 1 => EMPTY,
        2 => EMPTY | 1 << rng.pick(&all),
        3 | 4 => mask(all),
        5 => mask(rng.some(&all, 2)),
        _ => 1 << rng.pick(&all),
    }
}

pub fn pieces_text(stock: &Stock, pieces: Pieces) -> String {
    if let Some((name, _)) = stock.family.as_ref().filter(|it| mask(it.1.clone()) == pieces) {
        return name.clone();
    }
    let names = each(pieces).map(|piece| stock.pieces.get(piece).map_or("empty", |it| &it.name));
    format!("({})", Vec::from_iter(names).join(" | "))
}

/// The cells that hold one of the pieces.
pub fn covered(board: &Board, layout: &Layout, pieces: Pieces) -> Cells {
    let of = |pieces: Pieces| {
        layout.laid.iter().filter(|it| pieces >> it.0 & 1 == 1).fold(0, |all, it| all | it.1)
    };
    of(pieces) | if pieces & EMPTY == 0 { 0 } else { board.those(|_| true) & !of(!0) }
}

impl Measure {
    pub fn random(rng: &mut Rng, board: &Board, stock: &Stock) -> Measure {
        use Function::*;
        let mut functions = vec![Count, Count, Has, Same, Pos(rng.below(2)), Run, Filled];
        functions.extend([Groups, Groups, Joins, Joins, Enclosed, Enclosed]);
        functions.push(FullLines(rng.between(2, 3)));
        functions.extend(vec![Dice; stock.dice]);
        let mut pieces = [(); 2].map(|()| random_pieces(rng, stock));
        let mover = stock.pieces.iter().position(|piece| piece.moves.is_some());
        functions.extend(mover.map(|_| [Attacks; 3]).into_iter().flatten());
        let function = rng.pick(&functions);
        match function {
            Filled | Pos(_) => pieces[0] = 1 << rng.below(stock.pieces.len()),
            Attacks => pieces = [mask(mover), (1 << stock.pieces.len()) - 1],
            _ => {}
        }
        let reach = rng.pick(&[Reach::Beside, Reach::Beside, Reach::Around, Reach::Strides]);
        Measure { function, pieces, regions: [(); 2].map(|()| board.region(rng)), reach }
    }

    pub fn image(&self, board: &Board, renaming: &Renaming) -> Measure {
        let piece = |piece: usize| renaming.pieces.get(piece).copied().unwrap_or(piece);
        let pieces = self.pieces.map(|set| mask(each(set).map(piece)));
        let regions = self.regions.clone().map(|(text, old)| match renaming.of_cells(old) {
            new if new == old => (text, old),
            new => (board.listed(new), new),
        });
        Measure { pieces, regions, ..*self }
    }

    pub fn text(&self, board: &Board, stock: &Stock) -> String {
        let [p, q] = self.pieces.map(|set| pieces_text(stock, set));
        let [(a, cells), (b, _)] = &self.regions;
        let reach = match self.reach {
            Reach::Beside => "",
            Reach::Around => ", around",
            Reach::Strides => ", strides",
        };
        match self.function {
            Function::Count => format!("count({p}, {a})"),
            Function::Has => format!("has({p}, {a})"),
            Function::Same => format!("(has({p}, {a}) == has({q}, {b}))"),
            Function::Pos(nth) => format!("pos({p}, {nth})"),
            Function::Groups => format!("groups({p}{reach})"),
            Function::Joins => format!("joins({p}, {a}, {b}{reach})"),
            Function::Enclosed => format!("enclosed({p}, {q}{reach})"),
            Function::FullLines(k) => {
                format!("sum(all(has({p}, c) for c in l) for l in lines({k}))")
            }
            Function::Run => format!("run({p}, {})", board.listed(cells & cells.wrapping_neg())),
            Function::Filled => format!("sum(not has(empty, s) for s in placements({p}))"),
            Function::Attacks => format!("attacks({p}, {q})"),
            Function::Dice => "(sum(die) + die[0] * die2)".into(),
        }
    }

    pub fn value(&self, board: &Board, stock: &Stock, layout: &Layout) -> Option<i64> {
        let [p, q] = self.pieces.map(|set| covered(board, layout, set));
        let ([(_, a), (_, b)], vacant) = (&self.regions, covered(board, layout, EMPTY));
        let own = || layout.laid.iter().filter(|laid| self.pieces[0] >> laid.0 & 1 == 1);
        let groups = || groups(board, p, self.reach).into_iter();
        let number = match self.function {
            Function::Count => {
                own().filter(|it| it.1 & a != 0).count() + each(p & vacant & a).count()
            }
            Function::Has => (p & a != 0).into(),
            Function::Same => ((p & a != 0) == (q & b != 0)).into(),
            Function::Pos(nth) => each(mask(own().filter_map(|it| each(it.1).next()))).nth(nth)?,
            Function::Groups => groups().count(),
            Function::Joins => groups().any(|group| group & a != 0 && group & b != 0).into(),
            Function::Enclosed => {
                groups().filter(|&it| board.near(it, self.reach) & !it & q == 0).count()
            }
            Function::FullLines(k) => board.lines(k).iter().filter(|&line| line & !p == 0).count(),
            Function::Run => {
                let next = |&cell: &Cells| Some(board.shifted(cell, [1, 0, 0]));
                let cells = std::iter::successors(Some(a & a.wrapping_neg()), next);
                cells.take_while(|cell| cell & p != 0).count()
            }
            Function::Filled => {
                let piece = &stock.pieces[self.pieces[0].trailing_zeros() as usize];
                piece.placements.iter().filter(|&cells| cells & vacant == 0).count()
            }
            Function::Attacks => {
                let atom = |piece: usize| stock.pieces[piece].moves.unwrap();
                own().any(|&(it, from)| reached(board, atom(it), from, vacant) & q != 0).into()
            }
            Function::Dice => {
                return Some(layout.dice.iter().product::<i64>() + layout.dice[0] + layout.dice[1]);
            }
        };
        Some(number as i64)
    }
}

fn groups(board: &Board, mut left: Cells, reach: Reach) -> Vec<Cells> {
    let mut groups = Vec::new();
    while left != 0 {
        let (mut group, mut rim) = (0, left & left.wrapping_neg());
        while rim != 0 {
            (group, left) = (group | rim, left & !rim);
            rim = board.near(rim, reach) & left;
        }
        groups.push(group);
    }
    groups
}

/// An atom's leaps are those of one length on the page.
fn reached(board: &Board, atom: char, from: Cells, vacant: Cells) -> Cells {
    let length_squared = match (atom, board.is_hex) {
        ('F', false) => 2,
        ('F', true) => 3,
        ('N', false) => 5,
        ('N', true) => 7,
        _ => 1,
    };
    let mut all = 0;
    for (x, y) in (0..49).map(|n| (n % 7 - 3, n / 7 - 3)) {
        let mut at = if x * x + y * y - i64::from(board.is_hex) * x * y == length_squared {
            from
        } else {
            0
        };
        while at != 0 {
            at = board.shifted(at, [x, y, 0]);
            all |= at;
            at &= if atom == 'R' { vacant } else { 0 };
        }
    }
    all
}
