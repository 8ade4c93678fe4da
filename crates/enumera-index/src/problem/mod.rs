//! A model as a constraint problem: sites with finitely many values, and rules over tallies of them.
//!
//! A *site* is a variable: a cell, a card, a pile count or a var. A *tally* is a sum to which each
//! site adds a weight that depends on its value, such as the number of white pawns on a file. A
//! rule is a [`Formula`] over tallies, and the positions are the solutions. An [`Encoding`] says
//! how a position's row becomes the values of sites.
//!
//! Nothing that works on a problem knows about grids, moves or players. So the positions that a symmetry
//! fixes, and the ways to deal a deck, are problems of the same kind, and the same code counts them.

mod action;
mod anchors;
mod bounds;
mod encoding;
mod folding;
mod formula;
mod frontier;
mod sums;
mod tally;

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;

pub use action::Action;
pub use anchors::Anchors;
pub use bounds::Bounds;
pub use encoding::{Card, DIGIT_BITS, Encoding, Holder, NumberSites, for_each_occupied};
pub use formula::{FALSE, Formula, FormulaNode, Formulas, INFINITY, Int, TRUE, TallyId};
pub use frontier::{
    Assembly, Connectivity, FrontierRule, FrontierState, GraphNode, Listing, NodeMark, Tiling,
    TilingLimit,
};
pub use sums::TallyDraft;
pub use tally::{Tallies, TallyParts, WeightsId};

/// The values that a site may take, in rising order.
pub type Values = Arc<[u32]>;

/// What a query is worth where it is missing: less than any real value.
pub const MISSING: Int = -(1 << 100);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SiteProblem {
    /// Cells, then cards, then pile counts, then vars.
    pub sites: Vec<Site>,
    pub tallies: Tallies,
    pub frontier_rules: Vec<Arc<FrontierRule>>,
    /// What those take up.
    pub frontier_bytes: usize,
    pub formulas: Formulas,
    pub rules: Vec<Requirement>,
    /// For some pile counts, how often a position counts for each value. Otherwise that is once.
    pub ways: BTreeMap<usize, Vec<BigUint>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub kind: SiteKind,
    pub values: Values,
    /// One more than the largest value that a site of this sort can hold.
    pub size: usize,
    /// Sorting by one of these gives one of two natural scans, such as by ranks and by files.
    pub scan_keys: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SiteKind {
    /// 0 is vacant, and the other values are the pieces.
    Cell,
    /// 0 is undealt, and the other values are the piles.
    Card,
    /// A pile count, or a digit of a very large one.
    Count,
    /// A pile count that is decided by asking "one more?". Its largest value breaks a rule, so
    /// that this rule is never dropped as certain, and ends the asking.
    Chain,
    /// A var, or a digit of a wide one.
    Var,
}

/// A condition that every position meets, or a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Requirement {
    pub formula: Formula,
    pub origin: Origin,
}

/// Where a requirement comes from, so that an error can name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Rule(usize),
    Query(usize),
    /// Needed, though the model did not write it.
    Engine,
    /// Follows from the others, and only exposes dead ends sooner.
    Implied,
}

impl SiteKind {
    /// Cells and cards: sites that share their values, and so can be pooled.
    pub fn is_spot(self) -> bool {
        matches!(self, SiteKind::Cell | SiteKind::Card)
    }
}

impl SiteProblem {
    pub fn bytes(&self) -> usize {
        self.sites.len() * size_of::<Site>()
            + self.tallies.bytes()
            + self.formulas.bytes()
            + self.frontier_bytes
    }

    /// The value of a frontier rule. Equal ones are shared.
    pub(crate) fn frontier(&mut self, frontier: FrontierRule) -> Formula {
        let most = frontier.most();
        let number =
            self.frontier_rules.iter().position(|old| **old == frontier).unwrap_or_else(|| {
                self.frontier_bytes += frontier.bytes();
                self.frontier_rules.push(Arc::new(frontier));
                self.frontier_rules.len() - 1
            });
        let state = FrontierState { rule: number as u32, most, memory: Box::default() };
        self.formulas.add(FormulaNode::Frontier(state))
    }

    pub fn require(&mut self, formula: Formula, origin: Origin) {
        self.rules.push(Requirement { formula, origin });
    }

    pub(crate) fn roots(&self) -> Vec<Formula> {
        self.rules.iter().map(|rule| rule.formula).collect()
    }

    /// The sites of one kind of spot.
    pub(crate) fn spots(&self, kind: SiteKind) -> std::ops::Range<usize> {
        self.sites.partition_point(|site| site.kind < kind)
            ..self.sites.partition_point(|site| site.kind <= kind)
    }
}
