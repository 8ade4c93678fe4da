//! Unranks the ways to deal a model, straight into rows. Few of a deck's copies are in a hand, so
//! this never lists the values of all sites.

use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;

use super::cpu::{Bits, Job};
use super::subsets::{big_unrank, big_ways};
use super::unrank::nth_free;
use super::{Operation, TableNode, Tables, take};
use crate::Position;
use crate::base::limbs;
use crate::base::scratch::scratch;
use crate::edition1::samples::labelled::{Labelled, SiteRole};
use crate::problem::anchors::Anchors;

#[derive(Debug)]
pub(crate) struct Dealer {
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
        self.tables.cpu.run(Deals { dealer: self, indices, positions });
        let Some(anchors) = &self.anchors else { return };
        scratch!(values: [u32; anchors.fillings.len()]);
        for Position { row, .. } in positions {
            values.iter_mut().zip(&*row).for_each(|(value, &number)| *value = number as u32);
            anchors.spread(values).for_each(|(cell, number)| row[cell] = number.into());
        }
    }

    #[inline(always)]
    fn place(&self, site: usize, value: u32, row: &mut [i64], taken: &mut [u64]) {
        match &self.roles[site] {
            SiteRole::Copy(columns) => {
                _ = columns[value as usize].inspect(|&it| row[it as usize] += 1)
            }
            &SiteRole::Number { column, unit } => {
                row[column] = row[column].wrapping_add(unit.wrapping_mul(value.into()))
            }
            SiteRole::InPlay => {}
        }
        take(taken, site);
    }

    /// Takes the edge that `index` lies in, and gives its number.
    #[inline(always)]
    fn step<B: Bits>(
        &self,
        bits: B,
        node: TableNode,
        index: &mut [u64],
        row: &mut [i64],
        taken: &mut [u64],
    ) -> usize {
        let index = &mut index[..node.limbs];
        let edge = node.find(index);
        limbs::subtract(index, node.offset(edge));
        let label = node.label(edge);
        match node.action {
            Operation::Ask(question) => {
                if let Some((site, value)) = question.assignment(label) {
                    self.place(site, value, row, taken);
                    self.ways[site].get(value as usize).inspect(|ways| drop(divide(index, ways)));
                }
            }
            Operation::Pool { value, mask, .. } if label > 0 => {
                let (subsets, pieces) = (&self.tables.subsets, label as usize);
                let Some(ways) = subsets.ways(node.free, pieces) else {
                    let number = divide(index, &big_ways(node.free, pieces));
                    big_unrank(number, node.free, pieces, |nth| {
                        self.place(nth_free(bits, mask, taken, nth), *value, row, taken)
                    });
                    return edge;
                };
                let number = limbs::divide(index, ways);
                match self.copies[node.action_number as usize][..] {
                    // A lot's copies lie side by side, so which of them are taken changes no row.
                    [(_, column), .., (_, last)] if column == last => {
                        row[column as usize] += i64::from(label);
                        take_first(bits, mask, taken, label);
                    }
                    ref all if all.len() == node.free as usize => {
                        subsets.unrank(number, pieces, |nth| {
                            let (site, column) = all[nth as usize];
                            row[column as usize] += 1;
                            take(taken, site as usize);
                        })
                    }
                    _ => subsets.unrank(number, pieces, |nth| {
                        self.place(nth_free(bits, mask, taken, nth), *value, row, taken)
                    }),
                }
            }
            _ => {}
        }
        edge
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

/// Divides `index` and gives the remainder.
fn divide(index: &mut [u64], divisor: &BigUint) -> BigUint {
    if let Ok(divisor) = u64::try_from(divisor) {
        return limbs::divide(index, divisor).into();
    }
    let (rest, remainder) = limbs::to_big(index).div_rem(divisor);
    limbs::from_big(&rest, index);
    remainder
}

impl Job for Deals<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { dealer, indices, positions } = self;
        let tables = &dealer.tables;
        scratch!(taken: [u64; tables.mask_words()]);
        for (index, position) in indices.chunks_exact_mut(tables.limbs()).zip(positions) {
            let row = &mut position.row[..];
            row.copy_from_slice(&dealer.blank);
            taken.fill(0);
            let mut node = tables.node(tables.root);
            while !node.is_blank {
                // With the length a constant, the loops over limbs unroll.
                let edge = match node.limbs {
                    1 => dealer.step(bits, TableNode { limbs: 1, ..node }, index, row, taken),
                    _ => dealer.step(bits, node, index, row, taken),
                };
                node = tables.node(node.child(edge));
            }
        }
    }
}
