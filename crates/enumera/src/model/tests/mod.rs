//! Tests of reading. The engine's own tests share this reader, so only these guard its meaning.

use super::{Changes, Source, built_in_names, read};

#[test]
fn every_built_in_model_reads() {
    for name in built_in_names() {
        let definition = read(&Source::built_in(name).unwrap(), &Changes::default(), &[]);
        assert!(!definition.unwrap_or_else(|error| panic!("{error}")).rules.is_empty(), "{name}");
    }
}
