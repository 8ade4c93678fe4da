//! Positions as people and other programs write them, and what must not be lost in reading them.

use enumera::{Format, LineReader, Model, Space};

fn space(name: &str) -> Space {
    Model::built_in(name).unwrap().space().unwrap()
}

fn text(space: &Space, written: &str) -> String {
    space
        .parse(written, Format::Text)
        .map_or_else(|error| format!("refused: {error}"), |it| it.to_string())
}

#[test]
fn a_board_reads_as_it_is_drawn() {
    let tic_tac_toe = space("tic-tac-toe");
    for written in ["XO./.../...", "X O ./. . ./. . .", "Xx./.../..."] {
        assert_eq!(text(&tic_tac_toe, written), "Xx1/3/3");
    }
    assert!(text(&tic_tac_toe, "XO./.../.../...").starts_with("refused"));
    assert_eq!(text(&space("sliding-puzzle"), "123/456/780"), "ABC/DEF/GH1");
    for name in ["connect-four", "othello", "peg-solitaire", "sliding-puzzle", "mating"] {
        let space = space(name);
        for position in space.sample(5, 1).unwrap() {
            assert_eq!(space.parse(&position.diagram(), Format::Text), Ok(position));
        }
    }
}

#[test]
fn piles_read_from_brackets() {
    let (holdem, plain) = (space("holdem"), "9s 8s | Qh 7c 2d | As | Th");
    for written in
        ["[9s 8s] [Qh 7c 2d] [As] [Th]", "[9s8s][Qh,7c,2d,As,Th]", "[9s 8s] Qh 7c 2d | As | Th"]
    {
        let notation = holdem.notation(Format::Text).unwrap();
        let mut lines = notation.lines(written.as_bytes());
        assert_eq!(text(&holdem, lines.next_line().unwrap().unwrap().1), plain);
    }
    assert!(text(&holdem, "[9s 8s [Qh 7c 2d]").contains("needs its `]`"));
}

#[test]
fn a_letter_never_contradicts_a_player() {
    let othello = Model::built_in("othello").unwrap().set("n", 4).space().unwrap();
    let start = othello.game().unwrap().starts().unwrap().remove(0);
    assert_eq!(start.to_string(), "4/1Xx1/1xX1/4 turn=black");
    assert_eq!(othello.parse(&start.to_string(), Format::Text).as_ref(), Ok(&start));
    assert_eq!(othello.parse("4/1Xx1/1xX1/4 w", Format::Fen).as_ref(), Ok(&start));
    assert!(text(&othello, "4/1Xx1/1xX1/4 b").contains("`turn=black` or `turn=white`"));
    let source = othello.model().source().replace("start_where =", "start = '4/1Xx1/1xX1/4 w' #");
    let own = Model::from_toml(&source).set("n", 4).space().unwrap();
    assert_eq!(own.game().unwrap().starts().unwrap(), [start]);
}

#[test]
fn rights_that_a_model_cannot_hold_are_not_lost() {
    let chess = Model::built_in("chess").unwrap().up_to("all").space().unwrap();
    let position = chess.parse("4k3/8/8/8/3pP3/8/8/4K2R b K e3", Format::Fen).unwrap();
    let images =
        chess.symmetries().map(|it| it.apply(&position).unwrap().to_notation(Format::Epd).unwrap());
    let mut images = Vec::from_iter(images);
    images.sort();
    let expected = [
        "3k4/8/8/8/3Pp3/8/8/R2K4 b Q d3",
        "4k2r/8/8/3Pp3/8/8/8/4K3 w k e6",
        "4k3/8/8/8/3pP3/8/8/4K2R b K e3",
        "r2k4/8/8/3pP3/8/8/8/3K4 w q d6",
    ];
    assert_eq!(images, expected);
    for fields in ["KK -", "Kx -", "Z -", "- e4", "- e6", "- i3", "- e"] {
        assert!(
            chess.parse(&format!("4k3/8/8/8/8/8/8/4K2R b {fields}"), Format::Fen).is_err(),
            "{fields}"
        );
    }
    let mating = space("mating");
    let position = mating.parse("4k3/8/8/8/8/8/8/4K2R w K -", Format::Fen).unwrap();
    assert!(mating.game().unwrap().moves(&position).unwrap_err().to_string().contains("castling"));
}

#[test]
fn a_spreadsheet_loses_no_row() {
    let (minishogi, promoted) = (space("minishogi"), "+P3k/5/5/5/K4[] w");
    assert_eq!(text(&minishogi, &format!("\"'{promoted}\"")), promoted);
    let cells = |mut lines: LineReader<&[u8]>| {
        let cells = std::iter::from_fn(|| Some(lines.next_line().unwrap()?.1.to_owned()));
        Vec::from_iter(cells.filter(|cell| !cell.is_empty()))
    };
    assert_eq!(cells(LineReader::new(b"# note\n1\n#N/A\n")), ["1", "#N/A"]);
    let table = LineReader::new(&b"id,by\n1,ID\n# note\n#N/A,2\n# 3,4\nid,by\n5,6\n"[..]);
    assert_eq!(cells(table.in_column("id")), ["1", "#N/A", "# 3", "5"]);
}
