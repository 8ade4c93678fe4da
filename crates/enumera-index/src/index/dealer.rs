//! Unranks the ways to deal a model, straight into rows. Few of a deck's copies are in a hand, so
//! this never lists the values of all sites.

use std::sync::Arc;

use num_bigint::BigUint;

use super::cpu::{Bits, Job};
use super::unrank::Destination;
use super::{Operation, TableNode, Tables, take};
use crate::Position;
use crate::base::limbs;
use crate::base::scratch::scratch;
use crate::edition1::samples::labelled::{Labelled, SiteRole};
use crate::model::position::PositionParts;
use crate::problem::anchors::Anchors;

#[derive(Debug)]
pub struct Dealer {
    pub tables: Tables,
    roles: Vec<SiteRole>,
    /// For each site, the ways of its values where they are not all 1.
    ways: Vec<Vec<BigUint>>,
    /// For each action that deals copies, the site and the column of each one in its pool.
    copies: Vec<Vec<(u32, u32)>>,
    anchors: Option<Arc<Anchors>>,
    blank: Vec<i64>,
}

struct Deals<'a> {
    dealer: &'a Dealer,
    indices: &'a mut [u64],
    positions: &'a mut [Position],
}

struct DealtRow<'a> {
    dealer: &'a Dealer,
    row: &'a mut [i64],
    taken: &'a mut [u64],
}

impl Dealer {
    /// `tables` are those of the labelled problem, and `blank` is the row with nothing placed.
    pub fn new(labelled: Labelled, tables: Tables, blank: Vec<i64>) -> Self {
        let mut ways = vec![Vec::new(); labelled.roles.len()];
        labelled.problem.ways.into_iter().for_each(|(site, own)| ways[site] = own);
        let copies = |action: &Operation| {
            let Operation::Pool { value, mask, .. } = action else { return None };
            let sites = (0..tables.spots).filter(|site| mask[site / 64] >> (site % 64) & 1 == 1);
            let copies = sites.map(|site| match &labelled.roles[site] {
                SiteRole::Copy(columns) => Some((site as u32, (*columns.get(*value as usize)?)?)),
                _ => None,
            });
            copies.collect()
        };
        let copies = tables.actions.iter().map(|it| copies(it).unwrap_or_default()).collect();
        Self { tables, roles: labelled.roles, ways, copies, anchors: labelled.anchors, blank }
    }

    /// Each index is below the count, has as many limbs, and is used up.
    pub fn deal(&self, indices: &mut [u64], positions: &mut [Position]) {
        if let Some(product) = &self.tables.product {
            for (index, position) in indices.chunks(self.tables.limbs()).zip(&mut *positions) {
                let (_, row) = position.parts_mut();
                row.copy_from_slice(&self.blank);
                let mut to = DealtRow { dealer: self, row, taken: &mut [] };
                let place = &mut |site, value| to.place(site, value);
                self.tables.descend_product(product, limbs::to_big(index), place);
            }
        } else {
            self.tables.cpu.run(Deals { dealer: self, indices, positions });
        }
        let Some(anchors) = &self.anchors else { return };
        scratch!(values: [u32; anchors.fillings.len()]);
        for position in positions {
            let (_, row) = position.parts_mut();
            values.iter_mut().zip(&*row).for_each(|(value, &number)| *value = number as u32);
            anchors.spread(values).for_each(|(cell, number)| row[cell] = number.into());
        }
    }
}

impl Destination for DealtRow<'_> {
    #[inline(always)]
    fn taken(&self) -> &[u64] {
        self.taken
    }

    #[inline(always)]
    fn place(&mut self, site: usize, value: u32) {
        let row = &mut *self.row;
        match &self.dealer.roles[site] {
            SiteRole::Copy(columns) => {
                _ = columns[value as usize].inspect(|&it| row[it as usize] += 1)
            }
            &SiteRole::Number { column, unit } => {
                row[column] = row[column].wrapping_add(unit.wrapping_mul(value.into()))
            }
            SiteRole::InPlay => {}
        }
        take(self.taken, site);
    }

    #[inline(always)]
    fn ways(&self, site: usize, value: u32) -> Option<&BigUint> {
        self.dealer.ways[site].get(value as usize)
    }

    #[inline(always)]
    fn place_at_once<B: Bits>(
        &mut self,
        bits: B,
        node: TableNode,
        mask: &[u64],
        pieces: u32,
        number: u64,
    ) -> bool {
        match self.dealer.copies[node.action_number as usize][..] {
            // A lot's copies lie side by side, so which of them are taken changes no row.
            [(_, column), .., (_, last)] if column == last => {
                self.row[column as usize] += i64::from(pieces);
                take_first(bits, mask, self.taken, pieces);
            }
            ref all if all.len() == node.free as usize => {
                self.dealer.tables.subsets.unrank(number, pieces as usize, |nth| {
                    let (site, column) = all[nth as usize];
                    self.row[column as usize] += 1;
                    take(self.taken, site as usize);
                })
            }
            _ => return false,
        }
        true
    }
}

/// Takes the first `sites` of those in `mask` that are free.
#[inline(always)]
fn take_first<B: Bits>(bits: B, mask: &[u64], taken: &mut [u64], mut sites: u32) {
    for (mask, taken) in mask.iter().zip(taken) {
        let first = bits.deposit(!u64::MAX.unbounded_shl(sites), mask & !*taken);
        (*taken, sites) = (*taken | first, sites - first.count_ones());
    }
}

impl Job for Deals<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { dealer, indices, positions } = self;
        let tables = &dealer.tables;
        scratch!(taken: [u64; tables.mask_words()]);
        for (index, position) in indices.chunks_exact_mut(tables.limbs()).zip(positions) {
            let row = &mut position.parts_mut().1[..];
            row.copy_from_slice(&dealer.blank);
            taken.fill(0);
            let to = &mut DealtRow { dealer, row, taken };
            let mut node = tables.node(tables.root);
            while !node.is_blank {
                // With the length a constant, the loops over limbs unroll.
                node = tables.node(match node.limbs {
                    1 => tables.descend(bits, TableNode { limbs: 1, ..node }, index, to),
                    _ => tables.descend(bits, node, index, to),
                });
            }
        }
    }
}
