//! What is left of a [`Machine`] after a decision.

mod assembly;
mod listing;
mod network;
mod tiling;
mod turn;

use crate::problem::SiteProblem;
use crate::problem::machine::{Machine, MachineState};
use assembly::AssemblyStep;
use listing::ListingStep;
use network::NetworkStep;
use tiling::TilingStep;
pub(super) use turn::{MachineGain, SiteTurn};

/// The machines of a problem, each made ready for one change when it is first needed.
#[derive(Default)]
pub(super) struct Machines {
    steps: Vec<Option<MachineStep>>,
    /// Whether the change reads each machine.
    is_read: Vec<Option<bool>>,
    /// That of the last [`MachineGain`] which left something.
    pub memory: Vec<u16>,
}

enum MachineStep {
    Tiling(TilingStep),
    Assembly(AssemblyStep),
    Listing(ListingStep),
    Network(NetworkStep),
}

impl Machines {
    /// Call when the change or the undecided is a new one.
    pub fn forget(&mut self) {
        self.steps.clear();
        self.is_read.clear();
    }

    /// `site` is that of the change.
    pub fn reads(&mut self, problem: &SiteProblem, state: &MachineState, site: usize) -> bool {
        let number = state.machine as usize;
        self.is_read.resize(problem.machines.len(), None);
        *self.is_read[number].get_or_insert_with(|| problem.machines[number].reads(site))
    }

    pub fn step(
        &mut self,
        problem: &SiteProblem,
        state: &MachineState,
        turn: SiteTurn,
        label: u32,
    ) -> MachineGain {
        let number = state.machine as usize;
        self.steps.resize_with(problem.machines.len(), || None);
        let step = self.steps[number].get_or_insert_with(|| match &*problem.machines[number] {
            Machine::Tiling(tiling) => MachineStep::Tiling(TilingStep::new(tiling, turn)),
            Machine::Assembly(it) => MachineStep::Assembly(AssemblyStep::new(it, turn)),
            Machine::Listing(listing) => MachineStep::Listing(ListingStep::new(listing, turn)),
            Machine::Network(network) => MachineStep::Network(NetworkStep::new(network, turn)),
        });
        let (before, after) = (&*state.memory, &mut self.memory);
        after.clear();
        match step {
            MachineStep::Tiling(step) => step.take(before, label, after),
            MachineStep::Assembly(step) => step.take(before, label, after),
            MachineStep::Listing(step) => step.take(before, label, after),
            MachineStep::Network(step) => step.take(before, label, after),
        }
    }
}
