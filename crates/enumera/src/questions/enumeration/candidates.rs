//! The positions that are worth a look: those that keep to the linear rules.

use std::ops::Range;

use super::Allowance;
use super::dealing::Dealing;
use super::graph::{Direction, Graph, Visitor};
use super::sites::{bounds_of, narrow, sites_of};
use crate::model::definition::{Definition, RuleOrigin};
use crate::model::position::PositionParts;
use crate::model::weights::Weights;
use crate::questions::linear::{Conjunct, Linear};
use crate::{BigUint, Position};

pub struct Candidates {
    pub graph: Graph,
    /// The conjuncts that a path may still break.
    pub unchecked: Vec<Conjunct>,
    /// Each column at its least number, or at the one number that it can have.
    pub row: Vec<i64>,
}

impl Candidates {
    /// The ways to fill some `columns`, which are all that the conjuncts read and hold whole lots.
    /// `None` if finding them would pass the allowance.
    pub fn new(
        definition: &Definition,
        weights: Option<&Weights>,
        conjuncts: &[Conjunct],
        columns: &[usize],
        allowance: &mut Allowance,
    ) -> Option<Self> {
        let (mut linears, mut unchecked) = (Vec::<(Conjunct, Linear)>::new(), Vec::new());
        for &conjunct in conjuncts {
            match conjunct.as_linear(definition) {
                Some(linear) => {
                    allowance.spend(100 * linear.addends.len() as u64)?;
                    linears.push((conjunct, linear));
                }
                None => unchecked.push(conjunct),
            }
        }
        let mut are_chosen = vec![false; definition.schema.width()];
        for &column in columns {
            are_chosen[column] = true;
        }
        let dealing = weights.map(|weights| Dealing::new(definition, weights));
        let totals = dealing.as_ref().map_or(Vec::new(), |dealing| dealing.totals(&are_chosen));
        let dealing = dealing.as_ref().map(|dealing| (dealing, totals.len()));

        let (mut sites, ranges) = sites_of(definition, conjuncts, columns.to_vec())?;
        allowance.spend(sites.iter().map(|site| 50 + 5 * site.values.len() as u64).sum())?;
        let all = linears.iter().map(|linear| &linear.1);
        let mut bounds = bounds_of(&sites, totals.iter().chain(&ranges).chain(all));
        narrow(&mut sites, &bounds, allowance)?;

        // Many rules at once can make too many nodes. The amounts alone may still leave few paths.
        allowance.0 /= 2;
        let graph = Graph::new(sites.clone(), &bounds, dealing, &mut Allowance(allowance.0));
        let graph = graph.or_else(|| {
            let own = bounds.split_off(totals.len() + ranges.len());
            for (bound, (conjunct, _)) in own.into_iter().zip(&linears) {
                match definition.rules[conjunct.rule].origin {
                    RuleOrigin::Placement | RuleOrigin::Amount => bounds.push(bound),
                    _ => unchecked.push(*conjunct),
                }
            }
            Graph::new(sites, &bounds, dealing, allowance)
        })?;
        let mut row = Position::blank(&definition.schema).into_row();
        for &(column, offset) in &graph.fixed {
            row[column] += offset;
        }
        Some(Self { graph, unchecked, row })
    }

    /// Visits the row and the weight of each of these paths.
    pub fn for_each(&self, paths: Range<u64>, visit: impl FnMut(&[i64], &BigUint)) {
        if self.graph.paths() > 0 {
            let mut rows = RowMaker { graph: &self.graph, row: self.row.clone(), visit };
            self.graph.walk(Direction::Forward, (0, 0), &paths, &mut rows);
        }
    }
}

struct RowMaker<'a, F> {
    graph: &'a Graph,
    row: Vec<i64>,
    visit: F,
}

impl<F: FnMut(&[i64], &BigUint)> Visitor for RowMaker<'_, F> {
    fn enter(&mut self, site: usize, choice: usize, _: Range<u64>) {
        let site = &self.graph.sites[site];
        self.row[site.column] += site.values[choice];
    }

    fn leave(&mut self, site: usize, choice: usize) {
        let site = &self.graph.sites[site];
        self.row[site.column] -= site.values[choice];
    }

    fn arrive(&mut self, _: u64, weight: &BigUint) {
        (self.visit)(&self.row, weight);
    }
}
