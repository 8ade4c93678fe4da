//! What the engine answers.

use std::collections::BTreeMap;

use serde::Serialize;

/// For each job, what it gives. The page knows what it asked, so the tag is only for its types.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), serde(rename_all = "snake_case"))]
#[cfg_attr(not(test), serde(untagged))]
pub enum Answer {
    Vocabulary(Vocabulary),
    Outline(Option<Outline>),
    Deck(String),
    Read(Facts),
    Count(String),
    Conflict(Vec<Entry>),
    Fingerprint(String),
    Draw(Drawn),
    Sample(Samples),
    Unrank(Unranked),
    Rank(Ranked),
    Odds(Odds),
    Table(Table),
    Heatmap(Heatmap),
    Solve(Summary),
    Turn(Turn),
}

/// Why a request has no answer.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    pub message: String,
    pub help: Option<String>,
    /// Whether a machine with more memory might answer.
    pub too_large: bool,
    /// Whether the part of the group that keeps the space would do.
    pub wants_preserved: bool,
    /// Whether the size of a deck would settle it.
    pub wants_size: bool,
    /// The expression that has the mistake, unless the model has.
    pub argument: Option<String>,
    /// Bytes of that text.
    pub bytes: Option<[usize; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub done: u64,
    pub total: u64,
    pub memory: u64,
    pub ply: Option<u32>,
    pub is_backward: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entry {
    pub name: String,
    pub text: String,
}

/// What a text declares, whether or not it has mistakes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outline {
    pub name: Option<String>,
    pub about: Option<String>,
    pub params: Vec<Entry>,
    pub rules: Vec<Entry>,
    pub symmetries: Vec<Entry>,
    pub lets: Vec<Entry>,
    pub pieces: Vec<Entry>,
    pub piles: Vec<Entry>,
    pub vars: Vec<Entry>,
    pub tags: Vec<String>,
    pub is_game: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BuiltIn {
    pub name: String,
    pub text: String,
    pub outline: Outline,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BuiltInWord {
    pub name: &'static str,
    pub usage: Option<&'static str>,
}

/// Keys and values go by paths such as `pieces.x.orient`, with `x` for a name of the user's.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Vocabulary {
    pub built_in: Vec<BuiltIn>,
    pub words: Vec<BuiltInWord>,
    pub keys: BTreeMap<String, Vec<String>>,
    pub values: BTreeMap<String, Vec<String>>,
}

/// What is known of a model that has no mistake.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Facts {
    pub warnings: Vec<String>,
    pub deals_copies: bool,
    pub deals_fairly: bool,
    pub players: Vec<String>,
    pub pieces: Vec<String>,
    pub places: Vec<String>,
    pub formats: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Drawn {
    pub text: String,
    pub svg: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Samples {
    pub positions: Vec<Drawn>,
    pub sheet: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Unranked {
    pub index: String,
    pub position: Drawn,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ranked {
    pub position: Drawn,
    pub broken: Vec<Entry>,
    pub index: Option<String>,
}

/// The numerator and the denominator.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fraction(pub String, pub String);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Odds {
    pub chance: Fraction,
    pub ways: String,
    pub total: String,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    pub values: Vec<String>,
    pub ways: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    pub by: Vec<String>,
    pub rows: Vec<Row>,
    pub total: String,
    pub is_numeric: bool,
    /// Whether a row's share of the total is its chance.
    pub are_chances: bool,
    pub mean: Option<Fraction>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    pub name: String,
    pub mean: Fraction,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Heatmap {
    pub svg: String,
    pub places: Vec<Place>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Win,
    Draw,
    Loss,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Score {
    pub value: Verdict,
    pub distance: Option<u32>,
}

/// What fits in memory has far fewer than 2^53 positions.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Summary {
    pub count: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub longest_win: u32,
    pub longest_loss: u32,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Move {
    /// As people write it: `e2e4`.
    pub text: String,
    pub name: String,
    pub change: String,
    pub position: String,
    /// The numbers of the cells that it changes.
    pub cells: Vec<usize>,
    pub score: Option<Score>,
}

/// The middle of a cell in the picture.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cell {
    pub name: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Turn {
    pub position: Drawn,
    pub mover: Option<String>,
    pub result: Option<Verdict>,
    pub score: Option<Score>,
    pub moves: Vec<Move>,
    pub cells: Vec<Cell>,
}
