//! Two spaces with one fingerprint have one index.

use enumera::{BigUint, Model, Position, Space};

use crate::cases::indices;
use crate::random_model::{self, Rng};

const WITH_EDGES: &str = include_str!("../data/graph-with-edges.toml");
const WITHOUT_EDGES: &str = include_str!("../data/graph-without-edges.toml");

fn classes(text: &str) -> Option<Space> {
    Model::from_toml(text).up_to("all").space().ok()
}

fn positions(space: &Space) -> Vec<Vec<i64>> {
    let (count, mut positions) = (space.count().unwrap(), Vec::<Position>::new());
    if count != BigUint::ZERO {
        let spread = (0..400u32).map(|step| &count * step / 401u32);
        space.unrank_many(&Vec::from_iter(spread.chain(indices(&count))), &mut positions).unwrap();
    }
    positions.iter().map(|position| position.row().to_vec()).collect()
}

/// Fails if two of the spaces share a fingerprint and not an order. Gives the number of orders.
fn orders_among(spaces: impl Iterator<Item = Space>) -> usize {
    let mut seen: Vec<(String, Vec<Vec<i64>>, Space)> = Vec::new();
    for space in spaces {
        let (print, order) = (space.fingerprint().unwrap(), positions(&space));
        if let Some(other) = seen.iter().find(|other| other.0 == print && other.1 != order) {
            panic!(
                "one fingerprint, two orders:\n{}\n{}",
                other.2.model().source(),
                space.model().source()
            );
        }
        seen.push((print, order, space));
    }
    seen.into_iter().map(|entry| entry.1).collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn edges_that_move_an_index_change_the_fingerprint_and_one_without_them_is_refused() {
    const NO_EDGES: &str = "3b8c2df3c4fcb242";
    let [with, without] = [WITH_EDGES, WITHOUT_EDGES].map(|text| classes(text).unwrap());
    let [first, second] = [&with, &without].map(|space| space.unrank(13_462_519u32).unwrap());
    assert_ne!(first.row(), second.row());
    assert_eq!(without.fingerprint().unwrap(), NO_EDGES);
    let current = with.fingerprint().unwrap();
    assert_ne!(current, NO_EDGES);

    let opens =
        |space: &Space, print| space.model().clone().expect_fingerprint(print).space().is_ok();
    assert!(!opens(&with, NO_EDGES) && opens(&with, &current) && !opens(&without, &current));
}

#[test]
fn random_edits_of_edges_never_move_an_index_unnoticed() {
    let rng = &mut Rng::new(1);
    let model: toml::Table = WITH_EDGES.parse().unwrap();
    let edited = (0..10).map(|edits| {
        let mut model = model.clone();
        let cells = model["board"]["cells"].as_array().unwrap().clone();
        let edges = model["board"]["edges"].as_array_mut().unwrap();
        for _ in 0..edits / 2 {
            let (edge, end) = (rng.below(edges.len()), rng.below(2));
            edges[edge][end] = cells[rng.below(cells.len())].clone();
        }
        edges.truncate(if edits == 0 { 0 } else { usize::MAX });
        model.to_string()
    });
    assert!(orders_among(edited.filter_map(|text| classes(&text))) > 1);
}

/// Edits that leave a valid model fairly often: of a digit, of the order of two lines, or a cut.
fn edit(rng: &mut Rng, text: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let line = rng.below(lines.len() - 1);
    match (rng.below(3), lines[line].rfind(|it: char| it.is_ascii_digit())) {
        (0, Some(digit)) => lines[line].replace_range(digit..=digit, &rng.below(4).to_string()),
        (1, _) => _ = lines.remove(line),
        _ => lines.swap(line, line + 1),
    }
    lines.join("\n")
}

#[test]
fn random_small_edits_never_move_an_index_unnoticed() {
    let moved = (0..60).map(|seed| {
        let (rng, text) = (&mut Rng::new(seed), random_model::generate(seed).recipe.to_string());
        let texts = Vec::from_iter((0..8).map(|_| edit(rng, &text)).chain([text.clone()]));
        let plain = texts.iter().filter_map(|text| Model::from_toml(text).space().ok());
        let is_small = |space: &Space| space.count().is_ok_and(|count| count.bits() < 24);
        orders_among(plain.chain(texts.iter().filter_map(|text| classes(text))).filter(is_small))
    });
    assert!(moved.sum::<usize>() > 120);
}
