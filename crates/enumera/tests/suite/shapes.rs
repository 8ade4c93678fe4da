//! Shapes and groups on boards that are small enough to work out by hand, or that others have.

use enumera::{BigUint, Limits, Model, SolveOptions, Space, Value, Verdict};

use crate::cases::{indices, round_trip};
use crate::tunings;

fn space(model: Model) -> Space {
    model.space().unwrap_or_else(|error| panic!("{error}"))
}

fn count(model: Model) -> u64 {
    space(model).count().unwrap().try_into().unwrap()
}

fn built_in(name: &str) -> Model {
    Model::built_in(name).unwrap()
}

fn table(model: Model, expression: &str) -> Vec<(i64, u64)> {
    let row = |(values, count): (Vec<Value>, BigUint)| match values[..] {
        [Value::Number(number)] => (number, count.try_into().unwrap()),
        _ => panic!("{values:?}"),
    };
    space(model).count_by(&[expression]).unwrap().into_iter().map(row).collect()
}

#[test]
fn a_shaped_piece_counts_once_and_is_at_its_first_cell() {
    let square = || built_in("dominoes").set("n", 2);
    assert_eq!(table(square(), "count(domino, rank(1))"), [(1, 1), (2, 1)]);
    assert_eq!(table(square(), "pos(domino, 1)"), [(1, 1), (2, 1)]);
    let ell = "board = { files = 3, ranks = 2 }
        pieces.ell = { total = 1, shape = ['##', '.#'], orient = 'fixed' }";
    assert_eq!(table(Model::from_toml(ell), "pos(ell)"), [(1, 1), (2, 1)]);
    assert_eq!(table(Model::from_toml(ell), "count(empty, rank(1))"), [(2, 2)]);
    assert_eq!(table(Model::from_toml(ell), "count(ell | empty, file(1))"), [(2, 2)]);
}

#[test]
fn a_shape_in_a_pile_is_one_piece() {
    let strip = Model::from_toml(
        "board.files = 4\npiles.box = {}
        pieces.domino = { total = 2, shape = '##', orient = 'rotate', on = 'board | box' }",
    );
    assert_eq!(table(strip.clone(), "count(domino, box)"), [(0, 1), (1, 3), (2, 1)]);
    // The copies can be swapped, unless both are in the box.
    assert_eq!(space(strip.clone()).weighted_count().unwrap(), 9u32.into());
    let heat = space(strip).heatmap("domino", &[]).unwrap();
    let means = ["a1", "b1", "box"].map(|place| heat.get(place).unwrap().to_string());
    assert_eq!(means, ["4/9", "2/3", "8/9"]);
}

#[test]
fn half_a_piece_is_outside_the_space() {
    let space = space(built_in("dominoes").set("n", 2));
    let mut row = space.unrank(0u32).unwrap().row().to_vec();
    assert_eq!(space.position(&row).unwrap().piece_on("b1"), Ok(Some("domino")));
    row.swap(0, 1);
    let error = space.rank(&space.position(&row).unwrap()).unwrap_err();
    assert!(error.to_string().contains("pieces.domino.shape"), "{error}");
    assert!(space.indexer().unwrap().rank(&row).is_err());
}

#[test]
fn connected_sets_of_square_grids_are_as_published() {
    // A059525 in the On-Line Encyclopedia of Integer Sequences.
    for (n, sets) in [(2, 13), (3, 218), (4, 11_506), (5, 2_301_877), (6, 1_732_082_741)] {
        let text = format!("board = {{ files = {n}, ranks = {n} }}\npieces.cell = {{}}");
        assert_eq!(count(Model::from_toml(&text).require("groups(cell) == 1")), sets);
    }
}

#[test]
fn any_way_to_ask_for_a_full_board_ends_a_tiling_at_its_first_gap() {
    let shapes = [["###", ".#."], ["###", "#.."], [".##", "##."], ["##", "##"], ["####", "...."]];
    let pieces =
        (0..).zip(shapes).map(|(n, it)| format!("p{n} = {{ shape = {it:?}, orient = 'any' }}"));
    let text = format!(
        "board = {{ files = 6, ranks = 6 }}\n[pieces]\n{}",
        Vec::from_iter(pieces).join("\n")
    );
    let model = Model::from_toml(&text).limits(Limits::default().max_memory(4 << 20));
    for rule in ["not has(empty)", "count(empty) < 2", "count(pieces) == 9"] {
        // A230031 in the On-Line Encyclopedia of Integer Sequences.
        assert_eq!(count(model.clone().require(rule)), 178_939, "{rule}");
    }
}

#[test]
fn a_neighbour_of_a_group_is_outside_it() {
    let strip = || Model::from_toml("board.files = 3\npieces = { a = {}, b = {} }");
    // A b closes in ab., aab, aba and abb, and only a.a has two groups without one.
    assert_eq!(
        table(strip().require("has(a, a1)"), "enclosed(a, pieces)"),
        [(0, 4), (1, 4), (2, 1)]
    );
}

#[test]
fn listing_the_tilings_first_changes_no_index() {
    let narrow = built_in("pentominoes").set("width", 20).set("height", 3);
    let lines = space(narrow.up_to("all")).list(..).unwrap().count();
    assert_eq!(lines, 2);
    for model in [built_in("l-game"), built_in("dominoes").set("n", 6)] {
        let [listed, plain] = [tunings::DEFAULT, tunings::PLAIN]
            .map(|it| space(model.clone().up_to("all").tuning(it)));
        assert!(listed.list(..).unwrap().eq(plain.list(..).unwrap()));
        round_trip(&listed, &indices(&listed.count().unwrap()), "tilings");
    }
}

#[test]
fn the_first_player_wins_hex() {
    let text = built_in("hex").source().to_owned()
        + "\n[moves]\nplace = 'either(put(me.stone, c) for c in board)'
        [play]\nturn = 'lead'\nstart_where = 'not has(pieces)'
        loss = 'red_wins or blue_wins'";
    for model in [Model::from_toml(&text), Model::from_toml(&text).up_to("all")] {
        let game = space(model.set("n", 3)).game().unwrap();
        let solution = game.solve(&SolveOptions::default()).unwrap();
        let score = solution.probe(&game.starts().unwrap()[0]).unwrap();
        assert_eq!((score.value, score.distance), (Verdict::Win, Some(5)));
    }
}
