//! The terms that look over the whole board, on a packed position.

use fixedbitset::FixedBitSet;

use super::classifier::{Classifier, Cube};
use super::layout::{Column, PackedLayout};
use crate::model::captures::lines;
use crate::model::definition::Definition;
use crate::model::evaluate::Evaluator;
use crate::model::term::{AttackTarget, GroupMeasure, GroupTerm, PieceSet, Term, TermId};

pub(super) enum BoardCode {
    /// The cell of piece number `nth`. The classifier has a cube for each cell.
    Pos {
        cells: Classifier,
        nth: usize,
    },
    /// Finds the targets, and then tests the lines of attack on each.
    Attacks {
        targets: Classifier,
        lines: Box<[Classifier]>,
    },
    Groups(Groups),
    /// Asks the direct evaluator.
    Direct(TermId),
}

/// Flood fill, on a board of at most 128 cells.
pub(super) struct Groups {
    members: Classifier,
    neighbours: Box<[u128]>,
    measure: Measure,
}

enum Measure {
    Count,
    Enclosed(Classifier),
    Joins([u128; 2]),
}

impl BoardCode {
    pub fn new(definition: &Definition, layout: &PackedLayout, id: TermId) -> Self {
        let board = Board { definition, layout };
        match &definition.terms[id] {
            Term::Pos { pieces, nth } => Self::Pos { cells: board.finder(pieces), nth: *nth },
            Term::Attacks { attackers, target }
                if let Some(code) = board.attacks(attackers, target) =>
            {
                code
            }
            Term::Groups(term) if term.neighbours.len() <= 128 => Self::Groups(board.groups(term)),
            _ => Self::Direct(id),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Pos { cells, .. } | Self::Groups(Groups { members: cells, .. }) => {
                2 * cells.bytes()
            }
            Self::Attacks { lines, .. } => lines.iter().map(Classifier::bytes).sum(),
            Self::Direct(_) => 0,
        }
    }

    pub fn value(&self, columns: &[Column], evaluator: &Evaluator, words: &[u64]) -> Option<i64> {
        match self {
            Self::Pos { cells, nth } => cells.matches(words).nth(*nth).map(|cell| cell as i64),
            Self::Attacks { targets, lines } => {
                Some(targets.matches(words).any(|target| lines[target].any(words)).into())
            }
            Self::Groups(groups) => Some(groups.measure(words)),
            Self::Direct(term) => {
                let row = Vec::from_iter(columns.iter().map(|column| column.value(words)));
                evaluator.trial(&row).value(*term)
            }
        }
    }
}

impl Groups {
    fn measure(&self, words: &[u64]) -> i64 {
        let cells = |finder: &Classifier| {
            finder
                .blocks
                .iter()
                .rev()
                .fold(0, |high, block| high << 64 | u128::from(block.matches(words)))
        };
        let members = cells(&self.members);
        match &self.measure {
            Measure::Joins([from, to]) => (self.grown(members & from, members) & to != 0).into(),
            Measure::Count => self.count(members),
            Measure::Enclosed(others) => {
                let others = cells(others);
                self.count(members & !self.grown(others, members | others))
            }
        }
    }

    fn count(&self, mut members: u128) -> i64 {
        let mut groups = 0;
        while members != 0 {
            members &= !self.grown(members & members.wrapping_neg(), members);
            groups += 1;
        }
        groups
    }

    /// All of `within` that hangs together with `seeds`.
    fn grown(&self, seeds: u128, within: u128) -> u128 {
        let (mut reached, mut open) = (seeds, seeds);
        while open != 0 {
            let new = self.neighbours[open.trailing_zeros() as usize] & within & !reached;
            reached |= new;
            open = open & (open - 1) | new;
        }
        reached
    }
}

#[derive(Clone, Copy)]
struct Board<'a> {
    definition: &'a Definition,
    layout: &'a PackedLayout,
}

impl Board<'_> {
    /// The values of a cell that are wanted. 0 is vacant, and the others are the pieces.
    fn values(self, is_wanted: impl Fn(usize) -> bool) -> FixedBitSet {
        let mut values = FixedBitSet::with_capacity(
            self.layout.columns.first().map_or(0, |it| it.span as usize) + 1,
        );
        values.extend((0..values.len()).filter(|&value| is_wanted(value)));
        values
    }

    /// A cube for each cell, which holds if one of `pieces` is there.
    fn finder(self, pieces: &PieceSet) -> Classifier {
        let empty = self.definition.supplies.len();
        let values = self.values(|value| pieces.contains(value.checked_sub(1).unwrap_or(empty)));
        let cells = 0..self.definition.schema.cells.len();
        self.classifier(&Vec::from_iter(cells.map(|cell| Cube::from([(cell, values.clone())]))))
    }

    fn classifier(self, cubes: &[Cube]) -> Classifier {
        Classifier::new(self.layout, &Vec::from_iter(cubes))
    }

    fn groups(self, term: &GroupTerm) -> Groups {
        let mask = |cells: &mut dyn Iterator<Item = usize>| {
            cells
                .filter(|&cell| cell < term.neighbours.len())
                .fold(0u128, |mask, cell| mask | 1 << cell)
        };
        let measure = match &term.measure {
            GroupMeasure::Count => Measure::Count,
            GroupMeasure::Enclosed(others) => Measure::Enclosed(self.finder(others)),
            GroupMeasure::Joins(ends) => {
                Measure::Joins(ends.each_ref().map(|end| mask(&mut end.ones())))
            }
        };
        let neighbours = term.neighbours.iter().map(|own| mask(&mut own.iter().copied())).collect();
        Groups { members: self.finder(&term.members), neighbours, measure }
    }

    /// `None` on a board so large that the tables would be.
    fn attacks(self, attackers: &PieceSet, target: &AttackTarget) -> Option<BoardCode> {
        const MOST_CELLS: usize = 150;
        let cells = self.definition.schema.cells.len();
        let grid = self.definition.schema.grid.as_ref().filter(|_| cells <= MOST_CELLS)?;
        // For each target, the pieces that attack from a cell over these cells and this hurdle.
        let mut all = vec![indexmap::IndexMap::<_, Vec<usize>>::new(); cells];
        let supplies = self.definition.supplies.iter().enumerate();
        for (piece, supply) in supplies.filter(|&(piece, _)| attackers[piece]) {
            for (capture, from) in
                supply.captures.iter().flat_map(|it| (0..cells).map(move |from| (it, from)))
            {
                lines(grid, from, capture, |to, between| {
                    let hurdles = match capture.gait.hurdle(between) {
                        (false, _) => vec![None],
                        (true, None) => between.iter().copied().map(Some).collect(),
                        (true, hurdle) => vec![hurdle],
                    };
                    for hurdle in hurdles {
                        all[to]
                            .entry((from, between.to_vec(), hurdle))
                            .or_default()
                            .push(piece + 1);
                    }
                });
            }
        }
        let (targets, wanted) = match target {
            AttackTarget::Pieces(pieces) => (self.finder(pieces), Vec::from_iter(0..cells)),
            AttackTarget::Cells(places) => {
                let wanted = Vec::from_iter(places.ones().take_while(|&place| place < cells));
                (self.classifier(&vec![Cube::new(); wanted.len()]), wanted)
            }
        };
        let classifier = |target: usize| {
            let cubes = all[target].iter().map(|((from, between, hurdle), pieces)| {
                let way = between.iter().map(|&cell| {
                    (cell, self.values(|value| (value != 0) == (*hurdle == Some(cell))))
                });
                way.chain([(*from, self.values(|value| pieces.contains(&value)))]).collect()
            });
            self.classifier(&Vec::from_iter(cubes))
        };
        Some(BoardCode::Attacks { targets, lines: wanted.into_iter().map(classifier).collect() })
    }
}
