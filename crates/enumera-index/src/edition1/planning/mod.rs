//! The planner of edition 1. Its plan alone defines the index.

mod cost;
mod deductions;
mod forks;
mod limit;
mod outline;
mod pools;
mod route;
mod rule_scan;
mod scan;
mod site_classes;
mod tie_break;

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Result;
use crate::base::budget::Budget;
use crate::plan::{
    Arrival, Block, Branch, Fork, Plan, Planner, Question, Stage, StageId, TieBreak,
};
use crate::problem::SiteProblem;
use deductions::Deductions;
use forks::{Choice, Forker};
pub use outline::Outline;
use route::Router;
pub use tie_break::choose_tie_break;

/// Which plans the planner may choose from. Those after the first two are for tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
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
    Classes(&'a TieBreak),
}

/// Members of the group in rising order, so the identity is first.
type Subgroup = Rc<[u32]>;

pub struct OrderPlanner<'a> {
    plan: Plan<'a>,
    goal: Goal<'a>,
    strategy: Strategy,
    budget: &'a Budget,
    forks: FxHashMap<StageId, Rc<OpenFork>>,
    /// By the block's first stage.
    blocks: FxHashMap<StageId, TiedBlock>,
    subgroups: IndexSet<Subgroup, FxBuildHasher>,
    /// Where a branch goes on, given its decided sites and the subgroup that is still tied.
    continuations: FxHashMap<(*const Deductions, FixedBitSet, usize), Arrival>,
    /// The starts of blocks that have been met: the start before, and one more answer.
    forms: Vec<(u32, u32)>,
    bytes: usize,
}

/// What the forks on the way to a stage have settled.
struct Settled {
    deductions: Deductions,
    /// The product of their numbers of answers.
    branches: usize,
    asked: Vec<Question>,
    tied: Subgroup,
}

struct OpenFork {
    before: Settled,
    question: Question,
    answers: usize,
    block: Option<OpenBlock>,
}

/// A block of questions, of which the first few are answered.
#[derive(Clone)]
struct OpenBlock {
    turns: Vec<usize>,
    answers: Vec<u32>,
}

#[derive(Clone)]
struct TiedBlock {
    deductions: Rc<Deductions>,
    turns: Rc<[usize]>,
    tied: Subgroup,
}

impl Planner for OrderPlanner<'_> {
    fn plan(&self) -> &Plan<'_> {
        &self.plan
    }

    fn bytes(&self) -> usize {
        self.bytes + self.plan.bytes() + self.forms.capacity() * 8
    }

    fn root(&mut self) -> Result<Option<Branch>> {
        let Some(deductions) = Deductions::new(self.plan.problem, self.budget)? else {
            return Ok(None);
        };
        let order =
            if let Goal::Classes(tie_break) = self.goal { tie_break.action.order() } else { 1 };
        let tied = (0..order as u32).collect();
        self.open(Settled { deductions, branches: 1, asked: Vec::new(), tied }).map(Some)
    }

    fn follow_fork(&mut self, fork: StageId, answer: u32) -> Result<Option<Branch>> {
        let OpenFork { before, question, answers, block } = &*self.forks[&fork].clone();
        let (mut block, mut tied) = (block.clone(), before.tied.clone());
        if let (Goal::Classes(tie_break), Some(block)) = (self.goal, &mut block) {
            block.answers.push(answer);
            let Some(still) = tie_break.still_tied(&tied, &block.turns, &block.answers) else {
                return Ok(None);
            };
            tied = still.into();
        }
        let learnt = before.deductions.learn(self.plan.problem, *question, answer, self.budget)?;
        let Some(deductions) = learnt else { return Ok(None) };
        let asked = [&before.asked[..], &[*question]].concat();
        let settled =
            Settled { deductions, branches: before.branches.saturating_mul(*answers), asked, tied };
        match (self.goal, block) {
            (Goal::Classes(tie_break), Some(block)) if block.answers.len() < block.turns.len() => {
                let question = tie_break.questions[block.turns[block.answers.len()]];
                Ok(Some(self.add_fork(settled, question, Some(block))))
            }
            _ => self.open(settled).map(Some),
        }
    }

    fn follow_block(&mut self, stage: StageId, form: u32, value: u32) -> Option<Arrival> {
        let (Goal::Classes(tie_break), Stage::Block(block, at)) =
            (self.goal, self.plan.stage(stage))
        else {
            return None;
        };
        let TiedBlock { deductions, turns, tied } = self.blocks[&(stage - at)].clone();
        let mut answers = vec![value; at + 1];
        let mut earlier = form;
        for answer in answers[..*at].iter_mut().rev() {
            (earlier, *answer) = self.forms[earlier as usize];
        }
        let tied = tie_break.still_tied(&tied, &turns, &answers)?;
        if answers.len() < block.sites.len() {
            self.forms.push((form, value));
            return Some(Arrival { stage: stage + 1, header: vec![self.forms.len() as u32 - 1] });
        }
        let mut decided = block.decided.clone();
        decided.extend(block.sites.iter().copied());
        Some(self.continuation(tie_break, &deductions, decided, tied.into()))
    }

    fn is_of_classes(&self) -> bool {
        matches!(self.goal, Goal::Classes(_))
    }
}

impl<'a> OrderPlanner<'a> {
    pub fn new(
        problem: &'a SiteProblem,
        goal: Goal<'a>,
        strategy: Strategy,
        budget: &'a Budget,
    ) -> Self {
        let (forks, blocks, subgroups, continuations) = Default::default();
        let (plan, forms) = (Plan::new(problem), vec![(0, 0)]);
        Self {
            plan,
            goal,
            strategy,
            budget,
            forks,
            blocks,
            subgroups,
            continuations,
            forms,
            bytes: 0,
        }
    }

    fn open(&mut self, settled: Settled) -> Result<Branch> {
        let Settled { deductions, tied, asked, .. } = &settled;
        let (problem, domains) = (self.plan.problem, deductions.domains.clone());
        if let Goal::Classes(tie_break) = self.goal
            && (tie_break.is_site_by_site
                || tie_break.next_block(tied, deductions, &domains.known).is_some())
        {
            let openers = &tie_break.questions[..tie_break.openers];
            if let Some(turn) = openers.iter().position(|question| !asked.contains(question)) {
                let block = OpenBlock { turns: tie_break.block(tied, turn), answers: Vec::new() };
                return Ok(self.add_fork(settled, openers[turn], Some(block)));
            }
            self.bytes += deductions.bytes();
            let deductions = Rc::new(settled.deductions);
            let target =
                self.continuation(tie_break, &deductions, domains.known.clone(), settled.tied);
            return Ok(Branch { domains, target });
        }
        let router = Router { problem, deductions, decided: &domains.known };
        let forker = Forker { problem, strategy: self.strategy, budget: self.budget };
        let route = match self.goal {
            Goal::Lex => router.site_by_site(0..problem.sites.len()),
            _ => match forker.choose(deductions, settled.branches)? {
                Choice::Route(route) => route,
                Choice::Fork(question) => {
                    return Ok(self.add_fork(
                        Settled { tied: [0].into(), ..settled },
                        question,
                        None,
                    ));
                }
            },
        };
        let target = self.plan.add_route(route.steps, &domains.known);
        Ok(Branch { domains, target })
    }

    fn add_fork(
        &mut self,
        before: Settled,
        question: Question,
        block: Option<OpenBlock>,
    ) -> Branch {
        let (domains, stage) = (before.deductions.domains.clone(), self.plan.stages.len());
        let fork =
            Fork { question, answers: question.answers(&domains), depth: before.asked.len() };
        self.bytes += before.deductions.bytes();
        self.forks.insert(
            stage,
            Rc::new(OpenFork { before, question, answers: fork.answers.len(), block }),
        );
        self.plan.stages.push(Stage::Fork(Rc::new(fork)));
        Branch { domains, target: Arrival { stage, header: Vec::new() } }
    }

    fn continuation(
        &mut self,
        tie_break: &TieBreak,
        deductions: &Rc<Deductions>,
        decided: FixedBitSet,
        tied: Subgroup,
    ) -> Arrival {
        let (subgroup, is_new) = self.subgroups.insert_full(tied);
        let tied = self.subgroups[subgroup].clone();
        self.bytes += if is_new { size_of_val(&*tied) } else { 0 };
        // A branch with ties keeps its deductions alive in its first block, so the address is unique.
        let key = (Rc::as_ptr(deductions), decided, subgroup);
        if let Some(target) = self.continuations.get(&key) {
            return target.clone();
        }
        let decided = &key.1;
        let target = if let Some(turns) = tie_break.next_block(&tied, deductions, decided) {
            let block = Rc::new(Block {
                domains: deductions.domains.clone(),
                sites: turns.iter().filter_map(|&turn| tie_break.questions[turn].site()).collect(),
                decided: decided.clone(),
                work: 1 + tied.len() / 8,
            });
            let stage = self.plan.stages.len();
            self.plan
                .stages
                .extend((0..block.sites.len()).map(|at| Stage::Block(block.clone(), at)));
            self.blocks.insert(
                stage,
                TiedBlock { deductions: deductions.clone(), turns: turns.into(), tied },
            );
            Arrival { stage, header: vec![0] }
        } else {
            let router = Router { problem: self.plan.problem, deductions, decided };
            let in_order = tie_break.questions.iter().filter_map(|question| question.site());
            let route = if tie_break.is_site_by_site {
                router.site_by_site(in_order)
            } else {
                router.choose(self.strategy)
            };
            self.plan.add_route(route.steps, decided)
        };
        self.bytes += 200 + decided.len() / 4;
        self.continuations.insert(key, target.clone());
        target
    }
}
