//! The reduced diagram as one flat array of words, which serves every plan at one lookup a step.
//!
//! A node's edges divide its indices among them. An edge of a pool step stands for every way to
//! place its pieces on the free sites, and that placement is the lowest digit of what is left:
//!
//! ```text
//! index at a node = offset of the edge + placement + ways * index at the child
//! ```
//!
//! **Frozen**: a saved index holds these words as they are.

use super::file::TableWords;
use super::subsets::Subsets;
use crate::base::cpu::Cpu;
use crate::model::words::ones;
use crate::plan::{Decision, Question};

/// Where a node starts in the words.
pub(super) type Address = u32;
pub(super) const DEAD: Address = Address::MAX;
pub(super) const HEADER_WORDS: usize = 2;
/// Above the action in a header's first word: the free sites, of which a pool has at most 1,024,
/// then whether the node is blank, then the limbs.
pub(super) const FREE_SHIFT: u32 = 32;
pub(super) const BLANK_SHIFT: u32 = 43;
pub(super) const LIMBS_SHIFT: u32 = 44;

/// The numbers of sites, of spots, and of values that a spot has.
pub(super) type SiteCounts = [usize; 3];
#[derive(Debug)]
pub(super) struct NodeTables {
    /// Each node: its header, an offset for each label from its first to its last, and then the
    /// children, two to a word. A label without an edge has no width and a dead child.
    pub words: TableWords,
    pub actions: Vec<Operation>,
    pub root: Address,
    /// How many 64-bit limbs the count has.
    pub limbs: usize,
    pub nodes: usize,
    pub sites: usize,
    /// Cells and cards come first among the sites, and each has a bit in a mask.
    pub spots: usize,
    /// One more than the largest value of a spot.
    pub spot_values: usize,
    pub subsets: Subsets,
    pub cpu: Cpu,
}

/// What a node decides. It is a [`Decision`] with the pool as plain words.
#[derive(Debug)]
pub(super) enum Operation {
    Ask(Question),
    OneMore(usize),
    Pool { value: u32, mask: Box<[u64]>, most: u32 },
    End,
}

/// A node with its header taken apart.
#[derive(Clone, Copy)]
pub(super) struct TableNode<'a> {
    pub action: &'a Operation,
    pub action_number: u32,
    /// The free sites of a pool step's pool.
    pub free: u32,
    /// Whether one path leads on from here, and all its labels are 0.
    pub is_blank: bool,
    pub first_label: u32,
    pub labels: usize,
    /// The length of each offset, and of any index at this node.
    pub limbs: usize,
    /// The offsets, then the children, then other nodes.
    pub body: &'a [u64],
}

impl NodeTables {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
            + self.actions.len() * (size_of::<Operation>() + 8 * self.mask_words())
            + self.subsets.bytes()
    }

    pub fn mask_words(&self) -> usize {
        self.spots.div_ceil(64)
    }

    #[inline(always)]
    pub fn node(&self, address: Address) -> TableNode<'_> {
        let (header, body) = self.words[address as usize..].split_at(HEADER_WORDS);
        TableNode {
            action: &self.actions[header[0] as u32 as usize],
            action_number: header[0] as u32,
            free: ((header[0] % (1 << BLANK_SHIFT)) >> FREE_SHIFT) as u32,
            is_blank: header[0] >> BLANK_SHIFT & 1 == 1,
            limbs: (header[0] >> LIMBS_SHIFT) as usize,
            first_label: header[1] as u32,
            labels: (header[1] >> 32) as usize,
            body,
        }
    }

    /// How many indices a node has, if the count fits `u64`.
    pub fn completions(&self, address: Address) -> u64 {
        let (mut node, mut before, mut ways) = (self.node(address), 0, 1);
        while let Some(edge) = node.edges().next_back() {
            before += ways * node.body[edge];
            ways *= self.ways(node, edge);
            node = self.node(node.child(edge));
        }
        before + ways
    }

    pub fn ways(&self, node: TableNode, edge: usize) -> u64 {
        match node.action {
            Operation::Pool { .. } => self.subsets.binomial(node.free, node.label(edge) as usize),
            _ => 1,
        }
    }
}

impl<'a> TableNode<'a> {
    #[inline(always)]
    pub fn offset(self, edge: usize) -> &'a [u64] {
        &self.body[edge * self.limbs..][..self.limbs]
    }

    #[inline(always)]
    pub fn child(self, edge: usize) -> Address {
        (self.body[self.labels * self.limbs + edge / 2] >> (edge % 2 * 32)) as Address
    }

    #[inline(always)]
    pub fn label(self, edge: usize) -> u32 {
        self.first_label + edge as u32
    }

    #[inline(always)]
    pub fn edge(self, label: u32) -> Option<usize> {
        let edge = label.wrapping_sub(self.first_label) as usize;
        (edge < self.labels && self.child(edge) != DEAD).then_some(edge)
    }

    pub fn site(self) -> Option<usize> {
        if let Operation::Ask(question) = self.action { question.site() } else { None }
    }

    pub fn edges(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.labels).filter(move |&edge| self.child(edge) != DEAD)
    }
}

impl Operation {
    pub fn of(decision: &Decision, spots: usize) -> Self {
        match decision {
            Decision::Ask(question) => Operation::Ask(*question),
            Decision::OneMore(site) => Operation::OneMore(*site),
            Decision::Pool(pool) => {
                let mut mask = vec![0; spots.div_ceil(64)];
                pool.sites.ones().for_each(|site| take(&mut mask, site));
                Operation::Pool { value: pool.value, mask: mask.into(), most: pool.most }
            }
            Decision::End => Operation::End,
        }
    }
}

/// The table of binomials that these pool steps need.
pub(super) fn subsets_for(actions: &[Operation]) -> Subsets {
    Subsets::new(actions.iter().filter_map(|action| match action {
        Operation::Pool { mask, most, .. } => Some((sites_of(mask).count(), *most as usize)),
        _ => None,
    }))
}

pub(super) fn sites_of(mask: &[u64]) -> impl Iterator<Item = usize> {
    mask.iter().enumerate().flat_map(|(nth, &word)| ones(word).map(move |bit| 64 * nth + bit))
}

/// Marks a site as taken. Sites other than spots are in no pool, so it does no harm to mark them.
#[inline(always)]
pub(super) fn take(taken: &mut [u64], site: usize) {
    if let Some(word) = taken.get_mut(site / 64) {
        *word |= 1 << (site % 64);
    }
}
