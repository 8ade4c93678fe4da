//! The index order is a promise. `data/golden/` holds spaces, each with its fingerprint and a hash
//! of its positions at fixed indices and for a fixed seed. A line there never changes.
//!
//! An entry is `== NAME`, the text of the model unless it is built in, options as comments, and one
//! line for each group: `-> UP_TO FINGERPRINT HASH`. To pin a new one, add it with `-> UP_TO`
//! alone, and copy the line that the failure shows.

use enumera::{BigUint, Limits, Model, Space};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::cases::indices;
use crate::options::with_options;
use crate::tunings::{self, Tuning};

const PLAIN: &str = "-";
/// Stands between the group and the fingerprint where only samples are pinned.
const NO_INDEX: &str = "no-index";

/// The pinned lines of a file, each with its model.
fn pins(file: &str) -> Vec<(&str, Model, &str)> {
    let entries = file.split("\n== ").skip(1);
    let pins = entries.flat_map(|entry| {
        let (name, rest) = entry.split_once('\n').unwrap();
        let is_text = |line: &&str| !line.starts_with("-> ") && !line.starts_with("# --");
        let text = rest.lines().filter(is_text).collect::<Vec<_>>().join("\n");
        let model = match text.trim() {
            "" => Model::built_in(name).unwrap(),
            _ => Model::from_toml(&text),
        };
        let options = rest.lines().filter(|line| line.starts_with("# --"));
        let options = options.map(|line| line[2..].split_once(' ').unwrap());
        let model =
            with_options(model, options.map(|(flag, value)| (flag, value.trim_matches('"'))));
        let lines = rest.lines().filter_map(|line| line.strip_prefix("-> "));
        lines.map(move |line| (name, model.clone(), line))
    });
    pins.collect()
}

fn hash(space: &Space, has_index: bool) -> String {
    let (count, mut positions) = (space.count().unwrap(), Vec::new());
    if count != BigUint::ZERO {
        if has_index {
            space.unrank_many(&indices(&count), &mut positions).unwrap();
        }
        let sampler = space.uniform_sampler(2026).unwrap();
        positions.extend((0..70).map(|number| sampler.get(number).unwrap()));
    }
    let numbers = positions.iter().flat_map(|position| position.row());
    let digest = Sha256::digest(numbers.flat_map(|n| n.to_le_bytes()).collect::<Vec<_>>());
    digest[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The fingerprint as it is pinned. A pin that leaves out a graph's edges fits other orders too: it
/// must be refused, and the fingerprint that is computed is pinned beside it.
fn fingerprint(space: &Space, line: &str) -> String {
    let computed = space.fingerprint().unwrap();
    let pairs = include_str!("../data/golden/graphs-with-edges.txt").lines();
    let mut pairs = pairs.filter_map(|pair| pair.split_once(' '));
    let Some((earlier, _)) = pairs.find(|pair| pair.1 == computed && line.contains(pair.0)) else {
        return computed;
    };
    let refusal = space.model().clone().expect_fingerprint(earlier).space().unwrap_err();
    assert!(refusal.to_string().contains(&computed), "{refusal}");
    earlier.to_owned()
}

fn check(file: &str, tunings: &[Tuning]) -> usize {
    let pins = pins(file);
    let faults = pins.par_iter().flat_map_iter(|(name, model, line)| {
        let up_to = line.split(' ').next().unwrap();
        let has_index = !line.contains(NO_INDEX);
        let model = if up_to == PLAIN { model.clone() } else { model.clone().up_to(up_to) };
        tunings.iter().filter_map(move |&tuning| {
            let space = model.clone().verbatim().tuning(tuning).space().unwrap();
            let mark = if has_index { String::new() } else { format!(" {NO_INDEX}") };
            let found =
                format!("{up_to}{mark} {} {}", fingerprint(&space, line), hash(&space, has_index));
            (found != *line).then(|| format!("{name}, {tuning:?}: -> {found}"))
        })
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "the order has moved:\n{}", faults.join("\n"));
    pins.len()
}

#[test]
fn built_in_models_keep_their_order() {
    let file = include_str!("../data/golden/built-in.txt");
    check(file, &[tunings::DEFAULT, tunings::PORTABLE]);
    // Edition 1 cannot index these, so they have no order to keep. Their counts are among the cases.
    for name in Model::built_in_names()
        .filter(|name| !["chess-bound", "chess-game", "chess960-game"].contains(name))
    {
        assert!(file.contains(&format!("\n== {name}\n")), "{name} is not pinned");
    }
}

#[test]
fn larger_spaces_keep_their_order() {
    assert!(check(include_str!("../data/golden/larger.txt"), &[tunings::DEFAULT]) > 10);
}

#[test]
fn stored_random_models_keep_their_order() {
    let tunings = [tunings::DEFAULT, tunings::PORTABLE, tunings::PLAIN];
    assert!(check(include_str!("../data/golden/random.txt"), &tunings) >= 500);
}

#[test]
fn stored_random_boards_keep_their_order() {
    let tunings = [tunings::DEFAULT, tunings::PLAIN];
    assert!(check(include_str!("../data/golden/boards.txt"), &tunings) > 200);
}

#[test]
fn folded_expressions_keep_their_order() {
    assert!(check(include_str!("../data/golden/folds.txt"), &[tunings::DEFAULT]) > 300);
}

#[test]
fn rare_plans_keep_their_order() {
    assert!(check(include_str!("../data/golden/plans.txt"), &[tunings::DEFAULT]) > 150);
}

#[test]
fn symmetric_graphs_keep_their_order() {
    let tunings = [tunings::DEFAULT, tunings::PORTABLE, tunings::PLAIN];
    assert!(check(include_str!("../data/golden/graphs.txt"), &tunings) > 60);
}

#[test]
fn threads_and_limits_change_nothing() {
    let model = Model::built_in("tinyhouse").unwrap().up_to("all");
    let found = [(1, 4 << 30), (3, 2 << 20)].map(|(threads, memory)| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let space = model.clone().limits(Limits::default().max_memory(memory)).space().unwrap();
        pool.install(|| (space.fingerprint().unwrap(), hash(&space, true)))
    });
    assert_eq!(found[0], found[1]);
}

#[test]
fn a_fingerprint_follows_the_order_and_ignores_harmless_edits() {
    let text = Model::built_in("tinyhouse").unwrap().source().to_owned();
    let print = |model: Model| model.space().unwrap().fingerprint().unwrap();
    let usual = print(Model::from_toml(&text).up_to("mirror,colours"));
    let harmless = format!("# A comment.\n{text}")
        .replace("Tinyhouse", "Other")
        .replace(" | hand", "|hand")
        .replace("[let]", "[let]\nunused = 'has(king, a1)'");
    assert_eq!(print(Model::from_toml(&harmless).up_to("colours,mirror")), usual);

    let plain = Model::from_toml(&text);
    let others = [
        plain.clone(),
        plain.clone().up_to("mirror"),
        plain.clone().up_to("colours"),
        plain.clone().require("turn == white"),
        plain.clone().require("turn == black"),
        plain.clone().tuning(tunings::SITES),
        Model::from_toml(&format!("order = 'lex'\n{text}")),
    ];
    let prints = others.map(print).into_iter().chain([usual.clone()]);
    assert_eq!(prints.collect::<std::collections::HashSet<_>>().len(), 8);

    assert!(plain.clone().up_to("all").expect_fingerprint(&usual).space().is_ok());
    let refusal = plain.expect_fingerprint(&usual).space().unwrap_err();
    assert_eq!(refusal.kind(), enumera::ErrorKind::Fingerprint);
    let later = Model::from_toml(&format!("layout = 2\n{text}")).space().unwrap_err();
    assert!(later.to_string().contains("layout"), "{later}");
}
