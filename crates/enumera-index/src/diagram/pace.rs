//! The thresholds at which the builder packs a level, starts threads or drops counts, and what its work
//! costs. No result depends on a threshold, so tests lower them to reach every path on small problems.

/// What an edge of a plain level and an outcome of a rule cost, in edges of a packed level.
pub(super) const PLAIN_EDGE: u64 = 2;
pub(super) const OUTCOME: u64 = 16;
pub(super) const STAGES_IN_SIGHT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    /// The fewest states that are worth packing, and the least work that is worth more threads.
    pub(super) fewest_states: usize,
    pub(super) for_threads: usize,
    pub(super) most_flags: usize,
    /// Whether all the plans of a portfolio start at once, and run for the shortest slices.
    pub(super) starts_all: bool,
    /// How much of the memory limit the counts of a product's index may keep.
    pub(super) eighths_kept: u64,
    /// The most counts that it may read in place of one that it has not kept.
    pub(super) most_detour: usize,
}

impl Pace {
    pub const USUAL: Self = Self {
        fewest_states: 192,
        for_threads: 1 << 14,
        most_flags: 1 << 12,
        starts_all: false,
        eighths_kept: 5,
        most_detour: 1 << 12,
    };
    /// Every level is packed, and the larger ones have shards and threads. All plans start at once.
    pub const EAGER: Self =
        Self { fewest_states: 1, for_threads: 48, starts_all: true, ..Self::USUAL };
    /// Levels keep changing their form, most residuals are listed, and an index keeps few counts.
    pub const RESTLESS: Self =
        Self { fewest_states: 4, most_flags: 2, eighths_kept: 0, most_detour: 32, ..Self::USUAL };
}
