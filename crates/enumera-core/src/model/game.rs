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
    /// `win`, `loss` and `draw`, which are tried in that order.
    pub endings: [TermId; 3],
    /// `where`.
    pub in_play: TermId,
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
}

/// Steps with equal ones shared. A step's parts come before it.
#[derive(Clone, Debug, Default)]
pub struct Steps(IndexSet<MoveStep, FxBuildHasher>);

impl Steps {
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

impl GameRules {
    /// Who moves after `player`, where a var passes the turn.
    pub fn next_player(&self, player: usize, again: bool) -> usize {
        (player + usize::from(!again)) % self.sides.len()
    }
}
