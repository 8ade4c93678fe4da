//! Tests of reading. The engine's own tests share this reader, so only these guard its meaning:
//! every expected value here comes from the language's definition, not from running the code.

mod attacks;
mod declarations;
mod digest;
mod errors;
mod expressions;
mod files;
mod limits;
#[path = "../../../enumera/src/space/built_in.rs"]
mod models;
mod symmetries;

use std::sync::Arc;

use models::BUILT_IN;

use super::{Changes, Source, Syntax, read};
use crate::Result;
use crate::model::definition::Definition;
use crate::model::evaluate::Evaluator;
use crate::model::schema::Schema;

fn try_read(toml: &str, queries: &[&str]) -> Result<Definition> {
    let changes = Changes { is_verbatim: true, ..Changes::default() };
    read(&Source::from_text(toml, Syntax::Toml), &changes, queries, &Default::default())
}

fn definition(toml: &str, queries: &[&str]) -> Definition {
    try_read(toml, queries).unwrap_or_else(|error| panic!("{error}"))
}

fn built_in(name: &str) -> String {
    Source::built_in(name, BUILT_IN).unwrap().text.to_string()
}

/// A row from words such as `a1=white.king`, `hand:black.pawn=2` and `turn=1`.
fn row(schema: &Schema, position: &str) -> Vec<i64> {
    let piece = |name: &str| schema.pieces.iter().position(|piece| piece.name == name).unwrap();
    let mut row = vec![0; schema.width()];
    for (key, value) in position.split_whitespace().map(|word| word.split_once('=').unwrap()) {
        if let Some((pile, name)) = key.split_once(':') {
            let pile = schema.piles.iter().position(|known| known == pile).unwrap();
            row[schema.slot_column(pile, piece(name)).unwrap()] = value.parse().unwrap();
        } else if let Some(var) = schema.vars.iter().position(|var| var.name == key) {
            row[schema.var_column(var)] = value.parse().unwrap();
        } else {
            row[schema.cells.iter().position(|cell| cell == key).unwrap()] =
                1 + piece(value) as i64;
        }
    }
    row
}

/// The value of each expression in one position.
fn values(toml: &str, position: &str, expressions: &[&str]) -> Vec<Option<i64>> {
    let definition = definition(toml, expressions);
    let row = row(&definition.schema, position);
    let evaluator = Evaluator::new(Arc::new(definition));
    (0..expressions.len()).map(|query| evaluator.query(query, &row)).collect()
}

/// Checks lines of `expression => value`, where `-` is missing.
#[track_caller]
fn check(toml: &str, position: &str, cases: &str) {
    let lines = cases.trim().lines().map(|line| line.trim().rsplit_once(" => ").unwrap());
    let (expressions, expected): (Vec<&str>, Vec<&str>) = lines.unzip();
    let found = values(toml, position, &expressions);
    for ((expression, expected), found) in expressions.iter().zip(expected).zip(found) {
        assert_eq!(found.map_or("-".into(), |value| value.to_string()), expected, "{expression}");
    }
}
