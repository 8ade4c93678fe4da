//! Any bytes as a model file, and each short line of them as Betza moves: it is read, or refused as
//! a wrong model or as past a limit.
#![no_main]

use enumera::{ErrorKind, Format, Limits, Model};

fn try_model(model: enumera::Result<Model>) {
    match model.and_then(|model| model.limits(Limits::default().max_memory(4 << 20)).space()) {
        Ok(space) => _ = (space.notation(Format::Text), space.notation(Format::Fen)),
        Err(error) => {
            assert!(matches!(error.kind(), ErrorKind::Model | ErrorKind::Limit), "{error}")
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("enumera-fuzz-{}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    try_model(Model::load(&path));
    std::fs::remove_file(path).unwrap();
    if let Some(moves) =
        String::from_utf8_lossy(bytes).lines().next().filter(|line| line.len() < 40)
    {
        try_model(Ok(Model::from_toml(&format!("board.files = 3\npieces.it.moves = {moves:?}"))));
    }
});
