//! Products and sums of cases on spaces too large for brute force, held against the other plans.
//! A plan that is forced here must apply.

use std::path::Path;

use enumera::{BigUint, Limits, Model, Space};
use rayon::prelude::*;

use crate::random_model::Rng;
use crate::random_models::seeds_or;
use crate::tunings::{self, Tuning, strictly};

const MOVES: [&str; 8] = ["R", "B", "Q", "N", "fmWfcF", "nN", "mRcpR", "R2"];
const CHECKS: [&str; 4] = [
    "all(turn != p or not attacks(p, king - p) for p in players)",
    "not (turn == white and attacks(white, black.king) or turn == black and attacks(black, white.king))",
    "not attacks(white, black.king) and count(a, rank(1)) != 1",
    "attacks(black, white.king) == (turn == white)",
];
const PEACES: [&str; 4] = [
    "not attacks(a, a)",
    "not attacks(a, a) and all(count(a, l) % 3 != 2 for l in diagonals)",
    "all(count(a, l) * count(a, l) < 2 for l in files + ranks)",
    "not any(has(a, c) and has(a, beside(c)) for c in board) and all(count(a, l) < 3 for l in files)",
];
/// `@` stands for a pile and `?` for a small number, each drawn anew.
const BIDS: [&str; 6] = [
    "? + 2 <= 2 * count(ace, @) + count(king, @) <= ? + 5",
    "count(spades, @) > ? or count(hearts, @) > count(clubs, @)",
    "all(count(s, @) <= 1 + ? for s in suits)",
    "sum(count(s, @) == 1 for s in suits) != ?",
    "count(ace, @) + count(king & hearts, @) != ?",
    "count(diamonds, @) <= count(diamonds, @) + ?",
];

fn endgame(rng: &mut Rng) -> String {
    format!(
        "players = ['white', 'black']\nboard = {{ files = 4, ranks = 3 }}\nvars.turn = 'players'\n\
         pieces.king = {{ each = {}, moves = 'K' }}\n\
         pieces.a = {{ each = [0, 2], moves = '{}' }}\n\
         pieces.b = {{ total = [0, 2], moves = '{}', on = '{}' }}\nrules.check = '{}'",
        rng.pick(&["1", "[0, 1]"]),
        rng.pick(&MOVES),
        rng.pick(&MOVES),
        rng.pick(&["board", "rank(2)", "light"]),
        rng.pick(&CHECKS),
    )
}

fn deal(rng: &mut Rng) -> String {
    let mut text =
        String::from("[deck]\n[piles]\na.size = 5\nb.size = [3, 4]\nc.size = 6\n[rules]\n");
    for (nth, bid) in rng.some(&BIDS, 3).into_iter().enumerate() {
        let fill = |letter: char| match letter {
            '@' => rng.pick(&["a", "b"]).to_owned(),
            '?' => rng.below(3).to_string(),
            _ => letter.to_string(),
        };
        text += &format!("bid{nth} = '{}'\n", String::from_iter(bid.chars().map(fill)));
    }
    text
}

fn is_product(space: &Space) -> bool {
    format!("{:?}", space.info().unwrap()).contains("adds up its counts")
}

fn assert_round_trips(space: &Space, same: &Space) {
    for position in space.sample(20, 1).unwrap() {
        space.check(&position).unwrap();
        let index = same.rank(&same.position(position.row()).unwrap()).unwrap();
        assert_eq!(space.unrank(index).unwrap().row(), position.row());
    }
}

#[test]
fn a_sum_of_cases_counts_what_check_rules_leave() {
    seeds_or(0..24).into_par_iter().for_each(|seed| {
        let text = endgame(&mut Rng::new(seed));
        let tables = [tunings::SITES, strictly(tunings::CASES)].map(|tuning| {
            let space = Model::from_toml(&text).tuning(tuning).space().unwrap();
            (space.count().unwrap(), space.count_by(&["count(white.a)", "turn"]).unwrap())
        });
        assert_eq!(tables[0], tables[1], "seed {seed}:\n{text}");
    });
}

#[test]
fn pieces_that_may_not_see_one_another_are_counted_line_by_line() {
    let applied = seeds_or(0..64).into_par_iter().map(|seed| {
        let rng = &mut Rng::new(seed);
        let text = format!(
            "board = {{ files = 4, ranks = {}, keep = '{}' }}\n\
             pieces.a = {{ total = {}, moves = '{}', on = '{}' }}\nrules.safe = '{}'",
            rng.between(3, 4),
            rng.pick(&["board", "board", "board - b2"]),
            rng.pick(&["4", "3", "[2, 5]"]),
            rng.pick(&[&MOVES[..], &["Q", "R", "fR", "K"]].concat()),
            rng.pick(&["board", "board", "board - c3"]),
            rng.pick(&PEACES),
        );
        let count = |tuning| Model::from_toml(&text).tuning(strictly(tuning)).space()?.count();
        let plain = count(tunings::SITES).unwrap();
        [tunings::PLAIN, tunings::opening(0), tunings::opening(1)].map(|tuning| {
            match count(tuning) {
                // Rules with no symmetry have no opening.
                Err(error) if Tuning::is_refusal(&error) => 0,
                found => {
                    assert_eq!(found.as_ref(), Ok(&plain), "{tuning:?}, seed {seed}:\n{text}");
                    1
                }
            }
        })
    });
    let applied: Vec<[usize; 3]> = applied.collect();
    let [by_lines, on_an_orbit, on_a_scan] =
        [0, 1, 2].map(|plan| applied.iter().map(|own| own[plan]).sum::<usize>());
    assert!(10 * by_lines >= 9 * applied.len(), "{by_lines}");
    assert!(4 * on_an_orbit.min(on_a_scan) >= applied.len(), "{on_an_orbit}, {on_a_scan}");
}

#[test]
fn a_product_deals_suit_by_suit() {
    seeds_or(0..12).into_par_iter().for_each(|seed| {
        let text = deal(&mut Rng::new(seed));
        let plain = Model::from_toml(&text).tuning(tunings::POOLS_BY_PIECE).space().unwrap();
        let model =
            Model::from_toml(&text).tuning(strictly(tunings::product(seed as u8))).best_plan();
        let (space, by) = (model.space().unwrap(), ["count(ace, c)"]);
        if plain.count().unwrap() != BigUint::ZERO {
            assert_eq!(
                space.count_by(&by),
                Ok(plain.count_by(&by).unwrap()),
                "seed {seed}:\n{text}"
            );
            assert!(is_product(&space), "seed {seed}:\n{text}");
            assert_round_trips(&space, &space);
            assert_eq!(space.count(), plain.count(), "seed {seed}:\n{text}");
        }
    });
}

#[test]
fn a_forced_plan_that_does_not_apply_says_so() {
    let deal = Model::from_toml(SMALL_DEAL);
    for tuning in [tunings::CASES, tunings::opening(0), tunings::opening(1), tunings::SPARSE] {
        let error = deal.clone().tuning(strictly(tuning)).space().unwrap().count().unwrap_err();
        assert!(Tuning::is_refusal(&error), "{error}");
    }
}

/// Placing 100 of one piece on 400 cells has ways of several words.
#[test]
fn a_product_has_edges_of_any_size() {
    let text = "board = { files = 20, ranks = 20 }\n\
        pieces = { p.total = [98, 100], q.total = [40, 41], r.total = [0, 3] }\n\
        rules.odd = '(count(p, light) + count(q)) % 2 == 1 or count(r) == 2'";
    let plain = Model::from_toml(text).space().unwrap();
    let space =
        Model::from_toml(text).tuning(strictly(tunings::product(0))).best_plan().space().unwrap();
    assert!(is_product(&space));
    assert_eq!(space.count().unwrap(), plain.count().unwrap());
    assert_round_trips(&space, &space);
}

#[test]
fn no_limit_changes_the_order_of_a_product() {
    let model =
        Model::built_in("chess-game").unwrap().tuning(strictly(tunings::product(0))).best_plan();
    let roomy = model.clone().limits(Limits::default().threads(1)).space().unwrap();
    let bytes = roomy.info().unwrap().memory.unwrap();

    let sparing = model
        .tuning(strictly(tunings::product(1)))
        .limits(Limits::default().threads(3))
        .space()
        .unwrap();
    assert!(sparing.info().unwrap().memory.unwrap() < bytes);
    assert_eq!(roomy.fingerprint().unwrap(), sparing.fingerprint().unwrap());
    assert_round_trips(&roomy, &sparing);
}

const SMALL_DEAL: &str = "[deck]\n[piles]\na.size = 2\nb.size = 3\n[rules]\n\
    bid = 'count(ace, a) == 1 and count(spades, b) > count(hearts, b)'";

#[test]
fn a_saved_product_keeps_its_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("deal.index");
    let space = Model::from_toml(SMALL_DEAL)
        .tuning(strictly(tunings::product(0)))
        .best_plan()
        .space()
        .unwrap();
    space.save(&path).unwrap();
    let saved = Model::load(&path).unwrap().space().unwrap();
    assert!(is_product(&saved));
    assert_eq!(saved.count().unwrap(), space.count().unwrap());
    assert_eq!(saved.fingerprint().unwrap(), space.fingerprint().unwrap());
    assert_round_trips(&space, &saved);
}

#[test]
fn a_saved_product_of_the_first_format_opens() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/golden/product.index");
    let saved = Model::load(path).unwrap().space().unwrap();
    assert!(is_product(&saved));
    assert_eq!(saved.count(), Model::from_toml(SMALL_DEAL).space().unwrap().count());
    assert_eq!(saved.fingerprint().unwrap(), "203fb5963ecc6f4c");
    let deals = [0u32, 1_000_003, 1_286_135].map(|index| saved.unrank(index).unwrap().to_string());
    assert_eq!(deals, ["Ac 2c | 3c 2s 2d", "As 4c | 9s 8c 2c", "As Ks | Qs Js Ts"]);
}
