//! The geometry of captures: which cells a move reaches, and which it passes on the way.

use smallvec::SmallVec;

use super::definition::{Capture, Gait};
use super::schema::Grid;

impl Grid {
    /// The cell so many files and ranks away, if the board has one there.
    pub(crate) fn step(&self, from: usize, (files, ranks): (i64, i64)) -> Option<usize> {
        let (file, rank) = self.coordinates[from];
        self.cell((file as i64).checked_add(files)?, (rank as i64).checked_add(ranks)?)
    }

    /// The cell on a file and rank, from 0, if the board has one there.
    pub(crate) fn cell(&self, file: i64, rank: i64) -> Option<usize> {
        let file = usize::try_from(file).ok().filter(|&file| file < self.files)?;
        let rank = usize::try_from(rank).ok().filter(|&rank| rank < self.ranks)?;
        self.cell_at[rank * self.files + file]
    }
}

/// Visits each cell on which a piece at `from` could make `capture`, nearest first, with the cells
/// between. Those must all be vacant or, for a hopping move, exactly one must be occupied: for a
/// grasshopper, the last.
pub(crate) fn lines(
    grid: &Grid,
    from: usize,
    capture: &Capture,
    mut visit: impl FnMut(usize, &[usize]),
) {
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
    pub(crate) fn hurdle(self, between: &[usize]) -> (bool, Option<usize>) {
        match self {
            Gait::Plain | Gait::Lame(_) => (false, None),
            Gait::Hopping => (true, None),
            Gait::Grasshopper => (true, between.last().copied()),
        }
    }
}
