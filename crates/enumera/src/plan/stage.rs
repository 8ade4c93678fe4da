//! The nodes of a plan's graph.

use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::knowledge::Knowledge;
use super::{Decision, Question, Step};
use crate::problem::{Problem, SiteKind};

pub(crate) type StageId = usize;
pub(crate) const END: StageId = 0;

/// Members of the group in rising order, so the identity is first.
pub(super) type Subgroup = Rc<[u32]>;

#[derive(Clone)]
pub(crate) enum Stage {
    Fork(Rc<Fork>),
    /// One site of a block.
    Block(Rc<Block>, usize),
    Leg(Rc<Leg>),
    End,
}

/// A stage, and the plan's own part of the state on arriving there: in a block the form so far,
/// and on a leg the number of free sites in each pool.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub stage: StageId,
    pub header: Vec<u32>,
}

/// A question whose answers lead to different plans.
pub(crate) struct Fork {
    pub knowledge: Rc<Knowledge>,
    pub question: Question,
    pub answers: Vec<u32>,
    pub(super) branches: usize,
    pub(super) depth: usize,
    pub(super) tied: Subgroup,
    pub(super) asked: Vec<Question>,
    pub(super) block: Option<OpenBlock>,
}

/// A block of questions, of which the first few are answered.
#[derive(Clone)]
pub(super) struct OpenBlock {
    pub turns: Vec<usize>,
    pub answers: Vec<u32>,
}

/// Sites that the tied subgroup maps to one another.
pub(crate) struct Block {
    pub knowledge: Rc<Knowledge>,
    pub sites: Vec<usize>,
    /// What was decided before the block.
    pub decided: FixedBitSet,
    pub(super) first_stage: StageId,
    pub(super) turns: Vec<usize>,
    pub(super) tied: Subgroup,
}

/// One step of a route, and all that follows it.
pub(crate) struct Leg {
    pub step: Step,
    pub next: StageId,
    /// The sets of sites that this step and the later ones tell apart.
    pub pools: Rc<[Rc<FixedBitSet>]>,
    /// Which of them a pool step is into. If that is the last and the next leg lacks it, it ends
    /// here, or merges into `merges_into`.
    pub own_pool: usize,
    merges_into: Option<usize>,
    pub next_pools: usize,
    remaining: usize,
}

impl Fork {
    pub(super) fn new(
        knowledge: Knowledge,
        question: Question,
        (branches, depth): (usize, usize),
        tied: Subgroup,
        asked: Vec<Question>,
    ) -> Self {
        let answers = question.answers(&knowledge);
        Self {
            knowledge: Rc::new(knowledge),
            question,
            answers,
            branches,
            depth,
            tied,
            asked,
            block: None,
        }
    }
}

impl Block {
    /// What following one edge costs, in edges of a route.
    pub fn work(&self) -> usize {
        1 + self.tied.len() / 8
    }
}

impl Leg {
    pub(super) fn new(step: Step, next: StageId, after: &Stage) -> Self {
        let (mut pools, remaining) = match after {
            Stage::Leg(leg) => (leg.pools.clone(), leg.remaining + 1),
            _ => (Rc::default(), 1),
        };
        let next_pools = pools.len();
        let (mut own_pool, mut merges_into) = (next_pools, None);
        if let Step::Pool(step) = &step {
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

    /// Updates the free sites of each pool for `placed` pieces. The next leg keeps the first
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
            Stage::Leg(leg) => (2, usize::MAX - leg.remaining),
            Stage::End => (3, 0),
        }
    }

    /// A guess at the number of stages from here to the end.
    pub fn remaining(&self, problem: &Problem) -> usize {
        match self {
            Stage::Fork(_) => problem.sites.len(),
            Stage::Block(..) => problem.sites.len() - self.progress().1,
            Stage::Leg(leg) => leg.remaining,
            Stage::End => 0,
        }
    }

    pub fn decision(&self, problem: &Problem) -> Decision {
        match self {
            Stage::Fork(fork) => Decision::Ask(fork.question),
            Stage::Block(block, at) => Decision::Ask(Question::Value(block.sites[*at])),
            Stage::Leg(leg) => match &leg.step {
                Step::Pool(pool) => Decision::Pool(pool.clone()),
                &Step::Site { site, .. } if problem.sites[site].kind == SiteKind::Chain => {
                    Decision::OneMore(site)
                }
                &Step::Site { site, .. } => Decision::Ask(Question::Value(site)),
            },
            Stage::End => Decision::End,
        }
    }
}
