//! The states that wait at one stage, in either form.

use super::packed::Packed;
use crate::diagram::level::Level;

/// Where branches meet, both forms may have a copy of one state. Their successors merge.
pub(super) struct WaitingStates<M> {
    pub plain: Level<M>,
    pub packed: Option<Box<Packed<M>>>,
}

impl<M> Default for WaitingStates<M> {
    fn default() -> Self {
        Self { plain: Level::default(), packed: None }
    }
}

impl<M> WaitingStates<M> {
    pub fn len(&self) -> usize {
        self.plain.len() + self.packed.as_ref().map_or(0, |packed| packed.len())
    }

    pub fn bytes(&self) -> usize {
        self.plain.bytes() + self.packed.as_ref().map_or(0, |packed| packed.bytes())
    }

    pub fn unpack(&mut self) {
        if let Some(packed) = self.packed.take() {
            packed.unpack_into(&mut self.plain);
        }
    }

    /// About this many states of each form.
    pub fn sample(&self, size: usize) -> Vec<Vec<u32>> {
        let numbers = (0..self.plain.len()).step_by(self.plain.len() / size + 1);
        let plain = numbers.map(|number| self.plain.state(number).to_vec());
        plain.chain(self.packed.iter().flat_map(|packed| packed.sample(size))).collect()
    }
}
