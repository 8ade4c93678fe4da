//! What an index is planned from: with a group, the problem that it acts on and its canonical
//! order, and without one the plain problem.

use std::borrow::Cow;
use std::sync::Arc;

use super::input::Input;
use super::lowering::lower;
use super::planning::{Goal, Strategy, choose_canonical_order};
use super::sites::{Cards, encoding_with};
use crate::model::definition::Order;
use crate::model::group::Group;
use crate::plan::CanonicalOrder;
use crate::problem::{Action, Encoding, SiteProblem};
use crate::{Budget, Result};

pub struct ClassProblem {
    pub encoding: Arc<Encoding>,
    pub problem: SiteProblem,
    pub action: Arc<Action>,
    /// `None` if the space is plainly empty.
    pub canonical: Option<Arc<CanonicalOrder>>,
    is_graph: bool,
}

impl ClassProblem {
    pub fn new(input: &Input, group: &Group, strategy: Strategy, budget: &Budget) -> Result<Self> {
        let encoding = Arc::new(input.encoding_under(&group.generators));
        let problem = lower(input, &encoding, budget)?;
        let action = Arc::new(Action::new(group, &input.schema, &encoding, budget)?);
        let canonical =
            choose_canonical_order(&problem, action.clone(), strategy, budget)?.map(Arc::new);
        Ok(Self { encoding, problem, action, canonical, is_graph: input.schema.grid.is_none() })
    }

    pub fn goal(&self) -> Goal<'_> {
        self.canonical.as_deref().map_or(Goal::Positions, Goal::Classes)
    }

    /// The problem as the planner gets it. Where no rule tells a graph's cells apart, its edges
    /// cannot change a route. They are then kept from the planner, and so from the fingerprint.
    pub fn to_plan(&self) -> Cow<'_, SiteProblem> {
        let mut problem = Cow::Borrowed(&self.problem);
        if self.is_graph && self.encoding.cells > 0 && self.are_cells_alike() {
            let cells = &mut problem.to_mut().sites[..self.encoding.cells];
            cells.iter_mut().for_each(|cell| cell.scan_keys[1] = cell.scan_keys[0]);
        }
        problem
    }

    fn are_cells_alike(&self) -> bool {
        let SiteProblem { sites, tallies, .. } = &self.problem;
        (1..self.encoding.cells).all(|cell| {
            sites[cell].values == sites[0].values
                && tallies
                    .ids()
                    .all(|tally| tallies.weights(tally, cell) == tallies.weights(tally, 0))
        })
    }
}

/// The sites of the index of a space without symmetry. A lexicographic order goes column by column.
pub fn plain_encoding(input: &Input) -> Encoding {
    encoding_with(
        input,
        if input.order == Order::Lex { Cards::AsCounts } else { Cards::AsSites },
        &[],
    )
}

/// What the index of a space without symmetry is planned from.
pub fn plain_problem(
    input: &Input,
    budget: &Budget,
) -> Result<(Encoding, SiteProblem, Goal<'static>)> {
    let is_lex = input.order == Order::Lex;
    let encoding = plain_encoding(input);
    let problem = lower(input, &encoding, budget)?;
    Ok((encoding, problem, if is_lex { Goal::Lex } else { Goal::Positions }))
}
