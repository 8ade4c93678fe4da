//! What is left of a [`FrontierRule`] after a decision.

mod assembly;
mod change;
mod connectivity;
mod listing;
mod tiling;

use crate::problem::{FrontierRule, FrontierState, SiteProblem};
use assembly::AssemblyTransition;
pub use change::{FrontierGain, SiteChange};
use connectivity::ConnectivityTransition;
use listing::ListingTransition;
use tiling::TilingTransition;

/// The machines of a problem, each made ready for one change when it is first needed.
#[derive(Default)]
pub(super) struct FrontierRules {
    steps: Vec<Option<Transition>>,
    /// Whether the change reads each machine.
    is_read: Vec<Option<bool>>,
    /// That of the last [`FrontierGain`] which left something.
    pub memory: Vec<u16>,
}

enum Transition {
    Tiling(TilingTransition),
    Assembly(AssemblyTransition),
    Listing(ListingTransition),
    Connectivity(ConnectivityTransition),
}

impl FrontierRules {
    /// Call when the change or the undecided is a new one.
    pub fn forget(&mut self) {
        self.steps.clear();
        self.is_read.clear();
    }

    /// `site` is that of the change.
    pub fn reads(&mut self, problem: &SiteProblem, state: &FrontierState, site: usize) -> bool {
        let number = state.frontier as usize;
        self.is_read.resize(problem.frontier_rules.len(), None);
        *self.is_read[number].get_or_insert_with(|| problem.frontier_rules[number].reads(site))
    }

    pub fn step(
        &mut self,
        problem: &SiteProblem,
        state: &FrontierState,
        change: SiteChange,
        label: u32,
    ) -> FrontierGain {
        let number = state.frontier as usize;
        self.steps.resize_with(problem.frontier_rules.len(), || None);
        let step =
            self.steps[number].get_or_insert_with(|| match &*problem.frontier_rules[number] {
                FrontierRule::Tiling(tiling) => {
                    Transition::Tiling(TilingTransition::new(tiling, change))
                }
                FrontierRule::Assembly(it) => {
                    Transition::Assembly(AssemblyTransition::new(it, change))
                }
                FrontierRule::Listing(listing) => {
                    Transition::Listing(ListingTransition::new(listing, change))
                }
                FrontierRule::Connectivity(connectivity) => {
                    Transition::Connectivity(ConnectivityTransition::new(connectivity, change))
                }
            });
        let (before, after) = (&*state.memory, &mut self.memory);
        after.clear();
        match step {
            Transition::Tiling(step) => step.take(before, label, after),
            Transition::Assembly(step) => step.take(before, label, after),
            Transition::Listing(step) => step.take(before, label, after),
            Transition::Connectivity(step) => step.take(before, label, after),
        }
    }
}
