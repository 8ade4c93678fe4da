//! Symmetries of a random board, as they act on layouts.

use std::collections::BTreeSet;

use super::geometry::{Board, Cells, each, mask};
use super::stock::{Layout, Stock};
use crate::random_model::Rng;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Renaming {
    cells: Vec<usize>,
    pub pieces: Vec<usize>,
    pub swaps_dice: bool,
}

impl Renaming {
    pub fn identity(board: &Board, stock: &Stock) -> Renaming {
        let [cells, pieces] = [board.points.len(), stock.pieces.len()].map(|n| (0..n).collect());
        Renaming { cells, pieces, swaps_dice: false }
    }

    /// An entry of `[symmetry]`, and what it does.
    pub fn random(rng: &mut Rng, board: &Board, stock: &Stock) -> Option<(String, Renaming)> {
        let (mut renaming, maps) = (Renaming::identity(board, stock), board.maps());
        let (mut keys, mut cycles) = (Vec::new(), Vec::new());
        if !maps.is_empty() && rng.percent(85) {
            let name;
            (name, renaming.cells) = rng.pick(&maps);
            keys.push(format!("board = '{name}'"));
        }
        if stock.players > 0 && rng.percent(35) {
            cycles.push("['red', 'blue']".to_owned());
            for (number, piece) in stock.pieces.iter().enumerate() {
                renaming.pieces[number] =
                    piece.owner.map_or(number, |owner| number + 1 - 2 * owner);
            }
        }
        if let Some((name, pieces)) = stock.family.as_ref().filter(|_| rng.percent(50)) {
            cycles.push(format!("['{name}1', '{name}2']"));
            renaming.pieces[pieces[0]..][..pieces.len()].rotate_left(pieces.len() / 2);
        }
        renaming.swaps_dice = stock.dice > 0 && rng.percent(50);
        cycles.extend(renaming.swaps_dice.then(|| "['die1', 'die2']".to_owned()));
        keys.extend((!cycles.is_empty()).then(|| format!("cycles = [{}]", cycles.join(", "))));
        (!keys.is_empty()).then(|| (format!("{{ {} }}", keys.join(", ")), renaming))
    }

    pub fn of_cells(&self, cells: Cells) -> Cells {
        mask(each(cells).map(|cell| self.cells[cell]))
    }

    pub fn keeps_placements(&self, stock: &Stock) -> bool {
        stock.pieces.iter().zip(&self.pieces).filter(|it| it.0.is_shaped).all(|(piece, &image)| {
            let targets = &stock.pieces[image].placements;
            piece.placements.iter().all(|&cells| targets.contains(&self.of_cells(cells)))
        })
    }

    pub fn apply(&self, layout: &Layout) -> Layout {
        let laid = layout.laid.iter().map(|&(it, cells)| (self.pieces[it], self.of_cells(cells)));
        let hand = layout.hand.iter().map(|&piece| self.pieces[piece]).collect();
        let mut dice = layout.dice.clone();
        dice.rotate_left(self.swaps_dice.into());
        Layout { laid: laid.collect(), hand, dice }.sorted()
    }

    fn then(&self, next: &Renaming) -> Renaming {
        Renaming {
            cells: self.cells.iter().map(|&cell| next.cells[cell]).collect(),
            pieces: self.pieces.iter().map(|&piece| next.pieces[piece]).collect(),
            swaps_dice: self.swaps_dice != next.swaps_dice,
        }
    }

    /// All that `generators` make of this, if those are at most `most`. The identity sorts first.
    pub fn closure(&self, generators: &[Renaming], most: usize) -> Option<Vec<Renaming>> {
        let (mut group, mut pending) = (BTreeSet::new(), vec![self.clone()]);
        while let Some(member) = pending.pop().filter(|_| group.len() <= most) {
            if group.insert(member.clone()) {
                pending.extend(generators.iter().map(|generator| member.then(generator)));
            }
        }
        (group.len() <= most).then(|| Vec::from_iter(group))
    }
}
