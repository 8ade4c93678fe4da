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
/// between. Those must all be vacant or, for a hopping move, exactly one must be occupied.
pub(crate) fn lines(
    grid: &Grid,
    from: usize,
    capture: &Capture,
    mut visit: impl FnMut(usize, &[usize]),
) {
    let step = |cell, (files, ranks): (i32, i32)| grid.step(cell, (files.into(), ranks.into()));
    if let Gait::Lame([first, second]) = capture.gait {
        if let [Some(target), Some(a), Some(b)] =
            [capture.leap, first, second].map(|to| step(from, to))
        {
            visit(target, &[a, b][..if a == b { 1 } else { 2 }]);
        }
        return;
    }
    let mut between = SmallVec::<[usize; 16]>::new();
    let landings =
        std::iter::successors(step(from, capture.leap), |&cell| step(cell, capture.leap));
    for target in landings.take(capture.range as usize) {
        if capture.gait == Gait::Plain || !between.is_empty() {
            visit(target, &between);
        }
        between.push(target);
    }
}
