//! The stages of a plan, which are the nodes of its graph: forks, blocks and the steps of routes.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::step::{Decision, Domains, PlanStep, Question};
use crate::problem::{SiteKind, SiteProblem};

pub type StageId = usize;
pub const END: StageId = 0;

#[derive(Clone)]
pub enum Stage {
    Fork(Rc<Fork>),
    /// One site of a block.
    Block(Rc<Block>, usize),
    Route(Rc<RouteStep>),
    End,
}

/// A stage, and the plan's own part of the state on arriving there: in a block the form so far,
/// and on a route step the number of free sites in each pool.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub stage: StageId,
    pub header: Vec<u32>,
}

/// A question whose answers lead to different plans.
pub struct Fork {
    pub question: Question,
    pub answers: Vec<u32>,
    /// How many forks come before it.
    pub depth: usize,
}

/// Sites that the stabiliser maps to one another.
pub struct Block {
    pub domains: Rc<Domains>,
    pub sites: Vec<usize>,
    /// What was decided before the block.
    pub decided: FixedBitSet,
    /// What following one edge costs, in edges of a route.
    pub work: usize,
}

/// One step of a route, and all that follows it.
pub struct RouteStep {
    pub step: PlanStep,
    pub next: StageId,
    /// The sets of sites that this step and the later ones tell apart.
    pub pools: Rc<[Rc<FixedBitSet>]>,
    /// Which of them a pool step is into. If that is the last and the next route step lacks it, it
    /// ends here, or merges into `merges_into`.
    pub own_pool: usize,
    merges_into: Option<usize>,
    /// How many of the pools the next step keeps.
    pub next_pools: usize,
    remaining: usize,
}

impl RouteStep {
    pub(super) fn new(step: PlanStep, next: StageId, after: &Stage) -> Self {
        let (mut pools, remaining) = match after {
            Stage::Route(here) => (here.pools.clone(), here.remaining + 1),
            _ => (Rc::default(), 1),
        };
        let next_pools = pools.len();
        let (mut own_pool, mut merges_into) = (next_pools, None);
        if let PlanStep::Pool(step) = &step {
            merges_into = pools.iter().position(|pool| step.sites.is_subset(pool));
            if let Some(same) = merges_into.take_if(|&mut pool| pools[pool].is_subset(&step.sites))
            {
                own_pool = same;
            } else {
                let mut finer = pools.to_vec();
                if let Some(pool) = merges_into {
                    Rc::make_mut(&mut finer[pool]).difference_with(&step.sites);
                }
                finer.push(Rc::new(step.sites.clone()));
                pools = finer.into();
            }
        }
        Self { step, next, pools, own_pool, merges_into, next_pools, remaining }
    }

    /// Updates the free sites of each pool for `placed` pieces. The next route step keeps the first
    /// `next_pools` of them.
    #[inline]
    pub fn take(&self, free: &mut [u32], placed: u32) {
        free[self.own_pool] -= placed;
        if let Some(pool) = self.merges_into {
            free[pool] += free[self.own_pool];
        }
    }
}

impl Stage {
    /// Rises along every path through the plan.
    pub fn progress(&self) -> (u8, usize) {
        match self {
            Stage::Fork(fork) => (0, fork.depth),
            Stage::Block(block, at) => (1, block.decided.count_ones(..) + at),
            Stage::Route(here) => (2, usize::MAX - here.remaining),
            Stage::End => (3, 0),
        }
    }

    /// A guess at the number of stages from here to the end.
    pub fn remaining(&self, problem: &SiteProblem) -> usize {
        match self {
            Stage::Fork(_) => problem.sites.len(),
            Stage::Block(..) => problem.sites.len() - self.progress().1,
            Stage::Route(here) => here.remaining,
            Stage::End => 0,
        }
    }

    pub fn decision(&self, problem: &SiteProblem) -> Decision {
        match self {
            Stage::Fork(fork) => Decision::Ask(fork.question),
            Stage::Block(block, at) => Decision::Ask(Question::Value(block.sites[*at])),
            Stage::Route(here) => match &here.step {
                PlanStep::Pool(pool) => Decision::Pool(pool.clone()),
                &PlanStep::Site { site, .. } if problem.sites[site].kind == SiteKind::Chain => {
                    Decision::OneMore(site)
                }
                &PlanStep::Site { site, .. } => Decision::Ask(Question::Value(site)),
            },
            Stage::End => Decision::End,
        }
    }
}
