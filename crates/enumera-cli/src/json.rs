//! One-line JSON, spaced like the library's positions so that those can be set into it.
//!
//! Counts and indices go in as strings: many readers would round them as numbers.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::value::RawValue;

use crate::failure::Outcome;
use crate::output;

struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if first { Ok(()) } else { out.write_all(b", ") }
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    /// Never with an exponent.
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        write!(out, "{value}")
    }
}

pub fn text(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let mut writer = Serializer::with_formatter(&mut bytes, Spaced);
    value.serialize(&mut writer).expect("every key is a string");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Prints a value, such as one from `serde_json::json!`, as a line.
pub fn line(value: &impl Serialize) -> Outcome {
    output::text(&(text(value) + "\n"))
}

/// What the library has written as JSON, such as a position, as part of a larger value.
pub fn embed(json: String) -> Box<RawValue> {
    RawValue::from_string(json).expect("the library writes JSON")
}
