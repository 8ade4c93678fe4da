//! Goes through the positions in index order like an odometer, with no search and no division.
//!
//! The placements change fastest, the first of them most of all; when they have all come round, the
//! path moves on at its lowest node that has another edge.

use num_bigint::BigUint;

use super::nodes::{Address, DEAD, NodeTables, Operation, TableNode, take};
use super::rank::Follower;
use super::subsets;
use super::tables::{Form, Tables};
use super::unrank::nth_free;
use crate::base::cpu::{Bits, Portable, with_bits};

/// A position, with its path and its placements.
#[derive(Default)]
pub struct Cursor {
    pub values: Vec<u32>,
    /// The sites that the last move wrote to, each with the value that it had before.
    pub changes: Vec<(usize, u32)>,
    path: Vec<(Address, usize)>,
    /// The pool steps of the path that place something.
    placements: Vec<CursorPlacement>,
    /// For each placed piece, its number among the free sites, and its site.
    chosen: Vec<u32>,
    sites: Vec<usize>,
    /// The sites that the steps other than pool steps take.
    asked: Vec<u64>,
    taken: Vec<u64>,
    /// A product has no path to move on, so there each position is unranked.
    index_in_product: BigUint,
}

struct CursorPlacement {
    address: Address,
    pieces: std::ops::Range<usize>,
    free: u32,
}

impl<'a> Follower<'a> for &mut Cursor {
    fn follow(&mut self, address: Address, node: TableNode<'a>, edge: usize, chosen: &[u32]) {
        self.path.push((address, edge));
        if !chosen.is_empty() {
            let pieces = self.chosen.len()..self.chosen.len() + chosen.len();
            self.placements.push(CursorPlacement { address, pieces, free: node.free });
            self.chosen.extend_from_slice(chosen);
        }
    }
}

impl Cursor {
    /// `index` is below the count.
    pub fn new(tables: &Tables, index: &BigUint) -> Self {
        let mut values = vec![0; tables.sites];
        tables.unrank(index, &mut values);
        let Form::Nodes(tables) = &tables.form else {
            return Self { values, index_in_product: index.clone(), ..Self::default() };
        };
        let asked = vec![0; tables.mask_words()];
        let mut cursor = Self { values: vec![0; tables.sites], asked, ..Self::default() };
        tables.trace(&values, &mut cursor);
        for at in 0..cursor.path.len() {
            cursor.write(tables, cursor.path[at], true);
        }
        cursor.place(tables, Portable);
        cursor
    }

    /// Moves to the next position, which must exist.
    #[inline]
    pub fn advance(&mut self, tables: &Tables) {
        self.changes.clear();
        match &tables.form {
            Form::Nodes(nodes) => with_bits!(nodes.cpu, |bits| self.advance_path(nodes, bits)),
            Form::Product(_) => self.advance_by_unranking(tables),
        }
    }

    #[inline(always)]
    fn advance_path<B: Bits>(&mut self, tables: &NodeTables, bits: B) {
        if self.nudge(tables) {
            return;
        }
        self.lift();
        let mut placements = self.placements.iter();
        if !placements.any(|p| subsets::advance(&mut self.chosen[p.pieces.clone()], p.free)) {
            self.next_path(tables);
        }
        self.place(tables, bits);
    }

    #[cold]
    fn advance_by_unranking(&mut self, tables: &Tables) {
        let mut values = vec![0; tables.sites];
        self.index_in_product += 1u32;
        tables.unrank(&self.index_in_product, &mut values);
        values.into_iter().enumerate().for_each(|(site, value)| self.set(site, value));
    }

    #[inline(always)]
    fn set(&mut self, site: usize, value: u32) {
        let old = std::mem::replace(&mut self.values[site], value);
        if old != value {
            self.changes.push((site, old));
        }
    }

    /// Makes or takes back what an edge other than a pool step's says.
    #[inline(always)]
    fn write(&mut self, tables: &NodeTables, (address, edge): (Address, usize), is_made: bool) {
        let node = tables.node(address);
        match *node.action {
            Operation::Ask(question) => {
                if let Some((site, value)) = question.assignment(node.label(edge)) {
                    self.set(site, if is_made { value } else { 0 });
                    if let Some(word) = self.asked.get_mut(site / 64) {
                        *word = *word & !(1 << (site % 64)) | u64::from(is_made) << (site % 64);
                    }
                }
            }
            Operation::OneMore(site) if is_made => {
                self.set(site, self.values[site] + node.label(edge))
            }
            Operation::OneMore(site) => self.set(site, self.values[site] - node.label(edge)),
            Operation::Pool { .. } | Operation::End => {}
        }
    }

    #[inline(always)]
    fn lift(&mut self) {
        while let Some(site) = self.sites.pop() {
            self.set(site, 0);
        }
    }

    /// Puts the chosen pieces on the board. Every site that is asked for is asked before any pool.
    #[inline(always)]
    fn place<B: Bits>(&mut self, tables: &NodeTables, bits: B) {
        self.taken.clone_from(&self.asked);
        self.sites.resize(self.chosen.len(), 0);
        for at in 0..self.placements.len() {
            let Operation::Pool { value, mask, .. } =
                tables.node(self.placements[at].address).action
            else {
                continue;
            };
            for piece in self.placements[at].pieces.clone().rev() {
                let site = nth_free(bits, mask, &self.taken, self.chosen[piece]);
                take(&mut self.taken, site);
                self.sites[piece] = site;
                self.set(site, *value);
            }
        }
    }

    /// The commonest move: the first piece steps to the very next site. Later pieces are numbered
    /// among the sites that it leaves, so one that stood there just changes places with it.
    #[inline(always)]
    fn nudge(&mut self, tables: &NodeTables) -> bool {
        let Some(first) = self.placements.first() else { return false };
        let limit = if first.pieces.len() > 1 { self.chosen[1] } else { first.free };
        let (from, to) = (self.sites[0], self.sites[0] + 1);
        let Operation::Pool { value, mask, .. } = tables.node(first.address).action else {
            return false;
        };
        if self.chosen[0] + 1 >= limit
            || (mask[to / 64] & !self.asked[to / 64]) >> (to % 64) & 1 == 0
        {
            return false;
        }
        if self.values[to] != 0 {
            self.sites.iter_mut().for_each(|site| *site -= usize::from(*site == to));
        }
        self.set(from, self.values[to]);
        self.set(to, *value);
        self.chosen[0] += 1;
        self.sites[0] = to;
        true
    }

    #[inline(always)]
    fn next_path(&mut self, tables: &NodeTables) {
        while let Some((address, edge)) = self.path.pop() {
            self.write(tables, (address, edge), false);
            if let Some(last) = self.placements.pop_if(|last| last.address == address) {
                self.chosen.truncate(last.pieces.start);
            }
            let node = tables.node(address);
            if let Some(next) = (edge + 1..node.labels).find(|&edge| node.child(edge) != DEAD) {
                return self.descend(tables, address, next);
            }
        }
    }

    /// Takes `edge`, and from there every first edge until nothing is left to write.
    #[inline(always)]
    fn descend(&mut self, tables: &NodeTables, mut address: Address, mut edge: usize) {
        loop {
            let node = tables.node(address);
            match node.action {
                _ if node.is_blank => return,
                Operation::Pool { .. } if node.label(edge) > 0 => {
                    let first = self.chosen.len();
                    self.chosen.extend(0..node.label(edge));
                    self.placements.push(CursorPlacement {
                        address,
                        pieces: first..self.chosen.len(),
                        free: node.free,
                    });
                }
                _ => self.write(tables, (address, edge), true),
            }
            self.path.push((address, edge));
            (address, edge) = (node.child(edge), 0);
        }
    }
}
