//! What a saved index says of its space: the model, the options, the order and the fingerprint.

use std::path::Path;

use enumera_index::{IndexFile, SectionTag, damaged, too_new};
use serde::{Deserialize, Serialize};

use super::options::Options;
use crate::Result;
use crate::base::files::ProtectedFile;
use crate::language::{Source, Syntax};

pub(super) const SPACE: SectionTag = *b"Spac";
/// The order follows from the model alone.
const EDITION_1: &str = "edition 1";
/// The tables are the order, so every later release must read them.
const BEST_PLAN: &str = "best plan";

/// The section `SPACE`, as JSON. **Frozen**: every later release reads it.
#[derive(Serialize, Deserialize)]
struct Description {
    order: String,
    fingerprint: String,
    #[serde(default)]
    written_by: String,
    #[serde(flatten)]
    options: Options,
    syntax: Syntax,
    model: String,
}

#[derive(Debug)]
pub(crate) struct SavedIndex {
    pub file: IndexFile,
    pub source: Source,
    pub options: Options,
    pub fingerprint: String,
    _input: ProtectedFile,
}

/// The contents of the section `SPACE`.
pub(super) fn describe(source: &Source, options: Options, fingerprint: String) -> String {
    let mut description = serde_json::json!(Description {
        order: if options.best_plan { BEST_PLAN } else { EDITION_1 }.into(),
        fingerprint,
        written_by: env!("CARGO_PKG_VERSION").into(),
        options,
        syntax: source.syntax,
        model: source.text.to_string(),
    });
    // Here `where` comes before `without`. One space always gives the same bytes.
    if let Some(keys) = description.as_object_mut()
        && let Some(place) = keys.keys().position(|key| key == "without")
    {
        keys.shift_insert(place, "where".into(), keys["where"].clone());
    }
    description.to_string()
}

impl SavedIndex {
    /// `None` if the path is not of a saved index.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let Some(file) = IndexFile::open(path, &[SPACE])? else { return Ok(None) };
        let described = file.section(SPACE).and_then(|bytes| serde_json::from_slice(bytes).ok());
        let Some(Description { order, fingerprint, mut options, syntax, model, .. }) = described
        else {
            return Err(damaged(path, "is damaged: it does not describe a space"));
        };
        if order != EDITION_1 && order != BEST_PLAN {
            return Err(too_new(path, &format!("its order is {order:?}")));
        }
        options.best_plan = order == BEST_PLAN;
        let mut source = Source::from_text(&model, syntax);
        source.origin = path.display().to_string();
        Ok(Some(Self { file, source, options, fingerprint, _input: ProtectedFile::new(path) }))
    }
}
