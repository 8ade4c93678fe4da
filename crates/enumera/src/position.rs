//! One position: a number for each column of its schema.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::Schema;

/// Which piece is on each cell, how many of each are in each pile, and the value of each var.
///
/// Every column holds a value that its [`Schema`] can name, but the position may break rules.
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) schema: Arc<Schema>,
    pub(crate) row: Vec<i64>,
}

impl Position {
    /// The cells, pieces, piles and vars that this position is made of.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The number in each of [`Schema::columns`].
    pub fn row(&self) -> &[i64] {
        &self.row
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.row == other.row && self.schema == other.schema
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.row.hash(state);
    }
}
