//! What the steps of chance and of points mean. The expected values come from the manual's definitions.

use std::time::Duration;

use enumera::{ErrorKind, Game, Limits, Model, Setting, SolveOptions};

use super::{built_in, game, position};

const TABLE: &str = "players = ['white', 'black']
board.files = 2
piles = { bag = {}, hand.size = [0, 2] }
pieces.red = { symbol = 'R', neutral = true, total = [0, 6], on = 'board | piles' }
pieces.blue = { symbol = 'B', neutral = true, total = [0, 6], on = 'board | piles' }
vars = { turn = 'players', n = { min = 0, max = 3 }, m = { min = 0, max = 3 } }
play.start_where = '''turn == white and n == 1 and m == 2 and has(red, a1) and not has(pieces, b1 | hand)
    and count(red, bag) == 2 and count(blue, bag) == 1'''
";

fn with_step(step: &str) -> enumera::Result<Game> {
    Model::from_toml(&format!("{TABLE}moves.only = '{step}'")).space()?.game()
}

/// Moves are set apart by `|`, and outcomes by `;`.
fn moves_of(step: &str) -> enumera::Result<String> {
    let game = with_step(step)?;
    let moves = game.moves(&game.starts()?[0])?.into_iter().map(|made| {
        let outcomes = made.outcomes.iter().map(|it| {
            let points = if it.points == 0 { String::new() } else { format!(" {:+}", it.points) };
            format!("{} {}{points}{}", it.chance, it.change, if it.again { " again" } else { "" })
        });
        Vec::from_iter(outcomes).join("; ")
    });
    Ok(Vec::from_iter(moves).join(" | "))
}

#[test]
fn each_step_has_the_outcomes_that_the_manual_says() {
    let cases = [
        ("chance(set(n, 0), set(n, 2), set(n, 0))", "2/3 n=0; 1/3 n=2"),
        (
            "chance(weight(m + 1, set(n, 0)), weight(n - 1, set(n, 2)), again)",
            "3/4 n=0; 1/4 nothing again",
        ),
        ("chance(weight(3, []) if n == 1 else [], set(n, 0))", "3/4 nothing; 1/4 n=0"),
        ("chance(put(blue, c) for c in board)", "1 +blue b1"),
        ("chance(put(blue, a1), n == 0)", ""),
        ("chance(weight([7][n], set(n, 0)), set(n, 3))", "1 n=3"),
        (
            "chance(chance(set(n, 0), n == 0), set(n, 2), chance([], set(n, 2)))",
            "1/3 n=0; 1/2 n=2; 1/6 nothing",
        ),
        (
            "[chance(set(n, 0), set(n, 2)), chance([], set(n, n + 1))]",
            "1/4 n=0; 1/4 nothing; 1/4 n=2; 1/4 n=3",
        ),
        ("chance(set(n, 4), set(n, 5))", ""),
        ("[chance(set(n, 0), set(n, 2)), n == 1]", ""),
        // The range leaves one option after each outcome.
        (
            "[chance(set(n, 0), set(n, 3)), either(set(m, n - 2), set(m, n + 3))]",
            "1/2 n=0, m=3; 1/2 n=3, m=1",
        ),
        (
            "either(chance([], gain(2)), chance(gain(m), []), gain(-1))",
            "1/2 nothing; 1/2 nothing +2 | 1 nothing -1",
        ),
        ("[gain(n), set(n, 3), gain(n)]", "1 n=3 +4"),
        ("gain([5][n])", ""),
        (
            "roll(red | blue, hand, m)",
            "1/4 +2 red in hand; 1/2 +1 red in hand, +1 blue in hand; 1/4 +2 blue in hand",
        ),
        ("roll(red | blue, hand, 3)", ""),
        (
            "deal(bag, hand, 2)",
            "1/3 -2 red in bag, +2 red in hand; 2/3 -1 red in bag, -1 blue in bag, +1 red in hand, +1 blue in hand",
        ),
        ("deal(hand, bag, 1)", ""),
        ("prefer(put(blue, a1), either(set(n, 0), set(n, 2)), [])", "1 n=0 | 1 n=2"),
        ("prefer(set(n, 9), [])", ""),
        (
            "at_once([set(n, 3), set(m, n), n == 1, take(red, a1), has(red, a1)])",
            "1 -red a1, n=3, m=1",
        ),
        ("[set(n, 0), at_once([set(n, m), at_once([set(m, n)])]), gain(n)]", "1 n=2, m=0 +2"),
        ("cycle([n, m])", "1 n=2, m=1"),
        ("set([n, m][n], [[0], [1, 2, 3]][n][-n])", "1 m=3"),
        ("set([n, m][m], 0)", ""),
        (
            "set(n, sum([[1, 2], [0, 3]][n]) - len([1, 2, 3][1:]) + [4, 5, 2][:-1][n - 2] - 4)",
            "1 n=2",
        ),
    ];
    for (step, expected) in cases {
        assert_eq!(moves_of(step).unwrap(), expected, "{step}");
    }
}

#[test]
fn the_circuit_follows_prefer_and_at_once_as_the_interpreter_does() {
    let step = "either(cycle([n, m]), prefer(move(a1, b1), move(b1, a1)), [set(n, [2, 0, 3][m]), gain(1)], \
        at_once(take(red, c) if has(red, c) else put(blue, c) if n < 2 else [] for c in board), \
        at_once([take(blue, a1), prefer([take(blue, a1), n == 2], set(m, count(blue, board)))]))";
    let game = with_step(step).unwrap();
    let mut layer = game.starts().unwrap();
    for count in game.perft_distinct(6).unwrap() {
        let moves = layer.iter().flat_map(|position| game.moves(position).unwrap());
        layer = moves.map(|made| made.position).collect();
        layer.sort_by(|a, b| a.row().cmp(b.row()));
        layer.dedup();
        assert_eq!(count, layer.len() as u64);
    }
}

#[test]
fn nothing_shifts_a_chance_in_silence() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "[chance(set(n, 0), set(n, 2)), either([], set(m, 0))]",
            &["leaves a choice", "1/2", "in a var"],
        ),
        ("chance(either(set(n, 0), set(n, 2)), [])", &["leaves a choice"]),
        ("[chance(set(n, 0), set(n, 2), []), n < 2]", &["later step fails", "1/3", "n=2"]),
        ("chance(set(n, n + k) for k in range(4))", &["outside play", "n=4", "the var `n`"]),
        ("[put(red, hand), chance([], put(red, hand, 2))]", &["outside play"]),
        ("chance(weight(n - 2, []), [])", &["weight cannot be negative"]),
        ("[can(chance(weight(n - 2, []), []))]", &["weight cannot be negative"]),
    ];
    for (step, words) in cases {
        let game = with_step(step).unwrap();
        for error in [moves_of(step).unwrap_err(), game.reach().unwrap_err()] {
            let text = error.to_string();
            assert_eq!(error.kind(), ErrorKind::Model, "{text}");
            assert!(
                words.iter().chain(&["`only`", "n=1 m=2"]).all(|it| text.contains(it)),
                "{text}"
            );
        }
    }
}

#[test]
fn mistakes_in_the_steps_of_chance_are_named() {
    let cases = [
        ("weight(2, [])", "whole branch of `chance`"),
        ("chance(weight(-1, []))", "cannot be negative"),
        ("roll(red, a1, 1)", "expected one pile, found a cell"),
        ("deal(bag, bag, 1)", "to itself"),
        ("cost(1)", "belongs to a puzzle"),
        ("cycle([n, turn])", "the same values"),
        ("put(red, [a1, b1][n])", "needs a list of numbers"),
        ("set(n, len([[1], [1, 2]][n]))", "the same length"),
        ("set(n, sum([1, 2][:n]))", "must be a constant"),
    ];
    for (step, words) in cases {
        let error = with_step(step).unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("<model>:"), "{error}");
    }
    let puzzle = "vars.n = { min = 0, max = 1 }\nplay.start = 'n=0'\n";
    let with = |more: &str| Model::from_toml(&format!("{puzzle}{more}")).space()?.game()?.reach();
    let mixed = with("moves = { a = 'cost(1)', b = 'gain(1)' }").unwrap_err();
    assert!(mixed.to_string().contains("no `gain` or `score`"), "{mixed}");
    let negative = with("moves.a = 'cost(n - 1)'").unwrap_err();
    assert!(negative.to_string().contains("cost cannot be negative"), "{negative}");
}

#[test]
fn an_index_that_depends_on_the_position_works_in_rules() {
    let text = "vars = { i = { min = -4, max = 4 }, j = { min = 0, max = 2 } }";
    let count = |rule| Model::from_toml(text).require(rule).space().unwrap().count().unwrap();
    for (rule, expected) in [
        ("[5, 7, 5][i] == 5", 12u32),
        ("[5, 7, 5][i] != 5", 6),
        ("not [5, 7, 5][i] == 5", 15),
        ("[[1], [2, 1, 1]][i][j] == 1", 6),
        ("[j == 0, j > 0][i]", 6),
        ("sum([1, 2, 3, 4][1:3]) == i + j", 2),
    ] {
        assert_eq!(count(rule), expected.into(), "{rule}");
    }
}

#[test]
fn moves_that_could_mean_two_things_are_refused() {
    let pawns = "players = ['white', 'black']\nboard = { files = 1, ranks = 8 }\nvars.turn = 'players'\n\
        pieces.pawn = { each = 1, moves = 'fmWfcFifmnD' }\n\
        let.go = 'either([can_move(me, a, b), move(a, b)] for a in board for b in board)'\nmoves.go = 'go'";
    let turns = "players = ['a', 'b']\nvars = { turn = 'players', n = { min = 0, max = 3 } }\nplay.turn = 'turn'\n\
        moves = { step = 'set(n, n + 1)', bonus = '[n == 2, set(turn, a)]' }";
    for (text, words) in
        [(pawns, ["`can_move`", "an entry of [moves]"]), (turns, ["`bonus`", "`step`"])]
    {
        let error = Model::from_toml(text).space().unwrap().game().unwrap_err().to_string();
        assert!(words.iter().all(|word| error.contains(word)), "{error}");
    }
}

#[test]
fn a_start_that_is_listed_twice_counts_once() {
    let text =
        "vars.n = { min = 0, max = 3 }\nmoves.go = 'set(n, n + 1)'\nplay.start = ['n=0', 'n=0']";
    assert_eq!(game(Model::from_toml(text)).perft(2).unwrap(), [1, 1]);
}

#[test]
fn a_double_step_gives_the_right_to_capture_only_where_that_is_legal() {
    let chess = game(built_in("chess-game"));
    for (board, right) in [("k3p2R", "0"), ("k3p3", "4"), ("k1p1p2R", "4")] {
        let rights = "white_short=0 white_long=0 black_short=0 black_long=0 en_passant=0";
        let start = position(&chess, &format!("8/8/8/8/{board}/8/3P4/4K3 turn=white {rights}"));
        let moves = chess.moves(&start).unwrap();
        let double = moves.iter().find(|made| made.name == "double_step").unwrap();
        assert!(double.position.to_string().ends_with(&format!("en_passant={right}")), "{board}");
    }
}

#[test]
fn interpreted_moves_and_lines_obey_the_time_limit() {
    let limits = |time| Limits::default().timeout(Duration::from_millis(time));
    let text = "board.files = 16\npieces.s = {}\nlet.fill = '[either([], put(s, c)) for c in board]'\n\
        moves.go = '[fill, can(fill)]'\nplay.start = '16'";
    let slow = game(Model::from_toml(text).limits(limits(100)));
    assert_eq!(slow.moves(&position(&slow, "16")).unwrap_err().setting(), Some(Setting::Timeout));

    let text = "vars.n = { min = 0, max = 20000 }\nmoves.up = 'set(n, n + 1)'\n\
        play = { start = 'n=0', win = 'n == 20000' }";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.solution");
    game(Model::from_toml(text)).solve(&SolveOptions::default().out(&path)).unwrap();
    // Opening may itself run out of so short a time.
    let line = enumera::Solution::open(&path, limits(20))
        .and_then(|solution| solution.line(&position(solution.game().unwrap(), "n=0")));
    assert_eq!(line.unwrap_err().setting(), Some(Setting::Timeout));
}
