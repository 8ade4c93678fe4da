//! When the builder changes its way of working. Tests force each way on small problems.

#[derive(Clone, Copy)]
pub(crate) struct Packing {
    /// The fewest states that are worth packing, and the least work that is worth more threads.
    pub(super) fewest_states: usize,
    pub(super) for_threads: usize,
    pub(super) most_flags: usize,
    /// Whether all rivals start at once, and take the shortest turns.
    pub(super) is_hasty: bool,
}

impl Packing {
    pub const USUAL: Self =
        Self { fewest_states: 192, for_threads: 1 << 14, most_flags: 1 << 12, is_hasty: false };
    /// Every level is packed, and the larger ones have shards and threads. Rivals start at once.
    pub const ALWAYS: Self =
        Self { fewest_states: 1, for_threads: 48, is_hasty: true, ..Self::USUAL };
    /// Levels keep changing their form, and most residuals are listed.
    pub const RESTLESS: Self = Self { fewest_states: 4, most_flags: 2, ..Self::USUAL };
}
