//! Parsed JSON that keeps repeated keys, so that they can be refused. `serde_json::Value` would
//! keep the last one without a word.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashSet;
use serde_core::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::index::EXACT_IN_A_FLOAT;
use super::unreadable;
use crate::base::names::quoted;
use crate::{Error, Result};

pub(super) const POSITION: &str = "a position";

pub(super) type JsonMember<'a> = (Cow<'a, str>, Tree<'a>);

pub(super) enum Tree<'a> {
    Object(Vec<JsonMember<'a>>),
    String(Cow<'a, str>),
    Integer(i64),
    /// A data frame gives each record every key, with this where it had none.
    Null,
    /// What no position has, described for a message.
    Other(&'static str),
}

impl<'a> Tree<'a> {
    /// The entries of an object whose keys differ. `owner` says whose value this is.
    pub fn entries(&self, owner: &str) -> Result<&[JsonMember<'a>]> {
        let entries = match self {
            Tree::Object(entries) => entries,
            Tree::Null if owner != POSITION => return Ok(&[]),
            _ => return Err(self.is_not("an object", owner)),
        };
        let mut seen = FxHashSet::with_capacity_and_hasher(entries.len(), Default::default());
        match entries.iter().find(|(key, _)| !seen.insert(key)) {
            Some((key, _)) => Err(unreadable(format!("{} is given twice in {owner}", quoted(key)))),
            None => Ok(entries),
        }
    }

    pub fn string(&self, owner: &str) -> Result<&str> {
        match self {
            Tree::String(text) => Ok(text),
            _ => Err(self.is_not("a name in quotes", owner)),
        }
    }

    pub fn integer(&self, owner: &str) -> Result<i64> {
        match self {
            Tree::Integer(number) => Ok(*number),
            // A number too large for a float is written in quotes.
            Tree::String(digits)
                if let Ok(number) = digits.parse::<i64>()
                    && number.unsigned_abs() >= EXACT_IN_A_FLOAT =>
            {
                Ok(number)
            }
            _ => Err(self.is_not("an integer", owner)),
        }
    }

    #[cold]
    fn is_not(&self, expected: &str, owner: &str) -> Error {
        let found = match self {
            Tree::Object(_) => "an object",
            Tree::String(_) => "a string",
            Tree::Integer(_) => "a number",
            Tree::Null => "null",
            Tree::Other(description) => description,
        };
        unreadable(format!("{owner} needs {expected}, not {found}"))
    }
}

impl<'de> Deserialize<'de> for Tree<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Tree<'de>, A::Error> {
        let mut entries = Vec::new();
        // JSON has no keys but strings.
        while let Some((Tree::String(key), value)) = map.next_entry()? {
            entries.push((key, value));
        }
        Ok(Tree::Object(entries))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Tree<'de>, E> {
        Ok(Tree::String(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Tree<'de>, E> {
        Ok(Tree::String(Cow::Owned(text.to_owned())))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Tree<'de>, E> {
        Ok(Tree::Integer(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Tree<'de>, E> {
        Ok(number.try_into().map_or(Tree::Other("a number this large"), Tree::Integer))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Tree<'de>, E> {
        Ok(match number.fract() == 0.0 {
            true if number.abs() < EXACT_IN_A_FLOAT as f64 => Tree::Integer(number as i64),
            true => Tree::Other("a number so large that it may have been rounded"),
            false => Tree::Other("a fraction"),
        })
    }

    fn visit_bool<E>(self, value: bool) -> Result<Tree<'de>, E> {
        Ok(Tree::Other(if value { "true" } else { "false" }))
    }

    fn visit_unit<E>(self) -> Result<Tree<'de>, E> {
        Ok(Tree::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Tree<'de>, A::Error> {
        IgnoredAny.visit_seq(list).map(|_| Tree::Other("a list"))
    }
}
