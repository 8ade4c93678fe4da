//! Plain data that ranks: the diagram as flat tables, and rank and unrank over them.
//!
//! A node's edges divide its indices among them. An edge of a pool step stands for every way to
//! place its pieces on the free sites, and that placement is the lowest digit of what is left:
//!
//! ```text
//! index at a node = offset of the edge + placement + ways * index at the child
//! ```

pub mod bitboards;
pub mod compiled;
pub mod cursor;
pub mod dealer;
pub mod file;
pub mod finding;
mod flatten;
mod fused;
mod packing;
mod pages;
mod product;
mod rank;
pub mod readers;
mod representative;
mod rows;
mod source;
mod sparse;
mod stored;
mod subsets;
mod ties;
mod unrank;

use num_bigint::BigUint;

use crate::base::cpu::{self, Cpu};
use crate::diagram::Completions;
use crate::plan::Question;
use subsets::Subsets;
pub use unrank::LANES;

/// Where a node starts in the words.
type Address = u32;
const DEAD: Address = Address::MAX;
const HEADER_WORDS: usize = 2;
/// Above the action in a header's first word: the free sites, of which a pool has at most 1,024,
/// then whether the node is blank, then the limbs.
const FREE_SHIFT: u32 = 32;
const BLANK_SHIFT: u32 = 43;
const LIMBS_SHIFT: u32 = 44;

/// Immutable, and so shared freely between threads.
#[derive(Debug)]
pub struct Tables {
    /// Each node: its header, an offset for each label from its first to its last, and then the
    /// children, two to a word. A label without an edge has no width and a dead child.
    words: file::TableWords,
    actions: Vec<Operation>,
    root: Address,
    pub count: BigUint,
    pub nodes: usize,
    pub sites: usize,
    /// Cells and cards come first among the sites, and each has a bit in a mask.
    spots: usize,
    /// One more than the largest value of a spot.
    spot_values: usize,
    subsets: Subsets,
    cpu: Cpu,
    /// Stands in for the words and the root, under some of the best plans.
    product: Option<Box<Completions>>,
}

#[derive(Debug)]
enum Operation {
    Ask(Question),
    OneMore(usize),
    Pool { value: u32, mask: Box<[u64]>, most: u32 },
    End,
}

#[derive(Clone, Copy)]
struct TableNode<'a> {
    action: &'a Operation,
    action_number: u32,
    /// The free sites of a pool step's pool.
    free: u32,
    /// Whether one path leads on from here, and all its labels are 0.
    is_blank: bool,
    first_label: u32,
    labels: usize,
    /// The length of each offset, and of any index at this node.
    limbs: usize,
    /// The offsets, then the children, then other nodes.
    body: &'a [u64],
}

impl Tables {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
            + self.actions.len() * (size_of::<Operation>() + 8 * self.mask_words())
            + self.subsets.bytes()
            + self.product.as_ref().map_or(0, |product| product.bytes())
    }

    fn mask_words(&self) -> usize {
        self.spots.div_ceil(64)
    }

    #[inline(always)]
    fn node(&self, address: Address) -> TableNode<'_> {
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
    fn completions(&self, address: Address) -> u64 {
        let (mut node, mut before, mut ways) = (self.node(address), 0, 1);
        while let Some(edge) = node.edges().next_back() {
            before += ways * node.body[edge];
            ways *= self.ways(node, edge);
            node = self.node(node.child(edge));
        }
        before + ways
    }

    fn ways(&self, node: TableNode, edge: usize) -> u64 {
        match node.action {
            Operation::Pool { .. } => self.subsets.binomial(node.free, node.label(edge) as usize),
            _ => 1,
        }
    }
}

impl<'a> TableNode<'a> {
    #[inline(always)]
    fn offset(self, edge: usize) -> &'a [u64] {
        &self.body[edge * self.limbs..][..self.limbs]
    }

    #[inline(always)]
    fn child(self, edge: usize) -> Address {
        (self.body[self.labels * self.limbs + edge / 2] >> (edge % 2 * 32)) as Address
    }

    #[inline(always)]
    fn label(self, edge: usize) -> u32 {
        self.first_label + edge as u32
    }

    #[inline(always)]
    fn edge(self, label: u32) -> Option<usize> {
        let edge = label.wrapping_sub(self.first_label) as usize;
        (edge < self.labels && self.child(edge) != DEAD).then_some(edge)
    }

    fn site(self) -> Option<usize> {
        if let Operation::Ask(question) = self.action { question.site() } else { None }
    }

    fn edges(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.labels).filter(move |&edge| self.child(edge) != DEAD)
    }
}

impl Question {
    /// The site and the value that an answer gives it.
    #[inline(always)]
    fn assignment(self, answer: u32) -> Option<(usize, u32)> {
        match self {
            Question::Value(site) => Some((site, answer)),
            Question::Place { value, first, .. } => {
                Some((first + answer.checked_sub(1)? as usize, value))
            }
        }
    }
}

/// Marks a site as taken. Sites other than spots are in no pool, so it does no harm to mark them.
#[inline(always)]
fn take(taken: &mut [u64], site: usize) {
    if let Some(word) = taken.get_mut(site / 64) {
        *word |= 1 << (site % 64);
    }
}
