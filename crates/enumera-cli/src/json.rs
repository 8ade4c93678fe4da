//! One-line JSON, spaced like the library's positions so that those can be set into it.

use std::fmt::{self, Display, Write};

/// An object under construction. Keys are the program's own words and need no escaping.
#[derive(Default)]
pub struct Object(String);

impl Object {
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts and indices are strings too: many readers would round them as numbers.
    pub fn string(self, key: &str, value: impl Display) -> Self {
        self.raw(key, string(value))
    }

    /// `json` displays as JSON already.
    pub fn raw(mut self, key: &str, json: impl Display) -> Self {
        let comma = if self.0.is_empty() { "" } else { ", " };
        let _ = write!(self.0, "{comma}\"{key}\": {json}");
        self
    }

    pub fn raw_or_null(self, key: &str, json: Option<impl Display>) -> Self {
        match json {
            Some(json) => self.raw(key, json),
            None => self.raw(key, "null"),
        }
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.0)
    }
}

pub fn string(value: impl Display) -> String {
    serde_json::Value::String(value.to_string()).to_string()
}

pub fn array(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}
