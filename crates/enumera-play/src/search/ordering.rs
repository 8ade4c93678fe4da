//! What a thread learns as it searches. It orders the moves, so it bears on time and never on a result.

use super::scale::{MOST_PLIES, Scale, horizon};

const STAGES: usize = 4 * (MOST_PLIES as usize + 1);
/// Counts are halved here, so that they follow the search from one part of the game to another.
const MOST_TRIES: u32 = 1 << 14;
/// Replies are counted only above subtrees that tend to have so many positions.
const LEAST_COUNTED: u32 = 30;
/// They are not counted where the order is so good already that a position wastes fewer than one
/// other for this many of its moves.
const MOVES_PER_WASTE: u32 = 8;
/// Sizes are averaged in sixteenths.
const FRACTION: u32 = 16;

pub struct Experience {
    /// The relative history heuristic, by the name of the move.
    records: Vec<Record>,
    stages: Vec<Stage>,
}

/// Of the positions in which some move reached the goal: in how many this one was tried, and did.
#[derive(Clone, Copy, Default)]
struct Record {
    successes: u32,
    tries: u32,
}

/// Running means over the positions at one stage, in sixteenths.
#[derive(Clone, Copy)]
struct Stage {
    size: u32,
    /// How many of 256 reach their goal.
    reached: u32,
    /// How many positions those search in vain before they do.
    waste: u32,
}

impl Experience {
    pub fn new(names: usize) -> Self {
        // Until a stage is known, its order is taken to matter.
        let unknown =
            Stage { size: 256 * FRACTION, reached: 128 * FRACTION, waste: 256 * FRACTION };
        Self { records: vec![Record::default(); names], stages: vec![unknown; STAGES] }
    }

    /// The chance that a move reaches the goal, by the rule of succession, in 16 bits.
    #[inline(always)]
    pub fn promise(&self, name: u32) -> u32 {
        let Record { successes, tries } = self.records[name as usize];
        ((successes + 1) << 16) / (tries + 2)
    }

    /// The promise of a move that leaves so many replies, or one that refutes it.
    #[inline(always)]
    pub fn with_replies(promise: u32, replies: Option<u32>) -> u32 {
        let divisor = |replies: u32| (replies + 1).saturating_pow(2);
        replies.map_or(0, |replies| (promise << 15) / divisor(replies))
    }

    #[inline(always)]
    pub fn note_success(&mut self, name: u32, tried_before: impl Iterator<Item = u32>) {
        self.records[name as usize].successes += 1;
        for name in tried_before.chain([name]) {
            let record = &mut self.records[name as usize];
            record.tries += 1;
            if record.tries >= MOST_TRIES {
                *record = Record { successes: record.successes / 2, tries: record.tries / 2 };
            }
        }
    }

    /// How many positions a search at this stage tends to take.
    #[inline(always)]
    pub fn subtree(&self, stage: usize) -> u32 {
        self.stages[stage].size / FRACTION
    }

    #[inline(always)]
    pub fn note_subtree(&mut self, stage: usize, size: u64, has_reached: bool) {
        let own = &mut self.stages[stage];
        own.size = own.size - own.size / FRACTION + size.min(1 << 20) as u32;
        own.reached = own.reached - own.reached / FRACTION + 256 * u32::from(has_reached);
    }

    #[inline(always)]
    pub fn note_waste(&mut self, stage: usize, wasted: u64) {
        let own = &mut self.stages[stage];
        own.waste = own.waste - own.waste.div_ceil(FRACTION) + wasted.min(1 << 20) as u32;
    }

    /// Whether most positions at this stage reach their goal.
    #[inline(always)]
    pub fn expects_success(&self, stage: usize) -> bool {
        self.stages[stage].reached >= 128 * FRACTION
    }

    /// Whether a better order at this stage is worth making the moves of every child. Where no move
    /// tends to reach the goal, all are searched in any order.
    #[inline(always)]
    pub fn is_worth_counting(&self, stage: usize, moves: usize) -> bool {
        let Stage { reached, waste, .. } = self.stages[stage];
        let is_wasteful = waste as usize >= moves * (FRACTION / MOVES_PER_WASTE) as usize;
        self.subtree(stage) >= LEAST_COUNTED && reached >= 16 * FRACTION && is_wasteful
    }
}

/// Positions at one stage are alike: in the moves left or, with no horizon, in their ply, and in
/// whether the question is of winning.
#[inline(always)]
pub fn stage_of(scale: Scale, goal: i32, ply: u32) -> usize {
    let level = match horizon(goal) as u32 {
        left @ ..=MOST_PLIES if scale == Scale::Verdicts => MOST_PLIES + 1 + left,
        _ => ply,
    };
    2 * level as usize + usize::from(scale == Scale::Verdicts && goal > 0)
}
