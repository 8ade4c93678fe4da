//! Any bytes as a position, and as a list of them, in every format of several models. Whatever is
//! read can be judged, and reads back the same once it is written.
#![no_main]

use std::sync::LazyLock;

use enumera::{Format, Model, Notation, Space};

const MODELS: [&str; 10] = [
    "backgammon",
    "bridge",
    "catan",
    "chess",
    "chess960",
    "holdem",
    "minishogi",
    "morris",
    "onitama",
    "tinyhouse",
];
const FORMATS: [Format; 6] =
    [Format::Text, Format::Json, Format::Fen, Format::Epd, Format::Sfen, Format::Pbn];

static NOTATIONS: LazyLock<Vec<(Space, Notation)>> = LazyLock::new(|| {
    let spaces = MODELS.map(|name| Model::built_in(name).and_then(|model| model.space()).unwrap());
    let pairs = spaces.iter().flat_map(|space| FORMATS.map(|format| (space, format)));
    pairs
        .filter_map(|(space, format)| Some((space.clone(), space.notation(format).ok()?)))
        .collect()
});

fn try_line(space: &Space, notation: &Notation, line: &str) {
    let Ok(position) = notation.read(line) else { return };
    let in_space = space.check(&position).is_ok();
    let mut written = String::new();
    match notation.write(&position, &mut written) {
        Ok(()) => assert_eq!(notation.read(&written), Ok(position), "{written}"),
        Err(error) => assert!(!in_space, "{error}"),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    _ = enumera::parse_index(&text);
    for (space, notation) in NOTATIONS.iter() {
        try_line(space, notation, &text);
        let mut lines = notation.lines(bytes);
        while let Ok(Some((_, line))) = lines.next_line() {
            try_line(space, notation, line);
        }
    }
});
