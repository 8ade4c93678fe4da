//! The second stage: a model as sites with finitely many values, and rules over tallies of them.
//!
//! A site is a cell, a card, a pile count or a var. Nothing after this stage knows about grids,
//! moves or players, so the positions that a symmetry fixes are a problem of the same kind.

mod attacks;
pub(crate) mod bounds;
pub(crate) mod encoding;
pub(crate) mod formula;
pub(crate) mod lower;
mod sweeps;
pub(crate) mod tally;
pub(crate) mod words;

use std::sync::Arc;

use formula::{Formula, Formulas, Int, Node};
use tally::{Draft, Parts, Tallies};

/// The values that a site may take, in rising order.
pub(crate) type Values = Arc<[u32]>;

/// What a query is worth where it is missing: less than any real value.
pub(crate) const MISSING: Int = -(1 << 100);

#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    /// Cells, then cards, then pile counts, then vars.
    pub sites: Vec<Site>,
    pub tallies: Tallies,
    pub formulas: Formulas,
    pub rules: Vec<Constraint>,
}

#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub kind: SiteKind,
    pub values: Values,
    /// One more than the largest value that a site of this sort can hold.
    pub size: usize,
    /// The site's turn in each of two natural orders, such as by ranks and by files.
    pub sweeps: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum SiteKind {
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    pub formula: Formula,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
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

impl Problem {
    pub fn bytes(&self) -> usize {
        self.sites.len() * size_of::<Site>() + self.tallies.bytes() + self.formulas.bytes()
    }

    /// The sites of one kind of spot.
    pub fn spots(&self, kind: SiteKind) -> std::ops::Range<usize> {
        self.sites.partition_point(|site| site.kind < kind)
            ..self.sites.partition_point(|site| site.kind <= kind)
    }

    pub fn tally(&mut self, parts: Parts) -> Formula {
        if parts.is_empty() {
            return formula::FALSE;
        }
        let tally = self.tallies.add(parts);
        self.formulas.add(Node::Tally(tally))
    }

    pub fn finish(&mut self, draft: Draft) -> Formula {
        let (constant, factor, parts) = draft.finish(&mut self.tallies);
        let tally = self.tally(parts);
        self.formulas.sum(constant, [(factor, tally)])
    }

    /// A sum in which all the tallies have become one.
    pub fn sum(
        &mut self,
        constant: Int,
        parts: impl IntoIterator<Item = (Int, Formula)>,
    ) -> Formula {
        let (constant, mut parts) = self.formulas.flatten(constant, parts);
        let is_tally = |part: &&(Int, Formula)| matches!(self.formulas[part.1], Node::Tally(_));
        if parts.iter().filter(is_tally).count() > 1 {
            let mut tallies = Vec::new();
            parts.retain(|&(factor, part)| {
                let Node::Tally(tally) = self.formulas[part] else { return true };
                tallies.push((factor, tally));
                false
            });
            parts.push((1, self.finish(self.tallies.sum(&tallies))));
        }
        self.formulas.sum(constant, parts)
    }
}
