//! A position part of the way through a move, in terms of the position at which its stage began.

use std::collections::BTreeMap;

use super::classifier::Cube;
use super::expressions::{Expression, Expressions, Support};
use crate::model::term::Term;
use crate::moves::footprint::Footprint;

/// Larger conditions are not worth simplifying for each path.
const MOST_NODES_SETTLED: u32 = 24;

/// A term can be read only once the path's changes have been made.
pub(super) struct NeedsStage;

#[derive(Clone, Default)]
pub(super) struct Path {
    /// The new value of each column that the steps have written.
    pub changes: BTreeMap<usize, Expression>,
    /// The path is taken where the cube and all the `tests` hold.
    pub cube: Cube,
    pub tests: Vec<Expression>,
    /// The same guard, as the conditions that were assumed.
    pub assumed: Vec<Expression>,
    pub gains: Vec<Expression>,
    pub again: bool,
    /// The player who was to move when the stage began, if that is known.
    pub turn: Option<usize>,
    /// Into how many paths this one has been split since its first step.
    pub copies: usize,
}

impl Path {
    pub fn new(turn: Option<usize>) -> Self {
        Self { turn, copies: 1, ..Self::default() }
    }

    /// Whether nothing has happened yet, so that a new stage would gain nothing.
    pub fn is_fresh(&self) -> bool {
        self.changes.is_empty() && self.assumed.is_empty() && self.gains.is_empty()
    }

    pub fn touches(&self, footprint: &Footprint) -> bool {
        self.changes.keys().any(|&column| footprint.reads[column])
    }

    /// The expression, simplified by what the cube says.
    pub fn settled(&self, expressions: &mut Expressions, id: Expression) -> Expression {
        let own = expressions.properties(id);
        match own.support {
            Support::OneNarrowColumn(column) if let Some(offsets) = self.cube.get(&column) => {
                let mut values = offsets.ones().map(|offset| expressions.value_at(id, offset));
                match values.next() {
                    Some(Some(first)) if values.all(|value| value == Some(first)) => {
                        expressions.constant(first)
                    }
                    _ => id,
                }
            }
            Support::More if own.nodes <= MOST_NODES_SETTLED && !self.cube.is_empty() => {
                let term = expressions.terms[id].clone();
                let settled = term.with_parts(|part| self.settled(expressions, part));
                if settled == term { id } else { expressions.simplified(settled) }
            }
            _ => id,
        }
    }

    /// The path on which the condition holds too, unless there plainly is none.
    pub fn assume(mut self, expressions: &mut Expressions, condition: Expression) -> Option<Self> {
        let condition = self.settled(expressions, condition);
        let parts = match &expressions.terms[condition] {
            Term::Constant(truth) => return (*truth == 1).then_some(self),
            Term::All(parts) => parts,
            _ => std::slice::from_ref(&condition),
        };
        for &part in parts {
            let implied = match expressions.as_literal(part) {
                Some(literal) => Cube::from([literal]),
                None if self.tests.contains(&part) => continue,
                None => {
                    self.tests.push(part);
                    implied_cube(expressions, part)
                }
            };
            for (column, offsets) in implied {
                let own = self.cube.entry(column).or_insert_with(|| offsets.clone());
                own.intersect_with(&offsets);
                if own.is_clear() {
                    return None;
                }
            }
        }
        self.assumed.push(condition);
        Some(self)
    }
}

/// What all the cubes of a disjunction have in common, so that the classifier spares most tests of it.
fn implied_cube(expressions: &Expressions, condition: Expression) -> Cube {
    let Term::Any(parts) = &expressions.terms[condition] else { return Cube::new() };
    let mut cubes = parts.iter().map(|&part| expressions.as_cube(part, true).unwrap_or_default());
    let mut shared = cubes.next().unwrap_or_default();
    while !shared.is_empty()
        && let Some(cube) = cubes.next()
    {
        shared.retain(|column, offsets| {
            cube.get(column).map(|own| offsets.union_with(own)).is_some()
        });
    }
    shared
}
