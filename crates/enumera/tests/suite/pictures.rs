//! Diagrams and SVG: what they show, and that users' text stays text.

use enumera::{Format, Model, Position, svg_sheet};

use crate::round_trips::{Dice, any_position, awkward_model, built_in};

fn position(model: &str, text: &str) -> Position {
    built_in(model).parse(text, Format::Text).unwrap()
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
    let catan = "5      . . P\n4    . . . .\n3  . . . . .\n2  . . . .\n1  H . .\n   a b c d e\n\n\
                 P pasture   H hill\n";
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
fn owners_differ_in_shape() {
    let discs = |text| position("connect-four", text).svg().matches("<circle").count();
    assert_eq!(discs("7/7/7/7/7/XX5"), discs("7/7/7/7/7/xx5") + 2);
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
