//! A short cut to the index of classes where shapes fit in few ways, as in a tiling puzzle.
//!
//! Under a symmetry every part is a value, so the dead ends do not merge, and can be a thousand times
//! as many as at the anchors. The positions are listed there first, and the plan follows that list.

use std::sync::Arc;

use enumera_index::{FrontierRule, Goal, Listing, SiteProblem, lower};

use crate::space::compiler::Compiler;
use crate::{BigUint, Result};

/// `problem` with its shapes held to a list, if there are at most `Listing::MOST_ROWS` `positions`.
pub(crate) fn listed(
    compiler: Compiler,
    problem: &SiteProblem,
    positions: &BigUint,
) -> Result<Option<SiteProblem>> {
    let is_assembly = |rule: &Arc<FrontierRule>| matches!(**rule, FrontierRule::Assembly(_));
    let Some(assembly) = problem.frontier_rules.iter().position(is_assembly) else {
        return Ok(None);
    };
    let encoding = compiler.input.encoding();
    if encoding.anchors.is_none()
        || *positions > Listing::MOST_ROWS.into()
        || !compiler.tuning.lists_tilings
    {
        return Ok(None);
    }
    let plain = lower(compiler.input, &encoding, compiler.budget)?;
    let tables = compiler.tables(&plain, Goal::Positions)?;
    let (mut values, mut row) = (vec![0; tables.sites], vec![0i64; encoding.holders.len()]);
    let mut rows = Vec::new();
    while tables.count > rows.len().into() {
        compiler.budget.check(tables.bytes() + rows.len() * 4 * encoding.cells)?;
        tables.unrank(&rows.len().into(), &mut values);
        encoding.decode(&values, &mut row);
        rows.push(row[..encoding.cells].iter().map(|&number| number as u32).collect());
    }
    let (mut problem, listing) = (problem.clone(), Listing { sites: encoding.cells, rows });
    problem.frontier_rules[assembly] = Arc::new(FrontierRule::Listing(listing));
    problem.frontier_bytes += problem.frontier_rules[assembly].bytes();
    Ok(Some(problem))
}
