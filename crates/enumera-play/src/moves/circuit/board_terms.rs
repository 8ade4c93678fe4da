//! Groups of neighbours, and pieces of several cells, as gates.

use std::collections::BTreeMap;

use super::gates::Signal;
use super::numbers::Sliced;
use super::tracer::{GuardedMove, Tracer};
use crate::model::term::{GroupMeasure, GroupTerm, PieceSet};

impl Tracer<'_> {
    /// Takes the cells away from the last to the first. Each hands its links and its marks on to the
    /// earlier ones, so a cell with no link left speaks for a whole group.
    pub(super) fn groups(&mut self, way: &GuardedMove, term: &GroupTerm) -> Sliced {
        let cells = 0..self.cells.len();
        let members =
            Vec::from_iter(cells.clone().map(|cell| self.is_on(way, &term.members, cell)));
        let (mut links, mut marks) = (Vec::new(), Vec::new());
        for (cell, neighbours) in term.neighbours.iter().enumerate() {
            let earlier = neighbours.iter().filter(|&&other| other < cell);
            let link = |&other: &usize| (other, self.gates.and(members[cell], members[other]));
            links.push(BTreeMap::from_iter(earlier.map(link)));
            marks.push(match &term.measure {
                GroupMeasure::Count => [Signal::OFF; 2],
                GroupMeasure::Enclosed(others) => {
                    let each = neighbours.iter().map(|&other| self.is_on(way, others, other));
                    let each = Vec::from_iter(each);
                    [self.gates.any(each), Signal::OFF]
                }
                GroupMeasure::Joins(ends) => ends.each_ref().map(|end| end[cell].into()),
            });
        }
        let joins = matches!(term.measure, GroupMeasure::Joins(_));
        let mut found = Vec::new();
        for cell in cells.rev() {
            let own = Vec::from_iter(std::mem::take(&mut links[cell]));
            if !self.spend(own.len() * own.len()) {
                break;
            }
            for (at, &(other, link)) in own.iter().enumerate() {
                for &(before, second) in &own[..at] {
                    let through = self.gates.and(link, second);
                    let known = links[other].entry(before).or_insert(Signal::OFF);
                    *known = self.gates.or(*known, through);
                }
                marks[other] = [0, 1].map(|end| {
                    let passed = self.gates.and(link, marks[cell][end]);
                    self.gates.or(marks[other][end], passed)
                });
            }
            let [first, second] = marks[cell];
            let goes_on = self.gates.any(own.iter().map(|link| link.1));
            let counts = if joins { [first, second] } else { [!first, !goes_on] };
            found.push(self.gates.all([members[cell], counts[0], counts[1]]));
        }
        if joins {
            return self.gates.any(found).into();
        }
        let ones = Vec::from_iter(found.into_iter().map(Sliced::from));
        self.gates.sum(0, ones.iter().map(|one| (1, one)))
    }

    /// Whether each part of `piece` has the next of its orientation beside it, and the last the first.
    pub(super) fn is_whole(&mut self, way: &GuardedMove, piece: usize) -> Signal {
        let schema = &*self.interpreter.definition.schema;
        let mut demands = Vec::new();
        for part in schema.parts_of(piece) {
            let parts = schema.orientation(part);
            let next = if part + 1 == parts.end { parts.start } else { part + 1 };
            let [own, following] = [part, next].map(|only| {
                let mut set = PieceSet::with_capacity(schema.pieces.len() + 1);
                set.insert(only);
                set
            });
            for cell in 0..if self.spend(self.cells.len()) { self.cells.len() } else { 0 } {
                let is_here = self.is_on(way, &own, cell);
                let there = schema.cell_of_part(cell, part, next);
                let is_followed = there.map_or(Signal::OFF, |it| self.is_on(way, &following, it));
                demands.push(self.gates.or(!is_here, is_followed));
            }
        }
        self.gates.all(demands)
    }
}
