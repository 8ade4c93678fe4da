//! Unranks the ways to deal a model, straight into rows. Few of a deck's copies are in a hand, so
//! this never lists the values of all sites.

use std::sync::Arc;

use num_bigint::BigUint;

use super::nodes::{NodeTables, Operation, TableNode, sites_of, take};
use super::subsets::Subsets;
use super::tables::{Form, Tables};
use super::unrank::Destination;
use crate::Position;
use crate::base::cpu::{Bits, with_bits};
use crate::base::limbs;
use crate::base::scratch::scratch;
use crate::edition1::{Labelled, SiteRole};
use crate::model::position::PositionParts;
use crate::problem::Anchors;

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

struct DealtRow<'a> {
    dealer: &'a Dealer,
    subsets: &'a Subsets,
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
            let copies = sites_of(mask).map(|site| match &labelled.roles[site] {
                SiteRole::Copy(columns) => Some((site as u32, (*columns.get(*value as usize)?)?)),
                _ => None,
            });
            copies.collect()
        };
        let actions = if let Form::Nodes(nodes) = &tables.form { &nodes.actions[..] } else { &[] };
        let copies = actions.iter().map(|it| copies(it).unwrap_or_default()).collect();
        Self { tables, roles: labelled.roles, ways, copies, anchors: labelled.anchors, blank }
    }

    /// Each index is below the count, has as many limbs, and is used up.
    pub fn deal(&self, indices: &mut [u64], positions: &mut [Position]) {
        match &self.tables.form {
            Form::Nodes(nodes) => {
                with_bits!(nodes.cpu, |bits| self.deal_by_nodes(bits, nodes, indices, positions))
            }
            Form::Product(product) => {
                for (index, position) in indices.chunks(self.tables.limbs()).zip(&mut *positions) {
                    let (_, row) = position.parts_mut();
                    row.copy_from_slice(&self.blank);
                    let add = &mut |site: usize, value| self.roles[site].add_to(row, value);
                    product.descend(limbs::to_big(index), add);
                }
            }
        }
        let Some(anchors) = &self.anchors else { return };
        scratch!(values: [u32; anchors.fillings.len()]);
        for position in positions {
            let (_, row) = position.parts_mut();
            values.iter_mut().zip(&*row).for_each(|(value, &number)| *value = number as u32);
            anchors.spread(values).for_each(|(cell, number)| row[cell] = number.into());
        }
    }

    #[inline(always)]
    fn deal_by_nodes<B: Bits>(
        &self,
        bits: B,
        tables: &NodeTables,
        indices: &mut [u64],
        positions: &mut [Position],
    ) {
        scratch!(taken: [u64; tables.mask_words()]);
        for (index, position) in indices.chunks_exact_mut(tables.limbs).zip(positions) {
            let row = &mut position.parts_mut().1[..];
            row.copy_from_slice(&self.blank);
            taken.fill(0);
            let to = &mut DealtRow { dealer: self, subsets: &tables.subsets, row, taken };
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

impl Destination for DealtRow<'_> {
    #[inline(always)]
    fn taken(&self) -> &[u64] {
        self.taken
    }

    #[inline(always)]
    fn place(&mut self, site: usize, value: u32) {
        self.dealer.roles[site].add_to(self.row, value);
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
                self.subsets.unrank(number, pieces as usize, |nth| {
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
