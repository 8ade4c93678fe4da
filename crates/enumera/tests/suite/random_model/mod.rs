//! Small random models that between them use the whole language.
//!
//! A seed picks a game small enough to enumerate, then rules for it. A random rule is mostly
//! trivial or impossible, so each is tried on a few positions and kept if it splits them.

mod board;
mod expressions;
mod folds;
mod game;
mod group;
mod material;
mod rng;
mod rows;

use std::fmt;

use enumera::{Column, Model, Space};

use expressions::{LETS, Writer, images};
use game::Game;
use material::{Theme, Values};
pub use rng::Rng;
pub use rows::{Bitboards, Candidates, Row, RowMap};

/// The value of the param `k`, once any `set` is applied.
const K: i64 = 2;

/// A model file and the options to open it with.
#[derive(Clone, Default)]
pub struct Recipe {
    pub is_lex: bool,
    head: String,
    lets: String,
    rules: String,
    overrides_k: bool,
    required: Vec<String>,
    dropped: Vec<String>,
}

pub struct Case {
    pub recipe: Recipe,
    pub candidates: Candidates,
    /// Values for `up_to`, each with the group that it should name.
    pub groups: Vec<(String, Vec<RowMap>)>,
    pub queries: Vec<Query>,
    pub bitboards: Bitboards,
}

/// An expression for `count_by`.
pub enum Query {
    Number(String),
    NamedVar { name: String, column: usize, values: Vec<String> },
}

pub fn generate(seed: u64) -> Case {
    let rng = &mut Rng::new(seed);
    // A careless model takes no pains to make its symmetries hold.
    let is_careless = rng.percent(15);
    let (game, mut recipe, columns, candidates) = small_game(rng, is_careless);

    let mut survivors = rng.some(&candidates.stocked, 60);
    for number in 0..rng.pick(&[0, 1, 1, 1, 2, 2, 2, 3, 3, 4]) {
        for _ in 0..10 {
            let mut longer = recipe.clone();
            longer.add_rule(rng, &game, number, is_careless);
            let space = longer.open();
            let passes = |row: &&Row| space.position(row).and_then(|p| space.check(&p)).is_ok();
            let passed: Vec<Row> = survivors.iter().filter(passes).cloned().collect();
            if (survivors.len().div_ceil(6)..survivors.len()).contains(&passed.len())
                || rng.percent(3)
            {
                (recipe, survivors) = (longer, passed);
                break;
            }
        }
    }

    let mut groups = Vec::new();
    if !game.symmetries.is_empty() {
        groups.push(("all".into(), RowMap::all(&game, &columns, &game.group)));
    }
    if game.symmetries.len() > 1 && rng.percent(30) {
        let chosen = &game.symmetries[1..];
        let names: Vec<_> = chosen.iter().rev().map(|entry| entry.name.as_str()).collect();
        groups.push((names.join(","), RowMap::all(&game, &columns, &group::generated(chosen))));
    }
    let queries = (0..rng.between(1, 2)).map(|_| query(rng, &game, columns.len())).collect();
    Case { recipe, candidates, groups, queries, bitboards: Bitboards::of(&game, &columns) }
}

fn small_game(rng: &mut Rng, is_careless: bool) -> (Game, Recipe, Vec<Column>, Candidates) {
    use Theme::*;
    let themes = [SmallBoard, FewPiecesOnALargeBoard, BoardAndHands];
    let theme = match rng.below(100) {
        0..10 => Heaps,
        10..28 => Cards,
        _ => rng.pick(&themes),
    };
    let budget = rng.pick(&[300, 1000, 1000, 3000, 3000, 3000, 8000, 25_000]);
    let least = if rng.percent(4) { 0 } else { budget / 40 };
    loop {
        let game = Game::random(rng, theme, is_careless);
        let recipe = Recipe::new(rng, &game);
        let columns: Vec<_> = recipe.open().schema().columns().collect();
        if let Some(candidates) = Candidates::of(&game, &columns, budget)
            && candidates.stocked.len() >= least
        {
            return (game, recipe, columns, candidates);
        }
    }
}

fn query(rng: &mut Rng, game: &Game, width: usize) -> Query {
    let vars: Vec<_> = game.material.each_var().collect();
    if !vars.is_empty() && rng.percent(25) {
        let var = rng.below(vars.len());
        let (name, values) = (vars[var].0.clone(), vars[var].1);
        if let Values::Range(_) = values {
            return Query::Number(name);
        }
        let values = game.material.value_names(values).to_vec();
        return Query::NamedVar { name, column: width - vars.len() + var, values };
    }
    let (is_number, depth, is_careless) = (rng.percent(70), rng.between(0, 1), rng.percent(25));
    let mut writer = Writer::new(rng, game, is_careless);
    let template = if is_number { writer.number(depth) } else { writer.condition(depth) };
    let group = if is_careless { &game.group[..1] } else { &game.group };
    Query::Number(images(game, &template, group).join(if is_number { " + " } else { " or " }))
}

impl Query {
    pub fn text(&self) -> &str {
        let (Query::Number(text) | Query::NamedVar { name: text, .. }) = self;
        text
    }
}

impl Recipe {
    fn new(rng: &mut Rng, game: &Game) -> Recipe {
        let (is_lex, overrides_k) = (rng.percent(20), rng.percent(15));
        let mut head = String::new();
        if rng.percent(10) {
            head += "name = \"Random\"\nabout = \"A test.\"\nlayout = 1\n";
        }
        if is_lex {
            head += "order = \"lex\"\n";
        }
        if !game.material.players.is_empty() {
            head += &format!("players = {}\n", quoted(&game.material.players));
        }
        head += &format!("[params]\nk = {}\n", if overrides_k { K + 1 } else { K });
        head += &game.toml(rng);
        Recipe { is_lex, head, lets: LETS.into(), overrides_k, ..Recipe::default() }
    }

    fn add_rule(&mut self, rng: &mut Rng, game: &Game, number: usize, is_careless: bool) {
        let template = Writer::new(rng, game, is_careless).rule();
        let group = if is_careless && rng.percent(60) { &game.group[..1] } else { &game.group };
        let mut parts = images(game, &template, group);
        if rng.percent(20) {
            for (i, part) in parts.iter_mut().enumerate() {
                let name = format!("part{number}_{i}");
                self.lets += &format!("{name} = \"{part}\"\n");
                *part = name;
            }
        }
        let condition = match rng.below(6) {
            _ if parts.len() == 1 => parts.remove(0),
            0 => format!("sum([{}]) {}", parts.join(", "), rng.pick(&["== 1", "<= 2", "% 2 == 0"])),
            1 => parts.join(" or "),
            _ => format!("({})", parts.join(") and (")),
        };
        let name = format!("rule{number}");
        let how = rng.below(10);
        if how == 0 {
            self.required.push(condition);
            return;
        }
        self.rules += &format!("{name} = \"{condition}\"\n");
        if how == 1 {
            self.required.push(format!("not {name}"));
            self.dropped.push(name);
        }
    }

    fn toml(&self) -> String {
        [self.head.clone(), section("let", &self.lets), section("rules", &self.rules)].concat()
    }

    pub fn model(&self) -> Model {
        let mut model = Model::from_toml(&self.toml()).verbatim();
        if self.overrides_k {
            model = model.set("k", K);
        }
        model = self.dropped.iter().fold(model, |model, rule| model.without(rule));
        self.required.iter().fold(model, |model, condition| model.require(condition))
    }

    fn open(&self) -> Space {
        self.model().space().unwrap_or_else(|error| panic!("{error}\nin the valid model\n{self}"))
    }
}

/// The model file, with the command line's options in comments.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.toml())?;
        if self.overrides_k {
            writeln!(f, "# --set k={K}")?;
        }
        self.dropped.iter().try_for_each(|rule| writeln!(f, "# --without {rule}"))?;
        self.required.iter().try_for_each(|condition| writeln!(f, "# --where \"{condition}\""))
    }
}

/// An integer, now and then as an expression in the param.
fn integer(rng: &mut Rng, value: i64) -> String {
    if rng.percent(8) { format!("\"k + {}\"", value - K) } else { value.to_string() }
}

fn quoted(names: &[impl AsRef<str>]) -> String {
    format!("{:?}", names.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

fn section(name: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("[{name}]\n{body}") }
}
