//! The first stage: from the text of a model file to a [`Definition`].

pub(crate) mod definition;
pub(crate) mod schema;
pub(crate) mod term;

use std::sync::Arc;

use crate::Result;
use definition::Definition;

/// The text of a model file.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The path or built-in name, for messages.
    pub origin: String,
    pub text: Arc<str>,
    pub syntax: Syntax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Toml,
    Json,
}

/// How the caller changes a model.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    pub params: Vec<(String, i64)>,
    pub added_rules: Vec<String>,
    pub dropped_rules: Vec<String>,
}

/// Reads a model, and `queries` in its scope.
pub(crate) fn read(source: &Source, changes: &Changes, queries: &[&str]) -> Result<Definition> {
    todo!()
}
