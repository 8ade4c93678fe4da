//! Distances to mate, found ply by ply from the mates backwards.
//!
//! A position is won if some move leads to a lost one, and lost if all lead to won ones. Counting
//! down a position's open moves would go wrong here, as two of them may lead into one class, so the
//! moves are looked up again instead.

use std::collections::HashMap;

use enumera::{Format, Indexer, Result, Space};

use crate::position::{self, Material, Position};

/// Plies to mate: even if the side to move is mated, odd if it mates.
type Plies = u8;

/// Not decided yet, and in the end a draw.
const OPEN: Plies = Plies::MAX;

pub struct Table {
    space: Space,
    indexer: Indexer,
    plies: Vec<Plies>,
}

#[derive(Default)]
pub struct Tablebase(HashMap<Material, Table>);

/// For each distance, the indices known to be decided by then.
#[derive(Default)]
struct Agenda(Vec<Vec<u64>>);

fn is_lost(plies: Plies) -> bool {
    plies != OPEN && plies.is_multiple_of(2)
}

impl Table {
    pub fn len(&self) -> usize {
        self.plies.len()
    }

    /// The most moves that White, to move, needs for a mate, and a position that takes so many.
    pub fn longest_mate(&self) -> Result<Option<(u8, String)>> {
        let mut longest = (0, 0);
        for (index, &plies) in (0..).zip(&self.plies) {
            let is_longer_win = plies != OPEN && !is_lost(plies) && plies > longest.0;
            if is_longer_win && position::side_to_move(&self.position(index)?) == 0 {
                longest = (plies, index);
            }
        }
        let fen = self.space.unrank(longest.1)?.to_notation(Format::Fen)?;
        Ok((longest.0 > 0).then_some((longest.0.div_ceil(2), fen)))
    }

    fn position(&self, index: u64) -> Result<Position> {
        let mut position = Position::default();
        self.indexer.unrank_bitboards(index, &mut position)?;
        Ok(position)
    }

    fn probe(&self, position: &Position) -> Result<Plies> {
        Ok(self.plies[self.indexer.rank_bitboards(position)? as usize])
    }
}

impl Agenda {
    fn add(&mut self, plies: Plies, index: u64) {
        assert!(plies != OPEN, "a mate is too long for a byte");
        self.0.resize(self.0.len().max(usize::from(plies) + 1), Vec::new());
        self.0[usize::from(plies)].push(index);
    }
}

impl Tablebase {
    /// Solves an endgame, after all that captures lead to.
    pub fn solve(&mut self, material: Material) -> Result<&Table> {
        if !self.0.contains_key(&material) {
            for smaller in material.after_captures() {
                self.solve(smaller)?;
            }
            let space = material.model()?.space()?;
            let indexer = space.indexer()?;
            let mut table = Table { plies: vec![OPEN; indexer.count() as usize], space, indexer };
            let agenda = self.ends(&table)?;
            self.work_back(&mut table, agenda)?;
            self.0.insert(material, table);
        }
        Ok(&self.0[&material])
    }

    /// The positions that a mate or a capture decides.
    fn ends(&self, table: &Table) -> Result<Agenda> {
        let mut agenda = Agenda::default();
        for index in 0..table.indexer.count() {
            let position = table.position(index)?;
            if let Some(plies) = self.loss(table, &position)? {
                agenda.add(plies, index);
            }
            for next in position::captures(&position) {
                let plies = self.probe(&next)?;
                if is_lost(plies) {
                    agenda.add(plies + 1, index);
                }
            }
        }
        Ok(agenda)
    }

    fn work_back(&self, table: &mut Table, mut agenda: Agenda) -> Result<()> {
        let (mut earlier, mut indices) = (Vec::new(), Vec::new());
        for plies in 0..OPEN {
            for index in
                agenda.0.get_mut(usize::from(plies)).map(std::mem::take).unwrap_or_default()
            {
                if table.plies[index as usize] != OPEN {
                    continue;
                }
                table.plies[index as usize] = plies;
                earlier.clear();
                earlier.extend(position::predecessors(&table.position(index)?));
                indices.resize(earlier.len(), 0);
                table.indexer.rank_bitboards_batch(earlier.as_flattened(), &mut indices)?;
                for (position, &index) in earlier.iter().zip(&indices) {
                    if table.plies[index as usize] != OPEN {
                        continue;
                    }
                    if is_lost(plies) {
                        agenda.add(plies + 1, index);
                    } else if let Some(plies) = self.loss(table, position)? {
                        agenda.add(plies, index);
                    }
                }
            }
        }
        Ok(())
    }

    /// How long the side to move can hold out, if all its moves are known to lose.
    fn loss(&self, table: &Table, position: &Position) -> Result<Option<Plies>> {
        let quiet = position::quiet_moves(position).map(|next| table.probe(&next));
        let mut longest = None;
        for plies in quiet.chain(position::captures(position).map(|next| self.probe(&next))) {
            let plies = plies?;
            if plies == OPEN || is_lost(plies) {
                return Ok(None);
            }
            longest = longest.max(Some(plies + 1));
        }
        let is_mated = || position::is_in_check(position, position::side_to_move(position));
        Ok(longest.or_else(|| is_mated().then_some(0)))
    }

    fn probe(&self, position: &Position) -> Result<Plies> {
        self.0[&Material::of(position)].probe(position)
    }
}
