//! What each construct of an expression means.

use super::{built_in, check, definition, values};
use crate::model::definition::QueryKind;
use crate::model::term::{Comparison, Term};

const GAME: &str = r#"
players = ["white", "black"]
params = { n = 3, twice = "2 * n" }
board = { files = 4, ranks = 3 }
piles = { hand = {}, box = { number = 2, size = [0, 3] } }

[pieces]
king = { each = 1, moves = "K", tags = ["tall"] }
rook = { total = [0, 4], moves = "R", on = "board | piles", tags = ["tall", "straight"] }
stone = { neutral = true }

[vars]
turn = "players"
phase = ["drop", "move", "white"]
before = ["move", "drop"]
score = { min = -9, max = "n * n" }

[let]
absent = "pos(black.king)"
later = "sooner + 1"
sooner = "count(rook)"
gap = "lambda a, b: abs(a - b)"
seven = 7

[rules]
some_stone = "has(stone)"
"#;

/// ```text
/// 3  . . . S
/// 2  . r . .
/// 1  K . R S
/// ```
const POSITION: &str = "a1=white.king c1=white.rook d1=stone b2=black.rook d3=stone \
    hand:white.rook=1 box2:black.rook=1 turn=1 phase=1 before=0 score=-7";

#[test]
fn arithmetic_has_pythons_precedence_and_rounding() {
    let cases = "
        1 + 2 * 3 - 4 => 3
        10 - 3 - 2 => 5
        -2 ** 2 => -4
        2 ** 3 ** 2 => 512
        2 ** --3 => 8
        (-1) ** (10 ** 18 + 1) => -1
        0 ** 0 => 1
        -7 // 2 => -4
        7 // -2 => -4
        -7 % 3 => 2
        7 % -3 => -2
        2 * 7 // 4 * 3 % 5 => 4
        1_000 + 0x10 + 0b11 + 0o7 => 1026
        - + - 3 => 3
        True + True => 2
        twice + seven => 13
        score => -7
        score // 2 => -4
        score // -2 => 3
        score // 2 // 2 => -2
        score // -2 // 2 => 1
        score // 2 // -3 => 1
        score // -1 => 7
        score % 3 => 2
        score % -3 => -1
        score % 5 % 5 % 2 => 1
        score % -1 => 0
        score * score * count(stone) => 98
        3 - 2 * (score + 1 - score * 2) => -13
        abs(score) + abs(-2) => 9
        min(score, 4, -3) => -7
        max(score, -4, -9) => -4
        max(max(score, 1), min(score, 5), 0) => 1
        min(max(score, 1), 5) => 1
        max([3, 8, 5]) + min(i for i in range(4, 9)) => 12
        sum([score, 1], 10) => 4
        sum([]) => 0";
    check(GAME, POSITION, cases);
}

#[test]
fn conditions() {
    let cases = "
        1 < 2 <= 2 != 3 > 0 >= 0 == 0 => 1
        -8 < score < -7 => 0
        -7 >= score > -8 => 1
        not score == 1 => 1
        not not has(king) => 1
        True or False and False => 1
        not False and False => 0
        has(stone) and has(black.king) => 0
        has(stone) or has(black.king) => 1
        has(stone) == has(king) => 1
        has(stone) + has(king) + has(black.king) => 2
        some_stone => 1
        all([]) => 1
        any([]) => 0
        all(has(p) for p in players) => 1
        any(has(stone, f) and has(king, f) for f in files) => 0
        1 if score > 0 else 2 if score > -8 else 3 => 2
        has(king) if score > 0 else has(black.king) => 0
        has(king) if score < 0 else has(black.king) => 1
        has(black.king) if score < 0 else True => 0
        count(stone if n == 3 else king) => 2
        score in [1, -7] => 1
        score not in [1, -7] => 0
        score in range(-7, 0) => 1
        score in range(-10, -7) => 0
        score not in range(-9, -6) => 0
        score not in range(-6, 0) => 1
        [score, 1] == [-7, 1] => 1
        [score, 1] != [-7, 1, 0] => 1
        [score, 1] != [-7, 2] => 1
        'a' == \"a\" != 'b' => 1";
    check(GAME, POSITION, cases);
}

#[test]
fn a_constant_condition_guards_what_follows() {
    let cases = "
        n < 3 and [1][n] == 1 => 0
        n == 3 or 1 // 0 == 1 => 1
        1 // 0 if n == 0 else 5 => 5
        2 < 1 < [][0] => 0";
    check(GAME, POSITION, cases);
}

#[test]
fn counts_and_positions() {
    let cases = "
        count(rook) => 4
        count(rook, board) => 2
        count(white) => 3
        count(white.rook, hand | a1 | c1) => 2
        count(pieces, box) => 1
        count(pieces, box1) => 0
        count(pieces, piles) => 2
        count(tall) => 5
        count(tall - straight) => 1
        count(empty) => 7
        count(empty | rook, rank(1) | piles) => 4
        count(pieces & empty) => 0
        count(pieces, dark) => 3
        count(pieces, light) => 2
        has(stone, cell(9, 9)) => 0
        pos(king) => 0
        pos(rook, 1) => 5
        pos(stone, 1) => 11
        pos(empty, 1) => 4
        later => 5
        gap(pos(stone), pos(rook, 1)) => 2";
    check(GAME, POSITION, cases);
}

#[test]
fn missing_spreads_until_a_comparison() {
    let cases = "
        absent => -
        pos(rook, 2) => -
        pos(rook, 10 ** 18) => -
        0 * absent => -
        absent * 0 * score => -
        absent - absent => -
        absent % 1 => -
        absent // 1 => -
        -absent => -
        gap(absent, 1) => -
        min(absent, -1) => -
        max([absent, 99]) => -
        sum([1, absent]) => -
        absent if score < 0 else 1 => -
        absent if score > 0 else 1 => 1
        absent == absent => 0
        absent <= absent => 0
        absent != 1 => 0
        not absent == 1 => 1
        absent - absent == 0 => 0
        absent >= -1 => 0
        (absent > 0) + 1 => 1
        absent in [0, 5] => 0
        absent not in [0, 5] => 0
        absent not in range(3) => 0
        absent not in [] => 0
        pos(king) not in [] => 1
        pos(king) - pos(king) => 0
        pos(king) == pos(king) => 1";
    check(GAME, POSITION, cases);
}

#[test]
fn vars_compare_by_the_names_of_their_values() {
    let cases = "
        turn == black => 1
        white == turn => 0
        turn != white => 1
        turn == 'black' => 1
        turn == players[1] => 1
        turn == pieces - white - stone => 1
        turn in [white] => 0
        phase == 'move' => 1
        phase not in ['drop', white] => 1
        phase == before => 1
        phase != before => 0
        phase == turn => 0
        turn == turn => 1";
    check(GAME, POSITION, cases);
    check(GAME, "phase=2 before=1", "phase == turn => 1 \n phase == before => 0");
    check(
        "players = ['a', 'b']\nvars.turn = 'players'",
        "turn=1",
        "turn == a => 0 \n turn == b => 1",
    );
}

#[test]
fn sets_lists_and_lambdas() {
    let cases = "
        len(pieces) => 5
        len(board | piles) => 15
        pieces[1] == black.king => 1
        piles[1] == box1 => 1
        board[5] == b2 => 1
        board[-1] == d3 => 1
        a1 | b1 & c1 == a1 => 1
        a1 | b1 - a1 == a1 | b1 => 1
        white.king in tall => 1
        tall in king => 0
        a1 | a2 not in rank(1) => 1
        a1 in [b1, a1] => 1
        a1 in files => 0
        union([]) | a1 == a1 => 1
        count(union([]), union([])) => 0
        union(files) == board => 1
        len([1, 2] + [3] + []) => 3
        len(sum([[1], [2, 3]], [0])) => 4
        [[1, 2], [3, 4]][1][0] => 3
        range(10, 0, -3) == [10, 7, 4, 1] => 1
        range(2, 9, 3) == [2, 5, 8] => 1
        len(range(5, 2)) => 0
        [10 * i + j for i in range(4) if i != 2 if i > 0 for j in range(i) if j != 1] == [10, 30, 32] => 1
        [n for n in range(n)] == [0, 1, 2] => 1
        sum(count(white.kind) for kind in [king, rook]) => 3
        sum(x for x in [1, 2]) + x(c1) => 6
        (lambda count: count + 1)(2) => 3
        (lambda: n)() => 3
        (lambda a: lambda b: a - b)(5)(1) => 4
        (lambda f: f(stone))(count) => 2
        (lambda n: gap(n, twice))(1) => 5";
    check(GAME, POSITION, cases);
    assert_eq!(values(GAME, POSITION, &["1 +  # one\n\t2\r\n"]), [Some(3)]);
}

#[test]
fn geometry() {
    let cases = "
        rank(2) == a2 | b2 | c2 | d2 => 1
        rank(2, 3) == board - ranks[0] => 1
        file('b', 3) == files[1] | files[2] => 1
        dark == a1 | c1 | b2 | d2 | a3 | c3 => 1
        10 * x(d2) + y(d2) => 42
        cell(2, 3) == b3 => 1
        len(cell(0, 1) | cell(5, 1) | cell(1, 4)) => 0
        shift(a1 | d1 | b2, 1, 1) == b2 | c3 => 1
        len(shift(board, 9223372036854775807, 0)) => 0
        beside(a1 | b1) == a1 | b1 | c1 | a2 | b2 => 1
        around(a1) == b1 | a2 | b2 => 1
        len(around(b2)) => 8
        len(diagonals) => 12
        all(d in diagonals for d in [a1, d1, a3, d3, a1 | b2 | c3, d1 | c2 | b3]) => 1
        [len(lines(k)) for k in range(1, 6)] == [12, 29, 14, 3, 0] => 1
        c1 | b2 | a3 in lines(3) => 1";
    check(GAME, POSITION, cases);
}

#[test]
fn cells_that_are_not_kept_are_off_the_board() {
    let model = "board = { files = 3, ranks = 3, keep = 'board - holes' }
        pieces.stone = {}
        let.holes = 'b2 | file(3)'";
    let cases = "
        len(board) => 5
        len(files) => 2
        pos(stone) => 4
        10 * x(b3) + y(b3) => 23
        len(cell(2, 2) | file(3)) => 0
        shift(b1, 0, 2) == b3 => 1
        lines(3) == [file(1)] => 1
        beside(a2) == a1 | a3 => 1";
    check(model, "b3=stone", cases);
}

#[test]
fn wide_boards_graphs_and_decks() {
    let wide = "board.files = 703\npieces.stone = {}";
    let cases = "x(z1) => 26 \n x(aa1) => 27 \n x(zz1) => 702 \n pos(stone, 1) => 702 \n has(stone, file('ba')) => 1";
    check(wide, "ba1=stone aaa1=stone", cases);

    let graph = "board = { cells = ['p', 'q', 'a1'], edges = [['p', 'q'], ['a1', 'q']] }\npieces.stone = {}";
    check(graph, "a1=stone", "beside(q) == p | a1 => 1 \n beside(p) == q => 1 \n pos(stone) => 2");

    let cases = "
        hcp(north) => 7
        count(spades) => 2
        count(ace.spades, north) => 1
        count(suits[2]) + 10 * count(card_ranks[0]) => 11
        pieces[1] == two.diamonds => 1";
    check(&built_in("bridge"), "north:ace.spades=1 north:king.hearts=1 west:two.spades=1", cases);
}

#[test]
fn declared_names_hide_built_in_ones_and_accents_have_one_spelling() {
    let model = "board.files = 2\npieces.light = {}\npieces.\"e\u{301}lan\" = {}\nlet.a1 = '5'";
    check(
        model,
        "b1=\u{e9}lan",
        "count(light) + a1 => 5 \n count(\u{e9}lan) + count(e\u{301}lan) => 2",
    );
}

#[test]
fn queries_have_kinds_and_plain_shapes() {
    let read = definition(GAME, &["has(stone)", "score + 0", "before", "phase == 'move'"]);
    let kinds: Vec<_> = read.queries.iter().map(|query| query.kind.clone()).collect();
    let named = QueryKind::Named(vec!["move".into(), "drop".into()]);
    assert_eq!(kinds, [QueryKind::Condition, QueryKind::Number, named, QueryKind::Condition]);

    let term = |query: usize| &read.terms[read.queries[query].term];
    assert!(matches!(*term(0), Term::Compare(Comparison::Less, zero, count)
        if read.terms[zero] == Term::Constant(0) && matches!(read.terms[count], Term::Count(..))));
    assert_eq!([term(1), term(2)], [&Term::Var(3), &Term::Var(2)]);
    assert!(matches!(*term(3), Term::Compare(Comparison::Equal, var, value)
        if read.terms[var] == Term::Var(1) && read.terms[value] == Term::Constant(1)));
}
