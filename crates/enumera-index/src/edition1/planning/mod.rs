//! The planner of edition 1. Its plan alone defines the index.
//!
//! The size of a decision diagram depends on its variable order, and the best order is too hard to find.
//! So this is a heuristic, made in whole numbers from the problem alone. `deductions` propagates the
//! rules' bounds, to learn which values are still possible and which rules still in doubt. `site_classes`
//! finds the sites that those rules cannot tell apart, which `pools` turns into pool steps. `route`
//! tries a few orders and keeps the one that `cost` guesses has the fewest edges, and `forks` splits
//! the plan first where that makes the routes much cheaper. `planner` puts these together.

mod canonical;
mod cost;
mod deductions;
mod forks;
mod limit;
mod outline;
mod planner;
mod pools;
mod route;
mod rule_scan;
mod scan;
mod site_classes;

use crate::plan::CanonicalOrder;
pub use canonical::choose_canonical_order;
pub use outline::Outline;
pub use planner::OrderPlanner;

/// Which plans the planner may choose from. Those after the first two are for tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// The one that edition 1 promises.
    Best,
    /// The first plan with at most about this many edges. No index is planned so.
    GoodEnough(u128),
    Sites,
    PoolsByPiece,
    PoolsByRegion,
    SitesThenPools,
    Locate,
}

/// What the index is of.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Positions,
    /// Positions, with the sites decided in their own order.
    Lex,
    Classes(&'a CanonicalOrder),
}
