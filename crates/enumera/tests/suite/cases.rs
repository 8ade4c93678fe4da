//! The published and independently computed counts of `data/cases.toml`, and their indices.

use enumera::{BigUint, Model, Space};
use rayon::prelude::*;

use crate::options::with_options;
use crate::random_model::Rng;

/// Spaces with at most this many plain positions are gone through whole.
const MOST_EXHAUSTED: u32 = 3_000_000;

pub struct Case {
    pub name: String,
    pub args: Vec<String>,
    count: BigUint,
    is_indexed: bool,
}

pub fn cases() -> Vec<Case> {
    let file: toml::Table = include_str!("../data/cases.toml").parse().unwrap();
    let cases = file["case"].as_array().unwrap().iter().map(|case| {
        let args = case.get("args").and_then(|args| args.as_array()).into_iter().flatten();
        Case {
            name: case["model"].as_str().unwrap().into(),
            args: args.map(|arg| arg.as_str().unwrap().into()).collect(),
            count: case["count"].as_str().unwrap().parse().unwrap(),
            is_indexed: case.get("indexed").and_then(|value| value.as_bool()) != Some(false),
        }
    });
    cases.collect()
}

impl Case {
    fn model(&self, with_symmetry: bool) -> Model {
        let options = self.args.chunks(2).map(|pair| (pair[0].as_str(), pair[1].as_str()));
        let options = options.filter(|option| with_symmetry || option.0 != "--up-to");
        with_options(Model::built_in(&self.name).unwrap(), options)
    }

    fn check(&self) {
        let title = format!("{} {}", self.name, self.args.join(" "));
        let space = self.model(true).space().unwrap();
        assert_eq!(space.count().unwrap(), self.count, "{title}");
        for sample in space.sample(20, 1).unwrap() {
            assert_eq!(space.canonical(&sample).unwrap().position, sample, "{title}");
        }
        if !self.is_indexed {
            return;
        }
        // The index counts the paths of its diagram, where `count` used Burnside's lemma.
        assert_eq!(space.list(&self.count - 1u32..).unwrap().count(), 1, "{title}");
        round_trip(&space, &indices(&self.count), &title);
        if space.symmetries().len() > 1 && self.count <= MOST_EXHAUSTED.into() {
            let plain = self.model(false).space().unwrap();
            if plain.count().unwrap() <= MOST_EXHAUSTED.into() {
                exhaust(&space, &plain, &title);
            }
        }
    }
}

/// Both ends, and random ones.
pub fn indices(count: &BigUint) -> Vec<BigUint> {
    let mut rng = Rng::new(1);
    let digits = count.bits() / 16 + 2;
    let random = (0..100).map(|_| {
        (0..digits).fold(BigUint::ZERO, |high, _| (high << 16u32) + rng.below(1 << 16)) % count
    });
    let ends = (0..3u32).flat_map(|step| [step.into(), count * 3u32 - 1u32 - step]);
    ends.map(|index: BigUint| index % count).chain(random).collect()
}

/// Single calls come first, since they use the plain tables until a batch has fused them.
pub fn round_trip(space: &Space, indices: &[BigUint], title: &str) {
    let (mut positions, mut images, mut expected) = (Vec::new(), Vec::new(), Vec::new());
    for index in indices {
        let position = space.unrank(index.clone()).unwrap();
        assert_eq!(space.check(&position), Ok(()), "{title}: index {index}");
        for symmetry in space.symmetries() {
            let image = symmetry.apply(&position).unwrap();
            assert_eq!(space.rank(&image).as_ref(), Ok(index), "{title}: {image}");
            images.push(image);
            expected.push(index.clone());
        }
        positions.push(position);
    }
    let (mut unranked, mut ranked) = (Vec::new(), Vec::new());
    space.unrank_many(indices, &mut unranked).unwrap();
    space.rank_many(&images, &mut ranked).unwrap();
    assert!(unranked == positions && ranked == expected, "{title}: batches differ");
}

/// Every position lands in a class, and each class has the size that `canonical` says.
fn exhaust(classes: &Space, plain: &Space, title: &str) {
    let (indexer, mut positions) = (classes.indexer().unwrap(), plain.list(..).unwrap());
    let mut sizes = vec![0; indexer.count() as usize];
    while let Some(position) = positions.advance() {
        sizes[indexer.rank(position.row()).unwrap() as usize] += 1;
    }
    assert_eq!(BigUint::from(sizes.iter().sum::<u64>()), plain.count().unwrap(), "{title}");
    for (index, position) in classes.list(..).unwrap().enumerate() {
        let canonical = classes.canonical(&position).unwrap();
        assert_eq!(indexer.rank(position.row()), Ok(index as u64), "{title}: {position}");
        assert_eq!((canonical.position, canonical.class_size), (position, sizes[index]), "{title}");
    }
}

#[test]
fn every_case_counts_samples_and_indexes() {
    let cases = cases();
    assert!(cases.len() > 60);
    cases.par_iter().for_each(Case::check);
}

#[test]
fn tables_stay_small() {
    let memory = |model: Model| model.up_to("all").space().unwrap().info().unwrap().memory.unwrap();
    assert!(memory(Model::built_in("holdem").unwrap()) <= 16_000_000);
    let five_men = Model::built_in("endgame").unwrap().set("white_queens", 1).set("black_rooks", 1);
    assert!(memory(five_men.require("legal")) <= 256_000_000);
}

#[test]
fn the_manuals_table_of_numbers_has_only_these_cases() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/numbers.md");
    let page = std::fs::read_to_string(page).unwrap().replace("\\|", "|").replace('"', "");
    let has_row = |case: &&Case| {
        let arguments = format!("{} {}", case.name, case.args.join(" "));
        let row = page.split_once(&format!("| `{}` | ", arguments.trim()));
        row.is_some_and(|(_, row)| row.replace(',', "").starts_with(&format!("{} ", case.count)))
    };
    assert_eq!(cases().iter().filter(has_row).count(), page.matches("| `").count());
}
