//! Any text as a model file, compiled within small limits. Its first, middle and last positions
//! are in the space, and rank back to their indices after a trip through text and JSON.
#![no_main]

use std::time::Duration;

use enumera::{BigUint, ErrorKind, Format, Limits, Model, Result};

fn round_trips(model: Model) -> Result<()> {
    let limits = Limits::default().max_memory(16 << 20).timeout(Duration::from_millis(30));
    let space = model.limits(limits).space()?;
    let count = space.count()?;
    if count == BigUint::ZERO {
        return Ok(());
    }
    for index in [BigUint::ZERO, &count / 2u8, &count - 1u8] {
        let position = space.unrank(index.clone())?;
        space.check(&position).expect("an indexed position is in the space");
        for format in [Format::Text, Format::Json] {
            let line = position.to_notation(format).expect("these formats hold every position");
            assert_eq!(space.rank(&space.parse(&line, format)?)?, index, "{line}");
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let plain = Model::from_toml(text);
    for model in [plain.clone(), plain.up_to("preserved")] {
        if let Err(error) = round_trips(model) {
            assert!(matches!(error.kind(), ErrorKind::Model | ErrorKind::Limit), "{error}");
            return;
        }
    }
});
