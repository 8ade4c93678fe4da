//! What the sections declare: the schema, supplies, and the rules that follow from them.

use std::sync::Arc;

use super::{built_in, definition, row};
use crate::model::definition::{Definition, RuleOrigin};
use crate::model::evaluate::Evaluator;
use crate::{Changes, Source, read};

fn broken(definition: &Definition, position: &str) -> Vec<String> {
    let row = row(&definition.schema, position);
    let evaluator = Evaluator::new(Arc::new(definition.clone()));
    let broken = evaluator.broken_rules(&row);
    assert_eq!(evaluator.first_broken(&row), broken.first().copied());
    let rules = broken.into_iter().map(|rule| &definition.rules[rule]);
    rules.map(|rule| format!("{}: {}", rule.name, rule.text)).collect()
}

#[test]
fn every_model_in_the_folder_is_built_in_and_reads() {
    let folder =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../enumera/models")).unwrap();
    let stem =
        |file: std::fs::DirEntry| file.path().file_stem().unwrap().to_str().unwrap().to_owned();
    let mut stems: Vec<String> = folder.map(|file| stem(file.unwrap())).collect();
    stems.sort();
    assert_eq!(stems, super::BUILT_IN.iter().map(|&(name, _)| name).collect::<Vec<_>>());
    for name in stems {
        assert!(definition(&built_in(&name), &[]).name.is_some());
    }
}

#[test]
fn pieces_and_places_keep_their_declared_order() {
    let model = "players = ['b', 'a']
        [pieces.zebra]
        [piles]
        row = { number = 2, size = [0, 1] }
        [deck]
        suits = { sun = 'S', moon = 'M' }
        ranks = { one = '1', ace = 'A' }
        copies = 3
        on = 'row2'
        [pieces.ant]
        neutral = true";
    let read = definition(model, &[]);
    let names: Vec<&str> = read.schema.pieces.iter().map(|piece| &*piece.name).collect();
    assert_eq!(names, ["b.zebra", "a.zebra", "ant", "one.sun", "one.moon", "ace.sun", "ace.moon"]);
    assert_eq!(read.schema.pieces[5].symbol.as_deref(), Some("AS"));
    assert_eq!(read.schema.piles, ["row1", "row2"]);
    assert_eq!(read.slot_limits, [1; 10]);
    let most: Vec<_> = read.supplies.iter().map(|supply| supply.most).collect();
    assert_eq!(most, [None, None, None, Some(3), Some(3), Some(3), Some(3)]);
}

#[test]
fn supplies_and_zones_are_rules() {
    let tinyhouse = definition(&built_in("tinyhouse"), &[]);
    let rest =
        "a1=white.king d4=black.king hand:white.wazir=2 hand:black.ferz=2 hand:white.horse=2";
    let judge = |pawns: &str| broken(&tinyhouse, &format!("{rest} {pawns}"));
    assert!(judge("b2=white.pawn b1=black.pawn_ferz").is_empty());
    assert_eq!(
        judge("b2=white.pawn b1=black.pawn"),
        ["pieces.pawn.on: black.pawn may only be on `rank(2, 3) | hand`"]
    );
    assert_eq!(
        judge("hand:black.pawn=2 b1=black.pawn_ferz c1=white.king"),
        [
            "pieces.king.each: white has exactly 1 king",
            "pieces.pawn.total: a position has exactly 2 pawn, promoted or not"
        ]
    );
}

#[test]
fn a_promoted_form_obeys_its_own_amounts_and_its_bases() {
    let model = "players = ['p', 'q']
        board.files = 6
        [pieces]
        king = { promoted_from = 'man', total = [0, 2] }
        man = { each = { q = [1, 3], p = [0, 1] } }";
    let read = definition(model, &[]);
    let most: Vec<_> = read.supplies.iter().map(|supply| supply.most.unwrap()).collect();
    assert_eq!(most, [1, 2, 1, 3]);
    assert!(broken(&read, "a1=q.king").is_empty());
    assert_eq!(broken(&read, ""), ["pieces.man.each: q has from 1 to 3 man, promoted or not"]);
    assert_eq!(
        broken(&read, "a1=q.king b1=q.king c1=p.king d1=p.man"),
        [
            "pieces.king.total: a position has at most 2 king",
            "pieces.man.each: p has at most 1 man, promoted or not"
        ]
    );
}

#[test]
fn huge_pile_counts_break_the_amounts_and_nothing_wraps() {
    let model = "piles = { left = { size = 2 }, right = {} }
        pieces = { a.total = 2, b.total = [0, 2] }
        rules.sum = '(3 * count(a) * count(b) - count(pieces)) // -1 % -1 == 0'";
    let huge = format!("left:a={0} right:a={0} left:b={0} right:b=4", i64::MAX);
    let names: Vec<String> = broken(&definition(model, &[]), &huge);
    let names: Vec<&str> = names.iter().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(names, ["pieces.a.total", "pieces.b.total", "piles.left.size"]);
}

#[test]
fn changes_set_params_and_add_and_drop_rules() {
    let changes = Changes {
        params: vec![("n".into(), 9), ("n".into(), 2)],
        added_rules: vec!["not diagonal".into()],
        dropped_rules: vec!["diagonal".into()],
        ..Changes::default()
    };
    let queens = read(
        &Source::built_in("queens", super::BUILT_IN).unwrap(),
        &changes,
        &[],
        &Default::default(),
    )
    .unwrap();
    assert_eq!(queens.schema.cells, ["a1", "b1", "a2", "b2"]);
    let origins: Vec<_> = queens.rules.iter().map(|rule| rule.origin).collect();
    assert_eq!(origins, [RuleOrigin::Amount, RuleOrigin::Declared, RuleOrigin::Added]);
    assert!(broken(&queens, "a1=queen b2=queen").is_empty());
}

#[test]
fn every_integer_may_be_an_expression() {
    let model = "layout = 'n - 1'
        params = { m = 'n + 1', n = 2 }
        let = { wide = 'm * 2' }
        board = { files = 'wide', ranks = 'n' }
        piles.cup = { number = 'len(ranks)', size = ['n', 'len(board | cup)'] }
        pieces.seed = { on = 'cup' }";
    let read = definition(model, &[]);
    assert_eq!((read.layout, read.schema.cells.len()), (1, 12));
    assert_eq!(read.slot_limits, [14, 14]);
}
