//! Hexagons, levels, families and recursion: known numbers, and mistakes.

use enumera::{BigUint, ErrorKind, Model};

fn count(model: &str) -> BigUint {
    Model::from_toml(model).space().and_then(|it| it.count()).unwrap_or_else(|it| panic!("{it}"))
}

#[test]
fn boards_have_their_known_numbers_of_lines_and_neighbours() {
    let cases = [
        ("files = 3, ranks = 3, levels = 3", "len(lines(3)) == 49 and len(around(b2_2)) == 26"),
        ("files = 4, ranks = 4, levels = 4", "len(lines(4)) == 76 and len(beside(b2_2)) == 6"),
        ("hexagon = 5", "len(board) == 61 and len(lines(9)) == 3 and beside(e5) == around(e5)"),
        ("hexagon = 2, levels = 3", "len(lines(3)) == 3 * 3 + 7 and len(around(b2_2)) == 8"),
        ("hexagon = 2, keep = 'board - b2'", "len(board) == 6 and beside(a1) == a2 | b1"),
        ("files = 1, levels = 1", "board == a1_1 and z(a1_1) == 1"),
    ];
    for (board, fact) in cases {
        assert_eq!(
            count(&format!("board = {{ {board} }}\nrules.r = '{fact}'")),
            1u8.into(),
            "{fact}"
        );
    }
}

#[test]
fn new_words_may_be_names() {
    let model = "board.files = 2
        pieces = { level = {}, z = {}, hexagon = {}, a1_1 = {} }
        let.rotate60 = 'lambda x, y: [3 - x, y]'
        rules.r = 'not has(level | z | a1_1)'
        symmetry.s.board = 'rotate60'";
    assert_eq!(Model::from_toml(model).up_to("s").space().unwrap().count(), Ok(3u8.into()));
}

#[test]
fn a_recursion_that_branches_costs_only_its_distinct_calls() {
    let model = "vars.die = { min = 1, max = 6, number = 3 }
        let.fib = 'lambda n: n if n < 2 else fib(n - 1) + fib(n - 2)'
        let.even = 'lambda n: n == 0 or odd(n - 1)'
        let.odd = 'lambda n: n != 0 and even(n - 1)'
        let.rises = 'lambda i: i == len(die) or die[i - 1] < die[i] and rises(i + 1)'
        rules.r = 'fib(80) == 23416728348467685 and even(500) and rises(1)'";
    assert_eq!(count(model), 20u8.into());
}

#[test]
fn mistakes_name_their_cause() {
    let cases = [
        ("board = { files = 2, grid = 'hexx' }", "did you mean `hex`?"),
        ("board = { hexagon = 2, files = 3 }", "sets the files and ranks itself"),
        ("board = { hexagon = 2, grid = 'square' }", "is a hex grid"),
        ("board = { files = 2, levels = 0 }", "`levels` must be at least 1"),
        ("board = { cells = ['a'], levels = 2 }", "a grid or a graph"),
        ("board.hexagon = 2\nlet.c = 'a3'", "`hexagon` or `keep` leaves it out"),
        ("board.files = 2\nlet.c = 'z(a1)'", "needs a board with levels"),
        ("board.files = 2\nlet.c = 'shift(a1, 0, 0, 1)'", "needs a board with levels"),
        ("board = { files = 2, levels = 2 }\nlet.c = 'level(3)'", "the levels run from 1 to 2"),
        ("board = { files = 2, levels = 2 }\nlet.c = 'a1_3'", "run from `a1_1` to `b1_2`"),
        ("board = { files = 2, levels = 2 }\nsymmetry.s.cycles = [['a1', 'b1']]", "several levels"),
        ("board = { files = 2, levels = 2 }\nsymmetry.s.board = 'lambda x, y: [x, y]'", "x, y, z"),
        ("board = { files = 3, ranks = 3 }\nsymmetry.s.board = 'rotate60'", "for a `hexagon`"),
        ("board.hexagon = 2\npieces.p.moves = 'fW'", "cannot be lame or have a direction"),
        ("vars = { d = { min = 1, max = 2, number = 2 }, d2 = ['a'] }", "`d2` is declared twice"),
        ("vars.d = { min = 1, max = 2, number = 2 }\nsymmetry.s.interchange = ['d']", "one by one"),
        ("board.files = 1\nlet.len = 'lambda s: len(s)'\nrules.r = 'len(a1) == 1'", "hides the"),
        (
            "board.files = 1\nlet.f = 'lambda n: has(empty) or f(n + 1)'\nrules.r = 'f(0)'",
            "the recursion does not end: `f` calls itself",
        ),
        (
            "board.files = 1\nlet = { f = 'lambda: h() + g', h = 'lambda: f()', g = 'h()' }",
            "depends on itself",
        ),
    ];
    for (model, cause) in cases {
        let error = Model::from_toml(model).space().expect_err(model);
        assert!(error.kind() == ErrorKind::Model && error.to_string().contains(cause), "{error}");
    }
    for board in ["hexagon = 9223372036854775807", "files = 11, ranks = 10, levels = 10"] {
        let error = Model::from_toml(&format!("board = {{ {board} }}")).space().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    }
}
