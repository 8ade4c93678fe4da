//! Expands the stages of a plan in order, each once all its states have arrived.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::blame;
use super::collector::Collector;
use super::level::Level;
use super::residual::Change;
use super::transition::Transitions;
use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::plan::{
    Arrival, Block, Branch, Decision, END, Fork, PlanStep, Planner, RouteStep, Stage, StageId,
};
use crate::problem::formula::Int;
use crate::problem::{Origin, SiteProblem};

const EDGES_PER_CHECK: usize = 256;

pub(super) struct Builder<'a, C: Collector> {
    planner: &'a mut dyn Planner,
    problem: &'a SiteProblem,
    budget: &'a Budget,
    pub collector: C,
    rules: Transitions<'a>,
    levels: Vec<Level<C::Mark>>,
    waiting: BTreeSet<((u8, usize), StageId)>,
    level_bytes: usize,
    unchecked_edges: usize,
    most_stages: usize,
    /// The successor being put together.
    state: Vec<u32>,
}

pub(super) fn build<C: Collector>(
    problem: &SiteProblem,
    planner: &mut dyn Planner,
    collector: C,
    definition: &Definition,
    budget: &Budget,
) -> Result<C> {
    let mut builder = Builder::new(problem, planner, collector, budget)?;
    while builder.advance(Some(definition))?.is_some() {}
    Ok(builder.collector)
}

impl<'a, C: Collector> Builder<'a, C> {
    pub fn new(
        problem: &'a SiteProblem,
        planner: &'a mut dyn Planner,
        collector: C,
        budget: &'a Budget,
    ) -> Result<Self> {
        let (levels, waiting, state) = Default::default();
        let queries = problem.rules.iter().filter(|rule| matches!(rule.origin, Origin::Query(_)));
        let rules = Transitions::new(problem, collector.strides(queries.count()));
        let mut builder = Builder {
            planner,
            problem,
            budget,
            collector,
            rules,
            levels,
            waiting,
            level_bytes: 0,
            unchecked_edges: 0,
            most_stages: 0,
            state,
        };
        if let Some(root) = builder.planner.root()?
            && builder.start(&root)
        {
            builder.arrive(root.target.stage, C::root);
        }
        Ok(builder)
    }

    /// Expands the next stage, if there is one, and says about how many were left. With a
    /// `definition`, a limit is blamed on one of its rules.
    pub fn advance(&mut self, definition: Option<&Definition>) -> Result<Option<usize>> {
        let Some((_, id)) = self.waiting.pop_first() else { return Ok(None) };
        let stage = self.planner.plan().stage(id).clone();
        let remaining = stage.remaining(self.problem);
        self.most_stages = self.most_stages.max(remaining);
        self.budget.set_steps(self.most_stages - remaining, self.most_stages);
        let mut level = std::mem::take(&mut self.levels[id]);
        self.expand(id, &stage, &mut level).map_err(|error| match definition {
            Some(it) => blame::explain(error, &stage, &level, &self.rules, self.planner, it),
            None => error,
        })?;
        self.retire(level, &stage);
        Ok(Some(remaining))
    }

    fn expand(&mut self, id: StageId, stage: &Stage, level: &mut Level<C::Mark>) -> Result<()> {
        let decision = stage.decision(self.problem);
        self.collector.stage(id, decision.clone());
        match (stage, decision) {
            (Stage::Fork(fork), _) => self.expand_fork(id, fork, level),
            (Stage::Block(block, at), _) => self.expand_block(id, block, *at, level),
            (Stage::Route(here), Decision::OneMore(site)) => {
                self.expand_chain(id, here, site, level)
            }
            (Stage::Route(here), _) => self.expand_route_step(here, level),
            (Stage::End, _) => self.finish(level),
        }?;
        self.check(EDGES_PER_CHECK)
    }

    /// Along a route, a level's memory serves the stage after next, which spares growing it again.
    fn retire(&mut self, level: Level<C::Mark>, stage: &Stage) {
        if let Stage::Route(here) = stage
            && let Stage::Route(next) = self.planner.plan().stage(here.next)
            && let Some(between) = self.levels.get(here.next)
            && level.room() / 4 < between.len()
            && self.waiting.len() == 1
            && let Some(heir) = self.levels.get_mut(next.next).filter(|heir| heir.bytes() == 0)
        {
            *heir = level.cleared();
        } else {
            self.level_bytes -= level.bytes();
        }
    }

    fn expand_fork(&mut self, id: StageId, fork: &Fork, level: &mut Level<C::Mark>) -> Result<()> {
        self.collector.node(std::mem::take(&mut level.marks[0]), None);
        for &answer in &fork.answers {
            if let Some(branch) = self.planner.follow_fork(id, answer)?
                && self.start(&branch)
            {
                self.connect(answer, 0, branch.target.stage);
            }
            self.budget.note_planning(self.problem.bytes());
            self.check(EDGES_PER_CHECK)?;
        }
        Ok(())
    }

    fn expand_block(
        &mut self,
        id: StageId,
        block: &Block,
        at: usize,
        level: &mut Level<C::Mark>,
    ) -> Result<()> {
        let site = block.sites[at];
        let mut decided = block.decided.clone();
        decided.extend(block.sites[..=at].iter().copied());
        self.rules.residuals.undecided.set_sites(&block.domains.values, &decided);
        self.rules.begin(self.problem.sites[site].size);
        let mut targets = FxHashMap::<(u32, u32), Option<Arrival>>::default();
        for number in 0..level.len() {
            let state = level.state(number);
            let (form, bundle) =
                (state[1], self.rules.load(Change::Site(site), state[0], &state[2..]));
            self.collector.node(std::mem::take(&mut level.marks[number]), None);
            for &value in block.domains.values[site].iter() {
                if !self.rules.decide(Change::Site(site), value) {
                    continue;
                }
                let target = targets.entry((form, value));
                if let Some(target) =
                    target.or_insert_with(|| self.planner.follow_block(id, form, value))
                {
                    self.begin_state(bundle, &target.header);
                    self.rules.write(&mut self.state);
                    self.connect(value, self.rules.shift(), target.stage);
                }
            }
            let _targets = self.budget.hold(targets.capacity() * 80);
            self.check(block.domains.values[site].len() * block.work)?;
        }
        Ok(())
    }

    fn expand_route_step(&mut self, here: &RouteStep, level: &mut Level<C::Mark>) -> Result<()> {
        self.rules.residuals.undecided.set_route(self.planner.plan(), here.next);
        let change = match &here.step {
            PlanStep::Site { site, .. } => Change::Site(*site),
            PlanStep::Pool(pool) => Change::Pool(pool),
        };
        self.rules.begin(match &here.step {
            PlanStep::Site { site, .. } => self.problem.sites[*site].size,
            step => step.choices(),
        });
        for number in 0..level.len() {
            let mark = std::mem::take(&mut level.marks[number]);
            let state = level.state(number);
            let (free, residuals) = state[1..].split_at(here.pools.len());
            let bundle = self.rules.load(change, state[0], residuals);
            match &here.step {
                PlanStep::Site { values, .. } => {
                    self.collector.node(mark, None);
                    for &value in values.iter() {
                        if self.rules.decide(change, value) {
                            self.begin_state(bundle, free);
                            self.rules.write(&mut self.state);
                            self.connect(value, self.rules.shift(), here.next);
                        }
                    }
                }
                PlanStep::Pool(pool) => {
                    let room = free[here.own_pool];
                    self.collector.node(mark, Some(room));
                    for placed in if pool.fills { room } else { 0 }..=room.min(pool.most) {
                        if self.rules.decide(change, placed) {
                            self.begin_state(bundle, free);
                            here.take(&mut self.state[1..], placed);
                            self.state.truncate(1 + here.next_pools);
                            self.rules.write(&mut self.state);
                            self.connect(placed, self.rules.shift(), here.next);
                        }
                    }
                }
            }
            self.check(here.step.choices())?;
        }
        Ok(())
    }

    /// "One more" leads to a state of the same stage, so the stage must find all its states, and
    /// their order, before it hands any on.
    fn expand_chain(
        &mut self,
        id: StageId,
        here: &RouteStep,
        site: usize,
        level: &mut Level<C::Mark>,
    ) -> Result<()> {
        let (change, header) = (Change::Site(site), 1..1 + here.pools.len());
        self.rules.residuals.undecided.set_route(self.planner.plan(), id);
        self.rules.begin(2);
        let mut more = Vec::new();
        while more.len() < level.len() {
            let state = level.state(more.len());
            let bundle = self.rules.load(change, state[0], &state[header.end..]);
            self.begin_state(bundle, &state[header.clone()]);
            let before = level.bytes();
            more.push(self.rules.decide(change, 1).then(|| {
                self.rules.write(&mut self.state);
                (level.insert(&self.state, || self.collector.mark()), self.rules.shift())
            }));
            self.level_bytes += level.bytes() - before;
            self.check(1)?;
        }
        let mut awaited = vec![0u32; level.len()];
        more.iter().flatten().for_each(|&(next, _)| awaited[next] += 1);
        let mut ready: Vec<_> = (0..level.len()).filter(|&number| awaited[number] == 0).collect();

        self.rules.residuals.undecided.set_route(self.planner.plan(), here.next);
        self.rules.begin(1);
        while let Some(number) = ready.pop() {
            self.collector.node(std::mem::take(&mut level.marks[number]), None);
            let state = level.state(number);
            let bundle = self.rules.load(change, state[0], &state[header.end..]);
            if self.rules.decide(change, 0) {
                self.begin_state(bundle, &state[header.clone()]);
                self.rules.write(&mut self.state);
                self.connect(0, self.rules.shift(), here.next);
            }
            if let Some((next, shift)) = more[number] {
                self.collector.edge(1, shift, &mut level.marks[next]);
                awaited[next] -= 1;
                ready.extend((awaited[next] == 0).then_some(next));
            }
            self.check(2)?;
        }
        Ok(())
    }

    fn finish(&mut self, level: &mut Level<C::Mark>) -> Result<()> {
        self.rules.residuals.undecided.set_route(self.planner.plan(), END);
        self.rules.begin(0);
        for number in 0..level.len() {
            self.collector.node(std::mem::take(&mut level.marks[number]), None);
            let state = level.state(number);
            if let Some(answers) = self.rules.finish(state[0], &state[1..]) {
                self.collector.accept(answers);
            }
            self.check(1)?;
        }
        Ok(())
    }

    /// Puts together the first state of a branch. False if it breaks a rule.
    fn start(&mut self, branch: &Branch) -> bool {
        self.state.clear();
        if let Stage::Fork(_) = self.planner.plan().stage(branch.target.stage) {
            return true;
        }
        let bundle = self.rules.start(&branch.domains);
        bundle.map(|bundle| self.begin_state(bundle, &branch.target.header)).is_some()
    }

    #[inline]
    fn begin_state(&mut self, bundle: u32, header: &[u32]) {
        self.state.clear();
        self.state.push(bundle);
        self.state.extend_from_slice(header);
    }

    #[inline]
    fn connect(&mut self, label: u32, shift: Int, stage: StageId) {
        let number = self.arrive(stage, C::mark);
        self.collector.edge(label, shift, &mut self.levels[stage].marks[number]);
    }

    #[inline]
    fn arrive(&mut self, stage: StageId, mark: impl FnOnce(&mut C) -> C::Mark) -> usize {
        if self.levels.len() <= stage {
            self.levels.resize_with(stage + 1, Level::default);
        }
        let level = &mut self.levels[stage];
        if level.len() == 0 {
            self.waiting.insert((self.planner.plan().stage(stage).progress(), stage));
        }
        let before = level.bytes();
        let number = level.insert(&self.state, || mark(&mut self.collector));
        self.level_bytes += level.bytes() - before;
        number
    }

    #[inline]
    fn check(&mut self, edges: usize) -> Result<()> {
        self.unchecked_edges += edges * self.collector.work();
        if self.unchecked_edges < EDGES_PER_CHECK {
            return Ok(());
        }
        self.unchecked_edges = 0;
        let fixed = self.problem.bytes() + self.levels.capacity() * size_of::<Level<C::Mark>>();
        self.budget.check(
            fixed
                + self.level_bytes
                + self.planner.bytes()
                + self.rules.bytes()
                + self.collector.bytes(),
        )
    }
}
