//! Shaped pieces as a machine, and counts of their parts as tallies of anchors.

use super::tallies::TallyDraft;
use super::{Lowering, SupplyRule};
use crate::model::term::Term;
use crate::problem::anchors::Anchors;
use crate::problem::formula::{Formula, INFINITY, Int};
use crate::problem::machine::{Assembly, Machine, Tiling};
use crate::problem::{Origin, Requirement};

impl Lowering<'_> {
    /// That pieces are whole. This holds whichever rules are kept, and takes the name of the first
    /// rule that says so.
    pub(super) fn demand_whole_pieces(&mut self) {
        let Self { input, encoding, .. } = *self;
        let is_about_it = |&rule| matches!(input.terms[rule], Term::Whole(_));
        let Some(rule) = input.rules.iter().position(is_about_it) else { return };
        let machine = match &encoding.anchors {
            Some(anchors) => Machine::Tiling(tiling(anchors, &input.turns(anchors.scan))),
            None => {
                let as_values = |parts: Vec<(usize, usize)>| {
                    parts.into_iter().map(|(cell, part)| (cell, part as u32 + 1)).collect()
                };
                Machine::Assembly(Assembly {
                    sites: encoding.cells,
                    first_part: input.schema.declared_pieces() as u32 + 1,
                    placements: input.placements().into_iter().map(as_values).collect(),
                })
            }
        };
        let formula = self.problem.machine(machine);
        self.problem.rules.push(Requirement { formula, origin: Origin::Rule(rule) });
    }

    /// Where the pieces must cover most of the board, a gap too many shows at once.
    pub(super) fn demand_cover(&mut self, amounts: &[SupplyRule]) {
        let Self { input, encoding, .. } = *self;
        if !input.schema.has_shapes() {
            return;
        }
        let mut areas = vec![1; encoding.sites[0].size];
        for piece in 0..input.schema.pieces.len() {
            let area = input.schema.orientation(piece).len() as Int;
            encoding.cell_value(piece).inspect(|&value| areas[value as usize] = area);
        }
        let (mut needed, mut is_counted) = (0 as Int, vec![false; areas.len()]);
        for amount in amounts.iter().filter(|amount| amount.low > 0) {
            let parts = self.problem.tallies.parts(amount.tally);
            if parts.clone().any(|(site, _)| site >= encoding.cells) {
                continue;
            }
            let weighs = |&value: &usize| parts.clone().any(|(_, weights)| weights[value] != 0);
            let values: Vec<_> = (0..areas.len()).filter(weighs).collect();
            if values.iter().all(|&value| !is_counted[value]) {
                values.iter().for_each(|&value| is_counted[value] = true);
                needed += amount.low * values.iter().map(|&value| areas[value]).min().unwrap_or(0);
            }
        }
        if 2 * needed > encoding.cells as Int {
            let mut draft = TallyDraft::default();
            for cell in 0..encoding.cells {
                draft.add(cell, (0..areas.len()).map(|value| Int::from(value > 0)));
            }
            let covered = self.problem.finish(draft);
            let formula = self.problem.formulas.within(covered, needed, INFINITY);
            self.problem.rules.push(Requirement { formula, origin: Origin::Implied });
        }
    }

    /// How many of `cells`, which are in rising order, hold a piece or a part that is counted.
    pub(super) fn count_at_anchors(
        &mut self,
        anchors: &Anchors,
        cells: &[usize],
        is_counted: impl Fn(usize) -> bool,
    ) -> Formula {
        let counts = |&&(cell, number): &&(usize, u32)| {
            number > 0 && is_counted(number as usize - 1) && cells.binary_search(&cell).is_ok()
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

fn tiling(anchors: &Anchors, turns: &[usize]) -> Tiling {
    let shadow = |filling: &[(usize, u32)]| {
        let mut words = Vec::new();
        for &(cell, _) in filling.iter().skip(1) {
            let bit = turns[cell] - turns[filling[0].0] - 1;
            words.resize(bit / 16 + 1, 0);
            words[bit / 16] |= 1 << (bit % 16);
        }
        words.into()
    };
    let shadows = anchors.fillings.iter().map(|own| own.iter().map(|it| shadow(it)).collect());
    Tiling { scan: anchors.scan, covered: anchors.covered, shadows: shadows.collect() }
}
