//! The labels of a route step, and what each does to the plan's own part of a state.

use super::residual::Change;
use crate::plan::{DEFERRED, DeferredPieces, Plan, PlanStep, RouteStep};

pub struct Choices<'a> {
    here: &'a RouteStep,
    pub change: Change<'a>,
    /// In rising order.
    pub labels: Vec<u32>,
    /// One more than the largest label that the rules see.
    pub size: usize,
    /// Where the step's cell may be deferred: which pieces are early, and the cell's pool.
    pub deferred: Option<(&'a DeferredPieces, usize)>,
}

impl<'a> Choices<'a> {
    pub fn new(plan: &Plan, here: &'a RouteStep, deferred: Option<&'a DeferredPieces>) -> Self {
        match &here.step {
            PlanStep::Pool(pool) => {
                let (labels, size) = ((0..=pool.most).collect(), pool.most as usize + 1);
                Self { here, change: Change::Pool(pool), labels, size, deferred: None }
            }
            &PlanStep::Site { site, ref values } => {
                let deferred = deferred.filter(|deferred| deferred.sites.contains(site));
                let deferred = deferred.and_then(|deferred| {
                    Some((deferred, here.pools.iter().position(|pool| pool.contains(site))?))
                });
                let labels = values.iter().copied().chain(deferred.map(|_| DEFERRED)).collect();
                let size = plan.problem.sites[site].size;
                Self { here, change: Change::Site(site), labels, size, deferred }
            }
        }
    }

    pub fn pools(&self) -> usize {
        self.here.pools.len()
    }

    /// The free sites of a pool step's pool.
    #[inline]
    pub fn room(&self, free: &[u32]) -> Option<u32> {
        matches!(self.change, Change::Pool(_)).then(|| free[self.here.own_pool])
    }

    /// Which of the labels the pools allow.
    #[inline]
    pub fn within(&self, free: &[u32]) -> std::ops::Range<usize> {
        let Change::Pool(pool) = self.change else { return 0..self.labels.len() };
        let room = free[self.here.own_pool] as usize;
        (if pool.fills { room } else { 0 })..self.labels.len().min(room + 1)
    }

    /// Whether a state takes this label, given whether its rules need the cell's exact value.
    #[inline]
    pub fn suits(&self, label: u32, needs_exact_value: bool) -> bool {
        match (self.deferred, self.change) {
            (Some(_), _) if label == DEFERRED => !needs_exact_value,
            (Some((deferred, _)), Change::Site(site)) => {
                needs_exact_value || deferred.early[site].contains(label as usize)
            }
            _ => true,
        }
    }

    /// Appends the free sites of the next stage's pools.
    #[inline]
    pub fn write_header(&self, free: &[u32], label: u32, state: &mut Vec<u32>) {
        let start = state.len();
        state.extend_from_slice(free);
        if let Change::Pool(_) = self.change {
            self.here.take(&mut state[start..], label);
            state.truncate(start + self.here.next_pools);
        } else if let Some((_, pool)) = self.deferred.filter(|_| label != DEFERRED) {
            state[start + pool] -= 1;
        }
    }
}

/// The label as the rules see it: until the pool steps come, a deferred cell is vacant.
#[inline]
pub fn seen(label: u32) -> u32 {
    if label == DEFERRED { 0 } else { label }
}
