//! The problem that a group acts on, and the order in which its ties are broken.

use std::borrow::Cow;
use std::sync::Arc;

use super::input::Input;
use super::lowering::lower;
use super::planning::{Goal, Strategy, choose_tie_break};
use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Order;
use crate::model::group::Group;
use crate::plan::TieBreak;
use crate::problem::SiteProblem;
use crate::problem::action::Action;
use crate::problem::encoding::Encoding;

pub struct ClassLayout {
    pub encoding: Arc<Encoding>,
    pub problem: SiteProblem,
    pub action: Arc<Action>,
    /// `None` if the space is plainly empty.
    pub tie_break: Option<Arc<TieBreak>>,
    is_graph: bool,
}

impl ClassLayout {
    pub fn new(input: &Input, group: &Group, strategy: Strategy, budget: &Budget) -> Result<Self> {
        let encoding = Arc::new(Encoding::new(input, true, &group.generators));
        let problem = lower(input, &encoding, budget)?;
        let action = Arc::new(Action::new(group, &input.schema, &encoding, budget)?);
        let tie_break = choose_tie_break(&problem, action.clone(), strategy, budget)?.map(Arc::new);
        Ok(Self { encoding, problem, action, tie_break, is_graph: input.schema.grid.is_none() })
    }

    pub fn goal(&self) -> Goal<'_> {
        self.tie_break.as_deref().map_or(Goal::Positions, Goal::Classes)
    }

    /// The problem as the planner gets it. Where no rule tells a graph's cells apart, its edges
    /// cannot change a route. They are then kept from the planner, and so from the fingerprint.
    pub fn to_plan(&self) -> Cow<'_, SiteProblem> {
        let mut problem = Cow::Borrowed(&self.problem);
        if self.is_graph && self.encoding.cells > 0 && self.are_cells_alike() {
            let cells = &mut problem.to_mut().sites[..self.encoding.cells];
            cells.iter_mut().for_each(|cell| cell.scan_turns[1] = cell.scan_turns[0]);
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

pub fn plain_encoding(input: &Input) -> Encoding {
    Encoding::new(input, input.order != Order::Lex, &[])
}

/// What the index of a space without symmetry is planned from.
pub fn plain_layout(
    input: &Input,
    budget: &Budget,
) -> Result<(Encoding, SiteProblem, Goal<'static>)> {
    let is_lex = input.order == Order::Lex;
    let encoding = plain_encoding(input);
    let problem = lower(input, &encoding, budget)?;
    Ok((encoding, problem, if is_lex { Goal::Lex } else { Goal::Positions }))
}
