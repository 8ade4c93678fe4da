//! The shape of a part: its states, their moves, and the links by which those stay in the part.
//!
//! One player wants the value high and the other low. A move may also *leave* the part, for
//! positions whose values are known.

use std::ops::Range;

use crate::expectation::components::strong_components;

pub const NONE: u32 = u32::MAX;

#[derive(Clone)]
pub struct Graph {
    /// For each state, whether its player wants the value high.
    pub is_max: Vec<bool>,
    first_moves: Vec<u32>,
    /// For each move.
    pub moves: Vec<MoveShape>,
    first_links: Vec<u32>,
    /// For each link.
    pub targets: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct MoveShape {
    pub state: u32,
    /// Whether some outcome lies outside the part.
    pub leaves: bool,
    /// Whether some outcome within the part has points.
    pub has_points: bool,
}

/// For each state, some of the moves that link to it.
pub struct Entering {
    firsts: Vec<u32>,
    moves: Vec<u32>,
}

/// The largest sets of states in which the players together can keep play for ever.
pub struct EndComponents {
    /// For each state, or [`NONE`].
    pub component: Vec<u32>,
    /// For each move, whether all its outcomes stay in its state's component.
    pub stays: Vec<bool>,
}

impl Graph {
    pub fn new() -> Graph {
        let (is_max, moves, targets) = Default::default();
        Graph { is_max, first_moves: vec![0], moves, first_links: vec![0], targets }
    }

    /// Ends a move of the state that is being added. Its links are the targets since the last one.
    pub fn end_move(&mut self, leaves: bool, has_points: bool) {
        self.moves.push(MoveShape { state: self.states() as u32, leaves, has_points });
        self.first_links.push(self.targets.len() as u32);
    }

    pub fn end_state(&mut self, is_max: bool) {
        self.is_max.push(is_max);
        self.first_moves.push(self.moves.len() as u32);
    }

    pub fn states(&self) -> usize {
        self.is_max.len()
    }

    /// The work of one pass over it.
    pub fn size(&self) -> u64 {
        (self.states() + self.moves.len() + self.targets.len()) as u64
    }

    #[inline]
    pub fn moves_of(&self, state: usize) -> Range<usize> {
        self.first_moves[state] as usize..self.first_moves[state + 1] as usize
    }

    #[inline]
    pub fn links_of(&self, made: usize) -> Range<usize> {
        self.first_links[made] as usize..self.first_links[made + 1] as usize
    }

    #[inline]
    pub fn targets_of(&self, made: usize) -> &[u32] {
        &self.targets[self.links_of(made)]
    }

    pub fn entering(&self, is_wanted: impl Fn(usize) -> bool) -> Entering {
        let wanted = || (0..self.moves.len()).filter(|&made| is_wanted(made));
        let mut firsts = vec![0; self.states() + 1];
        wanted().flat_map(|made| self.targets_of(made)).for_each(|&it| firsts[it as usize] += 1);
        for state in 0..self.states() {
            firsts[state + 1] += firsts[state];
        }
        let mut moves = vec![0; firsts[self.states()] as usize];
        for made in wanted() {
            for &target in self.targets_of(made) {
                firsts[target as usize] -= 1;
                moves[firsts[target as usize] as usize] = made as u32;
            }
        }
        Entering { firsts, moves }
    }

    /// Closes every open move that can lead to a state with too few open moves, until there is no
    /// such move. `spare` is how many more each state may lose, and is negative once it has too few.
    pub fn close_moves(&self, entering: &Entering, is_open: &mut [bool], spare: &mut [i64]) {
        let mut lost = Vec::from_iter((0..self.states()).filter(|&state| spare[state] < 0));
        while let Some(target) = lost.pop() {
            for made in entering.of(target) {
                if std::mem::take(&mut is_open[made]) {
                    let state = self.moves[made].state as usize;
                    spare[state] -= 1;
                    lost.extend((spare[state] == -1).then_some(state));
                }
            }
        }
    }

    /// For states that need one open move each.
    fn spare_moves(&self, is_open: &[bool]) -> Vec<i64> {
        let open = |state| is_open[self.moves_of(state)].iter().filter(|&&open| open).count();
        (0..self.states()).map(|state| open(state) as i64 - 1).collect()
    }

    /// The maximal end components among the moves that are allowed.
    pub fn end_components(&self, is_allowed: impl Fn(usize) -> bool) -> EndComponents {
        let may_stay = |made: usize| !self.moves[made].leaves && is_allowed(made);
        let mut stays = Vec::from_iter((0..self.moves.len()).map(may_stay));
        let entering = self.entering(|made| stays[made]);
        loop {
            let mut spare = self.spare_moves(&stays);
            self.close_moves(&entering, &mut stays, &mut spare);
            let mut component = strong_components(self.states(), |state| {
                let staying = self.moves_of(state as usize).filter(|&made| stays[made]);
                staying.flat_map(|made| self.targets_of(made).iter().copied())
            });
            let mut is_stable = true;
            for (made, stays) in stays.iter_mut().enumerate().filter(|(_, stays)| **stays) {
                let own = component[self.moves[made].state as usize];
                *stays = self.targets_of(made).iter().all(|&it| component[it as usize] == own);
                is_stable &= *stays;
            }
            if is_stable {
                (0..self.states()).filter(|&it| spare[it] < 0).for_each(|it| component[it] = NONE);
                return EndComponents { component, stays };
            }
        }
    }

    /// Keeps open only the moves after which one player can still be sure to leave the part.
    pub fn keep_sure_exits(&self, is_open: &mut [bool]) {
        let entering = self.entering(|made| is_open[made]);
        loop {
            let mut ways = vec![NONE; self.states()];
            self.find_ways_out(&entering, |made| is_open[made], &mut ways);
            let is_trapped = |made: usize| ways[self.moves[made].state as usize] == NONE;
            let trapped =
                Vec::from_iter((0..is_open.len()).filter(|&it| is_open[it] && is_trapped(it)));
            trapped.iter().for_each(|&made| is_open[made] = false);
            let open_before = is_open.to_vec();
            self.close_moves(&entering, is_open, &mut self.spare_moves(&open_before));
            if *is_open == *open_before {
                return;
            }
        }
    }

    /// Changes as much of a strategy as it takes for play to leave the part with chance 1.
    pub fn make_proper(&self, strategy: &mut Vec<u32>) {
        let (entering, mut ways) = (self.entering(|_| true), vec![NONE; self.states()]);
        let is_chosen = |made: usize| strategy[self.moves[made].state as usize] == made as u32;
        self.find_ways_out(&entering, is_chosen, &mut ways);
        self.find_ways_out(&entering, |_| true, &mut ways);
        *strategy = ways;
    }

    /// Gives each state that lacks one, if it can, an allowed move that may lead nearer to an exit.
    fn find_ways_out(
        &self,
        entering: &Entering,
        is_allowed: impl Fn(usize) -> bool,
        ways: &mut [u32],
    ) {
        let mut found = Vec::from_iter((0..self.states()).filter(|&state| ways[state] != NONE));
        let mut offer = |made: usize, found: &mut Vec<usize>| {
            let state = self.moves[made].state as usize;
            if ways[state] == NONE && is_allowed(made) {
                ways[state] = made as u32;
                found.push(state);
            }
        };
        (0..self.moves.len())
            .filter(|&it| self.moves[it].leaves)
            .for_each(|it| offer(it, &mut found));
        let mut next = 0;
        while let Some(&state) = found.get(next) {
            entering.of(state).for_each(|made| offer(made, &mut found));
            next += 1;
        }
    }
}

impl Entering {
    pub fn of(&self, state: usize) -> impl Iterator<Item = usize> {
        let moves = &self.moves[self.firsts[state] as usize..self.firsts[state + 1] as usize];
        moves.iter().map(|&made| made as usize)
    }
}
