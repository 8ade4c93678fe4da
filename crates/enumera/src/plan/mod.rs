//! The third stage: the order of decisions, which alone defines the index. This is layout 1.
//!
//! A plan is a graph of stages. It opens with a tree of forks, goes through blocks while a
//! symmetry is still tied, and ends in routes, which share their tails. A stage follows from the
//! problem and the answers before it, never from the diagram, so the graph is unfolded only as far
//! as it is visited. Any change here that moves an index needs a new edition.

mod classes;
mod cost;
mod forks;
pub(crate) mod knowledge;
mod least;
mod limit;
mod outline;
mod pools;
mod reading;
mod route;
mod stage;
mod step;
pub(crate) mod ties;

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Result;
use crate::budget::Budget;
use crate::problem::Problem;
use forks::{Choice, Forker};
use knowledge::Knowledge;
pub(crate) use outline::Outline;
use route::Router;
pub(crate) use stage::{Block, END, Fork, Leg, Stage, StageId, Target};
use stage::{OpenBlock, Subgroup};
pub(crate) use step::{Decision, PoolStep, Question, Step};
use ties::Ties;

/// Which plans the planner may choose from. Those after the first two are for tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Best,
    /// For a count, which has no order to keep and no rank to speed up: the first plan that will do.
    Quick,
    Sites,
    PoolsByPiece,
    PoolsByRegion,
    SitesThenPools,
    Locate,
}

/// What the index is of.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    Positions,
    /// Positions, with the sites decided in their own order.
    Lex,
    Classes(&'a Ties),
}

pub(crate) struct Plan<'a> {
    pub problem: &'a Problem,
    goal: Goal<'a>,
    strategy: Strategy,
    budget: &'a Budget,
    stages: Vec<Stage>,
    legs: FxHashMap<(Step, StageId), StageId>,
    subgroups: IndexSet<Subgroup, FxBuildHasher>,
    /// Where a branch goes on, given its decided sites and the subgroup that is still tied.
    sequels: FxHashMap<(*const Knowledge, FixedBitSet, usize), Target>,
    /// The starts of blocks that have been met: the start before, and one more answer.
    forms: Vec<(u32, u32)>,
    bytes: usize,
}

/// The start of a branch.
pub(crate) struct Branch {
    pub knowledge: Rc<Knowledge>,
    pub target: Target,
}

impl<'a> Plan<'a> {
    pub fn new(
        problem: &'a Problem,
        goal: Goal<'a>,
        strategy: Strategy,
        budget: &'a Budget,
    ) -> Self {
        Self {
            problem,
            goal,
            strategy,
            budget,
            stages: vec![Stage::End],
            legs: FxHashMap::default(),
            subgroups: IndexSet::default(),
            sequels: FxHashMap::default(),
            forms: vec![(0, 0)],
            bytes: 0,
        }
    }

    pub fn stage(&self, id: StageId) -> &Stage {
        &self.stages[id]
    }

    pub fn is_of_classes(&self) -> bool {
        matches!(self.goal, Goal::Classes(_))
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.stages.capacity() * size_of::<Stage>() + self.forms.capacity() * 8
    }

    /// `None` if the space is plainly empty.
    pub fn root(&mut self) -> Result<Option<Branch>> {
        let Some(knowledge) = Knowledge::new(self.problem, self.budget)? else { return Ok(None) };
        let order = if let Goal::Classes(ties) = self.goal { ties.action.order() } else { 1 };
        self.open(knowledge, 1, 0, (0..order as u32).collect(), Vec::new()).map(Some)
    }

    /// The branch for one answer at a fork, unless it is plainly empty or not the least.
    pub fn follow_fork(&mut self, fork: &Fork, answer: u32) -> Result<Option<Branch>> {
        let mut block = fork.block.clone();
        let mut tied = fork.tied.to_vec();
        if let (Goal::Classes(ties), Some(block)) = (self.goal, &mut block) {
            block.answers.push(answer);
            let Some(still) = ties.still_tied(&tied, &block.turns, &block.answers) else {
                return Ok(None);
            };
            tied = still;
        }
        let learnt = fork.knowledge.learn(self.problem, fork.question, answer, self.budget)?;
        let Some(knowledge) = learnt else { return Ok(None) };
        let (branches, depth) = (fork.branches.saturating_mul(fork.answers.len()), fork.depth + 1);
        let mut asked = fork.asked.clone();
        asked.push(fork.question);
        match (self.goal, block) {
            (Goal::Classes(ties), Some(block)) if block.answers.len() < block.turns.len() => {
                let question = ties.questions[block.turns[block.answers.len()]];
                let fork = Fork::new(knowledge, question, (branches, depth), tied.into(), asked);
                Ok(Some(self.add_fork(Fork { block: Some(block), ..fork })))
            }
            _ => self.open(knowledge, branches, depth, tied.into(), asked).map(Some),
        }
    }

    fn open(
        &mut self,
        knowledge: Knowledge,
        branches: usize,
        depth: usize,
        tied: Subgroup,
        asked: Vec<Question>,
    ) -> Result<Branch> {
        if let Goal::Classes(ties) = self.goal
            && (ties.is_sweep || ties.next_block(&tied, &knowledge, &knowledge.known).is_some())
        {
            let openers = &ties.questions[..ties.openers];
            if let Some(turn) = openers.iter().position(|question| !asked.contains(question)) {
                let block = Some(OpenBlock { turns: ties.block(&tied, turn), answers: Vec::new() });
                let fork = Fork::new(knowledge, openers[turn], (branches, depth), tied, asked);
                return Ok(self.add_fork(Fork { block, ..fork }));
            }
            let knowledge = self.keep(knowledge);
            let target = self.sequel(ties, &knowledge, knowledge.known.clone(), tied);
            return Ok(Branch { knowledge, target });
        }
        let router =
            Router { problem: self.problem, knowledge: &knowledge, decided: &knowledge.known };
        let forker = Forker { problem: self.problem, strategy: self.strategy, budget: self.budget };
        let route = match self.goal {
            Goal::Lex => router.site_by_site(0..self.problem.sites.len()),
            _ => match forker.choose(&knowledge, branches)? {
                Choice::Route(route) => route,
                Choice::Fork(question) => {
                    let fork = Fork::new(knowledge, question, (branches, depth), [0].into(), asked);
                    return Ok(self.add_fork(fork));
                }
            },
        };
        let target = self.add_route(route.steps, &knowledge.known);
        Ok(Branch { knowledge: Rc::new(knowledge), target })
    }

    fn keep(&mut self, knowledge: Knowledge) -> Rc<Knowledge> {
        self.bytes += knowledge.bytes();
        Rc::new(knowledge)
    }

    fn add_fork(&mut self, fork: Fork) -> Branch {
        let knowledge = fork.knowledge.clone();
        self.bytes += knowledge.bytes();
        self.stages.push(Stage::Fork(Rc::new(fork)));
        Branch { knowledge, target: Target { stage: self.stages.len() - 1, header: Vec::new() } }
    }

    /// Where a block goes on when its site `at` takes `value` after the start `form`, unless
    /// that is not the least form.
    pub fn follow_block(
        &mut self,
        block: &Block,
        at: usize,
        form: u32,
        value: u32,
    ) -> Option<Target> {
        let Goal::Classes(ties) = self.goal else { return None };
        let mut answers = vec![value; at + 1];
        let mut earlier = form;
        for answer in answers[..at].iter_mut().rev() {
            (earlier, *answer) = self.forms[earlier as usize];
        }
        let tied = ties.still_tied(&block.tied, &block.turns, &answers)?;
        if answers.len() < block.sites.len() {
            self.forms.push((form, value));
            let header = vec![self.forms.len() as u32 - 1];
            return Some(Target { stage: block.first_stage + at + 1, header });
        }
        let mut decided = block.decided.clone();
        decided.extend(block.sites.iter().copied());
        Some(self.sequel(ties, &block.knowledge, decided, tied.into()))
    }

    fn sequel(
        &mut self,
        ties: &Ties,
        knowledge: &Rc<Knowledge>,
        decided: FixedBitSet,
        tied: Subgroup,
    ) -> Target {
        let (subgroup, is_new) = self.subgroups.insert_full(tied);
        let tied = self.subgroups[subgroup].clone();
        self.bytes += if is_new { size_of_val(&*tied) } else { 0 };
        // A branch with ties keeps its knowledge alive in its first block, so the address is unique.
        let key = (Rc::as_ptr(knowledge), decided, subgroup);
        if let Some(target) = self.sequels.get(&key) {
            return target.clone();
        }
        let decided = &key.1;
        let target = if let Some(turns) = ties.next_block(&tied, knowledge, decided) {
            let block = Rc::new(Block {
                knowledge: knowledge.clone(),
                sites: turns.iter().filter_map(|&turn| ties.questions[turn].site()).collect(),
                decided: decided.clone(),
                first_stage: self.stages.len(),
                turns,
                tied,
            });
            self.stages.extend((0..block.sites.len()).map(|at| Stage::Block(block.clone(), at)));
            Target { stage: block.first_stage, header: vec![0] }
        } else {
            let router = Router { problem: self.problem, knowledge, decided };
            let in_order = ties.questions.iter().filter_map(|question| question.site());
            let route = if ties.is_sweep {
                router.site_by_site(in_order)
            } else {
                router.choose(self.strategy)
            };
            self.add_route(route.steps, decided)
        };
        self.bytes += 200 + decided.len() / 4;
        self.sequels.insert(key, target.clone());
        target
    }

    fn add_route(&mut self, steps: Vec<Step>, decided: &FixedBitSet) -> Target {
        let mut taken = decided.clone();
        let mut next = END;
        for step in steps.into_iter().rev() {
            if let Step::Site { site, .. } = step {
                taken.insert(site);
            }
            next = *self.legs.entry((step, next)).or_insert_with_key(|(step, next)| {
                let leg = Leg::new(step.clone(), *next, &self.stages[*next]);
                self.bytes += 300 + leg.pools.len() * 8;
                self.stages.push(Stage::Leg(Rc::new(leg)));
                self.stages.len() - 1
            });
        }
        let pools = if let Stage::Leg(leg) = &self.stages[next] { &leg.pools[..] } else { &[] };
        let free = pools.iter().map(|pool| pool.difference_count(&taken) as u32);
        Target { stage: next, header: free.collect() }
    }
}
