//! Layers divide a space, and each is the space that a rule would give.

use std::collections::BTreeSet;

use enumera::{ErrorKind, Indexer, Layers, Model, Value};

fn built_in(name: &str) -> Model {
    Model::built_in(name).unwrap()
}

#[test]
fn every_position_has_one_place_in_one_layer() {
    let small = Model::from_toml(
        "players = ['white', 'black']\nboard = { files = 3, ranks = 2 }\npiles.hand = {}\n\
         pieces.king = { each = [0, 1] }\npieces.pawn = { total = 2, on = 'board | hand' }\n\
         vars.turn = 'players'\nvars.phase = ['drop', 'move']",
    );
    let cases: [(Model, &[&str]); 5] = [
        (built_in("tic-tac-toe").up_to("all"), &["count(pieces)"]),
        (built_in("chess960"), &[]),
        (built_in("chess960"), &["has(queen, light)", "'left' if pos(king) < 4 else 'right'"]),
        (small.clone(), &["turn", "phase", "count(pawn, hand) - 1"]),
        (small, &["pos(white.king)"]),
    ];
    for (model, expressions) in cases {
        let space = model.space().unwrap();
        let (layers, whole) = (space.layers(expressions).unwrap(), space.indexer().unwrap());
        let count = whole.count() as usize;
        let (mut words, mut rows) =
            (vec![0u16; count * whole.words()], vec![0u8; count * whole.width()]);
        whole.list_bitboards(0, &mut words).unwrap();
        whole.unrank_batch(&Vec::from_iter(0..whole.count()), &mut rows).unwrap();
        let (mut numbers, mut indices) = (vec![0; count], vec![0; count]);
        layers.find_bitboards_batch(&words, &mut numbers, &mut indices).unwrap();
        let places = layers.iter().zip(0..).flat_map(|((_, count), layer)| {
            (0..u64::try_from(count).unwrap()).map(move |index| (layer, index))
        });
        let found: Vec<(u32, u64)> = numbers.into_iter().zip(indices).collect();
        assert!(BTreeSet::from_iter(found.clone()) == places.collect(), "{expressions:?}");
        for (row, (layer, index)) in rows.chunks(whole.width()).zip(found) {
            assert_eq!(layers.find(row), Ok(Some((layer as usize, index))));
            let mut again = row.to_vec();
            layers.indexer(layer as usize).unwrap().unrank(index, &mut again).unwrap();
            assert_eq!(whole.rank(&again), whole.rank(row));
        }
    }
}

#[test]
fn a_layer_is_the_space_of_its_rule() {
    let model = built_in("morris").up_to("rotate");
    let layers = model.space().unwrap().layers(&["count(white)", "count(black)"]).unwrap();
    assert_eq!(layers.iter().nth(34).unwrap().0, [Value::Number(3), Value::Number(4)]);
    let alone = model.require("count(white) == 3").require("count(black) == 4").space().unwrap();
    assert_eq!(layers.space(34).unwrap().fingerprint(), alone.fingerprint());
    assert_eq!(layers.indexer(100).unwrap_err().kind(), ErrorKind::Index);
}

#[test]
fn strangers_have_no_layer_and_bad_expressions_are_refused() {
    let space = built_in("tic-tac-toe").up_to("all").space().unwrap();
    let layers = space.layers(&["count(pieces)"]).unwrap();
    let rows: [[i64; 9]; 3] = [[1, 1, 0, 0, 0, 0, 0, 0, 0], [-1; 9], [9; 9]];
    let (mut numbers, mut indices) = ([0; 3], [0; 3]);
    layers.find_batch(rows.as_flattened(), &mut numbers, &mut indices).unwrap();
    assert_eq!((numbers, indices), ([Layers::NOT_FOUND; 3], [Indexer::NOT_FOUND; 3]));
    assert_eq!(layers.find_bitboards(&[1u16, 1]), Ok(None));
    assert!(layers.find_batch(rows.as_flattened(), &mut numbers[1..], &mut indices).is_err());
    assert_eq!(space.layers(&["has(pieces, a1)"]).unwrap_err().kind(), ErrorKind::Symmetry);
    assert_eq!(space.layers(&["[count(pieces), 1]"]).unwrap_err().kind(), ErrorKind::Model);
}
