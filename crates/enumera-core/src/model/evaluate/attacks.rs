//! `attacks`, by walking each move outward from each attacker.

use super::occupancy::{Occupancy, piece_on};
use crate::model::definition::{Capture, Definition, Gait};
use crate::model::grid::Grid;
use crate::model::term::{AttackTarget, PieceSet};

pub(super) fn any(
    definition: &Definition,
    row: &[i64],
    occupancy: &Occupancy,
    attackers: &PieceSet,
    target: &AttackTarget,
) -> bool {
    let Some(grid) = &definition.schema.grid else { return false };
    let piece = |cell: usize| piece_on(row[cell], definition.supplies.len());
    let is_target = |cell: usize| match target {
        AttackTarget::Pieces(pieces) => pieces[piece(cell)],
        AttackTarget::Cells(cells) => cells[cell],
    };
    occupancy.cells(attackers).any(|from| {
        let captures =
            definition.supplies.get(piece(from)).map_or(&[][..], |supply| &supply.captures);
        captures.iter().any(|capture| reaches(grid, row, from, capture, is_target))
    })
}

fn reaches(
    grid: &Grid,
    row: &[i64],
    from: usize,
    capture: &Capture,
    is_target: impl Fn(usize) -> bool,
) -> bool {
    // The cell at an offset from where some leaps end.
    let cell_at = |leaps: i64, (files, ranks): (i32, i32)| {
        let along = |leap: i32, offset: i32| leaps * i64::from(leap) + i64::from(offset);
        grid.step(from, (along(capture.leap.0, files), along(capture.leap.1, ranks)))
    };
    let mut needs_screen = matches!(capture.gait, Gait::Hopping | Gait::Grasshopper);
    for leaps in 0..capture.range.into() {
        let Some(cell) = cell_at(leaps, capture.leap) else { break };
        if let Gait::Lame(legs) = capture.gait
            && !legs.iter().all(|&leg| cell_at(leaps, leg).is_some_and(|cell| row[cell] == 0))
        {
            break;
        }
        if !needs_screen && is_target(cell) {
            return true;
        }
        if !needs_screen && (row[cell] != 0 || capture.gait == Gait::Grasshopper) {
            break;
        }
        needs_screen &= row[cell] == 0;
    }
    false
}
