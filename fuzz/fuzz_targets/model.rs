//! Any text as a model file: it is read, or refused as a wrong model or as past a limit.
#![no_main]

use enumera::{ErrorKind, Model};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let model = if text.starts_with('{') { Model::from_json(text) } else { Model::from_toml(text) };
    if let Err(error) = model.space() {
        assert!(matches!(error.kind(), ErrorKind::Model | ErrorKind::Limit), "{error}");
    }
});
