//! What `[moves]` and `[play]` say, once every expression is expanded for each player.

use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::term::{PieceSet, StepId, TermId};

#[derive(Clone, Debug)]
pub struct GameRules {
    pub steps: Steps,
    pub entries: Vec<MoveEntry>,
    /// One for each player, or one for a puzzle.
    pub sides: Vec<Side>,
    /// The number of the player to move.
    pub turn: TermId,
    /// The var that passes to the next player after a move, unless the moves see to the turn.
    pub turn_var: Option<usize>,
    pub start: Start,
    pub objective: Objective,
    /// Whether some move has `chance`, `roll` or `deal`.
    pub has_chance: bool,
    /// Whether some move has `gain`.
    pub has_gains: bool,
}

/// What the players strive for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    Win,
    /// The game has `gain` or `score`.
    Points,
    /// A puzzle with `cost`: to win as cheaply as can be.
    Cost,
}

/// An entry of `[moves]`.
#[derive(Clone, Debug)]
pub struct MoveEntry {
    pub name: String,
    /// `file:line:column`, for messages.
    pub location: String,
}

/// The game with one player to move.
#[derive(Clone, Debug)]
pub struct Side {
    /// One for each entry.
    pub moves: Vec<StepId>,
    /// `win`, `loss` and `draw`, which are tried in that order. `over` is part of `draw`, and in a
    /// game of points so are the other two.
    pub endings: [TermId; 3],
    /// The points that this player has at the end, whoever is then to move.
    pub score: Option<TermId>,
    /// `where`, with the rules of play that the caller has added.
    pub in_play: TermId,
    /// Each part of `in_play`, and what messages call it.
    pub conditions: Vec<(String, TermId)>,
}

#[derive(Clone, Debug)]
pub enum Start {
    None,
    /// Each position's text and location.
    Positions(Vec<(String, String)>),
    /// The condition's text and location.
    Where(String, String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MoveStep {
    /// Can never be carried out, for this reason.
    Fail(String),
    Require(TermId),
    Put {
        piece: usize,
        cell: usize,
    },
    Take {
        pieces: PieceSet,
        cell: usize,
    },
    /// Puts so many in a pile, or takes them. `column` is that of the pile's count of the piece.
    Stock {
        column: usize,
        amount: TermId,
        takes: bool,
    },
    Move {
        from: usize,
        to: usize,
    },
    Cycle(Vec<usize>),
    Set {
        var: usize,
        value: TermId,
    },
    Again,
    Sequence(Vec<StepId>),
    Either(Vec<StepId>),
    If {
        condition: TermId,
        then: StepId,
        otherwise: StepId,
    },
    /// All terms within the step read the position before it.
    AtOnce(StepId),
    /// Branches with their weights. One whose weight is 0 or missing, or whose step fails, is left out.
    Chance(Vec<(TermId, StepId)>),
    /// Puts dice in a pile, which each of the pieces `faces` may enter.
    Roll {
        pile: usize,
        faces: Vec<usize>,
        dice: TermId,
    },
    /// From one pile to another.
    Deal {
        from: usize,
        to: usize,
        amount: TermId,
    },
    Gain(TermId),
    /// A loss of so many points, and an error if the number is negative.
    Cost(TermId),
}

/// Steps with equal ones shared. A step's parts come before it.
#[derive(Clone, Debug, Default)]
pub struct Steps(IndexSet<MoveStep, FxBuildHasher>);

impl Steps {
    /// In the order of [`StepId::index`].
    pub fn iter(&self) -> impl Iterator<Item = &MoveStep> {
        self.0.iter()
    }

    /// Also says whether the step is new.
    pub fn add(&mut self, step: MoveStep) -> (StepId, bool) {
        let (index, is_new) = self.0.insert_full(step);
        (StepId(index as u32), is_new)
    }

    /// Whether carrying out `root` can come to a step that is `wanted`.
    pub fn reaches(&self, root: StepId, wanted: impl Fn(&MoveStep) -> bool) -> bool {
        let mut is_seen = vec![false; self.0.len()];
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            match &self[id] {
                _ if std::mem::replace(&mut is_seen[id.0 as usize], true) => {}
                step if wanted(step) => return true,
                MoveStep::Sequence(parts) | MoveStep::Either(parts) => pending.extend(parts),
                MoveStep::If { then, otherwise, .. } => pending.extend([then, otherwise]),
                MoveStep::AtOnce(inner) => pending.push(*inner),
                MoveStep::Chance(branches) => pending.extend(branches.iter().map(|it| it.1)),
                _ => {}
            }
        }
        false
    }
}

impl Index<StepId> for Steps {
    type Output = MoveStep;

    fn index(&self, id: StepId) -> &MoveStep {
        &self.0[id.0 as usize]
    }
}

impl MoveStep {
    pub fn is_chance(&self) -> bool {
        matches!(self, MoveStep::Chance(_) | MoveStep::Roll { .. } | MoveStep::Deal { .. })
    }
}

impl GameRules {
    /// Whether positions are won, drawn or lost, and have no expected value instead.
    pub fn has_verdicts(&self) -> bool {
        self.objective == Objective::Win && !self.has_chance
    }

    /// Whether a move is more than the position after it: it may have chances, points or a cost.
    pub fn has_outcomes(&self) -> bool {
        self.has_chance || self.has_gains || self.objective == Objective::Cost
    }

    /// Whether a move can come to a step that is `wanted`.
    pub fn has_step(&self, wanted: impl Fn(&MoveStep) -> bool) -> bool {
        let mut moves = self.sides.iter().flat_map(|side| &side.moves);
        moves.any(|&entry| self.steps.reaches(entry, &wanted))
    }

    /// Who moves after `player`, where a var passes the turn.
    pub fn next_player(&self, player: usize, again: bool) -> usize {
        (player + usize::from(!again)) % self.sides.len()
    }
}
