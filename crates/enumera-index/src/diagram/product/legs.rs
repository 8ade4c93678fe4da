//! The steps of a product's route, and the free sites of its pools, which are one more automaton.

use std::rc::Rc;

use super::table::StepTable;
use crate::diagram::level::Level;
use crate::diagram::rules::Choices;
use crate::plan::{Decision, Plan, RouteStep, Stage, StageId};
use crate::{Budget, Result};

const HEADERS_PER_CHECK: usize = 1 << 10;

/// One step of the route.
pub(super) struct Leg {
    pub stage: StageId,
    pub here: Rc<RouteStep>,
    pub decision: Decision,
    /// The numbers of the labels that no automaton has ruled out.
    pub open: Vec<usize>,
}

/// The distinct headers of one level.
pub(super) struct Headers(Level<()>);

impl Leg {
    /// `None` if the plan forks, or asks for "one more".
    pub fn all_from(plan: &Plan, mut stage: StageId) -> Option<Vec<Self>> {
        let mut legs = Vec::new();
        while let whole @ Stage::Route(here) = plan.stage(stage) {
            let decision = whole.decision(plan.problem);
            if matches!(decision, Decision::OneMore(_)) {
                return None;
            }
            let open =
                (0..Choices::new(plan, here, plan.deferred.as_deref()).labels.len()).collect();
            legs.push(Leg { stage, here: here.clone(), decision, open });
            stage = here.next;
        }
        matches!(plan.stage(stage), Stage::End).then_some(legs)
    }

    pub fn choices<'a>(&'a self, plan: &'a Plan) -> Choices<'a> {
        Choices::new(plan, &self.here, plan.deferred.as_deref())
    }
}

impl Headers {
    pub fn only(header: &[u32]) -> Self {
        let mut level = Level::default();
        level.insert(header, || ());
        Self(level)
    }

    /// Moves on those that are `used`. Also gives the free sites of a pool step's pool in each.
    pub fn step(
        &mut self,
        used: impl Iterator<Item = u32>,
        choices: &Choices,
        open: &[usize],
        budget: &Budget,
    ) -> Result<(StepTable, Vec<Option<u32>>)> {
        let level = std::mem::take(&mut self.0);
        let mut table = StepTable::new(level.len(), choices.labels.len());
        let (mut rooms, mut is_done) = (vec![None; table.sources], vec![false; table.sources]);
        let mut next = Vec::new();
        for source in used.map(|source| source as usize) {
            if std::mem::replace(&mut is_done[source], true) {
                continue;
            }
            if source % HEADERS_PER_CHECK == 0 {
                budget.check(table.bytes() + self.bytes())?;
            }
            let free = level.state(source - 1);
            rooms[source] = choices.room(free);
            for &nth in open.iter().filter(|nth| choices.within(free).contains(nth)) {
                next.clear();
                choices.write_header(free, choices.labels[nth], &mut next);
                table.set(nth, source, 1 + self.0.insert(&next, || ()));
            }
        }
        Ok((table, rooms))
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}
