//! What each notation writes, takes and refuses. The lines in `text` are a promise.

use enumera::Format::{Epd, Fen, Json, Pbn, Sfen, Text};
use enumera::{ErrorKind, Format, Model, Space, Value};

use crate::round_trips::built_in;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
const DEAL: &str = "N:AKQ2.T98.76.5432 JT9.AKQ7.543.T98 876.J65.AKQ2.J76 543.432.JT98.AKQ";

fn model(text: &str) -> Space {
    Model::from_toml(text).space().unwrap()
}

fn convert(space: &Space, line: &str, from: Format, to: Format) -> String {
    let position = space.parse(line, from).unwrap_or_else(|error| panic!("{line}: {error}"));
    position.to_notation(to).unwrap()
}

#[track_caller]
fn assert_refuses(space: &Space, format: Format, cases: &[(&str, &str)]) {
    for (line, cause) in cases {
        let error = space.parse(line, format).expect_err(line);
        assert_eq!(error.kind(), ErrorKind::Position, "{line}");
        assert!(error.to_string().contains(cause), "{line}: {error}");
    }
}

#[test]
fn text_of_the_built_in_models() {
    for (name, json, text) in [
        (
            "tinyhouse",
            r#"{"board": {"a1": "white.king", "b2": "black.pawn_ferz", "a4": "black.king"}, "piles": {"hand": {"white.wazir": 1, "black.wazir": 1, "white.horse": 2}}, "vars": {"turn": "black"}}"#,
            "k3/4/1f~2/K3[WUUw] b",
        ),
        ("tic-tac-toe", r#"{"board": {"a1": "nought.mark", "b2": "cross.mark"}}"#, "3/1X1/x2"),
        ("catan", r#"{"board": {"a1": "hill", "e5": "desert"}}"#, "4D/5/5/5/H4"),
        ("morris", r#"{"board": {"d7": "white.stone", "c4": "black.stone"}}"#, "1X21x"),
        ("holdem", r#"{"piles": {"hole": {"king.diamonds": 1, "ace.spades": 1}}}"#, "As Kd"),
        (
            "holdem",
            r#"{"piles": {"flop": {"two.clubs": 1}, "river": {"ten.hearts": 1}}}"#,
            ". | 2c | . | Th",
        ),
        ("holdem", "{}", "."),
        (
            "backgammon",
            r#"{"piles": {"point6": {"white.checker": 5}, "off": {"white.checker": 1, "black.checker": 15}}}"#,
            "point6: 5*C off: C 15*c",
        ),
        (
            "onitama",
            r#"{"board": {"c1": "red.master"}, "piles": {"red_hand": {"tiger": 1, "ox": 1}, "side": {"eel": 1}}, "vars": {"turn": "blue"}}"#,
            "5/5/5/5/2M2 tiger ox | . | eel turn=blue",
        ),
    ] {
        let space = built_in(name);
        assert_eq!(convert(&space, json, Json, Text), text);
        assert_eq!(convert(&space, text, Text, Json), json);
    }
    assert_eq!(built_in("chess960").unrank(440_u32).unwrap().to_string(), "RNBQKBNR");
}

#[test]
fn text_uses_names_where_symbols_fail() {
    let space = model(
        r#"
        players = ["a", "b", "c"]
        board.files = 7
        pieces.man = { symbol = "M" }
        pieces.one = { symbol = "1", neutral = true }
        pieces.slash = { symbol = "/", neutral = true }
        pieces.left = { symbol = "T", neutral = true }
        pieces.right = { symbol = "T", neutral = true }
        vars = { score = { min = -9, max = 9 }, phase = ["drop", "fly-home"] }
        "#,
    );
    let position = space.position(&[1, 2, 3, 4, 5, 6, 0, -3, 1]).unwrap();
    assert_eq!(position.to_string(), "Mm(c.man)(1)(slash)(left)1 score=-3 phase=fly-home");
    assert_refuses(
        &space,
        Text,
        &[
            ("7 score=1", "no value for var phase"),
            ("7 score=1 score=1 phase=drop", "given twice"),
            ("7 score=10 phase=drop", "from -9 to 9"),
            ("7 score=1 phase=drip", "did you mean `drop`"),
            ("(left6 score=1 phase=drop", "lacks its `)`"),
        ],
    );
}

#[test]
fn accents_may_be_composed_or_apart() {
    let space = model("piles.main.size = 1\n[pieces]\n'épée' = {}");
    assert_eq!(convert(&space, "e\u{301}pe\u{301}e", Text, Text), "épée");
}

#[test]
fn a_long_pocket_has_counts_in_text_and_a_limit_in_fen() {
    let space = built_in("tinyhouse");
    assert_eq!(convert(&space, "4/4/4/4[33W2p] w", Text, Text), "4/4/4/4[33Wpp] w");
    let huge = space.parse("4/4/4/4[9223372036854775807W] w", Text).unwrap();
    let mut out = "kept".to_owned();
    let error = space.notation(Fen).unwrap().write(&huge, &mut out).unwrap_err();
    assert_eq!((error.kind(), out.as_str()), (ErrorKind::Position, "kept"));
    assert_refuses(&space, Text, &[("4/4/4/4[9223372036854775807WW] w", "too large")]);
}

#[test]
fn piles_read_by_place_or_by_name() {
    let space = built_in("holdem");
    for line in ["Kd As|2c", "flop: 2c hole:As  Kd", "As Kd | 1*2c | . | ."] {
        assert_eq!(convert(&space, line, Text, Text), "As Kd | 2c");
    }
    assert_refuses(
        &space,
        Text,
        &[
            ("Ax Kd", "unknown piece `Ax`"),
            ("As | | | | Kd", "river, which is the last pile"),
            ("flip: As", "did you mean `flop`"),
            (DEAL, "looks like pbn"),
        ],
    );
}

#[test]
fn untidy_fen_reads_alike() {
    let space = built_in("tinyhouse");
    let empty = ["k3/4/4/K3", "k3/4/4/K3[] w", "k3/4/4/K3[-] w - -", "k3/4/4/K3/ w - - 5 9"];
    let full = [
        "k3/4/4/K3/wW b",
        "\u{feff}  k3/4/4/K3 [Ww]\tb   -  - 0 1 \r\n",
        "k3/4/4/K3[Ww] b - - bm W@b2; id \"moves a/b\";",
        "k3/4/4/K3[Ww] b;D1 6",
        "k3/4/4/K3[Ww] b - - 0 1 [0.5] 1/2-1/2",
    ];
    for format in [Fen, Epd, Text] {
        for line in empty {
            assert_eq!(convert(&space, line, format, Fen), "k3/4/4/K3[] w - - 0 1");
        }
        for line in full {
            assert_eq!(convert(&space, line, format, Epd), "k3/4/4/K3[Ww] b - -");
        }
    }
    let chess = built_in("chess");
    assert_eq!(convert(&chess, &format!("{START}[] w KQkq -"), Fen, Text), format!("{START} w"));
}

#[test]
fn fen_of_wide_boards_and_of_models_without_a_turn() {
    let space = Model::built_in("queens").unwrap().set("n", 12).space().unwrap();
    let board = format!("10Q1{}", "/12".repeat(11));
    let position = space.parse(&format!("{board} b"), Fen).unwrap();
    assert_eq!(position.piece_on("k12"), Ok(Some("queen")));
    assert_eq!(position.to_notation(Fen).unwrap(), format!("{board} w - - 0 1"));
    assert_eq!(convert(&built_in("catan"), "**2D/*4/5/4*/H2**", Fen, Text), "4D/5/5/5/H4");
}

#[test]
fn bad_fen_is_refused_with_the_cause() {
    let space = built_in("tinyhouse");
    assert_refuses(
        &space,
        Fen,
        &[
            ("", "empty"),
            ("k3/4/K3 w", "4 ranks, but the position gives 3"),
            ("k3/4/4/K3/3P w", "more ranks"),
            ("k3/5/4/K3 w", "rank 3 has 4 squares, but the position gives 5"),
            ("k3/4/4/K2 w", "rank 1 has 4 squares, but the position gives 3"),
            ("k3/4/4/K99999999999999999999999 w", "far more"),
            ("k3/4/4/Z3 w", "unknown piece `Z`"),
            ("k3/4/4/K3[W w", "lacks its `]`"),
            ("k3/4/4/K3 white", "`w` or `b`"),
            ("k3/4/4/K3 w [Ww]", "unexpected `[Ww]`"),
            ("k3/4/4/K3 w - - 0 1 moves a1a2", "not played"),
            ("k3/4/4/K3 w - - 0 1 k3/4/4/K3 b", "one position"),
        ],
    );
    assert_eq!(space.parse("k3/4/4/4[K] w", Fen).unwrap_err().rule(), Some("pieces.king.on"));
    assert_refuses(&built_in("catan"), Fen, &[("D4/5/5/5/5", "board.keep")]);
    assert_eq!(space.parse(&"4".repeat((1 << 20) + 1), Fen).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn sfen() {
    let space = built_in("shogi");
    let board = "8l/1l+R2P3/p2pBG1pp/kps1p4/Nn1P2G2/P1P1P2PP/1PS6/1KSG3+r1/LN2+p3L";
    let tidy = format!("{board} w Sbgn3p 1");
    for line in [format!("position sfen {board} w 3pnSgb 124"), format!("{board}  w  Sbgnppp")] {
        assert_eq!(convert(&space, &line, Sfen, Sfen), tidy);
    }
    assert_eq!(convert(&space, board, Sfen, Sfen), format!("{board} b - 1"));
    let position = space.parse(&tidy, Sfen).unwrap();
    assert_eq!(position.var("turn"), Ok(Value::Name("gote".to_owned())));
    assert_eq!(position.count_in("hand", "gote.pawn"), Ok(3));
    assert_eq!(position.piece_on("c8"), Ok(Some("sente.dragon")));
    assert_eq!(position.to_notation(Fen).unwrap(), format!("{board}[Sbgnppp] b - - 0 1"));
    assert_refuses(
        &space,
        Sfen,
        &[
            (&format!("{board} b +P 1"), "pieces.tokin.on"),
            (&format!("{board} b 3 1"), "expected a piece"),
            (&format!("{board} b - 1 moves 7g7f"), "not played"),
        ],
    );
}

#[test]
fn pbn_from_any_seat() {
    let space = built_in("bridge");
    let hands: Vec<&str> = DEAL[2..].split(' ').collect();
    for (first, seat) in "NESW".chars().enumerate() {
        let bare = format!("{seat}:{}", [&hands[first..], &hands[..first]].concat().join(" "));
        let tagged = format!("[Board \"1\"] [Deal \"{bare}\"] ; dealt by hand");
        for line in [&bare, &tagged, &bare.to_lowercase().replace('t', "10")] {
            assert_eq!(convert(&space, line, Pbn, Pbn), DEAL);
        }
    }
    assert_eq!(space.parse(DEAL, Pbn).unwrap().count_in("east", "ace.hearts"), Ok(1));
    assert_refuses(
        &space,
        Pbn,
        &[
            (&DEAL[2..], "starts with `N:`"),
            ("N:A... K... Q...", "four hands, not 3"),
            ("N:A.. K... Q... J...", "four suits, not 3"),
            ("N:A... A... Q... J...", "ace.spades is dealt twice"),
            ("N:X... K... Q... J...", "no card"),
        ],
    );
    let twice = space.parse("As | As", Text).unwrap().to_notation(Pbn).unwrap_err();
    assert!(twice.to_string().contains("PBN cannot hold"), "{twice}");
}

#[test]
fn json_is_strict() {
    let space = built_in("tinyhouse");
    assert_refuses(
        &space,
        Json,
        &[
            (r#"{"bord": {}}"#, "did you mean `board`"),
            (r#"{"board": {"a1": "white.kign"}}"#, "did you mean `white.king`"),
            (r#"{"board": {"a1": "king"}}"#, "did you mean `white.king`"),
            (r#"{"board": {"e1": "white.king"}}"#, "unknown cell `e1`"),
            (r#"{"board": {"a1": "white.king", "a1": "black.king"}}"#, "`a1` is given twice"),
            (r#"{"piles": {"hand": {"white.pawn": -1}}}"#, "cannot hold -1"),
            (r#"{"piles": {"hand": {"white.pawn": 1.5}}}"#, "needs an integer"),
            (r#"{"piles": {"hand": {"white.king": 1}}}"#, "pieces.king.on"),
            (r#"{"vars": {"turn": 0}}"#, "needs a name"),
            ("{}", "no value for var turn"),
            ("[]", "not a list"),
            (&"{\"a\":".repeat(10_000), "not JSON"),
        ],
    );
    assert_refuses(&space, Text, &[(r#"{"board": {}}"#, "looks like json")]);
}

#[test]
fn a_format_that_cannot_express_a_model_says_why() {
    let lower = model("players = ['a', 'b']\nboard.files = 2\npieces.man.symbol = 'm'");
    let scored =
        model("board.files = 2\npieces.man.symbol = 'M'\nvars.score = { min = 0, max = 1 }");
    for (space, format, reason) in [
        (built_in("bridge"), Fen, "no board"),
        (built_in("morris"), Epd, "graph"),
        (built_in("onitama"), Fen, "tiger has no symbol"),
        (lower, Fen, "a.man and b.man are both written `m`"),
        (scored, Fen, "var score"),
        (built_in("tinyhouse"), Sfen, "`W~`"),
        (built_in("chess"), Pbn, "no deck"),
        (built_in("holdem"), Pbn, "north, east, south and west"),
    ] {
        let error = space.notation(format).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Model);
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn rows_and_names_are_checked() {
    let space = built_in("tinyhouse");
    let position = space.parse("k3/4/4/K3 w", Text).unwrap();
    assert_eq!(format!("{position:?}"), r#"Position("k3/4/4/K3[] w")"#);
    assert_eq!(position.piece_on("b1"), Ok(None));
    assert!(position.piece_on("z9").is_err() && position.var("trun").is_err());
    assert!(space.position(&position.row()[1..]).is_err());
    for (column, value) in [(0, 17), (0, -1), (16, -1), (position.row().len() - 1, 2)] {
        let mut row = position.row().to_vec();
        row[column] = value;
        assert_eq!(space.position(&row).unwrap_err().kind(), ErrorKind::Position);
    }
    let other = built_in("chess").notation(Fen).unwrap();
    assert!(other.write(&position, &mut String::new()).is_err());
}
