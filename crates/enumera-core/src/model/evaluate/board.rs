//! The terms that read the board as a whole: groups of neighbours, and pieces of several cells.

use super::occupancy::piece_on;
use crate::Schema;
use crate::model::term::{GroupMeasure, GroupTerm};

/// Whether each part of `piece` lies with all the others of its placement.
pub(super) fn is_whole(schema: &Schema, cells: &[i64], piece: usize) -> bool {
    let (parts, pieces) = (schema.parts_of(piece), schema.pieces.len());
    cells.iter().map(|&column| piece_on(column, pieces)).enumerate().all(|(cell, here)| {
        let is_in_place = |other| {
            let there = schema.cell_of_part(cell, here, other);
            there.is_some_and(|there| piece_on(cells[there], pieces) == other)
        };
        here != piece && (!parts.contains(&here) || schema.orientation(here).all(is_in_place))
    })
}

pub(super) fn measure_groups(term: &GroupTerm, cells: &[i64], pieces: usize) -> i64 {
    let holds = |cell: usize| piece_on(cells[cell], pieces);
    let mut is_open: Vec<bool> = (0..cells.len()).map(|cell| term.members[holds(cell)]).collect();
    let (mut found, mut group) = (0, Vec::new());
    for first in 0..cells.len() {
        if !std::mem::take(&mut is_open[first]) {
            continue;
        }
        group.clear();
        group.push(first);
        let mut visited = 0;
        while let Some(&cell) = group.get(visited) {
            let neighbours = term.neighbours[cell].iter();
            group.extend(neighbours.filter(|&&next| std::mem::take(&mut is_open[next])));
            visited += 1;
        }
        match &term.measure {
            GroupMeasure::Count => found += 1,
            GroupMeasure::Enclosed(others) => {
                let mut neighbours = group.iter().flat_map(|&cell| &term.neighbours[cell]);
                found += i64::from(!neighbours.any(|&cell| others[holds(cell)]));
            }
            GroupMeasure::Joins(ends) => {
                if ends.iter().all(|end| group.iter().any(|&cell| end[cell])) {
                    return 1;
                }
            }
        }
    }
    found
}
