//! What a saved index says of its space: the model, the options, the order and the fingerprint.

use std::path::Path;

use serde_json::{Value, from_value, json};

use crate::index::file::{IndexFile, SectionTag, damaged, too_new};
use crate::language::{Changes, Source, Syntax};
use crate::{ProtectedFile, Result};

pub(super) const SPACE: SectionTag = *b"Spac";
/// The order follows from the model alone.
const EDITION_1: &str = "edition 1";
/// The tables are the order, so every later release must read them.
const BEST_PLAN: &str = "best plan";

/// The options that choose a space from a model. Not promised.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ChosenOptions {
    pub params: Vec<(String, i64)>,
    pub conditions: Vec<String>,
    pub without: Vec<String>,
    pub up_to: Vec<String>,
    pub best_plan: bool,
}

#[derive(Debug)]
pub(crate) struct SavedIndex {
    pub file: IndexFile,
    pub source: Source,
    pub options: ChosenOptions,
    pub fingerprint: String,
    _input: ProtectedFile,
}

impl ChosenOptions {
    pub(super) fn changes(&self) -> Changes {
        let Self { params, conditions, without, .. } = self.clone();
        Changes {
            params,
            added_rules: conditions,
            dropped_rules: without,
            is_stored: true,
            ..Changes::default()
        }
    }
}

/// The contents of the section `SPACE`.
pub(super) fn describe(source: &Source, options: &ChosenOptions, fingerprint: &str) -> String {
    let description = json!({
        "order": if options.best_plan { BEST_PLAN } else { EDITION_1 },
        "fingerprint": fingerprint,
        "written_by": env!("CARGO_PKG_VERSION"),
        "set": options.params,
        "where": options.conditions,
        "without": options.without,
        "up_to": options.up_to,
        "syntax": if source.syntax == Syntax::Json { "json" } else { "toml" },
        "model": *source.text,
    });
    description.to_string()
}

impl SavedIndex {
    /// `None` if the path is not of a saved index.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let Some(file) = IndexFile::open(path, &[SPACE])? else { return Ok(None) };
        let unreadable = || damaged(path, "is damaged: it does not describe a space");
        let space = file.section(SPACE).and_then(|bytes| serde_json::from_slice(bytes).ok());
        let space: Value = space.ok_or_else(unreadable)?;
        if space["order"] != EDITION_1 && space["order"] != BEST_PLAN {
            return Err(too_new(path, &format!("its order is {}", space["order"])));
        }
        let text = |key: &str| space[key].as_str().ok_or_else(unreadable);
        let texts = |key: &str| from_value(space[key].clone()).map_err(|_| unreadable());
        let syntax = if text("syntax")? == "json" { Syntax::Json } else { Syntax::Toml };
        let mut source = Source::from_text(text("model")?, syntax);
        source.origin = path.display().to_string();
        let options = ChosenOptions {
            params: from_value(space["set"].clone()).map_err(|_| unreadable())?,
            conditions: texts("where")?,
            without: texts("without")?,
            up_to: texts("up_to")?,
            best_plan: space["order"] == BEST_PLAN,
        };
        Ok(Some(Self {
            fingerprint: text("fingerprint")?.into(),
            file,
            source,
            options,
            _input: ProtectedFile::new(path),
        }))
    }
}
