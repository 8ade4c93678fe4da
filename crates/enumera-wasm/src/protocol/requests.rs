//! What the page asks.

use serde::Deserialize;

/// Every job, with what it takes.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Vocabulary {},
    Outline {
        text: String,
    },
    Deck {
        list: String,
        #[cfg_attr(test, ts(optional = nullable))]
        size: Option<u64>,
    },
    Read {
        space: Choice,
    },
    Count {
        space: Choice,
    },
    Conflict {
        space: Choice,
    },
    Fingerprint {
        space: Choice,
    },
    Draw {
        space: Choice,
        position: String,
    },
    Sample {
        space: Choice,
        seed: String,
        n: u8,
        weighted: Option<bool>,
    },
    Unrank {
        space: Choice,
        index: String,
    },
    Rank {
        space: Choice,
        position: String,
        format: String,
        #[cfg_attr(test, ts(optional))]
        typed: Option<bool>,
    },
    Odds {
        space: Choice,
        event: String,
        given: Vec<String>,
    },
    Table {
        space: Choice,
        by: Vec<String>,
        given: Vec<String>,
        weighted: bool,
    },
    Heatmap {
        space: Choice,
        pieces: String,
        given: Vec<String>,
    },
    Solve {
        game: Match,
    },
    Turn {
        game: Match,
        position: Option<String>,
        solved: bool,
    },
}

/// A model's text, and the options that choose a space from it.
#[derive(Clone, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Space"))]
pub struct Choice {
    pub text: String,
    pub set: Vec<(String, String)>,
    pub conditions: Vec<String>,
    pub without: Vec<String>,
    pub up_to: Vec<String>,
}

/// A game, and the position that replaces its start.
#[derive(Clone, Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Match {
    pub space: Choice,
    pub from: Option<String>,
    #[cfg_attr(test, ts(optional))]
    pub typed: Option<bool>,
}
