//! The piles, pieces and vars of a random model. They come in families of like names, which a
//! symmetry may permute.

use super::board::{Board, Places};
use super::rng::Rng;
use super::{integer, quoted};

/// The least and the most.
pub type Amount = (i64, i64);

/// What a model is mostly about. Each leads the planner down other paths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Theme {
    SmallBoard,
    FewPiecesOnALargeBoard,
    BoardAndHands,
    Cards,
    Heaps,
}

#[derive(Default)]
pub struct Material {
    pub board: Board,
    pub players: Vec<String>,
    pub piles: Vec<PileFamily>,
    pub kinds: Vec<KindFamily>,
    pub deck: Option<Deck>,
    pub vars: Vec<VarFamily>,
}

pub struct PileFamily {
    pub names: Vec<String>,
    /// The name of them all, if they are declared with `number`.
    pub numbered: Option<&'static str>,
    pub size: Option<Amount>,
}

pub struct KindFamily {
    pub names: Vec<String>,
    pub is_owned: bool,
    /// One for each player.
    pub each: Option<Vec<Amount>>,
    pub total: Option<Amount>,
    pub promoted_from: Option<String>,
    pub tag: Option<&'static str>,
    pub moves: Option<&'static str>,
    pub in_piles_only: bool,
}

pub struct Deck {
    pub ranks: Vec<String>,
    pub suits: Vec<String>,
    pub copies: i64,
}

pub struct VarFamily {
    pub names: Vec<String>,
    pub values: Values,
}

pub enum Values {
    Players,
    Names(Vec<String>),
    Range(Amount),
}

const KINDS: [[&str; 3]; 4] = [
    ["king", "duke", "earl"],
    ["rook", "tower", "fort"],
    ["pawn", "serf", "page"],
    ["stone", "gem", "bead"],
];
const EVEN_MOVES: [&str; 20] = [
    "K", "nN", "W", "F", "N", "R", "B", "Q", "D", "A", "WH", "CZG", "NN", "R2", "nN", "nAnD",
    "nZF", "pR", "mRcpQ", "pBW",
];
const DIRECTED_MOVES: [&str; 10] =
    ["fmWfcF", "fN", "fR", "WfF", "fsN", "fhN", "lWbF", "rR", "vRsW", "bB2"];

fn first(names: &[&str], n: usize) -> Vec<String> {
    names[..n].iter().map(|&name| name.into()).collect()
}

fn amount(rng: &mut Rng, most: i64) -> Amount {
    let high = rng.between(1, most);
    (rng.pick(&[0, high, high, high - 1]), high)
}

pub fn amount_toml(rng: &mut Rng, (low, high): Amount) -> String {
    if low == high && rng.percent(90) {
        return integer(rng, low);
    }
    format!("[{}, {}]", integer(rng, low), integer(rng, high))
}

impl Material {
    pub fn random(rng: &mut Rng, theme: Theme) -> Material {
        let players = first(&["white", "black", "red"], rng.pick(&[0, 0, 1, 2, 2, 2, 2, 3]));
        let mut material = Material { board: board(rng, theme), players, ..Material::default() };
        material.add_piles(rng, theme);
        if theme == Theme::Cards && rng.percent(75)
            || theme == Theme::BoardAndHands && rng.percent(20)
        {
            material.deck = Some(Deck {
                ranks: first(&["low", "middle", "high", "top"], rng.pick(&[1, 2, 2, 3, 3, 4])),
                suits: first(&["clubs", "diamonds", "hearts", "spades"], rng.pick(&[2, 2, 3, 4])),
                copies: rng.pick(&[1, 1, 1, 2, 3]),
            });
        }
        let families = match theme {
            _ if material.deck.is_some() => rng.pick(&[0, 0, 1]),
            Theme::Heaps => rng.pick(&[1, 1, 2]),
            _ => rng.pick(&[1, 2, 2, 2, 3, 3, 4]),
        };
        for names in &KINDS[..families] {
            material.add_kinds(rng, theme, names);
        }
        material.add_vars(rng, theme);
        material
    }

    fn add_piles(&mut self, rng: &mut Rng, theme: Theme) {
        let families = match theme {
            Theme::SmallBoard | Theme::FewPiecesOnALargeBoard => 0,
            Theme::BoardAndHands | Theme::Heaps => rng.pick(&[1, 1, 2]),
            Theme::Cards => rng.pick(&[1, 2, 2, 3]),
        };
        for family in rng.some(&[0, 1, 2], families) {
            let n = rng.pick(&[2, 2, 3]);
            let (names, numbered) = match family {
                0 => (first(&["hand"], 1), None),
                1 => (first(&["box1", "box2", "box3"], n), Some("box")),
                _ => (first(&["west", "east", "north"], n), None),
            };
            let size = match theme {
                Theme::Heaps => rng.percent(40).then(|| (rng.between(0, 5), rng.between(30, 70))),
                Theme::Cards => rng.percent(85).then(|| amount(rng, 3)),
                _ => rng.percent(50).then(|| amount(rng, 2)),
            };
            self.piles.push(PileFamily { names, numbered, size });
        }
    }

    fn add_kinds(&mut self, rng: &mut Rng, theme: Theme, names: &[&str]) {
        let is_first = self.kinds.is_empty();
        let mut bases =
            self.kinds.iter().filter(|k| k.names.len() == 1 && k.promoted_from.is_none());
        let base = bases.next_back().filter(|_| rng.percent(25));
        let is_owned = base.map_or(!self.players.is_empty() && rng.percent(75), |b| b.is_owned);
        let is_card = theme == Theme::Cards || theme == Theme::BoardAndHands && rng.percent(20);
        let supply = |rng: &mut Rng| match theme {
            Theme::Heaps if is_first => {
                let high = rng.between(41, 90);
                (rng.pick(&[0, high, high - 2]), high)
            }
            _ if is_card && rng.percent(70) => (rng.pick(&[0, 0, 1]), 1),
            _ if is_first && rng.percent(40) => (1, 1),
            Theme::FewPiecesOnALargeBoard => amount(rng, 2),
            _ => amount(rng, 3),
        };
        let may_be_unlimited = theme != Theme::FewPiecesOnALargeBoard
            && self.piles.iter().all(|family| family.size.is_some());
        let is_unlimited = may_be_unlimited && rng.percent(20);
        let has_amounts = !is_unlimited && (base.is_none() || rng.percent(30));
        let each = (has_amounts && is_owned && rng.percent(60)).then(|| {
            let shared = rng.percent(85).then(|| supply(rng));
            self.players.iter().map(|_| shared.unwrap_or_else(|| supply(rng))).collect()
        });
        let total = (has_amounts && (each.is_none() || rng.percent(15))).then(|| supply(rng));
        let in_piles_only = is_card || self.board.cells.is_empty();
        let moves = (self.board.is_grid && !in_piles_only && rng.percent(75)).then(|| {
            let directed = self.players.len() <= 2 && rng.percent(30);
            rng.pick(if directed { &DIRECTED_MOVES[..] } else { &EVEN_MOVES[..] })
        });
        let twins = rng.pick(if is_card { &[1, 2, 3, 3] } else { &[1, 1, 1, 2] });
        self.kinds.push(KindFamily {
            names: first(names, twins),
            is_owned,
            each,
            total,
            promoted_from: base.map(|base| base.names[0].clone()),
            tag: rng.percent(30).then(|| rng.pick(&["tall", "round"])),
            moves,
            in_piles_only,
        });
    }

    fn add_vars(&mut self, rng: &mut Rng, theme: Theme) {
        let twins = |rng: &mut Rng, names: [&str; 2]| first(&names, rng.pick(&[1, 1, 2]));
        if !self.players.is_empty() && rng.percent(55) {
            self.vars.push(VarFamily { names: first(&["turn"], 1), values: Values::Players });
        }
        if rng.percent(18) {
            let values = Values::Names(first(&["early", "late", "over"], rng.pick(&[2, 3])));
            self.vars.push(VarFamily { names: twins(rng, ["phase", "stage"]), values });
        }
        let families = self.families();
        if !families.is_empty() && rng.percent(12) {
            // Values spelled like other names are renamed along with them.
            let names = rng.pick(&families);
            if names != self.players && !self.vars.iter().any(|var| var.names == names) {
                let values = Values::Names(names);
                self.vars.push(VarFamily { names: first(&["chosen"], 1), values });
            }
        }
        if rng.percent(if theme == Theme::Heaps { 35 } else { 20 }) {
            let low = rng.pick(&[0, 0, 1, -2, -150]);
            let span = if rng.percent(35) { rng.between(100, 400) } else { rng.between(0, 4) };
            let values = Values::Range((low, low + span));
            self.vars.push(VarFamily { names: twins(rng, ["score", "debt"]), values });
        }
    }

    /// The lists of names, other than cells, that a symmetry may permute.
    pub fn families(&self) -> Vec<Vec<String>> {
        let mut families = vec![self.players.clone()];
        families.extend(self.piles.iter().map(|family| family.names.clone()));
        families.extend(self.kinds.iter().map(|family| family.names.clone()));
        families.extend(self.deck.iter().flat_map(|deck| [deck.suits.clone(), deck.ranks.clone()]));
        for var in &self.vars {
            families.push(var.names.clone());
            if let Values::Names(values) = &var.values {
                families.push(values.clone());
            }
        }
        families.retain(|names| names.len() > 1);
        families
    }

    /// The cells, then the piles.
    pub fn places(&self) -> Vec<String> {
        let piles = self.piles.iter().flat_map(|family| &family.names);
        self.board.cells.iter().chain(piles).cloned().collect()
    }

    pub fn all_piles(&self) -> Places {
        (1 << self.places().len()) - 1 - self.board.all()
    }

    /// Each var's name and family.
    pub fn each_var(&self) -> impl Iterator<Item = (&String, &Values)> {
        self.vars.iter().flat_map(|family| family.names.iter().map(|name| (name, &family.values)))
    }

    pub fn value_names<'a>(&'a self, values: &'a Values) -> &'a [String] {
        match values {
            Values::Players => &self.players,
            Values::Names(names) => names,
            Values::Range(_) => &[],
        }
    }

    pub fn piles_toml(&self, rng: &mut Rng) -> String {
        let mut toml = String::new();
        for family in &self.piles {
            let mut keys: Vec<_> = family
                .size
                .iter()
                .map(|&size| format!("size = {}", amount_toml(rng, size)))
                .collect();
            let mut names: Vec<&str> = family.names.iter().map(String::as_str).collect();
            if let Some(name) = family.numbered {
                keys.push(format!("number = {}", integer(rng, names.len() as i64)));
                names = vec![name];
            }
            toml.extend(names.iter().map(|name| format!("{name} = {{ {} }}\n", keys.join(", "))));
        }
        toml
    }

    pub fn vars_toml(&self, rng: &mut Rng) -> String {
        let line = |(name, values): (&String, &Values)| match values {
            Values::Players => format!("{name} = \"players\"\n"),
            Values::Names(names) => format!("{name} = {}\n", quoted(names)),
            &Values::Range((low, high)) => {
                format!(
                    "{name} = {{ min = {}, max = {} }}\n",
                    integer(rng, low),
                    integer(rng, high)
                )
            }
        };
        self.each_var().map(line).collect()
    }
}

fn board(rng: &mut Rng, theme: Theme) -> Board {
    let sizes: &[(i64, i64)] = match theme {
        Theme::Cards => return Board::default(),
        Theme::Heaps if rng.percent(60) => return Board::default(),
        Theme::Heaps => &[(1, 1), (2, 1), (3, 1), (2, 2)],
        Theme::FewPiecesOnALargeBoard => &[
            (4, 4),
            (4, 4),
            (4, 4),
            (5, 3),
            (3, 5),
            (5, 4),
            (5, 5),
            (6, 6),
            (8, 8),
            (9, 8),
            (20, 1),
        ],
        _ if rng.percent(20) => return Board::graph(rng),
        Theme::SmallBoard => &[(3, 3), (3, 3), (3, 2), (2, 4), (4, 3), (4, 4), (6, 1), (8, 1)],
        Theme::BoardAndHands => &[(2, 2), (3, 2), (2, 3), (3, 3), (4, 1), (5, 1)],
    };
    let size = rng.pick(sizes);
    Board::grid(rng, size)
}
