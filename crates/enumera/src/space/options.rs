//! The options that choose a space from a model, as files store them and front ends read them.

use serde::{Deserialize, Serialize};

use crate::language::Changes;

/// **Frozen**: saved indices and solutions hold these keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Options {
    #[serde(rename = "set")]
    pub params: Vec<(String, i64)>,
    pub without: Vec<String>,
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    #[serde(rename = "rule", default, skip_serializing_if = "Vec::is_empty")]
    pub play_rules: Vec<String>,
    pub up_to: Vec<String>,
    /// A file says this in its own way, by naming its order.
    #[serde(skip)]
    pub best_plan: bool,
}

impl Options {
    pub(super) fn new(changes: Changes, up_to: Vec<String>, best_plan: bool) -> Options {
        // Every field is named, so that a new one cannot be left out of the files by oversight.
        let Changes {
            params,
            added_rules: conditions,
            dropped_rules: without,
            score,
            play_rules,
            with_play: _,
            is_stored: _,
            is_judged: _,
            expected: _,
            queries_are_pieces: _,
            stored_rules: _,
            first_given: _,
            is_verbatim: _,
        } = changes;
        Options { params, without, conditions, score, play_rules, up_to, best_plan }
    }

    pub(super) fn changes(&self) -> Changes {
        let Options { params, without, conditions, score, play_rules, up_to: _, best_plan: _ } =
            self.clone();
        Changes {
            params,
            added_rules: conditions,
            dropped_rules: without,
            score,
            play_rules,
            ..Changes::default()
        }
    }

    /// One form for all the ways to give the same options, whose order does not matter to a solve.
    pub(crate) fn normalised(mut self) -> Options {
        fn sort<T: Ord>(items: &mut Vec<T>) {
            items.sort();
            items.dedup();
        }
        // Of two values for one param, the later holds.
        let params: std::collections::BTreeMap<_, _> = self.params.drain(..).collect();
        self.params.extend(params);
        sort(&mut self.conditions);
        sort(&mut self.without);
        sort(&mut self.play_rules);
        let names = self.up_to.iter().flat_map(|names| names.split(','));
        self.up_to = names.map(|name| name.trim().to_owned()).collect();
        sort(&mut self.up_to);
        self
    }
}
