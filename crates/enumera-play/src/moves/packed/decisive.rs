//! Which branches may lead to a win or a loss.
//!
//! Most positions of a search are at its horizon, where only such moves matter. If no condition of
//! winning or losing holds before a move, and the move leaves each of them as it was, none holds after.

use super::expressions::Expression;
use super::path::Path;
use super::stage::{Next, Stage};
use super::tracer::Tracer;
use crate::base::allowance::with_stack;
use crate::model::term::TermId;

/// `win` and `loss` for every player.
pub(super) struct Results {
    terms: Vec<TermId>,
    /// Whether any holds, whoever is to move.
    pub any: Expression,
}

impl Results {
    /// `None` where they read `stuck`, which any move may bring about.
    pub fn new(tracer: &mut Tracer) -> Option<Self> {
        let terms = Vec::from_iter(
            tracer.game.sides.iter().flat_map(|side| [side.endings[0], side.endings[1]]),
        );
        if !tracer.game.has_verdicts()
            || terms.iter().any(|&term| tracer.footprint(term).reads_stuck)
        {
            return None;
        }
        let each = terms.iter().map(|&term| tracer.unchanged_term(None, term)).collect();
        Some(Self { terms, any: tracer.expressions.join(false, each) })
    }

    pub fn may_change(&self, tracer: &mut Tracer, path: &Path) -> bool {
        let path = Path { turn: None, ..path.clone() };
        self.terms.iter().any(|&term| {
            let before = tracer.unchanged_term(None, term);
            let before = path.settled(&mut tracer.expressions, before);
            tracer.term(&path, term).ok() != Some(before)
        })
    }
}

/// Notes in a stage, and in all after it, the branches that are decisive or lead to one that is.
/// Says whether it has any.
pub(super) fn mark(stages: &mut [Stage], stage: usize) -> bool {
    if stages[stage].decisive.is_empty() {
        let mut masks = vec![0; stages[stage].classifier.blocks.len()];
        for at in 0..stages[stage].branches.len() {
            let branch = &stages[stage].branches[at];
            let is_decisive = branch.is_decisive;
            let leads_to_one = match branch.next {
                Next::Stage(next) => with_stack(|| mark(stages, next)),
                Next::Done { .. } => false,
                Next::Chance(_) | Next::Decline => true,
            };
            masks[at / 64] |= u64::from(is_decisive || leads_to_one) << (at % 64);
        }
        stages[stage].decisive = masks.into();
    }
    stages[stage].decisive.iter().any(|&mask| mask != 0)
}
