//! What a `[symmetry]` entry renames.

use super::{built_in, definition};
use crate::model::definition::Renaming;

fn generators(model: &str, entry: &str) -> Vec<Renaming> {
    definition(&format!("{model}\n[symmetry]\ns = {{ {entry} }}"), &[])
        .symmetries
        .remove(0)
        .generators
}

#[test]
fn maps_of_the_grid() {
    let cells = |files, ranks, map: &str| {
        let model = format!(
            "board = {{ files = {files}, ranks = {ranks} }}\nlet.back = 'lambda x, y: [4 - x, y]'"
        );
        generators(&model, &format!("board = '{map}'")).remove(0).cells
    };
    assert_eq!(cells(3, 2, "mirror"), [2, 1, 0, 5, 4, 3]);
    assert_eq!(cells(3, 2, "back"), [2, 1, 0, 5, 4, 3]);
    assert_eq!(cells(3, 2, "flip"), [3, 4, 5, 0, 1, 2]);
    assert_eq!(cells(3, 2, "rotate180"), [5, 4, 3, 2, 1, 0]);
    assert_eq!(cells(3, 2, "shift_files"), [1, 2, 0, 4, 5, 3]);
    assert_eq!(cells(1, 3, "shift_ranks"), [1, 2, 0]);
    assert_eq!(cells(2, 2, "transpose"), [0, 2, 1, 3]);
    assert_eq!(cells(2, 2, "rotate90"), [2, 0, 3, 1]);
    assert_eq!(cells(2, 2, "lambda x, y: [y, 3 - x]"), [2, 0, 3, 1]);
}

#[test]
fn swapping_players_swaps_their_pieces_and_the_turn() {
    let onitama = definition(&built_in("onitama"), &[]);
    let colours = &onitama.symmetries[1];
    assert_eq!((&*colours.name, &*colours.location), ("colours", "<model>:39:1"));
    let swap = &colours.generators[0];
    assert_eq!(swap.pieces[..6], [1, 0, 3, 2, 4, 5]);
    assert_eq!(swap.piles, [1, 0, 2]);
    assert_eq!(swap.values, [[1, 0]]);
}

#[test]
fn values_follow_the_names_that_they_spell() {
    let model = "players = ['p', 'q', 'r']
        board.files = 3
        pieces = { u = {}, v = {} }
        [vars]
        last = ['none', 'a1', 'c1', 'u', 'v']
        first = ['p', 'up', 'down']
        second = ['down', 'up', 'q']
        third = ['r', 'up', 'down']
        i = { min = 1, max = 2 }
        j = { min = 1, max = 2 }";
    let cycles =
        "[['p', 'q', 'r'], ['u', 'v'], ['first', 'second', 'third'], ['up', 'down'], ['i', 'j']]";
    let renaming = generators(model, &format!("board = 'mirror', cycles = {cycles}")).remove(0);
    assert_eq!(renaming.pieces, [4, 5, 3, 1, 2, 0]);
    assert_eq!(renaming.vars, [0, 2, 3, 1, 5, 4]);
    let values: [&[usize]; 6] = [&[0, 2, 1, 4, 3], &[2, 0, 1], &[1, 2, 0], &[0, 2, 1], &[], &[]];
    assert_eq!(renaming.values, values);
}

#[test]
fn cards_move_by_rank_by_suit_or_singly() {
    let model = "piles.hand.size = 1
        pieces.joker = {}
        deck = { ranks = { lo = 'L', hi = 'H' }, suits = { a = 'a', b = 'b', c = 'c' } }";
    let pieces = |entry| generators(model, entry).into_iter().map(|g| g.pieces).collect::<Vec<_>>();
    assert_eq!(pieces("cycles = [['lo', 'hi'], ['a', 'b']]"), [[0, 5, 4, 6, 2, 1, 3]]);
    assert_eq!(pieces("cycles = [['lo.a', 'hi.c']]"), [[0, 6, 2, 3, 4, 5, 1]]);
    assert_eq!(
        pieces("interchange = ['a', 'b', 'c']"),
        [[0, 2, 1, 3, 5, 4, 6], [0, 2, 3, 1, 5, 6, 4]]
    );
}
