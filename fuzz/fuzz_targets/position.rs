//! Any bytes as a position, and as a list, a table or a PBN file of them, in every format of several
//! models. Whatever is read can be judged, and reads back the same once it is written. How the bytes
//! come in chunks changes nothing.
#![no_main]

use std::io::BufReader;
use std::sync::LazyLock;

use enumera::{Format, Model, Notation, Space, StartPositions};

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
const FILES: [&str; 2] = [
    include_str!("../../crates/enumera-cli/tests/data/inputs/rights.toml"),
    include_str!("../../crates/enumera-cli/tests/data/inputs/digraphs.toml"),
];
const FORMATS: [Format; 6] =
    [Format::Text, Format::Json, Format::Fen, Format::Epd, Format::Sfen, Format::Pbn];

static NOTATIONS: LazyLock<Vec<(Space, Notation)>> = LazyLock::new(|| {
    let models = MODELS.map(|name| Model::built_in(name).unwrap()).into_iter();
    let spaces =
        Vec::from_iter(models.chain(FILES.map(Model::from_toml)).map(|it| it.space().unwrap()));
    let pairs = spaces.iter().flat_map(|space| FORMATS.map(|format| (space, format)));
    pairs
        .filter_map(|(space, format)| Some((space.clone(), space.notation(format).ok()?)))
        .collect()
});
static STARTS: LazyLock<StartPositions> = LazyLock::new(|| {
    Model::built_in("chess960").and_then(|it| it.space()?.start_positions(true)).unwrap()
});

fn try_line(space: &Space, notation: &Notation, line: &str) {
    let Ok(position) = notation.read(line) else { return };
    let in_space = space.check(&position).is_ok();
    let mut written = String::new();
    match notation.write(&position, &mut written) {
        // A pile that is too full may read back as several that are just full.
        Ok(())
            if !in_space
                && space.schema().piles().len() > 1
                && notation.format() == Format::Text => {}
        Ok(()) => assert_eq!(notation.read(&written), Ok(position), "{written}"),
        Err(error) => assert!(!in_space, "{error}"),
    }
}

/// The text of each item, or `None` for one that was refused.
fn items(notation: &Notation, bytes: &[u8], chunk: usize, is_table: bool) -> Vec<Option<String>> {
    let lines = notation.lines(BufReader::with_capacity(chunk, bytes));
    let (mut lines, mut items) = (if is_table { lines.in_column("x") } else { lines }, Vec::new());
    while let Some(line) = lines.next_line().transpose() {
        items.push(line.ok().map(|(_, text)| text.to_owned()));
    }
    items
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let (space, notation) = &NOTATIONS[usize::from(choice / 2) % NOTATIONS.len()];
    let text = String::from_utf8_lossy(bytes);
    _ = (enumera::parse_index(&text), enumera::front_end::parse_size(&text), STARTS.find(&text));
    _ = notation.is_blank(&text);
    try_line(space, notation, &text);
    let whole = items(notation, bytes, 1 << 16, choice % 2 == 1);
    assert_eq!(whole, items(notation, bytes, 3, choice % 2 == 1));
    whole.iter().flatten().for_each(|line| try_line(space, notation, line));
});
