//! The geometry of captures: which cells a move reaches, and which it passes on the way.

use smallvec::SmallVec;

use super::definition::{Capture, Gait};
use super::grid::Grid;

/// Visits each cell on which a piece at `from` could make `capture`, nearest first, with the cells
/// between. Those must all be vacant or, for a hopping move, exactly one must be occupied: for a
/// grasshopper, the last.
pub fn lines(grid: &Grid, from: usize, capture: &Capture, mut visit: impl FnMut(usize, &[usize])) {
    let step = |cell, (files, ranks): (i32, i32)| grid.step(cell, (files.into(), ranks.into()));
    let mut between = SmallVec::<[usize; 16]>::new();
    let mut start = from;
    for _ in 0..capture.range {
        let Some(target) = step(start, capture.leap) else { return };
        if let Gait::Lame(legs) = capture.gait {
            let [Some(a), Some(b)] = legs.map(|leg| step(start, leg)) else { return };
            between.extend_from_slice(&[a, b][..if a == b { 1 } else { 2 }]);
        }
        if capture.gait == Gait::Plain || !between.is_empty() {
            visit(target, &between);
        }
        between.push(target);
        start = target;
    }
}

impl Gait {
    /// Whether one of the cells between must be occupied and, if it must be a certain one, which.
    pub fn hurdle(self, between: &[usize]) -> (bool, Option<usize>) {
        match self {
            Gait::Plain | Gait::Lame(_) => (false, None),
            Gait::Hopping => (true, None),
            Gait::Grasshopper => (true, between.last().copied()),
        }
    }
}
