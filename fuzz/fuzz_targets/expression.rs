//! Any text as an added rule. If it is read, it and its negation disagree about a position.
#![no_main]

use enumera::{ErrorKind, Format, Model, Result};

const MODEL: &str = r#"
players = ["white", "black"]
params = { n = 3 }
board = { files = 4, ranks = 3, keep = "board - d3" }
piles = { hand = {}, box = { number = 2, size = [0, 2] } }
deck = { ranks = { two = "2", ace = "A" }, suits = { clubs = "c", spades = "s" } }
vars = { turn = "players", phase = ["drop", "move"], v = { min = -9, max = 9 } }
let = { gap = "lambda a, b: abs(a - b)", absent = "pos(black.rook)" }

[pieces]
king = { each = 1, moves = "K", tags = ["tall"] }
rook = { total = [0, 4], moves = "pRnN", on = "board | piles" }
"#;

const POSITION: &str = r#"{
    "board": {"a1": "white.king", "b1": "white.rook", "c3": "black.king"},
    "piles": {"hand": {"black.rook": 2}, "box1": {"ace.spades": 1}},
    "vars": {"turn": "black", "phase": "move", "v": -7}
}"#;

fn holds(condition: &str) -> Result<bool> {
    let space = Model::from_toml(MODEL).require(condition).space()?;
    let position = space.parse(POSITION, Format::Json).expect("the position is well formed");
    Ok(space.check(&position).is_ok())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let outcome = holds(text).map(|plain| (plain, holds(&format!("not ({text}\n)"))));
    match outcome {
        Ok((plain, Ok(negated))) => assert_ne!(plain, negated),
        Ok((_, Err(error))) => assert_eq!(error.kind(), ErrorKind::Limit, "{error}"),
        Err(error) => {
            assert!(matches!(error.kind(), ErrorKind::Model | ErrorKind::Limit), "{error}")
        }
    }
});
