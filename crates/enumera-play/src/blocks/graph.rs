//! The blocks that have been met and their edges.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use indexmap::IndexMap;

use super::arena::{Address, Arena};
use super::lanes::listed;
use super::plan::{Block, Plan};
use super::transfer::Transfer;
use crate::base::budget::Budget;
use crate::numbering::keys::KeySet;
use crate::zeroed::Zeroed;
use crate::{Error, ErrorKind, Result};

/// The words of the blocks that are worked on between two looks at the budget.
const WORDS_A_ROUND: usize = 1 << 16;
/// What a block costs beside its words, as so many words.
const WORDS_A_BLOCK: usize = 16;
/// With layers on disk, the blocks may take so many times the memory limit. The layers that are
/// needed together would hardly fit beyond that, and a game that is too large must not fill the disk.
pub const MOST_LIMITS: u64 = 3;
/// For a block with no position in play.
pub(super) const VOID: Address = Address::MAX;

/// Called between rounds, with what the budget has said. It may save the graph.
pub type Between<'a> = &'a mut dyn FnMut(&Graph, Result<()>) -> Result<()>;

pub struct Graph {
    pub(super) plan: Plan,
    /// Their numbers are those of the slots.
    pub(super) keys: KeySet,
    pub(super) slots: Vec<Slot>,
    pub(super) classes: Vec<Class>,
    pub(super) arena: Arena,
    /// For a frame and the members that fix a block, the least lane of each class of positions.
    stabilisers: IndexMap<(u32, Vec<u32>), Vec<u64>>,
    /// How many classes have had their lanes judged.
    pub(super) judged: usize,
    /// The positions in them that keep the rules, and the classes of positions that are in play.
    pub in_space: u64,
    pub(super) in_play: u64,
    /// How many classes have the states of values. The others have those of the search for positions.
    pub(super) valued: usize,
    /// Counts the plies forward, and again from 0 going back.
    pub(super) ply: u32,
    pub(super) is_going_back: bool,
    /// Going back by layers, no class of this layer or a later one has anything new to look at.
    pub(super) settled_from: Option<u32>,
    /// Whether play only goes one way, so that it has no use for most blocks at any one time.
    pub(super) is_layered: bool,
    /// A plane for each bit of the distances, with the lanes of each class's first block.
    pub(super) distances: Vec<Zeroed<AtomicU64>>,
    /// Which entries of `[moves]` have been made.
    pub(super) made: Vec<AtomicBool>,
    /// Those of edges, masks and distances.
    pub(super) other_bytes: usize,
    /// About how many nanoseconds all this has taken.
    pub(super) work: u64,
}

/// One block.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub address: Address,
    pub class: u32,
    /// The member of the group that sends the class's first block here.
    pub member: u32,
}

pub(super) struct Class {
    pub slots: Range<u32>,
    stabiliser: u32,
    /// The words of one plane of a block.
    pub words: u32,
    /// Where those start in a plane of distances.
    pub first_word: u64,
    /// The last ply in which new positions of it were found.
    pub layer: Option<u32>,
    /// When lanes of it were last decided, by the clock of the way back.
    pub decided_at: u32,
    /// Whether some lanes are pending, and whether some were whose moves have not been followed yet.
    pub is_waiting: AtomicBool,
    pub is_in_front: bool,
    pub moves: Option<Moves>,
    /// The lanes with no legal move, and later those in which the game has ended in a draw.
    pub exceptions: Option<Box<[u64]>>,
}

pub(super) struct Moves {
    /// By their masks, and then the cheapest first.
    pub edges: Box<[Edge]>,
    pub masks: Box<[u64]>,
}

pub(super) struct Edge {
    pub transfer: Arc<Transfer>,
    /// Of the target.
    pub address: Address,
    pub class: u32,
    /// The target's place among the blocks of its class.
    pub image: u8,
    pub entry: u32,
    /// Which of the block's masks has the lanes that can take it, unless all can.
    pub mask: Option<u16>,
    pub again: bool,
}

impl Class {
    pub fn edges(&self) -> &[Edge] {
        self.moves.as_ref().map_or(&[], |moves| &moves.edges)
    }

    pub fn mask(&self, edge: &Edge) -> Option<&[u64]> {
        let (words, moves) = (self.words as usize, self.moves.as_ref()?);
        Some(&moves.masks[usize::from(edge.mask?) * words..][..words])
    }
}

impl Graph {
    /// With a `folder`, layers that do not fit the memory go to a file there.
    pub fn new(plan: Plan, folder: Option<PathBuf>, budget: &Budget) -> Self {
        let widest = plan.lanes.frames.iter().map(Range::len).max().unwrap_or(1);
        Self {
            keys: KeySet::new(plan.width() + 1),
            arena: Arena::new(2 * widest * plan.format.members(), budget.max_memory(), folder),
            made: (0..plan.entries).map(|_| AtomicBool::new(false)).collect(),
            plan,
            slots: Vec::new(),
            classes: Vec::new(),
            stabilisers: IndexMap::new(),
            judged: 0,
            in_space: 0,
            in_play: 0,
            valued: 0,
            ply: 0,
            is_going_back: false,
            settled_from: None,
            is_layered: false,
            distances: Vec::new(),
            other_bytes: 0,
            work: 0,
        }
    }

    /// Those in memory.
    pub fn bytes(&self) -> usize {
        let slots =
            self.keys.bytes_for(self.slots.len()) + size_of::<Slot>() * self.slots.capacity();
        let classes = size_of::<Class>() * self.classes.capacity();
        slots + classes + self.plan.bytes() + self.arena.bytes() + self.other_bytes
    }

    /// Whether the work goes one layer after another, in both directions.
    pub fn goes_by_layers(&self) -> bool {
        self.is_layered && self.arena.has_folder()
    }

    /// Which entries of `[moves]` have been made.
    pub fn made(&self) -> Vec<bool> {
        self.made.iter().map(|made| made.load(Relaxed)).collect()
    }

    pub(super) fn class(&self, class: u32) -> &Class {
        &self.classes[class as usize]
    }

    pub(super) fn first_slot(&self, class: u32) -> Slot {
        self.slots[self.class(class).slots.start as usize]
    }

    pub(super) fn block(&self, class: u32) -> Block<'_> {
        let key = self.keys.key(self.class(class).slots.start as usize);
        (&key[..key.len() - 1], key[key.len() - 1] as u32)
    }

    /// One lane of the first block for each class of positions.
    pub(super) fn representatives(&self, class: u32) -> &[u64] {
        &self.stabilisers[self.class(class).stabiliser as usize]
    }

    /// The members other than the first that fix the first block.
    pub(super) fn stabiliser(&self, class: u32) -> &[u32] {
        let own = self.stabilisers.get_index(self.class(class).stabiliser as usize);
        own.map_or(&[], |((_, members), _)| members)
    }

    /// The slot of a block, which is added with its images if it is new. Its outer part is admitted.
    pub(super) fn intern(&mut self, key: &[u64]) -> Result<u32> {
        if let Some(slot) = self.keys.find(key) {
            return Ok(slot as u32);
        }
        let Plan { format, outer, lanes, .. } = &self.plan;
        if self.slots.len() + format.members() >= u32::MAX as usize {
            return Err(Error::new(ErrorKind::Limit, "there are too many blocks"));
        }
        let (words, frame) = (&key[..key.len() - 1], key[key.len() - 1] as u32);
        let (first, class, mut fixing) =
            (self.keys.insert(key), self.classes.len() as u32, Vec::new());
        self.slots.push(Slot { address: VOID, class, member: 0 });
        for member in 1..format.members() as u32 {
            // What has no image is outside the space, and its block will prove void.
            let Some(mut image) = outer.image(format, words, member as usize) else { continue };
            image.push(lanes.frame_image(frame, member).into());
            match self.keys.insert(&image) {
                slot if slot == first => fixing.push(member),
                slot if slot as usize == self.slots.len() => {
                    self.slots.push(Slot { address: VOID, class, member })
                }
                _ => {}
            }
        }
        let stabiliser = self.stabilisers.entry((frame, fixing));
        let number = stabiliser.index() as u32;
        stabiliser.or_insert_with_key(|(_, members)| {
            let mut least = lanes.used[lanes.range(frame)].to_vec();
            for lane in listed(&least.clone()) {
                if members.iter().any(|&it| (lanes.images(frame, it)[lane] as usize) < lane) {
                    least[lane / 64] &= !(1 << (lane % 64));
                }
            }
            least
        });
        self.classes.push(Class {
            slots: first..self.slots.len() as u32,
            stabiliser: number,
            words: lanes.range(frame).len() as u32,
            first_word: 0,
            layer: None,
            decided_at: 0,
            is_waiting: AtomicBool::new(false),
            is_in_front: false,
            moves: None,
            exceptions: None,
        });
        self.work += 500 * format.members() as u64;
        Ok(first)
    }

    /// Cuts a list of classes into stretches that take a moment each.
    pub(super) fn rounds<'a>(&self, classes: &'a [u32], by_layer: bool) -> Vec<&'a [u32]> {
        let mut words = 0;
        let goes_on = |&last: &u32, &next: &u32| {
            words += self.class(last).words as usize + WORDS_A_BLOCK;
            let is_over = words >= WORDS_A_ROUND
                || by_layer && self.class(last).layer != self.class(next).layer;
            words = if is_over { 0 } else { words };
            !is_over
        };
        classes.chunk_by(goes_on).collect()
    }

    /// Brings some classes into memory, and perhaps the targets of their edges. Others may go to
    /// disk, so as to leave room for a round's new blocks and for so many `more` bytes.
    pub(super) fn load(
        &mut self,
        classes: &[u32],
        with_targets: bool,
        more: usize,
        budget: &Budget,
    ) -> Result<()> {
        let memory = usize::try_from(budget.max_memory() / 8 * 7).unwrap_or(usize::MAX);
        let room = memory.saturating_sub(more + self.bytes() - self.arena.bytes());
        let may_wait =
            self.is_layered && self.arena.all_bytes() / MOST_LIMITS <= budget.max_memory();
        let Self { arena, slots, classes: all, .. } = self;
        let own = classes.iter().map(|&class| &all[class as usize]).flat_map(|class| {
            let edges = if with_targets { class.edges() } else { &[] };
            edges.iter().map(|edge| edge.address).chain([slots[class.slots.start as usize].address])
        });
        let addresses = own.filter(|&it| it != VOID);
        arena.load(addresses, if may_wait { room } else { usize::MAX })
    }
}
