//! Models made for the counting planner's own plans, each of which is forced against brute force:
//! some pieces are alike, local rules are about a few pieces, and inventories are about all.

use std::collections::BTreeMap;

use enumera::{BigUint, ErrorKind, Limits, Model, Position, Setting, Space, Value};
use rayon::prelude::*;

use crate::random_model::Rng;
use crate::random_models::seeds;
use crate::tunings::{self, Tuning, strictly};

const PIECES: [&str; 4] = ["p", "q", "r", "s"];
const CELLS: [&str; 6] = ["a1", "b1", "c1", "a2", "b2", "c2"];
const TUNINGS: [Tuning; 4] =
    [tunings::PORTABLE, tunings::PLAIN, tunings::SPARSE, tunings::WIDE_SPARSE];
/// The usual seeds are cut to this many.
const MODELS: usize = 24;

/// `@` stands for a piece, `#` for a cell and `?` for a small number, each drawn anew.
const RULES: [&str; 18] = [
    "all(count(t, l) == 1 for t in alike for l in ranks)",
    "count(q) == 2",
    "all(count(t, l) <= 1 for t in alike for l in ranks)",
    "all(count(t, l) != 2 for t in alike for l in files)",
    "not any(has(t, c) and has(t, beside(c)) for t in alike for c in board)",
    "sum(has(t) for t in alike) >= ?",
    "max(count(t) for t in alike) <= ? + count(empty, #)",
    "all(count(t, light) <= count(t, dark) + 1 for t in alike)",
    "any(has(t, #) and has(u, #) for t in alike for u in alike if t != u) or v == 0",
    "not attacks(p, @)",
    "v != ? or has(@, #) and has(empty, #)",
    "v == 0 or not has(pieces, #) or has(p, #)",
    "sum(has(p, f) for f in files) >= count(@) - ?",
    "max(0, count(@) - 1) + max(0, count(@, light) - 1) <= 4 - count(pieces) // 2",
    "count(@) + count(@, hand) <= 1 + ?",
    "count(@, # | #) != 1",
    "count(pieces) >= 3 + ?",
    "(count(@) + 2 * count(@, rank(1))) % 3 != ?",
];
const QUERIES: [&str; 4] =
    ["count(pieces)", "max(count(t) for t in alike)", "count(@, dark) + v", "pos(@)"];

fn filled(template: &str, rng: &mut Rng) -> String {
    let fill = |letter: char| match letter {
        '@' => rng.pick(&PIECES).to_owned(),
        '#' => rng.pick(&CELLS).to_owned(),
        '?' => rng.below(3).to_string(),
        _ => letter.to_string(),
    };
    template.chars().map(fill).collect()
}

fn model(rng: &mut Rng) -> String {
    let (supply, is_symmetric) = (rng.pick(&["[0, 6]", "[0, 2]", "[1, 2]"]), rng.percent(40));
    let place = |rng: &mut Rng| rng.pick(&["board", "board", "board - a1", "rank(1) | b2"]);
    let (own, shared, most) = (place(rng), place(rng), 1 + rng.below(2));
    let mut text = format!(
        "board = {{ files = 3, ranks = 2 }}\nvars.v = {{ min = 0, max = 2 }}\n\
         piles.hand = {{ size = [0, 1] }}\nlet.alike = '[q, r, s]'\n\
         pieces.p = {{ total = [0, {most}], moves = '{}', on = '({own}) | hand' }}\n",
        rng.pick(&["K", "R", "N"])
    );
    for piece in &PIECES[1..] {
        text += &format!("pieces.{piece} = {{ total = {supply}, on = '{shared}' }}\n");
    }
    if most == 1 {
        // A lone piece that rules hang on, as on a king, is what a sum of cases needs.
        text += "rules.lone = 'not any(has(p, c) and count(q | r | s, beside(c)) > 1 for c in board)'\n";
    }
    let (rules, count) = (if is_symmetric { &RULES[..9] } else { &RULES[..] }, 1 + rng.below(4));
    for (nth, rule) in rng.some(rules, count).into_iter().enumerate() {
        text += &format!("rules.rule{nth} = '{}'\n", filled(rule, rng));
    }
    text
}

/// By the direct evaluator.
fn members(space: &Space) -> Vec<Position> {
    let rows = (0..5i64.pow(6) * 6).map(|number| {
        let cells = (0..6).map(|cell| number / 5i64.pow(cell) % 5);
        Vec::from_iter(cells.chain([number / 5i64.pow(6) % 2, number / 5i64.pow(6) / 2]))
    });
    let positions = rows.filter_map(|row| space.position(&row).ok());
    positions.filter(|position| space.check(position).is_ok()).collect()
}

/// Says for each plan whether it applied.
fn check(seed: u64) -> Vec<bool> {
    let rng = &mut Rng::new(seed);
    let text = model(rng);
    let (model, query) = (Model::from_toml(&text), filled(rng.pick(&QUERIES), rng));
    let members = members(&model.space().unwrap());
    // That plan is held against brute force by the other random models.
    let plain = model.clone().tuning(tunings::POOLS_BY_PIECE).space().unwrap();
    let table = plain.count_by(&[&query]).unwrap();
    let set = rng.pick(&["p", "q", "p | r", "pieces"]);
    let heat = |space: &Space| {
        // An empty space has no chances.
        let map = (!members.is_empty()).then(|| space.heatmap(set, &[]).unwrap());
        map.map(|map| CELLS.map(|cell| map.get(cell).unwrap().clone()))
    };
    let plain_heat = heat(&model.clone().tuning(tunings::SITES).space().unwrap());
    let mut by_pieces = BTreeMap::<_, BigUint>::new();
    for member in &members {
        let pieces = member.row()[..6].iter().filter(|&&value| value != 0).count();
        *by_pieces.entry(vec![Value::Number(pieces as i64)]).or_default() += 1u32;
    }
    let nth = seed as u8;
    let others = [tunings::product(nth), tunings::opening(0), tunings::opening(1), tunings::CASES];
    let mut applied = Vec::new();
    for tuning in TUNINGS.into_iter().chain(others) {
        let title = format!("seed {seed}, {tuning:?}, by {query}:\n{text}");
        let space = model.clone().tuning(tuning).best_plan().space().unwrap();
        let forced = model.clone().tuning(strictly(tuning)).space().unwrap().count();
        applied.push(!forced.as_ref().is_err_and(Tuning::is_refusal));
        let count = if applied.ends_with(&[true]) { forced } else { space.count() };
        assert_eq!(count, Ok(members.len().into()), "{title}");
        assert_eq!(space.count_by(&[&query]).as_ref(), Ok(&table), "{title}");
        let rows = space.count_by(&["count(pieces, board)"]).unwrap();
        assert_eq!(BTreeMap::from_iter(rows), by_pieces, "{title}");
        assert_eq!(heat(&space), plain_heat, "{set}, {title}");
        if others[1..].contains(&tuning) {
            continue;
        }

        let mut indices = Vec::new();
        space.rank_many(&members, &mut indices).expect(&title);
        let listed = Vec::from_iter(space.list(..).unwrap());
        assert_eq!(listed.len(), members.len(), "{title}");
        for (member, index) in members.iter().zip(indices) {
            assert_eq!(listed[usize::try_from(index).unwrap()].row(), member.row(), "{title}");
        }
        for (index, position) in listed.iter().enumerate().step_by(listed.len() / 50 + 1) {
            assert_eq!(space.unrank(index).unwrap().row(), position.row(), "{title}");
            let mut row = position.row().to_vec();
            row[rng.below(6)] = rng.between(0, 4);
            let other = space.position(&row).unwrap();
            assert_eq!(space.rank(&other).is_ok(), space.check(&other).is_ok(), "{title}");
        }
    }
    applied
}

fn few_seeds() -> Vec<u64> {
    let most = if std::env::var("ENUMERA_SEEDS").is_ok() { usize::MAX } else { MODELS };
    seeds().take(most).collect()
}

#[test]
fn every_plan_agrees_with_brute_force() {
    let applied: Vec<_> = few_seeds().into_par_iter().map(check).collect();
    // Where a plan does not apply the usual one takes over, which would agree whatever that plan did.
    for plan in 0..applied[0].len() {
        let models = applied.iter().filter(|own| own[plan]).count();
        assert!(
            applied.len() < MODELS || 6 * models >= applied.len(),
            "plan {plan} ran on {models}"
        );
    }
}

#[test]
fn whole_lines_agree_with_a_step_for_each_cell() {
    const MORE: [&str; 6] = [
        "count(queen) == n",
        "count(queen) >= n - 1",
        "not has(queen, b2 | c1)",
        "count(queen, dark) == v",
        "has(queen, a1 | b3) or v == 1",
        "count(queen, file(2) | file(n - 1)) != 1",
    ];
    let check = |seed| {
        let rng = &mut Rng::new(seed);
        let (n, kinds) = (5 + rng.below(2), rng.pick(&["queen = {}", "queen.total = [0, 6]"]));
        let text = format!(
            "params.n = {n}\nboard = {{ files = 'n', ranks = 'n' }}\npieces.{kinds}\n\
             vars.v = {{ min = 1, max = 2 }}\n\
             rules.peace = 'all(count(queen, l) <= 1 for l in files + ranks + diagonals)'\n\
             rules.more = '{}'",
            rng.pick(&MORE)
        );
        let answers = |tuning| {
            let space = Model::from_toml(&text).tuning(tuning).space().unwrap();
            let rows = space.count_by(&["count(queen, rank(2) | a3) + v"]).unwrap();
            let map = (!rows.is_empty()).then(|| space.heatmap("queen", &[]).unwrap());
            let means = |map: enumera::Heatmap| {
                Vec::from_iter(space.schema().cells().map(|cell| map.get(cell).unwrap().clone()))
            };
            (space.count().unwrap(), rows, map.map(means))
        };
        let expected = answers(tunings::SITES);
        for tuning in [tunings::WHOLE_LINES, tunings::opening(1)] {
            assert_eq!(answers(tuning), expected, "{tuning:?}:\n{text}");
        }
        let forced = Model::from_toml(&text).tuning(strictly(tunings::WHOLE_LINES));
        forced.space().unwrap().count().is_ok()
    };
    let applied = Vec::from_par_iter(few_seeds().into_par_iter().map(check));
    assert!(3 * applied.iter().filter(|&&applies| applies).count() > applied.len(), "{applied:?}");
}

#[test]
fn the_highest_dice_are_the_same_from_the_top_down() {
    let check = |seed| {
        let rng = &mut Rng::new(seed);
        let (dice, sides, kept) = (3 + rng.below(4), 5 + rng.below(3), 1 + rng.below(3));
        let size = if rng.percent(70) { dice.to_string() } else { format!("[1, {dice}]") };
        let supply = rng.pick(&["", "", ", total = [0, 2]"]);
        let text =
            format!("piles.roll.size = {size}\npieces.face = {{ number = {sides}{supply} }}");
        let highest = format!(
            "sum(min({kept}, count(union(face[j] for j in range(i, {sides})))) for i in range({sides}))"
        );
        let answers = |tuning| {
            let space = Model::from_toml(&text).tuning(tuning).space().unwrap();
            [space.count_by(&[&highest]), space.weighted_count_by(&[&highest])]
        };
        let expected = answers(tunings::SITES).map(Result::unwrap);
        assert_eq!(answers(tunings::REVERSED).map(Result::unwrap), expected, "{text}");
        answers(strictly(tunings::REVERSED)).iter().all(Result::is_ok)
    };
    let applied = Vec::from_par_iter(few_seeds().into_par_iter().map(check));
    assert!(4 * applied.iter().filter(|&&applies| applies).count() > applied.len(), "{applied:?}");
}

const LATIN: &str = "board = { files = 5, ranks = 5 }\n\
    pieces = { p = {}, q = {}, r = {}, s = {}, t = {} }\n\
    rules.latin = 'all(count(d, l) == 1 for d in pieces for l in files + ranks)'";

#[test]
fn threads_change_no_result() {
    let results = [1, 3].map(|threads| {
        let limits = Limits::default().threads(threads);
        let space = Model::from_toml(LATIN).limits(limits).best_plan().space().unwrap();
        assert_eq!(space.count(), Ok(161_280u32.into()));
        (space.fingerprint().unwrap(), space.sample(5, 1).unwrap()[4].row().to_vec())
    });
    assert_eq!(results[0], results[1]);
}

#[test]
fn the_best_plan_indexes_what_edition_1_cannot_and_a_file_keeps_its_order() {
    let model =
        Model::built_in("chess-game").unwrap().limits(Limits::default().max_memory(48 << 20));
    let error = model.space().unwrap().sample(1, 0).unwrap_err();
    assert_eq!((error.kind(), error.alternative()), (ErrorKind::Limit, Some(Setting::BestPlan)));

    let space = model.limits(Limits::default()).best_plan().space().unwrap();
    let folder = tempfile::tempdir().unwrap();
    space.save(folder.path().join("chess.index")).unwrap();
    // Another tuning stands for a later release, whose planner would choose otherwise.
    let saved = Model::load(folder.path().join("chess.index")).unwrap().tuning(tunings::SITES);
    let saved = saved.expect_fingerprint(&space.fingerprint().unwrap()).space().unwrap();
    assert_eq!(saved.info().unwrap().fingerprint, space.fingerprint().unwrap());
    for (position, same) in space.sample(50, 7).unwrap().iter().zip(saved.sample(50, 7).unwrap()) {
        space.check(position).unwrap();
        assert_eq!(position.row(), same.row());
        assert_eq!(space.unrank(saved.rank(&same).unwrap()).unwrap().row(), position.row());
    }
}

#[test]
fn another_order_has_another_fingerprint() {
    let model = Model::built_in("queens").unwrap().set("n", 5);
    let prints = [tunings::SITES, tunings::POOLS_BY_PIECE, tunings::PLAIN].map(|tuning| {
        let space = model.clone().tuning(tuning).best_plan().space().unwrap();
        let order = Vec::from_iter(space.list(..).unwrap().map(|it| it.row().to_vec()));
        (order, space.fingerprint().unwrap())
    });
    assert!(prints.iter().any(|other| other.0 != prints[0].0));
    for (order, print) in &prints {
        assert!(*order == prints[0].0 || *print != prints[0].1);
        assert_ne!(*print, model.space().unwrap().fingerprint().unwrap());
    }
}

#[test]
fn two_rolls_side_by_side_give_the_same_odds() {
    let text = "piles = { a.size = 8, b.size = 6 }\n\
        pieces = { red = { number = 5, on = 'a' }, blue = { number = 5, on = 'b' } }\n\
        let.top = 'lambda v, faces: count(union(faces[i] for i in range(v, 5)))'";
    // The last two go from the top down.
    for by in [
        "sum(min(count(red[v]), count(blue[v])) for v in range(5))",
        "sum(min(2, top(v, red)) - min(3, top(v, blue)) for v in range(5))",
        "sum(top(v, red) > top(v, blue) for v in range(5))",
    ] {
        let rows = |tuning| Model::from_toml(text).tuning(tuning).space()?.weighted_count_by(&[by]);
        assert_eq!(
            rows(strictly(tunings::SIDE_BY_SIDE)).unwrap(),
            rows(tunings::RIVALS[1]).unwrap(),
            "{by}"
        );
    }
}
