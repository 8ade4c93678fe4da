//! The page's TypeScript types are those of the engine's requests and answers.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

// The crate itself builds only for WebAssembly, and this test uses only the shapes.
#[allow(dead_code)]
#[path = "../../../enumera-wasm/src/protocol/mod.rs"]
mod protocol;

const HEADING: &str = "// Generated from crates/enumera-wasm/src/protocol: do not edit.\n";

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only the types that were derived have a declaration.
        if T::output_path().is_none() {
            return;
        }
        let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), text).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_up_to_date() {
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, by_name: BTreeMap::new() };
    all.visit::<protocol::Request>();
    all.visit::<protocol::Answer>();
    all.visit::<protocol::Failure>();
    all.visit::<protocol::Progress>();
    let text = HEADING.to_owned() + &String::from_iter(all.by_name.into_values());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/src/engine/shapes.ts");
    if std::env::var_os("ENUMERA_WRITE_TYPES").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    assert!(stored == text, "set ENUMERA_WRITE_TYPES=1 and run this test");
}
