//! Unfolds the plan as the diagram asks for it: forks first, then blocks while some symmetry still
//! fixes all that is decided, and a route at the end of each branch.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::deductions::Deductions;
use super::forks::{Choice, ForkChooser};
use super::route::RouteChooser;
use super::{Goal, Strategy};
use crate::plan::{
    Arrival, Block, Branch, CanonicalOrder, Fork, Plan, Planner, Question, Stage, StageId,
};
use crate::problem::SiteProblem;
use crate::{Budget, Result};

/// Members of the group in rising order, so the identity is first.
type Subgroup = Rc<[u32]>;

pub struct OrderPlanner<'a> {
    pub(super) plan: Plan<'a>,
    pub(super) goal: Goal<'a>,
    strategy: Strategy,
    pub(super) budget: &'a Budget,
    forks: FxHashMap<StageId, Rc<OpenFork>>,
    /// By the block's first stage.
    pub(super) blocks: FxHashMap<StageId, BlockState>,
    subgroups: IndexSet<Subgroup, FxBuildHasher>,
    /// Where a branch goes on, given its decided sites and the number of its stabiliser.
    continuations: FxHashMap<(*const Deductions, FixedBitSet, usize), Arrival>,
    /// The starts of blocks that have been met: the start before, and one more answer.
    forms: Vec<(u32, u32)>,
    bytes: usize,
}

/// What the forks on the way to a stage have settled.
struct BranchState {
    deductions: Deductions,
    /// The product of their numbers of answers.
    branches: usize,
    asked: Vec<Question>,
    stabiliser: Subgroup,
}

/// What the planner needs to follow an answer of a fork later.
struct OpenFork {
    before: BranchState,
    question: Question,
    answers: usize,
    block: Option<OpenBlock>,
}

/// A block of questions, of which the first few are answered.
#[derive(Clone)]
struct OpenBlock {
    depths: Vec<usize>,
    answers: Vec<u32>,
}

/// The same for a block: its questions, and the stabiliser on arriving there.
#[derive(Clone)]
pub(super) struct BlockState {
    pub(super) deductions: Rc<Deductions>,
    depths: Rc<[usize]>,
    stabiliser: Subgroup,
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
            if let Goal::Classes(canonical) = self.goal { canonical.action.order() } else { 1 };
        let stabiliser = (0..order as u32).collect();
        self.open(BranchState { deductions, branches: 1, asked: Vec::new(), stabiliser }).map(Some)
    }

    fn follow_fork(&mut self, fork: StageId, answer: u32) -> Result<Option<Branch>> {
        let OpenFork { before, question, answers, block } = &*self.forks[&fork].clone();
        let (mut block, mut stabiliser) = (block.clone(), before.stabiliser.clone());
        if let (Goal::Classes(canonical), Some(block)) = (self.goal, &mut block) {
            block.answers.push(answer);
            let Some(still) = canonical.stabiliser(&stabiliser, &block.depths, &block.answers)
            else {
                return Ok(None);
            };
            stabiliser = still.into();
        }
        let learnt = before.deductions.learn(self.plan.problem, *question, answer, self.budget)?;
        let Some(deductions) = learnt else { return Ok(None) };
        let asked = [&before.asked[..], &[*question]].concat();
        let settled = BranchState {
            deductions,
            branches: before.branches.saturating_mul(*answers),
            asked,
            stabiliser,
        };
        match (self.goal, block) {
            (Goal::Classes(canonical), Some(block)) if block.answers.len() < block.depths.len() => {
                let question = canonical.questions[block.depths[block.answers.len()]];
                Ok(Some(self.add_fork(settled, question, Some(block))))
            }
            _ => self.open(settled).map(Some),
        }
    }

    fn follow_block(&mut self, stage: StageId, form: u32, value: u32) -> Option<Arrival> {
        let (Goal::Classes(canonical), Stage::Block(block, at)) =
            (self.goal, self.plan.stage(stage))
        else {
            return None;
        };
        let BlockState { deductions, depths, stabiliser } = self.blocks[&(stage - at)].clone();
        let mut answers = vec![value; at + 1];
        let mut earlier = form;
        for answer in answers[..*at].iter_mut().rev() {
            (earlier, *answer) = self.forms[earlier as usize];
        }
        let stabiliser = canonical.stabiliser(&stabiliser, &depths, &answers)?;
        if answers.len() < block.sites.len() {
            self.forms.push((form, value));
            return Some(Arrival { stage: stage + 1, header: vec![self.forms.len() as u32 - 1] });
        }
        let mut decided = block.decided.clone();
        decided.extend(block.sites.iter().copied());
        Some(self.continuation(canonical, &deductions, decided, stabiliser.into()))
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

    fn open(&mut self, settled: BranchState) -> Result<Branch> {
        let BranchState { deductions, stabiliser, asked, .. } = &settled;
        let (problem, domains) = (self.plan.problem, deductions.domains.clone());
        if let Goal::Classes(canonical) = self.goal
            && (canonical.is_site_by_site
                || canonical.next_block(stabiliser, deductions, &domains.known).is_some())
        {
            let prefix = &canonical.questions[..canonical.prefix];
            if let Some(depth) = prefix.iter().position(|question| !asked.contains(question)) {
                let block =
                    OpenBlock { depths: canonical.block(stabiliser, depth), answers: Vec::new() };
                return Ok(self.add_fork(settled, prefix[depth], Some(block)));
            }
            self.bytes += deductions.bytes();
            let deductions = Rc::new(settled.deductions);
            let target = self.continuation(
                canonical,
                &deductions,
                domains.known.clone(),
                settled.stabiliser,
            );
            return Ok(Branch { domains, target });
        }
        let router = RouteChooser { problem, deductions, decided: &domains.known };
        let chooser = ForkChooser { problem, strategy: self.strategy, budget: self.budget };
        let route = match self.goal {
            Goal::Lex => router.site_by_site(0..problem.sites.len()),
            _ => match chooser.choose(deductions, settled.branches)? {
                Choice::Route(route) => route,
                Choice::Fork(question) => {
                    return Ok(self.add_fork(
                        BranchState { stabiliser: [0].into(), ..settled },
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
        before: BranchState,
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

    /// Where a branch goes on once these sites are decided: at its next block, or else on its route.
    pub(super) fn continuation(
        &mut self,
        canonical: &CanonicalOrder,
        deductions: &Rc<Deductions>,
        decided: FixedBitSet,
        stabiliser: Subgroup,
    ) -> Arrival {
        let (subgroup, is_new) = self.subgroups.insert_full(stabiliser);
        let stabiliser = self.subgroups[subgroup].clone();
        self.bytes += if is_new { size_of_val(&*stabiliser) } else { 0 };
        // A branch with blocks keeps its deductions alive in its first block, so the address is unique.
        let key = (Rc::as_ptr(deductions), decided, subgroup);
        if let Some(target) = self.continuations.get(&key) {
            return target.clone();
        }
        let decided = &key.1;
        let target = if let Some(depths) = canonical.next_block(&stabiliser, deductions, decided) {
            let block = Rc::new(Block {
                domains: deductions.domains.clone(),
                sites: depths
                    .iter()
                    .filter_map(|&depth| canonical.questions[depth].site())
                    .collect(),
                decided: decided.clone(),
                work: 1 + stabiliser.len() / 8,
            });
            let stage = self.plan.stages.len();
            self.plan
                .stages
                .extend((0..block.sites.len()).map(|at| Stage::Block(block.clone(), at)));
            self.blocks.insert(
                stage,
                BlockState { deductions: deductions.clone(), depths: depths.into(), stabiliser },
            );
            Arrival { stage, header: vec![0] }
        } else {
            let router = RouteChooser { problem: self.plan.problem, deductions, decided };
            let in_order = canonical.questions.iter().filter_map(|question| question.site());
            let route = if canonical.is_site_by_site {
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
