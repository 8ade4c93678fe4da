//! What each step means, and the mistakes that a game can have. The expected values come from the
//! manual's definitions.

use enumera::{ErrorKind, Model, SolveOptions, Verdict};

use super::{built_in, game, position};

const BOARD: &str = "players = ['white', 'black']
board.files = 4
piles.hand = {}
pieces.man = { symbol = 'M', total = [0, 3], moves = 'mWcD', on = 'board - d1 | hand' }
pieces.lord = { symbol = 'L', promoted_from = 'man' }
vars = { turn = 'players', n = { min = 0, max = 2 } }
symmetry.swap.cycles = [['a1', 'b1']]
";

fn with(more: &str) -> Model {
    Model::from_toml(&format!("{BOARD}{more}"))
}

#[test]
fn each_step_leads_where_the_manual_says() {
    let cases: [(&str, &[&str]); 16] = [
        ("put(me.man, b1)", &[]),
        ("put(me.man, hand, 0)", &["M1m1[M] turn=black n=1"]),
        ("[take(me.man, hand), put(me.man, b1)]", &["MMm1[] turn=black n=1"]),
        ("take(you, a1)", &[]),
        ("take(pieces, a1 | c1)", &["4[M] turn=black n=1"]),
        ("move(a1, c1)", &[]),
        ("move(c1, shift(c1, 2, 0))", &[]),
        ("move(a1, d1)", &[]),
        (
            "[move(a1, d1), has(man, d1), take(man, d1), put(me.lord, d1)]",
            &["2mL[M] turn=black n=1"],
        ),
        ("cycle([a1, b1, c1])", &["mM2[M] turn=black n=1"]),
        (
            "either(set(n, n + k) for k in range(3))",
            &["M1m1[M] turn=black n=1", "M1m1[M] turn=black n=2"],
        ),
        ("[set(n, 7), set(n, n - 7), again]", &["M1m1[M] turn=white n=0"]),
        ("either([], True, [[]])", &["M1m1[M] turn=black n=1"]),
        ("set(n, 0) if can(put(me.man, b1)) else set(n, 2)", &["M1m1[M] turn=black n=0"]),
        ("either([can_move(me, a1, b), move(a1, b)] for b in board)", &["1Mm1[M] turn=black n=1"]),
        (
            "either([can_capture(me, a1, b), take(q, b), put(me & base(q), hand)] for b in board for q in you)",
            &["M3[MM] turn=black n=1"],
        ),
    ];
    for (step, expected) in cases {
        let game = game(with(&format!("moves.only = '{step}'")));
        let start = position(&game, "M1m1[M] turn=white n=1");
        let after =
            Vec::from_iter(game.moves(&start).unwrap().into_iter().map(|made| made.position));
        assert_eq!(
            after,
            Vec::from_iter(expected.iter().map(|text| position(&game, text))),
            "{step}"
        );
        assert_eq!(
            game.starting_at(&start).unwrap().perft(1).unwrap(),
            [expected.len() as u64],
            "{step}"
        );
    }
}

#[test]
fn mistakes_are_named_and_pointed_at() {
    let cases = [
        ("rules.r = 'has(me)'", "`me` belongs to [moves]"),
        ("let.mine = 'has(me)'\nrules.r = 'mine'", "`me` belongs to [moves]"),
        ("moves.m = 'stuck'", "only in `win`, `loss`, `draw`"),
        ("moves.m = 'put(man, a1)'", "expected a single piece"),
        ("moves.m = 'put(me.man, a1, 2)'", "only piles take a number"),
        ("moves.m = 'move(board, a1)'", "expected one cell"),
        ("moves.m = 'cycle([a1, b1, a1])'", "`a1` twice"),
        ("moves.m = 'set(3, 1)'", "expected a var"),
        ("moves.m = 'count(man)'", "expected a step"),
        ("moves.m = 'tkae(man, a1)'", "did you mean `take`"),
        ("moves.m = 'set(turn, me)'", "passes the turn by itself"),
        ("moves.m = 'again'\nplay.turn = 'n % 2'", "`again`"),
        ("play.win = 'True'", "[play] needs [moves]"),
        ("moves.m = '[]'\nplay.start = '3M[] turn=white n=0'", "pieces.man.on"),
        ("moves.m = '[]'\nplay.start = '4[] turn=white n=0'\nplay.where = 'n == 1'", "`where`"),
        (
            "moves.m = '[]'\nrules.few = 'count(man) < 2'\nplay.start_where = 'count(man) == 2'",
            "`few`",
        ),
    ];
    for (more, words) in cases {
        let error = with(more).space().and_then(|space| space.game()?.reach()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Model, "{error}");
        assert!(
            error.to_string().contains(words) && error.to_string().contains("<model>:"),
            "{more}: {error}"
        );
    }
    let turnless = game(with(
        "moves.m = 'set(n, n + 1)'\nplay = { turn = 'n', start = '4[] turn=white n=0' }",
    ));
    assert!(turnless.reach().unwrap_err().to_string().contains("`turn` in [play] is 2"));
}

#[test]
fn the_new_words_stay_free_as_names() {
    let text = "players = ['me', 'you']\nboard.files = 2\npieces.base = {}\nvars.again = 'players'\n\
        let.move = 'lambda put: count(put)'\nrules.set = 'move(me.base) == 1 and again == you'";
    assert_eq!(Model::from_toml(text).space().unwrap().count().unwrap(), 4u32.into());
}

#[test]
fn a_symmetry_that_keeps_the_space_but_not_play_is_refused_with_an_example() {
    let start = "play.start = '4[] turn=white n=0'\n";
    let cases = [
        ("moves.m = 'put(me.man, a1)'", "The move `m` leads from"),
        (
            "moves.m = 'either(put(me.man, c) for c in board)'\nplay.loss = 'has(you, a1)'",
            "is a loss",
        ),
    ];
    for (more, words) in cases {
        let error = game(with(&format!("{start}{more}")).up_to("swap"))
            .solve(&SolveOptions::default())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Symmetry);
        assert!(
            error.to_string().contains("`swap`") && error.to_string().contains(words),
            "{error}"
        );
    }
}

#[test]
fn a_move_that_can_never_be_made_is_warned_of_with_its_cause() {
    let cases = [
        ("moves.m = 'put(me.man, d1)'", "pieces.man.on"),
        ("moves.m = 'put(me.lord, hand)'", "the pile `hand`"),
        ("moves.m = 'move(a1, shift(a1, -1, 0))'", "off the board"),
        ("moves.m = 'set(n, 3)'", "the var `n`"),
        ("moves.m = '[has(man, a1), put(me.man, a1)]'", "contradict"),
        ("moves.m = 'take(man, a1)'\nrules.two = 'count(man, board) == 2'", "`two`"),
        ("moves.m = 'put(me.man, hand, 2)'\nrules.few = '1 <= count(man) <= 2'", "`few`"),
        (
            "moves.m = 'put(me.man, a1 | b1)'\nrules.even = '0 <= count(white) - count(black) <= 1'",
            "`even`",
        ),
        ("pieces.king.each = 1\nmoves.m = 'take(king, a1)'", "pieces.king.each"),
    ];
    for (more, words) in cases {
        let warnings = game(with(more)).warnings().unwrap();
        assert!(
            warnings.len() == 1 && warnings[0].contains("`m`") && warnings[0].contains(words),
            "{more}: {warnings:?}"
        );
    }
    let late = "moves = { wait = '[]', m = 'put(me.man, a1)' }\nrules.calm = 'not attacks(man, c1)'\nplay.start = '4[] turn=white n=0'";
    assert!(game(with(late)).reach().unwrap().warnings()[0].contains("`calm`"));
    let narrow = "moves.m = 'put(me.man, hand, 2)'\nrules.few = '1 <= count(man) <= 3'";
    assert_eq!(game(with(narrow)).warnings().unwrap(), [] as [String; 0]);
    for name in ["dobutsu", "kalah", "onitama-game", "othello", "tinyhouse", "mating"] {
        assert_eq!(game(built_in(name)).warnings().unwrap(), [] as [String; 0], "{name}");
    }
}

#[test]
fn a_game_may_be_longer_than_two_bytes_can_say() {
    let text = "vars.n = { min = 0, max = 20000 }\nmoves.up = 'set(n, n + 1)'\nplay = { start_where = 'n == 0', win = 'n == 20000' }";
    let start = game(Model::from_toml(text))
        .solve(&SolveOptions::default())
        .unwrap()
        .summary()
        .start
        .unwrap();
    assert_eq!((start.value, start.distance), (Verdict::Win, Some(20_000)));
}

#[test]
fn boards_wider_than_a_word_play_too() {
    let text = "board = { files = 9, ranks = 9 }\npieces.knight = { total = 1, moves = 'N' }\n\
        moves.leap = 'either([can_move(knight, a, b), move(a, b)] for a in board for b in board)'\n\
        play = { start_where = 'has(knight, a1)', win = 'has(knight, i9)' }";
    let summary = *game(Model::from_toml(text)).solve(&SolveOptions::default()).unwrap().summary();
    assert_eq!((summary.count, summary.start.unwrap().distance), (81, Some(6)));
}
