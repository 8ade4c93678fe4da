//! Whatever a notation writes, it reads back, and no text makes a reader panic.

use enumera::{Column, ErrorKind, Format, Model, Position, Space};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

const FORMATS: [Format; 6] =
    [Format::Text, Format::Json, Format::Fen, Format::Epd, Format::Sfen, Format::Pbn];

const SYMBOLS: [&str; 32] = [
    "K", "k", "Q", "+Q", "Q~", "+Q~", "+", "~", "w", "b", "1", "10", "0", "/", "@", "\u{200b}",
    "#", "-", ".", "|", "(", "]", "2*", "x=", "a:", "É", "♔", "İ", "Kd", "\"", "<&>", "élan",
];
const NAMES: [&str; 8] = ["élan", "w", "b", "K", "stone", "王", "_", "moves"];
const VALUES: [&str; 4] = ["drop", "w", "pre-flop", "2é"];

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// A model with odd symbols and names, and any mix of board, piles, deck and vars.
pub fn awkward_model(dice: &mut Dice) -> Space {
    let mut model = json!({});
    let players = dice.pick(&[0, 0, 1, 2, 2, 2, 5]);
    if players > 0 {
        model["players"] = json!(["first", "señor", "third", "fourth", "fifth"][..players]);
    }
    let board = dice.pick(&[
        Value::Null,
        json!({"files": 1}),
        json!({"files": 12, "ranks": 2}),
        json!({"files": 3, "ranks": 3, "keep": "dark"}),
        json!({"files": 2, "ranks": 3, "keep": "rank(2)"}),
        json!({"cells": ["hub", "île", "rim"], "edges": [["hub", "île"], ["hub", "rim"]]}),
    ]);
    let piles = dice.pick(&[0, 1, 1, 3, 9]);
    let places = match (board.is_null(), piles) {
        (true, 0) => None,
        (true, _) => Some("piles"),
        (false, 0) => Some("board"),
        (false, _) => Some("board | piles"),
    };
    if !board.is_null() {
        model["board"] = board;
    }
    if piles > 0 {
        model["piles"] = json!({"tas": {"number": piles, "size": [0, 50]}});
    }
    if let Some(on) = places {
        let tidy = dice.below(3) == 0;
        for (name, letter) in NAMES.into_iter().zip(["A", "+A", "C", "C~"]).take(1 + dice.below(4))
        {
            let name = if tidy { name } else { dice.pick(&NAMES) };
            let mut piece = json!({"on": on, "neutral": players > 0 && dice.below(5) == 0});
            if tidy || dice.below(6) > 0 {
                piece["symbol"] = json!(if tidy { letter } else { dice.pick(&SYMBOLS) });
            }
            model["pieces"][name] = piece;
        }
        if dice.below(4) == 0 {
            let ranks = json!({"low": dice.pick(&SYMBOLS), "high": "K"});
            model["deck"] = json!({"ranks": ranks, "suits": {"cups": "d", "wands": "w"}, "on": on});
        }
    }
    if players > 0 && dice.below(2) == 0 {
        model["vars"]["turn"] = json!("players");
    }
    if dice.below(3) == 0 || places.is_none() {
        model["vars"]["phase"] = json!(VALUES);
        model["vars"]["écart"] = json!({"min": -500, "max": 500});
    }
    let text = model.to_string();
    Model::from_json(&text).space().unwrap_or_else(|error| panic!("{text}\n{error}"))
}

/// Any position that the schema can name, whatever the rules say.
pub fn any_position(space: &Space, dice: &mut Dice) -> Position {
    let schema = space.schema();
    let sparseness = 1 + dice.below(6);
    let value = |column| match column {
        Column::Var(var) => match schema.var_values(var) {
            Some(values) => dice.below(values.len()) as i64,
            None if schema.vars().nth(var) == Some("écart") => dice.below(1001) as i64 - 500,
            None if schema.vars().nth(var) == Some("lot") => 1 + dice.below(2) as i64,
            None => dice.below(2) as i64,
        },
        _ if dice.below(sparseness) > 0 => 0,
        Column::Cell(_) => dice.below(schema.pieces().len() + 1) as i64,
        _ => dice.pick(&[0, 1, 1, 1, 2, 32, 33, i64::MAX]),
    };
    space.position(&schema.columns().map(value).collect::<Vec<_>>()).unwrap()
}

pub fn built_in(name: &str) -> Space {
    Model::built_in(name).unwrap().space().unwrap()
}

/// Returns the line, unless the format cannot hold the position.
fn round_trip(space: &Space, position: &Position, format: Format) -> Option<String> {
    let line = match position.to_notation(format) {
        Ok(line) => line,
        Err(error) => {
            assert!(!matches!(format, Format::Text | Format::Json), "{error}");
            assert!(error.to_string().contains(" cannot "), "{error}");
            return None;
        }
    };
    let context = format!("{format} `{line}` of {}", space.model().source());
    assert_eq!(space.parse(&line, format).as_ref(), Ok(position), "{context}");
    assert!(!space.notation(format).unwrap().is_blank(&line), "{context}");
    assert!(line == line.trim() && !line.contains(['\n', '\r']), "{context}");
    assert!(!line.starts_with('-'), "it would be taken for an option: {context}");
    if format == Format::Fen {
        assert_eq!(line.split(' ').count(), 6, "{context}");
    }
    Some(line)
}

#[test]
fn awkward_models_round_trip() {
    let mut written = [0; FORMATS.len()];
    for seed in 0..600 {
        let mut dice = Dice::new(seed);
        let space = awkward_model(&mut dice);
        for _ in 0..8 {
            let position = any_position(&space, &mut dice);
            for (format, written) in FORMATS.into_iter().zip(&mut written) {
                *written += usize::from(round_trip(&space, &position, format).is_some());
            }
        }
    }
    assert!(written[..5].iter().all(|&lines| lines > 20), "{written:?}");
}

#[test]
fn built_in_models_round_trip() {
    let mut dice = Dice::new(1);
    for space in Model::built_in_names().map(built_in) {
        for _ in 0..40 {
            let position = any_position(&space, &mut dice);
            for format in FORMATS {
                round_trip(&space, &position, format);
            }
        }
    }
}

const GAMES: [(&str, Format); 7] = [
    ("tinyhouse", Format::Text),
    ("tinyhouse", Format::Json),
    ("tinyhouse", Format::Fen),
    ("tinyhouse", Format::Epd),
    ("minishogi", Format::Sfen),
    ("bridge", Format::Pbn),
    ("onitama", Format::Text),
];

#[test]
fn samples_round_trip_in_the_formats_of_their_games() {
    for (name, format) in GAMES {
        let space = built_in(name);
        for position in space.sample(300, 1).unwrap() {
            assert!(round_trip(&space, &position, format).is_some());
        }
    }
}

#[test]
fn damaged_lines_are_refused_or_read_as_a_position() {
    let mut dice = Dice::new(2);
    let scraps = ["99999999999999999999", "[", "{", "}", ";", "\\", "\u{a0}", "\0", "*", ":", "="];
    let mut cases: Vec<_> = GAMES.map(|(name, format)| (built_in(name), format)).into();
    cases.extend((0..60).map(|_| (awkward_model(&mut dice), Format::Text)));
    let (mut read, mut refused) = (0, 0);
    for (space, format) in cases {
        let notation = space.notation(format).unwrap();
        let line = match format {
            Format::Text | Format::Json => any_position(&space, &mut dice),
            _ => space.unrank(0_u32).unwrap(),
        };
        let line = line.to_notation(format).unwrap();
        for _ in 0..400 {
            let mut parts: Vec<String> = line.chars().map(String::from).collect();
            for _ in 0..=dice.below(3) {
                let choices = [dice.pick(&SYMBOLS), dice.pick(&scraps), ""];
                let at = dice.below(parts.len());
                parts[at] = dice.pick(&choices).to_owned();
            }
            let damaged = parts.concat();
            notation.is_blank(&damaged);
            match notation.read(&damaged) {
                Ok(position) => {
                    assert_eq!(space.position(position.row()).unwrap(), position);
                    read += 1;
                }
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::Position, "{damaged}: {error}");
                    assert!(!error.to_string().contains(char::is_control), "{error:?}");
                    refused += 1;
                }
            }
        }
    }
    assert!(read > 100 && refused > 100);
}
