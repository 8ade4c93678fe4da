//! Labels, lists, `sorted`, `cards`, `has_all`, copies by rank, and numbered pieces.

use std::collections::BTreeMap;

use enumera::{BigUint, Model, Space, Value};

use super::{built_in, open};

fn table(space: &Space, by: &str) -> String {
    let rows = space.count_by(&[by]).unwrap_or_else(|error| panic!("{error}"));
    Vec::from_iter(rows.iter().map(|(values, count)| format!("{} {count}", values[0]))).join("; ")
}

#[test]
fn labels_come_as_written_and_compare_by_name() {
    let space = open("vars.v = { min = 0, max = 9 }\nlet.size = \"'small' if v < 2 else 'big'\"");
    let cases = [
        (
            "'z' if v > 6 else size if v % 2 == 0 else 'a' if v == 1 else 'z'",
            "z 5; small 1; big 3; a 1",
        ),
        ("'b' if False else 'a' if v > 0 else 'b'", "b 1; a 9"),
        ("size == 'big'", "0 2; 1 8"),
        ("size not in ['big']", "0 8; 1 2"),
        ("size == ('big' if v > 4 else 'other' if v > 0 else 'small')", "0 4; 1 6"),
        ("('x' if False else size if v > 0 else 'y') != 'x'", "1 10"),
        ("[size, [v > 8]]", "[small, [0]] 2; [big, [0]] 7; [big, [1]] 1"),
        ("'all'", "all 10"),
    ];
    for (by, expected) in cases {
        assert_eq!(table(&space, by), expected, "{by}");
    }
    for (by, words) in [
        ("size == 'bgi'", "did you mean `big`"),
        ("'a' if v > 0 else 1", "label"),
        ("size + 1", "a label"),
    ] {
        assert!(space.count_by(&[by]).unwrap_err().to_string().contains(words), "{by}");
    }
}

/// Small spans are sorted in one way, and large ones in another.
#[test]
fn sorted_agrees_with_sorting() {
    for (length, scale) in (0..=6).flat_map(|length| [(length, 1), (length, 1000)]) {
        let vars: String =
            (0..length).map(|var| format!("vars.v{var} = {{ min = -1, max = 1 }}\n")).collect();
        let space = open(&format!("vars.spare = ['only']\n{vars}"));
        let items = Vec::from_iter((0..length).map(|var| format!("{scale} * v{var} + {var} % 2")));
        let mut expected = BTreeMap::<Vec<Value>, BigUint>::new();
        for digits in 0..3i64.pow(length) {
            let item = |var: u32| scale * (digits / 3i64.pow(var) % 3 - 1) + i64::from(var % 2);
            let mut items = Vec::from_iter((0..length).map(item).map(Value::Number));
            items.sort();
            *expected.entry(vec![Value::List(items)]).or_default() += 1u32;
        }
        let found = space.count_by(&[&format!("sorted([{}])", items.join(", "))]).unwrap();
        assert_eq!(found, Vec::from_iter(expected), "{length} by {scale}");
    }
    let space = open("board.files = 2\npieces.p.total = [0, 1]");
    assert_eq!(table(&space, "sorted([3, 1, 2])"), "[1, 2, 3] 3");
    assert_eq!(table(&space, "sorted([2, pos(p), 0])"), "[-, -, -] 1; [0, 0, 2] 1; [0, 1, 2] 1");
    assert_eq!(table(&space, "sorted([1, count(p), 0]) in [[0, 0, 1], [5, 5, 5]]"), "0 2; 1 1");
}

#[test]
fn cards_are_read_as_players_write_them() {
    let poker = Model::built_in("poker").unwrap().set("n", 3).space().unwrap();
    for text in ["As Kd Th", "AsKdTh", "as, kd, 10h", "A♠\u{fe0f} K♦ 10♡", "A.T.K.", "A.10.K.-"]
    {
        let by = format!("cards('{text}') == ace.spades | king.diamonds | ten.hearts");
        assert_eq!(table(&poker, &by), "1 22100", "{text}");
    }
    assert_eq!(table(&poker, "has_all(cards('As Kd'), hand)"), "0 22050; 1 50");
    assert_eq!(table(&poker, "has_all(cards(''))"), "1 22100");
    assert_eq!(table(&built_in("shoe"), "has_all(cards('As Kd'))"), "0 1377; 1 1");
    assert_eq!(
        table(&built_in("hanabi"), "cards('1r 5w') == one.red | five.white").split(' ').next(),
        Some("1")
    );
    for (text, words) in
        [("As Xd", "`Xd` is not a card"), ("AK.Q", "2 suits"), ("As As", "twice"), ("AX...", "`X`")]
    {
        let error = poker.count_by(&[&format!("has(cards('{text}'))")]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn new_words_break_no_model_and_wrong_declarations_are_refused() {
    let old =
        open("piles.cards.size = 1\npieces = { sorted.total = [0, 1], has_all.total = [0, 1] }");
    assert_eq!(table(&old, "has(sorted, cards)"), "0 1; 1 1");
    let faults = [
        ("deck.copies = { ace = 2, spades = 2 }", "by rank or by suit"),
        ("deck.copies = { aec = 2 }", "did you mean `ace`"),
        ("deck.copies = { ace = -1 }", "at least 0"),
        ("pieces.f = { number = 2, symbol = 'F' }", "their numbers"),
        ("pieces = { f.number = 2, f2 = {} }", "declared twice"),
        ("pieces = { f.number = 2, g.tags = ['f'] }", "declared twice"),
        ("pieces.f.number = 1000000000000", "1,024"),
    ];
    for (toml, words) in faults {
        let error = Model::from_toml(&format!("piles.hand.size = 1\n{toml}")).space().unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
