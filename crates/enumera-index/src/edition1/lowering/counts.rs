//! The terms that read the position, which are counts, vars and `pos`, as tallies.

use super::{Lowered, Lowering};
use crate::Result;
use crate::model::term::PieceSet;
use crate::problem::{
    DIGIT_BITS, FALSE, Formula, Holder, INFINITY, Int, NumberSites, TallyDraft, Values, WeightsId,
};

impl Lowering<'_> {
    /// How many of `pieces` are in `places`.
    pub(super) fn count(
        &mut self,
        pieces: &PieceSet,
        places: impl Iterator<Item = usize>,
    ) -> Formula {
        let (cells, empty) = (self.encoding.cells, self.input.schema.pieces.len());
        let counts_empty = pieces.contains(empty);
        let back = self.back.as_ref();
        let mut chosen = vec![false; empty];
        for piece in pieces.ones().filter(|&piece| piece != empty) {
            chosen[back.map_or(piece, |back| back.pieces[piece])] = true;
        }
        let (mut on_board, mut piles): (Vec<_>, Vec<_>) = places.partition(|&place| place < cells);
        on_board.iter_mut().for_each(|cell| *cell = back.map_or(*cell, |back| back.cells[*cell]));
        piles
            .iter_mut()
            .for_each(|pile| *pile = back.map_or(*pile - cells, |b| b.piles[*pile - cells]));
        on_board.sort_unstable();

        // Counting `empty` is counting the cells, less those with a piece that is not counted.
        let on_cells = self.count_on_cells(&on_board, |piece| chosen[piece] != counts_empty);
        let (constant, sign) = if counts_empty { (on_board.len() as Int, -1) } else { (0, 1) };
        let mut draft = TallyDraft::default();
        for pile in piles {
            for piece in (0..empty).filter(|&piece| chosen[piece]) {
                let column = self.input.schema.slot_column(pile, piece);
                match column.map(|column| self.encoding.holders[column]) {
                    Some(Holder::Card { site, value }) => {
                        let values = 0..self.encoding.sites[site].size as u32;
                        draft.add(site, values.map(|other| Int::from(other == value)));
                    }
                    Some(Holder::Number(index)) => {
                        self.add_number(&self.encoding.numbers[index], &mut draft)
                    }
                    _ => {}
                }
            }
        }
        let in_piles = self.problem.finish(draft);
        self.problem.sum(constant, [(sign, on_cells), (1, in_piles)])
    }

    fn count_on_cells(&mut self, cells: &[usize], is_counted: impl Fn(usize) -> bool) -> Formula {
        if let Some(anchors) = &self.encoding.anchors {
            return self.count_at_anchors(anchors, cells, is_counted);
        }
        let mut last: Option<(&Values, Option<WeightsId>)> = None;
        let mut parts = Vec::with_capacity(cells.len());
        for &cell in cells {
            let site = &self.encoding.sites[cell];
            if !last.is_some_and(|(values, _)| Values::ptr_eq(values, &site.values)) {
                let mut weights = vec![0; site.size];
                for &value in &site.values[1..] {
                    weights[value as usize] = is_counted(value as usize - 1).into();
                }
                last = Some((&site.values, self.problem.tallies.share(&weights)));
            }
            parts.extend(last.and_then(|(_, weights)| Some((cell, weights?))));
        }
        self.problem.tally(parts)
    }

    pub(super) fn add_number(&self, number: &NumberSites, draft: &mut TallyDraft) {
        for (digit, site) in number.sites.clone().rev().enumerate() {
            let values = 0..self.encoding.sites[site].size;
            draft.add(site, values.map(|value| (value as Int) << (DIGIT_BITS * digit)));
        }
    }

    pub(super) fn var(&mut self, var: usize) -> Formula {
        let source = self.back.as_ref().map_or(var, |back| back.vars[var]);
        let first_var = self.encoding.numbers.len() - self.input.schema.vars.len();
        let number = &self.encoding.numbers[first_var + source];
        let mut draft = TallyDraft::default();
        match self.back.as_ref().map(|back| &back.values[var]).filter(|back| !back.is_empty()) {
            Some(back) => {
                let mut renamed = vec![0; back.len()];
                back.iter().enumerate().for_each(|(value, &source)| renamed[source] = value as Int);
                draft.add(number.sites.start, renamed.into_iter());
            }
            None => self.add_number(number, &mut draft),
        }
        let offset = self.problem.finish(draft);
        self.problem.sum(number.min.into(), [(1, offset)])
    }

    /// The cell of piece `nth` is the number of prefixes of the board with at most `nth` pieces.
    pub(super) fn position(&mut self, pieces: &PieceSet, nth: Int) -> Result<Lowered> {
        let mut prefixes = Vec::new();
        for length in 1..=self.encoding.cells {
            let seen = self.count(pieces, 0..length);
            prefixes.push((1, self.problem.formulas.within(seen, -INFINITY, nth)));
            self.budget.check(self.problem.bytes())?;
        }
        let formulas = &mut self.problem.formulas;
        let present = prefixes.pop().map_or(FALSE, |(_, whole)| formulas.not(whole));
        Ok(Lowered { value: formulas.sum(0, prefixes), present })
    }
}
