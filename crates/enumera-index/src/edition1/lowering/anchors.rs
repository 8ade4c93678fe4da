//! The placements of a model's shapes, and the [`Anchors`] that spell them as sites.

use crate::edition1::input::Input;
use crate::model::definition::Order;
use crate::model::term::Term;
use crate::problem::anchors::Anchors;

/// Each cell and part, in cell order.
pub(super) type Placement = Vec<(usize, usize)>;

impl Input<'_> {
    pub(super) fn placements(&self) -> Vec<Placement> {
        let schema = &self.schema;
        let first_parts = (0..schema.declared_pieces()).flat_map(|it| schema.first_parts(it));
        let starts =
            first_parts.flat_map(|part| self.supplies[part].on.ones().map(move |at| (at, part)));
        starts.filter_map(|(cell, part)| schema.placement(cell, part)).collect()
    }

    /// Each cell's turn in a scan, without gaps.
    pub(super) fn turns(&self, scan: usize) -> Vec<usize> {
        let mut turns = Vec::from_iter(0..self.schema.cells.len());
        if scan == 1 {
            let mut cells = turns.clone();
            cells.sort_by_key(|&cell| self.hints.cell_turns[cell]);
            cells.into_iter().enumerate().for_each(|(turn, cell)| turns[cell] = turn);
        }
        turns
    }

    /// Whether a rule or a query speaks of groups.
    fn has_groups(&self) -> bool {
        let mut is_needed = vec![false; self.terms.len()];
        self.rules.iter().chain(&self.queries).for_each(|term| is_needed[term.index()] = true);
        self.terms.iter().enumerate().rev().any(|(index, term)| {
            if is_needed[index] {
                term.for_each_part(|part| is_needed[part.index()] = true);
            }
            is_needed[index] && matches!(term, Term::Groups(_))
        })
    }
}

impl Anchors {
    /// `None` without shapes, and beside groups, which must know what covers each cell.
    pub(super) fn new(input: &Input) -> Option<Self> {
        let schema = &input.schema;
        if !schema.has_shapes() || input.has_groups() {
            return None;
        }
        let mut placements = input.placements();
        let spans = |scan: &usize| {
            let turns = input.turns(*scan);
            let span = |placement: &Placement| {
                let turns = placement.iter().map(|part| turns[part.0]);
                Some(turns.clone().max()? - turns.min()?)
            };
            placements.iter().filter_map(span).sum::<usize>()
        };
        let scans = if input.order == Order::Lex { 0..1 } else { 0..2 };
        let scan = scans.min_by_key(spans).unwrap_or(0);
        let turns = input.turns(scan);
        placements.iter_mut().for_each(|parts| parts.sort_by_key(|part| turns[part.0]));
        for (piece, supply) in input.supplies[..schema.declared_pieces()].iter().enumerate() {
            let cells = supply.on.ones().take_while(|&place| place < turns.len());
            placements.extend(cells.map(|cell| vec![(cell, piece)]));
        }

        let mut is_anchor = vec![false; schema.pieces.len()];
        placements.iter().for_each(|parts| is_anchor[parts[0].1] = true);
        let size = 1 + is_anchor.iter().filter(|&&is_anchor| is_anchor).count();
        let mut anchors = 1..;
        let of_pieces = schema.pieces.iter().zip(is_anchor).map(|(piece, is_anchor)| {
            if is_anchor { anchors.next() } else { piece.part.and(Some(0)) }
        });
        let site_values: Vec<_> = [Some(0)].into_iter().chain(of_pieces).collect();
        let mut fillings = vec![vec![Box::default(); size]; turns.len()];

        for parts in placements {
            let (cell, anchor) = parts[0];
            fillings[cell][site_values[anchor + 1]? as usize] =
                parts.into_iter().map(|(cell, part)| (cell, part as u32 + 1)).collect();
        }
        Some(Self { scan, site_values, fillings })
    }
}
