//! A random model of a board, with its positions as the test's own definitions find them.

use enumera::Model;

use super::geometry::Board;
use super::measures::{LETS, Measure};
use super::renaming::Renaming;
use super::stock::{Layout, Stock};
use crate::random_model::Rng;

const LARGEST_GROUP: usize = 24;
pub const STEPS: [[i64; 3]; 4] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]];

type Comparison = fn(&i64, &i64) -> bool;

pub struct Puzzle {
    pub board: Board,
    pub stock: Stock,
    pub toml: String,
    /// The identity is first.
    pub group: Vec<Renaming>,
    /// Entries of `[symmetry]` that do not take placements to placements.
    pub misfits: Vec<String>,
    /// Sorted.
    pub members: Vec<Layout>,
    /// Those that keep to the amounts, but break a rule.
    pub strangers: Vec<Layout>,
}

/// The sum of a measure's images.
pub struct Total(Vec<Measure>);

impl Puzzle {
    pub fn generate(rng: &mut Rng) -> Puzzle {
        let has_shapes = rng.percent(55);
        let (is_hex, budget) = (!has_shapes && rng.percent(60), rng.pick(&[300, 800, 2500]));
        let (board, stock, mut members) = loop {
            let board = Board::random(rng, is_hex);
            let Some(stock) = Stock::random(rng, &board, has_shapes) else { continue };
            if let Some(all) = stock.layouts(budget).filter(|all| all.len() > budget / 12) {
                break (board, stock, all);
            }
        };
        members.sort();
        let players = if stock.players > 0 { "players = ['red', 'blue']\n" } else { "" };
        let order = if rng.percent(10) { "order = 'lex'\n" } else { "" };
        let toml = [players, order, &board.toml, &stock.toml, LETS].concat();
        let group = vec![Renaming::identity(&board, &stock)];
        let (misfits, strangers) = Default::default();
        let mut puzzle = Puzzle { board, stock, toml, group, misfits, members, strangers };
        let symmetries = puzzle.choose_symmetries(rng);
        puzzle.toml += "[rules]\n";
        for number in 0..rng.pick(&[0, 1, 1, 1, 2, 2, 3]) {
            (0..8).any(|_| puzzle.try_a_rule(rng, number));
        }
        puzzle.toml += &symmetries;
        puzzle
    }

    fn choose_symmetries(&mut self, rng: &mut Rng) -> String {
        let (mut section, mut generators) = (String::from("[symmetry]\n"), Vec::new());
        for number in 0..3 {
            let Some((entry, new)) = Renaming::random(rng, &self.board, &self.stock) else {
                continue;
            };
            if !new.keeps_placements(&self.stock) {
                self.misfits.push(entry);
                continue;
            }
            generators.push(new);
            match self.group[0].closure(&generators, LARGEST_GROUP) {
                Some(group) => {
                    self.group = group;
                    section += &format!("s{number} = {entry}\n");
                }
                None => _ = generators.pop(),
            }
        }
        section
    }

    /// Adds a rule if it splits the positions.
    fn try_a_rule(&mut self, rng: &mut Rng, number: usize) -> bool {
        let total = self.random_total(rng);
        let values = Vec::from_iter(self.members.iter().map(|layout| self.value(&total, layout)));
        let bound = rng.pick(&values).unwrap_or(0);
        let comparisons: [(&str, Comparison); 4] =
            [("==", i64::eq), ("!=", i64::ne), ("<=", i64::le), (">=", i64::ge)];
        let (sign, compare) = rng.pick(&comparisons);
        let holds = |value: &Option<i64>| value.is_some_and(|value| compare(&value, &bound));
        let passed = values.iter().filter(|value| holds(value)).count();
        if !(values.len().div_ceil(8)..values.len()).contains(&passed) {
            return false;
        }
        self.toml += &format!("rule{number} = '{} {sign} {bound}'\n", self.text(&total));
        for (layout, value) in std::mem::take(&mut self.members).into_iter().zip(&values) {
            if holds(value) { &mut self.members } else { &mut self.strangers }.push(layout);
        }
        true
    }

    /// Mostly one that the group keeps.
    pub fn random_total(&self, rng: &mut Rng) -> Total {
        let measure = Measure::random(rng, &self.board, &self.stock);
        let group = if rng.percent(70) { &self.group[..] } else { &self.group[..1] };
        let mut images = Vec::from_iter(group.iter().map(|it| measure.image(&self.board, it)));
        images.sort_by_cached_key(|image| image.text(&self.board, &self.stock));
        images.dedup_by_key(|image| image.text(&self.board, &self.stock));
        Total(images)
    }

    pub fn text(&self, total: &Total) -> String {
        let parts = total.0.iter().map(|measure| measure.text(&self.board, &self.stock));
        format!("0 + {}", Vec::from_iter(parts).join(" + "))
    }

    pub fn value(&self, total: &Total, layout: &Layout) -> Option<i64> {
        total.0.iter().map(|measure| measure.value(&self.board, &self.stock, layout)).sum()
    }

    pub fn model(&self) -> Model {
        Model::from_toml(&self.toml).verbatim()
    }

    pub fn number(&self, layout: &Layout) -> Option<usize> {
        self.members.binary_search(layout).ok()
    }

    /// For each member, the least in its class under the renamings that keep the space, and whether
    /// those are all.
    pub fn classes(&self) -> (Vec<usize>, bool) {
        let images = |renaming: &Renaming| -> Option<Vec<usize>> {
            self.members.iter().map(|layout| self.number(&renaming.apply(layout))).collect()
        };
        let kept = Vec::from_iter(self.group.iter().filter_map(images));
        let least = |member: usize| kept.iter().map(|images| images[member]).min().unwrap();
        ((0..self.members.len()).map(least).collect(), kept.len() == self.group.len())
    }
}
