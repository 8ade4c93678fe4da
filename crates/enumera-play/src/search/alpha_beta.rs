//! Null-window alpha-beta search, which answers whether a position is worth a goal.
//!
//! It fails soft: the answer is the best bound that the proof gives. Before it goes deeper it looks
//! for a move that ends the game or that the table has proven. Threads search the same tree, and put
//! off a move that another is working on, as in Weill's ABDADA.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::ordering::{Experience, stage_of};
use super::scale::{Bounds, Edge, MOST_PLIES, Scale, WIN, horizon};
use super::table::{self, Entry, Table};
use super::tree::{Halt, Node, Tree, points};
use crate::base::allowance::with_stack;
use crate::base::budget::Budget;
use crate::moves::packed::Words;

/// A question about so few moves is answered sooner than it is looked up.
const SHALLOW: i32 = 2;
/// Threads tell one another only of subtrees that tend to have so many positions.
const LEAST_SHARED: u32 = 24;
const NODES_PER_CHECK: u64 = 1 << 10;

/// What the threads of a round share.
pub struct Round<'a> {
    pub tree: &'a Tree,
    pub table: &'a Table,
    pub budget: &'a Budget,
    /// The hashes of positions that are being searched. It is empty where each thread has its own tree.
    pub busy: &'a [AtomicU64],
    pub is_over: AtomicBool,
    /// The positions searched since the call began.
    pub searched: &'a AtomicU64,
}

/// One thread's stacks, and what it has learned about the order of moves.
pub struct Worker {
    pub nodes: u64,
    /// The round pauses once `nodes` is past this.
    pub last_node: u64,
    pub stores: u64,
    /// Within so many moves nobody wins from the root, for reports of progress.
    pub depth: u32,
    checked_at: u64,
    nodes_per_check: u64,
    experience: Experience,
    children: Vec<Child>,
    /// For each child its position, and then its key.
    words: Vec<u64>,
    /// The open questions that other threads may answer first.
    shared: Vec<Question>,
}

#[derive(Clone, Copy)]
struct Child {
    /// Where its words are.
    at: usize,
    hash: u64,
    player: usize,
    edge: Edge,
    goal: i32,
    name: u32,
    priority: u32,
}

#[derive(Clone, Copy)]
struct Question {
    child: Child,
    ply: u32,
}

/// The best bound among the moves so far, and the hint of a move that reaches the goal.
struct Best {
    bound: i32,
    hint: u16,
}

impl Worker {
    pub fn new(tree: &Tree) -> Self {
        Self {
            nodes: 0,
            last_node: 0,
            stores: 0,
            depth: 0,
            checked_at: 0,
            nodes_per_check: if tree.game.is_compiled() { NODES_PER_CHECK } else { 1 },
            experience: Experience::new(tree.game.names()),
            children: Vec::new(),
            words: Vec::new(),
            shared: Vec::new(),
        }
    }

    /// A bound on the worth of `root` that tells whether it reaches `goal`.
    pub fn ask(&mut self, round: &Round, root: Node, goal: i32) -> Result<i32, Halt> {
        if let Some(worth) = round.tree.end(root)? {
            return Ok(worth);
        }
        self.children.clear();
        self.words.clear();
        self.shared.clear();
        let root = self.child(round, root, Edge { again: true, points: 0 }, goal, 0);
        self.search(round, root, 0)
    }

    #[inline(always)]
    fn child(&mut self, round: &Round, node: Node, edge: Edge, goal: i32, name: u32) -> Child {
        let (at, width, mut hash) = (self.words.len(), node.words.len(), 0);
        self.words.extend(node.words.iter().chain(node.words).copied());
        if !is_shallow(round.tree, goal) {
            let key = &mut self.words[at + width..];
            round.tree.images.canonical(node.words, key);
            hash = table::hash(key);
            round.table.prefetch(hash);
        }
        Child { at, hash, player: node.player, edge, goal, name, priority: 0 }
    }

    #[inline(always)]
    fn key(&self, round: &Round, child: &Child) -> &[u64] {
        &self.words[child.at + round.tree.width()..][..round.tree.width()]
    }

    /// The position has no [`Tree::end`].
    fn search(&mut self, round: &Round, own: Child, ply: u32) -> Result<i32, Halt> {
        let words = Words::from_slice(&self.words[own.at..][..round.tree.width()]);
        let node = Node { words: &words, player: own.player };
        if is_shallow(round.tree, own.goal) {
            return self.search_shallow(round, node, own.goal);
        }
        let entry = round.table.probe(own.hash, self.key(round, &own));
        if let Some(bound) = entry.and_then(|entry| entry.bounds.answer(own.goal)) {
            return Ok(bound);
        }
        if ply >= MOST_PLIES {
            return Err(Halt::TooDeep);
        }
        self.count_node(round)?;
        let (children, stacked, shared) =
            (self.children.len(), self.words.len(), self.shared.len());
        let (nodes_before, stage) = (self.nodes, stage_of(round.tree.scale, own.goal, ply));
        let is_shared = !round.busy.is_empty() && self.experience.subtree(stage) >= LEAST_SHARED;
        if is_shared {
            self.shared.push(Question { child: own, ply });
            round.busy[own.hash as usize % round.busy.len()].store(own.hash, Relaxed);
        }
        let hint = entry.map_or(0, |entry| entry.hint);
        let found = match ply % 16 {
            15 => with_stack(|| self.search_moves(round, node, own.goal, hint, ply)),
            _ => self.search_moves(round, node, own.goal, hint, ply),
        };
        self.children.truncate(children);
        self.words.truncate(stacked);
        self.shared.truncate(shared);
        if is_shared {
            round.busy[own.hash as usize % round.busy.len()].store(0, Relaxed);
        }
        let (bounds, Best { bound, hint }) = match found {
            Ok(Some(best)) => (Bounds::answered(own.goal, best.bound), best),
            Ok(None) => {
                let worth = round.tree.if_stuck(node)?;
                (Bounds::exactly(worth), Best { bound: worth, hint: 0 })
            }
            Err(Halt::Answered { ply: answered, bound }) if answered == ply => return Ok(bound),
            Err(halt) => return Err(halt),
        };
        if round.tree.scale == Scale::Points {
            points(bound.into())?;
        }
        let size = self.nodes - nodes_before + 1;
        self.experience.note_subtree(stage, size, bound >= own.goal);
        round.table.store(
            own.hash,
            self.key(round, &own),
            Entry { bounds, hint, effort: size.ilog2() as u16 },
        );
        self.stores += 1;
        Ok(bound)
    }

    /// `None` if there is no move.
    #[inline(always)]
    fn search_moves(
        &mut self,
        round: &Round,
        node: Node,
        goal: i32,
        hint: u16,
        ply: u32,
    ) -> Result<Option<Best>, Halt> {
        let (tree, first) = (round.tree, self.children.len());
        let (scale, mut best, mut has_moves) = (tree.scale, -WIN, false);
        let winning = tree.find_move(node, &mut |made| {
            let (edge, next) =
                (Edge::of(node, &made)?, Node { words: made.words, player: made.player });
            has_moves = true;
            if let Some(worth) = tree.end(next)? {
                best = best.max(scale.before(worth, edge));
                return Ok((best >= goal).then_some(best));
            }
            let goal = scale.goal_after(goal, edge);
            if scale == Scale::Points {
                points(goal.into())?;
            }
            let child = self.child(round, next, edge, goal, made.name);
            self.children.push(child);
            Ok(None)
        })?;
        if winning.is_some() || !has_moves {
            return Ok(winning.map(|bound| Best { bound, hint: 0 }));
        }

        let mut last = first;
        for at in first..self.children.len() {
            let mut child = self.children[at];
            let entry =
                (child.hash != 0).then(|| round.table.probe(child.hash, self.key(round, &child)));
            if let Some(bound) = entry.flatten().and_then(|entry| entry.bounds.answer(child.goal)) {
                best = best.max(scale.before(bound, child.edge));
                if best >= goal {
                    return Ok(Some(Best { bound: best, hint: hint_of(&child) }));
                }
                continue;
            }
            child.priority = self.experience.promise(child.name);
            self.children[last] = child;
            last += 1;
        }
        self.children.truncate(last);
        self.order(round, first, hint, stage_of(scale, goal, ply))?;

        let mut at = first;
        while let Some(&child) = self.children.get(at) {
            let is_taken = |busy: &[AtomicU64]| {
                busy[child.hash as usize % busy.len()].load(Relaxed) == child.hash
            };
            if !round.busy.is_empty()
                && at > first
                && at < last
                && child.hash != 0
                && is_taken(round.busy)
            {
                self.children.push(child);
            } else {
                best = best.max(scale.before(self.search(round, child, ply + 1)?, child.edge));
                if best >= goal {
                    let tried = self.children[first..at.min(last)].iter().map(|it| it.name);
                    self.experience.note_success(child.name, tried);
                    return Ok(Some(Best { bound: best, hint: hint_of(&child) }));
                }
            }
            at += 1;
        }
        Ok(Some(Best { bound: best, hint: 0 }))
    }

    /// The move that worked here before comes first. Where much hangs on the order, moves that leave
    /// the other player few replies come early, as they tend to be good and are quick to prove.
    #[inline(always)]
    fn order(&mut self, round: &Round, first: usize, hint: u16, stage: usize) -> Result<(), Halt> {
        let children = &mut self.children[first..];
        let counts_replies = children.len() > 1 && self.experience.is_worth_counting(stage);
        for child in children.iter_mut() {
            if hint != 0 && hint_of(child) == hint {
                child.priority = u32::MAX;
            } else if counts_replies {
                let node = Node {
                    words: &self.words[child.at..][..round.tree.width()],
                    player: child.player,
                };
                let replies = if child.edge.again {
                    Some(0)
                } else {
                    count_replies(round.tree, node, child.goal)?
                };
                child.priority = Experience::with_replies(child.priority, replies);
            }
        }
        children.sort_by_key(|child| !child.priority);
        Ok(())
    }

    /// Needs no table, and stops making moves at the first that will do.
    fn search_shallow(&mut self, round: &Round, node: Node, goal: i32) -> Result<i32, Halt> {
        let tree = round.tree;
        if let Some(bound) = tree.open.answer(goal) {
            return at_horizon(tree, node, goal, bound);
        }
        self.count_node(round)?;
        let mut best = tree.quiet.filter(|&quiet| quiet < goal);
        tree.find_among(node, best.is_some(), &mut |made| {
            let edge = Edge { again: made.player == node.player, points: 0 };
            let (next, next_goal) = (
                Node { words: made.words, player: made.player },
                tree.scale.goal_after(goal, edge),
            );
            let bound = match (tree.end(next)?, tree.open.answer(next_goal)) {
                (Some(worth), _) => worth,
                (None, Some(bound)) => at_horizon(tree, next, next_goal, bound)?,
                (None, None) => self.search_shallow(round, next, next_goal)?,
            };
            best = best.max(Some(Scale::Verdicts.before(bound, edge)));
            Ok(best.filter(|&best| best >= goal))
        })?;
        best.map_or_else(|| tree.if_stuck(node), Ok)
    }

    #[inline(always)]
    fn count_node(&mut self, round: &Round) -> Result<(), Halt> {
        self.nodes += 1;
        if self.nodes - self.checked_at >= self.nodes_per_check {
            self.check(round)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn check(&mut self, round: &Round) -> Result<(), Halt> {
        let more = self.nodes - std::mem::replace(&mut self.checked_at, self.nodes);
        round.budget.set_searched(self.depth, round.searched.fetch_add(more, Relaxed) + more);
        round.budget.check(0)?;
        if self.nodes > self.last_node || round.is_over.load(Relaxed) {
            return Err(Halt::Paused);
        }
        for Question { child, ply } in &self.shared {
            let entry = round.table.probe(child.hash, self.key(round, child));
            if let Some(bound) = entry.and_then(|entry| entry.bounds.answer(child.goal)) {
                return Err(Halt::Answered { ply: *ply, bound });
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn hint_of(child: &Child) -> u16 {
    if child.hash == 0 { 0 } else { table::hint(child.hash) }
}

#[inline(always)]
fn is_shallow(tree: &Tree, goal: i32) -> bool {
    tree.scale == Scale::Verdicts && horizon(goal) <= SHALLOW
}

/// `bound` answers the question unless the game is over, and then only if the player is stuck.
#[inline(always)]
fn at_horizon(tree: &Tree, node: Node, goal: i32, bound: i32) -> Result<i32, Halt> {
    let stuck = tree.if_stuck(node)?;
    Ok(match (bound >= goal, stuck >= goal) {
        (true, true) => bound.min(stuck),
        (false, false) => bound.max(stuck),
        _ if tree.has_move(node)? => bound,
        _ => stuck,
    })
}

/// `None` if one of the replies ends the game and reaches the goal.
fn count_replies(tree: &Tree, node: Node, goal: i32) -> Result<Option<u32>, Halt> {
    let mut replies = 0;
    let refutation = tree.find_move(node, &mut |made| {
        let (edge, next) =
            (Edge::of(node, &made)?, Node { words: made.words, player: made.player });
        replies += 1;
        Ok(tree.end(next)?.filter(|&worth| tree.scale.before(worth, edge) >= goal))
    })?;
    Ok(refutation.is_none().then_some(replies))
}
