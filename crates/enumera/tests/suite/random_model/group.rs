//! Random symmetries, kept as permutations of names. The library's own group code is not used, so
//! that it can be judged.

use std::collections::{BTreeMap, BTreeSet};

use super::material::Material;
use super::quoted;
use super::rng::Rng;

const MAX_GROUP: usize = 48;

/// The names that move, and where to.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Renaming(BTreeMap<String, String>);

pub struct Declared {
    pub name: String,
    pub toml: String,
    pub generators: Vec<Renaming>,
    pub is_rigid: bool,
}

impl Renaming {
    pub fn image<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.get(name).map_or(name, String::as_str)
    }

    /// Where each of `from` lands in `to`.
    pub fn numbers(&self, from: &[String], to: &[String]) -> Vec<usize> {
        let number = |name: &String| to.iter().position(|other| other == self.image(name));
        from.iter().map(|name| number(name).expect("names stay in their family")).collect()
    }

    fn from_pairs<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Renaming {
        Renaming(pairs.filter(|(a, b)| a != b).map(|(a, b)| (a.into(), b.into())).collect())
    }

    fn cycle(names: &[String]) -> Renaming {
        let names = names.iter().map(String::as_str);
        Renaming::from_pairs(names.clone().zip(names.cycle().skip(1)))
    }

    fn then(&self, next: &Renaming) -> Renaming {
        let names = self.0.keys().chain(next.0.keys());
        Renaming::from_pairs(names.map(|name| (name.as_str(), next.image(self.image(name)))))
    }

    fn cycles_toml(&self) -> String {
        let mut seen = BTreeSet::new();
        let mut cycles = Vec::new();
        for start in self.0.keys() {
            let onward = std::iter::successors(Some(start.as_str()), |name| Some(self.image(name)));
            let cycle: Vec<_> = onward.take_while(|&name| seen.insert(name)).collect();
            if !cycle.is_empty() {
                cycles.push(quoted(&cycle));
            }
        }
        format!("cycles = [{}]", cycles.join(", "))
    }
}

/// All that the entries generate, the identity first. Stops soon after `MAX_GROUP` members.
pub fn generated(entries: &[Declared]) -> Vec<Renaming> {
    let mut members = vec![Renaming::default()];
    let mut done = 0;
    while done < members.len() && members.len() <= MAX_GROUP {
        for generator in entries.iter().flat_map(|entry| &entry.generators) {
            let product = members[done].then(generator);
            if !members.contains(&product) {
                members.push(product);
            }
        }
        done += 1;
    }
    members
}

pub fn random_symmetries(rng: &mut Rng, material: &Material) -> Vec<Declared> {
    let mut entries = Vec::new();
    for _ in 0..rng.pick(&[0, 0, 1, 1, 1, 2, 2, 2, 3, 3]) {
        entries.extend(entry(rng, material, format!("s{}", entries.len())));
        if generated(&entries).len() > MAX_GROUP {
            entries.pop();
        }
    }
    entries
}

fn entry(rng: &mut Rng, material: &Material, name: String) -> Option<Declared> {
    let board = &material.board;
    let mut families = material.families();
    let scrambles_cells = board.cells.len() > 1 && rng.percent(12);
    if scrambles_cells {
        families = vec![rng.some(&board.cells, 3)];
    }
    if !families.is_empty() && rng.percent(if board.maps.is_empty() { 50 } else { 18 }) {
        let names = rng.pick(&families);
        return Some(Declared {
            name,
            toml: format!("interchange = {}", quoted(&names)),
            generators: names.windows(2).map(Renaming::cycle).collect(),
            is_rigid: !scrambles_cells,
        });
    }

    let mut keys = Vec::new();
    let mut is_rigid = !scrambles_cells;
    let (mut by_key, mut by_cycles) = (Renaming::default(), Renaming::default());
    let maps_board = !scrambles_cells && !board.maps.is_empty() && rng.percent(80);
    if maps_board {
        let rigid: Vec<_> = board.maps.iter().filter(|map| map.is_rigid).cloned().collect();
        let choice = if !rigid.is_empty() && rng.percent(50) { &rigid } else { &board.maps };
        let map = rng.pick(choice);
        let images = map.cells.iter().map(|&cell| board.cells[cell].as_str());
        let renaming = Renaming::from_pairs(board.cells.iter().map(String::as_str).zip(images));
        is_rigid = map.is_rigid;
        match map.key {
            Some(key) => {
                keys.push(format!("board = \"{key}\""));
                by_key = renaming;
            }
            None => by_cycles = renaming,
        }
    }
    let cycled = rng.pick(if maps_board { &[0, 0, 0, 1, 1, 2] } else { &[1, 1, 1, 1, 2, 3] });
    for family in rng.some(&families, cycled) {
        let length = rng.between(2, family.len() as i64) as usize;
        by_cycles = by_cycles.then(&Renaming::cycle(&rng.some(&family, length)));
    }
    if by_cycles != Renaming::default() {
        keys.push(by_cycles.cycles_toml());
    }
    let generators = vec![by_key.then(&by_cycles)];
    (!keys.is_empty()).then(|| Declared { name, toml: keys.join(", "), generators, is_rigid })
}
