//! Random pieces for a board, and every way to lay them out.

use std::collections::BTreeSet;

use serde_json::json;

use super::geometry::{Board, Cells, each, mask};
use crate::random_model::Rng;

const PLAYERS: [&str; 2] = ["red", "blue"];
const SHAPES: [&[&str]; 10] = [
    &["##"],
    &["##"],
    &["#", "#"],
    &["###"],
    &["##", "#."],
    &["##", "##"],
    &["###", "#.."],
    &["#.#"],
    &[".#", "#."],
    &["#"],
];

#[derive(Clone)]
pub struct Piece {
    pub name: String,
    pub owner: Option<usize>,
    pub is_shaped: bool,
    pub placements: Vec<Cells>,
    pub is_held: bool,
    /// A Betza atom.
    pub moves: Option<char>,
}

/// Pieces that share an amount.
pub struct Lot {
    pub pieces: Vec<usize>,
    pub least: usize,
    pub most: usize,
}

#[derive(Default)]
pub struct Stock {
    pub players: usize,
    pub pieces: Vec<Piece>,
    pub lots: Vec<Lot>,
    pub dice: usize,
    /// The name and the pieces of a family of two kinds.
    pub family: Option<(String, Vec<usize>)>,
    pub toml: String,
}

/// A position, as the manual defines it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layout {
    /// Each piece on the board with its cells. Sorted, as is the hand.
    pub laid: Vec<(usize, Cells)>,
    pub hand: Vec<usize>,
    pub dice: Vec<i64>,
}

fn placements(board: &Board, rows: &[&str], orient: &str, zone: Cells) -> Vec<Cells> {
    let in_row = |(y, row): (usize, &&str)| {
        Vec::from_iter(row.match_indices('#').map(|(x, _)| (x as i64, -(y as i64))))
    };
    let mut shape = Vec::from_iter(rows.iter().enumerate().flat_map(in_row));
    let mut found = BTreeSet::new();
    for way in
        0..[("fixed", 1), ("rotate", 4), ("any", 8)].iter().find(|it| it.0 == orient).unwrap().1
    {
        for &[x, y, z] in &board.points {
            let lay = |it: &(i64, i64)| board.at([x + it.0 - shape[0].0, y + it.1 - shape[0].1, z]);
            found.extend(shape.iter().map(lay).collect::<Option<Vec<_>>>().map(mask));
        }
        shape.iter_mut().for_each(|it| *it = if way == 3 { (it.1, it.0) } else { (-it.1, it.0) });
    }
    found.into_iter().filter(|cells| cells & !zone == 0).collect()
}

impl Stock {
    /// `None` if a shape fits nowhere.
    pub fn random(rng: &mut Rng, board: &Board, has_shapes: bool) -> Option<Stock> {
        let mut stock = Stock { players: rng.pick(&[0, 0, 2]), ..Stock::default() };
        let has_hand = rng.percent(25);
        stock.toml += "[pieces]\n";
        for (number, name) in ["ship", "rock", "tile"].iter().take(1 + rng.below(3)).enumerate() {
            let is_shaped = has_shapes && (number == 0 || rng.percent(40));
            stock.add_kind(rng, board, name, is_shaped, has_hand)?;
        }
        if stock.pieces.iter().any(|piece| piece.is_held) {
            stock.toml += "[piles]\nhand = {}\n";
        }
        if rng.percent(15) {
            stock.dice = 2;
            stock.toml += "[vars]\ndie = { min = 1, max = 2, number = 2 }\n";
        }
        Some(stock)
    }

    fn add_kind(
        &mut self,
        rng: &mut Rng,
        board: &Board,
        name: &str,
        is_shaped: bool,
        has_hand: bool,
    ) -> Option<()> {
        let (on, zone) = if rng.percent(20) { board.region(rng) } else { ("board".into(), !0) };
        let (rows, orient) = match is_shaped {
            true => (rng.pick(&SHAPES), rng.pick(&["fixed", "rotate", "rotate", "any"])),
            false => (&["#"][..], "fixed"),
        };
        let placements = Some(placements(board, rows, orient, zone)).filter(|it| !it.is_empty())?;
        let is_owned = self.players > 0 && rng.percent(80);
        let amount =
            rng.pick(&[None, None, Some((1, 1)), Some((0, 1)), Some((2, 2)), Some((0, 3))]);
        let (is_each, is_held) = (is_owned && rng.percent(60), has_hand && amount.is_some());
        let is_family = self.family.is_none() && rng.percent(20);
        let moves = (!is_shaped && rng.percent(40)).then(|| rng.pick(&['W', 'R', 'F', 'N']));

        let mut keys = vec![format!("on = '{on}{}'", if is_held { " | hand" } else { "" })];
        keys.extend(is_shaped.then(|| format!("shape = {rows:?}, orient = '{orient}'")));
        keys.extend((self.players > 0 && !is_owned).then(|| "neutral = true".into()));
        let noun = if is_each { "each" } else { "total" };
        keys.extend(amount.map(|(least, most)| format!("{noun} = [{least}, {most}]")));
        keys.extend(moves.map(|atom| format!("moves = '{atom}'")));
        keys.extend(is_family.then(|| "number = 2".into()));
        let symbol = name[..1].to_uppercase();
        keys.extend((!is_family && rng.percent(80)).then(|| format!("symbol = '{symbol}'")));
        self.toml += &format!("{name} = {{ {} }}\n", keys.join(", "));

        let start = self.pieces.len();
        for ordinal in if is_family { &["1", "2"][..] } else { &[""] } {
            let first = self.pieces.len();
            for &owner in if is_owned { &[Some(0), Some(1)][..] } else { &[None] } {
                let prefix = owner.map_or(String::new(), |owner| format!("{}.", PLAYERS[owner]));
                let (name, placements) = (format!("{prefix}{name}{ordinal}"), placements.clone());
                self.pieces.push(Piece { name, owner, is_shaped, placements, is_held, moves });
            }
            let all = Vec::from_iter(first..self.pieces.len());
            for pieces in all.chunks(if is_each { 1 } else { 2 }).map(<[_]>::to_vec) {
                self.lots.extend(amount.map(|(least, most)| Lot { pieces, least, most }));
            }
        }
        if is_family {
            self.family = Some((name.into(), Vec::from_iter(start..self.pieces.len())));
        }
        Some(())
    }

    /// All that keep to the amounts, or `None` if finding them takes more than `budget` steps.
    pub fn layouts(&self, mut budget: usize) -> Option<Vec<Layout>> {
        let mut options = Vec::new();
        for (number, piece) in self.pieces.iter().enumerate() {
            options.extend(piece.placements.iter().map(|&cells| (number, cells)));
            options.extend(piece.is_held.then_some((number, 0)));
        }
        let (mut pending, mut layouts) = (vec![(Layout::default(), 0, 0)], Vec::new());
        while let Some((layout, covered, from)) = pending.pop() {
            budget = budget.checked_sub(1 << self.dice)?;
            for (at, &(piece, cells)) in options.iter().enumerate().skip(from) {
                let is_spent =
                    |lot: &Lot| lot.pieces.contains(&piece) && lot.used(&layout) == lot.most;
                if cells & covered == 0 && !self.lots.iter().any(is_spent) {
                    let mut next = layout.clone();
                    if cells == 0 {
                        next.hand.push(piece)
                    } else {
                        next.laid.push((piece, cells))
                    }
                    pending.push((next, covered | cells, at));
                }
            }
            if self.lots.iter().all(|lot| lot.used(&layout) >= lot.least) {
                let roll = |n: i64| Vec::from_iter((0..self.dice).map(|die| 1 + (n >> die & 1)));
                layouts.extend(
                    (0..1 << self.dice).map(|n| Layout { dice: roll(n), ..layout.clone() }),
                );
            }
        }
        Some(layouts)
    }

    /// The ways to lay it out with every copy told apart.
    pub fn weight(&self, layout: &Layout) -> u64 {
        let factorial = |n: usize| (1..=n as u64).product::<u64>();
        let ways = |lot: &Lot| {
            let held = |&piece: &usize| layout.hand.iter().filter(|&&it| it == piece).count();
            let orders_in_hand: u64 = lot.pieces.iter().map(held).map(factorial).product();
            factorial(lot.most) / factorial(lot.most - lot.used(layout)) / orders_in_hand
        };
        self.lots.iter().map(ways).product()
    }

    pub fn json(&self, board: &Board, layout: &Layout) -> String {
        let mut json = json!({});
        for (number, &(piece, cells)) in layout.laid.iter().enumerate() {
            let Piece { name, is_shaped, .. } = &self.pieces[piece];
            let name = if *is_shaped { format!("{name}#{}", number + 1) } else { name.clone() };
            each(cells).for_each(|cell| json["board"][board.name(cell)] = json!(name));
        }
        for alike in layout.hand.chunk_by(|a, b| a == b) {
            json["piles"]["hand"][&self.pieces[alike[0]].name] = json!(alike.len());
        }
        for (die, value) in (1..).zip(&layout.dice) {
            json["vars"][format!("die{die}")] = json!(value);
        }
        json.to_string()
    }
}

impl Lot {
    fn used(&self, layout: &Layout) -> usize {
        let all = layout.laid.iter().map(|laid| &laid.0).chain(&layout.hand);
        all.filter(|piece| self.pieces.contains(piece)).count()
    }
}

impl Layout {
    pub fn sorted(mut self) -> Layout {
        self.laid.sort_unstable();
        self.hand.sort_unstable();
        self
    }
}
