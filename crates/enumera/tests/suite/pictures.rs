//! Diagrams and SVG: what they show, and that users' text stays text.

use enumera::{BigRational, Format, Model, Position, svg_sheet};

use crate::round_trips::{Dice, any_position, awkward_model, built_in};

fn position(model: &str, text: &str) -> Position {
    built_in(model).parse(text, Format::Text).unwrap()
}

fn typed(model: &str, text: &str) -> Position {
    Model::from_toml(model).space().unwrap().parse(text, Format::Text).unwrap()
}

/// The text that a picture shows. Panics unless the picture is well-formed XML.
fn shown(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap_or_else(|error| panic!("{error}\n{svg}"));
    let known = ["svg", "g", "rect", "circle", "polygon", "path", "text", "title"];
    for element in document.descendants().filter(|node| node.is_element()) {
        assert!(known.contains(&element.tag_name().name()), "{svg}");
        assert!(
            element
                .attributes()
                .all(|it| !["NaN", "inf"].iter().any(|bad| it.value().contains(bad)))
        );
    }
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text().map(str::to_owned)).collect()
}

#[test]
fn diagrams() {
    let tinyhouse = "\
4  ♚  .  .  .
3  .  .  .  .
2  .  f~ ♙  .
1  ♔  .  .  .
   a  b  c  d

hand: U×2 w
turn: black

♔ white        ♚ black        W wazir        U horse        F~ pawn_ferz
";
    assert_eq!(position("tinyhouse", "k3/4/1f~P1/K3[UUw] b").diagram(), tinyhouse);
    let catan = "\
5      .   .   P
4    .   .   .   .
3  .   .   .   .   .
2    .   .   .   .
1      H   .   .
         a   b   c   d   e

P pasture   H hill
";
    assert_eq!(position("catan", "4P/5/5/5/H4").diagram(), catan);
    let holdem = position("holdem", "As Kd").diagram().replace('\u{fe0e}', "");
    assert_eq!(holdem, "hole:  A♠ K♦\nflop:  -\nturn:  -\nriver: -\n");
}

#[test]
fn glyphs_are_for_chessmen_alone() {
    let has = |position: Position, text: &str| shown(&position.svg()).iter().any(|it| it == text);
    assert!(has(position("chess960", "RNBQKBNR"), "♘"));
    assert!(has(position("tinyhouse", "4/p3/4/4"), "♟\u{fe0e}"));
    assert!(has(position("capablanca", "A9"), "A"));
    assert!(has(position("catan", "4P/5/5/5/5"), "P"));
    assert!(has(position("minishogi", "5/5/5/5/R4"), "R"));
    assert!(has(position("onitama-deals", "tiger"), "tiger"));
}

#[test]
fn levels_stand_side_by_side_and_shapes_have_one_outline() {
    let model = "board = { files = 2, ranks = 2, levels = 2 }
        pieces.ell = { symbol = 'L', shape = ['##', '#.'], orient = 'rotate' }";
    let position = typed(model, "LL/L1//2/2");
    let diagram = "  level 1        level 2
  ┌───────┐
2 │ L   L │    2   .   .
  │   ┌───┘
1 │ L │ .      1   .   .
  └───┘
    a   b          a   b
";
    assert_eq!(position.diagram(), diagram);
    let svg = position.svg();
    let outlines = Vec::from_iter(svg.lines().filter(|line| line.starts_with("<path")));
    assert_eq!(Vec::from_iter(outlines.iter().map(|path| path.matches('L').count() + 1)), [6]);
    assert_eq!(shown(&svg).iter().filter(|text| *text == "L").count(), 1);
}

#[test]
fn a_graph_whose_names_are_squares_has_each_piece_on_its_own() {
    let model =
        "board.cells = ['b2', 'a2', 'b1', 'a1']\npieces = { p.symbol = 'A', q.symbol = 'C' }";
    assert!(typed(model, "AC1A").diagram().starts_with("2  C A\n1  A .\n"));
}

#[test]
fn the_hexagons_that_touch_are_those_beside_each_other() {
    let space = Model::from_toml("board = { hexagon = 3, levels = 2 }\npieces.p = {}");
    let space = space.require("count(p) == 1").space().unwrap();
    let (middles, width) = space.schema().cell_targets();
    for (cell, from) in space.schema().cells().zip(&middles) {
        let near = space.heatmap("p", &[&format!("has(p, beside({cell}) & level(z({cell})))")]);
        for ((other, chance), to) in near.unwrap().places().zip(&middles) {
            let touches = ((from.0 - to.0).hypot(from.1 - to.1) - width).abs() < 0.01;
            assert_eq!(touches, *chance > BigRational::default(), "{cell} and {other}");
        }
    }
    assert_eq!(space.heatmap("p", &[]).unwrap().svg().matches("<polygon").count(), 2 * 38);
}

#[test]
fn stones_are_plain_discs_and_other_pieces_show_their_own_symbols() {
    let go = position("go", "5/5/5/5/Xx3");
    assert!(go.diagram().contains("1  ● ○ . . .\n"));
    assert_eq!(go.svg().matches("<circle").count(), 2 + 2, "the legend has two");
    assert!(!shown(&go.svg()).iter().any(|text| text.eq_ignore_ascii_case("x")));
    assert!(position("tic-tac-toe", "3/3/Xx1").diagram().contains("1  X O .\n"));
    assert!(!shown(&position("checkers", "8/8/8/8/8/8/8/k7").svg()).contains(&"k".to_owned()));

    let model = "players = ['a', 'b']\nboard.files = 6
        pieces = { pawn = {}, prince = {}, mine.symbol = '*', die.number = 1, old_oak = {}, ox = {} }";
    let all = Model::from_toml(model).space().unwrap().position(&[1, 4, 5, 8, 9, 11]).unwrap();
    assert!(all.diagram().starts_with("1  Pa pr *  1₂ OO Ox\n"), "{}", all.diagram());
}

#[test]
fn a_color_shows_and_changes_no_fingerprint() {
    let model = |player: &str, pawn: &str, king: &str| {
        format!(
            "players = [{player}, 'two']\nboard.files = 3\npieces = {{ p = {{ {pawn} }}, k = {{ {king} }} }}"
        )
    };
    let painted = model(
        "{ name = 'one', color = 'teal' }",
        "",
        "color = { one = '#123', two = 'rgb(1, 2, 3)' }",
    );
    let svg = typed(&painted, "(one.p)(one.k)(two.k)").svg();
    for fill in ["#008080", "#112233", "#010203"] {
        assert!(svg.contains(&format!(r#"fill="{fill}""#)), "{fill}");
    }
    let print = |text: &str| Model::from_toml(text).space().unwrap().fingerprint().unwrap();
    assert_eq!(print(&painted), print(&model("'one'", "", "")));
    let error = Model::from_toml(&model("'one'", r#"color = 'red"/><script>'"#, "")).space();
    assert!(error.unwrap_err().to_string().contains("is not a colour"));
}

#[test]
fn the_points_of_a_track_show_even_when_empty() {
    let texts = shown(&position("backgammon", "point3: 15*C off: 15*c").svg());
    assert_eq!(texts.iter().filter(|text| text.starts_with("point")).count(), 24);
}

#[test]
fn users_text_stays_text() {
    let source = r#"
        board.files = 1
        piles.hand.size = 1
        pieces.odd.symbol = "<&>"
        deck = { ranks.one = "</text><b>\u202e\uffff", suits.cups = "c" }
    "#;
    let position = Model::from_toml(source).space().unwrap().position(&[1, 1]).unwrap();
    let rank = r"</text><b>\u{202e}\u{ffff}";
    let texts = shown(&position.svg());
    assert!(texts.contains(&"<&>".to_owned()) && texts.contains(&rank.to_owned()), "{texts:?}");
    assert!(position.diagram().contains(rank));
}

#[test]
fn every_model_draws() {
    let mut dice = Dice::new(4);
    let mut spaces: Vec<_> = Model::built_in_names().map(built_in).collect();
    spaces.extend((0..150).map(|_| awkward_model(&mut dice)));
    let positions: Vec<Position> = spaces.iter().map(|it| any_position(it, &mut dice)).collect();
    for position in &positions {
        let diagram = position.diagram();
        assert!(
            diagram.ends_with('\n') && !diagram.contains(|it: char| it.is_control() && it != '\n')
        );
    }
    let sheet = svg_sheet(&positions);
    assert!(!shown(&sheet).is_empty());
    assert_eq!(sheet.matches("<title>").count(), positions.len());
    assert!(shown(&svg_sheet(&[])).is_empty());
}
