//! The placements of a model's shapes, and the [`Anchors`] that spell them as sites.

use std::sync::Arc;

use super::input::Input;
use crate::model::definition::Order;
use crate::model::term::Term;
use crate::problem::Anchors;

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

    /// Each cell's depth in a scan.
    pub(super) fn depths(&self, scan: usize) -> Vec<usize> {
        scan_depths(self.schema.cells.len(), |cell| [cell, self.hints.cell_keys[cell]][scan])
    }

    /// Whether a rule or a query speaks of groups.
    fn has_groups(&self) -> bool {
        let roots = self.rules.iter().chain(&self.queries);
        self.needed_terms(roots).any(|(_, term)| matches!(term, Term::Groups(_)))
    }

    /// `None` without shapes, and beside groups, which must know what covers each cell.
    pub(super) fn anchors(&self) -> Option<Arc<Anchors>> {
        self.anchors.get_or_init(|| self.find_anchors().map(Arc::new)).clone()
    }

    fn find_anchors(&self) -> Option<Anchors> {
        let schema = &self.schema;
        if !schema.has_shapes() || self.has_groups() {
            return None;
        }
        let mut placements = self.placements();
        let spans = |scan: &usize| {
            let depths = self.depths(*scan);
            placements.iter().map(|placement| span(placement, &depths)).sum::<usize>()
        };
        let scans = if self.order == Order::Lex { 0..1 } else { 0..2 };
        let scan = scans.min_by_key(spans).unwrap_or(0);
        let depths = self.depths(scan);
        placements.iter_mut().for_each(|parts| parts.sort_by_key(|part| depths[part.0]));
        for (piece, supply) in self.supplies[..schema.declared_pieces()].iter().enumerate() {
            let cells = supply.on.ones().take_while(|&place| place < depths.len());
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
        let mut fillings = vec![vec![Box::default(); size]; depths.len()];

        for parts in placements {
            let (cell, anchor) = parts[0];
            fillings[cell][site_values[anchor + 1]? as usize] =
                parts.into_iter().map(|(cell, part)| (cell, part as u32 + 1)).collect();
        }
        Some(Anchors { scan, site_values, fillings })
    }
}

/// For each of so many cells, how many come before it when they are sorted by `key`.
pub(super) fn scan_depths(cells: usize, key: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..cells);
    order.sort_by_key(|&cell| key(cell));
    let mut depths = vec![0; cells];
    order.into_iter().enumerate().for_each(|(depth, cell)| depths[cell] = depth);
    depths
}

/// How far apart the first and the last cell of a placement are in a scan.
pub(super) fn span<T>(placement: &[(usize, T)], depths: &[usize]) -> usize {
    let depths = placement.iter().map(|part| depths[part.0]);
    depths.clone().max().unwrap_or(0) - depths.min().unwrap_or(0)
}
