//! Shaped pieces as a frontier rule, and counts of their parts as tallies of anchors.

use super::{Lowering, SupplyRule};
use crate::model::term::Term;
use crate::problem::{
    Anchors, Assembly, Formula, FrontierRule, INFINITY, Int, Origin, TallyDraft, Tiling,
    TilingLimit,
};

/// With more pieces, few states have them all placed, and counting them costs more than it saves.
const MOST_PIECES_COUNTED: u16 = 8;

impl Lowering<'_> {
    /// That pieces are whole. This holds whichever rules are kept, and takes the name of the first
    /// rule that says so.
    pub(super) fn demand_whole_pieces(&mut self, amounts: &[SupplyRule]) {
        let Self { input, encoding, .. } = *self;
        let is_about_it = |&rule| matches!(input.terms[rule], Term::Whole(_));
        let Some(rule) = input.rules.iter().position(is_about_it) else { return };
        // Where the pieces must cover most of the board, a gap too many should show at once.
        let cells = encoding.cells as Int;
        let needed = self.least_cover(amounts).max(self.least_cover_by_rules());
        let needed = Some(needed.min(cells)).filter(|needed| 2 * needed > cells);
        let frontier = if let Some(anchors) = &encoding.anchors {
            let limit = match (needed, self.most_pieces(amounts)) {
                (Some(needed), _) => TilingLimit::Gaps((cells - needed) as u16),
                (_, Some(most @ 1..=MOST_PIECES_COUNTED)) => TilingLimit::Pieces(most),
                _ => TilingLimit::None,
            };
            let shadows = shadows(anchors, &input.depths(anchors.scan));
            FrontierRule::Tiling(Tiling { scan: anchors.scan, limit, shadows })
        } else {
            if let Some(needed) = needed {
                self.demand_cover(needed);
            }
            let as_values = |parts: Vec<(usize, usize)>| {
                parts.into_iter().map(|(cell, part)| (cell, part as u32 + 1)).collect()
            };
            FrontierRule::Assembly(Assembly {
                sites: encoding.cells,
                first_part: input.schema.declared_pieces() as u32 + 1,
                placements: input.placements().into_iter().map(as_values).collect(),
            })
        };
        let formula = self.problem.frontier(frontier);
        self.problem.require(formula, Origin::Rule(rule));
    }

    /// The values of cells that a supply counts.
    fn values_of(&self, amount: &SupplyRule) -> Vec<usize> {
        let parts = self.problem.tallies.parts(amount.tally);
        let on_cells = parts.take_while(|part| part.0 < self.encoding.cells);
        let weighs = |&value: &usize| on_cells.clone().any(|(_, weights)| weights[value] != 0);
        (0..self.encoding.sites[0].size).filter(weighs).collect()
    }

    /// So many cells are covered at least, by the supplies that share no piece and have no pile.
    fn least_cover(&self, amounts: &[SupplyRule]) -> Int {
        let Self { input, encoding, .. } = *self;
        let mut areas = vec![1; encoding.sites[0].size];
        for piece in 0..input.schema.pieces.len() {
            let area = input.schema.orientation(piece).len() as Int;
            if let Some(value) = encoding.cell_value(piece) {
                areas[value as usize] = area;
            }
        }
        let (mut needed, mut is_counted) = (0, vec![false; areas.len()]);
        for amount in amounts.iter().filter(|amount| amount.low > 0) {
            let mut parts = self.problem.tallies.parts(amount.tally);
            let values = self.values_of(amount);
            if parts.all(|part| part.0 < encoding.cells) && values.iter().all(|&it| !is_counted[it])
            {
                values.iter().for_each(|&value| is_counted[value] = true);
                needed += amount.low * values.iter().map(|&value| areas[value]).min().unwrap_or(0);
            }
        }
        needed
    }

    /// The same by any one rule on anchors, such as that few cells are vacant.
    fn least_cover_by_rules(&mut self) -> Int {
        let Some(anchors) = &self.encoding.anchors else { return 0 };
        let mut conditions = Vec::new();
        for rule in self.problem.rules.clone() {
            self.problem.formulas.conjuncts(rule.formula, &mut conditions);
        }
        let least = |condition: Formula| {
            let (tally, low, _) = self.problem.formulas.limit(condition)?;
            let mut least = Int::MAX;
            for (site, weights) in self.problem.tallies.parts(tally) {
                let values = weights.iter().zip(anchors.fillings.get(site)?);
                for (weight, filling) in values.filter(|it| *it.0 > 0 && !it.1.is_empty()) {
                    least = least.min(low.saturating_mul(filling.len() as Int) / weight);
                }
            }
            Some(least).filter(|_| low > 0)
        };
        conditions.into_iter().filter_map(least).max().unwrap_or(0)
    }

    /// How many anchors the supplies allow at most, if they limit every piece.
    fn most_pieces(&self, amounts: &[SupplyRule]) -> Option<u16> {
        let (mut most, mut is_limited) = (0 as Int, vec![false; self.encoding.sites[0].size]);
        for amount in amounts {
            let values = self.values_of(amount);
            if values.iter().any(|&value| !is_limited[value]) {
                values.iter().for_each(|&value| is_limited[value] = true);
                most = most.saturating_add(amount.high);
            }
        }
        most.try_into().ok().filter(|_| !is_limited[1..].contains(&false))
    }

    fn demand_cover(&mut self, needed: Int) {
        let mut draft = TallyDraft::default();
        for (cell, site) in self.encoding.sites[..self.encoding.cells].iter().enumerate() {
            draft.add(cell, (0..site.size).map(|value| Int::from(value > 0)));
        }
        let covered = self.problem.finish(draft);
        let formula = self.problem.formulas.within(covered, needed, INFINITY);
        self.problem.require(formula, Origin::Implied);
    }

    /// How many of `cells`, which are in rising order, hold a piece or a part that is counted.
    pub(super) fn count_at_anchors(
        &mut self,
        anchors: &Anchors,
        cells: &[usize],
        is_counted: impl Fn(usize) -> bool,
    ) -> Formula {
        let counts = |&&(cell, number): &&(usize, u32)| {
            is_counted(number as usize - 1) && cells.binary_search(&cell).is_ok()
        };
        let mut draft = TallyDraft::default();
        for (anchor, fillings) in anchors.fillings.iter().enumerate() {
            let weights = fillings.iter().map(|it| it.iter().filter(counts).count() as Int);
            if weights.clone().any(|weight| weight != 0) {
                draft.add(anchor, weights);
            }
        }
        self.problem.finish(draft)
    }
}

fn shadows(anchors: &Anchors, depths: &[usize]) -> Vec<Vec<Box<[u16]>>> {
    let shadow = |filling: &[(usize, u32)]| {
        let mut words = Vec::new();
        for &(cell, _) in filling.iter().skip(1) {
            let bit = depths[cell] - depths[filling[0].0] - 1;
            words.resize(bit / 16 + 1, 0);
            words[bit / 16] |= 1 << (bit % 16);
        }
        words.into()
    };
    anchors.fillings.iter().map(|own| own.iter().map(|it| shadow(it)).collect()).collect()
}
