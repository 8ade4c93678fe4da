//! Unranks the ways to deal a model, straight into rows. Few of a deck's copies are in a hand, so
//! this never lists the values of all sites.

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

#[derive(Debug)]
pub(crate) struct Dealer {
    pub tables: Tables,
    roles: Vec<SiteRole>,
    /// For each site, the ways of its values where they are not all 1.
    ways: Vec<Vec<BigUint>>,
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
        Self { tables, roles: labelled.roles, ways, blank }
    }

    /// Each index is below the count, has as many limbs, and is used up.
    pub fn deal(&self, indices: &mut [u64], positions: &mut [Position]) {
        self.tables.cpu.run(Deals { dealer: self, indices, positions });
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
                let place = |nth| self.place(nth_free(bits, mask, taken, nth), *value, row, taken);
                match subsets.ways(node.free, pieces) {
                    Some(ways) => subsets.unrank(limbs::divide(index, ways), pieces, place),
                    None => {
                        let number = divide(index, &big_ways(node.free, pieces));
                        big_unrank(number, node.free, pieces, place);
                    }
                }
            }
            _ => {}
        }
        edge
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
