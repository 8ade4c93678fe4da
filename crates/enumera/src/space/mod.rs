//! Draft of the public interface; the bodies follow with the engine.
#![allow(unused)]

use std::path::Path;
use std::sync::Arc;

use crate::model::definition::Definition;
use crate::model::{Changes, Source};
use crate::{BigUint, Limits, Position, Result, Schema};

/// A model file and the options that choose a space from it. Mistakes surface in `space`.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) source: Source,
    pub(crate) changes: Changes,
    pub(crate) up_to: Vec<String>,
    pub(crate) limits: Limits,
    pub(crate) expected: Option<String>,
}

impl Model {
    /// A file or, if there is no such file, a built-in model.
    pub fn load(name: impl AsRef<Path>) -> Result<Model> { todo!() }
    /// A built-in model, whatever files exist.
    pub fn built_in(name: &str) -> Result<Model> { todo!() }
    /// The names of the built-in models.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> { [].into_iter() }
    /// A model from TOML text.
    pub fn from_toml(text: &str) -> Model { todo!() }
    /// A model from JSON text.
    pub fn from_json(text: &str) -> Model { todo!() }
    /// The text of the model file.
    pub fn source(&self) -> &str { &self.source.text }
    /// `--set`.
    pub fn set(self, param: &str, value: i64) -> Model { todo!() }
    /// `--where`.
    pub fn require(self, condition: &str) -> Model { todo!() }
    /// `--without`.
    pub fn without(self, rule: &str) -> Model { todo!() }
    /// `--up-to`: names with commas between, `all` or `preserved`. Repeats add up.
    pub fn up_to(self, symmetries: &str) -> Model { todo!() }
    /// `--max-memory`, `--timeout` and progress.
    pub fn limits(self, limits: Limits) -> Model { todo!() }
    /// `--expect`.
    pub fn expect_fingerprint(self, fingerprint: &str) -> Model { todo!() }
    /// Reads the model and checks the symmetry and fingerprint. Tables are built on first use.
    pub fn space(&self) -> Result<Space> { todo!() }
}

/// The positions, or classes, of a model. Cheap to clone, `Send + Sync`.
#[derive(Clone)]
pub struct Space {}

/// A value of a `count_by` expression. Conditions are 0 and 1. Displays as `--by` prints it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A `pos` that found nothing.
    Missing,
    /// A number.
    Number(i64),
    /// A var's value.
    Name(String),
}
impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { todo!() }
}

impl Space {
    /// The model that this space came from.
    pub fn model(&self) -> &Model { todo!() }
    pub(crate) fn definition(&self) -> &Definition { todo!() }
    /// The model read again with `expressions` as its queries. Under a symmetry, refuses one that
    /// differs within a class (`proof` = false: does not check).
    pub(crate) fn with_queries(&self, expressions: &[&str], proof: bool) -> Result<Definition> { todo!() }
    /// The model's `name`.
    pub fn name(&self) -> Option<&str> { todo!() }
    /// The model's `about`.
    pub fn about(&self) -> Option<&str> { todo!() }
    /// What positions are made of.
    pub fn schema(&self) -> &Schema { todo!() }
    /// How many positions or classes there are.
    pub fn count(&self) -> Result<BigUint> { todo!() }
    /// Sorted rows.
    pub fn count_by(&self, expressions: &[&str]) -> Result<Vec<(Vec<Value>, BigUint)>> { todo!() }
    /// The count (of classes, without a symmetry: of positions) under only those of
    /// `definition().rules` for which `keep` is true. Placement and Amount rules always hold.
    /// The symmetry is ignored: this counts positions.
    pub(crate) fn count_under(&self, keep: &[bool]) -> Result<BigUint> { todo!() }
    /// A position from its row; checks the width and that each value can be named, not the rules.
    pub fn position(&self, row: &[i64]) -> Result<Position> { todo!() }
    /// Ok if the position is in the space, or else an error with the first rule that it breaks.
    pub fn check(&self, position: &Position) -> Result<()> { todo!() }
    /// The index of a position or its class.
    pub fn rank(&self, position: &Position) -> Result<BigUint> { todo!() }
    /// The position at an index.
    pub fn unrank(&self, index: impl Into<BigUint>) -> Result<Position> { todo!() }
    /// Appends to `indices`; on an error, those before `Error::item` are there.
    pub fn rank_many(&self, positions: &[Position], indices: &mut Vec<BigUint>) -> Result<()> { todo!() }
    /// Replaces the contents of `positions`, reusing their memory; on an error, those before `Error::item` are there.
    pub fn unrank_many(&self, indices: &[BigUint], positions: &mut Vec<Position>) -> Result<()> { todo!() }
    /// Positions in index order. An end beyond the count is an error.
    pub fn list(&self, range: impl std::ops::RangeBounds<BigUint>) -> Result<Positions> { todo!() }
    /// The stream of samples for a seed. An empty space is an `Index` error.
    pub fn sampler(&self, seed: u64) -> Result<Sampler> { todo!() }
    /// The first `n` samples for a seed.
    pub fn sample(&self, n: usize, seed: u64) -> Result<Vec<Position>> { todo!() }
    /// The representative of a position's class.
    pub fn canonical(&self, position: &Position) -> Result<Canonical> { todo!() }
    /// The members of the group, the identity first.
    pub fn symmetries(&self) -> impl ExactSizeIterator<Item = Symmetry> { [].into_iter() }
    /// Hex digits.
    pub fn fingerprint(&self) -> Result<String> { todo!() }
    /// Builds the index, if it fits, and describes it.
    pub fn info(&self) -> Result<Info> { todo!() }
    /// The allocation-free interface, for a space of fewer than 2^64 positions (else a `Model` error).
    pub fn indexer(&self) -> Result<Indexer> { todo!() }
}

/// Positions in index order. `Send`.
pub struct Positions {}
impl Positions {
    /// Like `next`, without allocating.
    pub fn advance(&mut self) -> Option<&Position> { todo!() }
}
impl Iterator for Positions {
    type Item = Position;
    fn next(&mut self) -> Option<Position> { todo!() }
}

/// Sample number i depends on the seed and i alone. `Send + Sync`. Classes come as representatives.
#[derive(Clone)]
pub struct Sampler {}
impl Sampler {
    /// One sample.
    pub fn get(&self, number: u64) -> Result<Position> { todo!() }
    /// Replaces the contents of `positions`, reusing their memory.
    pub fn fill(&self, numbers: std::ops::Range<u64>, positions: &mut Vec<Position>) -> Result<()> { todo!() }
    /// The first `n` different samples of the stream; an `Index` error if `n` is above the count,
    /// a `Limit` error if remembering them would pass the memory limit.
    pub fn distinct(&self, n: u64) -> Result<impl Iterator<Item = Result<Position>> + Send + use<>> { Ok([].into_iter()) }
}

/// A class's representative.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Canonical {
    /// The representative.
    pub position: Position,
    /// Takes the given position to the representative.
    pub symmetry: Symmetry,
    /// How many positions the class has.
    pub class_size: u64,
}

/// A member of the group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {}
impl Symmetry {
    /// Where each cell goes.
    pub fn cells(&self) -> &[usize] { todo!() }
    /// What each piece becomes.
    pub fn pieces(&self) -> &[usize] { todo!() }
    /// Where each pile goes.
    pub fn piles(&self) -> &[usize] { todo!() }
    /// The way back.
    pub fn inverse(&self) -> Symmetry { todo!() }
    /// The image of a position.
    pub fn apply(&self, position: &Position) -> Result<Position> { todo!() }
    /// `{"cells": {"a1": "h1"}, "pieces": {..}, "piles": {..}, "vars": {..}, "values": {"turn": {"white": "black"}}}`,
    /// only what moves.
    pub fn to_json(&self) -> String { todo!() }
}

/// What `info` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// Positions or classes.
    pub count: BigUint,
    /// Bits in the largest index.
    pub bits: u64,
    /// Members of the group.
    pub group_order: u64,
    /// The planner's edition.
    pub layout: u32,
    /// One line on how the plan goes.
    pub plan: String,
    /// `None` where the index of classes would pass the memory limit.
    pub nodes: Option<u64>,
    /// Bytes of tables; `None` likewise.
    pub memory: Option<u64>,
    /// Hex digits.
    pub fingerprint: String,
}

/// Rank and unrank with `u64` indices. Cheap to clone, `Send + Sync`.
///
/// Rows are `Schema::columns`, of any primitive integer type. Bitboards (`W`: u16, u32, u64, u128)
/// are one word for each piece that may stand on the board (bit = cell), then one for each pile
/// that may hold cards (bit = number among the cards: pieces with one copy that live only in
/// piles), then one for each other pile count, then one for each var (less its `min`).
#[derive(Clone)]
pub struct Indexer {}
impl Indexer {
    /// The count.
    pub fn count(&self) -> u64 { todo!() }
    /// Numbers in a row.
    pub fn width(&self) -> usize { todo!() }
    /// Words in a position as bitboards.
    pub fn words(&self) -> usize { todo!() }
    /// One row.
    pub fn rank<T: Copy>(&self, row: &[T]) -> Result<u64> { todo!() }
    /// One row.
    pub fn unrank<T: Copy>(&self, index: u64, row: &mut [T]) -> Result<()> { todo!() }
    /// Rows end to end.
    pub fn rank_batch<T: Copy>(&self, rows: &[T], indices: &mut [u64]) -> Result<()> { todo!() }
    /// Rows end to end.
    pub fn unrank_batch<T: Copy>(&self, indices: &[u64], rows: &mut [T]) -> Result<()> { todo!() }
    /// One position.
    pub fn rank_bitboards<W: Copy>(&self, words: &[W]) -> Result<u64> { todo!() }
    /// One position.
    pub fn unrank_bitboards<W: Copy>(&self, index: u64, words: &mut [W]) -> Result<()> { todo!() }
    /// Positions end to end.
    pub fn rank_bitboards_batch<W: Copy>(&self, words: &[W], indices: &mut [u64]) -> Result<()> { todo!() }
    /// Positions end to end.
    pub fn unrank_bitboards_batch<W: Copy>(&self, indices: &[u64], words: &mut [W]) -> Result<()> { todo!() }
}
