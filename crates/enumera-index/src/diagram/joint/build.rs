//! Expands the stages of a plan in order, each once all its states have arrived.
//!
//! A state is a few words: its bundle of untouched rules, a *header* that is the plan's own (mostly
//! the free sites of each pool), and its residuals. A stage's states are dropped once it is expanded.

use std::collections::BTreeSet;

use super::front::WaitingStates;
use super::growth::Growth;
use super::packed::{MOST_LABELS, Packed, PackedExpansion, SpareBuffers};
use crate::diagram::blame::blame;
use crate::diagram::collector::Collector;
use crate::diagram::level::Level;
use crate::diagram::pace::{OUTCOME, PLAIN_EDGE, Pace, STAGES_IN_SIGHT};
use crate::diagram::rules::{Choices, Transitions};
use crate::diagram::runner::{Runner, Standing, Status};
use crate::plan::{Branch, Decision, Planner, RouteStep, Stage, StageId};
use crate::problem::{Int, SiteProblem};
use crate::{Budget, Definition, Result};

pub(super) const EDGES_PER_CHECK: usize = 256;

/// Follows one plan, and holds the states that wait at each of its stages.
pub struct Builder<'a, C: Collector> {
    pub planner: Box<dyn Planner + 'a>,
    pub problem: &'a SiteProblem,
    pub budget: &'a Budget,
    pub collector: C,
    pub rules: Transitions<'a>,
    pace: Pace,
    fronts: Vec<WaitingStates<C::Mark>>,
    waiting: BTreeSet<((u8, usize), StageId)>,
    spares: SpareBuffers<C::Mark>,
    pub level_bytes: usize,
    growth: Growth,
    sizes: Vec<usize>,
    unchecked_edges: usize,
    most_stages: usize,
    /// The work so far, but for that on rules, and all the work for each state of the last stage.
    pub effort: u64,
    effort_a_state: u64,
    /// The successor being put together.
    pub state: Vec<u32>,
}

impl<'a, C: Collector> Builder<'a, C> {
    pub fn new(
        problem: &'a SiteProblem,
        planner: Box<dyn Planner + 'a>,
        collector: C,
        pace: Pace,
        budget: &'a Budget,
    ) -> Result<Self> {
        let (fronts, waiting, spares, state) = Default::default();
        let rules = Transitions::new(problem, collector.strides());
        let mut builder = Builder {
            planner,
            problem,
            budget,
            collector,
            rules,
            pace,
            fronts,
            waiting,
            spares,
            level_bytes: 0,
            growth: Growth::default(),
            sizes: Vec::new(),
            unchecked_edges: 0,
            most_stages: 0,
            effort: 0,
            effort_a_state: 0,
            state,
        };
        if let Some(root) = builder.planner.root()?
            && builder.start(&root)
        {
            builder.arrive(root.target.stage, C::root);
        }
        Ok(builder)
    }

    pub fn into_result(self) -> (C, Box<dyn Planner + 'a>) {
        (self.collector, self.planner)
    }

    /// Planning a branch takes longer the larger the problem is.
    pub fn effort_a_branch(&self) -> u64 {
        self.problem.bytes() as u64 / 16
    }

    fn remaining(&self) -> usize {
        let next = self.waiting.first().map(|next| self.planner.plan().stage(next.1));
        next.map_or(0, |stage| stage.remaining(self.problem))
    }

    fn expand(
        &mut self,
        id: StageId,
        stage: &Stage,
        front: &mut WaitingStates<C::Mark>,
    ) -> Result<()> {
        let progress = 1000 - 1000 * stage.remaining(self.problem) / self.most_stages.max(1);
        let bytes = self.bytes();
        if C::IS_SUM
            && self.waiting.is_empty()
            && let Some(bytes) =
                self.growth.foresee(front.len(), bytes, progress, self.budget.limit())
        {
            let advice = " in a forecast, since the states keep multiplying";
            self.budget.check(bytes).map_err(|error| error.continued_if_out_of_memory(advice))?;
        }
        if !self.planner.plan().alike.is_empty() && front.len() >= self.pace.fewest_states / 16 {
            self.rename(id, &mut front.plain)?;
        }
        let decision = stage.decision(self.problem);
        self.collector.stage(id, decision.clone());
        match (stage, decision) {
            (Stage::Fork(fork), _) => self.expand_fork(id, fork, &mut front.plain),
            (Stage::Block(block, at), _) => self.expand_block(id, block, *at, &mut front.plain),
            (Stage::Route(here), Decision::OneMore(site)) => {
                self.unpack(front);
                self.expand_chain(id, here, site, &mut front.plain)
            }
            (Stage::Route(here), _) => self.expand_route(here, front),
            (Stage::End, _) => {
                self.unpack(front);
                self.finish(&mut front.plain)
            }
        }?;
        self.check(EDGES_PER_CHECK)
    }

    fn unpack(&mut self, front: &mut WaitingStates<C::Mark>) {
        self.level_bytes -= front.bytes();
        front.unpack();
        self.level_bytes += front.bytes();
    }

    fn expand_route(&mut self, here: &RouteStep, front: &mut WaitingStates<C::Mark>) -> Result<()> {
        let deferred = self.planner.plan().deferred.clone();
        let choices = Choices::new(self.planner.plan(), here, deferred.as_deref());
        self.rules.begin_before(self.planner.plan(), here.next, choices.size);
        // States that are renamed must be spelled out anyway.
        let can_pack = choices.labels.len() <= MOST_LABELS && self.planner.plan().alike.is_empty();
        if front.len() < self.pace.fewest_states || !can_pack {
            self.unpack(front);
            self.spares = SpareBuffers::default();
            return self.expand_route_step(&choices, here.next, &mut front.plain);
        }
        self.expand_packed(&choices, here.next, front)?;
        if front.plain.len() > 0 {
            self.level_bytes -= front.bytes();
            let level = &mut std::mem::take::<Level<_>>(&mut front.plain);
            let packed = Packed::new(level, 1 + choices.pools(), self.pace.most_flags);
            front.packed = Some(Box::new(packed));
            self.level_bytes += front.bytes();
            self.expand_packed(&choices, here.next, front)?;
        }
        Ok(())
    }

    fn expand_packed(
        &mut self,
        choices: &Choices,
        next: StageId,
        front: &mut WaitingStates<C::Mark>,
    ) -> Result<()> {
        let Some(from) = front.packed.as_deref_mut() else { return Ok(()) };
        let mut to = self.front(next).packed.take();
        self.level_bytes -= from.bytes() + to.as_ref().map_or(0, |to| to.bytes());
        let (pace, budget, other_bytes) = (self.pace, self.budget, self.frame_bytes());
        let Self { rules, collector, spares, .. } = self;
        self.effort +=
            PackedExpansion { rules, choices, collector, spares, pace, budget, other_bytes }
                .run(from, &mut to)? as u64;
        to = to.filter(|to| to.len() > 0);
        self.level_bytes += from.bytes() + to.as_ref().map_or(0, |to| to.bytes());
        if to.is_some() {
            self.waiting.insert((self.planner.plan().stage(next).progress(), next));
        }
        self.fronts[next].packed = to;
        Ok(())
    }

    /// Puts together the first state of a branch. False if it breaks a rule.
    pub fn start(&mut self, branch: &Branch) -> bool {
        self.state.clear();
        if let Stage::Fork(_) = self.planner.plan().stage(branch.target.stage) {
            return true;
        }
        let bundle = self.rules.start(&branch.domains);
        bundle.map(|bundle| self.begin_state(bundle, &branch.target.header)).is_some()
    }

    #[inline]
    pub fn begin_state(&mut self, bundle: u32, header: &[u32]) {
        self.state.clear();
        self.state.push(bundle);
        self.state.extend_from_slice(header);
    }

    #[inline]
    pub fn connect(&mut self, label: u32, shift: Int, stage: StageId) {
        let number = self.arrive(stage, C::mark);
        self.collector.edge(label, shift, &mut self.fronts[stage].plain.marks[number]);
    }

    #[inline]
    fn front(&mut self, stage: StageId) -> &mut WaitingStates<C::Mark> {
        if self.fronts.len() <= stage {
            self.fronts.resize_with(stage + 1, WaitingStates::default);
        }
        &mut self.fronts[stage]
    }

    #[inline]
    fn arrive(&mut self, stage: StageId, mark: impl FnOnce(&mut C) -> C::Mark) -> usize {
        if self.front(stage).plain.len() == 0 {
            self.waiting.insert((self.planner.plan().stage(stage).progress(), stage));
        }
        let level = &mut self.fronts[stage].plain;
        let before = level.bytes();
        let number = level.insert(&self.state, || mark(&mut self.collector));
        self.level_bytes += level.bytes() - before;
        number
    }

    fn frame_bytes(&self) -> usize {
        let fixed =
            self.problem.bytes() + self.fronts.capacity() * size_of::<WaitingStates<C::Mark>>();
        fixed + self.level_bytes + self.planner.bytes()
    }

    #[inline]
    pub fn check(&mut self, edges: usize) -> Result<()> {
        self.unchecked_edges += edges * self.collector.work();
        if self.unchecked_edges < EDGES_PER_CHECK {
            return Ok(());
        }
        self.effort += PLAIN_EDGE * std::mem::take(&mut self.unchecked_edges) as u64;
        self.budget.check(self.bytes())
    }
}

impl<C: Collector> Runner for Builder<'_, C> {
    fn advance(&mut self, definition: &Definition) -> Result<Status> {
        let Some((_, id)) = self.waiting.pop_first() else { return Ok(Status::Done) };
        let stage = self.planner.plan().stage(id).clone();
        let remaining = stage.remaining(self.problem);
        self.most_stages = self.most_stages.max(remaining);
        self.budget.set_steps(self.most_stages - remaining, self.most_stages);
        let mut front = std::mem::take(&mut self.fronts[id]);
        let (states, before) = (front.len() as u64, self.effort());
        self.sizes.push(front.len());
        self.expand(id, &stage, &mut front).map_err(|error| {
            let sample = |size| front.sample(size);
            blame(error, &stage, sample, &self.rules, &*self.planner, definition)
        })?;
        self.level_bytes -= front.bytes();
        front.packed.into_iter().for_each(|packed| self.spares.keep(*packed));
        if !matches!(stage, Stage::Fork(_)) {
            self.effort_a_state = (self.effort() - before) / states.max(256) + 1;
        }
        Ok(Status::Going)
    }

    fn effort(&self) -> u64 {
        self.effort + OUTCOME * self.rules.worked_out
    }

    fn outlook(&self) -> u64 {
        let ahead = self.waiting.iter().map(|&(_, id)| match self.planner.plan().stage(id) {
            Stage::Fork(fork) => fork.answers.len() as u64 * self.effort_a_branch(),
            stage => {
                let stages = stage.remaining(self.problem).min(STAGES_IN_SIGHT);
                (self.fronts[id].len() * stages) as u64 * self.effort_a_state
            }
        });
        self.effort() + ahead.sum::<u64>()
    }

    fn progress(&self) -> usize {
        1000 - 1000 * self.remaining() / self.most_stages.max(self.remaining()).max(1)
    }

    /// Its progress is that of its slowest branch.
    fn standing(&self) -> Standing {
        let is_at_a_fork = self.waiting.first().is_some_and(|next| next.0.0 == 0);
        if self.waiting.len() > 1 || is_at_a_fork { Standing::Understated } else { Standing::Even }
    }

    fn bytes(&self) -> usize {
        self.frame_bytes() + self.spares.bytes() + self.rules.bytes() + self.collector.bytes()
    }

    fn sizes(&self) -> &[usize] {
        &self.sizes
    }
}
