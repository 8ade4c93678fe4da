//! Small random models with copies, and every way to deal them with each copy told apart. Nothing
//! here knows the formula for a weight.

use std::collections::BTreeMap;

use enumera::{Column, Space};

use super::open;
use crate::random_model::{Rng, Row};

const MOST_DEALS: usize = 6000;
const CELLS: [&str; 4] = ["a1", "b1", "a2", "b2"];

pub struct LabelledGame {
    pub toml: String,
    /// Sets of pieces, and single places.
    pub sets: Vec<String>,
    pub places: Vec<String>,
    /// How many deals give each position of the space.
    pub deals: BTreeMap<Row, u64>,
}

/// One thing to decide, as the ways to decide it: each puts some pieces in some places.
type Choice = Vec<Vec<(String, String)>>;

#[derive(Default)]
struct Draft {
    toml: String,
    sets: Vec<String>,
    choices: Vec<Choice>,
}

fn anywhere(pieces: &[String], places: &[String]) -> Choice {
    let each =
        |piece: &String| Vec::from_iter(places.iter().map(|at| vec![(piece.clone(), at.clone())]));
    pieces.iter().flat_map(each).chain([Vec::new()]).collect()
}

fn amount(rng: &mut Rng, most: i64) -> String {
    format!("[{}, {most}]", rng.pick(&[0, 0, 0, most.min(1), most]))
}

impl Draft {
    /// A kind with an amount, and perhaps a promoted form.
    fn add_kind(&mut self, rng: &mut Rng, name: &str, players: &[&str], places: &[String]) {
        let number = rng.between(1, places.len() as i64) as usize;
        let on = rng.some(places, number);
        let copies = rng.pick(&[1, 2, 2, 3, 4]);
        let key = if !players.is_empty() && rng.percent(50) { "each" } else { "total" };
        let place = format!("on = '{}'", on.join(" | "));
        self.toml += &format!("{name} = {{ {key} = {}, {place} }}\n", amount(rng, copies));
        let mut kinds = vec![name.to_owned()];
        if rng.percent(25) {
            let own = if rng.percent(50) { ", total = [0, 1]" } else { "" };
            self.toml += &format!("{name}_up = {{ promoted_from = '{name}', {place}{own} }}\n");
            kinds.push(format!("{name}_up"));
        }
        let of =
            |player: &&str| Vec::from_iter(kinds.iter().map(|kind| format!("{player}.{kind}")));
        let lots: Vec<Vec<String>> = match (players, key) {
            ([], _) => vec![kinds.clone()],
            (_, "each") => players.iter().map(of).collect(),
            _ => vec![players.iter().flat_map(of).collect()],
        };
        for lot in lots {
            self.choices.extend((0..copies).map(|_| anywhere(&lot, &on)));
            self.sets.push(rng.pick(&lot));
        }
        self.sets.extend(kinds);
    }

    fn add_dice(&mut self, (least, most): (i64, i64)) {
        self.toml += "face = { number = 3, on = 'cup', neutral = true }\n";
        self.sets.extend(["face1", "face2 | face3"].map(String::from));
        let rolls = |dice: u32| {
            let face = |roll: u32, die| {
                (format!("face{}", 1 + roll / 3u32.pow(die) % 3), "cup".to_owned())
            };
            (0..3u32.pow(dice)).map(move |roll| (0..dice).map(|die| face(roll, die)).collect())
        };
        self.choices.push((least as u32..=most as u32).flat_map(rolls).collect());
    }

    fn add_deck(&mut self, rng: &mut Rng, piles: &[String]) {
        let (named, copies) = (rng.pick(&["low", "red"]), rng.pick(&[0, 2, 2, 3]));
        self.toml += &format!(
            "[deck]\nranks = {{ low = 'L', high = 'H' }}\nsuits = {{ red = 'r', blue = 'b' }}\n\
             copies = {{ {named} = {copies} }}\non = '{}'\n",
            piles.join(" | ")
        );
        for card in ["low.red", "low.blue", "high.red", "high.blue"] {
            let copies = if card.contains(named) { copies } else { 1 };
            self.choices.extend((0..copies).map(|_| anywhere(&[card.to_owned()], piles)));
        }
        self.sets.extend(["low", "blue", "high.red"].map(String::from));
    }
}

impl LabelledGame {
    pub fn new(rng: &mut Rng) -> Self {
        loop {
            if let Some(game) = Self::attempt(rng) {
                return game;
            }
        }
    }

    fn attempt(rng: &mut Rng) -> Option<Self> {
        let players: &[&str] = if rng.percent(30) { &["white", "black"] } else { &[] };
        let cells =
            Vec::from_iter(CELLS[..rng.pick(&[0, 0, 2, 4])].iter().map(|&it| it.to_owned()));
        let piles = Vec::from_iter((0..rng.between(1, 3)).map(|pile| format!("pile{pile}")));
        let dice = rng.percent(30).then(|| rng.pick(&[(2, 2), (3, 3), (0, 2), (1, 3)]));
        let mut draft = Draft { toml: format!("players = {players:?}\n"), ..Draft::default() };
        if !cells.is_empty() {
            draft.toml += &format!("board = {{ files = 2, ranks = {} }}\n", cells.len() / 2);
        }
        draft.toml += "[piles]\n";
        for pile in &piles {
            let size =
                rng.pick(&["", "size = 1", "size = 2", "size = 2", "size = 3", "size = [0, 2]"]);
            draft.toml += &format!("{pile} = {{ {size} }}\n");
        }
        draft
            .toml
            .extend(dice.map(|(least, most)| format!("cup = {{ size = [{least}, {most}] }}\n")));
        draft.toml += "[pieces]\n";
        let mut places = [&cells[..], &piles].concat();
        for name in &["king", "rook", "pawn"][..rng.between(1, 3) as usize] {
            draft.add_kind(rng, name, players, &places);
        }
        if !cells.is_empty() && rng.percent(25) {
            draft.toml += "stone = { neutral = true }\n";
            draft.choices.extend(cells.chunks(1).map(|cell| anywhere(&["stone".to_owned()], cell)));
        }
        dice.inspect(|&sizes| draft.add_dice(sizes));
        if rng.percent(25) {
            draft.add_deck(rng, &piles);
        }
        places.extend(dice.map(|_| "cup".to_owned()));
        draft.sets.extend(["pieces", "empty", "empty | king"].map(String::from));
        let ways = draft.choices.iter().try_fold(1usize, |ways, it| ways.checked_mul(it.len()));
        ways.filter(|ways| (30..=MOST_DEALS).contains(ways))?;
        // Some pile may be one that nothing can enter.
        enumera::Model::from_toml(&draft.toml).space().ok()?;

        let mut game = Self {
            toml: draft.toml + "[rules]\n",
            sets: draft.sets,
            places,
            deals: BTreeMap::new(),
        };
        for rule in 0..rng.below(3) {
            game.toml += &format!("rule{rule} = '{}'\n", game.condition(rng));
        }
        let space = open(&game.toml);
        deal(&space, &draft.choices, &vec![0; space.schema().width()], &mut game.deals);
        game.deals.retain(|row, _| space.check(&space.position(row).unwrap()).is_ok());
        (game.deals.len() > 1 || rng.percent(3)).then_some(game)
    }

    pub fn count(&self, rng: &mut Rng) -> String {
        let number = rng.between(1, 3) as usize;
        format!("count({}, {})", rng.pick(&self.sets), rng.some(&self.places, number).join(" | "))
    }

    pub fn condition(&self, rng: &mut Rng) -> String {
        let [a, b, c] = [(); 3].map(|()| self.count(rng));
        match rng.below(5) {
            0 => format!("{a} <= {b}"),
            1 => format!("({a} + {b}) % 2 == 0"),
            2 => format!("{a} >= 2 or {b} >= 2 or {c} == 2 or {a} == 0"),
            3 => format!("(3 if {a} > 1 else 2 if {b} > 1 else 1 if {c} > 1 else {c}) != 1"),
            _ => format!("{a} != 1"),
        }
    }
}

fn deal(space: &Space, choices: &[Choice], row: &Row, deals: &mut BTreeMap<Row, u64>) {
    let Some((choice, rest)) = choices.split_first() else {
        *deals.entry(row.clone()).or_default() += 1;
        return;
    };
    let schema = space.schema();
    'ways: for way in choice {
        let mut row = row.clone();
        for (piece, place) in way {
            let piece = schema.piece_number(piece).unwrap();
            if let Some(pile) = schema.piles().position(|pile| pile == place) {
                row[schema
                    .columns()
                    .position(|it| it == Column::Count { pile, piece })
                    .unwrap()] += 1;
            } else if std::mem::replace(
                &mut row[schema.cell_number(place).unwrap()],
                1 + piece as i64,
            ) != 0
            {
                continue 'ways;
            }
        }
        deal(space, rest, &row, deals);
    }
}
