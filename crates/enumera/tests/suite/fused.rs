//! The fused tables against the plain ones, on spaces with more steps than brute force can take.

use enumera::{Indexer, Model, Position, Tuning};
use rayon::prelude::*;

use crate::random_model::Rng;

/// Gives how many of the near misses were outside the space.
fn compare(model: &Model, positions: usize, rng: &mut Rng) -> usize {
    let (space, text) = (model.space().unwrap(), model.source());
    let tunings = [Tuning::Unfused, Tuning::Default, Tuning::Portable];
    let [plain, fused @ ..] =
        tunings.map(|t| model.clone().tuning(t).space().unwrap().indexer().unwrap());
    let samples = space.sample(positions, 2).unwrap();
    let rows: Vec<i64> = samples.iter().flat_map(|sample| sample.row()).copied().collect();
    for indexer in &fused {
        assert!(round_trip(indexer, &rows) == round_trip(&plain, &rows), "{text}");
    }
    let is_refused = |sample: &&Position| {
        let row = near_miss(sample, rng);
        let is_member = space.position(&row).and_then(|p| space.check(&p)).is_ok();
        let expected = plain.find(&row).unwrap();
        assert_eq!(expected.is_some(), is_member, "{row:?} in\n{text}");
        for indexer in &fused {
            assert_eq!(indexer.find(&row), Ok(expected), "{row:?} in\n{text}");
        }
        !is_member
    };
    samples.iter().filter(is_refused).count()
}

/// The indices of the rows, their bitboards, and the indices of those.
fn round_trip(indexer: &Indexer, rows: &[i64]) -> [Vec<u64>; 3] {
    let mut indices = vec![0; rows.len() / indexer.width()];
    let (mut again, mut words) = (indices.clone(), vec![0; indices.len() * indexer.words()]);
    indexer.rank_batch(rows, &mut indices).unwrap();
    indexer.unrank_bitboards_batch(&indices, &mut words).unwrap();
    let mut narrow = vec![0u16; words.len()];
    if indexer.unrank_bitboards_batch(&indices, &mut narrow).is_ok() {
        indexer.rank_bitboards_batch(&narrow, &mut again).unwrap();
    } else {
        indexer.rank_bitboards_batch(&words, &mut again).unwrap();
    }
    [indices, words, again]
}

fn near_miss(position: &Position, rng: &mut Rng) -> Vec<i64> {
    let mut row = position.row().to_vec();
    let (a, b) = (rng.below(row.len()), rng.below(row.len()));
    match rng.below(3) {
        0 => row.swap(a, b),
        1 => row[a] = row[b],
        _ => row[a] += rng.pick(&[-1, 1, 1, 2, 16, 256, 1 << 16, 1 << 32]),
    }
    row
}

#[test]
fn real_games_agree() {
    for name in ["tinyhouse", "holdem", "onitama", "onitama-deals", "pentago", "connect-four"] {
        let plain = Model::built_in(name).unwrap();
        let up_to = if name == "tinyhouse" { "mirror" } else { "all" };
        for model in [plain.clone().up_to(up_to), plain] {
            let refused = compare(&model, 2000, &mut Rng::new(2));
            assert!((100..1900).contains(&refused), "{name}: {refused} refused");
        }
    }
}

/// Many kinds of piece and many numbers, some of which can take only one value.
fn crowded_model(rng: &mut Rng) -> Model {
    let (files, ranks) = (rng.between(2, 4), rng.pick(&[2, 3, 4, 4, 5]));
    let mut text = format!("board = {{ files = {files}, ranks = {ranks} }}\npiles.hand = {{}}\n");
    text += "pieces.chip = { total = [0, 1], on = 'board | hand' }\n";
    for piece in 0..rng.between(1, 15) {
        let most = rng.pick(&[0, 1, 1, 1, 1, 2, 2, 3, 5]);
        let on =
            rng.pick(&["board", "board", "board | hand", "board | hand", "dark", "rank(1) | hand"]);
        text += &format!("pieces.p{piece} = {{ total = [0, {most}], on = '{on}' }}\n");
    }
    for var in 0..rng.pick(&[0, 1, 2, 4, 9]) {
        text += &format!("vars.v{var} = {{ min = -1, max = {} }}\n", rng.pick(&[-1, -1, 0, 1, 3]));
    }
    let rule = rng.pick(&["True", "True", "count(pieces, board) <= 6", "count(p0, rank(1)) <= 1"]);
    Model::from_toml(&format!("{text}rules.r = '{rule}'"))
}

#[test]
fn crowded_small_boards_agree() {
    let tried = (0..200u64).into_par_iter().filter(|&seed| {
        let rng = &mut Rng::new(seed);
        let model = crowded_model(rng);
        let fits = model.space().unwrap().count().unwrap().bits() <= 64;
        fits && compare(&model, 150, rng) > 0
    });
    assert!(tried.count() > 150);
}
