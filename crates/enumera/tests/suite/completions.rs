//! Clues, `complete` and `puzzle`, held against the list of all positions.

use std::time::Duration;

use enumera::{Clues, Completions, ErrorKind, Limits, Model, Position, Setting, Space};
use rayon::prelude::*;

use crate::random_model::{Rng, generate};
use crate::random_models::seeds_or;

fn fits(cells: &[Option<i64>], position: &Position) -> bool {
    cells.iter().zip(Clues::of(position).cells()).all(|(clue, own)| clue.is_none() || clue == own)
}

/// `positions` are all those of the space.
pub fn check(space: &Space, positions: &[Position], rng: &mut Rng) {
    let complete = |clues: Option<&Clues>| {
        let fitting = Vec::from_iter(
            positions.iter().filter(|it| clues.is_none_or(|clues| fits(clues.cells(), it))),
        );
        let found = space.complete(clues).unwrap();
        assert_eq!(found.positions().len(), fitting.len().min(2), "{clues:?}");
        assert!(found.positions().iter().all(|position| fitting.contains(&position)));
        assert!(!matches!(found, Completions::Several([a, b]) if a == b));
        fitting.len()
    };
    complete(None);
    if space.schema().cells().len() == 0 || positions.is_empty() {
        return;
    }
    for openness in [0, 30, 70] {
        // Clues from two positions may well fit none.
        let [a, b] = [(); 2].map(|()| Clues::of(&positions[rng.below(positions.len())]));
        let mut mix = |(&own, &other)| {
            if rng.percent(openness) {
                None
            } else if rng.percent(90) {
                own
            } else {
                other
            }
        };
        let clues =
            Clues::new(a.shared_schema(), a.cells().iter().zip(b.cells()).map(&mut mix).collect());
        assert_eq!(space.parse_clues(&clues.to_string()).as_ref(), Ok(&clues));
        let narrowed = space.model().clone().clues(&clues.to_string()).space().unwrap();
        assert_eq!(narrowed.count().unwrap(), complete(Some(&clues)).into(), "{clues:?}");
    }
    let how_many =
        |cells: &[Option<i64>]| positions.iter().filter(|position| fits(cells, position)).count();
    match space.puzzle(1, 0) {
        Ok(puzzle) => {
            assert_eq!(how_many(puzzle.cells()), 1, "{puzzle:?}");
            for cell in (0..puzzle.cells().len()).filter(|&cell| puzzle.cells()[cell].is_some()) {
                let mut fewer = puzzle.cells().to_vec();
                fewer[cell] = None;
                assert!(how_many(&fewer) > 1, "{puzzle:?} has a needless clue");
            }
            assert!(puzzle.svg().starts_with("<svg") && puzzle.diagram().ends_with('\n'));
        }
        Err(error) if error.kind() == ErrorKind::Index => {
            let mut boards =
                Vec::from_iter(positions.iter().map(|it| Clues::of(it).cells().to_vec()));
            boards.sort();
            assert!(boards.chunk_by(|a, b| a == b).all(|alike| alike.len() > 1), "{error}");
        }
        Err(error) => assert!(error.to_string().contains("1,000 boards"), "{error}"),
    }
}

#[test]
fn random_models_are_completed_as_their_lists_say() {
    seeds_or(0..30).into_par_iter().for_each(|seed| {
        let space = generate(seed).recipe.model().space().unwrap();
        check(&space, &Vec::from_iter(space.list(..).unwrap()), &mut Rng::new(seed));
    });
}

fn sudoku(w: i64, h: i64) -> Space {
    Model::built_in("sudoku").unwrap().set("w", w).set("h", h).space().unwrap()
}

#[test]
fn clues_are_read_as_people_write_them() {
    let small = sudoku(2, 2);
    for text in [
        "12.0/??3?/????/???4",
        "1 2|. 0\r\n? ?|3 ?\r\n\r\n? ?|? ?\r\n? ?|? 4\r\n",
        "\u{feff}\"1,2,0,0,0,0,3,0,0,0,0,0,0,0,0,4\"",
    ] {
        assert_eq!(small.parse_clues(text).unwrap().to_string(), "12??/??3?/????/???4");
    }
    let large = sudoku(5, 2);
    let text = format!("10,1 0 ... ????{}", "/??????????".repeat(9));
    assert!(large.parse_clues(&text).unwrap().to_string().starts_with("10 1 ? ? ? ? ? ? ? ?/? ?"));
    let odd = Model::from_toml("board.files = 4\npieces = { dot.symbol = '.', zero.symbol = '0' }")
        .space()
        .unwrap();
    assert_eq!(odd.parse_clues(".0-?").unwrap().cells(), [Some(1), Some(2), Some(0), None]);
}

#[test]
fn wrong_clues_are_refused_with_the_place() {
    let wrong = [
        ("12??/??x?/????/????", "symbol 7 of the clues, for c3, is `x`"),
        ("12??/???/?????/????", "3 symbols for the rank of a3"),
        ("12????????????", "they end before c1"),
        ("12???????????????", "they go on after d1"),
    ];
    for (text, place) in wrong {
        for error in [
            sudoku(2, 2).parse_clues(text).unwrap_err(),
            sudoku(2, 2).model().clone().clues(text).space().unwrap_err(),
        ] {
            assert!(error.to_string().contains(place), "{error}");
        }
    }
    assert!(
        sudoku(5, 2)
            .parse_clues(&format!("11{}", " ?".repeat(98)))
            .unwrap_err()
            .to_string()
            .contains("`11`")
    );
    let foreign = sudoku(2, 2).parse_clues(&"?".repeat(16)).unwrap();
    assert_eq!(sudoku(2, 3).complete(Some(&foreign)).unwrap_err().kind(), ErrorKind::Position);
}

#[test]
fn the_members_of_a_class_are_one_completion() {
    let queens = Model::built_in("queens").unwrap().set("n", 6);
    assert_eq!(queens.space().unwrap().complete(None).unwrap().to_string(), "several");
    assert_eq!(queens.up_to("all").space().unwrap().complete(None).unwrap().to_string(), "one");
}

#[test]
fn a_search_keeps_to_the_limits() {
    // Fourteen pigeons in thirteen holes, which no solver of this kind sees through.
    let pigeons = Model::from_toml(
        "board = { files = 14, ranks = 13 }\npieces.p = {}
        rules.housed = 'all(has(p, f) for f in files) and all(count(p, r) <= 1 for r in ranks)'",
    );
    let limits = [
        Limits::default().timeout(Duration::from_millis(300)),
        Limits::default().max_memory(300 << 10),
    ];
    for (limits, setting) in limits.into_iter().zip([Setting::Timeout, Setting::MaxMemory]) {
        let error = pigeons
            .clone()
            .limits(limits)
            .space()
            .and_then(|space| space.complete(None))
            .unwrap_err();
        assert_eq!(error.setting(), Some(setting), "{error}");
    }
}
