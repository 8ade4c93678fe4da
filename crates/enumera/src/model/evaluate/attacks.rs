//! `attacks`, by walking each move outward from each attacker.

use super::occupancy::{Occupancy, piece_on};
use crate::model::definition::{Capture, Definition, Gait};
use crate::model::schema::Grid;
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
    let (file, rank) = grid.coordinates[from];
    let cell_at = |(files, ranks): (i32, i32), times: i64| {
        grid.cell(file as i64 + times * i64::from(files), rank as i64 + times * i64::from(ranks))
    };
    if let Gait::Lame(legs) = capture.gait
        && !legs.iter().all(|&leg| cell_at(leg, 1).is_some_and(|cell| row[cell] == 0))
    {
        return false;
    }
    let mut needs_screen = capture.gait == Gait::Hopping;
    for leaps in 1..=capture.range.into() {
        let Some(cell) = cell_at(capture.leap, leaps) else { break };
        if !needs_screen && is_target(cell) {
            return true;
        }
        if row[cell] != 0 && !std::mem::take(&mut needs_screen) {
            break;
        }
    }
    false
}
