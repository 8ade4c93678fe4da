//! Shapes and levels in `text` and `json`.

use enumera::{ErrorKind, Format, Model, Space};

use crate::round_trips::built_in;

fn dominoes(n: i64) -> Space {
    Model::built_in("dominoes").unwrap().set("n", n).space().unwrap()
}

fn refusal(space: &Space, text: &str, format: Format) -> String {
    let error = space.parse(text, format).expect_err(text);
    assert_eq!(error.kind(), ErrorKind::Position, "{error}");
    error.to_string()
}

#[test]
fn what_is_written_never_changes() {
    let gaps = "board.files = 4\npieces.g = { symbol = 'G', shape = '#.#', orient = 'fixed' }";
    let cube = Model::built_in("cube-tic-tac-toe").unwrap().set("n", 2);
    let cases = [
        (dominoes(2), "D_D_/DD", r#""a1": "domino#1", "b1": "domino#1", "a2": "domino#2""#),
        (dominoes(2), "DD_/DD_", r#""a1": "domino#1", "b1": "domino#2", "a2": "domino#1""#),
        (built_in("klotski"), "T_BBT_/T_BBT_/TWWT/TSST/S2S", r#""b3": "wide", "c3": "wide""#),
        (built_in("l-game"), "OLL1/1lL1/1lL1/1llO", r#""b1": "blue.ell", "c1": "blue.ell""#),
        (Model::from_toml(gaps).space().unwrap(), "GG_GG_", r#""c1": "g#1", "d1": "g#2""#),
        (cube.space().unwrap(), "X1/2//2/1x", r#""a2_1": "cross.mark", "b1_2": "nought.mark""#),
    ];
    for (space, text, json) in cases {
        let position = space.parse(text, Format::Text).unwrap();
        assert_eq!(position.to_string(), text);
        let written = position.to_notation(Format::Json).unwrap();
        assert!(written.contains(json), "{written}");
        assert_eq!(space.notation(Format::Fen).unwrap_err().kind(), ErrorKind::Model);
    }
}

#[test]
fn plain_letters_do_just_where_one_position_has_them() {
    let model = "board = { files = 3, ranks = 3 }
        pieces.ell = { symbol = 'L', shape = ['##', '#.'], orient = 'rotate' }
        pieces.gap = { symbol = 'G', shape = '#.#', orient = 'rotate', total = [0, 3] }
        pieces.domino = { symbol = 'D', shape = '##', orient = 'rotate' }";
    let space = Model::from_toml(model).space().unwrap();
    let mut by_letters = std::collections::BTreeMap::<_, Vec<_>>::new();
    for position in space.list(..).unwrap() {
        by_letters.entry(position.to_string().replace('_', "")).or_default().push(position);
    }
    assert!(by_letters.values().any(|positions| positions.len() > 1));
    for (letters, positions) in &by_letters {
        match &positions[..] {
            [only] => assert_eq!(space.parse(letters, Format::Text).as_ref(), Ok(only)),
            _ => assert!(refusal(&space, letters, Format::Text).contains("more than one way")),
        }
    }
}

#[test]
fn a_refusal_names_the_cause() {
    let (klotski, cube) = (built_in("klotski"), built_in("cube-tic-tac-toe"));
    let cases = [
        (&klotski, "4/4/4/4/WWW1", "wide covers 2 cells, but here it is on 3: a1, b1, c1"),
        (&klotski, "4/4/4/4/TT2", "`pieces.tall.shape`: a1, b1 are no placement of tall"),
        (&klotski, "4/4/4/4/TTTT", "a1, b1, c1, d1 cannot be cut into placements of tall"),
        (&klotski, "4/4/4/4/S_3", "expected a piece"),
        (&dominoes(2), "DD/DD", "more than one way; where two touch, write `_`"),
        (&dominoes(2), "DD/DD/DD", "more ranks than the board"),
        (&cube, "3/3/3/3/3/3/3/3/3", "3 levels with `//` between, but the position gives 1"),
        (&cube, "3/3/3//3/3//3/3/3", "level 2 has 3 ranks, but the position gives 2"),
        (&cube, "3/3/3//3/3/3//4/3/3", "rank 3 of level 3 has 3 squares"),
    ];
    for (space, text, cause) in cases {
        let message = refusal(space, text, Format::Text);
        assert!(message.contains(cause), "{message}");
    }
    let square = r#"{"board": {"a1": "domino", "a2": "domino", "b1": "domino", "b2": "domino"}}"#;
    assert!(refusal(&dominoes(2), square, Format::Json).contains("`#1`, `#2`"));
}

/// Two corners of one colour are missing, which a search finds out only by trying every way.
#[test]
fn a_hopeless_search_ends() {
    let (edge, middle) = ("D".repeat(15), format!("{}/", "D".repeat(16)).repeat(14));
    let message = refusal(&dominoes(16), &format!("1{edge}/{middle}{edge}1"), Format::Text);
    assert!(message.contains("takes too long"), "{message}");
}

#[test]
fn a_move_names_a_shape_once() {
    let game = built_in("klotski").game().unwrap();
    let position = game.space().parse("TBBT/TBBT/T2T/TWWT/SSSS", Format::Text).unwrap();
    let changes = Vec::from_iter(game.moves(&position).unwrap().into_iter().map(|it| it.change));
    assert_eq!(changes, ["block b4+c4+b5+c5-b3+c3+b4+c4", "wide b2+c2-b3+c3"]);
}
